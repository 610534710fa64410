"""The log that `show-messages` prints."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from shimux_core.base.records import NamedTuple
from shimux_core.model.options import Options


class LogEntry(NamedTuple):
    """One line of the log."""

    number: int
    time: float
    text: str


def append_line(path: str, text: str) -> None:
    """To a log file that only the user can read. As in tmux, a log that cannot be written stops nothing."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600)

    with suppress(OSError), open(path, "a", errors="surrogateescape", opener=opener) as file:
        file.write(f"{time.time():.6f} {text}\n")


class Messages:
    """The server's message log. Iterates newest first. It is not stored."""

    def __init__(self, server_options: Options) -> None:
        self._options = server_options
        self._entries: deque[tuple[int, float, str, object]] = deque()
        self._added = 0
        self.file: str | None = None
        """Where `tmux -v` has every entry written too."""

    def __iter__(self) -> Iterator[LogEntry]:
        return (LogEntry(number, at, f"{text}{command}") for number, at, text, command in self._entries)

    def reset(self) -> None:
        self._entries.clear()
        self.file = None

    def add(self, text: str, command: object = "") -> None:
        """`command` is put after the text only if the log is ever read."""
        self._entries.appendleft((self._added, time.time(), text, command))
        self._added += 1
        if self.file:
            append_line(self.file, f"{text}{command}")
        while len(self._entries) > self._options.number("message-limit"):
            self._entries.pop()
