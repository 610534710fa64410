"""The output that draws a `GridDump` on a blank terminal of its size."""

from itertools import pairwise

from shimux_core.screen.grid import CURSOR_VISIBLE, INSERT, MARK_ROW, ORIGIN, WRAP, BufferDump, CursorState, GridDump
from shimux_core.screen.protocol import PLAIN, Row, Run
from shimux_core.screen.sgr import RESET, format_runs, link_sequence, sgr, written_runs
from shimux_core.screen.widths import cells, text_width


def replay(dump: GridDump) -> bytes:
    parts = ["\x1b[3g", *(f"\x1b[{x + 1}G\x1bH" for x in dump.tab_stops), "\r", _buffer(dump.main, dump)]
    shown = dump.main
    if dump.alternate:
        shown = dump.alternate
        parts += [_place(dump.main.cursor, dump.main, dump), RESET, "\x1b[?47h\x1b[H", _buffer(shown, dump)]
    top, bottom = dump.scroll_region
    origin = ORIGIN in dump.modes
    parts += [f"\x1b[{top + 1};{bottom + 1}r", "\x1b[?6h" * origin]
    parts += [_place(shown.cursor, shown, dump, top * origin), link_sequence(shown.cursor.style.link)]
    parts += [f"\x1b[?{mode}l" for mode in (WRAP, CURSOR_VISIBLE) if mode not in dump.modes]
    parts.append("\x1b[4h" * (INSERT in dump.modes))
    return "".join(parts).encode()


def _buffer(buffer: BufferDump, dump: GridDump) -> str:
    parts = []
    for row, following in pairwise(buffer.rows):
        parts += [_row(row, dump.cols), _wrap(row, following, dump.cols) if row.wrapped else "\r\n"]
    parts.append(_row(buffer.rows[-1], dump.cols))
    if buffer.saved:
        origin = buffer.saved.origin
        parts += ["\x1b[?6h" * origin, _place(buffer.saved, buffer, dump), "\x1b7", RESET, "\x1b[?6l" * origin]
    return "".join(parts)


def _wrap(row: Row, following: Row, cols: int) -> str:
    """Makes a row wrap by writing a character that does not fit, which is erased or overwritten afterwards."""
    gap = cols - text_width(row.text) + row.erased
    if row.erased and text_width(row.text) == cols:
        return f"\x1b[{cols}G{format_runs([Run(' ', row.runs[-1].style)])} \r\x1b[X"
    if gap == 1 and following.runs and cells(following.runs[0].text)[0][1] == 2:
        return f"\x1b[{cols}G\u3000\r"
    return (f"\x1b[{cols}G " if gap > 0 else "") + " \r\x1b[X"


def _row(row: Row, cols: int) -> str:
    written = written_runs(row)
    drawn = format_runs(written)
    if row.text.endswith("\ufe0f") and text_width(row.text) > cols:
        # As in tmux, an emoji that was widened in the last column stays there. As one cluster it would wrap.
        before, selector, after = drawn.rpartition("\ufe0f")
        drawn = f"{before}\x1b[?2027l{selector}\x1b[?2027h{after}"
    parts = [MARK_ROW.get(row.mark, ""), drawn]
    remaining, erased = row.erased, list[Run]()
    for text, style in reversed(row.runs):
        if remaining > 0:
            erased.insert(0, Run(text[-remaining:], style))
            remaining -= len(text)
    parts += [f"{sgr(style)}\x1b[{len(text)}X\x1b[{len(text)}C{RESET}" for text, style in erased]
    return "".join(parts)


def _place(state: CursorState, buffer: BufferDump, dump: GridDump, top: int = 0) -> str:
    """Moves the cursor and sets its style. A pending wrap is restored by writing the last cell of the row again."""
    row = buffer.rows[len(buffer.rows) - dump.rows + min(state.y, dump.rows - 1)]
    x, rewritten = state.x, ""
    if state.pending_wrap and not row.erased and text_width(row.text) == dump.cols:
        text, width = cells(row.runs[-1].text)[-1]
        x, rewritten = dump.cols - width, format_runs([Run(text, row.runs[-1].style)])
    return f"\x1b[{max(state.y - top, 0) + 1};{x + 1}H{sgr(PLAIN)}{rewritten}{sgr(state.style)}"
