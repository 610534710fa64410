"""Measures shimux against tmux 3.6a, taking turns in one run. docs/performance.md explains each row.

SHIMUX_REFERENCE_TMUX must name the real tmux. The exit status is 1 if a figure misses its target.
"""

import argparse
import os
import platform
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from bench import calls, intake, latency, memory, rivals
from bench.contenders import Bench
from bench.figures import Unavailable
from support.reference import REFERENCE_TMUX
from support.sandbox import EXECUTABLE

ROWS = {
    row.__name__.replace("_", "-"): row for module in (calls, intake, memory, latency, rivals) for row in module.ROWS
}


def main():
    listing = "\n".join(f"  {name:14} {row.__doc__.splitlines()[0]}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(
        prog="python tests/bench",
        description=__doc__,
        epilog=f"rows:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="the rows to measure (default: all)")
    parser.add_argument("--quick", action="store_true", help="a fifth of the rounds and of the longest runs")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"no such row: {', '.join(unknown)}")
    if not REFERENCE_TMUX:
        parser.error("set SHIMUX_REFERENCE_TMUX to the path of tmux 3.6a")

    entry = "the Python entry" if EXECUTABLE.read_bytes().startswith(b"#!") else "the launcher"
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, ", end="")
    print(f"Python {platform.python_version()}, {entry}\n")
    print("| Work | shimux | tmux 3.6a | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    missed = False
    for name in arguments.rows or ROWS:
        with Bench(arguments.quick) as bench:
            try:
                for figure in ROWS[name](bench):
                    print(figure.as_row(), flush=True)
                    missed |= figure.missed
            except Unavailable as reason:
                print(f"| {name}: not measured, {reason} | | | | |", flush=True)
    return int(missed)


sys.exit(main())
