"""Waits in programs that draw a submitted line, or a pager's prompt, in a way of their own."""

from support.installed import installed
from support.panes import program


def test_the_pager_of_gdb_asks(box):
    pane = program(box, installed("gdb"), "-q", "-nx", options=("--wait-for", "(gdb)"))
    result = pane.json("type", "help all", "--enter", "--wait-for", "never printed")
    assert result["outcome"] == "needs_input"
    assert "--enter" in result["message"]
    assert pane.json("type", "q", "--enter", "--wait-for", "(gdb)")["met"]
