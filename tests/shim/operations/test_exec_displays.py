"""Streamed output of a display that goes back over rows which the caller already has."""

import os

import pytest

from support.panes import shell

ERASE, UP = r"\r\033[2K", r"\033[1A\033[2K"


@pytest.mark.parametrize(
    ("frames", "lines"),
    [
        pytest.param(
            [rf"a{ERASE}a\nb", rf"{ERASE}{UP}a\nb\nc", rf"{ERASE}{UP}{UP}a\nb\nc\n"], [["a"], ["b"], ["c"]], id="grows"
        ),
        pytest.param([r"a  \nb", rf"{ERASE}{UP}a  \nb\n"], [["a  "], ["b"]], id="padded"),
        pytest.param([r"log\na\n", rf"{UP}a\na\n"], [["log", "a"], ["a"]], id="equal rows"),
        pytest.param([r"top\na 1\n", rf"{UP}{UP}top\na 2\n"], [["top", "a 1"], ["top", "a 2"]], id="changes"),
        pytest.param([r"a\n", r"\033[H\033[2Ja\n"], [["a"], ["a"]], id="cleared"),
    ],
)
def test_rows_come_again_only_if_one_has_changed(box, frames, lines):
    gates = [box.work / f"gate{number}" for number in range(len(frames))]
    for gate in gates:
        os.mkfifo(gate)
    script = "; ".join([f"printf '{frame}'; cat {gate}" for frame, gate in zip(frames, gates, strict=True)])
    running = box.start("shimux", "exec", shell(box, "dash").name, script, "--keep-waiting")
    for gate, expected in zip(gates, lines, strict=True):
        assert [running.stdout.readline() for _ in expected] == [f"{line}\n" for line in expected]
        gate.write_text("")
    assert (running.stdout.read(), running.wait()) == ("", 0)
