"""Bells, activity and silence: the flags on a window's links, and the alert events."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING

from shimux_core.model.entities import Link, Window
from shimux_core.model.events import EventName

if TYPE_CHECKING:
    from shimux_core.model.world import World


class Alerts:
    """Raises and clears the bell, activity and silence flags of windows."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._silence_timers: dict[Window, asyncio.TimerHandle] = {}

    def activity(self, window: Window) -> None:
        if window.options.get("monitor-activity"):
            self._raise(window, "activity")
        if window not in self._silence_timers:
            self.watch_silence(window)

    def bell(self, window: Window) -> None:
        if window.options.get("monitor-bell"):
            self._raise(window, "bell")

    def clear(self, window: Window) -> None:
        for link in window.links:
            self.clear_link(link)

    def clear_link(self, link: Link) -> None:
        if link.alerted:
            link.bell = link.activity = link.silence = False
            self._world.emit(EventName.WINDOWS_REORDERED, link.session)

    def watch_silence(self, window: Window) -> None:
        """Starts, restarts or ends the wait for silence, as `monitor-silence` now says."""
        if timer := self._silence_timers.pop(window, None):
            timer.cancel()
        if window.alive and (seconds := window.options.number("monitor-silence")):
            self._check_silence_in(window, seconds)

    def _check_silence_in(self, window: Window, seconds: float) -> None:
        self._silence_timers[window] = asyncio.get_running_loop().call_later(seconds, self._check_silence, window)

    def _check_silence(self, window: Window) -> None:
        remaining = window.activity_at + window.options.number("monitor-silence") - time.time()
        if remaining > 0:
            self._check_silence_in(window, remaining)
        else:
            del self._silence_timers[window]
            self._raise(window, "silence")

    def _raise(self, window: Window, kind: str) -> None:
        """A window that someone is looking at is not flagged. Only a bell repeats while its flag is up."""
        for link in list(window.links):
            session = link.session
            flagged, current = getattr(link, kind), session.current_link is link
            if flagged and kind != "bell":
                continue
            if not flagged and not (current and session.attached):
                setattr(link, kind, True)
                self._world.emit(EventName.WINDOWS_REORDERED, session)
            if session.options.text(f"{kind}-action") in ("any", "current" if current else "other"):
                self._world.emit(EventName(f"alert-{kind}"), session, window)
