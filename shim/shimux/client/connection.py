"""A blocking connection to the server."""

import _socket
import os
import sys

from shimux_core import __version__
from shimux_core.base import sockets, wire
from shimux_core.base.errors import ShimuxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

SERVER_ARGUMENTS = ("-Xutf8", "-m", "shimux.daemon")
_READ_BYTES = 64 * 1024
"""A larger buffer would be mapped and unmapped for every read."""
# Many programs that use the library have SIGPIPE at its default.
_NO_SIGNAL = getattr(_socket, "MSG_NOSIGNAL", 0)


class ServerLost(ShimuxError):
    """The connection to the server closed before the answer came."""

    def __init__(self, message: str = "server exited unexpectedly") -> None:
        super().__init__("server_lost", message)


class ServerConnection:
    """A blocking connection to the server, which carries frames."""

    def __init__(self, peer: _socket.socket) -> None:
        self.peer = peer
        self.decoder = wire.FrameDecoder()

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
            data = self.peer.recv(_READ_BYTES)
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
    return [*python_command(), *SERVER_ARGUMENTS]


def python_command() -> list[str]:
    # -P keeps the working directory off the module path, and -E the PYTHON* variables of the user's own projects.
    # Outside a virtual environment those variables may be how shimux itself is found.
    flags = "-EP" if sys.prefix != sys.base_prefix else "-P"
    return [sys.executable, flags]


def hello(face: str, argv: list[str], cwd: str | None = None, env: "Mapping[str, str] | None" = None) -> bytes:
    """The payload of HELLO; by default with this process's directory and environment."""
    if cwd is None:
        try:
            cwd = os.getcwdb().decode("utf-8", "surrogateescape")
        except OSError:
            cwd = ""
    if env is None:
        environment = wire.unpack(b"".join([b"%b=%b\0" % entry for entry in os.environb.items()]))
    else:
        environment = [f"{name}={value}" for name, value in env.items()]
    try:
        return wire.hello(
            version=__version__,
            face=face,
            pid=os.getpid(),
            stdin_is_tty=os.isatty(0),
            stdout_is_tty=os.isatty(1),
            cwd=cwd,
            program=sys.argv[0] if sys.argv else "",
            server_command=server_command(),
            argv=argv,
            environment=environment,
        )
    except (wire.WireError, UnicodeError) as error:
        raise ShimuxError("usage", str(error)) from None


def connect(socket_path: str, greeting: bytes, *, start: bool = False) -> ServerConnection:
    """Connects and sends `greeting` (see `hello`). Raises sockets.NoServer, or with `start` starts one."""
    try:
        peer = sockets.connect(socket_path)
    except sockets.NoServer:
        if not (revived := _revive(socket_path, start)):
            raise
        peer = sockets.verified(revived, socket_path)
    connection = ServerConnection(peer)
    connection.send(wire.HELLO, greeting)
    return connection


def require_healthy_keeper(socket_path: str) -> None:
    """Call it after losing a server, before waiting for the next."""
    from shimux_core.keeper.start import trouble_path

    if os.path.exists(log := trouble_path(socket_path)):
        raise ShimuxError("cannot_start", f"the sessions are running, but their server cannot start; see {log}")


def _revive(socket_path: str, start: bool) -> _socket.socket | None:
    from shimux_core.keeper.start import ensure_running, find_running

    if not start:
        return find_running(socket_path)
    if sockets.holds_labels(directory := os.path.dirname(socket_path)):
        sockets.secure_directory(directory, create=True)
    return ensure_running(socket_path, server_command())
