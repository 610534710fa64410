"""The listening socket and its lock file: making them, and putting them back when they are deleted."""

from __future__ import annotations

import fcntl
import os
import select
import signal
import socket
import stat
import sys
from contextlib import suppress

from shimux_core.base import platform, sockets
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper.start import lock_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from shimux_core.keeper.loop import Loop

_SETTLE_SECONDS = 0.2
"""Lets whoever is deleting the directory finish."""
_LOCK_RETRY_SECONDS = 0.02


class Listener:
    """The socket that clients connect to, which is bound again if its file is deleted."""

    def __init__(
        self, path: str, loop: Loop, recovery_socket: socket.socket | None, rebound: Callable[[], None]
    ) -> None:
        """Binds the socket. The client that started the keeper holds the lock file meanwhile."""
        self.path = path
        self._directory = os.path.realpath(os.path.dirname(path))
        self._owners = {os.geteuid(), os.stat(self._directory).st_uid}
        self._loop = loop
        self._recovery_socket = recovery_socket
        self._rebound = rebound
        self._waiting_clients: list[socket.socket] = []
        self._watch_fd = -1
        self._open = True
        self.server_socket = self._bind()
        if sys.platform == "linux":
            loop.on_signal(signal.SIGIO, self._changed)
        else:
            self._changes = select.kqueue()
            loop.watch(self._changes.fileno(), lambda: (self._changes.control(None, 8, 0), self._changed()))
        self._watch_directory()
        if recovery_socket:
            recovery_socket.setblocking(False)
            loop.watch(recovery_socket.fileno(), self._accept_rebind_request)

    def restore(self) -> None:
        """Puts back whatever is missing, the directory too."""
        if not self._open:
            return
        try:
            if not (self._in_place() and os.path.exists(lock_path(self.path))):
                self._restore()
        except BlockingIOError:
            self._loop.after(_LOCK_RETRY_SECONDS, self.restore)
            return
        except (OSError, ShimuxError) as error:
            self._loop.log.say(f"the socket cannot be restored: {error}")
        while self._waiting_clients:
            self._waiting_clients.pop().close()

    def close(self) -> None:
        """The socket file stays, as tmux's does: scripts expect `no server running` from it."""
        if not self._open:
            return
        self._open = False
        with suppress(OSError):
            lock = self._lock()
            os.unlink(lock_path(self.path))
            os.close(lock)
        for open_socket in (self.server_socket, self._recovery_socket, *self._waiting_clients):
            if open_socket:
                self._loop.watch(open_socket.fileno())
                open_socket.close()

    def _restore(self) -> None:
        os.makedirs(self._directory, 0o700, exist_ok=True)
        directory = os.lstat(self._directory)
        if not stat.S_ISDIR(directory.st_mode) or directory.st_uid not in self._owners:
            raise OSError("its directory now belongs to another user")
        if sockets.holds_labels(self._directory):
            sockets.secure_directory(self._directory, create=False)
        # First, or a file that is deleted just after it came back would go unnoticed.
        self._watch_directory()
        lock = self._lock()
        try:
            if not self._in_place():
                old, self.server_socket = self.server_socket, self._bind()
                self._loop.watch(old.fileno())
                old.close()
                self._loop.log.say("the socket was deleted and is back")
                self._rebound()
        finally:
            os.close(lock)

    def _lock(self) -> int:
        """The lock that a starting client takes too."""
        fd = os.open(lock_path(self.path), os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        try:
            fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            os.close(fd)
            raise
        return fd

    def _in_place(self) -> bool:
        with suppress(OSError):
            return os.path.samestat(os.stat(self.path), self._file)
        return False

    def _bind(self) -> socket.socket:
        self._check_replaceable()
        listener = socket.socket(socket.AF_UNIX)
        name = sockets.BOUND_PREFIX + os.urandom(6).hex()
        umask = os.umask(0o177)
        try:
            os.chdir(self._directory)  # The whole temporary path might be too long for an address.
            listener.bind(name)
            listener.listen(socket.SOMAXCONN)
            made = os.stat(name)
            os.rename(name, self.path)
        except OSError:
            listener.close()
            with suppress(OSError):
                os.unlink(name)
            raise
        finally:
            os.umask(umask)
            os.chdir("/")
        self._file = made
        return listener

    def _check_replaceable(self) -> None:
        try:
            there = os.lstat(self.path)
        except FileNotFoundError:
            return
        if stat.S_ISSOCK(there.st_mode):
            with socket.socket(socket.AF_UNIX) as probe:
                probe.setblocking(False)
                with suppress(ConnectionRefusedError):
                    probe.connect(self.path)
                    raise OSError(f"another server listens on {self.path}")
        elif not stat.S_ISREG(there.st_mode) or there.st_size:  # An empty file is what mktemp leaves.
            raise OSError(f"{self.path} exists and is not a socket")

    def _watch_directory(self) -> None:
        """Where this fails, the files still come back when a client calls `request_rebind`."""
        with suppress(OSError):
            old, self._watch_fd = self._watch_fd, os.open(self._directory, os.O_RDONLY)
            if old >= 0:
                os.close(old)
            if sys.platform == "linux":
                fcntl.fcntl(self._watch_fd, fcntl.F_NOTIFY, fcntl.DN_DELETE | fcntl.DN_MULTISHOT)
            else:
                flags = select.KQ_EV_ADD | select.KQ_EV_CLEAR
                event = select.kevent(self._watch_fd, select.KQ_FILTER_VNODE, flags, select.KQ_NOTE_WRITE)
                self._changes.control([event], 0)

    def _changed(self) -> None:
        if self._recovery_socket:
            self._loop.after(_SETTLE_SECONDS, self._restore_in_directory)
        else:
            self.restore()  # Without a recovery socket, a client that came now would start a second server.

    def _restore_in_directory(self) -> None:
        if os.path.isdir(self._directory):
            self.restore()

    def _accept_rebind_request(self) -> None:
        assert self._recovery_socket
        client, _ = self._recovery_socket.accept()
        if platform.peer_uid(client) == os.geteuid():
            self._waiting_clients.append(client)
            self.restore()
        else:
            client.close()
