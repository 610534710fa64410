"""How native sessions go: killed with their whole process trees, or forgotten a day after their programs ended."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Collection, Sequence
from dataclasses import field
from typing import TYPE_CHECKING

from shimux_core.base.broadcast import Broadcast
from shimux_core.base.limits import KILL_GRACE_SECONDS, MIB
from shimux_core.base.records import dataclass
from shimux_core.model import Event, EventName, Pane, Session

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState

KEEP_ENDED_SECONDS = 24 * 3600
ENDED_OUTPUT_BYTES = 1024 * MIB
"""The output that all ended sessions keep between them."""
_KEPT_NAMES = 200


@dataclass
class InPlace:
    """A command that `run` became, inside a pane's program."""

    pid: int
    command: list[str]
    directory: str
    env: dict[str, str]


@dataclass
class Match:
    """The fields of a wait's result that tell what met it."""

    matched_line: str | None
    index: int | None
    groups: list[str | None] | None


@dataclass
class RunRecord:
    """What a later `run` needs to know of a pane's present program."""

    matched: dict[str, Match] = field(default_factory=dict)
    """How each wait of `run` was met. The journal may have dropped that output since."""
    in_place: list[InPlace] = field(default_factory=list)


class SessionCleanup:
    """Kills native sessions and removes those that ended long ago."""

    def __init__(self, server: ServerState) -> None:
        self._server, self._world = server, server.world
        self.ending_on_purpose: Broadcast[Pane] = Broadcast()
        """The user is about to have a pane's program signalled."""
        self._doomed = server.store.table("doomed", bool)
        self._kill_at = server.store.table("kill_at", float)
        self._closed_names = server.store.table("closed_names", float)
        self._records = server.store.table("run_records", RunRecord)
        self._expiries: dict[Session, asyncio.TimerHandle] = {}
        self._ended_bytes: dict[Session, int] = {}
        self._world.events.subscribe(self._observe)

    def recover(self) -> None:
        for session in list(self._world.sessions.values()):
            self._expire_later(session)
        if panes := [pane for pane in self._world.panes.values() if self.was_killed(pane)]:
            left = max(self._kill_at.get(str(pane.id), 0.0) for pane in panes) - time.time()
            self._server.spawn(self.kill([], panes, grace=max(left, KILL_GRACE_SECONDS)))

    def record_of(self, pane: Pane) -> RunRecord:
        return self._records.get(str(pane.id)) or RunRecord()

    def keep_record(self, pane: Pane, record: RunRecord) -> None:
        if pane.alive:
            self._records[str(pane.id)] = record

    def was_closed(self, name: str) -> bool:
        """Whether a session of this name went within the last day."""
        return time.time() - self._closed_names.get(name, 0.0) < KEEP_ENDED_SECONDS

    def was_killed(self, pane: Pane) -> bool:
        """True from when its processes are first signalled, so that their exit is not taken for their own."""
        return not pane.alive or str(pane.id) in self._doomed

    async def kill(
        self,
        sessions: Sequence[Session],
        panes: Sequence[Pane] = (),
        spare: Collection[int] = (),
        grace: float = KILL_GRACE_SECONDS,
    ) -> None:
        """Returns when all their processes, but for the pids in `spare`, are gone. Cancelling does not stop it."""
        # A window that another session also holds lives on there.
        own = [pane for session in sessions for pane in session.panes if set(pane.window.sessions) <= set(sessions)]
        for pane in (*own, *panes):
            self.ending_on_purpose.emit(pane)
            self._doomed[str(pane.id)] = True
            self._kill_at[str(pane.id)] = time.time() + grace
        self._server.commit()
        await asyncio.shield(self._server.spawn(self._kill(sessions, [*own, *panes], spare, grace)))

    async def _kill(
        self, sessions: Sequence[Session], panes: Sequence[Pane], spare: Collection[int], grace: float
    ) -> None:
        from shimux_core.terminal.processes import end_tree

        try:
            await end_tree(*(pane.terminal for pane in panes), spare=spare, grace=grace)
        finally:
            self._world.kill_sessions(sessions)
            for pane in panes:
                if pane.alive:
                    self._world.kill_pane(pane)

    def _observe(self, event: Event) -> None:
        if event.name in (EventName.PANE_DIED, EventName.PANE_CLOSED) and event.window and event.pane:
            if event.name == EventName.PANE_CLOSED:
                for table in (self._doomed, self._kill_at, self._records):
                    table.pop(str(event.pane.id), None)
            for session in event.window.sessions:
                asyncio.get_running_loop().call_soon(self._expire_later, session)
        elif event.name == EventName.SESSION_CLOSED and event.session:
            self._expire_later(event.session)
            self._closed_names[event.session.name] = time.time()
            if len(self._closed_names) > _KEPT_NAMES:
                del self._closed_names[min(self._closed_names, key=self._closed_names.__getitem__)]
        elif event.name == EventName.PANE_RESPAWNED and event.pane:
            self._records.pop(str(event.pane.id), None)

    def _expire_later(self, session: Session) -> None:
        if timer := self._expiries.pop(session, None):
            timer.cancel()
        self._ended_bytes.pop(session, None)
        if not (session.alive and session.ended):
            return
        left = _ended_at(session) + KEEP_ENDED_SECONDS - time.time()
        if left > 0:
            self._expiries[session] = asyncio.get_running_loop().call_later(left, self._expire_later, session)
            self._ended_bytes[session] = sum(
                one.terminal.journal.end - one.terminal.journal.start for one in session.panes
            )
            self._keep_to_budget()
        else:
            self._world.kill_session(session)

    def _keep_to_budget(self) -> None:
        if sum(self._ended_bytes.values()) <= ENDED_OUTPUT_BYTES:
            return
        for session in sorted(self._ended_bytes, key=_ended_at)[:-1]:
            if session.ended and not session.attached and sum(self._ended_bytes.values()) > ENDED_OUTPUT_BYTES:
                del self._ended_bytes[session]
                self._world.kill_session(session)


def _ended_at(session: Session) -> float:
    now = time.time()
    return max((pane.terminal.exit.at if pane.terminal.exit else now for pane in session.panes), default=now)
