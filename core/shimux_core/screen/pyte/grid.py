"""The grid of pyte."""

from collections import deque
from itertools import islice
from typing import Self

from pyte.screens import Margins

from shimux_core.screen.checkpoint import GRID_DUMP_FORMAT, write_grid_dump
from shimux_core.screen.grid import CURSOR_VISIBLE, INSERT, ORIGIN, WRAP, BufferDump, GridDump
from shimux_core.screen.protocol import Row
from shimux_core.screen.pyte.canvas import Canvas, new_buffer
from shimux_core.screen.pyte.lines import to_line, to_row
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

    @classmethod
    def blank(cls, cols: int, rows: int, history_limit: int) -> Self:
        return cls(cols, rows, history_limit)

    @classmethod
    def from_grid_dump(cls, dump: GridDump, history_limit: int) -> Self:
        grid = cls(dump.cols, dump.rows, history_limit)
        canvas = grid._canvas
        canvas.history.extend(dump.main.rows[: -dump.rows])
        grid._show(dump.main._replace(rows=dump.main.rows[-dump.rows :]))
        if dump.alternate:
            grid.set_alternate(True)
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
        self._canvas.keeps_tabs = keep_tabs
        self._filter.write(data)

    def set_alternate(self, on: bool) -> None:
        canvas = self._canvas
        if on:
            self._hidden, canvas.saved = self._shown(), None
            canvas.erase_in_display(2)
        elif self._hidden:
            self._show(self._hidden._replace(cursor=canvas.cursor_state))
            self._hidden = None
        canvas.keeps_history = not on
        canvas.set_style(canvas.style._replace(link=""))

    def scroll_away(self) -> None:
        rows = self.read_rows(0, self.rows - 1)
        self._canvas.remember(max((y + 1 for y, row in enumerate(rows) if len(row.text) > row.erased), default=0))

    def resize(self, cols: int, rows: int) -> None:
        canvas = self._canvas
        shown = self._shown()
        main = self._resized_main(self._hidden or shown, cols, rows)
        if cols != self.cols:
            canvas.tabstops = set(range(8, cols, 8))
        canvas.columns, canvas.lines = self.cols, self.rows = cols, rows
        canvas.margins = None
        if self._hidden:
            self._hidden = main
            dropped = max(shown.cursor.y + 1 - rows, 0)
            cursor = shown.cursor._replace(y=shown.cursor.y - dropped)
            self._show(shown._replace(rows=shown.rows[dropped : dropped + rows], cursor=cursor))
        else:
            self._show(main)

    def set_history_limit(self, limit: int) -> None:
        self._canvas.history = deque(self._canvas.history, maxlen=limit)

    def clear_history(self) -> None:
        self._canvas.history.clear()

    def read_rows(self, start: int, end: int, saved: bool = False) -> list[Row]:
        rows = list(islice(reversed(self._canvas.history), max(-end - 1, 0), max(-start, 0)))[::-1]
        visible = range(max(start, 0), end + 1)
        if saved and self._hidden:
            return rows + [self._hidden.rows[y] for y in visible]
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
        shown = self._shown()
        main = self._hidden or shown
        main = main._replace(rows=[*self._canvas.history, *main.rows])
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
        canvas.buffer.update({y: to_line(row, self.cols) for y, row in enumerate(buffer.rows)})
        canvas.set_cursor_state(buffer.cursor)
        canvas.saved = buffer.saved

    def _resized_main(self, buffer: BufferDump, cols: int, height: int) -> BufferDump:
        """Rows below the cursor go first, then rows at the top. Room is filled from the history."""
        history = self._canvas.history
        cursors = [buffer.cursor, buffer.saved or buffer.cursor]
        positions = [(state.x, len(history) + state.y) for state in cursors]
        rows = [*history, *buffer.rows[: max(height, buffer.cursor.y + 1)]]
        if cols != self.cols:
            before = len(rows)
            rows, positions = reflow(rows, cols, positions)
            while len(rows) > max(before, positions[0][1] + 1) and not rows[-1].runs:
                rows.pop()
        top = max(len(rows) - height, 0)
        if height > self.rows and buffer.cursor.y < self.rows - 1:
            top = max(len(rows) - self.rows, 0)
        top = min(top, positions[0][1])
        history.clear()
        history.extend(rows[:top])
        cursor, saved = (
            state._replace(x=x, y=min(max(y - top, 0), height - 1))
            for state, (x, y) in zip(cursors, positions, strict=True)
        )
        return BufferDump((rows[top:] + [Row()] * height)[:height], cursor, saved if buffer.saved else None)
