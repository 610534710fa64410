"""Telling a paste without brackets from typing, as `assume-paste-time` does.

Its keys run no binding. The program gets them as the terminal sent them, and a pane that is in a mode drops them.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_TYPED_KEYS = 2
"""So many keys in a row count as typed however fast they come, such as a prefix and its key."""


class Burst:
    """Counts the keys that have come too close together for a person to have typed them."""

    def __init__(self) -> None:
        self._last: float | None = None
        self._keys = 0
        self._is_ignored = False

    def now(self) -> float | None:
        """The time to give input that has just come; None if that says nothing about when it was typed."""
        return None if self._is_ignored else time.monotonic()

    @contextmanager
    def ignored(self) -> Iterator[None]:
        before, self._is_ignored = self._is_ignored, True
        try:
            yield
        finally:
            self._is_ignored = before

    def take(self, came_at: float | None, keys: int, milliseconds: int) -> bool:
        """Whether the last of these keys is taken for a paste."""
        close = came_at is not None and self._last is not None and came_at - self._last < milliseconds / 1000
        self._last, self._keys = came_at, (self._keys if close else 0) + keys
        return self._keys > _TYPED_KEYS
