"""Memory, and CPU time when there is nothing to do."""

import time
from concurrent.futures import ThreadPoolExecutor

from bench.contenders import add_panes, servers_of
from bench.figures import Figure
from bench.intake import MB, feed, write_sample
from support.family import until

_SETTLE_SECONDS = 3


def resident(processes):
    return sum(process.memory_info().rss for process in processes) / MB


def idle_cpu(bench, *groups):
    """The CPU time, in ms, that each group of processes uses over the same ten seconds."""

    def used():
        return [sum(sum(process.cpu_times()[:2]) for process in group) * 1000 for group in groups]

    time.sleep(_SETTLE_SECONDS)
    before = used()
    time.sleep(bench.scaled(10))
    return [round(after - earlier) for after, earlier in zip(used(), before, strict=True)]


def memory(bench):
    """resident memory with one pane, and for each further one"""
    boxes = bench.pair()
    for box in boxes:
        add_panes(box, 1)
    groups = [servers_of(box) for box in boxes]

    def settled():
        time.sleep(_SETTLE_SECONDS)
        return list(map(resident, groups))

    def growth(count, command, history):
        before = settled()
        for box in boxes:
            add_panes(box, count, command)
            until(lambda box=box: not history or _panes_with_history(box) == count)
        return [(after - earlier) / count for after, earlier in zip(settled(), before, strict=True)]

    yield Figure("resident memory with one pane", *settled(), unit="MB", limit=60)
    yield Figure("more for each idle pane", *growth(200, "printf '$ '; exec cat", False), unit="MB", limit=0.3)
    filled = f"head -n 2100 '{write_sample(boxes[0], '256 colours', MB)}'; exec cat"
    yield Figure("more for each pane with 2,000 lines of history", *growth(50, filled, True), unit="MB", limit=2)


def _panes_with_history(box):
    return sum(int(size) > 1800 for size in box.tmux("list-panes", "-a", "-F", "#{history_size}").split())


def idle(bench):
    """CPU time with ten idle shells"""
    boxes = bench.pair()
    for box in boxes:
        add_panes(box, 10)
    yield Figure(f"CPU time in {bench.scaled(10)} idle seconds", *idle_cpu(bench, *map(servers_of, boxes)), limit=0)


def flat(bench):
    """resident memory through 1 GB of output"""
    box = bench.ours()
    add_panes(box, 1)
    processes, tens = servers_of(box), bench.scaled(100)
    samples = []
    with ThreadPoolExecutor() as pool:
        finished = pool.submit(feed(box, write_sample(box, "256 colours", 10 * MB), tens).read_text)
        while not finished.done():
            time.sleep(0.05)
            samples.append(resident(processes))
    early, late = max(samples[: len(samples) // 5 + 1]), max(samples)
    work = f"peak resident memory through {tens * 10:,} MB of output"
    yield Figure(work, late, early, unit="MB", max_ratio=1.1, against="ours in the first fifth")


ROWS = [memory, idle, flat]
