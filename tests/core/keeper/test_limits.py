"""The stated limits: work up to them goes on, and past them it is refused with the cause."""

import os
import resource
import sys

import pytest

from shimux_core.base import limits
from shimux_core.keeper.input_queue import REPLY, InputQueue

FILLING_SERVER = """if True:
    import itertools
    from shimux_core.base.errors import ShimuxError
    from shimux_core.terminal import KeeperLink
    link = KeeperLink.inherit()
    try:
        for count in itertools.count():
            link.request("create", 80, 24, {})
    except ShimuxError as error:
        link.send("release", 1)
        link.request("create", 80, 24, {})
        raise SystemExit(f"after {count}: {error.message}")
"""


@pytest.mark.skipif(0 <= resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 4100, reason="needs more descriptors")
def test_panes(box):
    # Straight to the keeper, whose limit it is, so that no 4,000 programs need run.
    start = "import sys; from shimux_core.keeper.start import ensure_running; ensure_running(sys.argv[1], sys.argv[2:])"
    done = box.run(sys.executable, "-c", start, box.root / "socket", sys.executable, "-c", FILLING_SERVER)
    assert "after 4000: a server holds at most 4000 panes" in done.stderr


def test_size_and_history(box):
    box.shimux("run", "-d", "-n", "s", "--", "cat")
    for size in ("10001x1", "1x10001", "10000x1001"):
        assert "at most 10000000 cells" in box.json("resize", "s", size)["error"]["message"]
    largest = ["new", "-dP", "-x", "10000", "-y", "1000", "-F", "#{pane_width}x#{pane_height} #{history_limit}", "cat"]
    assert box.tmux("set", "-g", "history-limit", "2000000000", ";", *largest) == "10000x1000 10000000\n"


def test_input_that_waits_and_a_file_read_for_a_request(box):
    box.shimux("run", "-d", "-n", "deaf", "--wait-for", "up", "--", "sh", "-c", "stty raw -echo; echo up; sleep 1000")
    with (box.work / "large").open("wb") as file:
        file.truncate(64 * limits.MIB + 1)
    assert box.run("tmux", "load-buffer", "large").stderr.startswith("Larger than the limit of 64 MiB")
    box.tmux("load-buffer", "-", ";", *["paste-buffer", "-t", "deaf", ";"] * 64, input="x" * limits.MIB)
    for _ in range(2):
        refused = box.run("tmux", "paste-buffer", "-t", "deaf")
        assert refused.returncode == 1 and "more than 64 MiB of input" in refused.stderr
        box.kill_server()


def test_answers_that_a_program_does_not_read():
    queue, answer = InputQueue(), b"x" * 1024
    for _ in range(3000):
        queue.add(answer, REPLY)
    assert limits.MIB <= queue.size <= limits.MIB + len(answer)
    with open(os.devnull, "wb") as reader:
        queue.write_to(reader.fileno(), print)
    queue.add(answer, REPLY)
    assert queue.size == len(answer)
