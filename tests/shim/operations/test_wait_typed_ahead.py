"""A line that is typed while an earlier one still runs is answered at the prompt after its own."""

import json
import os
import sys

import pytest

from shimux_core.base import platform
from support.family import until
from support.panes import program, python, shell

pytestmark = pytest.mark.skipif(not platform.HAS_PROC, reason="only Linux tells that a program has acted on its input")
AT_ONCE = ("--idle-time", "1ms")


@pytest.fixture
def gates(box):
    """Two pipes, each of which holds up the command that reads it until the test writes to it."""
    paths = [box.work / "first", box.work / "second"]
    for path in paths:
        os.mkfifo(path)
    return paths


def answer(pane, gates, first, second, *options):
    """Types the second line while the first reads its gate, and lets each go on in turn."""
    pane.out("type", first, "--enter")
    with gates[0].open("w") as gate:
        waiting = pane.start("type", second, "--enter", "--print", "new", *options)
        pane.out("wait", "--screen", "second", "--keep-waiting")
        gate.write("earlier\n")
    gates[1].write_text("42\n")
    return json.load(waiting.stdout)


def started(box, name):
    (box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    (box.home / ".config/fish").mkdir(parents=True, exist_ok=True)
    (box.home / ".config/fish/config.fish").write_text("function fish_prompt; printf 'me> '; end\n")
    for file in (".bashrc", ".bash_profile", ".zshrc"):
        (box.home / file).write_text("PS1='me> '\n")
    return shell(box, name)


@pytest.mark.parametrize("name", ["bash", "zsh", "fish"])
def test_a_shell_answers_with_the_lines_own_output_and_status(box, gates, name):
    result = answer(started(box, name), gates, "cat first", "cat second; sh -c 'exit 9'", *AT_ONCE)
    assert (result["outcome"], result["output"], result["exit_code"]) == ("finished", "42\n", 9)


@pytest.mark.parametrize("name", ["bash", "zsh", "fish"])
def test_the_shells_prompt_that_takes_the_line_does_not_match(box, gates, name):
    result = answer(started(box, name), gates, "cat first", "cat second", "--wait-for", "me>")
    assert (result["outcome"], result["output"]) == ("matched", "42\n")


@pytest.mark.parametrize(
    ("options", "outcome"),
    [(AT_ONCE, "finished"), (("--wait-for", ">>>"), "matched"), (("--wait-for", ">>>", "--fail-on", "42"), "failed")],
)
def test_python_answers_after_the_prompt_that_takes_the_line(box, gates, options, outcome):
    pane = program(box, sys.executable, "-q", options=("--wait-for", ">>>"))
    lines = [f"print(open('{gate.name}').read(), end='')" for gate in gates]
    result = answer(pane, gates, *lines, *options)
    assert result["outcome"] == outcome
    assert outcome == "failed" or result["output"] == "42\n"


@pytest.mark.parametrize("options", [(), ("--wait-for", ">>>")])
def test_a_line_that_the_running_command_reads_is_answered_by_that(box, gates, options):
    pane = program(box, sys.executable, "-q", options=("--wait-for", ">>>"))
    pane.out("type", "import sys; open('first').read(); print(sys.stdin.readline().upper(), end='')", "--enter")
    with gates[0].open("w"):
        waiting = pane.start("type", "hello", "--enter", "--print", "new", "--idle-time", "1m", *options)
        pane.out("wait", "--screen", "hello")
    result = json.load(waiting.stdout)
    assert result["met"]
    assert result["output"].endswith("HELLO\n")


def test_silence_is_no_answer_to_a_line_that_has_not_been_read(box, gates):
    pane = python(box, "open('first').read()")
    result = pane.json("type", "hello", "--enter", "--print", "new", "--timeout", "2s")
    assert (result["outcome"], "has not read the input" in result["message"]) == ("timeout", True)


def test_other_output_matches_while_the_line_waits(box, gates):
    pane = program(box, sys.executable, "-q", options=("--wait-for", ">>>"))
    pane.out("type", "print('>>>', open('first').read()); open('second').read()", "--enter")
    with gates[0].open("w") as gate:
        pane.out("type", "6 * 7", "--enter")
        gate.write("ready")
    assert pane.json("wait", "ready")["matched_line"] == ">>> ready"


def test_a_command_that_only_begins_like_the_line_is_not_its_answer(box, gates):
    pane = started(box, "bash")
    pane.out("type", "cat first", "--enter")
    with gates[0].open("w"):
        pane.out("type", "echo a long beginning, and more", "--enter")
        waiting = pane.start("type", "echo a long beginning", "--enter", "--print", "new")
        pane.out("wait", "--screen", "more\necho a long beginning", "--keep-waiting")
    assert json.load(waiting.stdout)["output"] == "a long beginning\n"


@pytest.mark.parametrize("keys", [["Enter"], ["Enter", "cat second", "Enter"]])
def test_no_prompt_matches_before_that_of_the_last_line(box, gates, keys):
    pane = started(box, "bash")
    pane.out("type", "cat first", "--enter")
    with gates[0].open("w"):
        pane.out("type", "echo one" if "cat second" in keys else "cat second")
        waiting = pane.start("send", *keys, "--wait-for", "me>")
        pane.out("wait", "--screen", "second", "--keep-waiting")
        until(lambda: pane.json("cells")["cursor"]["x"] == 0)
    gates[1].write_text("42\n")
    assert "42" in json.load(waiting.stdout)["screen"].split("\n")


@pytest.mark.parametrize("options", [(), ("--wait-for", "</html>")])
def test_output_that_has_the_prompts_characters_is_output(box, gates, options):
    source = """
        import readline
        input("> "); open("first").read(); sys.stdin.readline()
        print("first\\nx -> yes\\n> yes\\n</html>"); input("> ")
    """
    pane = python(box, source)
    pane.out("wait", ">")
    pane.out("type", "go", "--enter")
    with gates[0].open("w"):
        waiting = pane.start("type", "y", "--enter", "--print", "new", "--idle-time", "1m", *options)
        pane.out("wait", "--screen", "go\ny", "--keep-waiting")
    result = json.load(waiting.stdout)
    assert (result["met"], "first\nx -> yes\n> yes" in result["output"]) == (True, True)
