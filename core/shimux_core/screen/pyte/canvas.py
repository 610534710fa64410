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
from shimux_core.screen.widths import cells, cluster_width

_MAX_CLUSTER = 32


def new_buffer() -> dict[int, Any]:
    return defaultdict(Line)


class Canvas(pyte.Screen):
    """pyte's screen, extended with history, styles and wrapped lines."""

    def __init__(self, cols: int, rows: int, history_limit: int) -> None:
        super().__init__(cols, rows)
        self.buffer = new_buffer()
        self.history: deque[Row] = deque(maxlen=history_limit)
        self.scrolled = 0
        self.keeps_history = True
        self.keeps_tabs = False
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
        self.draw(self._last_character * (count or 1))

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
        if top == 0 and self.keeps_history:
            self.remember(min(count or 1, bottom + 1))
        self._shift(top, bottom, count or 1)

    def scroll_down(self, count: int = 0) -> None:
        self._shift(*self.region, -(count or 1))

    def remember(self, count: int) -> None:
        """Copies rows from the top into the history."""
        self.history.extend(to_row(self.line(y), self.columns) for y in range(count))
        self.scrolled += count

    def insert_lines(self, count: int | None = None) -> None:
        self._shift_from_cursor(-(count or 1))

    def delete_lines(self, count: int | None = None) -> None:
        self._shift_from_cursor(count or 1)

    def insert_characters(self, count: int | None = None) -> None:
        self._shift_cells(-(count or 1))

    def delete_characters(self, count: int | None = None) -> None:
        self._shift_cells(count or 1)

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        if how > 2 or (how == 0 and self.cursor.x == self.columns):
            return
        super().erase_in_line(how)
        if how != 1:
            self.line(self.cursor.y).wrapped = False

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        y = self.cursor.y
        for row in (range(y + 1, self.lines), range(y), range(self.lines))[how] if how <= 2 else ():
            self.buffer[row] = self._erased_line()
        if how < 2:
            self.erase_in_line(how)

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
        if self.keeps_tabs and passed and modes.IRM not in self.mode and all(line[x] in blanks for x in passed):
            line[passed[0]] = Char(TAB_START, style_key(PLAIN))
            line[passed[-1]] = Char(TAB_END, style_key(PLAIN))

    def forward_tab(self, count: int = 0) -> None:
        stops = sorted(x for x in self.tabstops if self.cursor.x < x < self.columns)[(count or 1) - 1 :]
        self.cursor.x = stops[0] if stops else max(self.columns - 1, self.cursor.x)

    def backward_tab(self, count: int = 0) -> None:
        stops = sorted((x for x in self.tabstops if x < self.cursor.x), reverse=True)[(count or 1) - 1 :]
        self.cursor.x = stops[0] if stops else 0

    def save_cursor(self) -> None:
        self.saved = self.cursor_state._replace(style=self.style._replace(link=""))

    def restore_cursor(self) -> None:
        state = self.saved or CursorState()
        self.set_cursor_state(state._replace(style=state.style._replace(link=self.style.link)))

    def alignment_display(self) -> None:
        self.margins = None
        self.cursor_position()
        for y in range(self.lines):
            self.buffer[y] = Line()
            self.buffer[y].update(dict.fromkeys(range(self.columns), Char("E", style_key(PLAIN))))

    def mark_row(self, mark: Mark) -> None:
        self.line(self.cursor.y).mark = mark

    def _put(self, data: str, width: int) -> None:
        cursor = self.cursor
        if not 0 < width <= self.columns:
            return
        if cursor.x + width > self.columns:
            if modes.DECAWM in self.mode:
                line = self.line(cursor.y)
                line.wrapped = True
                line.pop(cursor.x, None)
                self.next_line()
            elif width == 1:
                cursor.x = self.columns - 1
            else:
                return
        if modes.IRM in self.mode:
            self._shift_cells(-width)
        line = self.line(cursor.y)
        line[cursor.x] = Char(data, self._key)
        if width == 2:
            line[cursor.x + 1] = Char(SECOND_HALF, self._key)
        cursor.x += width
        self._last_character = data[0]

    def _combine(self, character: str) -> bool:
        """Adds the character to the cell before the cursor if they make one cluster."""
        line, x = self.line(self.cursor.y), self.cursor.x - 1
        if line[x].data == SECOND_HALF:
            x -= 1
        cell = line[x]
        cluster = cell.data + character
        if not cell.data or not is_written(cell) or len(cells(cluster)) > 1:
            return False
        if len(cluster) > _MAX_CLUSTER:
            return True
        if cluster_width(cluster) == cluster_width(cell.data):
            line[x] = cell._replace(data=cluster)
        else:
            self.cursor.x = x
            if modes.IRM in self.mode:
                self._shift_cells(cluster_width(cell.data))
            self._put(cluster, cluster_width(cluster))
        return True

    def _erased_line(self) -> Line:
        line = Line()
        if self.cursor.attrs != UNWRITTEN:
            line.update(dict.fromkeys(range(self.columns), self.cursor.attrs))
        return line

    def _shift(self, top: int, bottom: int, up: int) -> None:
        rows = range(top, bottom + 1)
        moved = [self.buffer[y + up] if y + up in rows else self._erased_line() for y in rows]
        self.buffer.update(zip(rows, moved, strict=True))

    def _shift_from_cursor(self, up: int) -> None:
        top, bottom = self.region
        if top <= self.cursor.y <= bottom:
            self._shift(self.cursor.y, bottom, up)
            self.cursor.x = 0

    def _shift_cells(self, left: int) -> None:
        line, columns = self.line(self.cursor.y), range(self.cursor.x, self.columns)
        moved = [line[x + left] if x + left in columns else self.cursor.attrs for x in columns]
        line.update(zip(columns, moved, strict=True))
