"""From the bytes that a terminal sends to keys, mouse events, pastes and reports. No I/O.

Input may be cut anywhere. An unfinished sequence is held back; as Escape is both a key and the start of a sequence,
the caller must call `expire` if `waiting` is still true after a while.
"""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from shimux_core.keys import Key, Mod, Mouse
from shimux_core.keys.paste import PASTE_END, PASTE_START

UNKNOWN = Key("Unknown")
APPLICATION_ESCAPE = b"\x1bO["
"""The Escape key, from a terminal with the feature `appesc`."""
_MAX_SEQUENCE = 128
_MAX_REPORT = 1 << 24


class Text(NamedTuple):
    """Printable ASCII: one key for each byte."""

    data: bytes


class Press(NamedTuple):
    """One key, with the bytes that the terminal sent for it."""

    key: Key
    data: bytes


class Click(NamedTuple):
    """One mouse report: a press, release, motion or wheel step."""

    mouse: Mouse
    data: bytes


class Paste(NamedTuple):
    """A piece of a bracketed paste. Each bracket is a piece of its own."""

    data: bytes


class Report(NamedTuple):
    """A terminal's reply to a query, or an event that it reports."""

    kind: str
    """focus, theme, version, attributes, foreground, background or clipboard."""
    value: str
    data: bytes


Input = Text | Press | Click | Paste | Report

_LETTERS = dict(zip("ABCDHFPQRS", ("Up", "Down", "Right", "Left", "Home", "End", "F1", "F2", "F3", "F4"), strict=True))
_NUMBERS = {1: "Home", 2: "IC", 3: "DC", 4: "End", 5: "PPage", 6: "NPage", 7: "Home", 8: "End"}
_NUMBERS |= {number: f"F{n}" for n, number in enumerate((11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24), 1)}
_KEYPAD = {"M": "KPEnter"} | {chr(ord(character) + 0x40): f"KP{character}" for character in "*+-./0123456789"}
_KITTY_KEYPAD = dict(zip(range(57399, 57415), [*(f"KP{c}" for c in "0123456789./*-+"), "KPEnter"], strict=True))
_RXVT_ENDS = {"~": Mod.NONE, "$": Mod.SHIFT, "^": Mod.CTRL, "@": Mod.CTRL | Mod.SHIFT}
_REPORTS = {
    b"\x1b[I": ("focus", "in"),
    b"\x1b[O": ("focus", "out"),
    b"\x1b[?997;1n": ("theme", "dark"),
    b"\x1b[?997;2n": ("theme", "light"),
}
_STRING_REPORTS = {
    b"\x1bP>|": "version",
    b"\x1b]10;": "foreground",
    b"\x1b]11;": "background",
    b"\x1b]52;": "clipboard",
}
_STRING_STARTS = (*_STRING_REPORTS, b"\x1b]4;", b"\x1b_Gi=")

_TEXT = re.compile(rb"[ -~]+")
_CSI = re.compile(rb"\x1b\[(?:[0-9]+\$|\[[A-E]|(?!\[)[0-?]*[ -/]*[@-~])")
_CSI_START = re.compile(rb"\x1b\[(?:\[|[0-?]*[ -/]*)")
_SS3 = re.compile(rb"\x1bO[0-9;]*[A-Za-z]")
_SS3_START = re.compile(rb"\x1bO[0-9;]*")
_STRING_END = re.compile(rb"\x07|\x1b\\")


class _Unfinished(Exception):
    pass


class InputDecoder:
    """Incremental decoder of a terminal's input bytes."""

    def __init__(self, pasting: bool = False) -> None:
        self.user_keys: Mapping[bytes, Key] = {}
        """Sequences that go before the usual ones."""
        self._held = b""
        self._pasting = pasting

    @property
    def waiting(self) -> bool:
        return bool(self._held) and not self._pasting

    @property
    def ambiguous(self) -> bool:
        """Whether the buffered bytes could be complete keys. If not, they were split in transit: wait longer."""
        return self._held.startswith(b"\x1b") and len(self._held.lstrip(b"\x1b")) <= 1

    def feed(self, data: bytes) -> list[Input]:
        return self._decode(self._held + data, final=False)

    def expire(self) -> list[Input]:
        """Takes what is held back as it stands."""
        return self._decode(self._held, final=True)

    def _decode(self, data: bytes, final: bool) -> list[Input]:
        inputs: list[Input] = []
        at = 0
        try:
            while at < len(data):
                found, at = self._pasted(data, at) if self._pasting else self._next(data, at, final)
                inputs.append(found)
        except _Unfinished:
            pass
        self._held = data[at:]
        return inputs

    def _pasted(self, data: bytes, at: int) -> tuple[Input, int]:
        end = data.find(PASTE_END, at)
        if end == at:
            self._pasting = False
            return Paste(PASTE_END), at + len(PASTE_END)
        if end < 0:
            end = data.rfind(b"\x1b", at)
            end = end if end >= 0 and PASTE_END.startswith(data[end:]) else len(data)
        if end == at:
            raise _Unfinished
        return Paste(data[at:end]), end

    def _next(self, data: bytes, at: int, final: bool) -> tuple[Input, int]:
        for sequence, key in self.user_keys.items():
            if data.startswith(sequence, at):
                return Press(key, sequence), at + len(sequence)
            if not final and len(data) - at < len(sequence) and sequence.startswith(data[at:]):
                raise _Unfinished
        if text := _TEXT.match(data, at):
            return Text(text[0]), text.end()
        if data[at] != 0x1B:
            return _character(data, at, final)
        if sequence_found := _sequence(data, at, final):
            self._pasting = isinstance(sequence_found[0], Paste)
            return sequence_found
        if at + 1 < len(data):
            # Escape before a key is Meta.
            following = _sequence(data, at + 1, final) if data[at + 1] == 0x1B else None
            found, end = following or _character(data, at + 1, final)
            if isinstance(found, Press) and found.key != UNKNOWN and not found.key.mods & Mod.META:
                return Press(Key(found.key.code, found.key.mods | Mod.META), data[at:end]), end
        return Press(Key("\x1b"), b"\x1b"), at + 1


def _character(data: bytes, at: int, final: bool) -> tuple[Press, int]:
    byte = data[at]
    if byte < 0x80:
        return Press(_ascii_key(byte), data[at : at + 1]), at + 1
    length = 2 if byte < 0xE0 else 3 if byte < 0xF0 else 4
    piece = data[at : at + length]
    try:
        return Press(Key(piece.decode()), piece), at + length
    except UnicodeDecodeError as error:
        if not final and error.reason == "unexpected end of data":
            raise _Unfinished from None
        return Press(UNKNOWN, piece[:1]), at + 1


def _ascii_key(byte: int) -> Key:
    if byte == 0x7F:
        return Key("BSpace")
    if byte >= 0x20 or byte in b"\r\t\x1b":
        return Key(chr(byte))
    return Key(chr(byte + 0x40).lower() if byte else " ", Mod.CTRL)


def _sequence(data: bytes, at: int, final: bool) -> tuple[Input, int] | None:
    """The escape sequence that starts here; None if this Escape starts none."""
    head = data[at : at + _MAX_SEQUENCE]
    unfinished = False
    if head.startswith(b"\x1b[M"):
        if len(head) >= 6:
            return _mouse(head[3] - 32, head[4] - 32, head[5] - 32, False, head[:6]), at + 6
        unfinished = True
    elif head.startswith(APPLICATION_ESCAPE):
        return Press(Key("\x1b"), APPLICATION_ESCAPE), at + len(APPLICATION_ESCAPE)
    elif match := _CSI.match(head) or _SS3.match(head):
        return _meaning(match[0]), at + match.end()
    elif head.startswith(_STRING_STARTS):
        if end := _STRING_END.search(data, at):
            return _string(data[at : end.start()], data[at : end.end()]), end.end()
        unfinished = len(data) - at < _MAX_REPORT
    elif len(head) < _MAX_SEQUENCE:
        begun = _CSI_START.fullmatch(head) or _SS3_START.fullmatch(head)
        unfinished = bool(begun) or any(start.startswith(head) for start in _STRING_STARTS)
    if unfinished and not final:
        raise _Unfinished
    return None


def _string(body: bytes, whole: bytes) -> Input:
    for start, kind in _STRING_REPORTS.items():
        if body.startswith(start):
            return Report(kind, body[len(start) :].decode(errors="replace").rpartition(";")[2], whole)
    return Press(UNKNOWN, whole)


def _meaning(sequence: bytes) -> Input:
    if sequence == PASTE_START:
        return Paste(sequence)
    if sequence in _REPORTS:
        return Report(*_REPORTS[sequence], sequence)
    if sequence.startswith(b"\x1b[?") and sequence.endswith(b"c"):
        return Report("attributes", sequence[3:-1].decode(), sequence)
    if match := re.fullmatch(rb"\x1b\[<(\d+);(\d+);(\d+)([Mm])", sequence):
        return _mouse(int(match[1]), int(match[2]), int(match[3]), match[4] == b"m", sequence)
    return Press(_function_key(sequence.decode()) or UNKNOWN, sequence)


def _mouse(code: int, column: int, row: int, released: bool, data: bytes) -> Input:
    if not 0 <= code < 192 or column < 1 or row < 1:
        return Press(UNKNOWN, data)
    low, group = code & 3, code >> 6
    button = group * 4 + low if group else (low + 1) % 4
    action: Literal["press", "release", "move"] = "move" if code & 32 else "press"
    if released or (action == "press" and not button):
        action = "release"
    return Click(Mouse(action, button, column - 1, row - 1, Mod(code >> 2 & 7)), data)


def _function_key(sequence: str) -> Key | None:
    opener, body, end = sequence[1], sequence[2:-1], sequence[-1]
    if body == "[":
        return Key(f"F{ord(end) - ord('@')}")
    if not re.fullmatch(r"[0-9:;]*", body):
        return None
    numbers = [int(part.partition(":")[0] or 1) for part in body.split(";")]
    mods = _modifiers(numbers[1] if len(numbers) > 1 else numbers[0] if opener == "O" else 1)
    if end in _LETTERS:
        return Key(_LETTERS[end], mods) if opener == "O" or numbers[0] == 1 else None
    if end in "abcd" and not body:
        return Key(_LETTERS[end.upper()], Mod.CTRL if opener == "O" else Mod.SHIFT)
    if opener == "O":
        return Key(_KEYPAD[end], mods) if end in _KEYPAD else None
    if end == "Z":
        return Key("BTab", mods & ~Mod.SHIFT)
    if end == "u" and body:
        return _extended_key(numbers[0], mods)
    if end == "~" and numbers[0] == 27 and len(numbers) == 3:
        return _extended_key(numbers[2], mods)
    if end in _RXVT_ENDS and body and numbers[0] in _NUMBERS:
        return Key(_NUMBERS[numbers[0]], mods | _RXVT_ENDS[end])
    return None


def _modifiers(parameter: int) -> Mod:
    """xterm's fourth bit is the Meta key proper. The higher ones are locks."""
    bits = max(0, parameter - 1)
    return Mod(bits & 7) | (Mod.META if bits & 8 else Mod.NONE)


def _extended_key(code: int, mods: Mod) -> Key | None:
    if code in _KITTY_KEYPAD:
        return Key(_KITTY_KEYPAD[code], mods)
    if code in (8, 127):
        return Key("BSpace", mods)
    if code == 9 and mods & Mod.SHIFT:
        return Key("BTab", mods & ~Mod.SHIFT)
    if code > 0x10FFFF or 0xD800 <= code <= 0xF8FF:
        return None
    character = chr(code)
    if character > " " and mods & Mod.SHIFT and not mods & Mod.CTRL:
        # The character itself says that Shift was held.
        return Key(character.upper() if character.isascii() else character, mods & ~Mod.SHIFT)
    return Key(character, mods)
