"""A mouse event as commands and modes see it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from shimux_core.keys import Key, Mouse
from shimux_core.model import Pane, Target

if TYPE_CHECKING:
    from shimux.state.client import Client


@dataclass
class MouseEvent:
    """A mouse report, with the pane or status line range that it hit."""

    client: Client
    report: Mouse
    """As the terminal sent it, in cells of the terminal."""
    at: tuple[int, int]
    """The same place in cells of the window."""
    last: tuple[int, int]
    """Where in the window the event before it was: at the start of a drag, where the button went down."""
    key: Key | None = None
    """Such as `MouseDown1Pane`."""
    target: Target | None = None
    status_line: int | None = None
    """Which status line it is on, if any."""
    status_range: str | None = None
    """`left`, `right`, `session`, `window`, `pane`, or the name of a user's range."""
    slider_offset: int | None = None
    """How far down a scrollbar's slider it was grabbed."""
    delayed: bool = False
    """A double click, made up once it was clear that no third would follow. Programs do not get it."""

    def in_pane(self, pane: Pane, last: bool = False) -> tuple[int, int] | None:
        """The cell of the pane; None if the event is outside it."""
        x, y = self.last if last else self.at
        x, y = x - pane.x, y - pane.y
        return (x, y) if 0 <= x < pane.cols and 0 <= y < pane.rows else None
