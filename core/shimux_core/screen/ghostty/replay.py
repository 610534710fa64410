"""The output that draws a `GridDump` on a blank terminal of its size."""

from itertools import pairwise

from shimux_core.screen.grid import CURSOR_VISIBLE, INSERT, MARK_ROW, ORIGIN, WRAP, BufferDump, CursorState, GridDump
from shimux_core.screen.protocol import PLAIN, Row, Run
from shimux_core.screen.sgr import RESET, format_runs, link_sequence, sgr, written_runs
from shimux_core.screen.widths import cells, text_width


def replay(picture: GridDump) -> bytes:
    parts = ["\x1b[3g", *(f"\x1b[{x + 1}G\x1bH" for x in picture.tab_stops), "\r", _sheet(picture.main, picture)]
    shown = picture.main
    if picture.alternate:
        shown = picture.alternate
        parts += [_place(picture.main.cursor, picture.main, picture), RESET, "\x1b[?47h\x1b[H", _sheet(shown, picture)]
    top, bottom = picture.scroll_region
    origin = ORIGIN in picture.modes
    parts += [f"\x1b[{top + 1};{bottom + 1}r", "\x1b[?6h" * origin]
    parts += [_place(shown.cursor, shown, picture, top * origin), link_sequence(shown.cursor.style.link)]
    parts += [f"\x1b[?{mode}l" for mode in (WRAP, CURSOR_VISIBLE) if mode not in picture.modes]
    parts.append("\x1b[4h" * (INSERT in picture.modes))
    return "".join(parts).encode()


def _sheet(sheet: BufferDump, picture: GridDump) -> str:
    parts = []
    for row, following in pairwise(sheet.rows):
        parts += [_row(row), _wrap(row, following, picture.cols) if row.wrapped else "\r\n"]
    parts.append(_row(sheet.rows[-1]))
    if sheet.saved:
        origin = sheet.saved.origin
        parts += ["\x1b[?6h" * origin, _place(sheet.saved, sheet, picture), "\x1b7", RESET, "\x1b[?6l" * origin]
    return "".join(parts)


def _wrap(row: Row, following: Row, cols: int) -> str:
    """Only a character that does not fit marks a row as wrapped. It is erased or overwritten afterwards."""
    gap = cols - text_width(row.text) + row.erased
    if gap == 1 and following.runs and cells(following.runs[0].text)[0][1] == 2:
        return f"\x1b[{cols}G\u3000\r"
    return (f"\x1b[{cols}G " if gap > 0 else "") + " \r\x1b[X"


def _row(row: Row) -> str:
    written = written_runs(row)
    parts = [MARK_ROW.get(row.mark, ""), format_runs(written)]
    remaining, erased = row.erased, list[Run]()
    for text, style in reversed(row.runs):
        if remaining > 0:
            erased.insert(0, Run(text[-remaining:], style))
            remaining -= len(text)
    parts += [f"{sgr(style)}\x1b[{len(text)}X\x1b[{len(text)}C{RESET}" for text, style in erased]
    return "".join(parts)


def _place(pen: CursorState, sheet: BufferDump, picture: GridDump, top: int = 0) -> str:
    """Only writing the last cell of a row makes a wrap pending."""
    row = sheet.rows[len(sheet.rows) - picture.rows + min(pen.y, picture.rows - 1)]
    x, rewritten = pen.x, ""
    if pen.pending_wrap and not row.erased and text_width(row.text) == picture.cols:
        text, width = cells(row.runs[-1].text)[-1]
        x, rewritten = picture.cols - width, format_runs([Run(text, row.runs[-1].style)])
    return f"\x1b[{max(pen.y - top, 0) + 1};{x + 1}H{sgr(PLAIN)}{rewritten}{sgr(pen.style)}"
