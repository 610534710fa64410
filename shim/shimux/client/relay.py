"""Copies between the server and a terminal, or stdin and stdout, and gives the terminal back on every way out.

Input is forwarded even while output is blocked. Nothing more is taken from the server until the output has been
written, so a slow terminal shows in the server as a slow client.

While a lost server is being replaced the terminal stays raw and keeps its picture: what is typed meanwhile is neither
echoed nor taken for a signal. It reaches the next server, and so does what the last one had not acted on.
"""

import contextlib
import os
import select
import signal
import sys
import termios
import time

from shimux.client import tty
from shimux.client.backlog import Backlog
from shimux.client.connection import ServerConnection
from shimux.client.numbered_stream import NumberedStream
from shimux.client.request import Dismissed, Terminated
from shimux_core.base import wire
from shimux_core.base.process_title import take_title

_READ_BYTES = 64 * 1024
_LAST_WORDS_SECONDS = 2.0
_FATAL_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT)
_FATAL_AS_TMUX = (signal.SIGTERM, signal.SIGHUP)
_CANCEL_SEQUENCE = b"\x18"


class Relay:
    """Carries input and output between the client's terminal or stdin and the server."""

    def __init__(self) -> None:
        _name_process()
        if _face() == "tmux":
            tty.leave_job_control()
        self._raw: tty.RawMode | None = None
        self._terminal: int | None = None
        self._restore = self._farewell = b""
        self._pending = bytearray()
        self._backlog = Backlog()
        self._numbered: NumberedStream | None = None
        self._streaming = self._reading = self._orphaned = self._returning = False
        self._wakeup, wakeup_writer = os.pipe()
        os.set_blocking(wakeup_writer, False)
        signal.set_wakeup_fd(wakeup_writer, warn_on_full_buffer=False)
        signal.signal(signal.SIGWINCH, _note)
        self._first_handlers = {number: signal.getsignal(number) for number in (*_FATAL_SIGNALS, signal.SIGTSTP)}
        for number in _FATAL_SIGNALS:
            if _face() == "tmux":
                signal.signal(number, _dismiss if number in _FATAL_AS_TMUX else _note)
            elif signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, _terminate)

    def serve(self, connection: ServerConnection, kind: int, payload: bytes) -> None:
        if kind in (wire.DESCRIBE_TERMINAL, wire.OPEN_TERMINAL):
            try:
                description = tty.describe()
                if kind == wire.OPEN_TERMINAL:
                    self._open_terminal(payload)
            except (OSError, termios.error):
                connection.send(wire.FAILURE, b"not a terminal")
            else:
                connection.send(wire.ANSWER, description)
        elif kind == wire.MESSAGE and (self._numbered or not payload):
            self._numbered = self._numbered or NumberedStream()
            self._pending += self._numbered.receive(connection, payload)
        elif kind == wire.MESSAGE:
            self._backlog.confirm(int(payload))
        elif kind == wire.SET_RESTORE:
            self._restore = payload
        elif kind == wire.CLOSE_TERMINAL:
            self._close_terminal()
        elif kind == wire.STREAM_STDIN:
            self._streaming = self._reading = True
            self._farewell = payload[1:]
            if payload[0] and not self._raw and os.isatty(0):
                self._raw = tty.RawMode(lines=True)
        elif kind == wire.SUSPEND:
            self._suspend(connection)
        elif kind == wire.RUN_IN_TERMINAL:
            self._run_in_terminal(connection, payload)
        else:
            raise wire.WireError(f"unknown frame {kind}")

    def takes_output(self, fd: int, data: bytes) -> bool:
        if self._orphaned:
            self._close_terminal()
        if fd != 1 or (self._terminal is None and not self._streaming):
            return False
        # The first output after OPEN_TERMINAL says that the server is ready for input.
        self._reading = self._reading or self._terminal is not None
        self._pending += data
        self._write()
        return True

    def receive(self, connection: ServerConnection) -> tuple[int, bytes]:
        server = connection.peer.fileno()
        if self._returning and self._reading:
            self._send_backlog(connection)
        while self._pending or not (frame := connection.decoder.next_frame()):
            sources = [self._wakeup, *([0] if self._reading else []), *([] if self._pending else [server])]
            readable, writable, _ = select.select(sources, [self._output] if self._pending else [], [])
            if self._wakeup in readable:
                self._handle_signals(connection)
                continue
            if writable:
                self._write()
            # The server comes first: if it has gone, the input is kept for the next one.
            if server in readable:
                connection.fill()
            if 0 in readable:
                self._forward_input(connection)
        return frame

    def lose_server(self) -> None:
        self._reading = False
        self._orphaned = self._returning = self._terminal is not None
        self._backlog.lose_server()

    def close(self, *, cut_short: bool) -> None:
        _disarm()
        if cut_short and self._terminal is not None:
            # The picture may have been cut off in the middle of an escape sequence.
            self._pending[:] = _CANCEL_SEQUENCE
        elif cut_short:
            self._pending += self._farewell
        self._close_terminal()
        signal.set_wakeup_fd(-1)
        for number in _FATAL_SIGNALS:
            signal.signal(number, self._first_handlers[number])

    @property
    def _output(self) -> int:
        return 1 if self._terminal is None else self._terminal

    def _open_terminal(self, restore: bytes) -> None:
        if self._orphaned:
            self._pending += _CANCEL_SEQUENCE + self._restore
        if self._terminal is None:
            self._terminal = tty.open_for_writing()
        self._restore, self._reading, self._orphaned = restore, False, False
        signal.signal(signal.SIGTSTP, _note)
        for number in _FATAL_AS_TMUX:
            if signal.getsignal(number) is _dismiss:
                signal.signal(number, _terminate)
        self._raw = self._raw or tty.RawMode()

    def _close_terminal(self) -> None:
        self._give_back()
        if self._terminal is not None:
            os.close(self._terminal)
            signal.signal(signal.SIGTSTP, self._first_handlers[signal.SIGTSTP])
        self._terminal, self._restore = None, b""
        self._reading = self._orphaned = False

    def _give_back(self) -> None:
        self._pending += self._restore
        deadline = time.monotonic() + _LAST_WORDS_SECONDS
        with contextlib.suppress(OSError, Terminated):
            while self._pending and select.select([], [self._output], [], max(deadline - time.monotonic(), 0))[1]:
                self._write()
        self._pending.clear()
        if self._raw:
            self._raw.undo()
            self._raw = None

    def _take_again(self, connection: ServerConnection) -> None:
        try:
            self._raw = tty.RawMode()
            connection.send(wire.RESIZED, tty.describe())
        except (OSError, termios.error):
            raise Terminated(signal.SIGHUP) from None
        connection.send(wire.CONTINUED)

    def _suspend(self, connection: ServerConnection) -> None:
        if self._terminal is not None:
            self._give_back()
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, _note)
            self._take_again(connection)

    def _run_in_terminal(self, connection: ServerConnection, command: bytes) -> None:
        import subprocess

        self._give_back()
        # As with system(), Ctrl-C and Ctrl-\ are for the command alone.
        handlers = {number: signal.signal(number, _note) for number in (signal.SIGINT, signal.SIGQUIT)}
        try:
            status = subprocess.call([b"/bin/sh", b"-c", command], stdout=self._terminal)
        except (OSError, ValueError):
            status = 127
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
        connection.send(wire.ANSWER, bytes([128 - status if status < 0 else status]))
        if self._terminal is not None:
            self._take_again(connection)

    def _handle_signals(self, connection: ServerConnection) -> None:
        numbers = os.read(self._wakeup, _READ_BYTES)
        if signal.SIGTSTP in numbers:
            self._suspend(connection)
        elif signal.SIGWINCH in numbers and self._terminal is not None:
            with contextlib.suppress(OSError):
                connection.send(wire.RESIZED, tty.describe())

    def _send_backlog(self, connection: ServerConnection) -> None:
        self._returning = False
        if select.select([0], [], [], 0)[0] and self._backlog.is_confirmed:
            self._read_input()
        if data := self._backlog.unconfirmed():
            connection.send(wire.MESSAGE, data)

    def _forward_input(self, connection: ServerConnection) -> None:
        if (data := self._read_input()) is not None:
            if self._numbered:
                self._numbered.note_input(data)
            connection.send(wire.INPUT, data)

    def _read_input(self) -> bytes | None:
        try:
            data = os.read(0, _READ_BYTES)
        except BlockingIOError:
            return None
        except OSError:
            data = b""
        if not data and self._terminal is not None:
            raise Terminated(signal.SIGHUP)
        self._reading = bool(data)
        self._backlog.add(data)
        return data

    def _write(self) -> None:
        # The open file is shared with the user's shell, so it is non-blocking only for the length of one write.
        fd = self._output
        blocking = os.get_blocking(fd)
        try:
            os.set_blocking(fd, False)
            del self._pending[: os.write(fd, self._pending)]
        except BlockingIOError:
            pass
        except OSError:
            raise Terminated(signal.SIGHUP) from None
        finally:
            os.set_blocking(fd, blocking)


def _face() -> str:
    return "tmux" if os.path.basename(sys.argv[0]).removeprefix("-").startswith("tmux") else "shimux"


def _name_process() -> None:
    """An attached client lives long enough to be seen in `ps`, and to be hit by a `pkill python`."""
    face = _face()
    take_title(f"{face}: client", " ".join([face, *sys.argv[1:]]))


def _note(*_: object) -> None:
    """The signal's number reaches the loop through the wake-up pipe."""


def _disarm() -> None:
    """No further signal may interrupt the restoring of the terminal."""
    for number in _FATAL_SIGNALS:
        if signal.getsignal(number) in (_terminate, _dismiss):
            signal.signal(number, _note)


def _terminate(number: int, _: object) -> None:
    _disarm()
    raise Terminated(number)


def _dismiss(number: int, _: object) -> None:
    _disarm()
    raise Dismissed(number)
