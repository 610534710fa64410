"""Accepts clients and runs a handler for each."""

import _socket
import asyncio
import contextlib
import errno
import logging
import os
from collections.abc import Awaitable, Callable

from shimux_core import __version__
from shimux_core.base import platform, wire
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.errors import ShimuxError
from shimux_core.server.channel import Channel
from shimux_core.server.connection import Connection
from shimux_core.server.hello import Hello

HELLO_SECONDS = 30.0
"""The time a client has to send its request."""
_FLUSH_SECONDS = 2.0
_ACCEPT_RETRY_SECONDS = 0.1


class SocketServer:
    """Accepts clients on a listening socket and runs the handler for each.

    Serves from construction on, in the running loop.

    `handler` returns the client's exit status, and is cancelled if the client goes away. `before_send` is called before
    anything is written to a client.
    """

    def __init__(
        self,
        listener: _socket.socket,
        handler: Callable[[Connection], Awaitable[int]],
        before_send: Callable[[], object],
    ) -> None:
        self.connections: set[Connection] = set()
        """The clients that have sent a request and have not yet been given all of the answer."""
        self.closed: Broadcast[Connection] = Broadcast()
        self._loop = asyncio.get_running_loop()
        self._handler = handler
        self._before_send = before_send
        self._channels: set[Channel] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._emptied: asyncio.Future[None] | None = None
        self._listener: _socket.socket | None = None
        # A spare descriptor, closed when they run out, so that a client can still be told why it is refused.
        self._spare: int | None = os.open(os.devnull, os.O_RDONLY)
        self.replace_listener(listener)

    def replace_listener(self, listener: _socket.socket) -> None:
        """Listeners stay their owner's: none is closed here. Call this before closing the old one."""
        self.stop_accepting()
        listener.setblocking(False)
        self._listener, self._listener_fd = listener, listener.fileno()
        self._watch_listener()

    def stop_accepting(self) -> None:
        """Clients that connect from now on wait for the next server, or find none and start one."""
        if self._listener is not None:
            self._loop.remove_reader(self._listener_fd)
            self._listener = None

    async def close(self) -> None:
        """Stops accepting and writes what is queued. A client whose handler has not returned finds the server lost."""
        self.stop_accepting()
        for channel in list(self._channels):
            channel.finish(None)
        if self._channels:
            self._emptied = self._loop.create_future()
            await asyncio.wait([self._emptied], timeout=_FLUSH_SECONDS)
        for channel in list(self._channels):
            channel.close()
        if self._spare is not None:
            os.close(self._spare)
            self._spare = None

    def _watch_listener(self) -> None:
        if self._listener is not None:
            self._loop.add_reader(self._listener_fd, self._accept)

    def _take_peer(self) -> _socket.socket:
        # socket.accept() would wrap the result in Python-level classes, at a tenth of the cost of a whole call.
        fd, _ = self._listener._accept()  # type: ignore[union-attr]
        peer = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, fd)
        peer.setblocking(False)
        platform.size_buffer(peer)
        return peer

    def _accept(self) -> None:
        try:
            peer = self._take_peer()
        except (BlockingIOError, ConnectionError):
            return
        except OSError as error:
            self._turn_away(error)
            return
        try:
            allowed = platform.peer_uid(peer) == os.geteuid()
        except OSError:
            allowed = False
        if not allowed:
            peer.close()
            return
        channel = Channel(peer, self._loop, self._before_send)
        self._channels.add(channel)
        deadline: asyncio.TimerHandle | None = None
        greeted = False

        def forget() -> None:
            if deadline:
                deadline.cancel()
            self._forget(channel)

        def greet(_: int, payload: bytes) -> None:
            nonlocal greeted
            greeted = True
            self._start(channel, Hello(payload))
            if deadline:
                deadline.cancel()

        channel.on_frame, channel.on_close = greet, forget
        channel.read()
        if greeted:
            self._loop.call_soon(channel.watch)
        elif not channel.closed:
            channel.watch()
            deadline = self._loop.call_later(HELLO_SECONDS, channel.close)

    def _turn_away(self, error: OSError) -> None:
        if error.errno in (errno.EMFILE, errno.ENFILE) and self._spare is not None:
            os.close(self._spare)
            self._spare = None
            message = b"the server has run out of file descriptors; end some sessions or clients\n"
            with contextlib.suppress(OSError), contextlib.closing(self._take_peer()) as peer:
                peer.send(wire.frame(wire.ERR, message) + wire.frame(wire.EXIT, b"\1"))
        else:
            logging.warning("cannot accept a client: %s", error.strerror)
            self._loop.remove_reader(self._listener_fd)
            self._loop.call_later(_ACCEPT_RETRY_SECONDS, self._watch_listener)
        if self._spare is None:
            with contextlib.suppress(OSError):
                self._spare = os.open(os.devnull, os.O_RDONLY)

    def _start(self, channel: Channel, hello: Hello) -> None:
        # A newer client gets as far as the handler whatever it speaks, because the handler upgrades the server.
        if hello.protocol != wire.PROTOCOL and not hello.is_newer:
            raise wire.WireError(f"this client ({hello.version}) is too old for the running server ({__version__})")
        connection = Connection(channel, hello)
        self.connections.add(connection)
        task = self._loop.create_task(self._serve(connection, channel))
        self._tasks.add(task)

        def depart() -> None:
            if task in self._tasks:
                # Through the loop, so that a request that has arrived whole is always begun.
                self._loop.call_soon(task.cancel)
                self._loop.call_soon(connection.abandon)
            else:
                connection.abandon()
            self.connections.discard(connection)
            self._forget(channel)
            self.closed.emit(connection)

        channel.on_frame, channel.on_close = connection.receive, depart

    async def _serve(self, connection: Connection, channel: Channel) -> None:
        status: int | None = 1
        try:
            status = await self._handler(connection)
        except asyncio.CancelledError:
            status = None
        except ShimuxError as error:
            connection.err(f"{error.message}\n".encode("utf-8", "surrogateescape"))
        except Exception as error:
            logging.exception("a request failed")
            connection.err(f"internal error ({type(error).__name__}); see `shimux server log`\n".encode())
        self._tasks.discard(asyncio.current_task(self._loop))
        channel.finish(status)

    def _forget(self, channel: Channel) -> None:
        self._channels.discard(channel)
        if self._emptied and not self._channels and not self._emptied.done():
            self._emptied.set_result(None)
