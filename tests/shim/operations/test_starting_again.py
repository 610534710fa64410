"""`restart` and `respawn-pane` give the new program a terminal with none of the old one's modes."""

import sys

import pytest

MODES = (
    "\x1b[?1;6;12;1003;1004;1005;1006;2004h\x1b[?7;25l\x1b[4h\x1b=\x1b[>4;2m\x1b[>1u\x1b[>31u\x1b[3g"
    "\x1b[?1049h\x1b[>1u\x1b[2;5r\x1b[1;41m\x1b(0\x1b)0\x0e"
)
LOOKS = "\x1b[5 q\x1b]11;#123456\x07"
PROGRAM = r"""
import os, sys, tty
tty.setraw(0)
run = len(os.listdir("runs"))
os.write(1, b"q\tq\x1b[?u\x1bP$q q\x1b\\\x1b]11;?\x07\x1b[?1004$p\x1b[?2004$p\x1b[6n")
answers = b""
while not answers.endswith(b"R"):
    answers += os.read(0, 4096)
os.write(1, (sys.argv[1] if run == 1 else "").encode() + b"\r\nREADY")
keys = b""
while not keys.endswith(b"!"):
    keys += os.read(0, 4096)
with open(f"runs/{run}", "wb") as file:
    file.write(answers + keys)
os.write(1, b"\r\nSAVED")
os.read(0, 1)
"""
FLAGS = """
    alternate_on cursor_flag cursor_blinking cursor_shape insert_flag keypad_cursor_flag keypad_flag mouse_any_flag
    mouse_sgr_flag mouse_utf8_flag origin_flag pane_key_mode pane_tabs scroll_region_lower scroll_region_upper wrap_flag
"""


@pytest.mark.parametrize("again", [["shimux", "restart", "main"], ["tmux", "respawn-pane", "-k", "-t", "main"]])
def test_every_mode_is_reset(box, again):
    def observe(run):
        box.shimux("wait", "main", "READY")
        flags = box.tmux("display", "-p", "-t", "main", " ".join(f"#{{{name}}}" for name in FLAGS.split()))
        screen = box.tmux("capture-pane", "-pe", "-t", "main")
        box.shimux("send", "main", "C-a", "Up", "KP1", "S-Enter", "!", "--wait-for", "SAVED")
        return flags, screen, (box.work / "runs" / str(run)).read_bytes()

    # As in tmux, respawn-pane keeps the cursor's shape and the colours.
    modes = MODES + LOOKS * (again[0] == "shimux")
    (box.work / "runs").mkdir()
    box.shimux("run", "-d", "-n", "main", "--", sys.executable, "-ISc", PROGRAM, modes)
    fresh = observe(0)
    box.run(*again, check=True)
    box.shimux("wait", "main", "READY")
    (box.work / "runs" / "1").touch()
    assert box.tmux("display", "-p", "-t", "main", "#{alternate_on}") == "1\n"
    box.run(*again, check=True)
    assert observe(2) == fresh


def test_respawn_pane_keeps_the_cursors_shape_and_the_colours(box):
    box.tmux("new", "-d", "-s", "t", f"printf '{LOOKS}up'; cat")
    box.shimux("wait", "t", "up")
    box.tmux("respawn-pane", "-k", "-t", "t", "cat")
    assert box.tmux("display", "-p", "-t", "t", "#{cursor_shape} #{pane_bg}") == "bar #123456\n"
