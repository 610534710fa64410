"""A blocking connection to the server."""

import _socket
import os
import sys

from shimux_core import __version__, sockets, wire
from shimux_core.errors import ShimuxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_START_ATTEMPTS = 20
# Many programs that use the library have SIGPIPE at its default.
_NO_SIGNAL = getattr(_socket, "MSG_NOSIGNAL", 0)


class ServerLost(ShimuxError):
    def __init__(self, message: str = "server exited unexpectedly") -> None:
        super().__init__("server_lost", message)


class Line:
    def __init__(self, peer: _socket.socket) -> None:
        self.peer = peer
        self.decoder = wire.Decoder()

    def send(self, kind: int, payload: bytes = b"") -> None:
        """If the server has gone this does nothing: `receive` tells, after what the server said before it went."""
        if len(payload) > wire.MAX_PAYLOAD_BYTES:
            raise ShimuxError("limit", f"the request is over the limit of {wire.MAX_PAYLOAD_BYTES >> 20} MiB")
        try:  # noqa: SIM105
            self.peer.sendall(wire.frame(kind, payload), _NO_SIGNAL)
        except OSError:
            pass

    def fill(self) -> None:
        """Waits for more bytes. Raises ServerLost."""
        try:
            data = self.peer.recv(wire.OUTPUT_CHUNK_BYTES)
        except ConnectionError:
            data = b""
        if not data:
            raise ServerLost
        self.decoder.feed(data)

    def receive(self) -> tuple[int, bytes]:
        """The next frame's kind and payload. Raises ServerLost."""
        while not (frame := self.decoder.next_frame()):
            self.fill()
        return frame

    def close(self) -> None:
        self.peer.close()


def server_command() -> list[str]:
    """How this installation runs a server."""
    # -P keeps the working directory off the module path, and -E the PYTHON* variables of the user's own projects.
    # Outside a virtual environment those variables may be how shimux itself is found.
    flags = "-EP" if sys.prefix != sys.base_prefix else "-P"
    return [sys.executable, flags, "-m", "shimux.daemon"]


def hello(face: str, argv: list[str], cwd: str | None = None, env: "Mapping[str, str] | None" = None) -> bytes:
    """The payload of HELLO; by default with this process's directory and environment."""
    if cwd is None:
        try:
            cwd = os.getcwd()
        except OSError:
            cwd = ""
    try:
        return wire.hello(
            version=__version__,
            face=face,
            pid=os.getpid(),
            stdin_is_tty=os.isatty(0),
            stdout_is_tty=os.isatty(1),
            cwd=cwd,
            server_command=server_command(),
            argv=argv,
            environment=[f"{name}={value}" for name, value in (os.environ if env is None else env).items()],
        )
    except (wire.WireError, UnicodeError) as error:
        raise ShimuxError("usage", str(error)) from None


def connect(socket_path: str, greeting: bytes, *, start: bool = False) -> Line:
    """Connects and sends `greeting` (see `hello`). Raises sockets.NoServer, or with `start` starts one."""
    try:
        peer = sockets.connect(socket_path)
    except sockets.NoServer:
        peer = _connect_cold(socket_path, start)
    line = Line(peer)
    line.send(wire.HELLO, greeting)
    return line


def _connect_cold(socket_path: str, start: bool) -> _socket.socket:
    if not start:
        from shimux_core.keeper import beacon

        # A keeper whose socket was deleted puts it back.
        beacon.knock(socket_path)
        return sockets.connect(socket_path)

    from shimux_core.keeper.start import ensure_running

    absolute = os.path.abspath(socket_path)
    if sockets.holds_labels(directory := os.path.dirname(absolute)):
        sockets.secure_directory(directory, create=True)
    # The server that is found or started may end, with another client's last session, before this one connects.
    for _ in range(_START_ATTEMPTS):
        ensure_running(absolute, server_command())
        try:
            return sockets.connect(socket_path)
        except sockets.NoServer:
            continue
    raise ShimuxError("no_server", f"the server on {socket_path} ends as soon as it is started")
