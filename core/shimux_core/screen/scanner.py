"""Cuts a program's output into what an engine draws and the rare sequences that need a decision.

One regular expression runs over each chunk, so text, colors and cursor movement cost no Python. An incomplete
sequence or character at the end of a chunk is held back: an engine never stops in the middle of one, and the held
bytes are all the parser state that a checkpoint needs.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_SEQUENCE = 1024 * 1024
"""A longer OSC, DCS or other string is ignored."""
_MAX_CSI = 256
_SPECIAL = re.compile(
    # The lookahead changes no match. It turns the common sequences away four times faster.
    rb"\x1b(?!\[[0-9;]*+[mHKA-DG]|\(B)"
    rb"(?:\[(?:[0-9;]*+(?:[Jcnthlg]|[ $!\"][pq]|(?<=[0-9]{4})b)|(?!\?25[hl])[<-?][0-9;]*+[ $]?[@-~])"
    rb"|[PX^_kc=>ZH]|\](?!8;)|[()*+][0-AC-~])"
)
_STRING_INTRODUCERS = b"]PX^_k"
_OSC_END = re.compile(rb"[\x07\x18\x1a\x1b]")
_STRING_END = rb"[\x18\x1a\x1b]"
_PASSTHROUGH_BODY = rb"(?:[^\x1b]++|\x1b\x1b)*+"
_INCOMPLETE = re.compile(rb"\x1b(?:\[[ -?]*+|[ -/]*+)\Z")


class Sequence(NamedTuple):
    """One escape sequence that the scanner found.

    `kind` is the character after ESC, and `body` the rest, without a string's terminator.
    """

    kind: str
    body: bytes
    terminator: bytes = b""


class Scanner:
    """Splits output into drawing data and the sequences that `Controls` handles."""

    def __init__(self, pending: bytes = b"", overflowed: bool = False) -> None:
        self.pending = bytearray(pending)
        self.overflowed = overflowed
        """The pending string passed the limit. Its middle is gone, and it will be ignored."""

    def scan(self, data: bytes) -> Iterator[bytes | Sequence]:
        if self.pending:
            if len(self.pending) > _MAX_CSI and self.pending[-1] != 0x1B and not _OSC_END.search(data):
                self.pending += data
                self._bound()
                return
            data = bytes(self.pending) + data
            self.pending.clear()
        position = 0
        if b"\x1b" in data:
            if self.overflowed and data.startswith(b"\x1b]8;"):
                data = b"\x1b]8?" + data[4:]
            while match := _SPECIAL.search(data, position):
                start, end = match.span()
                if start > position:
                    yield data[position:start]
                kind = data[start + 1]
                if kind not in _STRING_INTRODUCERS:
                    position = end
                    if end - start <= _MAX_CSI:
                        yield Sequence(chr(kind), data[start + 2 : end])
                    continue
                end = _string_end(data, start)
                if data[end : end + 2] in (b"", b"\x1b"):
                    self._hold(data[start:])
                    return
                terminator = b"\x1b\\" if data.startswith(b"\x1b\\", end) else data[end : end + 1].strip(b"\x1b")
                position = end + len(terminator)
                if not (self.overflowed or end - start > MAX_SEQUENCE or terminator in (b"\x18", b"\x1a")):
                    yield Sequence(chr(kind), data[start + 2 : end], terminator)
                self.overflowed = False
        end = _complete_length(data, position)
        if end > position:
            yield data[position:end]
        if end < len(data):
            self._hold(data[end:])

    def _hold(self, data: bytes) -> None:
        self.pending += data[:_MAX_CSI] if data[1:2] not in _STRING_INTRODUCERS else data
        self._bound()

    def _bound(self) -> None:
        if len(self.pending) > MAX_SEQUENCE:
            escapes = len(self.pending) - len(self.pending.rstrip(b"\x1b"))
            self.pending = self.pending[:8].rstrip(b"\x1b") + b"\x1b" * (escapes % 2)
            self.overflowed = True


def _string_end(data: bytes, start: int) -> int:
    """Where the body of the string that begins at `start` ends."""
    if data.startswith(b"\x1bPtmux;", start):
        body = re.compile(_PASSTHROUGH_BODY).match(data, start + 2)
        return body.end() if body else start + 2
    found = (_OSC_END if data[start + 1] == ord("]") else re.compile(_STRING_END)).search(data, start + 2)
    return found.start() if found else len(data)


def _complete_length(data: bytes, start: int) -> int:
    """Where an incomplete sequence, hyperlink or character begins at the end of the data; else its length."""
    size = len(data)
    escape = data.rfind(b"\x1b", start)
    if escape >= 0:
        opening = data.rfind(b"\x1b", start, escape) if escape == size - 1 else escape
        if opening >= 0 and data.startswith(b"\x1b]8;", opening):
            end = _string_end(data, opening)
            if end in (size, escape):
                return opening
        if _INCOMPLETE.match(data, escape):
            return escape
    for back in range(1, min(3, size - start) + 1):
        byte = data[-back]
        if byte < 0x80:
            break
        if byte >= 0xC0:
            return size - back if back < (2 if byte < 0xE0 else 3 if byte < 0xF0 else 4) else size
    return size
