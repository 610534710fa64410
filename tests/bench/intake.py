"""How fast a pane takes in output."""

import itertools
import os
import random
import sys

from bench.calls import plain_calls
from bench.figures import Figure
from support.family import until

MB = 1_000_000

# A terminal answers the question for its cursor's position only when it has taken in all that came before.
_FEEDER = r"""
import os, subprocess, sys, time, tty
report, times, path = sys.argv[1:]
tty.setcbreak(0)
began = time.perf_counter()
subprocess.run(["cat", *[path] * int(times)], check=True)
os.write(1, b"\x1b[6n")
while not os.read(0, 100).endswith(b"R"):
    pass
with open(report, "w") as file:
    file.write(str((time.perf_counter() - began) * 1000))
os.read(0, 1)
"""
_WORDS = ["build", "module", "request", "cache", "compiled", "warning", "of", "in", "the", "src/main.py", "200", "ok"]


def _sentence(chance, count):
    return " ".join(chance.choices(_WORDS, k=count))


def _log_line(chance, colors):
    return (
        f"\x1b[2m12:{chance.randrange(60):02}:{chance.randrange(60):02}\x1b[0m \x1b[1;3{chance.randint(1, 6)}m"
        f"INFO\x1b[0m \x1b[38;5;{chance.randrange(colors)}m{_sentence(chance, 1)}\x1b[0m {_sentence(chance, 6)}\n"
    )


KINDS = {
    "plain": lambda chance: _sentence(chance, chance.randint(6, 12)) + "\n",
    "16 colours": lambda chance: _log_line(chance, 16),
    "256 colours": lambda chance: _log_line(chance, 256),
    "CJK": lambda chance: "".join(chr(chance.randint(0x4E00, 0x9FA0)) for _ in range(chance.randint(20, 38))) + "\n",
    "cursor-addressed": lambda chance: (
        f"\x1b[{chance.randint(1, 24)};{chance.randint(1, 50)}H\x1b[3{chance.randrange(8)}m{_sentence(chance, 2)}\x1b[K"
    ),
}


def write_sample(box, kind, size):
    chance = random.Random(1)
    pieces = itertools.cycle([KINDS[kind](chance).encode() for _ in range(5000)])
    data = bytearray()
    while len(data) < size:
        data += next(pieces)
    (path := box.work / kind).write_bytes(data)
    return path


def feed(box, path, times=1):
    """Starts the session `fed` and has it print the file. Returns the FIFO on which it reports the ms that took."""
    if not (report := box.work / "report").exists():
        os.mkfifo(report)
    box.tmux("new-session", "-d", "-s", "fed", sys.executable, "-ISc", _FEEDER, report, times, path)
    return report


def _discarding(box, path):
    """The same program on a pty whose reader does nothing: the kernel's share, which no terminal can avoid."""

    def measure():
        master, slave = os.openpty()
        report = box.work / "bare-report"
        process = box.start(sys.executable, "-ISc", _FEEDER, report, 1, path, stdin=slave, stdout=slave)
        tail = b""
        while not tail.endswith(b"\x1b[6n"):
            tail = tail[-3:] + os.read(master, 65536)[-4:]
        os.write(master, b"\x1b[1;1R")
        elapsed = until(lambda: report.exists() and report.read_text())
        os.write(master, b"q")
        process.wait()
        report.unlink()
        os.close(master)
        os.close(slave)
        return float(elapsed)

    return measure


def _intake(bench, boxes, size, suffix="", rounds=21, bare=False, **target):
    def taking(box, path):
        def measure():
            elapsed = float(feed(box, path).read_text())
            box.tmux("kill-session", "-t", "fed")
            return elapsed

        return measure

    for box in boxes:
        box.tmux("new-session", "-d", "cat")
    for kind in KINDS:
        path = write_sample(boxes[0], kind, size)
        measures = [taking(box, path) for box in boxes] + [_discarding(boxes[0], path)] * (bare and kind == "plain")
        ours, theirs, *least = bench.medians(measures, rounds)
        yield Figure(f"{size / MB:g} MB into a pane, {kind}{suffix}", ours, theirs, **target)
        if least:
            yield Figure("the same into a pty whose reader discards it", *least, theirs)


def intake(bench):
    """8 MB into a pane: plain, coloured, CJK and cursor-addressed"""
    yield from _intake(bench, bench.pair(), 8 * MB, bare=True, max_ratio=0.5)


def pyte(bench):
    """calls and intake on the pyte engine"""
    boxes = bench.pair(engine="pyte")
    yield from plain_calls(bench, boxes, ", on pyte")
    assert boxes[0].json("status")["engine"] == "pyte"
    yield from _intake(bench, boxes, MB // 4, ", on pyte", rounds=5)


ROWS = [intake, pyte]
