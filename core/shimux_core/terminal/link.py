"""The server's end of its link to the keeper.

Sending blocks. That is safe because the keeper never waits for the server, and it makes delivery certain: once
`send` returns, the keeper will act on it even if this process is killed.
"""

import array
import asyncio
import mmap
import os
import signal
import socket
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from shimux_core.base.broadcast import Broadcast
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper import descriptors, protocol
from shimux_core.keeper.launch import LINK_FD
from shimux_core.terminal.spin_guard import SpinGuard

_READ_BYTES = 1 << 16
_MAX_FDS = 4
_SCREEN_RECORDS = ("mark", "checkpoint")
"""Held back until `ready`: the keeper may yet go back to a version that cannot read them."""


class KeeperLink:
    """The server's connection to its keeper: requests, notifications and notices."""

    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._decoder = protocol.MessageDecoder()
        self._notices: deque[protocol.Message] = deque()
        self._on_notice: Callable[[protocol.Message], None] | None = None
        self._unsent = bytearray()
        self.writes_sent = 0
        """How many pieces of input for programs have been sent."""
        self._gathering = False
        self._until_ready: list[protocol.Message] | None = []
        self._lost = False
        self._ending = False
        self.spin_guard = SpinGuard()
        self.leaving = False
        """This server is making way for another."""
        self.listener_replaced: Broadcast[socket.socket] = Broadcast()
        """The socket file was deleted and is bound anew. The subscriber closes the old listener."""
        self.restarting: Broadcast[None] = Broadcast()
        self.ending: Broadcast[None] = Broadcast()

        hello, (listener, first, second, busy) = self.request_with_fds("hello")
        self.listener = socket.socket(fileno=listener)
        self.state_files = (first, second)
        self.busy = memoryview(mmap.mmap(busy, protocol.BUSY.size)).cast("Q")
        os.close(busy)
        self.version: int = hello["version"]
        self.socket_path = os.fsdecode(hello["socket_path"])
        self.pid: int = hello["pid"]
        self.started_at: float = hello["started_at"]
        self.recovered: bool = hello["recovered"]
        """An earlier server has served this keeper."""
        self.terminal_ids: list[int] = hello["terminals"]
        self.command = [os.fsdecode(word) for word in hello["command"]]
        """What started this server."""

    @classmethod
    def inherit(cls) -> "KeeperLink":
        """The link of a server that the keeper started."""
        descriptors.raise_limit()
        os.set_inheritable(LINK_FD, False)
        return cls(socket.socket(fileno=LINK_FD))

    def ready(self) -> None:
        """Call it once the stored state is loaded. A server that ends before this counts as one that cannot start."""
        with self.together():
            self.send("ready")
            held_back, self._until_ready = self._until_ready or [], None
            for message in held_back:
                self.send(*message)
            self._show_life()

    def _show_life(self) -> None:
        self.spin_guard.loop_turned()
        if self.version >= 2:
            self.send("alive")
        asyncio.get_running_loop().call_later(protocol.ALIVE_SECONDS, self._show_life)

    def read_log(self) -> str:
        """What the keeper and all its servers wrote to standard error, up to `limits.LOG_BYTES`."""
        log: bytes = self.request("log")
        return log.decode(errors="replace")

    def hold(self, name: str, fd: int) -> None:
        """Has the keeper keep a copy of the descriptor for later servers, in place of any of that name."""
        self._flush()
        message = protocol.encode(("hold", name))
        self._channel.sendall(message[socket.send_fds(self._channel, [message], [fd]) :])
        self._await_answer()

    def held(self, name: str) -> int | None:
        """A new copy of that descriptor, for the caller to close."""
        _, fds = self.request_with_fds("held", name)
        return fds[0] if fds else None

    def drop(self, name: str) -> None:
        self.request("drop", name)

    def restart_server(self, command: list[str] | None = None) -> None:
        """Prepares for the next server, which starts when this process exits; with `command`, if one is given."""
        self.leaving = True
        self.restarting.emit(None)
        self.request("restart", command and [os.fsencode(word) for word in command])

    def shut_down(self) -> None:
        """Hangs up on every program and refuses new connections. The keeper ends when this process does.

        Close the listener first, and call this before the last answer goes out, so that its client finds no server.
        """
        self._ending = True
        self.ending.emit(None)
        self.listener.close()
        with suppress(ShimuxError):
            self.request("shut_down")

    def watch(self, on_notice: Callable[[protocol.Message], None]) -> None:
        """Subscribes to notices. They also come in the middle of a request, so `on_notice` must only record them."""
        self._on_notice = on_notice
        asyncio.get_running_loop().add_reader(self._channel, self._readable)
        self._dispatch_notices()

    def send(self, *message: object) -> None:
        if self._until_ready is not None and message[0] in _SCREEN_RECORDS:
            self._until_ready.append(message)
            return
        self._unsent += protocol.encode(message)
        self.writes_sent += message[0] == "write"
        if not self._gathering:
            self._flush()

    @contextmanager
    def together(self) -> Iterator[None]:
        """What is sent inside goes in one write, so a server that is killed has sent all of it or none.

        That holds for as much as the socket's buffer takes, and a request sends what came before it.
        """
        outer, self._gathering = self._gathering, True
        try:
            yield
        finally:
            self._gathering = outer
            if not outer:
                self._flush()

    def _flush(self) -> None:
        self.spin_guard.progressed()
        data, self._unsent = self._unsent, bytearray()
        try:
            if data:
                self._channel.sendall(data)
        except ConnectionError:
            self._lose()

    def request(self, *request: object) -> Any:
        value, fds = self.request_with_fds(*request)
        for fd in fds:
            os.close(fd)
        return value

    def request_with_fds(self, *request: object) -> tuple[Any, list[int]]:
        self.send(*request)
        self._flush()
        return self._await_answer()

    def _await_answer(self) -> tuple[Any, list[int]]:
        fds = array.array("i")
        answer = None
        later = []
        while answer is None:
            data = b""
            with suppress(ConnectionError):
                data, ancillary, _, _ = self._channel.recvmsg(_READ_BYTES, socket.CMSG_SPACE(_MAX_FDS * fds.itemsize))
            if not data:
                self._lose()
                raise ShimuxError(ErrorCode.KEEPER_GONE, "the keeper has ended, and every session with it")
            for _, _, packed in ancillary:
                fds.frombytes(packed)
            for message in self._decoder.feed(data):
                if message[0] in ("reply", "refusal"):
                    answer = message
                elif answer:
                    later.append(message)
                else:
                    self._notices.append(message)
        for fd in fds:
            os.set_inheritable(fd, False)
        self._dispatch_notices()
        if later:
            # They are newer than the answer, which the caller has yet to act on.
            self._notices.extend(later)
            if self._on_notice:
                asyncio.get_running_loop().call_soon(self._dispatch_notices)
        if answer[0] == "refusal":
            raise ShimuxError.relayed(answer[1], answer[2])
        return answer[1], fds.tolist()

    def _readable(self) -> None:
        try:
            data = self._channel.recv(_READ_BYTES, socket.MSG_DONTWAIT)
        except BlockingIOError:
            return
        except ConnectionError:
            data = b""
        if not data:
            asyncio.get_running_loop().remove_reader(self._channel)
            self._lose()
            return
        self._notices.extend(self._decoder.feed(data))
        self._dispatch_notices()

    def _dispatch_notices(self) -> None:
        while self._notices and self._on_notice:
            notice = self._notices.popleft()
            if notice[0] == "rebound":
                asyncio.get_running_loop().call_soon(self._take_listener)
            else:
                self._on_notice(notice)

    def _take_listener(self) -> None:
        if self._ending:
            return
        _, fds = self.request_with_fds("listener")
        if fds:
            self.listener = socket.socket(fileno=fds[0])
            self.listener_replaced.emit(self.listener)
        else:
            asyncio.get_running_loop().call_later(0.5, self._take_listener)  # No descriptor was free.

    def _lose(self) -> None:
        """Ends this server, since every terminal has gone with the keeper."""
        if not (self._lost or self._ending):
            self._lost = True
            signal.raise_signal(signal.SIGTERM)
