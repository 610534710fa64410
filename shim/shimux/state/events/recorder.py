"""Logs what happens in the panes, each thing once.

For every pane there is a stored record of how much of its life is in the log. Logging is bringing the record up to date
with the pane, in the same commit as the events. So it does not matter how often that is done, or by which server.
"""

from __future__ import annotations

import asyncio
import shlex
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shimux.state.events.log import TEXT_KEPT, EventLog
from shimux.state.events.notifications import notifications_after, rang_after
from shimux.state.events.unseen import FINISHED, Unseen
from shimux_core.model import Event, EventName, Pane
from shimux_core.shells.tracker import COMMANDS_KEPT

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState

_BELL_SECONDS = 1.0
"""Bells that follow one another more closely are one event."""
_NOTIFICATIONS_AT_ONCE = 1000
_REFILL_SECONDS = 4.0
"""A pane's allowance, and the time in which it grows back. Beyond it, each piece of output logs its last."""


@dataclass
class Logged:
    """How much of a pane's life is in the log."""

    session: str = ""
    """The name that it last had: a pane that closes has left its session by then."""
    pid: int = 0
    started_at: float = 0.0
    exited: bool = True
    next_command: int = 0
    open_commands: list[int] = field(default_factory=list)
    notified_to: int = 0
    rang_to: int = 0
    """The offsets in its journal up to which notifications, and bells, are logged."""
    bell_at: float = 0.0


class Recorder:
    """Owns the log and the unseen notes, and keeps both up to date with the panes."""

    def __init__(self, server: ServerState) -> None:
        self.log = EventLog(server.store)
        self.unseen = Unseen(server)
        self._server = server
        self._logged = server.store.table("logged-panes", Logged)
        self._followed: set[Pane] = set()
        self._printed: dict[Pane, None] = {}
        self._spent_until: dict[Pane, float] = {}
        """The time by which a pane has its whole allowance of notifications again."""
        world = server.world
        for key in self._logged.keys() - set(map(str, world.panes)):
            self._end(key, self._logged.pop(key), None, time.time())
        for pane in world.panes.values():
            self._catch_up(pane)
        world.pane_output.subscribe(self._took_output)
        world.events.subscribe(self._observe_names)

    def _catch_up(self, pane: Pane) -> None:
        logged = self._logged.get(str(pane.id))
        was_over = logged is not None and logged.exited and logged.pid == pane.terminal.pid
        logged = logged or self._update(pane, pane.window.sessions[0].created_at)
        if self._server.recovered and not was_over:
            self.notified(pane)
            if rang_after(pane.terminal.journal, logged.rang_to):
                self.rang(pane)
        self._update(pane)

    def add(self, event: str, pane: Pane, **details: object) -> None:
        """Logs an event that happens now."""
        self._add(event, str(pane.id), self._known(pane), time.time(), **details)

    def started_at(self, pane: Pane) -> float:
        return self._known(pane).started_at

    def pane_changed(self, pane: Pane) -> None:
        """It was made, started again or closed, or its program has ended."""
        self._update(pane)
        if not pane.alive:
            self._end(str(pane.id), self._logged[str(pane.id)], None, time.time())
            self._followed.discard(pane)
            self._spent_until.pop(pane, None)
            # Others who hear of its closing may still log under its name.
            asyncio.get_running_loop().call_soon(self._logged.pop, str(pane.id), None)

    def notified(self, pane: Pane) -> None:
        """Its latest output holds notifications."""
        logged, journal = self._known(pane), pane.terminal.journal
        if logged.notified_to == journal.end:
            return
        now = time.monotonic()
        spent = max(self._spent_until.get(pane, now) - now, 0) / _REFILL_SECONDS
        if found := notifications_after(journal, logged.notified_to, max(int((1 - spent) * _NOTIFICATIONS_AT_ONCE), 1)):
            for one in found:
                self._add("notification", str(pane.id), logged, time.time(), title=one.title, body=one.body)
            self.unseen.note(pane, ": ".join(filter(None, found[-1]))[:TEXT_KEPT] or "notification")
            if pane.alive:
                self._spent_until[pane] = now + min(spent + len(found) / _NOTIFICATIONS_AT_ONCE, 1) * _REFILL_SECONDS
        logged.notified_to = journal.end
        self._logged[str(pane.id)] = logged

    def rang(self, pane: Pane) -> None:
        logged, now = self._known(pane), time.time()
        if abs(now - logged.bell_at) >= _BELL_SECONDS:
            logged.bell_at = now
            self.add("notification", pane, bell=True)
            self.unseen.note(pane, "bell", replace=False)
        logged.rang_to = pane.terminal.offset
        self._logged[str(pane.id)] = logged

    def _known(self, pane: Pane) -> Logged:
        return self._logged.get(str(pane.id)) or (self._update(pane) if pane.alive else Logged())

    def _observe_names(self, event: Event) -> None:
        if event.session and event.name in (EventName.SESSION_RENAMED, EventName.WINDOW_LINKED):
            for pane in event.session.panes:
                self._update(pane)

    def _took_output(self, pane: Pane) -> None:
        """A shell's tracker may hear of the output later than this, so its commands are looked at afterwards."""
        if self._server.activity.of(pane.terminal).shell.state.token:
            if not self._printed:
                asyncio.get_running_loop().call_soon(self._update_printed)
            self._printed[pane] = None

    def _update_printed(self) -> None:
        printed, self._printed = self._printed, {}
        for pane in printed:
            if pane.alive:
                self._update(pane)

    def _update(self, pane: Pane, started_at: float | None = None) -> Logged:
        key, terminal = str(pane.id), pane.terminal
        logged = self._logged.get(key) or Logged()
        before = dict(vars(logged))
        if pane.alive and pane not in self._followed:
            self._followed.add(pane)
            terminal.ended.subscribe(lambda _: pane.alive and self._update(pane))
        if pane.window.links:
            logged.session = pane.window.links[0].session.name
        if terminal.pid != logged.pid and not pane.empty:
            self._end(key, logged, None, time.time())
            logged.pid, logged.exited, logged.started_at = terminal.pid, False, started_at or time.time()
            command = shlex.join(pane.command) or pane.shell
            self._add("started", key, logged, logged.started_at, pid=terminal.pid, command=command)
        if not terminal.released:
            self._add_commands(pane, logged)
        if terminal.exit and not logged.exited:
            self._end(key, logged, terminal.exit.status, terminal.exit.at)
            self.unseen.note(pane, FINISHED)
        if vars(logged) != before or key not in self._logged:
            self._logged[key] = logged
        return logged

    def _add_commands(self, pane: Pane, logged: Logged) -> None:
        shell = self._server.activity.of(pane.terminal).shell
        count = shell.state.next_index
        indexes = [*logged.open_commands, *range(max(logged.next_command, count - COMMANDS_KEPT), count)]
        commands = [command for index in indexes if (command := shell.command(index))]
        for one in commands:
            if one.ended_at is not None:
                facts = {"command": one.line, "exit_code": one.exit_code}
                seconds = round(one.ended_at - one.started_at, 3)
                self._add("command", str(pane.id), logged, one.ended_at, **facts, duration=seconds)
        logged.next_command, logged.open_commands = count, [one.index for one in commands if one.ended_at is None]

    def _end(self, key: str, logged: Logged, status: int | None, at: float) -> None:
        if not logged.exited:
            logged.exited = True
            self._add("exited", key, logged, max(at, logged.started_at), exit_code=status)

    def _add(self, event: str, key: str, logged: Logged, at: float, **details: object) -> None:
        self.log.add(event, logged.session or f"%{key}", at, pane=f"%{key}", **details)
