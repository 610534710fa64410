"""Creates and kills sessions, and shows that nothing builds up: python tests/bench/cycles.py"""

import argparse
import sys
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.family import keeper_of, server_of
from support.sandbox import Sandbox

STEPS = 5
SETTLE_SECONDS = 1
MOST_GROWTH_MB = 2


def cycle(box):
    box.tmux("new", "-d", "-s", "brief", "echo some output; cat")
    box.tmux("kill-session", "-t", "=brief")


def native_cycle(box):
    box.shimux("new", "-n", "brief")
    box.shimux("exec", "brief", "echo some output")
    box.shimux("mark", "brief", "here")
    box.shimux("kill", "brief")


def warm(options):
    with closing(Sandbox()) as box:
        box.tmux("new", "-d", "-s", "kept", "exec cat")
        keeper = keeper_of(box)
        server = server_of(keeper)
        print("cycles  processes  descriptors (keeper, server)  resident MB (keeper, server)")
        counts, memory = [], []
        for step in range(1, STEPS + 1):
            for number in range(options.cycles // STEPS):
                (cycle if number % 10 else native_cycle)(box)
            time.sleep(SETTLE_SECONDS)
            processes = 1 + len(keeper.children(recursive=True))
            fds = [process.num_fds() for process in (keeper, server)]
            sizes = [round(process.memory_info().rss / 1e6, 1) for process in (keeper, server)]
            print(f"{step * (options.cycles // STEPS):6}  {processes:9}  {fds!s:28}  {sizes}", flush=True)
            counts.append((processes, fds))
            memory.append(sum(sizes))
        assert counts == [counts[0]] * STEPS, "processes or descriptors build up"
        assert memory[-1] - memory[0] < MOST_GROWTH_MB, "memory builds up"
        assert box.shimux("server", "log") == ""


def cold(options):
    with closing(Sandbox()) as box:
        for _ in range(options.cold):
            cycle(box)
    print(f"{options.cold} cycles that each end the last session: no failure")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cycles", type=int, default=5000, help="on a running server; every tenth is a native shell")
parser.add_argument("--cold", type=int, default=300, help="with no other session, so that each starts a server")
options = parser.parse_args()
warm(options)
cold(options)
