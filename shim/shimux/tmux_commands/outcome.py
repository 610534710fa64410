"""How a command that opens a prompt or an overlay waits for it, and runs what was chosen."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.queue import QueueState, Waiting
from shimux.tmux_lang.syntax import Word
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.state.client import Client


class Outcome:
    """Runs the commands chosen in a prompt, menu or chooser at once, before the next key is handled."""

    def __init__(self, call: CommandCall, client: Client, waits: bool) -> None:
        self._call, self.client, self._waits = call, client, waits
        self._over: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._running: asyncio.Task[Any] | None = None

    def run(self, template: Word, answers: Sequence[str] = (), state: QueueState | None = None) -> None:
        """For the command's caller while that waits; otherwise, or with a `state` of their own, for the client."""
        call, client = self._call, self.client
        try:
            commands = call.commands(template, answers)
            caller_left = call.client is not None and call.client.session is None
            if self._waits and state is None and not (self._over.done() or caller_left):
                self._running = call.tmux.start_queue(call.queue.branch(commands, call.state))
            elif client.session:
                state = state or QueueState()
                call.tmux.start(commands, client.caller, state.current, state.mouse)
        except ShimuxError as error:
            client.caller.error(error.message)

    def finish(self, status: int = 0) -> None:
        """A script that waits exits with the status."""
        if not self._over.done():
            self._over.set_result(None)
            if status and self._waits and not self._call.client:
                self._call.caller.status = status

    def waiting(self) -> Waiting | None:
        """For the handler to return."""
        return self._wait() if self._waits else None

    async def _wait(self) -> None:
        await self._over
        if self._running:
            await asyncio.shield(self._running)
