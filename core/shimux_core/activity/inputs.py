"""What was typed into a pane, as far as waits and `is-typing` need to know it. No I/O."""

import re
import time
from typing import Literal

from shimux_core.base.records import dataclass
from shimux_core.base.store import transient
from shimux_core.keys.paste import PASTE_END, PASTE_START
from shimux_core.screen.widths import text_width

Echoer = Literal["terminal", "shell", "program", "nobody"]
"""Who shows typed text: the kernel, a shell with hooks, perhaps a program in raw mode, or nobody (a password)."""

_BURST_SECONDS = 0.25
_BURST_OUTPUT = 64 * 1024
_STORED_TEXT = 2048
_EARLIER_TEXT = 512
_REMEMBERED_TEXT = 1 << 20
_PASTE_START, _PASTE_END = PASTE_START.decode(), PASTE_END.decode()
_PASTE = f"(?s){re.escape(_PASTE_START)}.*?{re.escape(_PASTE_END)}"
_SEQUENCE = r"\x1b(?:\[M...|\[[0-?]*[ -/]*[@-~]|O.|[^\x1b])?"


@dataclass
class LastInput:
    """The stored record of a pane's latest input, by which a wait tells new output from old and from echo."""

    offset: int = 0
    """Where the output stood. A wait matches only what comes after."""
    at: float = 0.0
    submitted_at: int | None = None
    """Where the output stood at the last Enter."""
    typed_ahead: bool = False
    """More was typed than the shell's prompt was asking for, so another command may follow the present one."""
    on_alternate: bool = False
    echo_from: int = 0
    """Where the output stood when the burst began: the inputs that follow each other closely or make up one line."""
    column: int = 0
    echoer: Echoer = "nobody"
    text: str = ""
    """The end of the burst's text, with a newline for every key that is not text."""
    earlier: str = ""
    """Text from before the burst, which a line editor may be yet to show."""
    fresh: int = 0
    """How much of the burst's text came with the last input."""
    interrupted_at: int | None = None
    """Where the output stood at the last Ctrl-C."""
    line: Literal["entered", "plain", "edited", "interrupted"] = "entered"
    """What has followed the last Enter: nothing, only text, other keys too, or any of these and then Ctrl-C."""
    line_at: int = 0
    """Where the output stood at the last of those keys, other than those that end a program."""
    draft: bool = False
    draft_on_alternate: bool = False
    draft_serial: int = 0
    person_at: float = 0.0
    program_from: int = 0
    """Where the output stood when the pane's program was started."""
    drawn_rows: int = 0
    """If a line editor had drawn the text before our Enter: at most how many rows it takes."""
    drawn_at: int = 0
    """Where the output stood at that Enter."""
    editor_pastes: bool = False
    """That editor had bracketed paste on."""
    whole_text: str = transient(default="")
    pasted_lines: int = transient(default=0)
    """The line ends inside the last input, of which `text` does not keep those of blank lines."""
    prompt: str = transient(default="")
    """The row at which a line editor other than a shell's with hooks was typed to."""
    row: int | None = transient(default=None)
    """The number of that row, counting those that have scrolled."""
    last_prompt: str = ""
    """The latest such row that looked like a prompt, until the next input to a shell with hooks."""

    @property
    def burst(self) -> str:
        return self.whole_text or self.text

    def note(self, typed: str, offset: int, column: int, echoer: Echoer, *, already_shown: bool = False) -> None:
        now, burst = time.time(), self.burst
        same_line = bool(burst) and not burst.endswith("\n")
        follows = same_line or (now - self.at < _BURST_SECONDS and echoer == self.echoer and not self.drawn_rows)
        if already_shown or not follows or offset - self.echo_from > _BURST_OUTPUT or len(burst) > _STORED_TEXT:
            self.earlier = f"{self.earlier}\n{burst[-_EARLIER_TEXT:]}"[-_EARLIER_TEXT:]
            self.echo_from, self.column, self.echoer, burst = offset, column, echoer, ""
        text = _as_text(typed[-_REMEMBERED_TEXT:])
        # Anywhere but at a shell's prompt, a person's line may be a password on its way to another machine.
        if echoer == "nobody" or (already_shown and echoer != "shell"):
            text = ""
        elif already_shown:
            self.earlier, text = f"{self.earlier}\n{text}"[-_EARLIER_TEXT:], ""
        self.whole_text = burst + text
        self.text = self.whole_text[-_STORED_TEXT:]
        self.fresh, self.pasted_lines = len(text), _line_ends(typed) - typed.endswith(("\n", "\r"))
        self._note_keys(typed, offset, echoer)
        self.offset, self.at, self.drawn_rows = offset, now, 0

    def note_drawn(self, offset: int, cols: int, editor_pastes: bool) -> None:
        """The text stands at the cursor, and its Enter is about to be sent."""
        room = max(cols - self.column - 1, 1)
        self.drawn_rows = 1 + self.pasted_lines + sum(text_width(line) // room for line in self.burst.split("\n"))
        self.offset = self.submitted_at = self.drawn_at = offset
        self.editor_pastes = editor_pastes

    def _note_keys(self, typed: str, offset: int, echoer: Echoer) -> None:
        keys = re.sub(_PASTE, "\0", typed) if _PASTE_START in typed else typed
        if enters := _line_ends(keys):
            self.typed_ahead = enters > 1 or echoer != "shell" or self.submitted_at == offset
            self.submitted_at = offset
        if "\x03" in keys:
            self.interrupted_at = offset
        rest = keys[max(keys.rfind("\r"), keys.rfind("\n")) + 1 :]
        if enters:
            self.line = "entered"
        # Ctrl-D, Ctrl-Z and Ctrl-\ end or stop a program, and put nothing on a line.
        if rest.strip("\x03\x04\x1a\x1c"):
            self.line, self.line_at = "plain" if rest.isprintable() and self.line != "edited" else "edited", offset
        if rest.endswith("\x03") and self.line != "entered":
            self.line = "interrupted"


def _line_ends(text: str) -> int:
    """Looking for a character is much quicker than counting it, and a long paste has only one of the two."""
    return sum(text.count(end) for end in "\r\n" if end in text)


def _as_text(typed: str) -> str:
    if typed.removesuffix("\r").isprintable():
        return typed.replace("\r", "\n")
    typed = typed.replace(_PASTE_START, "").replace(_PASTE_END, "")
    if "\x1b" not in typed:
        return re.sub(r"[\x00-\x1f\x7f]+", "\n", typed)
    return re.sub(rf"(?s)(?:{_SEQUENCE}|[\x00-\x1f\x7f])+", "\n", typed)


class Draft:
    """Guesses from a person's keys whether their line is empty. In doubt it is not: only Enter or Ctrl-C is sure."""

    def __init__(self, *, unknown: bool = False) -> None:
        self._text = ""
        self._unknown = unknown
        """The line may hold text that was not typed: it was recalled or completed."""
        self._moved = False
        self._pasting = False

    def __bool__(self) -> bool:
        return self._unknown or bool(self._text)

    def feed(self, typed: str) -> str | None:
        """Returns the last line that these keys submitted, if any."""
        submitted = None
        for key in re.findall(rf"(?s){_SEQUENCE}|[\x00-\x1f\x7f]|[^\x00-\x1f\x7f]+", typed):
            key = _legacy(key)
            if key in (_PASTE_START, _PASTE_END):
                self._pasting = key == _PASTE_START
            elif self._pasting or (key[:1] >= " " and key != "\x7f"):
                self._add(key)
            elif key in ("\r", "\n", "\x1bOM"):
                submitted = self._text
                self._clear()
            else:
                self._edit(key)
        return submitted

    def _add(self, text: str) -> None:
        if len(self._text) < _STORED_TEXT:
            self._text += text
        else:
            self._unknown = True

    def _clear(self) -> None:
        self._text, self._unknown, self._moved = "", False, False

    def _edit(self, key: str) -> None:
        if key == "\x03" or (key == "\x15" and not self._moved):
            self._clear()
        elif key in ("\x1b[A", "\x1bOA", "\x10", "\x12", "\x19", "\x1b.") or (key == "\t" and self):
            self._unknown = True
        elif key in ("\x1b[D", "\x1bOD", "\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[1;5D", "\x01", "\x02", "\x1bb"):
            self._moved = bool(self)
        elif key in ("\x7f", "\x08") and not self._moved:
            self._text = self._text[:-1]
        elif key == "\x17" and not self._moved:
            self._text = self._text.rstrip().rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")


def _legacy(key: str) -> str:
    """A key in one of the extended encodings, as a plain terminal would send it."""
    if not key.startswith("\x1b[") or not key.endswith(("u", "~")):
        return key
    if match := re.fullmatch(r"\x1b\[27;(\d{1,3});(\d{1,6})~", key):
        modifiers, code = int(match[1]), int(match[2])
    elif match := re.fullmatch(r"\x1b\[(\d{1,6})[\d:]*(?:;(\d{1,3})(?::[12])?)?(?:;[\d:]*)?u", key):
        modifiers, code = int(match[2] or 1), int(match[1])
    else:
        return key
    if 0xE000 <= code <= 0xF8FF:
        return ""
    if code == 13 and modifiers > 1:
        return " "
    return chr(code & 0x1F) if (modifiers - 1) & 4 and 96 < code < 123 else chr(code)
