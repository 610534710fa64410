"""Paste buffers."""

import time
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from shimux.tmux_lang.errors import TmuxError
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.store import Store, Table
from shimux_core.model.options import Options


@dataclass(frozen=True)
class Buffer:
    """One paste buffer."""

    name: str
    data: bytes
    created: float
    order: int
    automatic: bool
    """The name was generated, so the buffer counts towards `buffer-limit`."""


class BufferChange(NamedTuple):
    """The event for a paste buffer that was set or deleted."""

    name: str
    deleted: bool


class Buffers:
    """The paste buffers. Iterates newest first. Empty data makes no buffer."""

    def __init__(self, store: Store, server_options: Options) -> None:
        self.changed: Broadcast[BufferChange] = Broadcast()
        self._buffers: Table[Buffer] = store.table("tmux-buffers", Buffer)
        self._counters: Table[int] = store.table("tmux-buffer-counters", int)
        self._options = server_options
        self._automatic = OrderedDict.fromkeys(buffer.name for buffer in reversed(list(self)) if buffer.automatic)
        """Their names, oldest first."""

    def __iter__(self) -> Iterator[Buffer]:
        return iter(sorted(self._buffers.values(), key=lambda buffer: -buffer.order))

    def get(self, name: str) -> Buffer | None:
        return self._buffers.get(name)

    def top(self) -> Buffer | None:
        """The newest automatic buffer, which commands use when none is named."""
        return self._buffers[next(reversed(self._automatic))] if self._automatic else None

    def add(self, data: bytes, prefix: str | None = None) -> None:
        """Makes an automatic buffer, dropping the oldest ones beyond the limit."""
        if not data:
            return
        while len(self._automatic) >= self._options.number("buffer-limit"):
            self.delete(next(iter(self._automatic)))
        while (name := f"{prefix or 'buffer'}{self._next('name')}") in self._buffers:
            pass
        self._put(Buffer(name, data, time.time(), self._next("order"), automatic=True))

    def set(self, name: str | None, data: bytes) -> None:
        """With no name, as `add`."""
        if name is None or not data:
            self.add(data)
        elif not name:
            raise TmuxError("empty buffer name")
        else:
            self.delete(name)
            self._put(Buffer(name, data, time.time(), self._next("order"), automatic=False))

    def replace(self, buffer: Buffer, data: bytes) -> None:
        """Changes the content and nothing else."""
        self._put(Buffer(buffer.name, data, buffer.created, buffer.order, buffer.automatic))

    def rename(self, buffer: Buffer, name: str) -> None:
        if not name:
            raise TmuxError("new name is empty")
        if name != buffer.name:
            self.delete(name)
            self.delete(buffer.name)
            self._put(Buffer(name, buffer.data, buffer.created, buffer.order, automatic=False))

    def delete(self, name: str) -> None:
        self._automatic.pop(name, None)
        if self._buffers.pop(name, None):
            self.changed.emit(BufferChange(name, deleted=True))

    def reset(self) -> None:
        for name in list(self._buffers):
            self.delete(name)
        self._counters.clear()

    def _put(self, buffer: Buffer) -> None:
        self._buffers[buffer.name] = buffer
        if buffer.automatic:
            self._automatic[buffer.name] = None
        self.changed.emit(BufferChange(buffer.name, deleted=False))

    def _next(self, counter: str) -> int:
        number = self._counters.get(counter, 0)
        self._counters[counter] = number + 1
        return number
