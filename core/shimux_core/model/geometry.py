"""Finding panes by where they are in their window."""

from shimux_core.model.entities import Pane, Window
from shimux_core.model.pane_layout import scrollbar_size, shows_scrollbar

DIRECTIONS = ("up", "down", "left", "right")


def pane_at(window: Window, x: int, y: int) -> Pane | None:
    """The visible pane at that cell. A border belongs to the pane above it or to its left."""
    floats = window.shown_floats
    for pane in floats:
        left, right = columns_of(pane)
        if left - pane.border <= x < right + pane.border and -pane.border <= y - pane.y < pane.rows + pane.border:
            return pane
    for pane in window.panes:
        if pane not in floats and pane.visible and pane.y <= y <= pane.y + pane.rows:
            left, right = columns_of(pane)
            if left <= x <= right:
                return pane
    return None


def columns_of(pane: Pane) -> tuple[int, int]:
    """Its first column and the one after its last, counting its scrollbar."""
    bar = sum(scrollbar_size(pane)) if shows_scrollbar(pane) else 0
    left = pane.x - bar * (pane.window.options.text("pane-scrollbars-position") == "left")
    return left, left + pane.cols + bar


def pane_in_corner(window: Window, place: str) -> Pane | None:
    """`place` is "top", "left", "bottom-right" and so on."""
    top, bottom = _row_range(window)
    columns = {"left": 0, "right": window.cols - 1}
    rows = {"top": top, "bottom": bottom - 1}
    vertical, dash, horizontal = place.lower().partition("-")
    if dash:
        known = vertical in rows and horizontal in columns
        return pane_at(window, columns[horizontal], rows[vertical]) if known else None
    if vertical in rows or vertical in columns:
        return pane_at(window, columns.get(vertical, window.cols // 2), rows.get(vertical, window.rows // 2))
    return None


def neighbour(pane: Pane, direction: str) -> Pane | None:
    """The pane across that border, wrapping round the window; of several, the one that was active last."""
    window = pane.window
    vertical = direction in ("up", "down")
    first, last = _row_range(window) if vertical else (0, window.cols)

    def along(other: Pane) -> tuple[int, int]:
        return (other.y, other.y + other.rows) if vertical else (other.x, other.x + other.cols)

    def across(other: Pane) -> tuple[int, int]:
        return (other.x, other.x + other.cols) if vertical else (other.y, other.y + other.rows)

    start, end = along(pane)
    if direction in ("up", "left"):
        touching = [other for other in window.panes if along(other)[1] == (last if start == first else start - 1)]
    else:
        touching = [other for other in window.panes if along(other)[0] == (first if end + 1 >= last else end + 1)]
    low, high = across(pane)
    facing = [other for other in touching if other is not pane and across(other)[0] <= high and across(other)[1] > low]
    return max(facing, key=lambda other: other.active_order, default=None)


def _row_range(window: Window) -> tuple[int, int]:
    """The first row that panes can have, and the one after the last."""
    status = window.options.text("pane-border-status")
    return int(status == "top"), window.rows - (status == "bottom")
