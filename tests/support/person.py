"""A person at a real terminal: a pty, and a screen that shows what they see.

    with Person(box, "tmux", "attach") as person:
        person.type("echo hi\\r")
        person.sees("hi")
        person.type(DETACH)
        assert person.wait() == 0

A thread takes the output as a terminal would, so the test may do other things meanwhile.
"""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import threading
import time

from shimux_core.screen import make_screen
from shimux_core.screen.protocol import Reply

PREFIX = "\x02"
DETACH = PREFIX + "d"
PATIENCE = 30


class Person:
    def __init__(self, box, *argv, cols=80, rows=24, env=None, cwd=None, answers=True):
        """Runs any program, with the pty as its controlling terminal. Without `answers`, queries get none."""
        self._answers = answers
        self.screen = make_screen(cols, rows, 20_000)
        self.raw = b""
        """All that was written to the terminal."""
        self.events = []
        self._master, self._slave = pty.openpty()
        self.tty = os.ttyname(self._slave)
        self._set_size(cols, rows)
        self.original_settings = self.settings
        self._changed = threading.Condition()
        self._reading = threading.Event()
        self._reading.set()
        self._wake_read, self._wake = os.pipe()
        self._closed = False
        # A session leader that opens a terminal by name makes it its controlling one.
        opener = ["sh", "-c", 'exec "$@" <>"$0" >&0 2>&0', self.tty]
        nothing = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        self.process = box.start(*opener, *argv, env=env, cwd=cwd, start_new_session=True, **nothing)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    # Looking

    @property
    def text(self):
        with self._changed:
            return self.screen.text()

    @property
    def lines(self):
        return self.text.split("\n")

    @property
    def everything(self):
        """With what has scrolled into the terminal's history; wrapped rows are joined."""
        with self._changed:
            return self.screen.text(-self.screen.history_size, join=True)

    @property
    def modes(self):
        with self._changed:
            return self.screen.modes

    @property
    def settings(self):
        return termios.tcgetattr(self._slave)

    def style_at(self, x, y):
        with self._changed:
            row = self.screen.styled_rows(y, y)[0]
        return next((style for text, style in row.runs if (x := x - len(text)) < 0), None)

    def until(self, condition, what=None):
        """Waits for output that makes the condition true, outside a synchronized update. Returns its value."""
        with self._changed:
            value = self._changed.wait_for(lambda: not self.screen.modes.synchronized and condition(), PATIENCE)
            assert value, f"waited in vain for {what or 'a condition'}; the terminal shows:\n{self.text}"
            return value

    def sees(self, text):
        """Text or a compiled pattern."""
        pattern = text if isinstance(text, re.Pattern) else re.compile(re.escape(text))
        return self.until(lambda: pattern.search(self.text), repr(text))

    def sees_no(self, text):
        self.until(lambda: text not in self.text, f"{text!r} to go")

    def is_attached(self):
        """Waits until a client has taken the terminal over and drawn its first frame."""
        self.until(lambda: self.modes.bracketed_paste and b"\x1b[?25" in self.raw, "a client")
        return self

    # Doing

    def type(self, keys):
        data = memoryview(keys.encode(errors="surrogateescape") if isinstance(keys, str) else keys)
        while data:
            data = data[os.write(self._master, data) :]

    def mouse(self, code, x, y, release=False):
        """One SGR report. Cells count from 0; the left button is 0, dragging it 32, and the wheel 64 and 65."""
        self.type(f"\x1b[<{code};{x + 1};{y + 1}{'m' if release else 'M'}")

    def click(self, x, y, button=0):
        self.mouse(button, x, y)
        self.mouse(button, x, y, release=True)

    def drag(self, start, *path):
        self.mouse(0, *start)
        for cell in path:
            self.mouse(32, *cell)
        self.mouse(0, *path[-1], release=True)

    def resize(self, cols, rows):
        with self._changed:
            self.screen.resize(cols, rows)
            self._set_size(cols, rows)

    def until_input_is_read(self):
        """No event tells of this, so poll."""
        deadline = time.monotonic() + PATIENCE
        while select.select([self._slave], [], [], 0)[0]:
            assert time.monotonic() < deadline, "nothing reads the terminal"
            time.sleep(0.005)

    def stop_reading(self):
        """As a terminal behind a stalled network does."""
        self._reading.clear()

    def resume_reading(self):
        self._reading.set()

    def wait(self):
        """The program's exit status. All that it wrote is on the screen by then."""
        try:
            status = self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"the program did not end; the terminal shows:\n{self.text}") from None
        with self._changed:
            while select.select([self._master], [], [], 0)[0]:
                self._take()
        return status

    def close(self):
        """Hangs up, as closing the terminal's window does."""
        if not self._closed:
            self._closed = True
            self._reading.set()
            os.write(self._wake, b"x")
            self._reader.join()
            for fd in (self._master, self._slave, self._wake, self._wake_read):
                os.close(fd)

    def _set_size(self, cols, rows):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, cols, 0, 0))

    def _read(self):
        while self._wake_read not in select.select([self._master, self._wake_read], [], [])[0]:
            self._reading.wait()
            with self._changed:
                if select.select([self._master], [], [], 0)[0]:
                    self._take()

    def _take(self):
        data = os.read(self._master, 65536)
        self.raw += data
        for event in self.screen.feed(data):
            if not isinstance(event, Reply):
                self.events.append(event)
            elif self._answers:
                os.write(self._master, event.data)
        self._changed.notify_all()
