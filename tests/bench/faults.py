"""Kills, stops and upgrades the server under load and checks that nothing is lost: python tests/bench/faults.py"""

import argparse
import faulthandler
import math
import sys
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import faults, releases
from support.sandbox import Sandbox

STUCK_SECONDS = 180

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--faults", type=int, default=200)
parser.add_argument("--minutes", type=float, default=math.inf, help="after which no more faults come")
parser.add_argument("--released-keeper", action="store_true", help="keep a keeper of the last release running")
parser.add_argument("--megabytes", type=int, default=100, help="of random bytes, printed to a pane afterwards")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()


def wheel(box, copy_source):
    (source := box.root / copy_source.__name__).mkdir()
    return releases.build(source, copy_source, source / "dist")


def progress(done):
    """If anything is stuck, every thread's place is printed, and the sandbox is left to look at."""
    faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
    if done % 100 == 0:
        print(f"{done} faults in {time.monotonic() - began:.0f} s, in {box.root}", flush=True)
    return time.monotonic() - began > 60 * options.minutes


began = time.monotonic()
with closing(Sandbox()) as box:
    wheels = [wheel(box, releases.copy_current), options.released_keeper and wheel(box, releases.copy_released)]
    try:
        print("nothing lost, doubled or stuck:", faults.run(box, options.faults, options.seed, *wheels, progress))
    except BaseException:
        print(box.run("shimux", "server", "log").stdout[-3000:], file=sys.stderr)
        raise
faulthandler.cancel_dump_traceback_later()
with closing(Sandbox()) as box:
    faults.print_random_bytes(box, options.megabytes, options.seed)
    print(f"the server is still up after {options.megabytes} MB of random bytes")
