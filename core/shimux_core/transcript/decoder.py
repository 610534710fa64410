"""Decodes terminal output that is cut anywhere into text that ends with a whole character or sequence. No I/O."""

import codecs
import re

_MAX_HELD = 256
_UNFINISHED = re.compile(rb"\x1b(?:\[[0-?]{0,200}[ -/]{0,8}|\][^\x07\n]*|[PX^_k][^\n]*|[ -/]{0,8})\Z")


class OutputDecoder:
    """Of an unfinished string only the beginning is kept. `copy.copy` gives an independent decoder."""

    def __init__(self) -> None:
        self._character = self._sequence = b""
        self._sequence_bytes = 0

    def __copy__(self) -> "OutputDecoder":
        twin = OutputDecoder()
        twin._character, twin._sequence, twin._sequence_bytes = self._character, self._sequence, self._sequence_bytes
        return twin

    @property
    def pending_bytes(self) -> int:
        """How many of the last bytes begin a character or sequence that is not complete."""
        return self._sequence_bytes + len(self._character)

    def decode(self, data: bytes) -> str:
        data = self._character + self._complete_part(data)
        text, used = codecs.utf_8_decode(data, "replace", False)
        self._character = data[used:]
        return text

    def _complete_part(self, data: bytes) -> bytes:
        skipped = self._sequence_bytes - len(self._sequence)
        data, self._sequence, self._sequence_bytes = self._sequence + data, b"", 0
        last = data.rfind(b"\x1b")
        if last < 0 or not _UNFINISHED.match(data, last):
            return data
        self._sequence = data[last : last + _MAX_HELD]
        self._sequence_bytes = len(data) - last + (skipped if last == 0 else 0)
        return data[:last]
