"""What an engine provides: cells, a cursor and history. And the form in which they pass from one engine to another."""

from typing import Protocol, Self

from shimux_core.base.records import NamedTuple
from shimux_core.screen.protocol import PLAIN, Mark, Row, Style

INSERT, ORIGIN, WRAP, CURSOR_VISIBLE = 4, 6, 7, 25
"""The modes that a grid keeps. The first is an ANSI mode, the others are private ones."""


MARK_ROW = {Mark.PROMPT: "\x1b]133;P\x07\x1b]133;D\x07", Mark.OUTPUT: "\x1b]133;P;k=c\x07\x1b]133;D\x07"}
"""What marks the cursor's row in a grid and does nothing else; a shell's own OSC 133 would also move the cursor."""


class CursorState(NamedTuple):
    """A cursor with what DECSC saves of it."""

    x: int = 0
    y: int = 0
    pending_wrap: bool = False
    style: Style = PLAIN
    origin: bool = False


class BufferDump(NamedTuple):
    """The main screen with its history, or the alternate screen."""

    rows: list[Row]
    cursor: CursorState
    saved: CursorState | None


class GridDump(NamedTuple):
    """All that a grid holds, in terms of no engine."""

    cols: int
    rows: int
    main: BufferDump
    alternate: BufferDump | None
    """Present while it is shown."""
    scroll_region: tuple[int, int]
    tab_stops: list[int]
    modes: list[int]
    """Those that are on."""


class Grid(Protocol):
    """The cells, cursor and history that an engine provides.

    Row ranges are valid and include both ends. Text holds the characters of `placeholders`.
    """

    cols: int
    rows: int
    dump_format: str

    @classmethod
    def blank(cls, cols: int, rows: int, history_limit: int) -> Self: ...

    @classmethod
    def from_grid_dump(cls, dump: GridDump, history_limit: int) -> Self: ...

    @classmethod
    def from_dump(cls, dump_format: str, dump: bytes, history_limit: int) -> Self | None:
        """None unless this engine has a direct way to read that format."""

    @property
    def alternate(self) -> bool: ...

    @property
    def history_size(self) -> int:
        """It may be more than the limit."""

    @property
    def scrolled(self) -> int:
        """As `Screen.scrolled`, from any origin."""

    @property
    def cursor(self) -> tuple[int, int, bool]:
        """x, y and whether a wrap is pending."""

    @property
    def scroll_region(self) -> tuple[int, int]: ...

    @property
    def tab_stops(self) -> list[int]: ...

    def mode(self, number: int) -> bool: ...

    def write(self, data: bytes, keep_tabs: bool = False) -> None:
        """Text and drawing sequences. What is incomplete at the end is dropped.

        With `keep_tabs`, a tab over blank cells leaves its placeholders there.
        """

    def set_alternate(self, on: bool, with_cursor: bool) -> None:
        """Shows the other screen. The alternate one begins blank. `with_cursor` saves the cursor, or puts it back."""

    def scroll_away(self) -> None:
        """Moves the main screen's rows, down to the last that is not blank, into the history. The cursor stays."""

    def resize(self, cols: int, rows: int) -> None: ...

    def set_history_limit(self, limit: int) -> None: ...

    def clear_history(self) -> None: ...

    def read_rows(self, start: int, end: int, saved: bool = False) -> list[Row]: ...

    def read_text(self, start: int, end: int, join: bool, trim: bool, saved: bool = False) -> bytes:
        """The written cells, with a newline after each row or, with `join`, after each line."""

    def dump(self) -> bytes: ...

    def compact(self) -> None: ...

    def close(self) -> None: ...
