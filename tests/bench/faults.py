"""Kills the server again and again under load and checks that nothing is lost: python tests/bench/faults.py"""

import argparse
import sys
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import faults
from support.sandbox import Sandbox

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--kills", type=int, default=200)
parser.add_argument("--megabytes", type=int, default=100, help="of random bytes, printed to a pane afterwards")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
with closing(Sandbox()) as box:
    print("nothing lost or doubled:", faults.run(box, options.kills, options.seed))
with closing(Sandbox()) as box:
    faults.print_random_bytes(box, options.megabytes, options.seed)
    print(f"the server is still up after {options.megabytes} MB of random bytes")
