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

_READ_BYTES = _SEND_BYTES = 1 << 16
_HOLD_SECONDS = 0.001
_ONE_FD = socket.CMSG_SPACE(4)


class ServerLink:
    """Receives one server's messages and sends it replies and notices."""

    def __init__(self, fd: int, loop: Loop, handle: Callable[[Message], None]) -> None:
        os.set_inheritable(fd, False)
        self._channel = socket.socket(fileno=fd)
        # The server's sends block, so the keeper's must not. macOS ignores MSG_DONTWAIT in a send.
        self._channel.setblocking(False)
        self._loop = loop
        self._handle = handle
        self._decoder = protocol.MessageDecoder()
        self._output = bytearray()
        self._held: dict[int, Message] = {}
        self._output_fds: list[int] = []
        self._copies: list[int] = []
        self._open = True
        self.heard = False
        """Set whenever the server has sent something."""
        self._received_fd: int | None = None
        loop.watch(fd, self._receive)

    def notify(self, notice: Message) -> None:
        self._release_held()
        if self._open:
            self._output += protocol.encode(notice)

    def notify_soon(self, notice: Message) -> None:
        """Holds it back for a moment, or until anything else is sent. The same terminal's next one replaces it."""
        if not self._held:
            self._loop.after(_HOLD_SECONDS, self._release_held)
        self._held[notice[1]] = notice

    def _release_held(self) -> None:
        if self._held:
            self._loop.cancel(self._release_held)
            if self._open:
                self._output += b"".join(map(protocol.encode, self._held.values()))
            self._held.clear()

    def flush(self) -> None:
        if self._output and self._open:
            try:
                del self._output[: self._send()]
            except BlockingIOError:
                pass
            except OSError:
                self._output.clear()
            self._loop.watch(self._channel.fileno(), self._receive, self.flush if self._output else None)

    def answer(self, message: Message, fds: Sequence[int] = ()) -> None:
        """Sends the reply to a request. The descriptors go with the next bytes, which the server is waiting to read."""
        self.notify(message)
        self._output_fds = list(fds)
        self.flush()
        # The caller's own may be closed before there is room.
        waiting, self._output_fds = self._output_fds, []
        with suppress(OSError):  # The server sees that they are missing.
            self._copies = [os.dup(fd) for fd in waiting]
            self._output_fds = self._copies

    def _send(self) -> int:
        data = self._output[:_SEND_BYTES]
        if not self._output_fds:
            return self._channel.send(data)
        try:
            sent = socket.send_fds(self._channel, [data], self._output_fds)
        except OSError as error:
            # macOS says EMSGSIZE when there is no room for descriptors yet.
            if error.errno in (errno.EAGAIN, errno.EMSGSIZE):
                raise BlockingIOError from None
            sent = 0  # The server sees that they are missing.
        self._close_output_fds()
        return sent

    def _close_output_fds(self) -> None:
        self._output_fds = []
        while self._copies:
            os.close(self._copies.pop())

    def take_fd(self) -> int:
        """The descriptor that came with the request being handled."""
        fd, self._received_fd = self._received_fd, None
        if fd is None:
            raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))
        return fd

    def close(self) -> None:
        """Handles every message that the server sent, and then closes the link."""
        while self._open and self._receive():
            pass
        self._loop.watch(self._channel.fileno())
        self._channel.close()
        self._close_output_fds()
        self._open = False

    def _receive(self) -> bool:
        try:
            data, ancillary, _, _ = self._channel.recvmsg(_READ_BYTES, _ONE_FD)
            if ancillary:
                self._received_fd = int.from_bytes(ancillary[0][2][:4], sys.byteorder)
                os.set_inheritable(self._received_fd, False)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        self.heard = True
        if not data:
            self._loop.watch(self._channel.fileno())
            self._open = False
        for message in self._decoder.feed(data):
            self._handle(message)
        return bool(data)
