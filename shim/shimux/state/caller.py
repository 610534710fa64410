"""Whoever commands are run for: where their output goes, and whose directory and environment they use."""

from __future__ import annotations

from collections.abc import Awaitable, Mapping
from typing import TYPE_CHECKING

from shimux.tmux_lang.numbers import parse_integer
from shimux.tmux_lang.syntax import Statement
from shimux_core.model.targets import Target
from shimux_core.model.world import World
from shimux_core.server import Connection

if TYPE_CHECKING:
    from shimux.state.client import Client


class CommandCaller:
    """Default caller: discards output."""

    def __init__(self, connection: Connection | None = None, flags: Mapping[str, int | str] | None = None) -> None:
        self.connection = connection
        self.flags = flags or {}
        """tmux's own flags: a count for those like `-C`, the value for those like `-T`."""
        self.client: Client | None = None
        """The attached client that this caller is, or has become."""
        self.unattached_client: Client | None = None
        """A control client that has yet to attach. Until it does, its commands run as a script's."""
        self.ended: Awaitable[int] | None = None
        self.status = 0
        """The exit status so far."""

    @property
    def cwd(self) -> str | None:
        return self.connection.hello.cwd if self.connection else None

    @property
    def env(self) -> Mapping[str, str]:
        return self.connection.hello.env if self.connection else {}

    def attach(self, client: Client, ended: Awaitable[int]) -> None:
        """Makes this caller that client. After its commands, its connection stays until `ended` gives a status."""
        self.client, self.ended = client, ended

    def current(self, world: World) -> Target | None:
        """What commands without a target mean. From inside a pane that is its session's active pane, as in tmux."""
        if self.client and (session := self.client.session) and session.alive:
            return self.client.target
        name = (self.connection and self.connection.hello.getenv("TMUX_PANE")) or ""
        if name.startswith("%") and (number := parse_integer(name[1:])) is not None and number in world.panes:
            return Target.of_session(Target.of_pane(world.panes[number]).session)
        return None

    def write(self, data: bytes) -> None:
        """Standard output: whole lines, unless it is a buffer's content."""

    def print(self, line: str) -> None:
        self.write(line.encode(errors="surrogateescape") + b"\n")

    def error(self, message: str) -> None:
        self.status = 1

    def command_started(self, statement: Statement, in_hook: bool) -> object:
        """Gives the token that `command_finished` will get."""
        return None

    def command_finished(self, token: object, succeeded: bool) -> None:
        pass
