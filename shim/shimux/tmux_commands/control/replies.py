"""The blocks in which a control client gets the output of its commands."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterator, Mapping

from shimux.state.caller import CommandCaller
from shimux.tmux_lang.syntax import Statement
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
        self._token: object = None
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

    def command_started(self, statement: Statement, in_hook: bool) -> object:
        token = object()
        self._begin(token, self.from_stdin and not in_hook)
        if statement.command.name in _LASTING + _LASTING_OVERLAYS:
            asyncio.get_running_loop().call_soon(self._end, token, True)
        return token

    def command_finished(self, token: object, succeeded: bool) -> None:
        self._end(token, succeeded)

    def _begin(self, token: object, asked: bool) -> None:
        # A command that runs others in place is complete, as far as the client is told, when the first of them starts.
        self._end(self._token, True)
        self._token, self._guard = token, b"%d %d %d\n" % (time.time(), next(self._numbers), asked)

    def _end(self, token: object, succeeded: bool) -> None:
        if self.in_block and token is self._token:
            block = [b"%begin ", self._guard, *self._body, b"%end " if succeeded else b"%error ", self._guard]
            self._token, self._guard, self._body = None, b"", []
            self._send(b"".join(block))
