"""Measures shimux against tmux 3.6a, taking turns in one run. docs/performance.md explains each row.

SHIMUX_REFERENCE_TMUX must name the real tmux. The exit status is 1 if a figure misses its target.
"""

import argparse
import os
import platform
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from bench import calls, intake, latency, long_history, memory, restoring, rivals
from bench.contenders import Bench
from bench.figures import Figure, Table, Unavailable
from support.reference import REFERENCE_TMUX
from support.sandbox import EXECUTABLE

ROWS = {
    row.__name__.replace("_", "-"): row
    for module in (calls, memory, latency, long_history, intake, restoring, rivals)
    for row in module.ROWS
}
USUAL = ["calls", "listing", "sessions", "cold", "attached", "captured", "long-history", "output", "floods"]


def main():
    listing = "\n".join(f"  {name:14} {row.__doc__.splitlines()[0]}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(
        prog="python tests/bench",
        description=__doc__,
        epilog=f"rows:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help=f"the rows to measure, or `all` (default: {' '.join(USUAL)})"
    )
    parser.add_argument(
        "--long", action="store_true", help="more rounds, larger floods, and a row for each command on a long history"
    )
    arguments = parser.parse_args()
    names = list(ROWS) if arguments.rows == ["all"] else arguments.rows or USUAL
    if unknown := [name for name in names if name not in ROWS]:
        parser.error(f"no such row: {', '.join(unknown)}")
    if not REFERENCE_TMUX:
        parser.error("set SHIMUX_REFERENCE_TMUX to the path of tmux 3.6a")

    entry = "the Python entry" if EXECUTABLE.read_bytes().startswith(b"#!") else "the launcher"
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, ", end="")
    print(f"Python {platform.python_version()}, {entry}")
    missed, table, shown = False, Table.OF_FIGURES, None
    for name in names:
        with Bench(quick=not arguments.long) as bench:
            try:
                for row in ROWS[name](bench):
                    if isinstance(row, Table):
                        table = row
                        continue
                    if shown is not table:
                        print((shown := table).head)
                    print(row.as_row() if isinstance(row, Figure) else f"| {' | '.join(row)} |", flush=True)
                    missed |= isinstance(row, Figure) and row.missed
            except Unavailable as reason:
                print(f"| {name}: not measured, {reason} | | | | |", flush=True)
    return int(missed)


sys.exit(main())
