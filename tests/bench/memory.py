"""Memory, and CPU time when there is nothing to do."""

import time
from concurrent.futures import ThreadPoolExecutor

from bench.contenders import SETTLE_SECONDS, add_panes, idle_cpu, servers_of
from bench.figures import Figure
from bench.intake import MB, Feeder
from support.family import until

_LOG = b"".join(
    b"\x1b[2m12:00:%02d\x1b[0m \x1b[1;32mINFO\x1b[0m \x1b[38;5;%dmbuild\x1b[0m compiled module %d of the cache\r\n"
    % (number % 60, number * 37 % 256, number)
    for number in range(2100)
)


def resident(processes):
    return sum(process.memory_info().rss for process in processes) / MB


def memory(bench):
    """resident memory with one pane, and for each further one"""
    boxes = bench.pair()
    for box in boxes:
        add_panes(box, 1)
    groups = [servers_of(box) for box in boxes]

    def settled():
        time.sleep(SETTLE_SECONDS)
        return list(map(resident, groups))

    def growth(count, command, history):
        before = settled()
        for box in boxes:
            add_panes(box, count, command)
            until(lambda box=box: not history or _panes_with_history(box) == count)
        return [(after - earlier) / count for after, earlier in zip(settled(), before, strict=True)]

    yield Figure("resident memory with one pane", *settled(), unit="MB", limit=60)
    yield Figure("more for each idle pane", *growth(200, "printf '$ '; exec cat", False), unit="MB", limit=0.3)
    (log := boxes[0].work / "log").write_bytes(_LOG)
    filled = f"cat '{log}'; exec cat"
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
        finished = pool.submit(Feeder(box, _LOG, 10 * MB, tens).alone)
        while not finished.done():
            time.sleep(0.05)
            samples.append(resident(processes))
    early, late = max(samples[: len(samples) // 5 + 1]), max(samples)
    work = f"peak resident memory through {tens * 10:,} MB of output"
    yield Figure(work, late, early, unit="MB", max_ratio=1.1, against="ours in the first fifth")


def captured(bench):
    """resident memory after `capture --all` on 20 idle panes"""
    box = bench.ours()
    program = "seq -f '%.0f a log line of ordinary length' 11000; echo END; exec cat"
    for number in range(20):
        box.shimux("run", "-d", "-n", f"s{number}", "--wait-for", "END", "--", "sh", "-c", program)
    processes = servers_of(box)
    time.sleep(2 * SETTLE_SECONDS)
    before = resident(processes)
    for number in range(20):
        box.shimux("capture", f"s{number}", "--all")
    deadline = time.monotonic() + 15
    while resident(processes) > 1.1 * before and time.monotonic() < deadline:
        time.sleep(0.5)
    work = "memory within 15 s of `capture --all` on 20 idle panes"
    yield Figure(work, resident(processes), before, unit="MB", max_ratio=1.5, against="ours before")


ROWS = [memory, captured, idle, flat]
