"""How long lost sessions take to come back."""

import time

from bench.figures import Figure
from support.reboots import reboot

_SESSIONS = 100


def restore(bench):
    """`shimux restore` of 100 shells, with no server running"""
    box = bench.ours()
    for number in range(_SESSIONS):
        box.shimux("new", "-n", f"s{number}")
    reboot(box, "keeper first")
    began = time.perf_counter()
    names = box.shimux("restore").split()
    taken = time.perf_counter() - began
    assert len(names) == _SESSIONS
    yield Figure(f"restoring {_SESSIONS} sessions", taken * 1000, limit=5000)


ROWS = [restore]
