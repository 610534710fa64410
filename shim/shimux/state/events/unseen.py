"""What happened in a pane while no person was looking at it."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from shimux_core.base.broadcast import Broadcast
from shimux_core.model import Event, EventName, Pane

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState

FINISHED = "finished"


class Unseen:
    """A stored note for each such pane, which goes when a terminal that has the focus shows the pane."""

    def __init__(self, server: ServerState) -> None:
        self.changed: Broadcast[None] = Broadcast()
        self._server = server
        self._notes = server.store.table("unseen", str)
        self._checking = False
        for key in self._notes.keys() - set(map(str, server.world.panes)):
            del self._notes[key]
        server.world.events.subscribe(self._observe)

    def of(self, pane: Pane) -> str | None:
        return self._notes.get(str(pane.id))

    def note(self, pane: Pane, text: str, *, replace: bool = True) -> None:
        if pane.alive and (replace or self.of(pane) is None) and pane not in self._on_show():
            self._notes[str(pane.id)] = text
            self.changed.emit(None)

    def clear(self, pane: Pane) -> None:
        if self._notes.pop(str(pane.id), None) is not None:
            self.changed.emit(None)

    def _on_show(self) -> list[Pane]:
        people = [client for client in self._server.clients if client.focused and not client.control]
        links = [client.session.current_link for client in people if client.session]
        return [pane for link in links if link for pane in link.window.panes if pane.visible]

    def _observe(self, event: Event) -> None:
        if event.pane and event.name in (EventName.PANE_CLOSED, EventName.PANE_RESPAWNED):
            self.clear(event.pane)
        elif self._notes and not self._checking:
            self._checking = True
            asyncio.get_running_loop().call_soon(self._clear_shown)

    def _clear_shown(self) -> None:
        self._checking = False
        for pane in self._on_show():
            self.clear(pane)
