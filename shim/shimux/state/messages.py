"""The log that `show-messages` prints."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from shimux_core.model.options import Options


class LogEntry(NamedTuple):
    """One line of the log."""

    number: int
    time: float
    text: str


class Messages:
    """The server's message log. Iterates newest first. It is not stored."""

    def __init__(self, server_options: Options) -> None:
        self._options = server_options
        self._entries: deque[tuple[int, float, str, object]] = deque()
        self._added = 0

    def __iter__(self) -> Iterator[LogEntry]:
        return (LogEntry(number, at, f"{text}{command}") for number, at, text, command in self._entries)

    def reset(self) -> None:
        self._entries.clear()

    def add(self, text: str, command: object = "") -> None:
        """`command` is put after the text only if the log is ever read."""
        self._entries.appendleft((self._added, time.time(), text, command))
        self._added += 1
        while len(self._entries) > self._options.number("message-limit"):
            self._entries.pop()
