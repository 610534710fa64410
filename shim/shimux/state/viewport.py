"""Which part of its window a client shows, and where."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from shimux.state.pane_mode import cursor_of
from shimux_core.model import Window

if TYPE_CHECKING:
    from shimux.state.client import Client


class Pan(NamedTuple):
    """An offset chosen with `refresh-client`. It holds while that window is on show."""

    window: Window
    x: int
    y: int


class Viewport(NamedTuple):
    """The rectangle of a window that one client shows."""

    x: int
    y: int
    """The cell of the window that shows at the top left."""
    cols: int
    rows: int
    """The room that the client has for it, which may be more than the window needs."""
    top: int
    """The status lines above it."""
    cropped: bool
    """The window is bigger than that room."""


def viewport_of(client: Client) -> Viewport:
    """Unless it is panned, a cropped view follows the cursor."""
    lines = client.status_lines
    cols, rows = client.cols, client.rows - lines
    top = lines if client.options.text("status-position") == "top" else 0
    if client.session is None:
        return Viewport(0, 0, cols, rows, top, False)
    link, pane = client.target
    window = link.window
    if window.cols <= cols and window.rows <= rows:
        return Viewport(0, 0, cols, rows, top, False)
    spare_cols, spare_rows = max(0, window.cols - cols), max(0, window.rows - rows)
    if client.pan and client.pan.window is window:
        return Viewport(min(client.pan.x, spare_cols), min(client.pan.y, spare_rows), cols, rows, top, True)
    cursor = cursor_of(pane)
    x, y = (pane.x + cursor.x, pane.y + cursor.y) if cursor.visible else (0, 0)
    return Viewport(_follow(x, cols, spare_cols), _follow(y, rows, spare_rows), cols, rows, top, True)


def _follow(position: int, room: int, spare: int) -> int:
    return 0 if position < room else spare if position > spare else position - room // 2
