"""Running a control client's command line, and then its lines of input."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

from shimux.state.detach_reason import DetachReason
from shimux.tmux_commands.control.client import ControlClient
from shimux.tmux_commands.control.input_lines import InputLines
from shimux.tmux_commands.control.stored import Stored
from shimux.tmux_engine.queue import Queue, QueueState
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.syntax import Commands

_TURN_SECONDS = 0.05
_UNREAD_REPLY_BYTES = 1 << 20
_ENDLESS = ("wait-for", "command-prompt", "confirm-before", "display-menu", "display-popup")
"""What these wait for may never come, so the end of the input ends a client that is in one."""
_OUTCOME_UNKNOWN = "the server was lost during the command, so its outcome is unknown"


class CommandRunner:
    """As in tmux, lines that arrive together are all answered before their hooks and notifications have a turn."""

    def __init__(
        self, client: ControlClient, stored: Stored, lines: InputLines, flush: Callable[[], Awaitable[None]]
    ) -> None:
        self._client, self._tmux, self._caller = client, client.tmux, client.replies
        self._stored, self._progress = stored, stored.progress
        self._lines, self._flush = lines, flush

    async def run(self, words: Sequence[str] | None) -> DetachReason:
        """Without words, it goes on where the last server stopped."""
        client, tmux, progress = self._client, self._tmux, self._progress
        if words is not None:
            try:
                queue = Queue(tmux, self._caller).append(tmux.parse_command_line(words), QueueState())
                await self._finish(queue)
                tmux.queue_stopped()
            except TmuxError as error:
                self._caller.error(error.message)
        self._caller.from_stdin = True
        if progress.unanswered:
            self._caller.status = 1
            self._caller.refuse(_OUTCOME_UNKNOWN)
        elif progress.line is not None and client.session:
            await self._run_line(progress.line)
        elif progress.waiting and words is None:
            self._caller.error(_OUTCOME_UNKNOWN)
        turn_ends = 0.0
        while client.session:
            progress.line, progress.started, progress.waiting = None, 0, False
            self._stored.save()
            if not self._lines.has_line or time.monotonic() > turn_ends or self._is_flooding:
                tmux.queue_stopped()
                await (self._flush() if self._is_flooding else asyncio.sleep(0))
                turn_ends = 0.0
            progress.line = await self._lines.line()
            turn_ends = turn_ends or time.monotonic() + _TURN_SECONDS
            if not (progress.line and client.session):
                break
            await self._run_line(progress.line)
        tmux.queue_stopped()
        return DetachReason("too much input", 1) if self._lines.overflowed else DetachReason("exited")

    @property
    def _is_flooding(self) -> bool:
        return self._client.output_queue.backlog > _UNREAD_REPLY_BYTES

    async def _finish(self, queue: Queue) -> None:
        if waiting := queue.advance():
            self._progress.waiting = True
            self._stored.save()
            begun = self._caller.statements[: self._progress.started] if self._caller.from_stdin else ()
            if begun and begun[-1].command.name in _ENDLESS:
                self._lines.on_end = self._give_up
                asyncio.get_running_loop().call_soon(lambda: self._lines.ended and self._lines.on_end())
            try:
                await queue.finish(waiting)
            finally:
                self._lines.on_end = bool

    def _give_up(self) -> None:
        self._client.end(DetachReason("too much input", 1) if self._lines.overflowed else DetachReason("exited"))

    async def _run_line(self, line: str) -> None:
        caller, progress = self._caller, self._progress
        if self._tmux.server.stopping:
            # The line is stored, for the next server.
            await asyncio.Event().wait()
        if not line:
            self._client.end(DetachReason("exited"))
            return
        try:
            caller.statements = statements = list(self._tmux.parse(line, self._client.target))
        except TmuxError as error:
            caller.refuse(f"parse error: {error.message}")
            return
        rest = statements[progress.started :]
        last = statements[progress.started - 1] if 0 < progress.started <= len(statements) else None
        if last and last.command.name == "wait-for" and not last.flags.keys() & "SU":
            caller.answered, rest = last, [last, *rest]
        elif progress.waiting:
            # That command's block has ended, so the error takes the next one's if there is one.
            caller.status = 1
            caller.refuse(_OUTCOME_UNKNOWN) if rest else caller.print(_OUTCOME_UNKNOWN)
            return
        state = QueueState()
        # A client expects a block for each command until one is an error, and a file's error comes after its block.
        while rest:
            await self._finish(Queue(self._tmux, caller).append(Commands([rest]), state))
            left = statements[progress.started :]
            rest = [] if caller.failed or len(left) == len(rest) else left
