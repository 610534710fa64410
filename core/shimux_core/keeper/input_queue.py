"""Input that waits for a pty to take it."""

from __future__ import annotations

import os
from collections import deque

from shimux_core.base.limits import QUEUED_REPLY_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

REPLY = -1
"""The token of answers to the program's own queries."""

_WRITE_BYTES = 1 << 16


class _Piece:
    __slots__ = ("data", "taken", "token")

    def __init__(self, data: bytes, token: int) -> None:
        self.data = data
        self.token = token
        self.taken = 0


class InputQueue:
    """The input for one pty, in order, with a token on each piece whose delivery is to be reported."""

    def __init__(self) -> None:
        self.size = 0
        self._reply_size = 0
        self._pieces: deque[_Piece] = deque()

    def add(self, data: bytes, token: int) -> None:
        if token == REPLY:
            if self._reply_size > QUEUED_REPLY_BYTES:
                return  # The program sends queries without reading the replies.
            self._reply_size += len(data)
        self._pieces.append(_Piece(data, token))
        self.size += len(data)

    def write_to(self, fd: int, delivered: Callable[[int, int], None]) -> None:
        """Writes what the pty takes without waiting."""
        while self._pieces:
            piece = self._pieces[0]
            try:
                count = os.write(fd, memoryview(piece.data)[piece.taken : piece.taken + _WRITE_BYTES])
            except BlockingIOError:
                return
            except OSError:
                self.drop(delivered)
                return
            piece.taken += count
            self.size -= count
            if piece.taken < len(piece.data):
                return
            self._finish(delivered)

    def withdraw(self, token: int) -> int:
        """Removes the input with that token, and returns how much of it was written."""
        for piece in self._pieces:
            if piece.token == token:
                self._pieces.remove(piece)
                self.size -= len(piece.data) - piece.taken
                return piece.taken
        return 0

    def drop(self, delivered: Callable[[int, int], None]) -> None:
        while self._pieces:
            self._finish(delivered)
        self.size = 0

    def forget_tokens(self) -> None:
        """Clears the tokens of a server that has ended, since the next one reuses the same numbers."""
        for piece in self._pieces:
            piece.token = min(piece.token, 0)

    def _finish(self, delivered: Callable[[int, int], None]) -> None:
        piece = self._pieces.popleft()
        if piece.token == REPLY:
            self._reply_size -= len(piece.data)
        elif piece.token:
            delivered(piece.token, piece.taken)
