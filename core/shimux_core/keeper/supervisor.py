"""Keeping a server running.

A server that ends is replaced at once. If an upgrade cannot start, the command that last worked is run again. When
servers keep failing, the programs keep running and another is tried only when a client connects, at most once a second.
"""

from __future__ import annotations

import os
import signal
import time
from contextlib import suppress

from shimux_core.base.limits import QUICK_RESTARTS
from shimux_core.keeper import launch
from shimux_core.keeper.server_link import ServerLink
from shimux_core.keeper.start import requested_log_path, trouble_path
from shimux_core.keeper.watchdog import Watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from shimux_core.keeper.listener import Listener
    from shimux_core.keeper.loop import Loop
    from shimux_core.keeper.protocol import Message

_HEALTHY_SECONDS = 5.0
_RETRY_SECONDS = 1.0
_LEAVING_SECONDS = 5.0
_UPGRADE_SECONDS = 60.0


class Supervisor:
    """Watches the server process and starts another when it ends."""

    def __init__(
        self, pid: int, command: list[bytes], loop: Loop, listener: Listener, handle: Callable[[Message], None]
    ) -> None:
        self.pid = pid
        self.command = command
        self.has_served = False
        self.link = ServerLink(launch.LINK_FD, loop, handle)
        self.watchdog = Watchdog(pid, self.link, loop, self._replace_hung)
        self._loop = loop
        self._listener = listener
        self._handle = handle
        self._next_command: list[bytes] | None = None
        self._proven_command = command
        self._ready_at: float | None = None
        self._failures = 0
        self._waiting_for_client = False
        os.set_blocking(launch.LOG_READER_FD, False)
        loop.watch(launch.LOG_READER_FD, self.read_log)

    def read_log(self) -> None:
        with suppress(BlockingIOError):
            self._loop.log.add(os.read(launch.LOG_READER_FD, 1 << 16))

    @property
    def on_trial(self) -> bool:
        """The server is an upgrade that has not served yet."""
        return self.command != self._proven_command

    def copy_log(self) -> None:
        self.read_log()
        self._write_log(requested_log_path(self._listener.path))

    def ready(self) -> None:
        self._loop.cancel(self._kill)
        self.watchdog.stop()  # Until `alive`, which a server of version 0.1 never sends.
        self._ready_at = time.monotonic()
        self._proven_command = self.command
        self.has_served = True
        self.clear_trouble()

    def expect_exit(self, next_command: list[bytes] | None = None) -> None:
        self._next_command = next_command or self.command
        self._loop.after(_LEAVING_SECONDS, self._kill)

    def signal(self, number: int) -> None:
        if self.pid:
            os.kill(self.pid, number)

    def server_ended(self) -> None:
        self.pid = 0
        self.link.close()
        self.watchdog.stop()
        self.read_log()
        self._loop.cancel(self._kill)

    def replace(self, code: int) -> None:
        """`code` is the last server's exit code, negative for a signal."""
        say = self._loop.log.say
        ready_at, self._ready_at = self._ready_at, None
        if self._next_command:
            self.command, self._next_command, self._failures = self._next_command, None, 0
            say("restarting the server")
            self._start()
            return
        if code == -signal.SIGPROF:
            say("the server computed for too long without serving anyone; replacing it")
        else:
            say(f"the server was killed by signal {-code}" if code < 0 else f"the server ended with status {code}")
        killed = code == -signal.SIGKILL
        if ready_at is None and self.on_trial:
            say("the new server cannot start; going back to the one before")
            self.command = self._proven_command
        elif ready_at is not None and (killed or time.monotonic() - ready_at > _HEALTHY_SECONDS):
            self._failures = 0
        else:
            self._failures += 1
        if self._failures <= QUICK_RESTARTS:
            self._start()
            return
        say("servers keep failing; the sessions live on, and the next client will try another")
        if not killed:
            self._report_trouble()
        self._loop.after(_RETRY_SECONDS, self._wait_for_client)

    def rebound(self) -> None:
        self.link.notify(("rebound",))
        if self._waiting_for_client:
            self._wait_for_client()

    def clear_trouble(self) -> None:
        with suppress(OSError):
            os.unlink(trouble_path(self._listener.path))

    def _start(self) -> None:
        if self._waiting_for_client:
            self._waiting_for_client = False
            self._loop.watch(self._listener.server_socket.fileno())
        try:
            self.pid, link = launch.start_server(self.command, launch.LOG_WRITER_FD)
        except OSError as error:
            self._loop.log.fault(error)
            self._loop.after(_RETRY_SECONDS, self._start)
            return
        self.link = ServerLink(link, self._loop, self._handle)
        self.watchdog = Watchdog(self.pid, self.link, self._loop, self._replace_hung)
        if not self.pid:
            self.server_ended()
            self.replace(127)
        elif self.on_trial:
            self._loop.after(_UPGRADE_SECONDS, self._kill)

    def _replace_hung(self, reason: str) -> None:
        self._loop.log.say(f"the server {reason}; replacing it")
        self._kill()

    def _kill(self) -> None:
        self.signal(signal.SIGKILL)

    def _wait_for_client(self) -> None:
        self._waiting_for_client = True
        self._loop.watch(self._listener.server_socket.fileno(), self._start)

    def _write_log(self, path: str) -> None:
        temporary = f"{path}.{os.urandom(4).hex()}"
        with suppress(OSError), open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(self._loop.log.text)
        with suppress(OSError):
            os.rename(temporary, path)

    def _report_trouble(self) -> None:
        """Writes the log to a file, as no server can give it, and disconnects waiting clients, which then read it."""
        self._write_log(trouble_path(self._listener.path))
        self._listener.server_socket.setblocking(False)
        with suppress(OSError):
            while True:
                self._listener.server_socket.accept()[0].close()
