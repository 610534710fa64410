"""The log that `show-messages` prints."""

import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from shimux_core.model.options import Options


class Message(NamedTuple):
    number: int
    time: float
    text: str


class Messages:
    """Iterates newest first. It is not stored."""

    def __init__(self, server_options: Options) -> None:
        self._options = server_options
        self._messages: deque[Message] = deque()
        self._added = 0

    def __iter__(self) -> Iterator[Message]:
        return iter(self._messages)

    def add(self, text: str) -> None:
        self._messages.appendleft(Message(self._added, time.time(), text))
        self._added += 1
        while len(self._messages) > self._options.number("message-limit"):
            self._messages.pop()
