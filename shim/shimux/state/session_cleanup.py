"""How native sessions go: killed with their whole process trees, or forgotten a day after their programs ended."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from shimux_core.model import Event, EventName, Pane, Session

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState

KEEP_ENDED_SECONDS = 24 * 3600


class SessionCleanup:
    """Kills native sessions and removes those that ended long ago."""

    def __init__(self, server: ServerState) -> None:
        self._server, self._world = server, server.world
        self._doomed = server.store.table("doomed", bool)
        self._expiries: dict[Session, asyncio.TimerHandle] = {}
        self._world.events.subscribe(self._observe)

    def recover(self) -> None:
        for session in list(self._world.sessions.values()):
            self._expire_later(session)
        if panes := [pane for pane in self._world.panes.values() if self.was_killed(pane)]:
            self._server.spawn(self.kill([], panes))

    def was_killed(self, pane: Pane) -> bool:
        """True from when its processes are first signalled, so that their exit is not taken for their own."""
        return not pane.alive or str(pane.id) in self._doomed

    async def kill(self, sessions: Sequence[Session], panes: Sequence[Pane] = (), spare: Collection[int] = ()) -> None:
        """Returns when all their processes, but for the pids in `spare`, are gone. Cancelling does not stop it."""
        # A window that another session also holds lives on there.
        own = [pane for session in sessions for pane in session.panes if set(pane.window.sessions) <= set(sessions)]
        for pane in (*own, *panes):
            self._doomed[str(pane.id)] = True
        self._server.commit()
        await asyncio.shield(self._server.spawn(self._kill(sessions, [*own, *panes], spare)))

    async def _kill(self, sessions: Sequence[Session], panes: Sequence[Pane], spare: Collection[int]) -> None:
        from shimux_core.terminal.processes import end_tree

        try:
            await end_tree(*(pane.terminal for pane in panes), spare=spare)
        finally:
            self._world.kill_sessions(sessions)
            for pane in panes:
                if pane.alive:
                    self._world.kill_pane(pane)

    def _observe(self, event: Event) -> None:
        if event.name in (EventName.PANE_DIED, EventName.PANE_CLOSED) and event.window and event.pane:
            if event.name == EventName.PANE_CLOSED:
                self._doomed.pop(str(event.pane.id), None)
            for session in event.window.sessions:
                asyncio.get_running_loop().call_soon(self._expire_later, session)
        elif event.name == EventName.SESSION_CLOSED and event.session:
            self._expire_later(event.session)

    def _expire_later(self, session: Session) -> None:
        if timer := self._expiries.pop(session, None):
            timer.cancel()
        if not (session.alive and session.ended):
            return
        ended_at = max((pane.terminal.exit.at for pane in session.panes if pane.terminal.exit), default=time.time())
        left = ended_at + KEEP_ENDED_SECONDS - time.time()
        if left > 0:
            self._expiries[session] = asyncio.get_running_loop().call_later(left, self._expire_later, session)
        else:
            self._world.kill_session(session)
