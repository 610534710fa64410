"""A script that is stopped early: by Ctrl-C, whatever its program makes of that, or by a question."""

import json
import re
import sys

import pytest

from shimux_core.base.platform import HAS_PROC
from support.panes import far_shell, shell

POSIX = ["bash", "zsh", "dash"]
SHELLS = [*POSIX, "fish"]
CATCHES = """sh -c 'trap "sleep 0.2; exit 0" INT; echo begun$((1+1)); while :; do sleep 0.1; done'"""


@pytest.fixture(scope="module")
def box(shared_box):
    (shared_box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    return shared_box


def interrupted(pane, script, *how):
    running = pane.start("exec", script, *how)
    pane.out("wait", "begun2", "--next")
    pane.out("press", "C-c")
    return json.load(running.stdout)


@pytest.mark.parametrize("name", SHELLS)
def test_ctrl_c_that_a_program_catches_stops_the_script(box, name):
    pane = shell(box, name)
    result = interrupted(pane, f"{CATCHES}\necho no")
    assert (result["exit_code"], "no" in result["output"]) == (130, False)
    assert pane.exec("echo next") == ("next\n", 0)


@pytest.mark.parametrize("name", POSIX)
def test_a_scripts_own_trap_runs_once(box, name):
    result = interrupted(shell(box, name), "trap 'echo tidied' INT; sh -c 'echo begun$((1+1)); exec sleep 100'; :")
    assert result["output"].count("tidied") == 1


def test_ctrl_c_as_a_programs_key_stops_the_script_only_at_a_timeout(box):
    pane = shell(box)
    code = "import os, tty; tty.setraw(0); print(f'begun{1+1}', flush=True); os.read(0, 1)"
    script = f'{sys.executable} -ISc "{code}"; stty sane; echo went on'
    assert "went on" in interrupted(pane, script)["output"]
    pane.out("wait", "--command")
    running = pane.start("exec", script, "--timeout", "1ms")
    assert json.load(running.stdout)["outcome"] == "timeout"
    pane.out("wait", "begun2")
    done = pane.run("exec", "--resume", "--timeout", "1ms", "--on-timeout", "interrupt")
    assert (done.returncode, "went on" in done.stdout + pane.run("exec", "--resume").stdout) == (124, False)


@pytest.mark.skipif(not HAS_PROC, reason="only /proc tells that fish itself is waiting")
def test_read_in_fish_is_a_question_whatever_its_prompt(box):
    pane = shell(box, "fish")
    assert pane.json("exec", "read -P 'your name ' name; echo hello $name")["outcome"] == "needs_input"
    pane.out("type", "Ann", "--enter")
    assert pane.out("exec", "--resume").endswith("hello Ann\n")


@pytest.mark.parametrize("name", POSIX)
def test_a_caught_ctrl_c_stops_a_subshell_and_a_far_script(box, name):
    for pane, how in ((shell(box, name), []), (far_shell(box, name), ["--assume-shell"])):
        subshell = f"({CATCHES}; echo {'on' if name == 'bash' else 'no'})"
        for script in [f"{subshell}; echo no", f"{CATCHES}; echo no"][: 1 + len(how)]:
            result = interrupted(pane, script, *how)
            assert (result["exit_code"], "no" in result["output"]) == (130, False)
        pane.out("send", "trap; echo flags $-.", "Enter", "--wait-for", r"flags \w*m\w*\.", "--regex")
        assert not re.search(r"shimux_x|TSTP|INT$|flags \w*T", pane.out("capture").rpartition("trap; echo")[2], re.M)


@pytest.mark.parametrize("name", POSIX)
def test_errexit_still_works_after_ctrl_c(box, name):
    pane, fails = shell(box, name), CATCHES.replace("exit 0", "exit 2")
    for script in (f"f() {{ {fails}; echo no; }}; f", f"{fails} || echo no", "sh -c 'echo begun$((1+1)); sleep 99'"):
        result = interrupted(pane, f"set +e; {script}; echo no")
        assert (result["exit_code"], "no" in result["output"]) == (130, False)
        assert pane.exec("set -e; false; echo no") == ("", 1)
        pane.exec("set +e")


def test_fish_outlives_a_quit_signal_and_quotes_only_the_script(box):
    pane = shell(box, "fish")
    assert pane.exec("sh -c 'ulimit -c 0; kill -QUIT $$'; exit 1")[1] == 131
    assert "\necho *.nothing\n" in pane.exec("echo *.nothing")[0]


def test_a_script_that_sets_how_bash_inherits_traps_leaves_none_of_ours(box):
    pane = shell(box, "bash")
    for script in ("shopt -s extdebug; (:); shopt -u extdebug", "set +E", "set -T; (:)"):
        assert pane.exec(script) == ("", 0)
    traps, _, flags = pane.out("type", "trap; echo $-", "--enter", "--print", "new").rstrip().rpartition("\n")
    assert (traps, "T" in flags, "E" in flags) == ("", True, False)


@pytest.mark.parametrize("is_far", [False, True])
def test_a_persons_debug_trap_outlasts_an_interrupted_subshell(box, is_far):
    pane, how = (far_shell(box, "bash"), ["--assume-shell"]) if is_far else (shell(box, "bash"), [])
    pane.out("type", "trap ': mine' DEBUG", "--enter", "--print", "new")
    assert interrupted(pane, f"({CATCHES}; :)", *how)["exit_code"] == 130
    assert "': mine' DEBUG" in pane.out("type", "trap -p DEBUG", "--enter", "--print", "new")
