"""The prompts that `command-prompt -P` opens inside panes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux_core.model import Pane

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.overlay import Prompt


class PanePrompts:
    """At most one for each pane. Each ends with its pane, and outlives the client that opened it."""

    def __init__(self, redraw: Callable[[], None]) -> None:
        self.redraw = redraw
        self._open: dict[Pane, Prompt] = {}

    def of(self, pane: Pane) -> Prompt | None:
        return self._open.get(pane)

    def shown_to(self, client: Client, pane: Pane) -> Prompt | None:
        if prompt := self._open.get(pane):
            prompt.seen_by(client)
        return prompt

    def facing(self, client: Client) -> Prompt | None:
        """That of the client's active pane, or else of the first other pane that it shows."""
        if not (self._open and client.session):
            return None
        panes = (client.active_pane, *client.active_pane.window.panes)
        return next(filter(None, (self.shown_to(client, pane) for pane in panes if pane.visible)), None)

    def open(self, pane: Pane, prompt: Prompt, client: Client) -> None:
        self._open[pane] = prompt
        client.keyboard.resume_soon()
        self.redraw()

    def close(self, pane: Pane) -> None:
        if pane in self._open:
            self._open.pop(pane).closed()
            self.redraw()
