"""A control client's standard input, as lines."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from shimux.tmux_commands.control.stored import Stored

MAX_INPUT_BYTES = 64 << 20
"""Commands that have been sent and not yet run."""


class InputLines:
    """Cuts input into lines, and stores how much of it has been taken."""

    def __init__(self, stored: Stored) -> None:
        self._stored, self._progress = stored, stored.progress
        self._data = bytearray()
        self._searched = self._repeated = 0
        self.ended = False
        self.on_end: Callable[[], object] = bool
        self._arrived = asyncio.Event()
        self.overflowed = False

    def start_at(self, position: int) -> None:
        """A client that has come back sends its input again from there."""
        self._repeated = max(0, self._progress.taken - position)
        self._progress.taken = max(self._progress.taken, position)

    def feed(self, data: bytes) -> None:
        self.overflowed |= len(self._data) + len(data) > MAX_INPUT_BYTES
        self.ended |= not data or self.overflowed
        if self.ended:
            self.on_end()
        else:
            self._data += data[self._repeated :]
            self._repeated = max(0, self._repeated - len(data))
        self._arrived.set()

    @property
    def has_line(self) -> bool:
        return self._data.find(b"\n", self._searched) >= 0

    async def line(self) -> str:
        """An empty line, as at the end of input, ends the client."""
        while (end := self._data.find(b"\n", self._searched)) < 0:
            if self.ended:
                return ""
            self._searched = len(self._data)
            self._arrived.clear()
            await self._arrived.wait()
        line, self._searched = self._data[:end].decode(errors="surrogateescape"), 0
        del self._data[: end + 1]
        self._progress.taken += end + 1
        self._stored.save()
        return line
