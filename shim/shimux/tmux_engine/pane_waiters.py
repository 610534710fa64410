"""Those who wait for a pane's program with `-W`.

Each is stored and sleeps on a channel of its own. After a restart it comes back with `wait-for` on that channel, and
gets the status even if the pane has gone meanwhile.
"""

from __future__ import annotations

import os
import signal
from typing import TYPE_CHECKING

from shimux.state.wait_channels import is_alive
from shimux.tmux_lang.command_table import find_command
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.parser import parse_stored
from shimux.tmux_lang.syntax import Commands, Statement
from shimux_core.base.records import dataclass
from shimux_core.model import Event, EventName, Pane, Target

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState
    from shimux.tmux_engine.call import CommandCall
    from shimux.tmux_engine.queue import Waiting

PREFIX = "\x01pane "


@dataclass
class PaneWaiter:
    """The stored state of one waiter."""

    pane: int
    pid: int
    status: int | None = None
    command: str = ""
    """The one that made the pane, for its after-hook."""


def _prepare_hook(call: CommandCall, waiter: PaneWaiter) -> None:
    """The hook is about the pane if it is still there. A `wait-for` stands in for the command that it resumes."""
    if call.command.name == "wait-for" and waiter.command:
        [call.statement] = parse_stored(waiter.command)
        call.after_hook = "after-split-window"
    if not (call.hook_target and call.hook_target.valid):
        pane = call.world.panes.get(waiter.pane)
        call.hook_target = Target.of_pane(pane) if pane else call.current


class PaneWaiters:
    """The waiters, by the names of their channels."""

    def __init__(self, server: ServerState) -> None:
        self._server, self._channels = server, server.channels
        self._waiters = server.store.table("tmux-pane-waiters", PaneWaiter)
        server.world.events.subscribe(self._notice)

    def forget_gone(self) -> None:
        """Drops those of an earlier server that will not come back."""
        for key in [key for key, waiter in self._waiters.items() if not is_alive(waiter.pid)]:
            self._forget(key)

    def start(self, call: CommandCall, pane: Pane) -> Waiting:
        """The caller exits with the program's status. A pane that is killed counts as hung up on."""
        key, pid = PREFIX + os.urandom(8).hex(), call.connection.hello.pid if call.connection else 0
        self._waiters[key] = PaneWaiter(pane.id, pid, command=Commands([[call.statement]]).source())
        return self.wait(call, key)

    async def wait(self, call: CommandCall, key: str) -> None:
        try:
            if (waiter := self._waiters.get(key)) is None:
                raise TmuxError("the server was replaced, and the pane's exit status is lost")
            call.world.settle()
            self._server.commit()
            resumable = call.queue.resume_from(Statement(find_command("wait-for"), {}, [key]))
            if waiter.status is None:
                await self._channels.wait(key, waiter.pid if resumable else None, lock=False)
            call.begin()
            if not call.client:
                call.caller.status = self._waiters[key].status or 0
            _prepare_hook(call, waiter)
        finally:
            if not self._server.stopping:
                self._forget(key)

    def _forget(self, key: str) -> None:
        self._channels.discard(key)
        self._waiters.pop(key, None)

    def _notice(self, event: Event) -> None:
        if (pane := event.pane) and event.name in (EventName.PANE_DIED, EventName.PANE_CLOSED):
            for key, waiter in list(self._waiters.items()):
                if waiter.pane == pane.id and waiter.status is None:
                    ending = pane.terminal.exit if pane.dead else None
                    waiter.status = ending.status if ending else 128 + signal.SIGHUP
                    self._waiters[key] = waiter
                    self._channels.signal(key)
