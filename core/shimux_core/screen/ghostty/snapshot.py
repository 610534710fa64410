"""Reads libghostty-vt's snapshots, without the library.

They have two uses. Checkpoints hold them, and must open with another version of the library or none. And they
are the only bulk access to styled cells that is exact: the library's VT formatter drops hyperlinks and rows that
have only a background, and paints gaps in the style before them.

A snapshot is a series of records: the terminal; each screen with the pages that its visible rows lie on, oldest first;
then each screen's remaining history, newest page first. So a reader of recent rows can stop the encoder early.
"""

import struct
from collections.abc import Iterator

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.ghostty.page import SnapshotPage, read_link, read_style
from shimux_core.screen.grid import CURSOR_VISIBLE, INSERT, ORIGIN, WRAP, BufferDump, CursorState, GridDump
from shimux_core.screen.protocol import Row

MAIN, ALTERNATE = 0, 1
_TERMINAL, _SCREEN, _PAGE, _HISTORY = 1, 2, 3, 4
_ENVELOPE = b"GHOSTSNP\x01\x00"
"""The magic and version 1. The library promises no compatibility between versions, so any other is refused."""
_RECORD = struct.Struct("<HI4x")
_TERMINAL_HEADER = struct.Struct("<HH8xHH5xH16xQ56x")
_SCREEN_HEADER = struct.Struct("<HHQHHxB16s18x?")
_SAVED_CURSOR = struct.Struct("<HH16sB2x")
_MODE_BITS = {INSERT: 1, ORIGIN: 8, WRAP: 9, CURSOR_VISIBLE: 13}


class Snapshot:
    """An incremental reader of one libghostty-vt snapshot."""

    def __init__(self, data: bytes = b"") -> None:
        self.terminal = b""
        self._screens: dict[int, bytes] = {}
        self._pages: dict[int, list[bytes]] = {MAIN: [], ALTERNATE: []}
        """Newest first."""
        self._row_counts = [0, 0]
        self._screen, self._in_history = MAIN, False
        self._buffer = bytearray()
        self._skip = len(_ENVELOPE)
        self.take(data)

    def take(self, data: bytes) -> None:
        """Adds the next bytes. Raises ShimuxError if they are not of the version whose layout is known here."""
        self._buffer += data
        if not _ENVELOPE.startswith(self._buffer[: len(_ENVELOPE)]):
            raise ShimuxError(
                ErrorCode.BAD_CHECKPOINT, "a screen's snapshot is not in version 1 of libghostty's format"
            )
        for tag, payload in self._records():
            if tag == _TERMINAL:
                self.terminal = payload
            elif tag in (_SCREEN, _HISTORY):
                self._screen, self._in_history = payload[0], tag == _HISTORY
                self._screens.setdefault(self._screen, payload)
            elif tag == _PAGE:
                pages = self._pages[self._screen]
                pages.insert(len(pages) if self._in_history else 0, payload)
                self._row_counts[self._screen] += _row_count(payload)

    def has_rows(self, screen: int, count: int) -> bool:
        """Whether the last `count` rows of that screen have come."""
        if screen not in self._screens:
            return False
        visible_pages: int = _SCREEN_HEADER.unpack_from(self._screens[screen])[1]
        return len(self._pages[screen]) >= visible_pages and self._row_counts[screen] >= count

    @property
    def scroll_region(self) -> tuple[int, int]:
        top, bottom = _TERMINAL_HEADER.unpack_from(self.terminal)[2:4]
        return top, bottom

    @property
    def tab_stops(self) -> list[int]:
        cols = _TERMINAL_HEADER.unpack_from(self.terminal)[0]
        bits = self.terminal[_TERMINAL_HEADER.size :]
        return [x for x in range(cols) if bits[x // 8] >> x % 8 & 1]

    @property
    def history_size(self) -> int:
        size: int = _SCREEN_HEADER.unpack_from(self._screens[MAIN])[2]
        return size

    def rows(self, screen: int, back: int, count: int, known: dict[bytes, SnapshotPage] | None = None) -> list[Row]:
        """`count` rows, beginning `back` rows before the screen's end.

        `known` carries what was decoded from one call to the next.
        """
        rows: list[Row] = []
        used: dict[bytes, SnapshotPage] = {}
        after = back - count
        for payload in self._pages[screen]:
            size = _row_count(payload)
            if back > 0 and after < size:
                page = SnapshotPage.of(payload, known or {}, used)
                rows[:0] = page.rows(payload, max(size - back, 0), size - max(after, 0))
            back, after = back - size, after - size
        if known is not None:
            known.clear()
            known.update(used)
        return rows

    def grid_dump(self) -> GridDump:
        cols, rows, _, _, shown, bits = _TERMINAL_HEADER.unpack_from(self.terminal)
        modes = [mode for mode, bit in _MODE_BITS.items() if bits >> bit & 1]
        main = self._buffer_dump(MAIN, self._row_counts[MAIN], ORIGIN in modes)
        alternate = self._buffer_dump(ALTERNATE, rows, ORIGIN in modes) if shown == ALTERNATE else None
        return GridDump(cols, rows, main, alternate, self.scroll_region, self.tab_stops, modes)

    def _buffer_dump(self, screen: int, count: int, origin: bool) -> BufferDump:
        payload = self._screens[screen]
        _, _, _, x, y, flags, cursor_style, has_saved = _SCREEN_HEADER.unpack_from(payload)
        position, saved = _SCREEN_HEADER.size, None
        if has_saved:
            saved_x, saved_y, saved_style, saved_flags = _SAVED_CURSOR.unpack_from(payload, position)
            saved = CursorState(saved_x, saved_y, bool(saved_flags & 2), read_style(saved_style), bool(saved_flags & 4))
            position += _SAVED_CURSOR.size
        style = read_style(cursor_style)._replace(link=read_link(payload, position)[0])
        return BufferDump(self.rows(screen, count, count), CursorState(x, y, bool(flags & 1), style, origin), saved)

    def _records(self) -> Iterator[tuple[int, bytes]]:
        buffer, position = self._buffer, self._skip
        while len(buffer) >= position + _RECORD.size:
            tag, size = _RECORD.unpack_from(buffer, position)
            end = position + _RECORD.size + size
            if end > len(buffer):
                break
            yield tag, bytes(buffer[end - size : end])
            position = end
        self._skip = position


def _row_count(page: bytes) -> int:
    return page[2] | page[3] << 8
