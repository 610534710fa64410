"""The life of the server as tmux, which native sessions may precede and outlast."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from shimux.state.server_state import ServerState
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.errors import ShimuxError
from shimux_core.base.process_title import KEEPER_TITLE, TMUX_TITLE
from shimux_core.model import Event, EventName
from shimux_core.server import Connection


class TmuxLife:
    """It begins with the first tmux call and ends when a real tmux would exit. Then all that tmux kept is dropped."""

    def __init__(self, server: ServerState, is_busy: Callable[[], bool]) -> None:
        self._server, self._world, self._is_busy = server, server.world, is_busy
        self._times = server.store.table("tmux-life", float)
        self.config = server.store.table("tmux-config", list[str])
        """The configuration's "files", the "errors" that no client has been shown yet, and the "starter"."""
        self.ended: Broadcast[None] = Broadcast()
        self.callers: dict[Connection, None] = {}
        """The `tmux` processes that are being served, attached or not, oldest first."""
        server.commands_ran.subscribe(lambda _: self._end_if_unused())
        server.shutting_down.subscribe(lambda _: self._release_waiters())
        self._world.events.subscribe(self._observe)

    @property
    def begun(self) -> bool:
        return "files" in self.config

    @property
    def running(self) -> bool:
        """Whether a command that starts no server finds one."""
        return self.begun or any(self._world.sessions_by_use())

    @property
    def started_at(self) -> float:
        return self._times.get("started", self._server.keeper.started_at)

    @property
    def socket_path(self) -> str:
        """As the call that began this life spelled it, which may be relative."""
        return self.config.get("starter", ["", ""])[1] or self._server.socket_path

    def note_starter(self, pid: int, socket_path: str | None) -> None:
        self.config["starter"] = [str(pid), socket_path or ""]

    def is_anothers(self, pid: int) -> bool:
        """Whether a real tmux would be running too, started by a process other than that."""
        made_as_tmux = any(not session.native for session in self._world.sessions.values())
        outlasts_sessions = not self._world.server_options.flag("exit-empty")
        if "starter" not in self.config:
            # Version 0.1 noted none, and its `-D`, which comes back after the upgrade, turned `exit-empty` off.
            return made_as_tmux and not outlasts_sessions
        return (made_as_tmux or outlasts_sessions) and self.config["starter"][0] != str(pid)

    def begin(self, files: list[str]) -> None:
        self.config["files"] = files
        self._times["started"] = time.time()
        self._world.counters.first_session = self._world.counters.session
        self._retitle(TMUX_TITLE)

    @contextmanager
    def call(self, connection: Connection) -> Iterator[None]:
        """Around the serving of one `tmux` process, for which the life goes on."""
        self._end_if_unused()
        self.callers[connection] = None
        try:
            yield
        finally:
            del self.callers[connection]
            self._end_if_unused()

    def _observe(self, event: Event) -> None:
        if event.name in (EventName.SESSION_CLOSED, EventName.PANE_DIED, EventName.PANE_CLOSED):
            asyncio.get_running_loop().call_soon(self._end_if_unused)

    def _end_if_unused(self) -> None:
        if not self._is_empty:
            return
        if self.callers or self._is_busy():
            # A turn later, a command that is about to wait is waiting too.
            asyncio.get_running_loop().call_soon(self._release_waiters)
        else:
            self._end()

    @property
    def _is_empty(self) -> bool:
        world = self._world
        in_use = any(world.sessions_by_use()) or not world.server_options.flag("exit-empty")
        return self.begun and not (in_use or self._server.stopping)

    def _release_waiters(self) -> None:
        if "channels" in vars(self._server) and (self._is_empty or self._server.stop_cause):
            self._server.channels.release_all()

    def _end(self) -> None:
        world, server = self._world, self._server
        self.config.clear()
        for scope in (world.server_options, world.session_options, world.window_options):
            for name in list(scope.local):
                scope.unset(name)
        for name in list(world.environment.variables):
            world.environment.unset(name)
        world.mark(None)
        server.store.table("prompt-history", list[str]).clear()
        for part in (server.buffers, server.bindings, server.channels, server.messages):
            part.reset()
        self._retitle(KEEPER_TITLE)
        self.ended.emit(None)

    def _retitle(self, title: str) -> None:
        # A keeper of version 0.1 refuses, and keeps its title.
        with suppress(ShimuxError):
            self._server.keeper.request("title", title)
