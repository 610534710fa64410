"""`exec` runs the text that it was given, and nothing besides."""

import sys

import pytest

from support.installed import installed
from support.panes import program, shell

SHELLS = ["bash", "zsh", "dash", "fish"]


@pytest.fixture(scope="module")
def box(shared_box):
    (shared_box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    return shared_box


@pytest.mark.parametrize("name", SHELLS)
def test_text_that_was_left_at_the_prompt_does_not_run(box, name):
    pane, left = shell(box, name), f"left-{name}"
    pane.exec("true")
    pane.out("type", f"true; touch {left}")
    pane.out("press", "ctrl+a")
    assert pane.exec("echo one") == ("one\n", 0)
    if name != "dash":
        pane.out("type", f"touch {left}\ntrue")
        assert pane.exec("echo two") == ("two\n", 0)
    assert not (box.work / left).exists()


@pytest.mark.parametrize("name", SHELLS)
def test_arguments_are_exact(box, name):
    words = ["a\\\\b", "ends\\", "; echo no; ", "\\'", "c\r\nd", "=ls", "%self", ""]
    source = "import sys; print(sys.argv[1:])"
    assert shell(box, name).out("exec", "--", sys.executable, "-ISc", source, *words) == f"{words}\n"


@pytest.mark.parametrize("name", SHELLS)
def test_return_ends_only_the_script(box, name):
    pane = shell(box, name)
    assert pane.exec("cd /usr; echo the exit status; return 3; exit 4") == ("the exit status\n", 3)
    assert pane.exec("pwd") == ("/usr\n", 0)
    assert pane.run("exec", "false && return 3; exit 4").returncode == 4
    pane.out("wait", "--exit")


@pytest.mark.parametrize("is_far", [False, True])
def test_zsh_neither_runs_its_exit_hooks_nor_writes_its_history(box, tmp_path, is_far):
    (tmp_path / ".zshrc").write_text(
        "PS1='z$ ' HISTFILE=$ZDOTDIR/history SAVEHIST=9 HISTSIZE=9; print -s earlier\n"
        "zshexit() { : >$ZDOTDIR/exited }; hook() { : >$ZDOTDIR/hooked }; zshexit_functions=(hook)\n"
    )
    if is_far:
        relay = f"import pty; pty.spawn([{installed('zsh')!r}, '-d'])"
        options = ("--env", f"ZDOTDIR={tmp_path}", "--wait-for", "z$")
        pane, how = program(box, sys.executable, "-ISc", relay, options=options), ["--assume-shell"]
    else:
        pane, how = shell(box, "zsh", env={"ZDOTDIR": str(tmp_path)}), []
    assert pane.exec("(return 7)", *how) == ("", 7)
    assert pane.exec("echo $?", *how) == ("7\n", 0)
    assert pane.exec("echo )", *how)[1] == 2
    assert pane.exec("set -e; (false; echo no); echo no", *how) == ("", 1)
    assert not {"history", "exited", "hooked"} & {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("name", ["bash", "fish"])
def test_text_that_was_typed_ahead_does_not_run(box, name):
    pane, go, left = shell(box, name), f"go-{name}", f"ahead-{name}"
    pane.out("type", f"sh -c 'echo u\"\"p; until [ -e {go} ]; do sleep .05; done'", "--enter", "--wait-for", "up")
    pane.out("type", f"true; touch {left}")
    pane.out("press", "ctrl+a")
    assert pane.json("wait", "--command", "--timeout", "300ms")["outcome"] == "timeout"
    pane.out("type", "later")
    (box.work / go).touch()
    pane.out("wait", "--command")
    assert pane.exec("echo one") == ("one\n", 0)
    assert not (box.work / left).exists()


def test_ctrl_c_is_repeated_until_the_shell_says_that_its_line_is_empty(box):
    pane = shell(box, "fish")
    pane.exec(r"function miss; bind \cc cancel-commandline; end; bind \cc miss")
    pane.out("type", "touch missed\ntrue")
    assert pane.exec("echo one") == ("one\n", 0)
    assert not (box.work / "missed").exists()


def test_lines_that_fish_kept_after_a_syntax_error_do_not_run(box):
    pane = shell(box, "fish")
    pane.out("type", "touch kept\necho )", "--enter", "--wait-for", "Unexpected")
    assert pane.exec("echo one") == ("one\n", 0)
    assert not (box.work / "kept").exists()


def test_nothing_is_typed_behind_a_line_that_the_shell_will_not_discard(box):
    pane = shell(box, "bash")
    pane.out("type", "trap '' INT", "--enter")
    pane.out("wait", "--command")
    pane.out("type", "true; touch stubborn")
    pane.out("press", "ctrl+a")
    for _ in range(2):
        error = pane.json("exec", "echo one", "--timeout", "300ms")["error"]
        assert error["code"] == "busy" and "half-typed" in error["message"]
    pane.out("press", "ctrl+k", "enter")
    assert pane.exec("echo one") == ("one\n", 0)
    assert not (box.work / "stubborn").exists()
