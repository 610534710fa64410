"""The latest inputs, waits and marks of a pane, for its trace page.

Typed text may be a password, and the terminal's echo flag cannot rule that out: it may change before the program
reads, and says nothing behind ssh. So text is stored only once the output has shown it as an echo does: before
going on to another line or screen. What follows may well hold a password's word, as "postgres=#" does.
"""

from __future__ import annotations

import re
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from shimux_core.activity.past import StoredLog

if TYPE_CHECKING:
    from collections.abc import Callable

    from shimux_core.base.store import Store
    from shimux_core.terminal import Output, Terminal

_EVENTS_KEPT = 500
_TEXT_KEPT = 200
_INPUTS_AWAITED = 8
_ECHO_BYTES = 8192
_ECHO_SECONDS = 5.0
_SHORT = 4
"""A text shorter than this turns up by chance, so it counts as shown only at the very start of the output."""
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
    output: bytes = b""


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
        if hidden:
            self.add("input", _NOT_SHOWN)
            return
        typed = data[:_TEXT_KEPT].decode(errors="ignore").replace("\x1b[200~", "").replace("\x1b[201~", "")
        label = _label(typed, "")
        self.add("input", label)
        if _NOT_SHOWN in label and not self._terminal.released:
            number = self._log.end - 1
            self._awaited = [*self._awaited[1 - _INPUTS_AWAITED :], _Awaited(number, self._log[number], typed)]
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
        label = _label(awaited.typed, awaited.output.decode(errors="ignore"))
        if label != awaited.event.text:
            awaited.event = self._log[awaited.number] = awaited.event._replace(text=label)
        return _NOT_SHOWN in label and len(awaited.output) < _ECHO_BYTES


def _label(typed: str, output: str) -> str:
    """The keys by name, and as much of each line's text as that line of the output shows."""
    words: list[str] = []
    lines = (re.sub(_SEQUENCE, "", line) for line in re.split(_LINE_END, output))
    shown = next(lines)
    for piece in filter(None, re.split(f"({_SEQUENCE})", typed)):
        if piece in _KEY_NAMES:
            words.append(f"<{_KEY_NAMES[piece]}>")
            if _KEY_NAMES[piece] == "Enter":
                shown = next(lines, "")
        elif shown.startswith(piece) or (len(piece) >= _SHORT and piece in shown):
            words.append(piece)
        elif words[-1:] != [_NOT_SHOWN]:
            words.append(_NOT_SHOWN)
    return " ".join(words)
