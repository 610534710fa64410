"""Sends one command line to the server and returns its exit status, also if the server is replaced meanwhile.

Sessions belong to the keeper, which starts a new server when one dies. What the client then does depends on its state:

    FRESH       The command has had no effect. Send it again.
    BEGUN       The server sent BEGIN before a first effect, or has used our output, input, files or terminal.
                A second run could repeat that, so fail with "outcome unknown".
    RESUMABLE   The server sent RESUME with an argv that continues the command, such as a wait with its first deadline.
                Send that argv. Output leaves this state as it is; a later BEGIN ends it.

Only a FRESH request may start a server where no keeper runs: any other has lost its sessions. The attempts since the
last RESUME are counted, so that a command which kills every server ends. `api.caller` does the same for JSON calls.
"""

import os
import time

from shimux.client.connection import ServerConnection, ServerLost, connect, gave_up, hello, require_healthy_keeper
from shimux_core.base import sockets, wire
from shimux_core.base.errors import ShimuxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import _socket
    from collections.abc import Callable

    from shimux.client.server_requests import ServerRequests

FRESH, BEGUN, RESUMABLE = "fresh", "begun", "resumable"
_MAX_ATTEMPTS = 100
_OUTCOME_UNKNOWN = "the server was lost during the call, so its outcome is unknown; check before you repeat it"


class RunLocally(Exception):
    """Raised when the server answers that this verb runs in the client."""


class Terminated(BaseException):
    """A signal, or the loss of the terminal (SIGHUP), ended a client that had something to put right first."""

    def __init__(self, number: int) -> None:
        self.number = number


class Dismissed(Terminated):
    """A signal ended a tmux client that has not taken a terminal, which is no failure."""


class Request:
    """One command line on its way to an exit status."""

    def __init__(self, face: str, argv: list[str], socket_path: str, early: "_socket.socket | None" = None) -> None:
        self.face = face
        self.argv = argv
        self.socket_path = socket_path
        self.early = early
        """The channel to a process that waits to be the keeper, and which ends if it is closed unused."""
        self.state = FRESH
        """What to do if the server is lost: send the request again, give up, or send `argv` to a successor."""
        self.began = time.monotonic()
        self.gives_up: Callable[[Request, int], bool] | None = None
        """See `ServerConnection.watch_silence`."""
        self._retries = 0
        self._local = False
        self._server_requests: ServerRequests | None = None

    def run(self, *, start: bool = False, connection: ServerConnection | None = None) -> int:
        """The exit status. NoServer means that nothing was done; ServerLost that something may have been."""
        try:
            status = self._run(start, connection)
            if self._server_requests:
                self._server_requests.close(cut_short=False)
        except BaseException:
            if self._server_requests:
                self._server_requests.close(cut_short=True)
            raise
        if self._local:
            raise RunLocally
        return status

    def _run(self, start: bool, connection: ServerConnection | None) -> int:
        while True:
            try:
                connection = connection or connect(
                    self.socket_path,
                    hello(self.face, self.argv),
                    start=start and self.state == FRESH,
                    gives_up=self._gives_up if self.gives_up else None,
                    early=self.early,
                )
            except sockets.NoServer:
                if self.state == FRESH:
                    raise
                raise ServerLost("server exited" if self.face == "tmux" else "the server has stopped") from None
            finally:
                if self.early:
                    self.early.close()
            if self.gives_up:
                connection.watch_silence(self._gives_up)
            try:
                return self._exchange(connection)
            except wire.WireError as error:
                raise ShimuxError("protocol", f"cannot understand the server: {error}") from None
            except ServerLost:
                if connection.given_up:
                    raise gave_up(begun=self.state != FRESH) from None
                self._prepare_retry()
            finally:
                connection.close()
                connection = None

    def _gives_up(self, silent_seconds: int) -> bool:
        return self.gives_up is not None and self.gives_up(self, silent_seconds)

    def _prepare_retry(self) -> None:
        self._retries += 1
        if self.state == BEGUN or self._retries == _MAX_ATTEMPTS:
            raise ServerLost if self.face == "tmux" else ShimuxError("outcome_unknown", _OUTCOME_UNKNOWN)
        require_healthy_keeper(self.socket_path)
        if self._server_requests:
            self._server_requests.lose_server()

    def _exchange(self, connection: ServerConnection) -> int:
        while True:
            kind, payload = self._server_requests.receive(connection) if self._server_requests else connection.receive()
            if kind == wire.EXIT:
                return int.from_bytes(payload[:1])
            if kind in (wire.OUT, wire.ERR):
                if self.state == FRESH:
                    self.state = BEGUN
                self._print(1 if kind == wire.OUT else 2, payload)
            elif kind == wire.BEGIN:
                self.state = BEGUN
            elif kind == wire.RESUME:
                self.state, self.argv, self._retries = RESUMABLE, wire.unpack(payload), 0
            elif kind == wire.OUT_AND_RESUME:
                output_at = 4 + int.from_bytes(payload[:4])
                self.state, self.argv, self._retries = RESUMABLE, wire.unpack(payload[4:output_at]), 0
                self._print(1, payload[output_at:])
            elif kind == wire.ALIVE:
                pass
            elif kind == wire.ASK_PRINTED:
                connection.send(wire.ANSWER)
            elif kind == wire.RUN_LOCALLY:
                self._local = True
            else:
                if kind in (wire.STREAM_STDIN, wire.WRITE_FILE, wire.OPEN_TERMINAL) and self.state == FRESH:
                    self.state = BEGUN
                if not self._server_requests:
                    from shimux.client.server_requests import ServerRequests

                    self._server_requests = ServerRequests()
                self._server_requests.serve(connection, kind, payload)

    def _print(self, fd: int, data: bytes) -> None:
        if not (self._server_requests and self._server_requests.takes_output(fd, data)):
            try:
                write_all(fd, data)
            except BrokenPipeError:
                # Under `set -o pipefail`, `tmux ls | head -1` succeeds.
                if self.face != "tmux":
                    raise
            except OSError as error:
                raise ShimuxError("output", f"cannot write the output: {error.strerror}") from None


def write_all(fd: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(fd, rest) :]
        except BlockingIOError:
            import select

            select.select([], [fd], [])
