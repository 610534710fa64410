"""What everything above this package sees of a terminal's screen.

Rows are numbered as in tmux: 0 is the top of the visible screen and history is negative, -1 being its newest row.
Ranges include both ends and are clamped to the rows that exist. The history stays readable on the alternate screen.
"""

from collections.abc import Iterator
from enum import IntEnum, IntFlag
from typing import Protocol

from shimux_core.base.records import NamedTuple

Rgb = tuple[int, int, int]
Color = int | Rgb | None
"""An index into the 256-color palette, a true color, or None for the default."""


class Attr(IntFlag):
    """The text attributes of a cell, as flags."""

    NONE = 0
    BOLD = 1
    DIM = 2
    ITALIC = 4
    UNDERLINE = 8
    BLINK = 16
    REVERSE = 32
    HIDDEN = 64
    STRIKE = 128
    DOUBLE_UNDERLINE = 256
    CURLY_UNDERLINE = 512
    DOTTED_UNDERLINE = 1024
    DASHED_UNDERLINE = 2048
    OVERLINE = 4096


class Style(NamedTuple):
    """The colors, attributes and hyperlink of a cell."""

    fg: Color = None
    bg: Color = None
    attrs: Attr = Attr.NONE
    underline_color: Color = None
    link: str = ""
    """The target of an OSC 8 hyperlink."""
    link_id: str = ""
    """What tells it from other links to that target. Only the compiled engine gives one, under tmux's rules."""


PLAIN = Style()


class Run(NamedTuple):
    """Neighbouring cells of one style. `widths.cells(text)` splits the text into them."""

    text: str
    style: Style = PLAIN


class Mark(IntEnum):
    """What a shell said begins on a row, by OSC 133."""

    NONE = 0
    PROMPT = 1
    OUTPUT = 2


DRAWN = "\x0e"


class Row(NamedTuple):
    """One row of the screen or its history.

    The runs start in column 0 and end with the last cell that was written or has a background color.
    """

    runs: tuple[Run, ...] = ()
    wrapped: bool = False
    """The line goes on in the next row."""
    erased: int = 0
    """How many cells at the end were not written, and are there only for their background color."""
    mark: Mark = Mark.NONE
    tabs: tuple[tuple[int, int], ...] = ()
    """The first column and the width of each tab that is kept as one character. The runs have spaces there."""
    reach: int | None = None
    """As tmux, the columns that copying takes from a wrapped row, unless that is the width of the screen."""
    cells: tuple[str, ...] = ()
    """The text in each written column, if the runs may not tell: as when a wide character or a tab was cut in two.

    A cell of DEC line drawing has `DRAWN`, the character that it shows and the letter that drew it.
    """

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])


class Cursor(NamedTuple):
    """The cursor's position and appearance."""

    x: int
    y: int
    visible: bool = True
    pending_wrap: bool = False
    """The last column was just written. `x` is that column; tmux's `cursor_x` is then one more."""
    style: int = 0
    """As set by DECSCUSR: 0 default, 1-2 block, 3-4 underline, 5-6 bar; the odd ones blink."""
    outside: int = 0
    """How many columns further `cursor_x` is, after the alternate screen was narrowed."""


class Modes(NamedTuple):
    """The terminal modes that a program has set."""

    alternate_screen: bool = False
    application_cursor: bool = False
    application_keypad: bool = False
    insert: bool = False
    origin: bool = False
    wrap: bool = True
    cursor_blink: bool = False
    bracketed_paste: bool = False
    focus_events: bool = False
    mouse_tracking: int = 0
    """0 for none, 1000 for buttons, 1002 for drags too, 1003 for all motion."""
    mouse_sgr: bool = False
    mouse_utf8: bool = False
    synchronized: bool = False
    """Inside a synchronized update (mode 2026): the screen may show half a frame."""
    modify_other_keys: int = 0
    """xterm's extended keys: 0, 1 or 2."""
    kitty_keyboard: int = 0
    """The flags of the kitty keyboard protocol."""
    cursor_very_visible: bool = False


class Colors(NamedTuple):
    """What the program has set by OSC 10, 11 and 12."""

    foreground: Rgb | None = None
    background: Rgb | None = None
    cursor: Rgb | None = None


class Reply(NamedTuple):
    """The answer to a query, to be written to the program."""

    data: bytes


class Bell(NamedTuple):
    """The program rang the bell. There is at most one for each `feed`."""


class Title(NamedTuple):
    """OSC 0 or 2: the program set the title."""

    text: str


class WindowName(NamedTuple):
    """`ESC k name ESC \\`: the program set its window's name."""

    text: str


class WorkingDirectory(NamedTuple):
    """OSC 7, as it was sent: usually a file:// URL."""

    url: str


class Clipboard(NamedTuple):
    """OSC 52: the program sets the clipboard."""

    data: bytes


class ClipboardQuery(NamedTuple):
    """OSC 52 with `?`: the program asks for the clipboard. The screen itself never answers."""

    terminator: bytes
    """BEL or ST, as the query ended. An answer ends in the same way."""


class ColorQuery(NamedTuple):
    """In a pane made as tmux, the program asks for a color. The pane's options have a say in the answer."""

    name: str
    """`10`, `11`, `12` or `4;INDEX` as in the OSC, or `theme`."""
    color: Rgb
    is_own: bool
    """The program has set it. Otherwise it is the default."""
    terminator: bytes


class Notification(NamedTuple):
    """OSC 9 or OSC 777."""

    title: str
    body: str


class Passthrough(NamedTuple):
    """`ESC P tmux; ... ESC \\`: bytes meant for the outer terminal, with their doubled escapes undone."""

    data: bytes


Query = ClipboardQuery | ColorQuery
"""What the screen cannot answer by itself."""


class Answers(NamedTuple):
    """A flood of replies and queries, in their order. Each part is a reply, or else a key of `queries`."""

    parts: list[bytes]
    queries: dict[bytes, Query]


# Events are tuples, so tell them apart by `isinstance` or `match`, never by truth or equality.
Event = Reply | Query | Answers | Bell | Title | WindowName | WorkingDirectory | Clipboard | Notification | Passthrough


class Rules(NamedTuple):
    """Where a pane made as tmux differs from a native one."""

    kitty_keyboard: bool = True
    """Whether the kitty keyboard protocol is offered."""
    as_tmux: bool = False
    """Whether tmux's oddities are kept too, such as dropping a tenth of a full history at once."""


class Tuning(NamedTuple):
    """tmux's server options that bear on a screen. Only the compiled engine follows them."""

    max_string: int = 1 << 20
    """A string sequence of this many bytes is ignored."""
    selector_widens: bool = True
    widths: tuple[int, ...] = ()
    """Four times a code point plus its width, in ascending order. A width of 3 ends a range from the one before."""


class Screen(Protocol):
    """A terminal's screen: takes a program's output, and gives its text, styles, modes and events."""

    shares_history: bool
    """Whether `copy` takes next to no time or memory, however long the history."""

    @property
    def cols(self) -> int: ...

    @property
    def rows(self) -> int: ...

    @property
    def version(self) -> int:
        """Grows with every call that may change the screen. It is never 0."""

    @property
    def history_limit(self) -> int: ...

    @property
    def history_size(self) -> int:
        """The rows of history that can be read: never more than the limit, except after narrowing as tmux."""

    @property
    def scrolled(self) -> int:
        """A count of the rows that went into the history: between resizes, `scrolled + y` names one row for good.

        Rows that came and left the history between two readings may be missed.
        """

    def scroll_number(self, y: int) -> int:
        """What `scrolled` was just after that row went into the history. 0 if it never did, or a resize made it.

        Only the compiled engine follows rows through resizes, and only since it was last restored.
        """

    @property
    def cursor(self) -> Cursor: ...

    @property
    def modes(self) -> Modes: ...

    @property
    def colors(self) -> Colors: ...

    @property
    def options(self) -> tuple[bool, bool]:
        """As given to `set_options`; both are on at first."""

    @property
    def rules(self) -> Rules: ...

    @property
    def tuning(self) -> Tuning: ...

    @property
    def open_string(self) -> int:
        """As tmux, a number of its own for each string sequence while it is not complete; else 0."""

    @property
    def title(self) -> str | None:
        """None until a program sets one."""

    @property
    def working_directory(self) -> str:
        """The last OSC 7, or nothing."""

    @property
    def scroll_region(self) -> tuple[int, int]:
        """Its first and last row."""

    @property
    def saved_cursor(self) -> tuple[int, int] | None:
        """Where (x, y) the cursor was when the alternate screen was last entered."""

    @property
    def tab_stops(self) -> list[int]: ...

    @property
    def pending(self) -> bytes:
        """The beginning of an escape sequence that is not complete yet."""

    def feed(self, data: bytes) -> list[Event]:
        """Takes a program's output, cut anywhere. Replies come in the order of their queries."""

    def resize(self, cols: int, rows: int) -> None: ...

    def set_history_limit(self, limit: int) -> None: ...

    def set_options(self, alternate_screen: bool, scroll_on_clear: bool) -> None:
        """tmux's options of these names."""

    def set_rules(self, rules: Rules) -> None: ...

    def give_title(self, title: str) -> None:
        """What a program saves if it now pushes the title. `title` stays the program's own."""

    def set_tuning(self, tuning: Tuning) -> None: ...

    def abandon_string(self) -> None:
        """Drops the `open_string`, so that what follows is text again."""

    def set_default_colors(self, foreground: Rgb, background: Rgb) -> None:
        """What a program is told when it asks."""

    def clear_history(self) -> None: ...

    def adopt_alternate(self) -> None:
        """Makes the alternate screen, if it is shown, the main one for good, if the engine can."""

    def clear_links(self) -> None:
        """Makes all hyperlinks plain text, if the engine can."""

    def reset(self) -> None:
        """As `send-keys -R`: modes and styles go back to their defaults and the screen is cleared into the history."""

    def text(self, start: int = 0, end: int | None = None, *, join: bool = False) -> str:
        """Plain text, by default of the visible screen: lines without trailing spaces, with a newline between them.

        Blank rows are included. With `join`, a wrapped row and the next are one line.
        """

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
        """What `capture-pane -p` prints with the flags -J, -e, -N, -T and -a, in that order.

        `saved` reads the main screen from behind the alternate one.
        """

    def capture_slices(self, start: int = 0, end: int | None = None, **flags: bool) -> Iterator[bytes]:
        """`capture` as of this call, in parts that each take little time. The screen may change in between."""

    def styled_rows(self, start: int = 0, end: int | None = None) -> list[Row]:
        """Rows as runs, by default the visible ones."""

    def sgr_rows(self) -> list[str]:
        """The visible rows, ready to be written to a true-color terminal. The program's palette is applied.

        Each holds only text, SGR and OSC 8 sequences, begins and ends in the plain style, and leaves out the blank
        cells at its end. `sgr.parse_runs` turns one into runs. The list is shared: do not change it.
        Its text may have the marks of `widths.mark_cell`.
        """

    def prompt_rows(self, output: bool = False, start: int | None = None, end: int | None = None) -> list[int]:
        """The rows, by default of all, on which a shell's prompts begin or, with `output`, its commands' output."""

    def copy(self) -> "Screen":
        """An independent screen with the same content and history."""

    def checkpoint(self) -> bytes:
        """The whole state, also in the middle of a sequence, for `restore_screen` on any engine."""

    def checkpoint_slices(self) -> Iterator[bytes] | None:
        """`checkpoint` as of this call, in parts that each take little time. None if it is small, or cannot be cut."""

    def compact(self) -> None:
        """Makes the history take less memory. Worth its millisecond once output has paused."""

    def close(self) -> None:
        """Frees the memory now. The screen must not be used afterwards."""
