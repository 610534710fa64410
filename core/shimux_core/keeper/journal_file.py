"""Writing a terminal's journal file. `protocol` gives its layout and `shimux_core.terminal.journal` reads it.

It is on disk, so that the system can take its pages back, and moves to memory if the disk fails it.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress

from shimux_core.keeper import descriptors
from shimux_core.keeper.protocol import CHECKPOINTS_AT, RING_AT, RING_BYTES, TICK, TICKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from shimux_core.keeper.archive import Archive, Parts

_TICK_SECONDS = 0.025


class JournalFile:
    """The writer of one terminal's output, timeline and checkpoints.

    A method that raises OSError has changed nothing that a reader sees, and can be called again.
    """

    def __init__(self, cols: int, rows: int, moved: Callable[[OSError], None]) -> None:
        self.end = 0
        self.ticks = 0
        self.checkpoint = (0, CHECKPOINTS_AT, 0)
        """Its offset in the output, and its position and size in the file."""
        self.size = (cols, rows)
        self.last_output_at = self._ticked_at = time.time()
        self.packed: tuple[Archive, int] | None = None
        """Where it is while it has no file of its own."""
        self._moved = moved
        self._on_disk = True
        try:
            self._fd = descriptors.disk_file()
        except OSError:
            self._on_disk = False
            self._fd = descriptors.memory_file()
        try:
            os.ftruncate(self.fd, CHECKPOINTS_AT)  # Finds out now if `ulimit -f` is in the way.
            self.tick()
        except OSError:
            self.close()
            raise

    @property
    def fd(self) -> int:
        """Its file, which is made again if it was packed."""
        if self.packed:
            try:
                self._unpack(*self.packed, on_disk=True)
            except OSError:
                self._unpack(*self.packed, on_disk=False)
        return self._fd

    def pack(self, archive: Archive) -> None:
        """Gives up its file, unless the archive cannot take it."""
        if not self.packed:
            with suppress(OSError):
                self.packed = (archive, archive.pack(self._fd, self._parts()))
                os.close(self._fd)

    def append(self, data: bytes) -> None:
        now = time.time()
        if abs(now - self._ticked_at) >= _TICK_SECONDS:
            self.tick()
        position = self.end % RING_BYTES
        room = RING_BYTES - position
        self._write(data[:room], RING_AT + position)
        if len(data) > room:
            self._write(data[room:], RING_AT)
        self.end += len(data)
        self.last_output_at = now

    def tick(self) -> None:
        now = time.time()
        self._write(TICK.pack(self.end, now, *self.size), self.ticks % TICKS * TICK.size)
        self.ticks += 1
        self._ticked_at = now

    def store_checkpoint(self, offset: int, data: bytes) -> None:
        _, last_position, last_size = self.checkpoint
        fits_before = CHECKPOINTS_AT + len(data) <= last_position
        position = CHECKPOINTS_AT if fits_before else last_position + last_size
        self._write(data, position)
        self.checkpoint = (offset, position, len(data))

    def close(self) -> None:
        if self.packed:
            self.packed[0].free(self.packed[1])
        else:
            os.close(self._fd)
        del self._moved

    def _write(self, data: bytes, position: int) -> None:
        fd = self.fd
        try:
            descriptors.write_all(fd, data, position)
        except OSError as error:
            if not self._on_disk:
                raise
            self._move_to_memory()
            self._moved(error)
            self._write(data, position)

    def _parts(self) -> Parts:
        ring = min(self.end, RING_BYTES)
        return [(0, min(self.ticks, TICKS) * TICK.size), (RING_AT, ring), self.checkpoint[1:]]

    def _move_to_memory(self) -> None:
        fd = descriptors.memory_file()
        try:
            for start, size in self._parts():
                descriptors.copy(self._fd, start, fd, start, size)
        except OSError:
            os.close(fd)
            raise
        os.close(self._fd)
        self._fd = fd
        self._on_disk = False

    def _unpack(self, archive: Archive, place: int, *, on_disk: bool) -> None:
        fd = descriptors.disk_file() if on_disk else descriptors.memory_file()
        try:
            archive.unpack(place, fd, self._parts())
        except OSError:
            os.close(fd)
            raise
        self._fd, self._on_disk, self.packed = fd, on_disk, None
