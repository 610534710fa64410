"""How fast a pane takes in output: by itself, inside `exec`, and with a wait pending."""

import itertools
import os
import pty
import statistics
import subprocess
import sys
import threading
import time

from bench import samples
from bench.calls import plain_calls
from bench.figures import Figure, Table
from bench.latency import await_exit, begin_wait

MB = 1_000_000
_END = "the sample has ended"

# A terminal answers the request for its status only when it has taken in all that came before.
_FEEDER = r"""
import os, sys, termios, tty
gate, report, newlines, times, path, end = sys.argv[1:]
before = termios.tcgetattr(0)
tty.setcbreak(0)
if newlines == "bare":
    tty.setraw(0)
open(gate).close()
if not os.fork():
    os.spawnvp(os.P_WAIT, "cat", ["cat", *[path] * int(times)])
    os.write(1, b"\x1b[?2026l\x1b[?1049l\r\n" + end.encode() + b"\r\n\x1b[5n")
    os._exit(0)
answers = b""
while b"\x1b[0n" not in answers:
    answers = answers[-3:] + os.read(0, 65536)
termios.tcsetattr(0, termios.TCSANOW, before)
open(report, "w").close()
os._exit(0)
"""


class Feeder:
    """A program that prints a recording, repeated to `size`, so that the pty gives out the recorded bytes again."""

    def __init__(self, box, recording, size, times=1):
        self.box = box
        self._gate, self._report, path = (box.work / name for name in ("gate", "report", "sample"))
        for fifo in (self._gate, self._report):
            if not fifo.exists():
                os.mkfifo(fifo)
        data = recording * -(-size // len(recording))
        data = data[: data.find(b"\n", size) + 1 or None]
        bare = data.count(b"\n") > data.count(b"\r\n")
        path.write_bytes(data if bare else data.replace(b"\r\n", b"\n"))
        words = self._gate, self._report, "bare" if bare else "translated", times, path, _END
        (script := box.work / "feeder.py").write_text(_FEEDER)
        self.argv = [sys.executable, "-IS", *map(str, (script, *words))]

    def run(self, finish=lambda: None):
        """Lets the started program print. Returns the ms until the terminal has it all and `finish` has returned."""
        with self._gate.open("w"):
            began = time.perf_counter()
        self._report.read_text()
        finish()
        return (time.perf_counter() - began) * 1000

    def floor(self):
        """With no terminal: the pty's reader drops the output."""
        master, slave = pty.openpty()

        def drop():
            last = b""
            while last != b"\x1b[5n":
                last = (last + os.read(master, 65536)[-4:])[-4:]
            os.write(master, b"\x1b[0n")

        with subprocess.Popen(self.argv, stdin=slave, stdout=slave):
            threading.Thread(target=drop).start()
            elapsed = self.run()
        os.close(master)
        os.close(slave)
        return elapsed

    def alone(self):
        self.box.tmux("new-session", "-d", "-s", "fed", *self.argv)
        elapsed = self.run()
        self._end()
        return elapsed

    def inside_exec(self):
        self.box.shimux("new", "-n", "fed")
        options = "--keep-waiting", "--timeout", "10m"
        caller = self.box.start("shimux", "exec", *options, "fed", "--", *self.argv, stdout=subprocess.DEVNULL)
        elapsed = self.run(caller.wait)
        assert caller.returncode == 0, caller.stderr.read()
        self._end()
        return elapsed

    def with_wait(self):
        self.box.shimux("run", "-d", "-n", "fed", "--", *self.argv)
        line = begin_wait(self.box, "fed", _END)
        elapsed = self.run(lambda: await_exit(line))
        self._end()
        return elapsed

    def _end(self):
        self.box.run("tmux", "kill-session", "-t", "=fed")


def _started_pair(bench, **options):
    boxes = bench.pair(**options)
    for box in boxes:
        box.tmux("new-session", "-d", "cat")
    return boxes


def output(bench):
    """what real programs print: by itself, inside `exec`, and with a wait pending"""
    boxes, size, recordings = _started_pair(bench), 4 * MB, samples.recorded()
    ways = "By itself", "Inside `exec`", "With a wait"
    yield Table(f"{size // MB} MB of output", "tmux 3.6a", *ways, "The pty alone")
    ratios = {}
    for name, recording in recordings.items():
        ours, theirs = (Feeder(box, recording, size) for box in boxes)
        measures = [theirs.alone, ours.alone, ours.inside_exec, ours.with_wait, ours.floor]
        reference, *times = bench.medians(measures, 9, warm=False)
        ratios[name] = [elapsed / reference for elapsed in times]
        yield [name, f"{reference:.0f} ms", *(f"{ratio:.2f}" for ratio in ratios[name])]
    yield Table.OF_FIGURES
    for index, way in enumerate(ways):
        column = {name: row[index] for name, row in ratios.items()}
        yield from _summary(f"{len(column)} programs, {way[0].lower()}{way[1:]}", column, 1.0, None if index else 0.4)
    floor = statistics.geometric_mean(row[-1] for row in ratios.values())
    yield Figure(f"{len(ratios)} programs, the pty alone: geometric mean", floor, unit="")


def floods(bench):
    """one sequence, over and over"""
    boxes, size = _started_pair(bench), MB // 2 if bench.quick else 2 * MB
    yield Table(f"{size / MB:g} MB of", "tmux 3.6a", "By itself", "With a wait")
    alone, waited = {}, {}
    for name, text in samples.FLOODS.items():
        recording = text.replace("\n", "\r\n").encode()
        ours, theirs = (Feeder(box, recording, size) for box in boxes)
        reference, *times = bench.medians([theirs.alone, ours.alone, ours.with_wait], 5, warm=False)
        alone[name], waited[name] = (elapsed / reference for elapsed in times)
        yield [name, f"{reference:.0f} ms", f"{alone[name]:.2f}", f"{waited[name]:.2f}"]
    yield Table.OF_FIGURES
    yield from _summary(f"{len(alone)} floods", alone, 2.0, None)
    yield from _summary(f"{len(waited)} floods, with a wait", waited, 2.0, None)


def _summary(work, ratios, worst_limit, mean_limit):
    worst = max(ratios, key=ratios.get)
    yield Figure(f"{work}: the worst ({worst})", ratios[worst], unit="", limit=worst_limit)
    mean = statistics.geometric_mean(ratios.values())
    yield Figure(f"{work}: geometric mean", mean, unit="", limit=mean_limit)


def pyte(bench):
    """calls and output on the pyte engine"""
    boxes = _started_pair(bench, engine="pyte")
    yield from plain_calls(bench, boxes, ", on pyte")
    assert boxes[0].json("status")["engine"] == "pyte"
    for name, recording in itertools.islice(samples.recorded().items(), 0, None, 4):
        times = bench.medians([Feeder(box, recording, MB // 4).alone for box in boxes], 5)
        yield Figure(f"0.25 MB of {name}, on pyte", *times)


ROWS = [output, floods, pyte]
