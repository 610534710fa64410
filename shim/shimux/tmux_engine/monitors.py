"""Monitors: formats that are expanded once a second, and fire a hook when they change (`set-hook -B`)."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shimux.tmux_engine import payloads
from shimux.tmux_engine.hook_scopes import scope_with_key
from shimux.tmux_formats import is_true
from shimux.tmux_lang.errors import TmuxError
from shimux_core.model import Session, Target

if TYPE_CHECKING:
    from shimux.tmux_engine.runtime import Tmux

_INTERVAL_SECONDS = 1.0


@dataclass
class Monitor:
    """The stored state of one monitor."""

    name: str
    subject: str
    """Empty for the session; else a pane's or a window's id, `%*` or `@*`."""
    template: str
    only_true: bool = False
    scope: str = ""
    """The key of the options that hold its hook."""
    session: int | None = None
    """As in tmux, a global monitor watches whichever session is first by name."""
    values: dict[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> Monitor:
        parts = text.split(":", 2)
        if len(parts) < 3 or not re.fullmatch(r"([%@](\*|[0-9]+))?", parts[1]):
            raise TmuxError(f"invalid subscription: {text}")
        return cls(parts[0], parts[1], parts[2])


class Monitors:
    """The monitors, by scope and name."""

    def __init__(self, tmux: Tmux) -> None:
        self._tmux, self._world = tmux, tmux.world
        self._monitors = tmux.server.store.table("tmux-monitors", Monitor)
        self._timer: asyncio.TimerHandle | None = None
        tmux.life.ended.subscribe(lambda _: self._monitors.clear())

    def get(self, scope: str, name: str) -> Monitor | None:
        return self._monitors.get(f"{scope} {name}")

    def add(self, monitor: Monitor) -> None:
        self._monitors[f"{monitor.scope} {monitor.name}"] = monitor
        self.schedule()

    def remove(self, scope: str, name: str) -> None:
        self._monitors.pop(f"{scope} {name}", None)

    def schedule(self) -> None:
        if self._monitors and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(_INTERVAL_SECONDS, self._check_all)

    def _check_all(self) -> None:
        self._timer = None
        self.schedule()
        for key, monitor in list(self._monitors.items()):
            scope = scope_with_key(self._world, monitor.scope)
            if scope is None or monitor.name not in scope.local:
                del self._monitors[key]
            elif session := self._session_of(monitor):
                self._check(key, monitor, session)

    def _session_of(self, monitor: Monitor) -> Session | None:
        if monitor.session is None:
            return next(iter(self._world.visible_sessions()), None)
        return self._world.sessions.get(monitor.session)

    def _check(self, key: str, monitor: Monitor, session: Session) -> None:
        before, values = monitor.values, {}
        for place, target, payload in _places(monitor.subject, session):
            values[place] = value = self._tmux.expand(monitor.template, target)
            if before.get(place, value) != value and (is_true(value) or not monitor.only_true):
                subjects = payloads.Subjects(session, target.window, target.pane)
                payload |= {"value": value, "last": before[place]}
                self._tmux.hooks.fire(monitor.name, subjects, payload, monitor.scope)
        if values != before:
            monitor.values = values
            self._monitors[key] = monitor


def _places(subject: str, session: Session) -> Iterator[tuple[str, Target, payloads.Payload]]:
    if not subject:
        yield "", Target.of_session(session), {"session": session}
    for link in session.links if subject else ():
        window = link.window
        if subject in ("@*", f"@{window.id}"):
            yield f"{link.id}", Target.of_link(link), {"session": session, "window": window, "window_index": link.index}
        for pane in window.panes:
            if subject in ("%*", f"%{pane.id}"):
                yield f"{link.id} {pane.id}", Target(link, pane), payloads.place(Target(link, pane))
