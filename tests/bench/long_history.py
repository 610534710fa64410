"""A pane with 500,000 rows of history: copy mode's memory, and how long each command holds up other clients."""

import subprocess
import time

from bench.contenders import servers_of, timer
from bench.figures import Figure, Table
from bench.memory import resident
from support.family import until

_ROWS = 500_000
_COPY_MODE = [
    "tmux copy-mode -t long",
    "tmux send-keys -t long -X search-backward absent",
    "tmux send-keys -t long -X history-top",
    "tmux send-keys -t long -X begin-selection",
    "tmux send-keys -t long -X history-bottom",
    "tmux send-keys -t long -X copy-selection-and-cancel",
]
_OTHERS = [
    "tmux capture-pane -p -S - -t long",
    "tmux capture-pane -p -e -J -S - -t long",
    "tmux capture-pane -S - -t long",
    "tmux save-buffer saved",
    "tmux display-message -p -t long #{history_bytes}#{C:absent}",
    "shimux capture long --all",
    "shimux capture long --all --join --format ansi",
    "shimux capture long --all --json",
    "shimux capture long -n 50000 --format html",
    "shimux capture long -n 50000 --no-dim",
    "shimux read long --cursor 0",
    "shimux wait long finished --cursor 0",
    "shimux export long -o long.cast",
    "tmux resize-window -t long -x 30",
    "tmux resize-window -t long -x 80",
    "tmux split-window -h -d -t long cat",
    "tmux clear-history -t long",
    "tmux kill-session -t long",
]


def _watch(box, command, processes):
    """The longest that `has-session` took while the command ran and just after, and the peak of memory."""
    probe, longest, peak = timer(box, "tmux", "has-session", "-t", "other"), 0, 0
    process = box.start(*command.split(), stdout=subprocess.DEVNULL)
    afterwards = 20
    while afterwards:
        longest, peak = max(longest, probe()), max(peak, resident(processes))
        afterwards -= process.poll() is not None
        time.sleep(0.002)
    assert process.returncode == 0, f"{command}: {process.stderr.read()}"
    return longest, peak


def long_history(bench):
    """500,000 rows: the longest that each command holds up other clients, and copy mode's peak of memory"""
    program = f"seq -f '%.0f a log line of ordinary length' {_ROWS}; echo finished; exec cat"
    boxes = ours, _ = bench.pair()
    for box in boxes:
        box.tmux("set", "-g", "history-limit", 2 * _ROWS, ";", "new-session", "-d", "-s", "other", "cat")
        box.tmux("new-session", "-d", "-s", "long", program)
        until(lambda box=box: "finished" in box.tmux("capture-pane", "-p", "-t", "long"))
    groups = list(map(servers_of, boxes))
    copying = [
        {command: _watch(box, command, processes) for command in _COPY_MODE}
        for box, processes in zip(boxes, groups, strict=True)
    ]
    results = copying[0] | {command: _watch(ours, command, groups[0]) for command in _OTHERS}
    if not bench.quick:
        yield Table(f"On {_ROWS:,} rows", "Others wait", "Peak memory")
        yield from ([f"`{command}`", f"{held:.0f} ms", f"{peak:.0f} MB"] for command, (held, peak) in results.items())
        yield Table.OF_FIGURES
    peaks = [max(peak for _, peak in result.values()) for result in copying]
    yield Figure(f"copy mode's peak of memory on {_ROWS:,} rows", *peaks, unit="MB", max_ratio=1.5)
    worst = max(results, key=results.get)
    yield Figure(f"the longest that others wait, of {len(results)} commands (`{worst}`)", results[worst][0], limit=100)


ROWS = [long_history]
