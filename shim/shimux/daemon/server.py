"""The server's parts, the way from a connection to its front end, and the server's own life."""

from __future__ import annotations

import asyncio
import logging
import os
import signal
from collections.abc import Coroutine, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from shimux.daemon.upgrades import Upgrades
from shimux.state.session_cleanup import SessionCleanup
from shimux.tmux_lang.options import defaults
from shimux_core.activity import Activities
from shimux_core.base.errors import ShimuxError
from shimux_core.base.store import Store
from shimux_core.model import Event, EventName, Session, World
from shimux_core.server import Connection, SocketServer
from shimux_core.terminal import KeeperLink, Terminals

if TYPE_CHECKING:
    from shimux.agents.mail import Mail
    from shimux.agents.tracker import AgentTracker
    from shimux.state.clients import Clients
    from shimux.tmux_engine.runtime import Tmux

T = TypeVar("T")

_FIRST_CLIENT_SECONDS = 10.0
"""How long an empty server waits for the client that started it, or for those of the server before it."""
_FAREWELL_TURNS = 5
"""Loop turns in which handlers that were told of the end can give their last answer."""


class Server:
    """Parts that only some users need are made, and imported, on first use."""

    def __init__(self, keeper: KeeperLink) -> None:
        self.keeper: KeeperLink = keeper
        self.socket_path: str = keeper.socket_path
        self.recovered = keeper.recovered
        self.stopping = False
        """Set once this process is on its way out, whether or not another server will follow."""
        self._loop = asyncio.get_running_loop()
        self._done = self._loop.create_future()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._storage_failing = False

        terminals = Terminals(keeper)
        self.store = Store(keeper.state_files)
        self.store.on_first_change = lambda: self._loop.call_soon(self._commit_if_possible)
        self._upgrades = Upgrades(self)
        self.activity = Activities(self.store, terminals)
        self.world = World(self.store, terminals, defaults())
        self.endings = SessionCleanup(self)
        self.sockets = SocketServer(keeper.listener, self._serve, self._commit_if_possible)
        if self.recovered:
            self._recover()

        keeper.listener_replaced.subscribe(self.sockets.replace_listener)
        self.sockets.closed.subscribe(lambda _: self._stop_if_unused())
        self.world.events.subscribe(self._observe)
        self._loop.call_later(_FIRST_CLIENT_SECONDS, self._stop_if_unused)

    @cached_property
    def tmux(self) -> Tmux:
        from shimux.tmux_engine.runtime import Tmux

        tmux = Tmux(self)
        tmux.command_done.subscribe(lambda _: self.world.sessions or self._loop.call_soon(self._stop_if_unused))
        return tmux

    @cached_property
    def clients(self) -> Clients:
        from shimux.state.clients import Clients

        return Clients(self)

    @cached_property
    def roster(self) -> AgentTracker:
        from shimux.agents.tracker import AgentTracker

        return AgentTracker(self)

    @cached_property
    def mail(self) -> Mail:
        from shimux.agents.delivery import Delivery
        from shimux.agents.mail import Mail

        mail = Mail(self)
        Delivery(self, mail)
        return mail

    @property
    def has_clients(self) -> bool:
        """False means that nobody is attached, and that `clients` need not be made to find that out."""
        return "clients" in self.__dict__

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Runs work that no client's departure cancels. A failure is logged."""
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._task_ended)
        return task

    def identify(self, env: Mapping[str, str], session: Session, pane_id: int) -> dict[str, str]:
        """A pane's environment with what lets `shimux` inside it reach this server and know its own pane."""
        own = {**env, "SHIMUX_SOCKET": self.socket_path, "SHIMUX_SESSION": session.uid, "SHIMUX_PANE": f"%{pane_id}"}
        # It would win over SHIMUX_SOCKET.
        if own.get("SHIMUX_INSTANCE") != os.path.basename(self.socket_path):
            own.pop("SHIMUX_INSTANCE", None)
        return own

    def commit(self) -> None:
        """Stores every change so far. Raises ShimuxError if that fails."""
        self.world.settle()
        self.store.commit()

    def stop(self) -> None:
        """Hangs up on every program and ends the server and its keeper."""
        if self._begin_to_leave():
            if self.has_clients:
                self.clients.shut_down()
            if "tmux" in self.__dict__:
                self.tmux.shut_down()
            self.keeper.shut_down()

    def restart(self, command: list[str] | None = None) -> None:
        """Makes way for another server, run by `command` if one is given. Sessions and waiting clients carry on."""
        self.commit()
        if self._begin_to_leave():
            self.keeper.restart_server(command)

    async def serve_until_done(self) -> None:
        self._loop.add_signal_handler(signal.SIGTERM, self.stop)
        self._loop.add_signal_handler(signal.SIGINT, self.stop)
        self.keeper.ready()
        await self._done
        for _ in range(_FAREWELL_TURNS):
            await asyncio.sleep(0)
        await self.sockets.close()
        self._commit_if_possible()

    def _recover(self) -> None:
        """Parts with stored work (pipes, hooks, timers) must be listening before the world catches up."""
        for step in (lambda: self.tmux, self._recover_agents, self.world.reconcile, self.endings.recover):
            try:
                step()
            except (ImportError, SyntaxError):
                raise  # The installation is broken, and the keeper may have one that is not.
            except Exception:
                # Every later server would meet the same state, and no session could be reached again.
                logging.exception("a step of the recovery failed")
        self._commit_if_possible()

    def _recover_agents(self) -> None:
        if self.store.holds("agents"):
            _ = self.roster
        if self.store.holds("letters"):
            _ = self.mail

    def _begin_to_leave(self) -> bool:
        if self.stopping:
            return False
        self.stopping = True
        self.sockets.stop_accepting()
        self._done.set_result(None)
        return True

    async def _serve(self, connection: Connection) -> int:
        if self.stopping or self._upgrades.restart_if_outdated(connection.hello):
            connection.hang_up()
            return 1
        face = connection.hello.face
        if face == "tmux":
            status = await self.tmux.serve(connection)
        elif face == "shimux":
            from shimux.cli.serving import serve

            status = await serve(self, connection)
        else:
            from shimux.api.serving import serve

            status = await serve(self, connection)
        # Before the answer goes out, so that the caller's next command does not meet a server about to end.
        self._stop_if_unused(but_for=connection)
        if not self.stopping and status == 0:
            self.commit()
        return status

    def _observe(self, event: Event) -> None:
        if event.name == EventName.SESSION_CLOSED and not self.world.sessions:
            self._loop.call_soon(self._stop_if_unused)

    def _stop_if_unused(self, but_for: Connection | None = None) -> None:
        if self.world.sessions or not self.world.server_options.flag("exit-empty"):
            return
        if "tmux" in self.__dict__ and self.tmux.busy:
            return
        # With no session left, this is mail for a caller outside, who may have killed its sender before reading it.
        if "mail" in self.__dict__ and any(map(self.mail.unread, self.mail.inboxes)):
            return
        if all(connection is but_for for connection in self.sockets.connections):
            self.stop()

    def _commit_if_possible(self) -> None:
        """A command's own `commit` reports a failure to its caller; other traffic must go on regardless."""
        try:
            self.commit()
        except ShimuxError as error:
            if not self._storage_failing:
                logging.warning("state cannot be stored (%s)", error.code)
            self._storage_failing = True
        else:
            self._storage_failing = False

    def _task_ended(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logging.error("a background task failed", exc_info=error)


async def run() -> None:
    await Server(KeeperLink.inherit()).serve_until_done()
