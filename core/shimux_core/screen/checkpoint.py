"""The stored form of a screen: a line with its version and checksum, a line of JSON, and the grid's dump.

A dump is in whatever format its engine writes fastest. Each format has a reader here that needs no engine and yields a
`GridDump`, so the cost of changing engines is paid only by the restore that does it. A format that was once released
keeps its reader.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.compiled import DUMP_FORMAT
from shimux_core.screen.compiled.dump import read_dump
from shimux_core.screen.ghostty import SNAPSHOT_FORMAT
from shimux_core.screen.ghostty.snapshot import Snapshot
from shimux_core.screen.grid import BufferDump, CursorState, GridDump
from shimux_core.screen.protocol import Attr, Mark, Row, Run, Style, Tuning
from shimux_core.screen.scanner import Scanner
from shimux_core.screen.state import State

GRID_DUMP_FORMAT = "picture 1"
"""The stored name of the format that is a `GridDump` in JSON."""
_MAGIC = b"shimux screen 1"


class Checkpoint(NamedTuple):
    """All that is stored of a screen. In `state`, `scrolled_before` is the whole count."""

    dump_format: str
    dump: bytes
    history_limit: int
    state: State
    scanner: Scanner

    def to_bytes(self) -> bytes:
        return b"".join(self.slices(lambda: [self.dump]))

    def slices(self, dump: Callable[[], Iterable[bytes]]) -> Iterator[bytes]:
        """`to_bytes` with a dump that comes in slices. It is read twice; while it is summed, the slices are empty."""
        header = {
            "format": self.dump_format,
            "history_limit": self.history_limit,
            "state": vars(self.state),
            "pending": self.scanner.pending.decode("latin-1"),
            "overflowed": self.scanner.overflowed,
        }
        line = json.dumps(header).encode()
        checksum = zlib.crc32(line)
        for data in dump():
            checksum = zlib.crc32(data, checksum)
            yield b""
        yield b"%b %d\n%b\n" % (_MAGIC, checksum, line)
        yield from dump()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Checkpoint":
        first, line, dump = [*bytes(data).split(b"\n", 2), b"", b""][:3]
        if first != b"%b %d" % (_MAGIC, zlib.crc32(dump, zlib.crc32(line))):
            raise ShimuxError(ErrorCode.BAD_CHECKPOINT, "a screen's checkpoint is damaged, or from a later version")
        header = json.loads(line)
        state = State(**{name: value for name, value in header["state"].items() if name in State.__annotations__})
        for name in ("saved_cursor", "foreground", "background"):
            setattr(state, name, _tuple(getattr(state, name)))
        max_string, selector_widens, widths = state.tuning
        state.tuning = Tuning(max_string, selector_widens, tuple(widths))
        scanner = Scanner(header["pending"].encode("latin-1"), header["overflowed"])
        return cls(header["format"], dump, header["history_limit"], state, scanner)

    def grid_dump(self) -> GridDump:
        return _read_grid_dump(self.dump_format, self.dump)


def write_grid_dump(dump: GridDump) -> bytes:
    return json.dumps(dump, separators=(",", ":")).encode()


def _read_grid_dump(dump_format: str, dump: bytes) -> GridDump:
    if dump_format == GRID_DUMP_FORMAT:
        cols, rows, main, alternate, region, tab_stops, modes = json.loads(dump)
        return GridDump(
            cols, rows, _buffer_dump(main), alternate and _buffer_dump(alternate), _tuple(region), tab_stops, modes
        )
    if dump_format == DUMP_FORMAT:
        return read_dump(dump)
    if dump_format != SNAPSHOT_FORMAT:
        raise ShimuxError(ErrorCode.BAD_CHECKPOINT, f"a screen's checkpoint has the unknown format {dump_format!r}")
    return Snapshot(dump).grid_dump()


def _buffer_dump(stored: list[Any]) -> BufferDump:
    rows, cursor, saved = stored
    return BufferDump([_row(row) for row in rows], _cursor_state(cursor), saved and _cursor_state(saved))


def _row(stored: list[Any]) -> Row:
    runs, wrapped, erased, mark = stored[:4]
    return Row(tuple([Run(text, _style(style)) for text, style in runs]), wrapped, erased, Mark(mark))


def _cursor_state(stored: list[Any]) -> CursorState:
    x, y, pending_wrap, style, origin = stored
    return CursorState(x, y, pending_wrap, _style(style), origin)


def _style(stored: list[Any]) -> Style:
    fg, bg, attrs, underline_color, link = stored[:5]
    return Style(_tuple(fg), _tuple(bg), Attr(attrs), _tuple(underline_color), link)


def _tuple(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
