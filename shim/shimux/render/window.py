"""The panes of a window, with borders between them, as the rows of one picture."""

from collections.abc import Sequence
from typing import NamedTuple

from shimux.tty.lines import Line, fit, splice
from shimux_core.screen.protocol import Attr, Run, Style
from shimux_core.screen.sgr import format_runs, parse_runs

_BORDER = Style(attrs=Attr.DIM)
_GLYPHS = " │││─┌└├─┐┘┤─┬┴┼"
"""By the neighbours that are borders too: left 8, right 4, above 2, below 1."""


class Tile(NamedTuple):
    """A pane's place in its window, and its rows as `Screen.sgr_rows` gives them."""

    x: int
    y: int
    cols: int
    rows: Sequence[str]


def window_rows(cols: int, rows: int, tiles: Sequence[Tile]) -> list[str]:
    """Whatever no pane covers is border."""
    free = [bytearray(b"\1" * cols + b"\0") for _ in range(rows)] + [bytearray(cols + 1)]
    for tile in tiles:
        for row in free[tile.y : tile.y + len(tile.rows)]:
            row[tile.x : tile.x + tile.cols] = bytes(tile.cols)

    def glyph(x: int, y: int) -> str:
        # An index of -1 is the spare row or column, which is no border.
        return _GLYPHS[free[y][x - 1] << 3 | free[y][x + 1] << 2 | free[y - 1][x] << 1 | free[y + 1][x]]

    lines: list[Line] = [
        (Run("".join([glyph(x, y) if free[y][x] else " " for x in range(cols)]), _BORDER),) for y in range(rows)
    ]
    for tile in tiles:
        for y, text in enumerate(tile.rows[: rows - tile.y], tile.y):
            lines[y] = splice(lines[y], tile.x, fit(parse_runs(text), tile.cols))
    return [format_runs(line) for line in lines]
