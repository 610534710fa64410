"""A blocking connection to the server."""

import _socket
import os
import sys

from shimux_core import __version__
from shimux_core.base import platform, sockets, wire
from shimux_core.base.errors import ShimuxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

SERVER_ARGUMENTS = ("-Xutf8", "-m", "shimux.daemon")
HUNG_SECONDS = 3
"""A server that works sends something every second."""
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
        self.silent_seconds = 0
        self.given_up = False
        self._gives_up: Callable[[int], bool] | None = None

    def watch_silence(self, gives_up: "Callable[[int], bool]") -> None:
        """`gives_up` is asked after each second in which the server took and sent nothing, with their count.

        If it says so, the connection ends as if the server were lost, and the server will not start the request.
        """
        if self._gives_up is None:
            one_second = (1).to_bytes(8, sys.byteorder) + bytes(8)
            try:
                for option in (_socket.SO_RCVTIMEO, _socket.SO_SNDTIMEO):
                    self.peer.setsockopt(_socket.SOL_SOCKET, option, one_second)
            except OSError:
                pass  # macOS refuses once the server has gone, which `receive` will tell.
        self._gives_up = gives_up

    def count_silent_second(self) -> None:
        self.silent_seconds += 1
        if self._gives_up and not self.given_up and self._gives_up(self.silent_seconds):
            self.given_up = True
            # What has arrived can still be read, so a BEGIN is either seen here or fails in the server.
            try:  # noqa: SIM105
                self.peer.shutdown(_socket.SHUT_RDWR)
            except OSError:
                pass

    def send(self, kind: int, payload: bytes = b"") -> None:
        """If the server has gone this does nothing: `receive` tells, after what the server said before it went."""
        if len(payload) > wire.MAX_PAYLOAD_BYTES:
            raise ShimuxError("limit", f"the request is over the limit of {wire.MAX_PAYLOAD_BYTES >> 20} MiB")
        rest = memoryview(wire.frame(kind, payload))
        while rest:
            try:
                rest = rest[self.peer.send(rest, _NO_SIGNAL) :]
            except BlockingIOError:
                self.count_silent_second()
            except OSError:
                return

    def fill(self) -> None:
        """Waits for more bytes, or for a second under `watch_silence`. Raises ServerLost."""
        try:
            data = self.peer.recv(_READ_BYTES)
        except BlockingIOError:
            self.count_silent_second()
            return
        except ConnectionError:
            data = b""
        if not data:
            raise ServerLost
        self.silent_seconds = 0
        self.decoder.feed(data)

    def receive(self) -> tuple[int, bytes]:
        """The next frame's kind and payload. Raises ServerLost."""
        while not (frame := self.decoder.next_frame()):
            self.fill()
        return frame

    def close(self) -> None:
        self.peer.close()


def gave_up(*, begun: bool) -> ShimuxError:
    outcome = "what the call had begun may go on" if begun else "nothing was done"
    return ShimuxError.relayed(
        "timeout", f"the server does not answer, and {outcome}; `shimux server restart` replaces it"
    )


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
    if not platform.HAS_PROC:
        from shimux_core.base import process_settings

        environment.append("=" + process_settings.own())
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


def connect(
    socket_path: str,
    greeting: bytes,
    *,
    start: bool = False,
    gives_up: "Callable[[int], bool] | None" = None,
    early: _socket.socket | None = None,
) -> ServerConnection:
    """Connects and sends `greeting` (see `hello`). Raises sockets.NoServer, or with `start` starts one.

    `early` is the channel to a server that the launcher has begun to load.
    """
    try:
        peer = sockets.connect(socket_path)
    except sockets.NoServer:
        if not (revived := _revive(socket_path, start, early)):
            raise
        peer = sockets.verified(revived, socket_path)
    connection = ServerConnection(peer)
    if gives_up:  # A greeting may be more than the socket takes unread.
        connection.watch_silence(gives_up)
    connection.send(wire.HELLO, greeting)
    return connection


def server_answers(socket_path: str) -> bool:
    """Whether a server takes a call within `HUNG_SECONDS`. Raises like `connect`."""
    connection = connect(socket_path, hello("shimux", ["ping"]), gives_up=lambda seconds: seconds >= HUNG_SECONDS)
    try:
        connection.receive()
    except ServerLost:
        require_healthy_keeper(socket_path)
    finally:
        connection.close()
    return not connection.given_up


def require_healthy_keeper(socket_path: str) -> None:
    """Call it after losing a server, before waiting for the next."""
    from shimux_core.keeper.start import trouble_path

    if os.path.exists(log := trouble_path(socket_path)):
        raise ShimuxError("cannot_start", f"the sessions are running, but their server cannot start; see {log}")


def _revive(socket_path: str, start: bool, early: _socket.socket | None) -> _socket.socket | None:
    from shimux_core.keeper.start import ensure_running, find_running

    if not start:
        return find_running(socket_path)
    if sockets.holds_labels(directory := os.path.dirname(socket_path)):
        sockets.secure_directory(directory, create=True)
    return ensure_running(socket_path, server_command(), early)
