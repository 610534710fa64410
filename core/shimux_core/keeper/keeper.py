"""The keeper's state, and what it does for each message of `protocol`."""

from __future__ import annotations

import errno
import os
import signal
import socket
import time
from contextlib import suppress

from shimux_core.base.errors import ShimuxError
from shimux_core.base.limits import MAX_TERMINALS
from shimux_core.base.process_title import take_title
from shimux_core.keeper import descriptors, protocol
from shimux_core.keeper.archive import Archive
from shimux_core.keeper.launch import ENDING_SIGNALS
from shimux_core.keeper.listener import Listener
from shimux_core.keeper.loop import Loop
from shimux_core.keeper.programs import Programs
from shimux_core.keeper.pty import Pty
from shimux_core.keeper.supervisor import Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shimux_core.keeper.protocol import Message

    Answer = tuple[object, list[int]]

_NOTIFICATIONS = frozenset(
    {"ready", "alive", "fed", "write", "note", "announced", "resize", "pause", "pack", "release"}
    | {"mark", "checkpoint", "slice", "sliced"}
)


class Keeper:
    """The keeper process: owns every pty and handles the server's messages."""

    def __init__(
        self,
        socket_path: str,
        server_pid: int,
        command: list[bytes],
        starter: socket.socket,
        recovery_socket: socket.socket | None,
    ) -> None:
        self._loop = loop = Loop()
        self._programs = Programs()
        self._starter: socket.socket | None = starter
        self._started_at = time.time()
        self._terminals: dict[int, Pty] = {}
        self._by_pid: dict[int, Pty] = {}
        self._kept_fds: dict[str, int] = {}
        self._archive = Archive()
        self._last_id = 0
        self._ending = self._terminated = False
        self._state_files = [descriptors.memory_file(), descriptors.memory_file()]
        self._busy = descriptors.memory_file()
        self._take_busy()
        self._listener = Listener(socket_path, loop, recovery_socket, lambda: self._supervisor.rebound())
        self._supervisor: Supervisor = Supervisor(server_pid, command, loop, self._listener, self._handle)
        loop.on_signal(signal.SIGCHLD, self._reap)
        for number in ENDING_SIGNALS:
            loop.on_signal(number, self._terminate)
        loop.on_signal(signal.SIGUSR1, self._listener.restore)
        loop.on_signal(signal.SIGUSR2, self._supervisor.copy_log)
        # Caught, not ignored, because programs would inherit that.
        for number in (signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP, signal.SIGPIPE, signal.SIGXFSZ):
            loop.on_signal(number, lambda: None)

    def run(self) -> int:
        """Returns the exit status, which matters to whoever ran `tmux -D`."""
        signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
        self._tell_starter(b"+")
        if self._supervisor.pid:
            self._reap()
        else:
            self._server_ended(127)
        while self._supervisor.pid or not self._ending:
            self._supervisor.link.flush()
            self._loop.turn()
        return 0 if self._supervisor.has_served or self._terminated else 1

    def _tell_starter(self, data: bytes, *, last: bool = False) -> None:
        if self._starter:
            with suppress(OSError):
                self._starter.sendall(data)
            if last:
                self._starter.close()
                self._starter = None

    def _notify(self, notice: Message) -> None:
        self._supervisor.link.notify(notice)

    def _notify_soon(self, notice: Message) -> None:
        self._supervisor.link.notify_soon(notice)

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while (reaped := os.waitpid(-1, os.WNOHANG | os.WUNTRACED | os.WCONTINUED))[0]:
                pid, status = reaped
                if os.WIFSTOPPED(status) or os.WIFCONTINUED(status):
                    if pid == self._supervisor.pid:
                        self._supervisor.watchdog.stopped = os.WIFSTOPPED(status)
                    elif terminal := self._by_pid.get(pid):
                        terminal.stop_signal = os.WSTOPSIG(status) if os.WIFSTOPPED(status) else 0
                        terminal.continue_if_unstoppable()
                elif pid == self._supervisor.pid:
                    self._server_ended(os.waitstatus_to_exitcode(status))
                elif terminal := self._by_pid.pop(pid, None):
                    terminal.reaped(status)

    def _server_ended(self, code: int) -> None:
        self._supervisor.server_ended()
        if self._ending or code == -signal.SIGTERM or not self._supervisor.has_served:
            self._end()
            self._tell_starter(b"-" + (self._loop.log.text[-2000:] or b"it ended with status %d" % code), last=True)
            return
        if (suspect := self._terminals.get(self._take_busy())) and not self._supervisor.on_trial:
            suspect.blame(killed=code == -signal.SIGKILL and not self._supervisor.watchdog.spun)
        for terminal in self._terminals.values():
            terminal.server_left()
        self._supervisor.replace(code)

    def _take_busy(self) -> int:
        terminal_id = int.from_bytes(os.pread(self._busy, protocol.BUSY.size, 0), "little")
        os.pwrite(self._busy, bytes(protocol.BUSY.size), 0)
        return terminal_id

    def _terminate(self) -> None:
        self._terminated = True
        # A starter that found the socket gone would start another keeper.
        self._tell_starter(b"-it was ended by a signal", last=True)
        self._end()
        self._supervisor.signal(signal.SIGTERM)

    def _end(self) -> None:
        self._ending = True
        self._supervisor.expect_exit()
        self._supervisor.clear_trouble()
        self._listener.close()
        for terminal in self._terminals.values():
            terminal.hang_up()

    def _handle(self, message: Message) -> None:
        name = message[0]
        link = self._supervisor.link
        try:
            if name in _NOTIFICATIONS:
                self._handle_notification(message)
            else:
                value, fds = self._answer(message)
                link.answer(("reply", value), fds)
        except Exception as error:
            if not isinstance(error, ShimuxError):
                self._loop.log.fault(error)
            if name not in _NOTIFICATIONS:
                link.answer(("refusal", *_error_reply(error)))

    def _handle_notification(self, notification: Message) -> None:
        if notification[0] == "alive":
            self._supervisor.watchdog.start()
            return
        if notification[0] == "ready":
            self._supervisor.ready()
            self._tell_starter(b"+", last=True)
            for recovered in self._terminals.values():
                recovered.server_ready()
            return
        terminal = self._terminals.get(notification[1])
        if terminal is None:
            return
        match notification:
            case ("fed", _, offset, lead, replies):
                terminal.fed(offset, lead, replies)
            case ("write", _, data, token):
                terminal.write(data, token)
            case ("mark", _, screen_change):
                terminal.screen_changes.append(screen_change)
            case ("checkpoint", _, offset, data):
                terminal.checkpoint(offset, data)
            case ("slice", _, position, data):
                terminal.checkpoint_slices[position:] = data
            case ("sliced", _, offset, newer):
                terminal.checkpoint(offset, bytes(terminal.checkpoint_slices), newer)
            case ("note", _, key, value):
                terminal.notes[key] = value
                terminal.continue_if_unstoppable()
            case ("announced", _):
                terminal.announced = True
            case ("resize", _, cols, rows):
                terminal.resize(cols, rows)
            case ("pause", _, paused):
                terminal.pause(paused)
            case ("pack", _) if not terminal.program:
                terminal.journal.pack(self._archive)
            case ("release", _):
                self._disown(terminal)
                self._terminals.pop(terminal.id).close()

    def _answer(self, request: Message) -> Answer:
        match request:
            case ("drain", terminal_id):
                self._terminal(terminal_id).drain()
            case ("describe", terminal_id, *unpack):
                return self._terminal(terminal_id).describe(*unpack)
            case ("queued", terminal_id):
                return self._terminal(terminal_id).unread_input(), []
            case ("withdraw", terminal_id, token):
                return self._terminal(terminal_id).withdraw(token), []
            case ("inject", terminal_id, data):
                self._terminal(terminal_id).inject(data)
            case ("create", cols, rows, notes):
                return self._create((cols, rows), notes), []
            case ("start", terminal_id, path, argv, cwd, env, *settings):
                self._start(self._terminal(terminal_id), path, argv, cwd, env, *settings)
            case ("hello",):
                return self._hello()
            case ("listener",):
                return None, [self._listener.server_socket.fileno()]
            case ("hold", name):
                self._keep_fd(name, self._supervisor.link.take_fd())
            case ("held", name):
                return None, [self._kept_fds[name]] if name in self._kept_fds else []
            case ("drop", name):
                self._drop_fd(name)
            case ("title", title):
                take_title(title)
            case ("log",):
                self._supervisor.read_log()
                return bytes(self._loop.log.text), []
            case ("restart", command):
                self._supervisor.expect_exit(command)
            case ("shut_down",):
                self._end()
            case _:
                raise ShimuxError("old_keeper", f"the running keeper is too old for `{request[0]}`; stop the server")
        return None, []

    def _hello(self) -> Answer:
        description = {
            "version": protocol.VERSION,
            "socket_path": os.fsencode(self._listener.path),
            "pid": os.getpid(),
            "started_at": self._started_at,
            "recovered": self._supervisor.has_served,
            "terminals": list(self._terminals),
            "command": self._supervisor.command,
        }
        return description, [self._listener.server_socket.fileno(), *self._state_files, self._busy]

    def _keep_fd(self, name: str, fd: int) -> None:
        self._drop_fd(name)
        try:
            descriptors.next_free(descriptors.SPARE // 2)
        except OSError:
            os.close(fd)
            raise
        self._kept_fds[name] = fd

    def _drop_fd(self, name: str) -> None:
        if name in self._kept_fds:
            os.close(self._kept_fds.pop(name))

    def _terminal(self, terminal_id: int) -> Pty:
        if terminal_id not in self._terminals:
            raise ShimuxError("no_such_pane", "the pane is gone")
        return self._terminals[terminal_id]

    def _create(self, size: tuple[int, int], notes: dict[str, object]) -> int:
        if len(self._terminals) >= MAX_TERMINALS:
            raise ShimuxError("terminal_limit", f"a server holds at most {MAX_TERMINALS} panes; end some sessions")
        descriptors.next_free(descriptors.SPARE)
        self._last_id += 1
        self._terminals[self._last_id] = Pty(self._last_id, size, notes, self._loop, self._notify, self._notify_soon)
        return self._last_id

    def _start(
        self, terminal: Pty, path: bytes, argv: list[bytes], cwd: bytes, env: dict[bytes, bytes], *settings: str
    ) -> None:
        if self._ending:
            raise ShimuxError("server_ending", "the server is ending")
        program = self._programs.start(path, argv, cwd, env, terminal.journal.size, *settings) if argv else None
        self._disown(terminal)
        terminal.run(program)
        if program:
            self._by_pid[program.pid] = terminal

    def _disown(self, terminal: Pty) -> None:
        if terminal.program and self._by_pid.get(terminal.program.pid) is terminal:
            del self._by_pid[terminal.program.pid]


def _error_reply(error: Exception) -> tuple[str, str]:
    """The code and message that the server gets for a request that failed."""
    if isinstance(error, ShimuxError):
        return error.code, error.message
    if not isinstance(error, OSError):
        return "keeper_fault", "the keeper failed; see `shimux server log`"
    if error.errno in (errno.EMFILE, errno.ENFILE):
        return "no_descriptors", "no file descriptor is left for another pane; end some, or raise `ulimit -Hn`"
    if error.errno in (errno.EAGAIN, errno.ENOMEM):
        return "no_processes", f"no process can be started: {error.strerror}"
    return "no_space", f"the pane's journal cannot be written: {error.strerror}"
