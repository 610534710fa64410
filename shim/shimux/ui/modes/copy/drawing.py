"""Draws copy mode's rows, with the selection, matches and mark."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from shimux.tmux_lang.styles import Look
from shimux.tty.lines import Line, cut, fit, splice
from shimux.ui.modes.copy.page import PageRow
from shimux.ui.modes.copy.reader import Reader
from shimux_core.screen.protocol import PLAIN, Run, Style


class Palette(NamedTuple):
    """The styles of copy mode's highlights."""

    selection: Look
    match: Style
    current_match: Style
    mark: Style
    current_line: Style


def draw(reader: Reader, palette: Palette) -> list[Line]:
    page, mark, vi = reader.page, reader.mark, reader.settings.vi
    rows = range(reader.top, reader.top + page.rows)
    lines = {number: fit(page.drawable(number), page.cols) for number in rows}

    def paint(number: int, start: int, end: int, change: Callable[[Style], Style]) -> None:
        if number in lines and start < end:
            lines[number] = _restyle(lines[number], page[number], start, end, change)

    if palette.current_line != PLAIN:
        paint(reader.cursor.row, 0, page.cols, partial(_select, Look(palette.current_line)))
    if mark:
        paint(mark.row, 0, page.cols, lambda _: palette.mark)
    current = reader.current_match(or_before=not vi and reader.search_forward)
    for match in reader.matches_in_view():
        style = palette.current_match if match == current else palette.match
        for number in range(match.start.row, match.end.row + 1):
            start = match.start.x if number == match.start.row else 0
            paint(number, start, match.end.x if number == match.end.row else page.cols, partial(_replace, style))
    if mark:
        paint(mark.row, mark.x, mark.x + 1, lambda style: style._replace(fg=style.bg, bg=style.fg))
    for number in rows:
        columns = _selected_columns(reader, number)
        paint(number, columns.start, columns.stop, partial(_select, palette.selection))
    return list(lines.values())


def _selected_columns(reader: Reader, row: int) -> range:
    page, selection = reader.page, reader.selection
    if selection and not reader.rectangle:
        selection = selection.in_view(reader.top, reader.top + page.rows - 1, page.cols)
    return selection.columns(row, page.cols, reader.rectangle, reader.settings.vi) if selection else range(0)


def end_style(reader: Reader, selection: Look) -> Style:
    """Of the `$` that stands for a cursor beyond the last column."""
    return _select(selection, PLAIN) if reader.page.cols - 1 in _selected_columns(reader, reader.cursor.row) else PLAIN


def _restyle(line: Line, row: PageRow, start: int, end: int, change: Callable[[Style], Style]) -> Line:
    """A wide character goes with its left half."""
    start, end = (x + (x < len(row.shown) and row.shown[x] == "") for x in (start, end))
    return splice(line, start, tuple(Run(run.text, change(run.style)) for run in cut(line, start, end)))


def _replace(style: Style, under: Style) -> Style:
    return under._replace(fg=style.fg, bg=style.bg, attrs=style.attrs)


def _select(look: Look, under: Style) -> Style:
    style = look.style
    return Style(
        under.fg if style.fg is None else style.fg,
        under.bg if style.bg is None else style.bg,
        style.attrs if look.no_attributes else style.attrs | under.attrs,
    )
