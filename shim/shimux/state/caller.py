"""Whoever commands are run for: where their output goes, and whose directory and environment they use."""

from __future__ import annotations

import os
from collections.abc import Awaitable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from shimux.tmux_lang.numbers import parse_integer
from shimux.tmux_lang.syntax import Statement
from shimux_core.model.entities import Pane
from shimux_core.model.targets import Target
from shimux_core.model.world import World
from shimux_core.server import Connection

if TYPE_CHECKING:
    from shimux.state.client import Client


def _named_pane(world: World, connection: Connection) -> Pane | None:
    name = connection.hello.getenv("TMUX_PANE") or ""
    number = parse_integer(name[1:]) if name.startswith("%") else None
    return None if number is None else world.panes.get(number)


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
        """By the name that the caller's shell has for it, which may lead through a symlink."""
        if not self.connection:
            return None
        real, named = self.connection.hello.cwd, self.connection.hello.getenv("PWD") or ""
        return named if named != real and named.startswith("/") and os.path.realpath(named) == real else real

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
        pane = self.own_pane(world)
        return Target.of_session(Target.of_pane(pane).session) if pane else None

    def own_pane(self, world: World) -> Pane | None:
        """The pane in which the calling process runs."""
        return (self._pane_of_terminal(world) or _named_pane(world, self.connection)) if self.connection else None

    def _pane_of_terminal(self, world: World) -> Pane | None:
        """Finds the caller's pane when `sudo` or `env -i` has dropped TMUX_PANE. A pane's program leads a session."""
        if self.connection and self.connection.hello.stdin_is_tty:
            with suppress(OSError):
                leader = os.getsid(self.connection.hello.pid)
                return next((pane for pane in world.panes.values() if pane.terminal.pid == leader), None)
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
