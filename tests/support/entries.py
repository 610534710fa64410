"""The two ways in: the installed executable, which is the launcher where one was built, and the Python entry."""

import fcntl
import os
import select
import struct
import sys
import termios
from pathlib import Path

ENTRIES = ["installed", "python"]


def use_python_entry(box):
    script = box.root / "python-entry" / "shimux"
    script.parent.mkdir()
    # A #! line cannot hold a space, which the environment's own path may have.
    (environment := script.with_name("environment")).symlink_to(Path(sys.executable).parents[1])
    python = environment.joinpath(*Path(sys.executable).parts[-2:])
    script.write_text(f"#!{python}\nfrom shimux.entry import main\n\nmain()\n")
    script.chmod(0o755)
    for name in ("shimux", "tmux"):
        (box.bin / name).unlink()
        (box.bin / name).symlink_to(script)
    # A script that cannot run would let the search of PATH go on to the machine's own tmux.
    box.run(script, "--version", check=True)


def with_entry(box, entry):
    if entry == "python":
        use_python_entry(box)
    return box


class OnPty:
    """A program with a pty for its controlling terminal, as bytes."""

    def __init__(self, box, *argv, cols=80, rows=24, **options):
        self.master, self.slave = os.openpty()
        self.resize(cols, rows)
        self.first_settings = self.settings
        self.unread = b""
        self.process = box.start(
            *argv,
            **{"stdin": self.slave, "stdout": self.slave, "stderr": self.slave} | options,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(self.slave, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hang_up()
        os.close(self.slave)

    @property
    def settings(self):
        return termios.tcgetattr(self.slave)

    @property
    def is_raw(self):
        return not self.settings[3] & (termios.ICANON | termios.ECHO | termios.ISIG)

    def resize(self, cols, rows):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, cols, 0, 0))

    def type(self, data):
        os.write(self.master, data)

    def read_through(self, wanted):
        """Everything not yet returned, up to and including `wanted`."""
        while wanted not in self.unread:
            assert select.select([self.master], [], [], 60)[0], f"no {wanted!r} in {self.unread[-2000:]!r}"
            self.unread += os.read(self.master, 65536)
        before, _, self.unread = self.unread.partition(wanted)
        return before + wanted

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None
