"""Acts on the sequences that touch no cell: titles, colors, the clipboard and notifications."""

import binascii
import re

from shimux_core.screen import reports
from shimux_core.screen.palette import palette_index, parse_color
from shimux_core.screen.protocol import (
    Clipboard,
    ClipboardQuery,
    Event,
    Notification,
    Reply,
    Title,
    WindowName,
    WorkingDirectory,
)
from shimux_core.screen.state import GIVEN, State

STACK_DEPTH = 10
MAX_TEXT = 4096
"""Of a title, a directory or a notification."""


class Requests:
    """Handles what a program asks of its terminal besides drawing, for every engine, and collects the events."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.events: list[Event] = []

    def string(self, kind: str, body: bytes, terminator: bytes) -> None:
        """`kind` is the character after ESC."""
        if kind == "]":
            self._osc(body, b"\x07" if terminator == b"\x07" else b"\x1b\\")
        elif kind == "k":
            self.events.append(WindowName(_text(body)))
        elif kind == "_" and not body.startswith(b"G"):
            self._set_title(_text(body))

    def push_title(self) -> None:
        self.state.titles = [*self.state.titles, self.state.title_to_push][-STACK_DEPTH:]

    def pop_title(self) -> None:
        if self.state.titles:
            self._set_title(self.state.titles.pop())

    def replace_titles(self, titles: list[bytes | int]) -> None:
        """The last that was shown, the current one, and the stack. A number is a place among those there are now."""
        state = self.state
        known = [None, *state.titles, state.title_to_push]
        shown, current, *state.titles = (known[one] if isinstance(one, int) else _text(one) for one in titles)
        if shown is not None:
            self._set_title(shown)
        if current is None:
            self._set_title(None)

    def reply(self, answer: str | None) -> None:
        if answer:
            self.events.append(Reply(answer.encode()))

    def _osc(self, body: bytes, terminator: bytes) -> None:
        code, _, rest = body.partition(b";")
        colors = self.state.colors
        match code:
            case b"0" | b"2":
                self._set_title(_text(rest))
            case b"7":
                self.state.working_directory = _text(rest)
                self.events.append(WorkingDirectory(self.state.working_directory))
            case b"4":
                arguments = _text(rest).split(";")
                for number, value in zip(arguments[::2], arguments[1::2], strict=False):
                    if (index := palette_index(number)) is not None:
                        self._color(f"4;{index}", value, terminator)
            case b"10" | b"11" | b"12":
                # Each further argument is for the next number.
                for index, value in zip(range(int(code), 13), _text(rest).split(";"), strict=False):
                    self._color(str(index), value, terminator)
            case b"104" if rest:
                for number in _text(rest).split(";"):
                    colors.pop(f"4;{palette_index(number)}", None)
            case b"104":
                self.state.colors = {name: value for name, value in colors.items() if not name.startswith("4;")}
            case b"110" | b"111" | b"112":
                colors.pop(code[1:].decode(), None)
            case b"52":
                self._clipboard(rest.partition(b";")[2], terminator)
            # With a number first, OSC 9 is one of ConEmu's commands, such as a progress report.
            case b"9" if rest and not rest.partition(b";")[0].isdigit():
                self.events.append(Notification("", _text(rest)))
            case b"777" if rest.startswith(b"notify;"):
                title, _, text = _text(rest[7:]).partition(";")
                self.events.append(Notification(title, text))

    def _color(self, name: str, value: str, terminator: bytes) -> None:
        if value == "?":
            self.reply(reports.answer_color(name, self.state) + terminator.decode())
        elif color := parse_color(value):
            self.state.colors[name] = bytes(color).hex()

    def _clipboard(self, value: bytes, terminator: bytes) -> None:
        if value == b"?":
            self.events.append(ClipboardQuery(terminator))
            return
        try:
            data = binascii.a2b_base64(value, strict_mode=True)
        except binascii.Error:
            return
        if data:
            self.events.append(Clipboard(data))

    def _set_title(self, title: str | None) -> None:
        text = title and title.removeprefix(GIVEN)
        self.state.title, self.state.given_title = (text, None) if text == title else (None, text)
        if text is not None:
            self.events.append(Title(text))


def _text(data: bytes) -> str:
    """Without control characters: it may be written to a person's terminal."""
    text = data[:MAX_TEXT].decode(errors="replace")
    return text if text.isprintable() else re.sub(r"[\x00-\x1f\x7f-\x9f]", "", text)
