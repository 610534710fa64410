"""Reading a terminal's retained output. Offsets count the bytes since the terminal was made and are never reused."""

import os
from bisect import bisect_right
from collections.abc import Callable

from shimux_core.base.limits import JOURNAL_BYTES
from shimux_core.keeper.protocol import RING_AT, RING_BYTES, TICK, TICKS
from shimux_core.terminal.timeline import Tick, Timeline

_UNSAFE_TICKS = 1024
"""The keeper may be overwriting the oldest ones."""


class Journal:
    """The server's reader of one terminal's journal file."""

    def __init__(self, count_ticks: Callable[[], int]) -> None:
        self.fd = -1
        self.end = 0
        """The offset after the last byte that the screen has taken."""
        self.written = 0
        """Where the keeper is, a little ahead of `end`."""
        self.before_read: Callable[[], None] = lambda: None
        """Sees to it that `fd` is open."""
        self._count_ticks = count_ticks

    @property
    def start(self) -> int:
        """The offset of the oldest byte that is retained."""
        return max(0, self.end - JOURNAL_BYTES)

    def read(self, offset: int, size: int) -> bytes:
        """Up to `size` bytes, fewer only at the end. The offset must not lie before `start`."""
        if offset < self.start:
            raise ValueError(f"offset {offset} is no longer retained")
        return self.read_ahead(offset, min(size, self.end - offset))

    def read_ahead(self, offset: int, size: int) -> bytes:
        """Exactly that range, which may reach up to `written`."""
        if size <= 0:
            return b""
        position = offset % RING_BYTES
        first = min(size, RING_BYTES - position)
        data = self.read_file(first, RING_AT + position)
        return data if first == size else data + self.read_file(size - first, RING_AT)

    def read_file(self, size: int, position: int) -> bytes:
        self.before_read()
        return os.pread(self.fd, size, position)

    def timeline(self) -> Timeline:
        """The times and sizes of the output. A resize is a tick too."""
        count = self._count_ticks()
        data = self.read_file(min(count, TICKS) * TICK.size, 0)
        if count > TICKS:
            oldest = count % TICKS * TICK.size
            data = (data[oldest:] + data[:oldest])[_UNSAFE_TICKS * TICK.size :]
        return Timeline(data)

    def time_at(self, offset: int) -> float:
        """About when the byte at this offset came, as Unix time."""
        count = self._count_ticks()
        numbers = range(max(0, count - TICKS + _UNSAFE_TICKS), count)
        found = bisect_right(numbers, offset, key=lambda number: self._tick(number).offset)
        return self._tick(numbers[max(0, found - 1)]).at

    def _tick(self, number: int) -> Tick:
        return Tick(*TICK.unpack(self.read_file(TICK.size, number % TICKS * TICK.size)))
