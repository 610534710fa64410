"""Records a sample of stored state, on Linux: python tests/shim/daemon/record.py recordings/NAME.state

A released sample is never recorded again, since running keepers hold such state. Add another beside it.
"""

import os
import re
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from shimux_core.base.statelog import StateLog
from support.agents import configure, env_in
from support.family import keeper_of, until
from support.person import PREFIX, Person
from support.sandbox import Sandbox
from support.stored_state import declared_kinds, entries_of

SET_UP = """
set -g @mine 'é x'; set -s escape-time 7; set -g automatic-rename off
new -d -s main -n first -x 90 -y 30 -c / cat
split-window -h -t main -c / cat; split-window -v -t main -c / cat
resize-pane -t main:0.0 -x 31; select-pane -T titled -t main:0.0; select-pane -m -t main:0.0; set -p -t main:0.0 @pane 1
new-window -d -t main -n second -c / cat; new -d -s twin -t main -c /; set -t main history-limit 333
set-hook -g window-renamed 'set -g @renamed 1'; bind -r -N noted -T mine x display hello; unbind c
setenv -g GLOBAL 1; setenv -t main LOCAL 2; setenv -r -t main GONE; set-buffer -b named text; set-buffer automatic
resize-pane -Z -t main:0.1; wait -S early; wait -L locked; pipe-pane -t main:second 'cat > /dev/null'
"""
ONLY_IN_PASSING = {"table:upgrades"}


def fill(box):
    (box.home / ".bashrc").write_text("PS1='$ '\n")
    box.shimux("new", "-n", "shell", cwd="/")
    box.run("shimux", "exec", "shell", "echo before; false")
    box.shimux("read", "shell")
    box.shimux("mark", "shell", "here")
    box.shimux("exec", "shell", "echo after")
    configure(box, "[agents.plain]\ncommand = ['sh', '-c', 'cat']\nmodel_args = ['{model}']\nready = 'ready>'\n")
    box.shimux("agent", "spawn", "plain", "-n", "child", "--model", "small", "--cwd", "/", env=env_in(box, "shell"))
    child = env_in(box, "child")
    for text in ("read already", "still unread"):
        box.shimux("agent", "send", "parent", text, env=child)
    box.shimux("agent", "inbox", "--limit", "1", env=env_in(box, "shell"))
    box.tmux("source", "-", input=SET_UP)


def held_state(box):
    """Copies of the keeper's two state files."""
    copies = []
    for path in sorted(Path(f"/proc/{keeper_of(box).pid}/fd").iterdir(), key=lambda path: int(path.name)):
        with suppress(FileNotFoundError):
            if "memfd" in os.readlink(path):
                copies.append(path.read_bytes())
    return max(copies[:2], key=len)


def general(record, box):
    """Without the names of this sandbox and this machine."""
    text = record.decode().replace(str(box.root), "/sandbox")
    return re.sub(f'"{re.escape(os.uname().nodename)}"', '"host"', text).encode()


with closing(Sandbox()) as box:
    box.env["PATH"] = f"{box.bin}:/usr/bin:/bin"
    fill(box)
    stubborn = ["shimux", "run", "-n", "stubborn", "--", "sh", "-c", "trap '' TERM HUP; seq 50; cat"]
    with Person(box, "tmux", "attach", "-t", "twin") as person, Person(box, *stubborn) as runner:
        person.sees("[twin]")
        person.type(f"{PREFIX}:display typed\r")
        runner.sees("50")
        until(lambda: b"prompt-history" in held_state(box))
        output = box.shimux("read", "shell", "--all", "--raw", "--reader", "recorder")
        box.start("shimux", "kill", "stubborn")
        state = until(lambda: b"table:doomed" in (state := held_state(box)) and state)

sample = Path(__file__).parent / sys.argv[1]
with tempfile.TemporaryFile() as held, tempfile.TemporaryFile() as spare, sample.open("w+b") as file:
    held.write(state)
    held.flush()
    records = StateLog((held.fileno(), spare.fileno())).read()
    log = StateLog((file.fileno(), spare.fileno()))
    log.read()
    for record in records:
        log.append(general(record, box))
sample.with_suffix(".output").write_bytes(output.encode())
print(
    "not in the sample:",
    set(declared_kinds()) - {kind for kind, _ in entries_of(sample)} - ONLY_IN_PASSING or "nothing",
)
