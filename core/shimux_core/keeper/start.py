"""The cold path of a client: reaching a server that has lost its socket, or starting one.

The keeper binds the socket while the client that started it holds the lock file, and takes the same lock to restore or
give up the socket. It only ever replaces a socket that nobody listens on.
"""

import _socket
import errno
import fcntl
import os
import sys
import time

from shimux_core.base.errors import ShimuxError
from shimux_core.keeper import recovery_socket

_ATTEMPTS = 20
_LOCK_SECONDS = 30.0
_LOCK_POLL_SECONDS = 0.01


def lock_path(socket_path: str) -> str:
    return socket_path + ".lock"


def trouble_path(socket_path: str) -> str:
    """The log is put here while the sessions live but no server can start."""
    return socket_path + ".shimux-log"


def requested_log_path(socket_path: str) -> str:
    """The keeper puts the log here on SIGUSR2, for a client that reads and removes it."""
    return socket_path + ".shimux-log-copy"


def find_running(socket_path: str) -> _socket.socket | None:
    """Call it when connecting failed: a connection if the server lives after all and has put its socket back."""
    return _connect(socket_path) if recovery_socket.request_rebind(socket_path) else None


def ensure_running(socket_path: str, server_command: list[str], early: _socket.socket | None = None) -> _socket.socket:
    """A connection to whatever listens at the path, where a server is started if need be.

    The caller has checked the path's directory. The command's first word is an absolute path. For `early`, see
    `launch.start_keeper`.
    """
    given, socket_path = socket_path, os.path.abspath(socket_path)
    try:
        os.stat(os.path.dirname(socket_path))
        if os.path.isdir(socket_path):
            raise ShimuxError("cannot_start", f"error connecting to {given} (Is a directory)")
        for _ in range(_ATTEMPTS):
            if connection := _connect(socket_path):
                return connection
            claimed = recovery_socket.claim(socket_path)
            if not claimed and recovery_socket.request_rebind(socket_path):
                continue
            try:
                if connection := _start(socket_path, server_command, claimed, early):
                    return connection
            finally:
                if claimed:
                    claimed.close()
    except OSError as error:
        raise ShimuxError("cannot_start", f"error creating {given} ({error.strerror or error})") from None
    raise ShimuxError("cannot_start", f"a server is running for {socket_path}, but it cannot put its socket there")


def _connect(socket_path: str) -> _socket.socket | None:
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.connect(socket_path)
    except OSError as error:
        connection.close()
        if error.errno in (errno.ENOENT, errno.ECONNREFUSED, errno.ENOTSOCK):
            return None
        raise
    return connection


def _start(
    socket_path: str, server_command: list[str], claimed: _socket.socket | None, early: _socket.socket | None
) -> _socket.socket | None:
    from shimux_core.keeper.launch import start_keeper

    keeper = start_keeper(socket_path, server_command, early)
    try:
        with open(os.open(lock_path(socket_path), os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600), "rb") as lock:
            _take_lock(lock.fileno())
            if connection := _connect(socket_path):
                return connection
            _hand_over(keeper, claimed)
            _await_step(keeper)
            connection = _connect(socket_path)
        _await_step(keeper)
        return connection
    finally:
        keeper.close()


def _hand_over(keeper: _socket.socket, claimed: _socket.socket | None) -> None:
    """Tells the keeper to bind the socket, and makes it the only holder of the recovery socket."""
    if claimed:
        fd = claimed.fileno().to_bytes(4, sys.byteorder)
        keeper.sendmsg([b"+"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, fd)])
        claimed.close()
    else:
        keeper.send(b"+")


def _take_lock(fd: int) -> None:
    """Not with filelock, whose import would take a core from the starting server for half of its start."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            return fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise TimeoutError("another client holds its lock") from None
            time.sleep(_LOCK_POLL_SECONDS)


def _await_step(keeper: _socket.socket) -> None:
    """The keeper sends `+` when it listens and again when the server is ready; or else `-` and the reason."""
    if keeper.recv(1) != b"+":
        reason = b"".join(iter(lambda: keeper.recv(4096), b"")).decode(errors="replace").strip()
        raise ShimuxError("cannot_start", f"the server could not start: {reason or 'its keeper ended'}")
