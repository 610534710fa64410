"""The blocks in which a control client gets the output of its commands."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from shimux.state.caller import CommandCaller
from shimux.tmux_commands.control.stored import Stored
from shimux.tmux_lang.syntax import Statement
from shimux_core.base.errors import ShimuxError
from shimux_core.base.store import Store
from shimux_core.server import Connection

_LASTING = ("wait-for", "run-shell", "if-shell", "command-prompt", "confirm-before")
_LASTING_OVERLAYS = ("display-menu", "display-popup", "display-panes")
_FILE_COMMANDS = ("load-buffer", "save-buffer")


class ControlCaller(CommandCaller):
    """A block is sent whole, so nothing can come inside it.

    That of a command which waits for something else ends when the wait begins, and what it prints later has no block.
    """

    def __init__(
        self, connection: Connection, flags: Mapping[str, int | str], store: Store, send: Callable[[bytes], None]
    ) -> None:
        super().__init__(connection, flags)
        self.from_stdin = False
        """The running commands are a line of input, not the command line."""
        self._send = send
        self._numbers = store.table("control-numbers", int)
        self._uses_file = False
        self.failed = False
        """The last block was an error."""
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
        # tmux has ended the block by the time that it opens the file.
        if self._uses_file and not message.startswith("no buffer"):
            self._end(self._token, True)
        self.status = 1
        self.print(message)

    def refuse(self, message: str) -> None:
        """Answers a line that cannot be run."""
        self._begin(None, asked=True)
        self.print(message)
        self._end(None, succeeded=False)

    def command_started(self, statement: Statement, in_hook: bool) -> object:
        token = object()
        self._begin(token, self.from_stdin and not in_hook)
        self._uses_file = statement.command.name in _FILE_COMMANDS
        if statement.command.name in _LASTING + _LASTING_OVERLAYS:
            asyncio.get_running_loop().call_soon(self._end, token, True)
        return token

    def command_finished(self, token: object, succeeded: bool) -> None:
        self._end(token, succeeded)

    def _begin(self, token: object, asked: bool) -> None:
        # A command that runs others in place is complete, as far as the client is told, when the first of them starts.
        self._end(self._token, True)
        number = self._numbers["last"] = self._numbers.get("last", 0) + 1
        self._token, self._guard = token, b"%d %d %d\n" % (time.time(), number, asked)

    def _end(self, token: object, succeeded: bool) -> None:
        if self.in_block and token is self._token:
            block = [b"%begin ", self._guard, *self._body, b"%end " if succeeded else b"%error ", self._guard]
            self._token, self._guard, self._body = None, b"", []
            self.failed = not succeeded
            self._answer(b"".join(block))

    def _answer(self, block: bytes) -> None:
        self._send(block)


class LineCaller(ControlCaller):
    """Runs a client's own commands, and stores how far its line has got so that none of them runs twice."""

    def __init__(
        self,
        connection: Connection,
        flags: Mapping[str, int | str],
        store: Store,
        send: Callable[[bytes], None],
        stored: Stored,
    ) -> None:
        super().__init__(connection, flags, store, send)
        self._store, self._stored, self._progress = store, stored, stored.progress
        self.status = stored.progress.status
        self.statements: list[Statement] = []
        """Those of the line, without any that they insert."""
        self.answered: Statement | None = None
        """One that runs again, and whose block the last server sent."""

    def command_started(self, statement: Statement, in_hook: bool) -> object:
        if statement is self.answered:
            return None
        token, progress = super().command_started(statement, in_hook), self._progress
        if progress.started < len(self.statements) and statement is self.statements[progress.started]:
            progress.started += 1
        progress.unanswered = self.from_stdin and not in_hook
        self._stored.save()
        if statement.command.mutates and self.from_stdin:
            # Keys and new programs take effect before the next commit would.
            with suppress(ShimuxError):
                self._store.commit()
        return token

    def _answer(self, block: bytes) -> None:
        self._progress.unanswered, self._progress.status = False, self.status
        self._send(block)
