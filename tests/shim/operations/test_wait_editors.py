"""Waits in programs that draw a submitted line, or a pager's prompt, in a way of their own."""

import os

from support.installed import installed
from support.panes import program, python


def test_the_pager_of_gdb_asks(box):
    pane = program(box, installed("gdb"), "-q", "-nx", options=("--wait-for", "(gdb)"))
    result = pane.json("type", "help all", "--enter", "--wait-for", "never printed")
    assert result["outcome"] == "needs_input"
    assert "--enter" in result["message"]
    assert pane.json("type", "q", "--enter", "--wait-for", "(gdb)")["met"]


RLWRAP = r"""
    say("\x1b[?2004h% ")
    for _ in range(2):
        line = b""
        while (key := hear(1)) != b"\r":
            line += key
            say(key)
        say("\r\x1b[C\x1b[C\x1b[?2004l\r\x1b[C\x1b[C\x1b[K\x1b[?2004h")
        open("echo").read()
        say(line + b"\r\r\n\r\r\x1b[K")
        say(open("answer").read() + "\r\r\r\n% \r\r\x1b[K\r\x1b[?2004h% ")
    hear()
"""


def test_a_line_that_is_erased_and_printed_again_as_by_rlwrap_is_echo(box):
    for name in ("echo", "answer"):
        os.mkfifo(box.work / name)
    pane = python(box, RLWRAP, raw=True)
    pane.out("wait", "%")
    for line, answer in [("puts DONE", "all DONE"), ("say again", "say again")]:
        pane.out("type", line, "--wait-for", line, "--screen")
        pane.out("press", "Enter")
        assert pane.times_out(line[-4:])
        (box.work / "echo").write_text("")
        with (box.work / "answer").open("w") as gate:
            assert pane.times_out(line[-4:])
            gate.write(answer)
        assert pane.json("wait", line[-4:])["matched_line"] == answer
        pane.out("wait", "--screen", f"{answer}\n%")
        assert pane.out("wait", "--idle", "--print", "new") == f"{answer}\n"


BPYTHON = r"""
    rows, top = ["up", ">>> "], 0
    def paint():
        global top
        while len(rows) - top > 6:
            say("\x1b[6;1H\n")
            top += 1
        shown = rows[top:]
        drawing = "".join(f"\x1b[{y};1H{row}\x1b[K" for y, row in enumerate(shown, 1))
        say(f"{drawing}\x1b[{len(shown)};{len(rows[-1]) + 1}H")
    while True:
        paint()
        if (key := hear(1).decode()) == "\r":
            rows += [*str(eval(rows[-1][4:])).split(), ">>> "]
        else:
            rows[-1] += key
"""


def test_a_repl_that_paints_its_rows_as_bpython_does_answers(box):
    pane = python(box, BPYTHON, raw=True, options=("--size", "40x6"))
    pane.out("wait", ">>>", "--screen")
    for line, answer in [("6 * 7", "42\n"), ("'a b c'", "a\nb\nc\n"), ("''", ""), ("6 * 8", "48\n")]:
        pane.out("type", line, "--wait-for", line, "--screen")
        assert pane.out("press", "Enter", "--print", "new") == answer
