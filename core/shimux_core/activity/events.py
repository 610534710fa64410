"""The latest inputs, waits and marks of a pane, for its trace page.

Typed text may be a password, and the terminal's echo flag cannot rule that out: it may change before the program
reads, and says nothing behind ssh. So text is stored only once it has been shown exactly as an echo is: it is all that
the output adds to the line, or, before any Enter, it stands between where the cursor was and where it is. A program may
well print a password's word in another way, as in "postgres=#".
"""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING, Any

from shimux_core.activity.past import StoredLog
from shimux_core.base.records import NamedTuple, dataclass
from shimux_core.screen.widths import text_width

if TYPE_CHECKING:
    from collections.abc import Callable

    from shimux_core.base.store import Store
    from shimux_core.terminal import Output, Terminal

_EVENTS_KEPT = 500
_TEXT_KEPT = 200
_TEXT_AWAITED = 2048
_INPUTS_AWAITED = 8
_ECHO_BYTES = 8192
_ECHO_SECONDS = 5.0
_NOT_SHOWN = "…"
_SEQUENCE = r"\x1b(?:\][^\x07\x1b]*(?:\x07|\x1b\\)|\[M...|\[[0-?]*[ -/]*[@-~]|[O(].|[^\x1b])?|[\x00-\x1f\x7f]"
_LINE_END = r"\n|\x1b\[[23]J|\x1b\[H\x1b\[0?J|\x1b\[\?1049[hl]|\x1bc"
# Only these are named, since other sequences may stand for letters.
_KEY_NAMES = {
    **{"\r": "Enter", "\n": "Enter", "\t": "Tab", "\x1b": "Escape", "\x7f": "BSpace", "\x1b[Z": "BTab"},
    **{"\x03": "C-c", "\x04": "C-d", "\x0c": "C-l", "\x1a": "C-z", "\x1b[5~": "PageUp", "\x1b[6~": "PageDown"},
    **{
        f"\x1b{introducer}{final}": name
        for introducer in "[O"
        for final, name in zip("ABCDHF", ("Up", "Down", "Right", "Left", "Home", "End"), strict=True)
    },
}


class PaneEvent(NamedTuple):
    """One input, wait or mark. It is stored as a list."""

    offset: int
    at: float
    kind: str
    text: str
    outcome: str = ""
    failed: bool = False
    seconds: float = 0.0
    """How long it had taken by `at`."""


@dataclass
class _Awaited:
    number: int
    event: PaneEvent
    typed: str
    prompt: str
    """The cursor's row up to the cursor."""
    column: int
    output: bytes = b""
    is_last: bool = True
    """Nothing has been typed since."""


class EventLog:
    """Records one pane's events."""

    def __init__(self, terminal: Terminal, store: Store) -> None:
        self._terminal = terminal
        self._log = StoredLog(store.table("past events", Any), store.table("past events first", int), terminal.id)
        self._awaited: list[_Awaited] = []
        self._unsubscribe: Callable[[], None] | None = None

    def all(self) -> list[PaneEvent]:
        return [PaneEvent(*row) for row in self._log.rows()]

    def add(self, kind: str, text: str, outcome: str = "", failed: bool = False, seconds: float = 0.0) -> None:
        if not self._terminal.released:
            event = PaneEvent(self._terminal.offset, time.time(), kind, text[:_TEXT_KEPT], outcome, failed, seconds)
            self._log.append(event)
            if len(self._log) > _EVENTS_KEPT:
                self._log.drop(1)

    def typed(self, data: bytes, *, hidden: bool) -> None:
        """`hidden` is for a terminal that is known not to show its input."""
        if self._awaited:
            self._awaited[-1].is_last = False
        if hidden:
            self.add("input", _NOT_SHOWN)
            return
        typed = data[:_TEXT_AWAITED].decode(errors="ignore").replace("\x1b[200~", "").replace("\x1b[201~", "")
        label = _label(typed, "")
        self.add("input", label)
        if _NOT_SHOWN in label and not self._terminal.released:
            number, screen = self._log.end - 1, self._terminal.screen
            x, y = screen.cursor.x, screen.cursor.y
            awaited = _Awaited(number, self._log[number], typed, screen.text(y, y)[:x], x)
            self._awaited = [*self._awaited[1 - _INPUTS_AWAITED :], awaited]
            self._unsubscribe = self._unsubscribe or self._terminal.output.subscribe(self._on_output)

    def forget(self) -> None:
        self._awaited = []
        self._log.forget()

    def _on_output(self, output: Output) -> None:
        self._awaited = [awaited for awaited in self._awaited if self._goes_on(awaited, output.data)]
        if not self._awaited and self._unsubscribe:
            self._unsubscribe()
            self._unsubscribe = None

    def _goes_on(self, awaited: _Awaited, data: bytes) -> bool:
        if time.time() - awaited.event.at > _ECHO_SECONDS:
            return False
        awaited.output += data[: _ECHO_BYTES - len(awaited.output)]
        is_drawn = awaited.is_last and self._is_before_cursor(awaited)
        label = awaited.typed if is_drawn else _label(awaited.typed, awaited.output.decode(errors="ignore"))
        if label[:_TEXT_KEPT] != awaited.event.text:
            awaited.event = self._log[awaited.number] = awaited.event._replace(text=label[:_TEXT_KEPT])
        return not is_drawn and _NOT_SHOWN in label and len(awaited.output) < _ECHO_BYTES

    def _is_before_cursor(self, awaited: _Awaited) -> bool:
        """However a line editor has drawn it."""
        if not awaited.typed.isprintable():
            return False
        screen = self._terminal.screen
        rows, column = divmod(awaited.column + text_width(awaited.typed), screen.cols)
        if screen.cursor.x % screen.cols != column:
            return False
        shown = screen.text(max(screen.cursor.y - rows, 0), screen.cursor.y)
        return "".join(shown.split()).startswith("".join((awaited.prompt + awaited.typed).split()))


def _label(typed: str, output: str) -> str:
    """The keys by name, and each line's text if that is the whole of that line of the output."""
    words: list[str] = []
    lines = (re.sub(_SEQUENCE, "", line) for line in re.split(_LINE_END, output)[:-1])
    shown = next(lines, "")
    for piece in filter(None, re.split(f"({_SEQUENCE})", typed)):
        if piece in _KEY_NAMES:
            words.append(f"<{_KEY_NAMES[piece]}>")
            if _KEY_NAMES[piece] == "Enter":
                shown = next(lines, "")
        elif shown == piece:
            words.append(piece)
        elif words[-1:] != [_NOT_SHOWN]:
            words.append(_NOT_SHOWN)
    return " ".join(words)
