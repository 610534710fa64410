"""pyte's lines of cells, to and from rows.

A cell's style is kept as the sequences that set it: in `fg` for a written cell, in `bg` for an erased one.
"""

from functools import lru_cache
from itertools import groupby

from pyte.screens import Char, StaticDefaultDict

from shimux_core.screen.protocol import PLAIN, Mark, Row, Run, Style
from shimux_core.screen.sgr import apply_sequences, link_sequence, sgr
from shimux_core.screen.widths import cluster_width, screen_cells

UNWRITTEN = Char(" ")
SECOND_HALF = ""
"""The data of the cell after a wide character."""


class Line(StaticDefaultDict[int, Char]):
    """One row of pyte's cells, with what pyte does not record about it."""

    wrapped = False
    mark = Mark.NONE
    used = 0
    """The cells up to the last that was written, though it may have been erased since."""

    def __init__(self) -> None:
        super().__init__(UNWRITTEN)


def style_key(style: Style) -> str:
    return sgr(style) + link_sequence(style.link) if style.link else sgr(style)


def erased_cell(style: Style) -> Char:
    return UNWRITTEN if style.bg is None else Char(" ", bg=sgr(Style(bg=style.bg)))


def is_written(cell: Char) -> bool:
    return cell.fg != UNWRITTEN.fg


def to_row(line: Line, cols: int) -> Row:
    used = min(line.used, cols)
    end = min(max(max(line, default=-1) + 1, used), cols)
    while end > used and line[end - 1] == UNWRITTEN:
        end -= 1
    row = [line[x] for x in range(end)]
    if not all(cell.data and cell.data.isascii() for cell in row):
        _blank_broken_halves(row)
    runs = [Run("".join([cell.data for cell in group]), style) for style, group in groupby(row, _style)]
    return Row(tuple(runs), line.wrapped, end - used, line.mark)


def to_line(row: Row) -> Line:
    line = Line()
    line.wrapped, line.mark = row.wrapped, row.mark
    found = []
    for text, style in row.runs:
        for cluster, width in screen_cells(text):
            found += [(cluster, style), (SECOND_HALF, style)][: max(width, 1)]
    line.used = len(found) - row.erased
    for x, (data, style) in enumerate(found):
        line[x] = Char(data, style_key(style)) if x < len(found) - row.erased else erased_cell(style)
    return line


def _blank_broken_halves(row: list[Char]) -> None:
    """Writing or erasing over half of a wide character leaves a blank of the other half."""
    wide = False
    for x, cell in enumerate(row):
        if cell.data == SECOND_HALF:
            whole, wide = wide, False
        else:
            wide = cluster_width(cell.data) == 2
            whole = not wide or (x + 1 < len(row) and row[x + 1].data == SECOND_HALF)
        if not whole:
            row[x], wide = cell._replace(data=" ") if wide else UNWRITTEN, False


def _style(cell: Char) -> Style:
    return _style_of_key(cell.fg if is_written(cell) else cell.bg)


@lru_cache(maxsize=4096)
def _style_of_key(key: str) -> Style:
    return apply_sequences(PLAIN, key)
