"""The prompts that `command-prompt -P` opens inside panes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux_core.model import Pane

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.overlay import Prompt


class PanePrompts:
    """At most one for each pane. Each ends with its pane, and with the client that opened it."""

    def __init__(self, redraw: Callable[[], None]) -> None:
        self.redraw = redraw
        self._open: dict[Pane, tuple[Prompt, Client]] = {}

    def of(self, pane: Pane) -> Prompt | None:
        return self._open[pane][0] if pane in self._open else None

    def facing(self, client: Client) -> Prompt | None:
        """That of the client's active pane, or else of the first other pane that it shows."""
        if not (self._open and client.session):
            return None
        active = client.active_pane
        return next(filter(None, (self.of(pane) for pane in (active, *active.window.panes) if pane.visible)), None)

    def open(self, pane: Pane, prompt: Prompt, client: Client) -> None:
        self._open[pane] = (prompt, client)
        client.keyboard.resume_soon()
        self.redraw()

    def close(self, pane: Pane) -> None:
        if pane in self._open:
            self._open.pop(pane)[0].closed()
            self.redraw()

    def close_of(self, client: Client) -> None:
        for pane in [pane for pane, (_, opener) in self._open.items() if opener is client]:
            self.close(pane)
