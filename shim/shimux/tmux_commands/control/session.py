"""One control client's connection, from its command line to `%exit`."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence

from shimux.state.detach_reason import DetachReason
from shimux.tmux_commands.control.client import TOO_FAR_BEHIND, ControlClient
from shimux.tmux_engine.queue import Queue, QueueState
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.syntax import Commands
from shimux_core.server import Connection

MAX_INPUT_BYTES = 64 << 20
"""Commands that have been sent and not yet run."""

_ENTER, _LEAVE = b"\x1bP1000p", b"\x1b\\"
_LINES_PER_TURN = 32
_UNREAD_REPLY_BYTES = 1 << 20
_UNSPOKEN_REASONS = ("detached", "exited", "server exited")


class _Input:
    def __init__(self) -> None:
        self._data = bytearray()
        self._searched = 0
        self._ended = False
        self._arrived = asyncio.Event()
        self.overflowed = False

    def feed(self, data: bytes) -> None:
        self.overflowed |= len(self._data) + len(data) > MAX_INPUT_BYTES
        self._ended |= not data or self.overflowed
        if not self._ended:
            self._data += data
        self._arrived.set()

    async def line(self) -> str:
        """An empty line, as at the end of input, ends the client."""
        while (end := self._data.find(b"\n", self._searched)) < 0:
            if self._ended:
                return ""
            self._searched = len(self._data)
            self._arrived.clear()
            await self._arrived.wait()
        line, self._searched = self._data[:end].decode(errors="surrogateescape"), 0
        del self._data[: end + 1]
        return line


async def serve(tmux: Tmux, connection: Connection, flags: Mapping[str, int | str], words: Sequence[str]) -> int:
    """A lost server ends the client: replies and output in flight would otherwise go missing unnoticed."""
    in_terminal = int(flags["C"]) > 1
    leave = _LEAVE if in_terminal else b""
    connection.begin()
    lines = _Input()
    connection.stream_stdin(lines.feed, raw=in_terminal, farewell=b"%exit\n" + leave)
    connection.out(_ENTER if in_terminal else b"")
    client = ControlClient(tmux, connection, flags)
    talking = asyncio.ensure_future(_talk(client, words, lines))
    try:
        if in_terminal:
            client.tty = (await connection.describe_terminal()).name
        await asyncio.wait([talking, client.ended], return_when=asyncio.FIRST_COMPLETED)
        client.end(talking.result() if talking.done() else client.ended.result())
    finally:
        talking.cancel()
        client.close()
        client.stop_listening()
    detach = client.ended.result()
    reason = "" if detach.reason.startswith(_UNSPOKEN_REASONS) else " " + detach.reason
    if detach is not TOO_FAR_BEHIND and not tmux.server.stopping:
        await client.output_queue.flush()
    client.output_queue.discard()
    connection.out(f"%exit{reason}\n".encode())
    while "wait-exit" in client.flags and not tmux.server.stopping and await lines.line():
        pass
    connection.out(leave)
    if detach.hang_up:
        connection.hang_up_parent()
    if detach.command:
        connection.exec_on_exit(list(detach.command))
    if detach.reason.startswith("detached"):
        return 0
    return max(detach.status if reason else 0, client.replies.status)


async def _talk(client: ControlClient, words: Sequence[str], lines: _Input) -> DetachReason:
    tmux, caller = client.tmux, client.replies

    async def run(commands: Commands) -> None:
        await Queue(tmux, caller).append(commands, QueueState()).finish()
        client.flush_notifications()

    try:
        await run(tmux.parse_command_line(words))
    except TmuxError as error:
        caller.error(error.message)
    caller.from_stdin = True
    count = 0
    while client.session and (line := await lines.line()):
        try:
            await run(tmux.parse(line, client.target))
        except TmuxError as error:
            caller.refuse(error.message)
        count += 1
        if client.output_queue.backlog > _UNREAD_REPLY_BYTES:
            await client.output_queue.flush()
        elif count % _LINES_PER_TURN == 0:
            await asyncio.sleep(0)
    return DetachReason("too much input", 1) if lines.overflowed else DetachReason("exited")
