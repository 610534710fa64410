"""pyte's screen, mended and completed: history, wrap flags, clusters, all styles, and the commands it lacks.

As in pyte, `cursor.x == columns` means that a wrap is pending.
"""

from collections import defaultdict, deque
from typing import Any, cast

import pyte
from pyte import modes
from pyte.screens import Char, Margins

from shimux_core.screen.grid import CursorState
from shimux_core.screen.placeholders import TAB_END, TAB_START
from shimux_core.screen.protocol import PLAIN, Mark, Row, Style
from shimux_core.screen.pyte.lines import SECOND_HALF, UNWRITTEN, Line, erased_cell, is_written, style_key, to_row
from shimux_core.screen.sgr import apply_sequences
from shimux_core.screen.widths import cells, cluster_width

_MAX_CLUSTER = _MAX_TAB = 32


def new_buffer() -> dict[int, Any]:
    return defaultdict(Line)


def _is_in_tab(line: Line, x: int) -> bool:
    start = next((at for at in range(x, -1, -1) if line[at].data != " "), 0)
    return line[x].data == TAB_END or line[start].data == TAB_START


class Canvas(pyte.Screen):
    """pyte's screen, extended with history, styles and wrapped lines."""

    def __init__(self, cols: int, rows: int, history_limit: int) -> None:
        super().__init__(cols, rows)
        self.buffer = new_buffer()
        self.history: deque[Row] = deque()
        self.history_limit = history_limit
        """A resize may leave more, until the next row scrolls away."""
        self.scrolled = 0
        self.keeps_history = True
        self.returnable = 0
        """The rows of history that a higher screen shows again: none from before a clearing."""
        self.saved: CursorState | None = None
        self._last_character = ""
        self.set_style(PLAIN)

    def line(self, y: int) -> Line:
        return cast(Line, self.buffer[y])

    @property
    def region(self) -> Margins:
        return self.margins or Margins(0, self.lines - 1)

    @property
    def cursor_state(self) -> CursorState:
        x, last = self.cursor.x, self.columns - 1
        return CursorState(min(x, last), self.cursor.y, x > last, self.style, modes.DECOM in self.mode)

    def set_cursor_state(self, state: CursorState) -> None:
        self.cursor.x = min(state.x, self.columns - 1) + (state.pending_wrap and state.x == self.columns - 1)
        self.cursor.y = min(state.y, self.lines - 1)
        self.set_style(state.style)
        (self.mode.add if state.origin else self.mode.discard)(modes.DECOM)

    def set_style(self, style: Style) -> None:
        self.style, self._key = style, style_key(style)
        self.cursor.attrs = erased_cell(style)

    def draw(self, data: str) -> None:
        if data.isascii():
            for character in data:
                self._put(character, 1)
            return
        for character in data:
            if character.isascii() or not self._combine(character):
                self._put(character, cluster_width(character))

    def repeat(self, count: int = 0) -> None:
        self.draw(self._last_character * min(count or 1, self.columns - self.cursor.x))

    def index(self) -> None:
        if self.cursor.y == self.region.bottom:
            self.scroll_up()
        else:
            self.cursor.y = min(self.cursor.y + 1, self.lines - 1)

    def reverse_index(self) -> None:
        if self.cursor.y == self.region.top:
            self.scroll_down()
        else:
            self.cursor.y = max(self.cursor.y - 1, 0)

    def next_line(self) -> None:
        self.index()
        self.cursor.x = 0

    def scroll_up(self, count: int = 0) -> None:
        top, bottom = self.region
        if self.keeps_history:
            self.remember(range(top, min(top + (count or 1), bottom + 1)))
        else:
            self.end_line_before(top)
        self._shift(top, bottom, count or 1)

    def scroll_down(self, count: int = 0) -> None:
        top, bottom = self.region
        self.end_line_before(top + 1)
        self._shift(top, bottom, -(count or 1))
        self.end_line_before(top)

    def remember(self, rows: range) -> None:
        """Copies rows into the history."""
        self.history.extend(to_row(self.line(y), self.columns) for y in rows)
        self.scrolled += len(rows)
        self.returnable += len(rows)
        self.trim_history()

    def trim_history(self) -> None:
        while len(self.history) > self.history_limit:
            self.history.popleft()
        self.returnable = min(self.returnable, len(self.history))

    def end_line_before(self, y: int) -> None:
        """The row before that one, which may be the history's last, no longer wraps into it."""
        if y:
            self.line(y - 1).wrapped = False
        elif self.history and self.history[-1].wrapped:
            self.history[-1] = self.history[-1]._replace(wrapped=False)

    def insert_lines(self, count: int | None = None) -> None:
        y, bottom = self.cursor.y, self._last_row_moved()
        self.end_line_before(min(y + (count or 1), bottom + 1))
        self._shift(y, bottom, -(count or 1))
        self.end_line_before(y)

    def delete_lines(self, count: int | None = None) -> None:
        y, bottom = self.cursor.y, self._last_row_moved()
        self.end_line_before(y)
        self._shift(y, bottom, count or 1)
        self.end_line_before(max(bottom + 1 - (count or 1), y))

    def insert_characters(self, count: int | None = None) -> None:
        self._shift_cells(-(count or 1), self.cursor.attrs)

    def delete_characters(self, count: int | None = None) -> None:
        self._shift_cells(count or 1, self.cursor.attrs)

    def erase_characters(self, count: int | None = None) -> None:
        self._erase_cells(self.cursor.x, self.cursor.x + (count or 1))

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        if how <= 2 and (self.line(self.cursor.y) or self.cursor.attrs != UNWRITTEN):
            self._erase_cells(0 if how else self.cursor.x, self.cursor.x + 1 if how == 1 else self.columns)

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        x, y = self.cursor.x, self.cursor.y
        if how < 2:
            self._erase_cells(*((0, x + 1) if how else (x, self.columns)))
        self._erase_rows((range(y + 1, self.lines), range(y), range(self.lines))[how] if how <= 2 else range(0))

    def backspace(self) -> None:
        if self.cursor.x:
            self.cursor.x -= 1
        elif self.cursor.y and self.line(self.cursor.y - 1).wrapped:
            self.cursor.x, self.cursor.y = self.columns - 1, self.cursor.y - 1

    def cursor_back(self, count: int | None = None) -> None:
        self.cursor.x = max(self.cursor.x - (count or 1), 0)

    def cursor_up(self, count: int | None = None) -> None:
        top = self.region.top
        self.cursor.y = max(self.cursor.y - (count or 1), top if self.cursor.y >= top else 0)
        self.ensure_hbounds()

    def cursor_down(self, count: int | None = None) -> None:
        bottom = self.region.bottom
        self.cursor.y = min(self.cursor.y + (count or 1), bottom if self.cursor.y <= bottom else self.lines - 1)
        self.ensure_hbounds()

    def cursor_position(self, line: int | None = None, column: int | None = None) -> None:
        self.cursor_to_line(line)
        self.cursor_to_column(column)

    def cursor_to_line(self, line: int | None = None) -> None:
        top, bottom = self.region if modes.DECOM in self.mode else (0, self.lines - 1)
        self.cursor.y = min(top + (line or 1) - 1, bottom)

    def set_margins(self, top: int | None = None, bottom: int | None = None) -> None:
        first, last = (top or 1) - 1, min(bottom or self.lines, self.lines) - 1
        if first < last:
            self.margins = Margins(first, last)
            self.cursor_position()

    def tab(self) -> None:
        start, line = self.cursor.x, self.line(self.cursor.y)
        self.forward_tab()
        passed = range(start, self.cursor.x)
        blanks = (UNWRITTEN, Char(" ", style_key(PLAIN)))
        if 0 < len(passed) <= _MAX_TAB and modes.IRM not in self.mode and all(line[x] in blanks for x in passed):
            line[passed[0]] = Char(TAB_START, style_key(PLAIN))
            line[passed[-1]] = Char(TAB_END, style_key(PLAIN))
            line.used = max(line.used, passed.stop)

    def forward_tab(self, count: int = 0) -> None:
        stops = sorted(x for x in self.tabstops if self.cursor.x < x < self.columns)[(count or 1) - 1 :]
        self.cursor.x = stops[0] if stops else max(self.columns - 1, self.cursor.x)

    def backward_tab(self, count: int = 0) -> None:
        stops = sorted((x for x in self.tabstops if x < min(self.cursor.x, self.columns - 1)), reverse=True)[
            (count or 1) - 1 :
        ]
        self.cursor.x = stops[0] if stops else 0

    def save_cursor(self) -> None:
        self.saved = self.cursor_state._replace(pending_wrap=False)

    def restore_cursor(self) -> None:
        self.set_cursor_state(self.saved or CursorState())

    def alignment_display(self) -> None:
        self.margins = None
        self.cursor_position()
        for y in range(self.lines):
            self.line(y).used = self.columns
            self.buffer[y].update(dict.fromkeys(range(self.columns), Char("E", style_key(PLAIN))))

    def mark_row(self, mark: Mark) -> None:
        self.line(self.cursor.y).mark = mark

    def _put(self, data: str, width: int) -> None:
        cursor = self.cursor
        if not 0 < width <= self.columns:
            return
        wraps = modes.DECAWM in self.mode
        if cursor.x + width > self.columns:
            if not wraps:
                return
            self.line(cursor.y).wrapped = True
            erased, cursor.attrs = cursor.attrs, UNWRITTEN
            self.next_line()
            cursor.attrs = erased
        if modes.IRM in self.mode:
            self._shift_cells(-width, UNWRITTEN)
        line, end = self.line(cursor.y), cursor.x + width
        if cursor.x and line[cursor.x].data == SECOND_HALF and cluster_width(line[cursor.x - 1].data) == 2:
            line[cursor.x - 1] = UNWRITTEN
        if line[end].data == SECOND_HALF:
            line[end] = UNWRITTEN
        line[cursor.x] = Char(data, self._key)
        if width == 2:
            line[cursor.x + 1] = Char(SECOND_HALF, self._key)
        line.used = max(line.used, end)
        cursor.x = min(end, self.columns - (not wraps))
        self._last_character = data[0]

    def _combine(self, character: str) -> bool:
        """Adds the character to the cell before the cursor if they make one cluster."""
        line, x = self.line(self.cursor.y), self.cursor.x - 1
        if line[x].data == SECOND_HALF:
            x -= 1
        cell, width = line[x], cluster_width(character)
        if x < 0 or not cell.data or x + cluster_width(cell.data) != self.cursor.x or _is_in_tab(line, x):
            return not width
        cluster = cell.data + character
        if width and not cell.data.endswith("\u200d") and (cell.data.isascii() or len(cells(cluster)) > 1):
            return False
        if len(cluster.encode()) > _MAX_CLUSTER:
            return not width
        line[x] = Char(cluster, cell.fg if is_written(cell) else style_key(apply_sequences(PLAIN, cell.bg)))
        if cluster_width(cluster) > cluster_width(cell.data) and self.cursor.x < self.columns:
            line[x + 1] = line[x]._replace(data=SECOND_HALF)
            self.cursor.x += 1
        line.used = max(line.used, self.cursor.x)
        return True

    def _erase_rows(self, rows: range) -> None:
        self.buffer.update({y: self._erased_line() for y in rows})
        if rows:
            self.end_line_before(rows[0])

    def _erase_cells(self, start: int, end: int) -> None:
        columns, y = range(start, min(end, self.columns)), self.cursor.y
        if len(columns) == self.columns:
            self._erase_rows(range(y, y + 1))
        elif self.line(y) or self.cursor.attrs != UNWRITTEN:
            self.line(y).update(dict.fromkeys(columns, self.cursor.attrs))

    def _erased_line(self) -> Line:
        line = Line()
        if self.cursor.attrs != UNWRITTEN:
            line.update(dict.fromkeys(range(self.columns), self.cursor.attrs))
        return line

    def _shift(self, top: int, bottom: int, up: int) -> None:
        rows = range(top, bottom + 1)
        moved = [self.buffer[y + up] if y + up in rows else self._erased_line() for y in rows]
        self.buffer.update(zip(rows, moved, strict=True))

    def _last_row_moved(self) -> int:
        top, bottom = self.region
        return bottom if top <= self.cursor.y <= bottom else self.lines - 1

    def _shift_cells(self, left: int, erased: Char) -> None:
        line, columns = self.line(self.cursor.y), range(self.cursor.x, self.columns)
        if abs(left) >= len(columns):
            before, self.cursor.attrs = self.cursor.attrs, erased
            self._erase_cells(columns.start, columns.stop)
            self.cursor.attrs = before
            return
        moved = [line[x + left] if x + left in columns else erased for x in columns]
        line.update(zip(columns, moved, strict=True))
        line.used = max(line.used, self.columns - max(left, 0))
