"""Previews of panes, for the box under a chooser's list."""

from collections.abc import Sequence
from typing import NamedTuple

from shimux.tty.lines import Line, blank, columns, cut, drawable, fit, splice
from shimux.ui.draw.pane_view import untinted
from shimux.ui.modes.boxes import BoxFrame
from shimux_core.model import Pane
from shimux_core.screen.protocol import Attr, Run, Style
from shimux_core.screen.sgr import parse_runs

_LEAST_TILE_COLS = 24
_ARROW_COLS = 3


class Tile(NamedTuple):
    """One labelled pane in a preview."""

    pane: Pane
    number: int
    """Shown if the label does not fit."""
    label: str
    of_pane: bool
    style: Style
    active: bool
    border: Style


def glimpse(pane: Pane, cols: int, rows: int) -> list[Line]:
    """The part of the pane around its cursor."""
    screen = pane.terminal.screen
    cursor = screen.cursor
    left = max(0, min(cursor.x - cols // 3, screen.cols - cols)) if cursor.visible else 0
    top = max(0, min(cursor.y - rows // 3, screen.rows - rows)) if cursor.visible else 0
    lines = [fit(cut(parse_runs(row), left, left + cols), cols) for row in screen.sgr_rows()[top : top + rows]]
    lines += [blank(cols)] * (rows - len(lines))
    x, y = cursor.x - left, cursor.y - top
    if cursor.visible and 0 <= y < rows:
        cell = [Run(text, style._replace(attrs=style.attrs | Attr.REVERSE)) for text, style in cut(lines[y], x, x + 1)]
        lines[y] = splice(lines[y], x, tuple(cell))
    return lines


def side_by_side(tiles: Sequence[Tile], cols: int, rows: int, shift: int) -> tuple[list[Line], int, list[int | None]]:
    """As many as fit, around the active one and then shifted by that many.

    Also gives the shift that was possible, and for each column the position of its tile, or None on an arrow.
    """
    count = min(len(tiles), max(1, cols // _LEAST_TILE_COLS))
    active = next((position for position, tile in enumerate(tiles) if tile.active), 0)
    natural = 0 if active < count else min(active - count // 2, len(tiles) - count)
    natural = len(tiles) - count if active >= max(count, len(tiles) - count) else natural
    start = max(0, min(natural + shift, len(tiles) - count))
    before, after = start > 0, start + count < len(tiles)
    if cols <= _ARROW_COLS * (before + after):
        before = after = False
    each, spare = divmod(cols - _ARROW_COLS * (before + after), count)

    def arrow(text: str) -> list[Line]:
        plain = text.replace("<", " ").replace(">", " ")
        return [(Run(text if y == rows // 2 else plain, tiles[0].border),) for y in range(rows)]

    blocks = [arrow("< │")] if before else []
    owners: list[int | None] = [None] * (_ARROW_COLS * before)
    for position in range(start, start + count):
        last = position == start + count - 1
        tile, width = tiles[position], each + spare if last else each - 1
        blocks.append(_labelled(tile, width, rows, each if tile.of_pane else width))
        blocks += [] if last else [arrow("│")]
        owners += [position] * (each + spare * last)
    blocks += [arrow("│ >")] if after else []
    return [sum(pieces, ()) for pieces in zip(*blocks, strict=True)], start - natural, owners


def _labelled(tile: Tile, cols: int, rows: int, span: int) -> list[Line]:
    """The label is in the middle of the first `span` columns."""
    lines = glimpse(tile.pane, cols, rows)
    label = f" {drawable(tile.label)} "
    label = label if columns(label) <= cols else f" {tile.number} "
    width = columns(label)
    if width <= cols and rows > 1:
        x, y, text = (span - width + 1) // 2, (rows + 1) // 2, (Run(label, tile.style),)
        lines[y] = splice(lines[y], x, text)
        if x > 1 and x + width < cols - 1 and 1 < y < rows - 1:
            frame = BoxFrame(width + 2, style=untinted(tile.border))
            for row, line in enumerate((frame.top(), frame.around(text), frame.bottom()), y - 1):
                lines[row] = splice(lines[row], x - 1, line)
    return lines
