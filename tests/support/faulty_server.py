"""The real server, with faults that a test can set off. `start(box)` makes it the sandbox's server.

- Output that holds SEGFAULT or RAISE does that to any engine but the one that the server falls back on.
- Output that holds SPIN makes one server compute for ever, if ~/spin exists. It then gets only 0.3 s for that.
- If ~/unstored exists, one server dies just before it would store a change that holds the text in that file.
- While ~/unsliceable exists, that engine raises in the first slice of every checkpoint.
- While ~/broken exists, no server can start.
- A server that starts while ~/clock exists has its clock ahead by the seconds in that file.
- One that starts while ~/late exists has its monotonic clock an hour ahead.
- One that starts while ~/impatient exists waits only a second for a reader, and less for a sequence's end.
"""

import itertools
import os
import runpy
import signal
import sys
import time
from pathlib import Path


def start(box):
    """Returns once the session `first` exists."""
    box.socket.parent.mkdir(mode=0o700)
    program = """if True:
        import subprocess, sys
        from shimux_core.keeper.start import ensure_running
        connection = ensure_running(sys.argv[1], [sys.executable, "-P", sys.argv[2], "shimux.daemon"])
        subprocess.run(["shimux", "run", "-d", "-n", "first", "--", "cat"], check=True)
    """
    box.run(sys.executable, "-c", program, box.socket, __file__, check=True)


class Fragile:
    def __init__(self, screen):
        self._screen = screen

    def __getattr__(self, name):
        return getattr(self._screen, name)

    def feed(self, data):
        if b"SEGFAULT" in data:
            signal.raise_signal(signal.SIGSEGV)
        if b"SPIN" in data and (spin := Path.home() / "spin").exists():
            spin.unlink()
            sum(itertools.repeat(0))  # In native code, where no handler of Python's would run.
        if b"RAISE" in data:
            raise ValueError(data)
        return self._screen.feed(data)

    def checkpoint_slices(self):
        return (1 // 0 for _ in "x") if (Path.home() / "unsliceable").exists() else self._screen.checkpoint_slices()


def _fragile(make):
    return lambda *arguments: make(*arguments) if arguments[-1] == "pyte" else Fragile(make(*arguments))


def _dying(append):
    def append_or_die(log, record):
        if (unstored := Path.home() / "unstored").exists() and unstored.read_bytes() in record:
            unstored.unlink()
            signal.raise_signal(signal.SIGKILL)
        append(log, record)

    return append_or_die


if __name__ == "__main__":
    from shimux_core import screen
    from shimux_core.base import limits
    from shimux_core.base.statelog import StateLog

    if (clock := Path.home() / "clock").exists():
        real_time, ahead = time.time, float(clock.read_text())
        time.time = lambda: real_time() + ahead
    if (Path.home() / "late").exists():
        monotonic = time.monotonic
        time.monotonic = lambda: monotonic() + 3600
    if (Path.home() / "impatient").exists():
        limits.STALLED_READER_SECONDS = 1
        limits.OPEN_STRING_SECONDS = 0.1
    if (Path.home() / "spin").exists():
        limits.SPINNING_SERVER_SECONDS = 0.3
    if (Path.home() / "broken").exists():
        os.write(2, b"this server is broken\n")
        sys.exit(1)
    StateLog.append = _dying(StateLog.append)
    screen.make_screen = _fragile(screen.make_screen)
    screen.restore_screen = _fragile(screen.restore_screen)
    runpy.run_module("shimux.daemon", run_name="__main__")
