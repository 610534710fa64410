"""Input reaches what it was meant for, as what it was meant to be."""

import pytest

from support.installed import installed
from support.panes import python, shell

RECORDER = r"""
    say("\x1b[?2004hready"); reads = []
    while not reads or not reads[-1].endswith(b"\x04"): reads.append(hear())
    open("typed", "w").write(repr(reads))
"""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["é n"], "é n"),
        (["a\nb"], "\x1b[200~a\nb\x1b[201~"),
        (["a\tb"], "\x1b[200~a\tb\x1b[201~"),
        (["n", "--paste"], "\x1b[200~n\x1b[201~"),
        (["a\tb\r\nc\n", "--keys"], "a\tb\rc\r"),
        (["aé\n", "--delay", "10ms"], "aé\r"),
    ],
)
def test_type_sends_keys_or_a_paste(box, arguments, expected):
    pane = python(box, RECORDER, raw=True)
    pane.out("wait", "ready")
    pane.out("type", *arguments)
    pane.out("press", "ctrl+d", "--wait-exit")
    assert b"".join(eval((box.work / "typed").read_text())).decode() == expected + "\x04"


def test_text_that_would_outlast_the_timeout_is_refused_whole(box):
    pane = python(box, "hear()")
    assert pane.run("type", "slow", "--delay", "1m").returncode == 2
    assert pane.run("type", "x", "--paste", "--keys").returncode == 2
    assert pane.out("capture") == "up\n"


@pytest.mark.parametrize("answer", [["press", "n"], ["type", "n", "--force"]])
def test_text_does_not_answer_a_start_up_files_question(box, answer):
    (box.home / ".bashrc").write_text('read -r -n 1 -p "Update now? [Y/n] " reply; echo "$reply" > answered\n')
    pane = shell(box)
    done = pane.run("send", "yarn test", "Enter")
    assert (done.returncode, done.stdout) == (3, "Update now? [Y/n]\n")
    assert box.json("status")["needs_input"] == [pane.name]
    pane.out(*answer)
    assert pane.out("send", "cat answered", "Enter", "--print", "new") == "n\n"


def test_text_does_not_land_in_a_full_screen_program_of_a_start_up_file(box):
    (box.home / ".bashrc").write_text("stty raw; printf '\\033[?1049hme$ '; exec cat > typed\n")
    result = shell(box).json("type", "rm -r build", "--enter")
    assert (result["outcome"], result["sent"], result["bytes_sent"]) == ("needs_input", False, 0)
    assert (box.work / "typed").read_text() == ""


def test_text_waits_for_slow_start_up_files(box):
    (box.home / ".bashrc").write_text("sleep 99\n")
    result = shell(box).json("send", "text", "--timeout", "200ms")
    assert (result["outcome"], result["sent"], result["screen"]) == ("timeout", False, "")


@pytest.mark.parametrize("other", ["fish", "dash"])
def test_text_reaches_a_shell_that_a_start_up_file_hands_over_to(box, other):
    (box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    (box.home / ".bashrc").write_text(f"exec {installed(other)}\n")
    assert shell(box).json("send", "expr 6 '*' 7", "Enter", "--wait-for", "42")["met"]
