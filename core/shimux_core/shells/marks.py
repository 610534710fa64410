"""The marks that the hooks print: `ESC ] 133 ; KIND [; STATUS] ; shimux=TOKEN[.SERIAL] [; KEY=VALUE]... BEL`.

`C` comes before a command's output and `D` after it, as in OSC 133. `S` is ours and says where the shell is, in `at`:
`prompt`, `continuation` (it asks for the rest of a command), `end` (of the output, where `D` cannot be printed in time)
`unmarked` (this shell has no hooks) or `ready` (it reads a script of `exec` from the terminal). There is no `A`,
because terminals move the cursor for it.

The token tells this shell's marks from those in a displayed log or from another machine; the serial counts prompts, and
tells them from a replay of the pane's own output. Running shells outlive upgrades, so the format may only grow.
"""

import re

from shimux_core.base.records import NamedTuple

PREFIX = b"\x1b]133;"
_MAX_MARK_BYTES = 32 * 1024


class Mark(NamedTuple):
    """One OSC 133 sequence from our hooks, with its place in the journal."""

    kind: str
    """`C`, `D`, or the `at` of an `S`."""
    start: int
    end: int
    serial: int | None
    status: int | None
    fields: dict[str, str]

    def text(self, key: str) -> str | None:
        """A field that is percent-encoded."""
        value = self.fields.get(key)
        if value is None or "%" not in value:
            return value
        head, *escaped = value.encode(errors="surrogateescape").split(b"%")
        try:
            data = head + b"".join([bytes([int(part[:2], 16)]) + part[2:] for part in escaped])
        except ValueError:
            return value
        return data.decode(errors="surrogateescape")


class MarkScanner:
    """Finds one shell's marks in output that is cut anywhere."""

    def __init__(self, token: str, offset: int) -> None:
        self.offset = offset
        """Where the next byte belongs in the journal."""
        self.token = token
        self._held = b""

    def feed(self, data: bytes) -> list[Mark]:
        self.offset += len(data)
        if self._held:
            data, self._held = self._held + data, b""
        # Searching for one byte is many times faster than for several.
        if b"\x1b" not in data:
            return []
        base, marks, position = self.offset - len(data), [], 0
        if not (self.token and self.token.encode() in data):
            # Other programs' marks may come by the thousand. Only an unfinished one can still be ours.
            position = max(data.rfind(PREFIX), 0) if b"]" in data else 0
        while b"]" in data and (start := data.find(PREFIX, position)) >= 0:
            position = start + len(PREFIX)
            limit = data.find(b"\x1b", position, start + _MAX_MARK_BYTES)
            end = data.find(b"\a", position, start + _MAX_MARK_BYTES if limit < 0 else limit)
            if end >= 0:
                if mark := self._parse(data[position:end], base + start, base + end + 1):
                    marks.append(mark)
            elif limit < 0 and len(data) - start < _MAX_MARK_BYTES:
                self._held = data[start:]
                return marks
        last = data.rfind(b"\x1b", -len(PREFIX))
        if last >= 0 and PREFIX.startswith(data[last:]):
            self._held = data[last:]
        return marks

    def _parse(self, body: bytes, start: int, end: int) -> Mark | None:
        kind, *parts = body.decode(errors="surrogateescape").split(";")
        fields = {key: value for key, _, value in (part.partition("=") for part in parts)}
        token, _, serial = fields.get("shimux", "").partition(".")
        if not token or token != self.token:
            return None
        return Mark(fields.get("at", kind), start, end, _number(serial), _number(parts[0]), fields)


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def find_script_mark(data: bytes) -> tuple[int, int] | None:
    """The start and end of the first whole mark that a script of `exec` printed, for `pipe-pane` to leave out."""
    mark = re.search(rb"\x1b\]133;[CDS][;\d]*;shimux=[\w.]+;guest=1[^\x07\x1b]*\x07", data) if PREFIX in data else None
    return mark.span() if mark else None
