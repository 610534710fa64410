"""Paste buffers.

A large one's data is a file that the keeper holds: as JSON in the store it would hold up every client.
"""

import asyncio
import os
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO

from shimux.tmux_lang.errors import TmuxError
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.records import NamedTuple, dataclass
from shimux_core.base.store import Store, Table
from shimux_core.keeper.descriptors import memory_file
from shimux_core.model.options import Options
from shimux_core.terminal import KeeperLink

_MAX_STORED_BYTES = 1 << 20


@dataclass(frozen=True)
class Buffer:
    """One paste buffer."""

    name: str
    data: bytes
    created: float
    order: int
    automatic: bool
    """The name was generated, so the buffer counts towards `buffer-limit`."""
    file: str = ""
    """The name under which the keeper holds its data, which the stored entry then lacks."""


class BufferChange(NamedTuple):
    """The event for a paste buffer that was set or deleted."""

    name: str
    deleted: bool


class Buffers:
    """The paste buffers. Iterates newest first. Empty data makes no buffer."""

    def __init__(self, store: Store, keeper: KeeperLink, server_options: Options) -> None:
        self.changed: Broadcast[BufferChange] = Broadcast()
        self._keeper = keeper
        self._stored: Table[Buffer] = store.table("tmux-buffers", Buffer)
        self._buffers = {name: self._with_data(buffer) for name, buffer in self._stored.items()}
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

    def add(self, data: bytes, prefix: str | None = None, file: str = "") -> None:
        """Makes an automatic buffer, dropping the oldest ones beyond the limit."""
        if not data:
            return
        while len(self._automatic) >= self._options.number("buffer-limit"):
            self.delete(next(iter(self._automatic)))
        while (name := f"{prefix or 'buffer'}{self._next('name')}") in self._buffers:
            pass
        self._put(Buffer(name, data, time.time(), self._next("order"), automatic=True), file)

    async def set_paced(self, name: str | None, data: bytes) -> None:
        """As `set`, but serves other clients while a large buffer's file is written."""
        steps = self.write_file(data if name != "" else b"")
        while (file := next(steps)) is None:
            await asyncio.sleep(0)
        self.set(name, data, file)

    def write_file(self, data: bytes) -> Iterator[str | None]:
        """Gives None before each slice that it writes, and then the `file` for `add` or `set`."""
        file = ""
        if len(data) > _MAX_STORED_BYTES:
            with _storing(), open(memory_file(), "wb") as opened:
                for start in range(0, len(data), _MAX_STORED_BYTES):
                    yield None
                    opened.write(memoryview(data)[start : start + _MAX_STORED_BYTES])
                file = self._hold(opened)
        yield file

    def set(self, name: str | None, data: bytes, file: str = "") -> None:
        """With no name, as `add`. `file` is the name under which the keeper holds the data already."""
        if name is None or not data:
            self.add(data, file=file)
        elif not name:
            raise TmuxError("empty buffer name")
        else:
            self.delete(name)
            self._put(Buffer(name, data, time.time(), self._next("order"), automatic=False), file)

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
            self._drop_file(self._stored.pop(name))
            self.changed.emit(BufferChange(name, deleted=True))

    def reset(self) -> None:
        for name in list(self._buffers):
            self.delete(name)
        self._counters.clear()

    def _put(self, buffer: Buffer, file: str = "") -> None:
        file = file or next(filter(None, self.write_file(buffer.data)), "")
        stored, old = replace(buffer, data=b"", file=file) if file else buffer, self._stored.get(buffer.name)
        self._buffers[buffer.name], self._stored[buffer.name] = buffer, stored
        if old:
            self._drop_file(old)
        if buffer.automatic:
            self._automatic[buffer.name] = None
        self.changed.emit(BufferChange(buffer.name, deleted=False))

    def _hold(self, file: BinaryIO) -> str:
        file.flush()
        self._keeper.hold(name := f"buffer {os.urandom(8).hex()}", file.fileno())
        return name

    def _with_data(self, stored: Buffer) -> Buffer:
        if not stored.file or (fd := self._keeper.held(stored.file)) is None:
            return stored
        with open(fd, "rb") as file:
            file.seek(0)
            return replace(stored, data=file.read(), file="")

    def _drop_file(self, stored: Buffer) -> None:
        """After the commit that the change has scheduled, so that no stored entry names a file that is gone."""
        if stored.file:
            asyncio.get_running_loop().call_soon(self._drop_now, stored.file)

    def _drop_now(self, file: str) -> None:
        if not self._keeper.leaving:
            self._keeper.drop(file)

    def _next(self, counter: str) -> int:
        number = self._counters.get(counter, 0)
        self._counters[counter] = number + 1
        return number


@contextmanager
def _storing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TmuxError(f"cannot store the buffer: {error.strerror}") from None
