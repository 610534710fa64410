"""Programs written for tmux, run against shimux.

    python -m pytest tests/peers/programs.py

It needs Debian's tmuxinator and tmux-plugin-manager, and pwntools from PyPI. SHIMUX_PWNTOOLS_PYTHON names the Python
that has pwntools, if it is not this one.
"""

import os
import shlex
import sys

import psutil

TPM = "/usr/share/tmux-plugin-manager/tpm"
PWNTOOLS_PYTHON = os.environ.get("SHIMUX_PWNTOOLS_PYTHON", sys.executable)

PROJECT = """\
name: project
root: {root}
windows:
  - editor:
      layout: main-vertical
      panes:
        - pwd >first; tmux wait -S first
        - echo $TMUX >second; tmux wait -S second
  - logs: tmux wait -S third
"""

PLUGIN = """\
#!/bin/sh
tmux bind-key G display-message "$(tmux show-option -gqv @greeting)"
tmux set-option -g @loaded-by "$(tmux display-message -p '#{pid}')"
"""

EXPLOIT = """\
from pwnlib.util.misc import run_in_new_terminal
pid = run_in_new_terminal(["sh", "-c", "echo $$ >own-pid; tmux wait -S started; exec cat"], kill_at_exit=False)
open("reported-pid", "w").write(str(pid))
"""


def keeper_pid(box):
    """Asked under the name shimux, so only shimux can answer."""
    return box.json("status")["keeper_pid"]


def test_tmuxinator_starts_and_stops_a_project(box):
    (box.home / ".tmuxinator").mkdir()
    (box.home / ".tmuxinator" / "project.yml").write_text(PROJECT.format(root=box.work))
    env = {"SHIMUX_TMUX_VERSION": "3.3a"}
    box.tmux("new", "-d", "-s", "other", "cat")

    started = box.run("tmuxinator", "start", "project", "--no-attach", env=env, check=True)
    box.tmux("wait", "first", ";", "wait", "second", ";", "wait", "third")

    assert "unsupported version" not in started.stdout
    assert sorted(session["name"] for session in box.json("ls")) == ["other", "project"]
    assert box.tmux("lsw", "-t", "project", "-F", "#W #{window_panes}") == "editor 2\nlogs 1\n"
    assert (box.work / "first").read_text() == f"{box.work}\n"
    assert (box.work / "second").read_text() == f"{box.socket},{keeper_pid(box)},1\n"

    box.run("tmuxinator", "stop", "project", env=env, check=True)
    assert [session["name"] for session in box.json("ls")] == ["other"]


def test_tpm_loads_a_local_plugin(box):
    plugin = box.home / ".tmux" / "plugins" / "greeter" / "greeter.tmux"
    plugin.parent.mkdir(parents=True)
    plugin.write_text(PLUGIN)
    plugin.chmod(0o755)
    (box.home / ".tmux.conf").write_text(f"set -g @plugin 'someone/greeter'\nset -g @greeting hello\nrun '{TPM}'\n")

    box.tmux("new", "-d", "cat")

    assert box.tmux("show", "-gv", "@loaded-by") == f"{keeper_pid(box)}\n"
    assert box.tmux("lsk", "-T", "prefix", "G") == "bind-key -T prefix G display-message hello\n"
    assert "install_plugins" in box.tmux("lsk", "-T", "prefix", "I")


def test_pwntools_gets_the_pid_of_its_new_pane(box):
    box.run(PWNTOOLS_PYTHON, "-c", "import pwnlib", check=True)
    (box.work / "exploit.py").write_text(EXPLOIT)
    box.tmux("new", "-d", f"{shlex.quote(PWNTOOLS_PYTHON)} exploit.py; tmux wait -S done; exec cat")
    box.tmux("wait", "done")

    reported = int((box.work / "reported-pid").read_text())
    box.tmux("wait", "started")
    assert box.tmux("display", "-p", "-t", "%1", "#{pane_pid}") == f"{reported}\n"
    assert psutil.Process(reported).ppid() == keeper_pid(box)
    own = psutil.Process(int((box.work / "own-pid").read_text()))
    assert reported in [own.pid, *(parent.pid for parent in own.parents())]
