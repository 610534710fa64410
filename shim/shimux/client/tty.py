"""The terminal on stdin: its description and its line settings."""

import contextlib
import fcntl
import os
import struct
import termios

from shimux_core.base import wire

_IFLAG, _OFLAG, _CFLAG, _LFLAG, _CC = 0, 1, 2, 3, 6


def describe() -> bytes:
    rows, cols, width, height = struct.unpack("HHHH", fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8)))
    try:
        name = os.ttyname(0)
    except OSError:
        name = "/dev/tty"
    return wire.pack([name, *map(str, (cols, rows, width, height))])


def open_for_writing() -> int:
    """A new descriptor of the terminal on stdin, wherever stdout goes."""
    if fcntl.fcntl(0, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDWR:
        return os.dup(0)
    if os.isatty(1):
        return os.dup(1)
    return os.open(os.ttyname(0), os.O_WRONLY | os.O_NOCTTY)


def leave_job_control() -> None:
    """A process in the background, as under `timeout` in a script, is stopped for using its controlling terminal.
    So it gives that up, and uses the terminal as any other. A session's leader would hang up on the foreground."""
    with contextlib.suppress(OSError):
        if os.tcgetpgrp(0) != os.getpgrp() and os.getsid(0) != os.getpid():
            with open("/dev/tty", "rb", buffering=0) as controlling:
                fcntl.ioctl(controlling, termios.TIOCNOTTY)


class RawMode:
    """With `lines`, CR and LF are still translated in both directions, as control mode's clients expect."""

    def __init__(self, *, lines: bool = False) -> None:
        self._saved = termios.tcgetattr(0)
        raw = termios.tcgetattr(0)
        raw[_IFLAG] &= ~(termios.BRKINT | termios.PARMRK | termios.ISTRIP | termios.INPCK)
        raw[_IFLAG] &= ~(termios.INLCR | termios.IGNCR | termios.ICRNL | termios.IXON | termios.IXOFF)
        raw[_OFLAG] &= ~termios.OPOST
        raw[_CFLAG] = raw[_CFLAG] & ~(termios.CSIZE | termios.PARENB) | termios.CS8
        raw[_LFLAG] &= ~(termios.ECHO | termios.ECHONL | termios.ICANON | termios.ISIG | termios.IEXTEN)
        raw[_CC][termios.VMIN], raw[_CC][termios.VTIME] = 1, 0
        if lines:
            raw[_IFLAG] |= termios.ICRNL
            raw[_OFLAG] |= termios.OPOST | termios.ONLCR
        termios.tcsetattr(0, termios.TCSANOW, raw)

    def undo(self) -> None:
        with contextlib.suppress(termios.error):
            termios.tcsetattr(0, termios.TCSANOW, self._saved)
