"""`client-created` and `client-closed`, for a `tmux` process that has a terminal or is in control mode."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Self

from shimux.tmux_engine import payloads
from shimux_core.base.errors import ShimuxError
from shimux_core.model.targets import most_recent

if TYPE_CHECKING:
    from shimux.state.caller import CommandCaller
    from shimux.tmux_engine.runtime import Tmux
    from shimux_core.server import Connection


class ClientHooks:
    """Spans one process's call, whether or not that attaches."""

    def __init__(self, tmux: Tmux, connection: Connection, control: bool) -> None:
        self._tmux, self._connection = tmux, connection
        self._counts = control or connection.hello.stdin_is_tty
        self._caller: CommandCaller | None = None
        self._name = f"client-{connection.hello.pid}"

    def __enter__(self) -> Self:
        return self

    async def created(self, caller: CommandCaller, returning: bool) -> None:
        """A client that is `returning` from a lost server was announced by that."""
        if not self._counts:
            return
        connection, hooks, self._caller = self._connection, self._tmux.hooks, caller
        # Asking for the terminal's name costs a round trip.
        if connection.hello.stdin_is_tty and (hooks.is_heard("client-created") or hooks.is_heard("client-closed")):
            with suppress(ShimuxError):
                self._name = (await connection.describe_terminal()).name
        if not returning:
            self._fire("client-created")

    def __exit__(self, *_: object) -> None:
        if self._caller and not self._tmux.server.stopping:
            self._name = self._caller.client.name if self._caller.client else self._name
            self._fire("client-closed")

    def _fire(self, name: str) -> None:
        if self._caller and self._tmux.hooks.wanted(name):
            target = self._caller.current(self._tmux.world) or most_recent(self._tmux.world)
            subjects = payloads.Subjects(target.session if target else None)
            self._tmux.hooks.fire(name, subjects, {"client": self._name, **payloads.place(target)})
