"""Other people's programs: tmuxp on both servers, and libtmux and tuistory as other ways to do the job.

They are installed into the user's cache on first use.
"""

import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

from bench.calls import start_working
from bench.contenders import timer
from bench.figures import Figure, Unavailable
from peers import run as suites

_TUISTORY = "0.11.0"

_ROUND_TRIPS = """
import statistics, sys, time
{setup}
for _ in sys.stdin:
    samples = []
    for _ in range(20):
        began = time.perf_counter()
        assert "end" in {call}
        samples.append(time.perf_counter() - began)
    print(statistics.median(samples) * 1000, flush=True)
"""


def _python_peers():
    suites.fetch("tmuxp")
    return suites.PYTHON.parent


def tmuxp(bench):
    """`tmuxp load` of ten panes on a running server"""
    program = _python_peers() / "tmuxp"
    window = {"layout": "tiled", "panes": [f"echo {number}" for number in range(5)]}
    workspace = {"session_name": "loaded", "windows": [window | {"window_name": name} for name in "ab"]}

    def loading(box):
        (path := box.work / "workspace.json").write_text(json.dumps(workspace))

        def measure():
            elapsed = timer(box, program, "load", "-d", path)()
            assert box.tmux("list-panes", "-s", "-t", "loaded").count("\n") == 10
            box.tmux("kill-session", "-t", "loaded")
            return elapsed

        return measure

    boxes = bench.pair()
    start_working(boxes)
    yield Figure("`tmuxp load` of ten panes", *bench.medians(list(map(loading, boxes)), 9), max_ratio=1.2)


def library(bench):
    """reading a screen through our library, and through libtmux on tmux"""

    def round_trips(box, python, setup, call):
        process = box.start(python, "-c", _ROUND_TRIPS.format(setup=setup, call=call))

        def measure():
            print(file=process.stdin, flush=True)
            answer = process.stdout.readline()
            assert answer, process.stderr.read()
            return float(answer)

        return measure

    ours, theirs = boxes = bench.pair()
    start_working(boxes)
    measures = [
        round_trips(ours, sys.executable, "import shimux; terminal = shimux.connect('work')", "terminal.text()"),
        round_trips(
            theirs,
            _python_peers() / "python",
            "import libtmux; pane = libtmux.Server().panes[0]",
            "pane.capture_pane()",
        ),
    ]
    times = bench.medians(measures, 25)
    yield Figure("a library round trip", times[0], limit=1)
    yield Figure("reading the screen through the library", *times, max_ratio=0.2, against="libtmux")


def tuistory(bench):
    """reading a screen and pressing a key with tuistory's command line"""
    if not (npm := shutil.which("npm")):
        raise Unavailable("npm is not installed")
    home = suites.HOME.parent / f"tuistory-{_TUISTORY}"
    program = home / "node_modules" / ".bin" / "tuistory"
    if not program.exists():
        subprocess.run([npm, "install", "--silent", "--prefix", home, f"tuistory@{_TUISTORY}"], check=True)

    ours, theirs = bench.ours(), bench.ours()
    # Its daemon listens on TCP. A port of its own keeps the benchmark away from one that the user runs.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    theirs.env |= {"TUISTORY_PORT": str(port), "TUISTORY_LOG_FILE_PATH": str(theirs.work / "log")}
    theirs.env["PATH"] += f":{Path(shutil.which('node')).parent}"
    ours.shimux("run", "-d", "-n", "work", "--", "sh", "-c", "seq 100; cat")
    theirs.run(program, "-s", "work", "--", "sh", "-c", "seq 100; cat", check=True)
    for our_words, their_words in (("capture work", "snapshot --immediate"), ("press work x", "press x")):
        measures = [
            timer(ours, "shimux", *our_words.split()),
            timer(theirs, program, "-s", "work", *their_words.split()),
        ]
        against = f"tuistory {_TUISTORY} {their_words.split()[0]}"
        yield Figure(f"shimux {our_words.split()[0]}", *bench.medians(measures, 20), against=against)


ROWS = [tmuxp, library, tuistory]
