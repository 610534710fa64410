"""Showing a pane in a terminal's main screen, as if its program ran there. No I/O.

The pane's rows begin where the cursor was, and take up only as much room as they use. Rows that go into the pane's
history are left behind and scroll into the terminal's own. All movement is relative, since the place on the terminal's
screen is never known.
"""

from dataclasses import dataclass

from shimux.tty.lines import Line, fit, width_of
from shimux.tty.sgr_writer import SgrWriter
from shimux_core.screen.marked_rows import marked_runs
from shimux_core.screen.protocol import PLAIN, Attr, Row, Run, Screen, Style

_ROWS_PER_FRAME = 500
_UNKNOWN = Row((Run("\0"),))


@dataclass(frozen=True)
class InlineProgress:
    """How much of the pane has been painted, stored so that the next server can resume."""

    top: int
    """The first row that may still change, counted as by `Screen.scrolled`."""
    y: int
    """How far below that row the terminal's cursor is."""
    cols: int
    rows: int


class InlinePainter:
    """Paints a pane in the main screen, so that its history goes to the terminal's scrollback."""

    def __init__(
        self, sgr_writer: SgrWriter, screen: Screen, advice: str, progress: InlineProgress | None = None
    ) -> None:
        """`advice` tells the person where to find rows that had to be left out."""
        self._sgr_writer, self._advice = sgr_writer, advice
        start = progress or InlineProgress(screen.scrolled - screen.history_size, 0, screen.cols, screen.rows)
        self._top, self._y, self._size = start.top, start.y, (start.cols, start.rows)
        self._shown: list[Row] | None = None if progress else []
        self._filled = False
        self._parts: list[str] = []

    @property
    def progress(self) -> InlineProgress:
        return InlineProgress(self._top, self._y, *self._size)

    def behind(self, screen: Screen) -> bool:
        return self._top < screen.scrolled

    def start_here(self) -> None:
        """Something else has written to the terminal: the rows that may still change are drawn anew at its cursor."""
        self._shown, self._y = [], 0

    def paint(self, screen: Screen, banner: Line | None = None) -> str:
        """The cursor is left in the right row, at any column. `banner` is shown below the output for this frame."""
        self._start_afresh_if_needed(screen)
        passed = self._passed_rows(screen)
        live = [] if self.behind(screen) else self._live_rows(screen, banner)
        self._write(passed + live, screen.cols)
        self._move_to(len(passed) + (screen.cursor.y if live else 0))
        self._y -= len(passed)
        self._shown = (self._shown or [])[len(passed) :]
        return self._take()

    def finish(self, screen: Screen, fresh_line: bool) -> str:
        """All that is left. With `fresh_line` the cursor ends below the output; otherwise where the program left it."""
        parts = [self.paint(screen)]
        while self.behind(screen):
            parts.append(self.paint(screen))
        if not fresh_line:
            return "".join(parts) + f"\x1b[{screen.cursor.x + 1}G"
        used = max((y + 1 for y, row in enumerate(self._shown or ()) if row.runs), default=0)
        self._move_to(max(used, self._y))
        return "".join(parts) + self._take() + "\r"

    def _start_afresh_if_needed(self, screen: Screen) -> None:
        if self._size != (screen.cols, screen.rows) or self._top > screen.scrolled:
            # The terminal has rewrapped its lines as the pane has, so the two cursors are still in the same place.
            self._size, self._top, self._y = (screen.cols, screen.rows), screen.scrolled, screen.cursor.y
            self._shown = None
        if self._shown is None:
            self._move_to(0)
            # Erasing from the very corner would make some terminals push the screen into their history first.
            self._parts.append("\r\x1b[K\x1b[C\x1b[J\r")
            self._shown = []

    def _passed_rows(self, screen: Screen) -> list[Row]:
        """The next of the rows that have gone into the history."""
        waiting = screen.scrolled - self._top
        kept = min(waiting, screen.history_size)
        count = min(kept, _ROWS_PER_FRAME)
        rows = screen.styled_rows(-kept, count - kept - 1) if count else []
        self._top += waiting - kept + count
        self._filled = self._filled or waiting > 0
        # A history that is not full was cleared by the program, and those rows are meant to be gone.
        if waiting > kept == screen.history_limit:
            note = Run(f"[{waiting - kept} lines came too fast to show; {self._advice}]", Style(attrs=Attr.DIM))
            rows.insert(0, Row(fit((note,), screen.cols)))
        return rows

    def _live_rows(self, screen: Screen, banner: Line | None) -> list[Row]:
        rows = list(screen.styled_rows())
        used = max(screen.cursor.y + 1, max((y + 1 for y, row in enumerate(rows) if row.runs), default=0))
        if banner:
            rows[min(used, len(rows) - 1)] = Row(banner)
        # Once rows have scrolled away the pane fills the terminal, so that clearing one looks like clearing the other.
        return rows if self._filled else rows[: max(used + bool(banner), len(self._shown or ()))]

    def _write(self, rows: list[Row], cols: int) -> None:
        shown = self._shown or []
        shown += [_UNKNOWN] * (len(rows) - len(shown))
        for y, row in enumerate(rows):
            if row == shown[y]:
                continue
            self._move_to(y)
            shown[y], runs = row, marked_runs(row)
            if row.wrapped and y + 1 < len(rows):
                # Letting the terminal wrap the line keeps it one line for selecting and rewrapping.
                self._parts.append(f"\r{self._sgr_writer.write(fit(runs, cols, PLAIN))} ")
                self._y, shown[y + 1] = y + 1, _UNKNOWN
            else:
                self._parts.append("\r" + self._sgr_writer.write(runs) + ("\x1b[K" if width_of(runs) < cols else ""))
        self._shown = shown

    def _move_to(self, y: int) -> None:
        if y != self._y:
            self._parts.append("\r" + "\n" * (y - self._y) if y > self._y else f"\r\x1b[{self._y - y}A")
            self._y = y

    def _take(self) -> str:
        parts, self._parts = self._parts, []
        return "".join(parts)
