"""Telling the user that there is something to restore. With no earlier record, it costs one listing of a directory."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from shimux.restore import places

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState


class Restorable(NamedTuple):
    names: list[str]
    unreadable: int = 0

    @property
    def notice(self) -> str:
        """One line without its end; empty if there is nothing to say."""
        if count := len(self.names):
            return f"{count} lost session{'s' * (count > 1)} can be brought back with `shimux restore`"
        return "a record of lost sessions cannot be read; see `shimux restore --list`" * bool(self.unreadable)


def restorable(socket_path: str, server: ServerState | None = None) -> Restorable:
    """Without `server`, none runs on that socket."""
    keeper = server.keeper if server else None
    if not places.other_records(socket_path, keeper):
        return Restorable([])
    from shimux.restore import lost

    found = lost.find(socket_path, keeper, [one.uid for one in server.world.sessions.values()] if server else ())
    return Restorable([one.saved.name for one in found.sessions], len(found.unreadable))
