"""Frames over one non-blocking socket.

Most calls are answered in the loop turn after they arrive. So a channel reads before it waits, collects its frames into
one write, and joins the selector only if it lives longer than that.
"""

import _socket
import asyncio
import logging
from collections import deque
from collections.abc import Callable

from shimux_core.base import platform, wire

MAX_QUEUED_BYTES = 64 * 1024 * 1024
"""A client that has this much waiting for it, besides one large answer, when more is sent is dropped."""
_IN_FLIGHT_BYTES = 16 * 1024
_READ_BYTES = 64 * 1024


class Channel:
    """One client's socket, read and written as frames."""

    def __init__(
        self, peer: _socket.socket, loop: asyncio.AbstractEventLoop, before_send: Callable[[], object]
    ) -> None:
        self.on_frame: Callable[[int, bytes], None] = _ignore
        self.on_close: Callable[[], None] = _ignore
        self.on_peer_left: Callable[[], None] = _ignore
        self.closed = False
        self.loop = loop
        self._peer = peer
        self._fd = peer.fileno()
        self._before_send = before_send
        self._decoder = wire.FrameDecoder()
        self._queue = bytearray()
        self._backlog: deque[memoryview] = deque()
        """What follows the queue. A large payload waits here uncopied, since one copy would hold up the loop."""
        self._backlog_bytes = 0
        self._largest = 0
        """The size of the largest payload since the backlog was last empty."""
        self._drainers: list[asyncio.Future[None]] = []
        self._heard = self._reading = self._writing = self._flush_due = self._finishing = False

    @property
    def buffered(self) -> int:
        return len(self._queue) + self._backlog_bytes

    @property
    def peer_pid(self) -> int:
        try:
            return platform.peer_pid(self._peer)
        except OSError:
            return 0

    def peer_has_left(self) -> bool:
        """Unlike `closed`, this does not wait for the loop to notice."""
        try:
            return self.closed or not self._peer.recv(1, _socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def keep_little_in_flight(self) -> None:
        """Makes a slow reader show in `buffered` soon, and not only once the kernel's large buffer is full."""
        if not self.closed:
            self._peer.setsockopt(_socket.SOL_SOCKET, _socket.SO_SNDBUF, _IN_FLIGHT_BYTES)

    def watch(self) -> None:
        if not self.closed and not self._reading:
            self._reading = True
            self.loop.add_reader(self._fd, self.read)

    def read(self) -> None:
        try:
            data = self._peer.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        # A client of another protocol, such as a real tmux, is refused at its first byte.
        if not data or (not self._heard and data[0] != wire.HELLO):
            if not data:
                self.on_peer_left()
            self.close()
            return
        self._heard = True
        if self._finishing:
            return
        self._decoder.feed(data)
        try:
            while not (self.closed or self._finishing) and (frame := self._decoder.next_frame()):
                self.on_frame(*frame)
        except wire.WireError as error:
            self.refuse(str(error))

    def send(self, kind: int, payload: bytes = b"") -> None:
        """Queues a frame, to be written at the end of this loop turn. Output may be of any size."""
        if self.closed or self._finishing:
            return
        if self.buffered > MAX_QUEUED_BYTES + self._largest:
            logging.warning("dropped a client that stopped reading")
            self.close()
            return
        self._add_frames(kind, payload)
        if not self._flush_due and not self._writing:
            self._flush_due = True
            self.loop.call_soon(self.flush)

    def _add_frames(self, kind: int, payload: bytes) -> None:
        if len(payload) <= wire.OUTPUT_CHUNK_BYTES and not self._backlog:
            self._queue += wire.frame(kind, payload)
            return
        self._largest = max(self._largest, len(payload))
        step = wire.OUTPUT_CHUNK_BYTES if kind in (wire.OUT, wire.ERR) else len(payload) + 1
        for start in range(0, len(payload) or 1, step):
            part = memoryview(payload)[start : start + step]
            self._backlog += memoryview(bytes([kind]) + len(part).to_bytes(wire.HEADER_BYTES - 1)), part
            self._backlog_bytes += wire.HEADER_BYTES + len(part)
        self._refill()

    def _refill(self) -> None:
        while self._backlog and (room := wire.OUTPUT_CHUNK_BYTES - len(self._queue)) > 0:
            part = self._backlog.popleft()
            if len(part) > room:
                self._backlog.appendleft(part[room:])
            self._queue += part[:room]
            self._backlog_bytes -= min(len(part), room)
        if not self._backlog:
            self._largest = 0

    def send_now(self, kind: int, payload: bytes = b"") -> None:
        self._flush_due = True
        self.send(kind, payload)
        self.flush()

    def finish(self, status: int | None) -> None:
        """Closes once all is written. Without a status the client takes the server for lost."""
        if status is not None and not self.closed and not self._finishing:
            self._add_frames(wire.EXIT, bytes([status & 0xFF]))
        self._finishing = True
        self.flush()

    def refuse(self, message: str) -> None:
        self.send(wire.ERR, f"{message}\n".encode("utf-8", "surrogateescape"))
        self.finish(1)

    def flush(self) -> None:
        self._flush_due = False
        if self.closed:
            return
        if self._queue:
            try:
                self._before_send()
            except Exception:
                # What could not be stored must not be acknowledged.
                logging.exception("dropped a client because its change could not be stored")
                self.close()
                return
            try:
                del self._queue[: self._peer.send(self._queue)]
            except BlockingIOError:
                pass
            except OSError:
                self.on_peer_left()
                self.close()
                return
            if self._backlog:
                self._refill()
        if self._finishing and not self._queue:
            self.close()
            return
        if bool(self._queue) != self._writing:
            self._writing = not self._writing
            if self._writing:
                self.loop.add_writer(self._fd, self.flush)
            else:
                self.loop.remove_writer(self._fd)
        if self._drainers and not self._queue:
            self._wake_drainers()

    async def drain(self) -> None:
        self.flush()
        if self._queue:
            drained = self.loop.create_future()
            self._drainers.append(drained)
            await drained

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        if self._reading:
            self.loop.remove_reader(self._fd)
        if self._writing:
            self.loop.remove_writer(self._fd)
        self._peer.close()
        self._queue.clear()
        self._backlog.clear()
        self._backlog_bytes = 0
        on_close, self.on_close, self.on_frame = self.on_close, _ignore, _ignore
        on_close()
        self._wake_drainers()

    def _wake_drainers(self) -> None:
        drainers, self._drainers = self._drainers, []
        for drained in drainers:
            if not drained.done():
                drained.set_result(None)


def _ignore(*_: object) -> None:
    pass
