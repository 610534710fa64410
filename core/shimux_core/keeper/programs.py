"""Starting a program on a new pty, with ptyprocess and workarounds for its faults."""

from __future__ import annotations

import errno
import fcntl
import os
import resource
import socket
import sys
import termios
from collections.abc import Callable
from contextlib import suppress

from ptyprocess import PtyProcess

from shimux_core.base import process_settings, process_tag
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper import descriptors
from shimux_core.keeper.window_size import window_size

_IUTF8 = 0x4000


class Program:
    """A started program and its pty.

    The keeper holds the slave too: macOS drops unread output when its last holder closes it.
    """

    __slots__ = ("master", "pid", "slave", "tag", "tty")

    def __init__(self, pid: int, master: int, slave: int, tag: int) -> None:
        self.pid = pid
        self.master = master
        self.slave = slave
        self.tag = tag
        self.tty = os.ttyname(slave)
        os.set_blocking(master, False)
        os.set_inheritable(master, False)
        os.set_inheritable(slave, False)

    def hang_up(self) -> None:
        os.close(self.slave)
        os.close(self.master)


class _Forked(PtyProcess):  # type: ignore[misc]
    """A PtyProcess that owns nothing: the base class would close the pty when collected, sleeping as it does."""

    closed = True

    def __init__(self, pid: int, fd: int) -> None:
        self.pid = pid
        self.fd = fd

    def setwinsize(self, rows: int, cols: int) -> None:
        """Called in the parent too, where the base class would erase the size in pixels."""
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, window_size(cols, rows))


class Programs:
    """Starts programs, each on a new pty."""

    def __init__(self) -> None:
        self._first_limits = descriptors.raise_limit()
        self._reports, self._reporter = socket.socketpair(type=socket.SOCK_DGRAM)
        self._reports.setblocking(False)
        # ptyprocess closes every descriptor up to the limit, on some systems one by one. Ours all close on exec.
        few = (self._reporter.fileno() + 1, self._first_limits[1])
        os.register_at_fork(after_in_child=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, few))

    def start(
        self,
        path: bytes,
        argv: list[bytes],
        cwd: bytes,
        env: dict[bytes, bytes],
        size: tuple[int, int],
        settings: str = "",
    ) -> Program:
        tag = process_tag.new_tag()
        forked = self._fork(size, lambda: self._become(path, argv, cwd, env, size, tag, settings))
        slaves: list[int] = []
        failure = b""
        with suppress(BlockingIOError):
            while True:
                failure, fds, _, _ = socket.recv_fds(self._reports, 4096, 1)
                slaves += fds
        if slaves and failure == b"+":
            return Program(forked.pid, forked.fd, slaves[0], tag)
        for fd in (forked.fd, *slaves):
            os.close(fd)
        step, _, reason = os.fsdecode(failure).partition(":")
        if step == "enter":
            raise ShimuxError("no_such_directory", f"cannot enter {os.fsdecode(cwd)}: {reason}")
        raise ShimuxError("cannot_run", f"cannot run {os.fsdecode(path)}: {reason or 'it was killed as it started'}")

    def _fork(self, size: tuple[int, int], become: Callable[[], None]) -> _Forked:
        keeper = os.getpid()
        free = descriptors.next_free(descriptors.SPARE)
        try:
            # The child runs the program itself, because ptyprocess would replace argv[0], search the keeper's PATH,
            # and on a missing directory go on running the keeper's code.
            forked: _Forked = _Forked.spawn(
                ["/bin/sh"],
                dimensions=(size[1], size[0]),
                pass_fds=[self._reporter.fileno()],
                preexec_fn=become,
            )
        except OSError as error:
            for fd in free:  # ptyprocess leaks what it had opened.
                with suppress(OSError):
                    os.close(fd)
            if error.errno in (None, errno.ENOSPC, errno.ENXIO):
                raise ShimuxError("no_ptys", "the system has no pty left; end some sessions") from None
            raise
        finally:
            if os.getpid() != keeper:
                os._exit(127)
        return forked

    def _become(
        self,
        path: bytes,
        argv: list[bytes],
        cwd: bytes,
        env: dict[bytes, bytes],
        size: tuple[int, int],
        tag: int,
        settings: str,
    ) -> None:
        """Runs in the child. The keeper ignores no signal, so exec puts them all back to their defaults."""
        step = "run"
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, self._first_limits)
            self._reporter.sendmsg([b"+"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, (0).to_bytes(4, sys.byteorder))])
            process_tag.take_tag(tag, env)
            # Only now is the terminal's name known. To gpg an empty value is the same as none.
            if env.get(b"GPG_TTY") == b"":
                env[b"GPG_TTY"] = os.fsencode(os.ttyname(0))
            attributes = termios.tcgetattr(0)
            attributes[0] |= _IUTF8
            termios.tcsetattr(0, termios.TCSANOW, attributes)
            fcntl.ioctl(0, termios.TIOCSWINSZ, window_size(*size))
            step = "enter"
            os.chdir(cwd)
            step = "run"
            if settings:
                process_settings.apply(settings)
            try:
                os.execve(path, argv, env)
            except OSError as error:
                if error.errno != errno.ENOEXEC:
                    raise
                os.execve("/bin/sh", [b"sh", path, *argv[1:]], env)  # A script without a #! line, as execvp runs it.
        except OSError as error:
            missing = step == "run" and error.errno == errno.ENOENT
            self._reporter.send(f"{step}:{'its interpreter is missing' if missing else error.strerror}".encode())
        except ValueError as error:
            self._reporter.send(f"{step}:{error}".encode())
        finally:
            os._exit(127)
