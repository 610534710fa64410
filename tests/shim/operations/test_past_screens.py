"""`capture` and `screenshot` of a screen as it was."""

import os
import random
import time

import pytest

import shimux
from shimux_core.base.limits import JOURNAL_BYTES, MIB
from support.random_screens import Resize, random_output

SEEDS = range(int(os.environ.get("SHIMUX_PAST_SEEDS", "2")))
PRINTER = "stty raw -echo; echo READY; while read -r name; do cat $name; : > $name.done; done"


class Printer:
    """A pane that prints what the test gives it."""

    def __init__(self, box, client, size):
        self._box, self._client, self._count = box, client, 0
        box.shimux(
            "run", "-d", "-n", "p", "--size", "{}x{}".format(*size), "--wait-for", "READY", "--", "sh", "-c", PRINTER
        )

    def print(self, text):
        self._count += 1
        path = self._box.work / str(self._count)
        path.write_bytes(text.encode())
        self._client.type(target="p", text=f"{path.name}\n")
        while not path.with_suffix(".done").exists():
            self._client.capture(target="p")

    def seen(self, **when):
        shown = self._client.capture(target="p", format="ansi", **when)
        return shown.text, shown.cursor, shown.alt_screen, shown.cols, shown.rows


@pytest.fixture
def client(box):
    with shimux.Client(socket=str(box.socket)) as client:
        yield client


@pytest.mark.parametrize("seed", SEEDS)
def test_the_screen_at_a_cursor_is_the_one_that_was_captured_then(box, client, seed):
    chance = random.Random(seed)
    size = Resize(chance.randint(8, 40), chance.randint(3, 10))
    printer = Printer(box, client, size)
    by_mark, by_cursor = {}, {}
    for step in range(40):
        if step in (17, 31):
            box.kill_server()
        elif step == (5, 22, 0, 38)[seed % 4]:
            # From here on a screen is rebuilt from a snapshot that lacks the history.
            printer.print("".join(f"{'wrapped ' * (n % 9)}{n}\r\n" for n in range(MIB // 35)))
        elif chance.random() < 0.3:
            size = Resize(chance.randint(8, 40), chance.randint(3, 10))
            box.shimux("resize", "p", "{}x{}".format(*size))
        else:
            switch = chance.choice(["", "", "", "\x1b[?1049h", "\x1b[?1049l"])
            printer.print(switch + "".join(random_output(chance, size, chance.randint(1, 40))))
        cursor = client.mark(target="p", name=str(step)).cursor
        by_mark[str(step)] = by_cursor[cursor] = printer.seen()
    assert {name: printer.seen(at_mark=name) for name in by_mark} == by_mark
    box.kill_server()
    assert {cursor: printer.seen(at=cursor) for cursor in by_cursor} == by_cursor


def test_a_full_screen_program_outlasts_the_start_of_its_output(box, client):
    printer = Printer(box, client, Resize(40, 5))
    printer.print("\x1b[?1049h\x1b[Hdrawn only once")
    client.mark(target="p", name="early")
    printer.print(f"\x1b[3H{'.' * 36}" * (JOURNAL_BYTES // 40 + MIB // 20) + "\x1b[3H\x1b[Kthen")
    client.mark(target="p", name="late")
    printer.print("\x1b[?1049l")
    assert box.shimux("capture", "p", "--at-mark", "late") == "drawn only once\n\nthen\n"
    lost = box.run("shimux", "capture", "p", "--at-mark", "early")
    assert (lost.returncode, lost.stdout) == (1, "")
    assert "no longer known; the next that is known is at cursor" in lost.stderr
    page = box.shimux("export", "p", "--format", "html")
    assert "drawn only once" in page and "no longer known" in page


def test_a_pane_made_as_tmux_has_a_past(box):
    box.tmux("new", "-d", "-s", "t", "-x", "20", "-y", "5", "seq -s ' ' 60; exec cat")
    box.shimux("wait", "t", "60")
    seen = {}
    for name, command in enumerate((["resizew", "-x", "33", "-y", "8"], ["send", "-R"], ["resizew", "-x", "9"])):
        box.shimux("mark", "t", name)
        seen[name] = box.shimux("capture", "t")
        box.tmux(*command, "-t", "t")
    assert len(set(seen.values())) == 3
    assert {name: box.shimux("capture", "t", "--at-mark", name) for name in seen} == seen


def test_ago_and_pictures(box, client):
    printer = Printer(box, client, Resize(40, 5))
    printer.print("\x1b[Hbefore")
    box.shimux("mark", "p")
    then = time.time()
    box.shimux("wait", "p", "--idle", "--idle-time", "1s")
    printer.print("\x1b[2J\x1b[Hafter")
    assert client.capture(target="p", ago=time.time() - then).text == "before"
    assert client.capture(target="p", ago=0).text == "after"
    assert "before" in box.shimux("screenshot", "p", "--at-mark", "--format", "svg")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--ago", "1h"], "goes back only"),
        (["--at", "99999"], "not in this pane's output"),
        (["--at-mark", "nope"], "no mark named"),
        (["--at", "1", "--ago", "1"], "only one of"),
        (["--at", "1", "--all"], "no history"),
    ],
)
def test_what_cannot_be_shown_is_refused(shared_box, flags, message):
    shared_box.shimux("run", "-d", "-n", "hi", "--wait-for", "hi", "--", "sh", "-c", "echo hi; exec cat")
    done = shared_box.run("shimux", "capture", "hi", *flags)
    shared_box.shimux("kill", "hi")
    assert done.returncode and message in done.stderr
