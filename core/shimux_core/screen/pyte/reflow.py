"""Rewraps rows for another width."""

from itertools import groupby

from shimux_core.screen.protocol import Mark, Row, Run, Style
from shimux_core.screen.sgr import written_runs
from shimux_core.screen.widths import screen_cells

Position = tuple[int, int]


def reflow(rows: list[Row], cols: int, positions: list[Position]) -> tuple[list[Row], list[Position]]:
    """The new rows, and where the positions (column, index of the row) are in them."""
    result: list[Row] = []
    moved = list(positions)
    start = 0
    for end, row in enumerate(rows):
        if row.wrapped and end + 1 < len(rows):
            continue
        line = rows[start : end + 1]
        fits = len(line) == 1 and _used(row) <= cols
        wrapped = line if fits else _wrap(line, cols)
        for index, (x, y) in enumerate(positions):
            if start <= y <= end:
                at_end = x >= _used(rows[y])
                x, y = x + sum(map(_used, line[: y - start])), 0
                while y + 1 < len(wrapped) and (at_end or x >= _used(wrapped[y])):
                    x, y = x - _used(wrapped[y]), y + 1
                moved[index] = (_used(wrapped[y]) if at_end else x, len(result) + y)
        result += wrapped
        start = end + 1
    return result, moved


def _used(row: Row) -> int:
    text = row.text
    return (len(text) if text.isascii() else sum(width for _, width in screen_cells(text))) - row.erased


def _wrap(line: list[Row], cols: int) -> list[Row]:
    rows: list[list[tuple[str, Style]]] = [[]]
    x = 0
    for text, style in (run for row in line for run in written_runs(row)):
        for cluster, width in screen_cells(text):
            if width > cols:
                continue
            if x + width > cols:
                rows.append([])
                x = 0
            rows[-1].append((cluster, style))
            x += width
    if x == cols and not _used(line[-1]):
        rows.append([])
    return [
        Row(
            tuple(
                Run("".join(cell[0] for cell in group), style) for style, group in groupby(row, lambda cell: cell[1])
            ),
            wrapped=index + 1 < len(rows) or line[-1].wrapped,
            mark=Mark.NONE if index else line[0].mark,
        )
        for index, row in enumerate(rows)
    ]
