"""Sandboxes for shimux and for the real tmux, and timing them in turns."""

import contextlib
import os
import shutil
import statistics
import time

import psutil

from support.entries import use_python_entry
from support.reference import reference_sandbox
from support.sandbox import Sandbox

SETTLE_SECONDS = 3


class Bench(contextlib.ExitStack):
    """What one row has started."""

    def __init__(self, quick):
        super().__init__()
        self.quick = quick

    def scaled(self, amount):
        return max(amount // 5, 1) if self.quick else amount

    def ours(self, engine=None, python_entry=False):
        box = self.enter_context(contextlib.closing(Sandbox()))
        if engine:
            box.env["SHIMUX_ENGINE"] = engine
        if python_entry:
            use_python_entry(box)
        return box

    def pair(self, **options):
        return self.ours(**options), self.enter_context(contextlib.closing(reference_sandbox()))

    def medians(self, measures, rounds, warm=True):
        """Each measure returns one sample. They take turns, in alternating order, after one round of warming up."""
        samples = [[] for _ in measures]
        turns = list(zip(measures, samples, strict=True))
        for _ in range(warm + max(self.scaled(rounds), 3)):
            for measure, taken in turns:
                taken.append(measure())
            turns.reverse()
        return [statistics.median(taken[warm:]) for taken in samples]

    def commands(self, boxes, *argv, rounds=300):
        return self.medians([timer(box, *argv) for box in boxes], rounds)


def timer(box, *argv):
    """Measures one whole process, in ms, from its spawning until its output is read and it is reaped."""
    words = [str(word) for word in argv]
    program = shutil.which(words[0], path=box.env["PATH"])

    def measure():
        reader, writer = os.pipe()
        actions = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)]
        actions += [(os.POSIX_SPAWN_DUP2, writer, fd) for fd in (1, 2)]
        began = time.perf_counter()
        pid = os.posix_spawn(program, words, box.env, file_actions=actions)
        os.close(writer)
        last = b""
        while output := os.read(reader, 65536):
            last = output
        _, status = os.waitpid(pid, 0)
        elapsed = time.perf_counter() - began
        os.close(reader)
        assert status == 0, f"{words} failed: {last!r}"
        return elapsed * 1000

    return measure


def add_panes(box, count, *command):
    """Each in a session of its own. The commands go in batches, since tmux takes no more than 16 KB in one."""
    for start in range(0, count, 25):
        box.tmux(*["new-session", "-d", *command, ";"] * min(25, count - start))


def servers_of(box):
    """tmux's server, or our keeper and server."""
    first = psutil.Process(int(box.tmux("display-message", "-p", "#{pid}")))
    if os.path.realpath(box.bin / "tmux") != os.path.realpath(box.bin / "shimux"):
        return [first]
    return [first, psutil.Process(box.json("status")["server_pid"])]


def idle_cpu(bench, *groups):
    """The CPU time, in ms, that each group of processes uses over the same ten seconds."""

    def used():
        return [sum(sum(process.cpu_times()[:2]) for process in group) * 1000 for group in groups]

    time.sleep(SETTLE_SECONDS)
    before = used()
    time.sleep(bench.scaled(10))
    return [round(after - earlier) for after, earlier in zip(used(), before, strict=True)]
