"""What a first `new-session` may import. Imports are nearly all of its time, so each addition is a decision."""

import re
import sys

# With a dot at its end, a name stands for all that is in that package.
OURS = """
    shimux shimux.client shimux.client.flags shimux.daemon. shimux.state. shimux.tmux_engine. shimux.tmux_formats.
    shimux.tmux_lang. shimux.tmux_commands shimux.tmux_commands.filtering shimux.tmux_commands.handlers
    shimux.tmux_commands.serving shimux.tmux_commands.sessions
    shimux_core shimux_core.activity. shimux_core.base. shimux_core.keeper
    shimux_core.keeper.descriptors shimux_core.keeper.launch shimux_core.keeper.protocol shimux_core.keys.
    shimux_core.model. shimux_core.screen. shimux_core.server. shimux_core.shells. shimux_core.terminal.
"""
MOST_OF_OURS = 165
OTHERS = """
    asyncio base64 bisect ctypes dataclasses faulthandler fnmatch gc json mmap pwd resource runpy shlex termios zlib
    __future__
"""

_START = """if True:
    import subprocess, sys
    from shimux_core.keeper.start import ensure_running
    connection = ensure_running(sys.argv[1], [sys.executable, "-P", "-Ximporttime", "-m", "shimux.daemon"])
    subprocess.run(["tmux", "new-session", "-d", "cat", "-", ";", "set", "-g", "automatic-rename", "off"], check=True)
"""


def imported(report):
    return re.findall(r"(?m)import time: +\d+ \| +\d+ \| +(\S+)$", report)


def is_allowed(name):
    return any(f"{name}.".startswith(word) if word.endswith(".") else name == word for word in OURS.split())


def test_the_client_loads_nothing_heavy_before_it_starts_a_server(box):
    def loaded(program):
        return set(imported(box.run(sys.executable, "-Ximporttime", "-c", program, check=True).stderr))

    call = "import sys; sys.argv = ['tmux', 'new-session', '-d']; from shimux.entry import main; main()"
    others = {name for name in loaded(call) - loaded("pass") if not name.startswith("shimux")}
    assert "_socket" in others
    assert others <= {"_socket", "errno", "fcntl", "resource", "termios"}


def test_the_server_loads_only_what_a_first_session_needs(box):
    box.socket.parent.mkdir(mode=0o700)
    box.run(sys.executable, "-c", _START, box.socket, check=True)
    names = imported(box.shimux("server", "log"))
    # Asking for the log loads the other face, and on a slow machine the recorder may have been loaded by then.
    names = names[: min(names.index(later) for later in ("shimux.cli", "shimux.restore") if later in names)]
    ours = [name for name in names if name.startswith("shimux")]
    assert "shimux.tmux_commands.serving" in ours
    assert [name for name in ours if not is_allowed(name)] == []
    if box.json("status")["engine"] == "compiled" and "SHIMUX_PORTABLE" not in box.env and sys.platform == "linux":
        assert len(ours) <= MOST_OF_OURS
        needed = box.run(sys.executable, "-Ximporttime", "-c", f"import {', '.join(OTHERS.split())}", check=True)
        assert set(names) - set(ours) - set(imported(needed.stderr)) == set()
