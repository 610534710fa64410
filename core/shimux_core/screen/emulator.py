"""The `Screen` over the grid of libghostty or of pyte."""

from collections.abc import Iterator
from dataclasses import replace

from shimux_core.screen.capture import format_rows
from shimux_core.screen.checkpoint import Checkpoint
from shimux_core.screen.controls import Controls
from shimux_core.screen.grid import CURSOR_VISIBLE, INSERT, ORIGIN, WRAP, Grid
from shimux_core.screen.placeholders import LEAD_BYTE, as_captured, as_seen, row_as_seen
from shimux_core.screen.protocol import Colors, Cursor, Event, Mark, Modes, Rgb, Row, Rules, Tuning
from shimux_core.screen.scanner import Scanner
from shimux_core.screen.sgr import format_runs, recolored, shown_runs
from shimux_core.screen.state import State, modes_from


class Emulator:
    """A `Screen` made of a `Grid` for the cells and `Controls` for everything else."""

    shares_history = False
    open_string = 0

    def __init__(
        self, grid: Grid, history_limit: int, state: State | None = None, scanner: Scanner | None = None
    ) -> None:
        self._grid = grid
        self._controls = Controls(grid, state or State(), scanner or Scanner())
        self.history_limit = history_limit
        self.version = 1
        self._modes = (0, Modes())
        # The cache of `sgr_rows`: the version that it is for, the visible rows then, and their text.
        self._painted_version = 0
        self._painted: list[Row] = []
        self._painted_text: list[str] = []

    @classmethod
    def restored(cls, stored: Checkpoint, engine: type[Grid]) -> "Emulator":
        limit = stored.history_limit
        grid = engine.from_dump(stored.dump_format, stored.dump, limit)
        if grid is None:
            grid = engine.from_grid_dump(stored.grid_dump(), limit)
        stored.state.scrolled_before -= grid.scrolled
        return cls(grid, limit, stored.state, stored.scanner)

    @property
    def cols(self) -> int:
        return self._grid.cols

    @property
    def rows(self) -> int:
        return self._grid.rows

    @property
    def history_size(self) -> int:
        return min(self._grid.history_size, self.history_limit)

    @property
    def scrolled(self) -> int:
        return self._controls.state.scrolled_before + self._grid.scrolled

    def scroll_number(self, y: int) -> int:
        return max(0, self.scrolled + 1 + y) if y < 0 else 0

    @property
    def cursor(self) -> Cursor:
        x, y, pending_wrap = self._grid.cursor
        return Cursor(x, y, self._grid.mode(CURSOR_VISIBLE), pending_wrap, self._controls.state.cursor_style)

    @property
    def modes(self) -> Modes:
        if self._modes[0] != self.version:
            self._modes = (self.version, self._read_modes())
        return self._modes[1]

    @property
    def colors(self) -> Colors:
        return Colors(*map(self._controls.state.color, (10, 11, 12)))

    @property
    def options(self) -> tuple[bool, bool]:
        return self._controls.state.allows_alternate, self._controls.state.scrolls_on_clear

    @property
    def rules(self) -> Rules:
        return Rules(self._controls.state.offers_kitty, self._controls.state.as_tmux)

    @property
    def tuning(self) -> Tuning:
        return self._controls.state.tuning

    @property
    def title(self) -> str | None:
        return self._controls.state.title

    @property
    def working_directory(self) -> str:
        return self._controls.state.working_directory

    @property
    def scroll_region(self) -> tuple[int, int]:
        return self._grid.scroll_region

    @property
    def saved_cursor(self) -> tuple[int, int] | None:
        return self._controls.state.saved_cursor

    @property
    def tab_stops(self) -> list[int]:
        return self._grid.tab_stops if self._controls.state.own_tab_stops else list(range(8, self.cols, 8))

    @property
    def pending(self) -> bytes:
        pending = self._controls.scanner.pending
        return bytes(pending) if pending.startswith(b"\x1b") else b""

    def feed(self, data: bytes) -> list[Event]:
        self.version += 1
        return self._controls.feed(bytes(data))

    def resize(self, cols: int, rows: int) -> None:
        if (cols, rows) == (self.cols, self.rows):
            return
        self.version += 1
        if cols != self.cols:
            self._controls.state.own_tab_stops = False
        self._painted = []
        self._grid.resize(cols, rows)

    def set_history_limit(self, limit: int) -> None:
        self.version += 1
        self.history_limit = limit
        self._grid.set_history_limit(limit)

    def set_options(self, alternate_screen: bool, scroll_on_clear: bool) -> None:
        state = self._controls.state
        state.allows_alternate, state.scrolls_on_clear = bool(alternate_screen), bool(scroll_on_clear)

    def set_rules(self, rules: Rules) -> None:
        self.version += 1
        state = self._controls.state
        state.offers_kitty, state.as_tmux = map(bool, rules)
        if not state.offers_kitty:
            state.kitty_main, state.kitty_alternate = [0], [0]

    def give_title(self, title: str) -> None:
        self._controls.state.given_title = title

    def set_tuning(self, tuning: Tuning) -> None:
        self._controls.state.tuning = tuning

    def abandon_string(self) -> None:
        """Here any escape sequence ends a string, so none stays open for long."""

    def set_default_colors(self, foreground: Rgb, background: Rgb) -> None:
        self._controls.state.foreground, self._controls.state.background = foreground, background

    def clear_history(self) -> None:
        self.version += 1
        self._grid.clear_history()

    def adopt_alternate(self) -> None:
        return

    def clear_links(self) -> None:
        """Neither library can do that."""

    def reset(self) -> None:
        self.version += 1
        self._controls.scanner = Scanner()
        self._controls.reset()

    def text(self, start: int = 0, end: int | None = None, *, join: bool = False) -> str:
        start, end = self._clamp(start, end)
        if start > end:
            return ""
        data = self._grid.read_text(start, end, join, trim=True)
        text = data[:-1].decode()
        if LEAD_BYTE in data:
            return "\n".join([line.rstrip(" ") for line in as_seen(text).split("\n")])
        return text

    def capture(
        self,
        start: int = 0,
        end: int | None = None,
        *,
        join: bool = False,
        styles: bool = False,
        keep_spaces: bool = False,
        written_only: bool = False,
        saved: bool = False,
    ) -> bytes:
        oldest, last = 0 if saved else -self.history_size, self.rows - 1
        start, end = sorted(min(max(y, oldest), last) for y in (start, last if end is None else end))
        keep_spaces, written_only = keep_spaces or join, written_only or join
        if styles or (keep_spaces and not written_only):
            rows = self._grid.read_rows(start, end, saved)
            data = format_rows(rows, self.cols, join, styles, keep_spaces, written_only).encode()
        else:
            data = self._grid.read_text(start, end, join, not keep_spaces, saved)
        return as_captured(data.decode(), shift=styles).encode() if LEAD_BYTE in data else data

    def capture_slices(self, start: int = 0, end: int | None = None, **flags: bool) -> Iterator[bytes]:
        return iter([self.capture(start, end, **flags)])

    def styled_rows(self, start: int = 0, end: int | None = None) -> list[Row]:
        start, end = self._clamp(start, end)
        return [row_as_seen(row) for row in self._grid.read_rows(start, end)] if start <= end else []

    def sgr_rows(self) -> list[str]:
        if self._painted_version != self.version:
            self._paint()
        return recolored(self._painted_text, self._controls.state.palette())

    def prompt_rows(self, output: bool = False, start: int | None = None, end: int | None = None) -> list[int]:
        start, end = self._clamp(-self.history_size if start is None else start, end)
        oldest, mark = max(start - 1, -self.history_size), Mark.OUTPUT if output else Mark.PROMPT
        rows = self._grid.read_rows(oldest, end) if start <= end else []
        # Rewrapping copies a mark to all the rows of its line.
        continued = {index + 1 for index, row in enumerate(rows) if row.wrapped and row.mark == mark}
        marked = (oldest + index for index, row in enumerate(rows) if row.mark == mark and index not in continued)
        return [y for y in marked if y >= start]

    def copy(self) -> "Emulator":
        return Emulator.restored(Checkpoint.from_bytes(self.checkpoint()), type(self._grid))

    def checkpoint(self) -> bytes:
        grid, state = self._grid, replace(self._controls.state, scrolled_before=self.scrolled)
        return Checkpoint(grid.dump_format, grid.dump(), self.history_limit, state, self._controls.scanner).to_bytes()

    def checkpoint_slices(self) -> None:
        """Both libraries dump all at once."""

    def compact(self) -> None:
        self._grid.compact()

    def close(self) -> None:
        self._grid.close()

    def _clamp(self, start: int, end: int | None) -> tuple[int, int]:
        last = self.rows - 1
        return max(start, -self.history_size) if start < 0 else start, last if end is None else min(end, last)

    def _paint(self) -> None:
        rows = self._grid.read_rows(0, self.rows - 1)
        if self._painted:
            text = list(self._painted_text)
            changed = [y for y, row in enumerate(rows) if row is not self._painted[y] and row != self._painted[y]]
        else:
            text, changed = [""] * len(rows), list(range(len(rows)))
        for y in changed:
            text[y] = format_runs(shown_runs(row_as_seen(rows[y]).runs))
        self._painted, self._painted_text, self._painted_version = rows, text, self.version

    def _read_modes(self) -> Modes:
        grid, state = self._grid, self._controls.state
        on = [*state.switches, *filter(grid.mode, (INSERT, ORIGIN, WRAP))]
        kitty = state.kitty_stack(grid.alternate)[-1]
        return modes_from(on, grid.alternate, state.mouse_tracking, state.modify_other_keys, kitty)
