"""Every way of typing gives a program the same bytes."""

import json
import sys

import pytest

from shimux_core.keys import parse_key
from shimux_core.keys.encoding import encode_key
from shimux_core.screen import make_screen
from support.person import Person

CAPABILITIES = {
    **{"Up": "kcuu1", "Down": "kcud1", "Left": "kcub1", "Right": "kcuf1", "Home": "khome", "End": "kend"},
    **{"IC": "kich1", "DC": "kdch1", "NPage": "knp", "PPage": "kpp", "BTab": "kcbt"},
    **{f"F{number}": f"kf{number}" for number in range(1, 13)},
}
PLAIN = {"Enter": "\r", "Tab": "\t", "Space": " ", "BSpace": "\x7f", "C-a": "\x01", "M-x": "\x1bx"}
KEYPAD = {
    f"KP{name}": f"\x1bO{final}" for name, final in zip([*"*+-./0123456789", "Enter"], "jkmnopqrstuvwxyM", strict=True)
}

KEY_RECORDER = """
import curses, json, os, sys, tty
tty.setraw(0)
curses.setupterm()
os.write(1, curses.tigetstr("smkx") + b"ready")
heard = b""
while heard.count(b"!") < 3:
    heard += os.read(0, 4096)
    os.write(1, b"\\r\\nround%d" % heard.count(b"!"))
terminfo = {name: curses.tigetstr(name).decode() for name in sys.argv[1:]}
json.dump([terminfo, heard.decode().split("!")[:3]], open("heard", "w"))
os.write(1, b" saved")
os.read(0, 1)
"""


def start(box, face, *command):
    if face == "shimux":
        box.shimux("run", "-d", "-n", "main", "--", *command)
    else:
        box.tmux("new", "-d", "-s", "main", *command)


@pytest.mark.parametrize("face", ["shimux", "tmux"])
def test_named_keys_are_those_of_the_panes_terminfo(box, face):
    names = [*CAPABILITIES, *PLAIN, *KEYPAD]
    start(box, face, sys.executable, "-ISc", KEY_RECORDER, *CAPABILITIES.values())
    box.tmux("set", "-g", "assume-paste-time", "0")
    xterm = make_screen(10, 2, 0)
    xterm.feed(b"\x1b[?1h\x1b=")
    with Person(box, face, "attach", *["-t"] * (face == "tmux"), "main") as someone:
        someone.is_attached().sees("ready")
        box.shimux("press", "main", *names, "!")
        box.tmux("send-keys", "-t", "main", *names, "!")
        someone.sees("round2")
        someone.type(b"".join(encode_key(parse_key(name), xterm, xterm=True) for name in [*names, "!"]))
        someone.sees("saved")
    terminfo, heard = json.loads((box.work / "heard").read_text())
    expected = "".join([*map(terminfo.get, CAPABILITIES.values()), *PLAIN.values(), *KEYPAD.values()])
    assert heard == [expected] * 3


def test_press_gives_a_tmux_pane_the_extended_keys_that_its_program_asked_for(box):
    start(box, "tmux", "sh", "-c", r"stty raw -echo; printf '\033[>4;2mready'; head -c 11 >heard; echo saved; cat")
    box.shimux("wait", "main", "ready")
    box.tmux("send-keys", "-t", "main", "C-a")
    box.shimux("press", "main", "shift+enter", "--wait-for", "saved")
    assert (box.work / "heard").read_bytes() == b"\x01\x1b[27;2;13~"
