"""Everything that the server's parts share. It names none of them: they subscribe to it."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Coroutine
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from shimux.state.clients import Clients
from shimux.state.messages import Messages
from shimux.state.screen_options import ScreenOptions
from shimux.state.session_cleanup import SessionCleanup
from shimux.tmux_lang.options import defaults
from shimux_core.activity import Activities
from shimux_core.base.accounts import account_field
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.store import Store
from shimux_core.model import Event, EventName, Pane, World
from shimux_core.screen import protocol
from shimux_core.server import Connection
from shimux_core.terminal import KeeperLink, Terminals

if TYPE_CHECKING:
    from shimux.state.bindings import Bindings
    from shimux.state.buffers import Buffers
    from shimux.state.events.recorder import Recorder
    from shimux.state.wait_channels import WaitChannels

T = TypeVar("T")
_LIFE_EVENTS = (EventName.PANE_CREATED, EventName.PANE_RESPAWNED, EventName.PANE_DIED, EventName.PANE_CLOSED)
StopCause = Literal["asked", "signal", "unused"]


class ServerState:
    """The server's model, store and clients. The tables that a cold start never reads load on first use."""

    def __init__(self, keeper: KeeperLink) -> None:
        self.keeper: KeeperLink = keeper
        self.socket_path: str = keeper.socket_path
        self.recovered: bool = keeper.recovered
        """An earlier server ran on this keeper."""
        self.foreground_call: int | None = None
        """If `tmux -D` has just become the keeper: the pid of its child, which makes the call."""
        self.stopping = False
        """Set once this process is on its way out, whether or not another server will follow."""
        self.stop_cause: StopCause | None = None
        """None unless no server will follow. After a signal, as at a shutdown, the sessions can be restored."""
        self.leaving: Broadcast[None] = Broadcast()
        """`stopping` has just been set."""
        self.shutting_down: Broadcast[None] = Broadcast()
        """No server will follow."""
        self.connection_closed: Broadcast[Connection] = Broadcast()
        self.commands_ran: Broadcast[None] = Broadcast()
        """tmux commands or hooks have run, so anything on show may be out of date."""
        self._tasks: set[asyncio.Task[Any]] = set()
        self._reasons_to_stay: list[Callable[[], bool]] = []

        terminals = Terminals(keeper)
        self.store: Store = Store(keeper.state_files)
        self.activity = Activities(self.store, terminals)
        self.world: World = World(self.store, terminals, defaults())
        self._screen_options = ScreenOptions(self.world)
        self.cleanup = SessionCleanup(self)
        self.messages = Messages(self.world.server_options)
        self.clients: Clients = Clients(self)
        self.agent_state: Callable[[Pane], str | None] = lambda _: None
        """For `#{agent_state}`. The daemon sets it, since agents are a layer above."""
        self.world.events.subscribe(self._record_life)
        self.world.pane_events.subscribe(self._record_request)

    @cached_property
    def recorder(self) -> Recorder:
        from shimux.state.events.recorder import Recorder

        return Recorder(self)

    def _record_life(self, event: Event) -> None:
        if event.pane and event.name in _LIFE_EVENTS:
            # The recorder catches up when it is made, so a first `tmux new-session` need not load it.
            is_first = event.name == EventName.PANE_CREATED and event.pane.id == 0 and not event.pane.window.native
            if not is_first or "recorder" in vars(self):
                self.recorder.pane_changed(event.pane)

    def _record_request(self, sent: tuple[Pane, protocol.Event]) -> None:
        pane, request = sent
        if isinstance(request, protocol.Notification):
            self.recorder.notified(pane)
        elif isinstance(request, protocol.Bell):
            self.recorder.rang(pane)

    @cached_property
    def buffers(self) -> Buffers:
        from shimux.state.buffers import Buffers

        return Buffers(self.store, self.keeper, self.world.server_options)

    @cached_property
    def bindings(self) -> Bindings:
        from shimux.state.bindings import Bindings

        return Bindings(self.store)

    @cached_property
    def channels(self) -> WaitChannels:
        from shimux.state.wait_channels import WaitChannels

        return WaitChannels(self.store, lambda: self.stopping)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Runs work that no client's departure cancels. A failure is logged."""
        task = asyncio.get_running_loop().create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._task_ended)
        return task

    def home(self) -> str | None:
        """HOME in the global environment, or else the account's."""
        variable = self.world.environment.get("HOME")
        return (variable and variable.value) or account_field("pw_dir")

    def commit(self) -> None:
        """Stores every change so far. Raises ShimuxError if that fails."""
        self.world.settle()
        self.store.commit()

    def stay_while(self, reason: Callable[[], bool]) -> None:
        """Keeps a server with no session from ending. It is asked again after each call and each tmux command."""
        self._reasons_to_stay.append(reason)

    @property
    def is_needed(self) -> bool:
        if self.world.sessions or not self.world.server_options.flag("exit-empty"):
            return True
        return any(reason() for reason in self._reasons_to_stay)

    def stop(self, cause: StopCause = "asked") -> None:
        """Hangs up on every program and ends the server and its keeper."""
        # A shutdown's signal may come just after it has ended the last program.
        if not self.stopping or (self.stop_cause, cause) == ("unused", "signal"):
            self.stop_cause = cause
        if self._begin_to_leave():
            self.shutting_down.emit(None)
            self.keeper.shut_down()

    def restart(self, command: list[str] | None = None) -> None:
        """Exits for another server, run by `command` if one is given. Sessions and waiting clients carry on."""
        self.commit()
        if self._begin_to_leave():
            self.keeper.restart_server(command)

    def _begin_to_leave(self) -> bool:
        if self.stopping:
            return False
        self.stopping = True
        self.leaving.emit(None)
        return True

    def _task_ended(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logging.error("a background task failed", exc_info=error)
