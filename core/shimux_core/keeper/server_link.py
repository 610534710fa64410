"""The keeper's end of its link to one server."""

from __future__ import annotations

import errno
import os
import socket
import sys
from contextlib import suppress

from shimux_core.keeper import protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from shimux_core.keeper.loop import Loop
    from shimux_core.keeper.protocol import Message

_READ_BYTES = 1 << 16
_ONE_FD = socket.CMSG_SPACE(4)


class ServerLink:
    def __init__(self, fd: int, loop: Loop, handle: Callable[[Message], None]) -> None:
        os.set_inheritable(fd, False)
        self._channel = socket.socket(fileno=fd)
        self._loop = loop
        self._handle = handle
        self._decoder = protocol.MessageDecoder()
        self._outbox = bytearray()
        self._open = True
        self._received_fd: int | None = None
        loop.watch(fd, self._receive)

    def notify(self, notice: Message) -> None:
        if self._open:
            self._outbox += protocol.encode(notice)

    def flush(self) -> None:
        if self._outbox and self._open:
            try:
                del self._outbox[: self._channel.send(self._outbox, socket.MSG_DONTWAIT)]
            except BlockingIOError:
                pass
            except OSError:
                self._outbox.clear()
            self._loop.watch(self._channel.fileno(), self._receive, self.flush if self._outbox else None)

    def answer(self, message: Message, fds: Sequence[int] = ()) -> None:
        """This may wait, but only for a server that is doing nothing but read the answer."""
        self.notify(message)
        data, self._outbox = self._outbox, bytearray()
        with suppress(OSError):
            if fds:
                with suppress(OSError):  # The server sees that they are missing.
                    del data[: socket.send_fds(self._channel, [data], fds)]
            if data:
                self._channel.sendall(data)
        self._loop.watch(self._channel.fileno(), self._receive)

    def take_fd(self) -> int:
        """The descriptor that came with the request being handled."""
        fd, self._received_fd = self._received_fd, None
        if fd is None:
            raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))
        return fd

    def close(self) -> None:
        """First handles all that the server sent."""
        while self._open and self._receive():
            pass
        self._loop.watch(self._channel.fileno())
        self._channel.close()
        self._open = False

    def _receive(self) -> bool:
        try:
            data, ancillary, _, _ = self._channel.recvmsg(_READ_BYTES, _ONE_FD, socket.MSG_DONTWAIT)
            if ancillary:
                self._received_fd = int.from_bytes(ancillary[0][2][:4], sys.byteorder)
                os.set_inheritable(self._received_fd, False)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        if not data:
            self._loop.watch(self._channel.fileno())
            self._open = False
        for message in self._decoder.feed(data):
            self._handle(message)
        return bool(data)
