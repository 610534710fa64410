"""One file for the journals of all ended terminals, so that none of them needs a descriptor."""

from __future__ import annotations

import os
from contextlib import suppress

from shimux_core.keeper import descriptors

TYPE_CHECKING = False
if TYPE_CHECKING:
    Parts = list[tuple[int, int]]
    """The position and size of each stretch of a journal file that holds something."""


class Archive:
    """Packs the parts of a journal file into the first gap that is large enough. OSError leaves all as it was."""

    def __init__(self) -> None:
        self._fd = -1
        self._sizes: dict[int, int] = {}

    def pack(self, fd: int, parts: Parts) -> int:
        """Returns their place in the archive."""
        if self._fd < 0:
            self._fd = descriptors.disk_file()
        total = sum(size for _, size in parts)
        place = 0
        for start in sorted(self._sizes):
            if start - place >= total:
                break
            place = start + self._sizes[start]
        self._sizes[place] = total
        at = place
        try:
            for position, size in parts:
                descriptors.copy(fd, position, self._fd, at, size)
                at += size
        except OSError:
            self.free(place)
            raise
        return place

    def unpack(self, place: int, fd: int, parts: Parts) -> None:
        at = place
        for position, size in parts:
            descriptors.copy(self._fd, at, fd, position, size)
            at += size
        self.free(place)

    def free(self, place: int) -> None:
        del self._sizes[place]
        if not self._sizes:
            os.close(self._fd)
            self._fd = -1
        elif (last := max(self._sizes)) < place:
            with suppress(OSError):
                os.ftruncate(self._fd, last + self._sizes[last])
