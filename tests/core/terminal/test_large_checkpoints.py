"""A long history is stored in slices, while its output and resizes go on."""

import pytest

from shimux_core.base.limits import JOURNAL_BYTES
from shimux_core.screen import engine_name, make_screen
from support import faulty_server
from support.family import until

pytestmark = pytest.mark.skipif(engine_name() != "compiled", reason="the other engines dump all at once")


@pytest.mark.parametrize("rows", [1999, 2000, 2001, 3100])
def test_slices_are_the_checkpoint_as_it_was(rows):
    screen = make_screen(1000, 1, 2500)
    screen.feed(b"".join(b"\x1b[3%dm%d\r\n" % (number % 8, number) for number in range(rows)))
    whole, slices = screen.checkpoint(), screen.checkpoint_slices()
    screen.feed(b"later\r\n" * 300)
    screen.resize(2, 2)
    assert b"".join(slices) == whole


def test_screen_comes_back_after_more_output_than_the_journal_holds(box):
    program = f"seq -f %0900.0f {JOURNAL_BYTES // 780}; echo finished; cat"
    box.tmux("set", "-g", "history-limit", 3000, ";", "new", "-d", "-x", 2000, program)
    widths = iter(range(1999, 0, -1))
    until(lambda: "finished" in box.tmux("resize-window", "-x", next(widths), ";", "capture-pane", "-p"))
    box.tmux("resize-window", "-x", 500)
    before = box.tmux("capture-pane", "-pS", "-")
    box.kill_server()
    assert box.tmux("capture-pane", "-pS", "-") == before


def test_a_fault_in_a_slice_clears_the_screen_and_does_not_stall_the_program(box):
    faulty_server.start(box)
    (box.home / "unsliceable").touch()
    box.tmux("new", "-d", "-s", "s", "cat", ";", *["clear-history", "-t", "=s:", ";"] * 300)
    until(lambda: "fault in its engine" in box.tmux("capture-pane", "-pt", "=s:"))
