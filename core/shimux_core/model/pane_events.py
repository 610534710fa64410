"""Updates the model when a program prints, makes a request or ends, and when an option changes."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from shimux_core.model import pane_layout
from shimux_core.model.entities import Pane, Session, Window
from shimux_core.model.events import EventName, OptionChange
from shimux_core.screen import protocol
from shimux_core.terminal import noted_events

if TYPE_CHECKING:
    from shimux_core.model.world import World

_DECORATIONS = ("pane-border-status", "pane-scrollbars", "pane-scrollbars-position", "pane-scrollbars-style")


class PaneFollower:
    """Subscribes to each pane's terminal, and updates the model on its output, requests and exit."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._subscriptions: dict[Pane, list[Callable[[], None]]] = {}
        self._handled = world.store.table("screen-events-handled", int)
        """By terminal, the offset up to which its `noted_events` have had their effect."""
        world.option_changed.subscribe(self._apply_option)

    def follow(self, pane: Pane) -> None:
        self._subscriptions[pane] = [
            pane.terminal.output.subscribe(lambda _: self._took_output(pane)),
            pane.terminal.events.subscribe(partial(self._screen_event, pane)),
            pane.terminal.ended.subscribe(lambda _: self.program_ended(pane)),
        ]

    def forget(self, pane: Pane) -> None:
        for unsubscribe in self._subscriptions.pop(pane):
            unsubscribe()
        self._handled.pop(str(pane.terminal_id), None)

    def catch_up(self, pane: Pane) -> None:
        """Acts on the events whose effects the last server did not live to store."""
        handled = self._handled.get(str(pane.terminal_id), 0)
        for event in noted_events.noted_after(handled, pane.terminal.notes):
            self._screen_event(pane, event)

    def _took_output(self, pane: Pane) -> None:
        window = pane.window
        window.output_at = time.time()
        self._world.alerts.activity(window)
        if window.options.get("pane-scrollbars") != "off":
            # The scrollbar is hidden on the alternate screen, which changes the pane's width.
            pane_layout.place_visible_panes(self._world, window)
            self._world.settle()
        self._world.pane_output.emit(pane)

    def _screen_event(self, pane: Pane, event: protocol.Event) -> None:
        if noted_events.is_noted(event):
            self._handled[str(pane.terminal_id)] = pane.terminal.offset
        if isinstance(event, protocol.Bell):
            self._world.alerts.bell(pane.window)
        elif isinstance(event, protocol.Title) and pane.options.flag("allow-set-title"):
            self._world.set_title(pane, event.text)
        elif isinstance(event, protocol.WindowName) and pane.options.flag("allow-rename"):
            if event.text:
                self._world.rename_window(pane.window, event.text)
            else:
                pane.window.options.unset("automatic-rename")
                if not pane.window.options.flag("automatic-rename"):
                    self._world.rename_window(pane.window, "", automatic=True)
        self._world.pane_events.emit((pane, event))

    def program_ended(self, pane: Pane) -> None:
        ending = pane.terminal.exit
        if ending is None or pane.dead or not pane.alive:
            return
        pane.dead = True
        remain = pane.options.text("remain-on-exit")
        if remain in ("on", "key") or (remain in ("failed", "failed-key") and ending.status != 0):
            self._world.emit(EventName.PANE_DIED, window=pane.window, pane=pane)
        else:
            pane.terminal.outlasts_commit = True
            with self._world.holding_events():
                self._world.emit(EventName.PANE_EXITED, window=pane.window, pane=pane)
                self._world.kill_pane(pane)
            self._world.settle()

    def _apply_option(self, change: OptionChange) -> None:
        name, owner = change
        if name == "history-limit":
            for session in [owner] if isinstance(owner, Session) else self._world.sessions.values():
                limit = session.options.number(name)
                for pane in session.panes:
                    if not pane.terminal.exit and limit > pane.terminal.screen.history_limit:
                        pane.terminal.set_history_limit(limit)
        elif name == "extended-keys":
            for pane in self._world.panes.values():
                if not pane.window.native:
                    pane.set_rules(False, self._world.server_options.text(name) != "off")
        elif name in ("alternate-screen", "scroll-on-clear"):
            for pane in [owner] if isinstance(owner, Pane) else owner.panes if owner else self._world.panes.values():
                pane.configure_terminal()
        elif name in (*_DECORATIONS, "window-size", "monitor-silence"):
            owner = owner.window if isinstance(owner, Pane) else owner
            for window in [owner] if isinstance(owner, Window) else list(self._world.windows.values()):
                pane_layout.place_visible_panes(self._world, window)
                pane_layout.hold_manual_size(self._world, window)
                self._world.alerts.watch_silence(window)
