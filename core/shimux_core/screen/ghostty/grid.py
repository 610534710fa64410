"""The grid of libghostty-vt."""

from collections.abc import Callable
from typing import Self

from shimux_core.screen.ghostty import SNAPSHOT_FORMAT
from shimux_core.screen.ghostty.binding import GhosttyTerminal
from shimux_core.screen.ghostty.page import SnapshotPage
from shimux_core.screen.ghostty.replay import replay
from shimux_core.screen.ghostty.retention import Retention
from shimux_core.screen.ghostty.snapshot import Snapshot
from shimux_core.screen.ghostty.writing import Writer
from shimux_core.screen.grid import INSERT, ORIGIN, GridDump
from shimux_core.screen.protocol import Row

_GRAPHEME_CLUSTERS = b"\x1b[?2027h"
_SHOW_ALTERNATE, _SHOW_MAIN = b"\x1b[?47h", b"\x1b[?47l"


class GhosttyGrid:
    """The `Grid` of the default engine, libghostty-vt."""

    dump_format = SNAPSHOT_FORMAT

    def __init__(self, terminal: GhosttyTerminal, history_limit: int) -> None:
        self._terminal = terminal
        self._writer = Writer(terminal)
        self._retention = Retention(terminal)
        self.cols, self.rows = terminal.size()
        self._scrolled = 0
        self._hidden_history: int | None = None
        """The size of the history while the alternate screen hides it from the library's interface."""
        self._scroll_region: tuple[int, int] | None = (0, self.rows - 1)
        self._pages: dict[bytes, SnapshotPage] = {}
        self.set_history_limit(history_limit)

    @classmethod
    def blank(cls, cols: int, rows: int, history_limit: int) -> Self:
        terminal = GhosttyTerminal.new(cols, rows)
        terminal.write(_GRAPHEME_CLUSTERS)
        return cls(terminal, history_limit)

    @classmethod
    def from_grid_dump(cls, dump: GridDump, history_limit: int) -> Self:
        grid = cls.blank(dump.cols, dump.rows, history_limit)
        grid._terminal.write(replay(dump))
        grid._scroll_region = None
        return grid

    @classmethod
    def from_dump(cls, dump_format: str, dump: bytes, history_limit: int) -> Self | None:
        if dump_format != cls.dump_format:
            return None
        grid = cls(GhosttyTerminal.from_snapshot(dump), history_limit)
        grid._scroll_region = None
        return grid

    @property
    def alternate(self) -> bool:
        return self._terminal.alternate()

    @property
    def history_size(self) -> int:
        if not self.alternate:
            return self._terminal.history_size()
        if self._hidden_history is None:
            self._hidden_history = self._snapshot(lambda snapshot: snapshot.has_rows(0, 0)).history_size
        return self._hidden_history

    @property
    def scrolled(self) -> int:
        self._count_scrolled()
        return self._scrolled

    @property
    def cursor(self) -> tuple[int, int, bool]:
        return self._terminal.cursor()

    @property
    def scroll_region(self) -> tuple[int, int]:
        if self._scroll_region is None:
            self._scroll_region = self._snapshot(lambda snapshot: bool(snapshot.terminal)).scroll_region
        return self._scroll_region

    @property
    def tab_stops(self) -> list[int]:
        return self._snapshot(lambda snapshot: bool(snapshot.terminal)).tab_stops

    def mode(self, number: int) -> bool:
        return self._terminal.mode(number, ansi=number == INSERT)

    def write(self, data: bytes, keep_tabs: bool = False) -> None:
        if b"\x1b" in data:
            self._scroll_region = None
        self._writer.write(data, keep_tabs)
        self._retention.after_output()

    def set_alternate(self, on: bool, with_cursor: bool) -> None:
        self._count_scrolled()
        self._hidden_history = self.history_size if on else None
        self._terminal.write(
            b"\x1b7" * with_cursor + _SHOW_ALTERNATE + b"\x1b[2J" if on else _SHOW_MAIN + b"\x1b8" * with_cursor
        )
        self._follow_history()

    def scroll_away(self) -> None:
        x, y, _ = self.cursor
        # The library takes rows that have only a background color for content.
        if self._terminal.text(0, self.rows - 1, self.cols, join=False, trim=False):
            self._terminal.write(b"\x1b[22J" + self._move(x, y))

    def resize(self, cols: int, rows: int) -> None:
        self._count_scrolled()
        x, y, _ = self.cursor
        kept = max(rows, y + 1)
        if kept < self.rows:
            # tmux gives up the rows below the cursor before any at the top; the library does so only for blank ones.
            self._terminal.write(b"\x1b[r\x1b[%dH\x1b[J\x1b[%d;%dH" % (kept + 1, y + 1, x + 1))
        self._retention.keep(self._history_limit, min(cols, self.cols))
        if rows != self.rows:
            self._terminal.resize(self.cols, rows)
        self._terminal.resize(cols, rows)
        self.cols, self.rows = cols, rows
        self.set_history_limit(self._history_limit)
        self._scroll_region = None
        self._follow_history()

    def set_history_limit(self, limit: int) -> None:
        self._history_limit, self._hidden_history = limit, None
        self._retention.keep(limit, self.cols)

    def clear_history(self) -> None:
        self._count_scrolled()
        self._terminal.drop_anchor()
        self._terminal.write(_SHOW_MAIN + b"\x1b[3J" + _SHOW_ALTERNATE if self.alternate else b"\x1b[3J")
        self.set_history_limit(self._history_limit)

    def read_rows(self, start: int, end: int, saved: bool = False) -> list[Row]:
        screen = int(self.alternate and not saved)
        if screen and start < 0:
            return self.read_rows(start, min(end, -1), saved=True) + (self.read_rows(0, end) if end >= 0 else [])
        back = self.rows - start
        snapshot = self._snapshot(lambda snapshot: snapshot.has_rows(screen, back))
        return snapshot.rows(screen, back, end - start + 1, self._pages if start >= 0 else None)

    def read_text(self, start: int, end: int, join: bool, trim: bool, saved: bool = False) -> bytes:
        if not (start < 0 or saved) or not self.alternate:
            return self._text(self._terminal, start, end, join, trim)
        # Switching screens has side effects, so the main one is read from a copy.
        copy = GhosttyTerminal.from_snapshot(self.dump())
        try:
            copy.write(_SHOW_MAIN)
            text = self._text(copy, start, end if saved else min(end, -1), join, trim)
        finally:
            copy.close()
        return text if saved or end < 0 else text + self._text(self._terminal, 0, end, join, trim)

    def dump(self) -> bytes:
        # A snapshot carries the limit in bytes, under which pages of other sizes might not all be restored.
        self._retention.keep(self._history_limit, self.cols)
        return self._terminal.snapshot()

    def compact(self) -> None:
        self._terminal.compress()

    def close(self) -> None:
        self._terminal.close()

    def _text(self, terminal: GhosttyTerminal, start: int, end: int, join: bool, trim: bool) -> bytes:
        text = terminal.text(start, end, self.cols, join, trim)
        if not join:
            return text + b"\n" * (end - start + 1 - text.count(b"\n"))
        # The blank rows at the end are left out, and joined lines do not tell how many rows they were.
        reach = self.rows
        while not (tail := terminal.text(first := max(end - reach, start), end, self.cols, False, trim)):
            if first == start:
                break
            reach *= 8
        return text + b"\n" * (end - first + 1 - tail.count(b"\n"))

    def _move(self, x: int, y: int) -> bytes:
        top = self.scroll_region[0] if self.mode(ORIGIN) else 0
        return b"\x1b[%d;%dH" % (max(y - top, 0) + 1, x + 1)

    def _count_scrolled(self) -> None:
        if not self.alternate:
            anchor = self._terminal.anchor()
            self._scrolled += self._terminal.history_size() if anchor is None else -1 - anchor
            self._follow_history()

    def _follow_history(self) -> None:
        if not self.alternate and self._terminal.history_size():
            self._terminal.set_anchor(-1)
        else:
            self._terminal.drop_anchor()

    def _snapshot(self, enough: Callable[[Snapshot], bool]) -> Snapshot:
        snapshot = Snapshot()

        def take(data: bytes) -> bool:
            snapshot.take(data)
            return not enough(snapshot)

        self._terminal.stream_snapshot(take)
        return snapshot
