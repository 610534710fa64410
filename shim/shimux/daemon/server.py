"""Wiring: the server's parts, the way from a connection to its face, and the life of the process."""

from __future__ import annotations

import asyncio
import logging
import signal
import sys
from typing import TYPE_CHECKING

from shimux.daemon.upgrades import Upgrades
from shimux.state.server_state import ServerState
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper.launch import FOREGROUND_FLAG
from shimux_core.model import Event, EventName, Pane
from shimux_core.server import Connection, SocketServer
from shimux_core.terminal import KeeperLink

if TYPE_CHECKING:
    from shimux.agents.runtime import Agents
    from shimux.restore.recorder import Recorder
    from shimux.tmux_engine.runtime import Tmux

_FIRST_CLIENT_SECONDS = 10.0
"""How long an empty server waits for the client that started it, or for those of the server before it."""
_FIRST_RECORD_SECONDS = 1.0
"""How long after the first change the recorder is loaded, so that a cold start does without it."""
_FAREWELL_TURNS = 5
"""Loop turns in which handlers that were told of the end can give their last answer."""


class Server:
    """Each face, and each part that only some users need, is imported and made on first use."""

    def __init__(self, keeper: KeeperLink, foreground_call: int | None) -> None:
        self._loop = asyncio.get_running_loop()
        self._done = self._loop.create_future()
        self._storage_failing = False
        self._tmux: Tmux | None = None
        self._agents: Agents | None = None
        self._recorder: Recorder | None = None
        self._first_record: asyncio.TimerHandle | None = None

        self.state = state = ServerState(keeper)
        state.agent_state = self._agent_state
        state.store.on_first_change = self._changed
        if foreground_call:
            # At once, or another call that came first would leave the server unused.
            state.foreground_call = foreground_call
            state.world.server_options.set("exit-empty", False)
        self._upgrades = Upgrades(state)
        self._sockets = SocketServer(keeper.listener, self._serve, self._commit_if_possible)
        state.leaving.subscribe(self._leave)
        self._loop.call_soon(self._commit_if_possible)
        if state.recovered:
            self._recover()

        keeper.listener_replaced.subscribe(self._sockets.replace_listener)
        self._sockets.closed.subscribe(lambda _: self._stop_if_unused())
        self._sockets.closed.subscribe(state.connection_closed.emit)
        state.world.events.subscribe(self._observe)
        state.commands_ran.subscribe(lambda _: state.world.sessions or self._loop.call_soon(self._stop_if_unused))
        self._loop.call_later(_FIRST_CLIENT_SECONDS, self._stop_if_unused)

    def tmux(self) -> Tmux:
        if self._tmux is None:
            from shimux.tmux_commands.handlers import handler_for
            from shimux.tmux_engine.runtime import Tmux

            self._tmux = Tmux(self.state, handler_for, _show_in_pane)
        return self._tmux

    def agents(self) -> Agents:
        if self._agents is None:
            from shimux.agents.runtime import Agents
            from shimux.daemon import agent_events

            self._agents = Agents(self.state)
            agent_events.connect(self.state, self._agents)
        return self._agents

    def _agent_state(self, pane: Pane) -> str | None:
        states = self.agents().states
        status = states.of(pane) or states.look(pane)
        return status.state if status else None

    def recorder(self) -> Recorder | None:
        """None if this socket keeps no record."""
        from shimux.restore.places import own_record

        if self._recorder is None and (path := own_record(self.state.keeper)):
            from shimux.restore.recorder import Recorder

            self._recorder = Recorder(self.state, path, lambda: self._agents)
        return self._recorder

    def _changed(self) -> None:
        self._loop.call_soon(self._commit_if_possible)
        if self._recorder:
            self._recorder.changed()
        elif self._first_record is None:
            self._first_record = self._loop.call_later(_FIRST_RECORD_SECONDS, self._start_recording)

    def _start_recording(self) -> None:
        if not (self.state.stopping or self._upgrades.files_are_gone) and (recorder := self.recorder()):
            self.state.spawn(recorder.save())

    def _recover_record(self) -> None:
        if recorder := self.recorder():
            recorder.changed()

    def _finish_record(self) -> None:
        try:
            if recorder := self.recorder() if self.state.stop_cause == "signal" else self._recorder:
                recorder.finish()
        except Exception:
            logging.exception("the record could not be finished")

    def _terminate(self) -> None:
        was_unused = self.state.stop_cause == "unused"
        self.state.stop("signal")
        if was_unused:
            self._finish_record()

    async def serve_until_done(self) -> None:
        self._loop.add_signal_handler(signal.SIGTERM, self._terminate)
        self._loop.add_signal_handler(signal.SIGINT, self._terminate)
        self.state.keeper.ready()
        await self._done
        for _ in range(_FAREWELL_TURNS):
            await asyncio.sleep(0)
        await self._sockets.close()
        self._commit_if_possible()

    def _recover(self) -> None:
        """Parts with stored work (pipes, hooks, timers) must be listening before the world catches up."""
        steps = self.tmux, self._recover_control_clients, self._recover_jobs, self._recover_events, self._recover_agents
        catching_up = self.state.world.reconcile, self._clear_after_modes, self.state.cleanup.recover
        for step in (*steps, self._recover_record, *catching_up):
            try:
                step()
            except (ImportError, SyntaxError):
                raise  # The installation is broken, and the keeper may have one that is not.
            except Exception:
                # Every later server would meet the same state, and no session could be reached again.
                logging.exception("a step of the recovery failed")
        self._commit_if_possible()

    def _recover_control_clients(self) -> None:
        if self.state.store.holds("control-clients"):
            from shimux.tmux_commands import control

            control.recover(self.tmux())

    def _recover_jobs(self) -> None:
        if self.state.store.holds("jobs"):
            from shimux.tmux_engine import background_jobs

            background_jobs.recover(self.tmux())
        if self.state.store.holds("tmux-shells"):
            from shimux.tmux_engine import shell

            shell.recover(self.tmux())

    def _clear_after_modes(self) -> None:
        if self.state.store.holds("mode-traces"):
            from shimux.state import mode_traces

            mode_traces.clear(self.state)

    def _recover_events(self) -> None:
        _ = self.state.recorder

    def _recover_agents(self) -> None:
        if any(map(self.state.store.holds, ("agents", "letters", "agent-states"))):
            self.agents()

    def _leave(self, _: None) -> None:
        self._sockets.stop_accepting()
        self._finish_record()
        self._done.set_result(None)

    async def _serve(self, connection: Connection) -> int:
        if self.state.stopping or connection.has_left() or self._upgrades.restart_if_outdated(connection.hello):
            connection.hang_up()
            return 1
        status = await self._serve_face(connection)
        # Before the answer goes out, so that the caller's next command does not meet a server about to end.
        self._stop_if_unused(but_for=connection)
        if not self.state.stopping and status == 0:
            self.state.commit()
        return status

    async def _serve_face(self, connection: Connection) -> int:
        if connection.hello.face == "tmux":
            from shimux.tmux_commands import serving as tmux_face

            return await tmux_face.serve(self.tmux(), connection)
        if connection.hello.face == "shimux":
            from shimux.cli import serving as command_line

            return await command_line.serve(self, connection)
        from shimux.api import serving as api

        return await api.serve(self, connection)

    def _observe(self, event: Event) -> None:
        if event.name == EventName.SESSION_CLOSED and not self.state.world.sessions:
            self._loop.call_soon(self._stop_if_unused)

    def _stop_if_unused(self, but_for: Connection | None = None) -> None:
        if not self.state.is_needed and all(connection is but_for for connection in self._sockets.connections):
            self.state.stop("unused")

    def _commit_if_possible(self) -> None:
        """A command's own `commit` reports a failure to its caller; other traffic must go on regardless."""
        try:
            self.state.commit()
        except ShimuxError as error:
            if not self._storage_failing:
                logging.warning("state cannot be stored (%s)", error.code)
            self._storage_failing = True
        else:
            self._storage_failing = False


def _show_in_pane(tmux: Tmux, pane: Pane, text: str) -> None:
    from shimux.ui.modes.view import show

    show(tmux, pane, text)


async def run() -> None:
    foreground_call = int(sys.argv[2]) if sys.argv[1:2] == [FOREGROUND_FLAG] else None
    await Server(KeeperLink.inherit(), foreground_call).serve_until_done()
