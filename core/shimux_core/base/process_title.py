"""What `ps`, `pgrep` and `pkill` call this process.

Under its interpreter's name, the `pkill python` or `pkill -f python` that is meant for a user's own script would end
every session.
"""

import os
import sys
from contextlib import suppress

KEEPER_TITLE = "shimux: keeper"
TMUX_TITLE = "tmux: server"
"""The keeper's while it is in use as tmux. Scripts look for a server with `pgrep tmux`, and are told its pid."""

_ARGUMENTS_FIELD = 45
"""Counting from after the name in /proc/self/stat: where argv starts in memory, and next where it ends."""


def take_title(title: str, command_line: str = "") -> None:
    """Sets the process's title, of which Linux keeps 15 bytes, and its command line, by default the same."""
    command_line = command_line or title
    if sys.platform == "linux":
        with suppress(OSError), open("/proc/self/comm", "wb") as name:
            name.write(title.encode())
        with suppress(OSError), open("/proc/self/stat", "rb") as stat, open("/proc/self/mem", "r+b", 0) as memory:
            start, end = map(int, stat.read().rpartition(b")")[2].split()[_ARGUMENTS_FIELD : _ARGUMENTS_FIELD + 2])
            words = command_line.encode(errors="surrogateescape")[: end - start - 1]
            os.pwrite(memory.fileno(), words.ljust(end - start, b"\0"), start)
    else:
        with suppress(ImportError):
            from setproctitle import setproctitle

            setproctitle(command_line)
