"""The grid of pyte."""

from itertools import islice
from typing import Self

from pyte.screens import Margins

from shimux_core.screen.checkpoint import GRID_DUMP_FORMAT, write_grid_dump
from shimux_core.screen.grid import CURSOR_VISIBLE, INSERT, ORIGIN, WRAP, BufferDump, GridDump
from shimux_core.screen.protocol import Row
from shimux_core.screen.pyte.canvas import Canvas, new_buffer
from shimux_core.screen.pyte.lines import UNWRITTEN, to_line, to_row
from shimux_core.screen.pyte.reflow import reflow
from shimux_core.screen.pyte.stream import Filter

# pyte tells private modes from the others by shifting them.
_PYTE_MODES = {INSERT: INSERT, ORIGIN: ORIGIN << 5, WRAP: WRAP << 5, CURSOR_VISIBLE: CURSOR_VISIBLE << 5}


class PyteGrid:
    """The `Grid` of the pure-Python engine, pyte."""

    dump_format = GRID_DUMP_FORMAT

    def __init__(self, cols: int, rows: int, history_limit: int) -> None:
        self.cols, self.rows = cols, rows
        self._canvas = Canvas(cols, rows, history_limit)
        self._filter = Filter(self._canvas)
        self._hidden: BufferDump | None = None
        """The main screen without its history, while the alternate one is shown."""
        self._hidden_cols = cols
        """It keeps its size until it is shown again."""

    @classmethod
    def blank(cls, cols: int, rows: int, history_limit: int) -> Self:
        return cls(cols, rows, history_limit)

    @classmethod
    def from_grid_dump(cls, dump: GridDump, history_limit: int) -> Self:
        grid = cls(dump.cols, dump.rows, history_limit)
        canvas = grid._canvas
        canvas.history.extend(dump.main.rows[: -dump.rows])
        grid._show(dump.main._replace(rows=dump.main.rows[-dump.rows :]))
        canvas.returnable = len(canvas.history) if dump.main.cursor.y == dump.rows - 1 else 0
        if dump.alternate:
            canvas.set_cursor_state(dump.main.saved or dump.main.cursor)
            grid.set_alternate(True, False)
            grid._show(dump.alternate)
        canvas.margins, canvas.tabstops = Margins(*dump.scroll_region), set(dump.tab_stops)
        canvas.mode = {_PYTE_MODES[mode] for mode in dump.modes}
        return grid

    @classmethod
    def from_dump(cls, dump_format: str, dump: bytes, history_limit: int) -> Self | None:
        return None

    @property
    def alternate(self) -> bool:
        return self._hidden is not None

    @property
    def history_size(self) -> int:
        return len(self._canvas.history)

    @property
    def scrolled(self) -> int:
        return self._canvas.scrolled

    @property
    def cursor(self) -> tuple[int, int, bool]:
        return self._canvas.cursor_state[:3]

    @property
    def scroll_region(self) -> tuple[int, int]:
        top, bottom = self._canvas.region
        return top, bottom

    @property
    def tab_stops(self) -> list[int]:
        return sorted(x for x in self._canvas.tabstops if x < self.cols)

    def mode(self, number: int) -> bool:
        return _PYTE_MODES[number] in self._canvas.mode

    def write(self, data: bytes, keep_tabs: bool = False) -> None:
        self._filter.write(data)

    def set_alternate(self, on: bool, with_cursor: bool) -> None:
        canvas, size = self._canvas, (self.cols, self.rows)
        if on:
            self._hidden, self._hidden_cols = self._shown(), self.cols
            erased, canvas.cursor.attrs = canvas.cursor.attrs, UNWRITTEN
            canvas.erase_in_display(2)
            canvas.cursor.attrs = erased
        elif hidden := self._hidden:
            self.resize(self._hidden_cols, len(hidden.rows))
            now = canvas.cursor_state
            cursor = hidden.cursor._replace(origin=now.origin) if with_cursor else now
            self._show(BufferDump(hidden.rows, cursor, canvas.saved))
            self._hidden, canvas.keeps_history = None, True
            self.resize(*size)
            canvas.cursor.x = min(canvas.cursor.x, self.cols - 1)
        canvas.keeps_history = not on

    def scroll_away(self) -> None:
        canvas = self._canvas
        if written := max((y + 1 for y in range(self.rows) if canvas.line(y).used), default=0):
            canvas.remember(range(written))
            canvas.returnable = 0

    def resize(self, cols: int, rows: int) -> None:
        canvas = self._canvas
        if rows != self.rows:
            self._set_height(rows)
        if cols != self.cols:
            canvas.tabstops = set(range(8, cols, 8))
            shown = self._shown()
            canvas.columns = self.cols = cols
            if not self._hidden:
                self._rewrap(shown)
            canvas.cursor.x = min(canvas.cursor.x, cols)

    def set_history_limit(self, limit: int) -> None:
        self._canvas.history_limit = limit
        self._canvas.trim_history()

    def clear_history(self) -> None:
        self._canvas.history.clear()
        self._canvas.returnable = 0

    def read_rows(self, start: int, end: int, saved: bool = False) -> list[Row]:
        rows = list(islice(reversed(self._canvas.history), max(-end - 1, 0), max(-start, 0)))[::-1]
        visible = range(max(start, 0), end + 1)
        narrowed = self._hidden and self._hidden_cols > self.cols
        rows = [self._clipped(row) if narrowed or row.erased else row for row in rows]
        if saved and self._hidden:
            return rows + [self._clipped(row) for row in self._hidden.rows[visible.start : visible.stop]]
        return rows + [to_row(self._canvas.line(y), self.cols) for y in visible]

    def read_text(self, start: int, end: int, join: bool, trim: bool, saved: bool = False) -> bytes:
        parts = []
        for row in self.read_rows(start, end, saved):
            parts += [row.text[: -row.erased or None], "" if join and row.wrapped else "\n"]
        text = "".join(parts[:-1])
        if trim:
            text = "\n".join([line.rstrip(" ") for line in text.split("\n")])
        return text.encode() + b"\n"

    def dump(self) -> bytes:
        main = shown = self._shown()
        if hidden := self._hidden:
            # A dump has one size, and keeps the place to return to as the main screen's saved cursor.
            leaving = max(hidden.cursor.y + 1 - self.rows, 0)
            cursor = hidden.cursor._replace(x=min(hidden.cursor.x, self.cols - 1), y=hidden.cursor.y - leaving)
            main = BufferDump((hidden.rows + [Row()] * self.rows)[: leaving + self.rows], cursor, cursor)
        rows, narrowed = [*self._canvas.history, *main.rows], hidden and self._hidden_cols > self.cols
        main = main._replace(rows=[self._clipped(row) if narrowed or row.erased else row for row in rows])
        modes = [mode for mode in _PYTE_MODES if self.mode(mode)]
        alternate = shown if self._hidden else None
        return write_grid_dump(
            GridDump(self.cols, self.rows, main, alternate, self.scroll_region, self.tab_stops, modes)
        )

    def compact(self) -> None:
        """The history is kept as runs, which is as small as it gets."""

    def close(self) -> None:
        self.clear_history()

    def _shown(self) -> BufferDump:
        return BufferDump(self.read_rows(0, self.rows - 1), self._canvas.cursor_state, self._canvas.saved)

    def _show(self, buffer: BufferDump) -> None:
        canvas = self._canvas
        canvas.buffer = new_buffer()
        canvas.buffer.update({y: to_line(row) for y, row in enumerate(buffer.rows)})
        canvas.set_cursor_state(buffer.cursor)
        canvas.saved = buffer.saved

    def _clipped(self, row: Row) -> Row:
        return to_row(to_line(row), self.cols)

    def _set_height(self, height: int) -> None:
        """Rows below the cursor go first, then rows at the top. Room is filled from the history."""
        canvas, y = self._canvas, self._canvas.cursor.y
        lines = [canvas.line(row) for row in range(self.rows)]
        if len(lines) > max(height, y + 1):
            del lines[max(height, y + 1) :]
            lines[-1].wrapped = False
        leaving = max(len(lines) - height, 0)
        returning = 0 if self._hidden else min(canvas.returnable, len(canvas.history), max(height - self.rows, 0))
        if not self._hidden:
            canvas.history.extend(to_row(line, self.cols) for line in lines[:leaving])
            canvas.returnable += leaving
        elif leaving:
            canvas.end_line_before(0)
        lines[:leaving] = [to_line(canvas.history.pop()) for _ in range(returning)][::-1]
        canvas.returnable -= returning
        canvas.buffer = new_buffer()
        canvas.buffer.update(enumerate(lines))
        canvas.cursor.y += returning - leaving
        canvas.lines = self.rows = height
        canvas.margins = None

    def _rewrap(self, shown: BufferDump) -> None:
        canvas, history = self._canvas, self._canvas.history
        cursor = (shown.cursor.x + shown.cursor.pending_wrap, len(history) + shown.cursor.y)
        first_returnable = (0, max(len(history) - canvas.returnable, 0))
        rows, ((x, y), (_, settled)) = reflow([*history, *shown.rows], self.cols, [cursor, first_returnable])
        top = max(len(rows) - self.rows, 0)
        history.clear()
        history.extend(rows[:top])
        self._show(shown._replace(rows=rows[top:]))
        canvas.returnable = min(max(top - settled, 0), len(history))
        canvas.cursor.x, canvas.cursor.y = (x, y - top) if y >= top else (0, 0)
