"""The callers of commands: a `tmux` process, and the hook of an event."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.state.caller import CommandCaller
from shimux_core.server import Connection

if TYPE_CHECKING:
    from shimux.state.client import Client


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

    def __init__(self, client: Client | None) -> None:
        super().__init__()
        self.client = client

    def write(self, data: bytes) -> None:
        if self.client:
            self.client.caller.write(data)

    def error(self, message: str) -> None:
        if self.client:
            self.client.caller.error(message)
