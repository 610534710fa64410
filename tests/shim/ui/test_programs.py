"""Real programs in a split, with the mouse."""

import re

import pytest

from support.installed import installed

LEFT = 61
"""The first column of the right-hand pane."""


@pytest.fixture
def beside_a_shell(box, person):
    def start(*command):
        installed(command[0])
        (box.work / "numbers").write_text("".join(f"line {number} of the file\n" for number in range(1, 201)))
        someone = person("tmux", "new", "cat", ";", "set", "mouse", "on", cols=161, rows=30).is_attached()
        box.tmux("splitw", "-dh", "-l", 161 - LEFT, *command)
        return someone

    return start


def test_vim(box, beside_a_shell):
    someone = beside_a_shell("vim", "--clean", "-n", "-c", "set mouse=a ttymouse=sgr ruler", "numbers")
    someone.sees("line 28 of")
    someone.click(LEFT + 7, 4)
    someone.sees(re.compile(r"5,8 +Top"))
    someone.drag((LEFT, 9), (LEFT + 2, 9), (LEFT + 3, 9))
    someone.sees("VISUAL")
    someone.type("cedited")
    someone.sees("│edited 10 of the file")
    someone.mouse(65, LEFT + 5, 5)
    someone.sees("line 31 of")
    someone.type("\x1b")
    someone.sees_no("INSERT")
    someone.type(":wq\r")
    someone.sees_no("│")
    assert "\nedited 10 of the file\n" in (box.work / "numbers").read_text()


def test_less(beside_a_shell):
    someone = beside_a_shell("less", "--mouse", "--wheel-lines=5", "numbers")
    someone.sees("line 28 of")
    someone.mouse(65, LEFT + 5, 5)
    someone.sees("line 33 of")
    someone.drag((LEFT - 1, 3), (100, 3), (150, 3))
    someone.sees(" │line 6 of\n")


def test_htop(beside_a_shell):
    someone = beside_a_shell("htop")
    for label in ("F2Setup", "F10Done", "F10Quit"):
        someone.click(someone.until(lambda label=label: someone.lines[28].find(label) + 1, label) + 3, 28)
    someone.sees_no("│")
