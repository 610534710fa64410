"""The blocks in which a control client gets the output of its commands."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from shimux.tmux_engine.caller import CommandCaller

if TYPE_CHECKING:
    from shimux.tmux_engine.call import CommandCall
    from shimux_core.server import Connection

_LASTING = ("wait-for", "run-shell", "if-shell", "command-prompt", "confirm-before")
_LASTING_OVERLAYS = ("display-menu", "display-popup", "display-panes")


class ControlCaller(CommandCaller):
    """A block is sent whole, so nothing can come inside it.

    That of a command which waits for something else ends when the wait begins, and what it prints later has no block.
    """

    def __init__(
        self,
        connection: Connection,
        flags: Mapping[str, int | str],
        numbers: Iterator[int],
        send: Callable[[bytes], None],
    ) -> None:
        super().__init__(connection, flags)
        self.from_stdin = False
        """The running commands are a line of input, not the command line."""
        self._send = send
        self._numbers = numbers
        self._call: CommandCall | None = None
        self._guard = b""
        self._body: list[bytes] = []

    @property
    def in_block(self) -> bool:
        return bool(self._guard)

    def write(self, data: bytes) -> None:
        data = data if data.endswith(b"\n") else data + b"\n"
        if self.in_block:
            self._body.append(data)
        else:
            self._send(data)

    def error(self, message: str) -> None:
        self.status = 1
        self.print(message)

    def refuse(self, message: str) -> None:
        """Answers a line that does not parse."""
        self._begin(None, asked=True)
        self.print(f"parse error: {message}")
        self._end(None, succeeded=False)

    def command_started(self, call: CommandCall) -> None:
        self._begin(call, self.from_stdin and not call.state.in_hook)
        if call.command.name in _LASTING + _LASTING_OVERLAYS:
            asyncio.get_running_loop().call_soon(self._end, call, True)

    def command_finished(self, call: CommandCall, succeeded: bool) -> None:
        self._end(call, succeeded)

    def _begin(self, call: CommandCall | None, asked: bool) -> None:
        # A command that runs others in place is complete, as far as the client is told, when the first of them starts.
        self._end(self._call, True)
        self._call, self._guard = call, b"%d %d %d\n" % (time.time(), next(self._numbers), asked)

    def _end(self, call: CommandCall | None, succeeded: bool) -> None:
        if self.in_block and call is self._call:
            block = [b"%begin ", self._guard, *self._body, b"%end " if succeeded else b"%error ", self._guard]
            self._call, self._guard, self._body = None, b"", []
            self._send(b"".join(block))
