"""The callers of commands: a `tmux` process, and the hook of an event."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux.state.caller import CommandCaller
from shimux.tmux_lang.syntax import Statement
from shimux_core.server import Connection

if TYPE_CHECKING:
    from shimux.state.client import Client

_ONLY_STORE = {"set-option": "", "set-window-option": "", "set-environment": "", "run-shell": "b", "if-shell": "bF"}
"""Commands whose whole effect is stored, if they have one of these flags. A lost server has run them or has not."""


class ScriptCaller(CommandCaller):
    """A `tmux` process with a command line. Once it has attached, output is shown in its client instead."""

    connection: Connection

    def _shown_by(self) -> CommandCaller | None:
        return self.client.caller if self.client and self.client.caller is not self else None

    def write(self, data: bytes) -> None:
        if other := self._shown_by():
            other.write(data)
        else:
            self.connection.out(data)

    def error(self, message: str) -> None:
        if other := self._shown_by():
            other.error(message)
        else:
            self.status = 1
            self.connection.err(message.encode(errors="surrogateescape") + b"\n")


class HookCaller(CommandCaller):
    """The caller of an event's hook. It has no client, so it uses the best one for the target."""

    def __init__(self, client: Client | None, store: Callable[[], None]) -> None:
        super().__init__()
        self.client = client
        self._store = store

    def command_started(self, statement: Statement, in_hook: bool) -> None:
        """Stores that the hook has begun before it does what must not be done twice."""
        flags = _ONLY_STORE.get(statement.command.name)
        if flags is None or (flags and statement.flags.keys().isdisjoint(flags)):
            self._store()

    def write(self, data: bytes) -> None:
        if self.client:
            self.client.caller.write(data)

    def error(self, message: str) -> None:
        if self.client:
            self.client.caller.error(message)
