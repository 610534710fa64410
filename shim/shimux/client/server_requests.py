"""What the server may ask of a client besides printing: its stdin, its files and its terminal."""

import os

from shimux.client.connection import ServerConnection
from shimux_core.base import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shimux.client.relay import Relay


class ServerRequests:
    """Does what the server asks of a client: using its files, stdin and terminal."""

    def __init__(self) -> None:
        self._relay: Relay | None = None
        self._exec_argv: list[str] = []
        self._hangs_up_parent = False
        # A pipe can be read only once, and a request that is sent again must find the same bytes.
        self._read: list[tuple[bytes | None, bytes]] = []
        self._read_again: list[tuple[bytes | None, bytes]] = []

    def receive(self, connection: ServerConnection) -> tuple[int, bytes]:
        return self._relay.receive(connection) if self._relay else connection.receive()

    def takes_output(self, fd: int, data: bytes) -> bool:
        return self._relay is not None and self._relay.takes_output(fd, data)

    def lose_server(self) -> None:
        self._read, self._read_again = [], self._read + self._read_again
        if self._relay:
            self._relay.lose_server()

    def close(self, *, cut_short: bool) -> None:
        if self._relay:
            self._relay.close(cut_short=cut_short)
        if self._hangs_up_parent and not cut_short and os.getppid() > 1:
            import signal

            os.kill(os.getppid(), signal.SIGHUP)
        if self._exec_argv and not cut_short:
            from shimux.client.process import become

            become(self._exec_argv[0], self._exec_argv[1:])

    def serve(self, connection: ServerConnection, kind: int, payload: bytes) -> None:
        if kind == wire.EXEC_ON_EXIT:
            self._exec_argv = wire.unpack(payload)
        elif kind == wire.HANG_UP_PARENT:
            self._hangs_up_parent = True
        elif kind == wire.READ_STDIN:
            self._send_contents(connection, None)
        elif kind == wire.READ_FILE:
            self._send_contents(connection, payload)
        elif kind == wire.WRITE_FILE:
            path, _, data = payload[1:].partition(b"\0")
            try:
                with open(path, "ab" if payload[:1] == b"a" else "wb") as file:
                    file.write(data)
            except OSError as error:
                _fail(connection, error.strerror, path)
            else:
                connection.send(wire.ANSWER)
        else:
            if not self._relay:
                from shimux.client.relay import Relay

                self._relay = Relay()
            self._relay.serve(connection, kind, payload)

    def _send_contents(self, connection: ServerConnection, path: bytes | None) -> None:
        if self._read_again and self._read_again[0][0] == path:
            data = self._read_again.pop(0)[1]
        else:
            try:
                data = _contents(path)
            except OSError as error:
                _fail(connection, error.strerror, path)
                return
        if len(data) > wire.MAX_PAYLOAD_BYTES:
            _fail(connection, f"Larger than the limit of {wire.MAX_PAYLOAD_BYTES >> 20} MiB", path)
        else:
            self._read.append((path, data))
            connection.send(wire.ANSWER, data)


def _contents(path: bytes | None) -> bytes:
    """At most one chunk more than the limit allows."""
    fd = 0 if path is None else os.open(path, os.O_RDONLY)
    data = bytearray()
    try:
        while len(data) <= wire.MAX_PAYLOAD_BYTES:
            try:
                chunk = os.read(fd, wire.OUTPUT_CHUNK_BYTES)
            except BlockingIOError:
                import select

                select.select([fd], [], [])
                continue
            if not chunk:
                break
            data += chunk
    finally:
        if path is not None:
            os.close(fd)
    return bytes(data)


def _fail(connection: ServerConnection, reason: str | None, path: bytes | None) -> None:
    connection.send(wire.FAILURE, f"{reason}: ".encode() + (b"-" if path is None else path))
