"""Where a pane's scrollbar and its slider are."""

from typing import NamedTuple

from shimux.state.pane_mode import mode_of
from shimux_core.model import Pane, pane_layout


class Scrollbar(NamedTuple):
    """The geometry of a pane's scrollbar."""

    x: int
    """In the window."""
    width: int
    padding: int
    """The blank columns between it and the pane."""
    slider_y: int
    """In the pane."""
    slider_rows: int


def scrollbar_of(pane: Pane) -> Scrollbar | None:
    if not pane_layout.shows_scrollbar(pane):
        return None
    width, padding = pane_layout.scrollbar_size(pane)
    on_left = pane.window.options.text("pane-scrollbars-position") == "left"
    x = pane.x - padding - width if on_left else pane.x + pane.cols + padding
    mode = mode_of(pane)
    position = mode.scroll if mode else None
    history = position[1] if position else pane.terminal.screen.history_size
    total = history + pane.rows
    rows = pane.rows * pane.rows // total
    y = (pane.rows + 1) * position[0] // total if position else pane.rows - rows
    return Scrollbar(x, width, padding, min(y, pane.rows - 1), max(1, rows))
