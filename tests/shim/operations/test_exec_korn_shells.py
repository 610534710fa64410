"""mksh and ksh93 drop a script and go to their prompt where other shells go on, or run a trap."""

import json
import os
import signal

import psutil
import pytest

from support.family import until
from support.panes import far_shell, shell

BEGUN = "echo begun$((1+1))"
SLEEPS = f"sh -c '{BEGUN}; exec sleep 1000'"
CATCHES = f"""sh -c 'trap "exit 0" INT; {BEGUN}; while :; do sleep 0.1; done'"""
BARE_RETURNS = "f() { (exit $1); return; }; f 0; echo $?; f 3; echo $?"


def pressed(pane, key, script, *how):
    running = pane.start("exec", script, *how)
    pane.out("wait", "--screen", "begun2")
    pane.out("press", key)
    return json.load(running.stdout)


def test_an_error_of_mkshs_own_ends_only_the_script(box):
    pane = shell(box, "mksh")
    for error in (": ${missing:?}", ". ./missing", "echo $((1/0))", "shift 4", "PS1='$ '; set -u; echo $missing"):
        output, status = pane.exec(f"kept='{len(error)}'; {error}; echo no")
        assert (output.count("\n"), "mksh" in output, status) == (1, True, 1), error
        assert pane.exec("echo $? $kept") == (f"1 {len(error)}\n", 0)
    assert pane.json("exec", "echo 'unclosed")["outcome"] == "incomplete"


@pytest.mark.parametrize("script", [SLEEPS, CATCHES, f"set -e; {SLEEPS}", f"PS1='new$ '; {SLEEPS}"])
def test_mksh_is_unharmed_by_ctrl_c(box, script):
    pane = shell(box, "mksh")
    result = pressed(pane, "C-c", f"{script}; echo no")
    assert (result["outcome"], result["exit_code"], "no" in result["output"]) == ("finished", 130, False)
    assert pane.exec(f"set +e; {BARE_RETURNS}") == ("0\n3\n", 0)


def test_a_prompt_that_runs_commands_does_not_make_ctrl_c_a_success(box):
    pane = shell(box, "mksh")
    pane.exec("PS1='${ true; }$ '")
    assert pressed(pane, "C-c", SLEEPS)["exit_code"] == 130


def test_a_far_mksh_is_unharmed_by_ctrl_c(box):
    pane = far_shell(box, "mksh")
    result = pressed(pane, "C-c", f"{CATCHES}; echo no", "--assume-shell")
    assert (result["exit_code"], "no" in result["output"]) == (130, False)
    assert pane.exec(BARE_RETURNS, "--assume-shell") == ("0\n3\n", 0)


def test_mksh_runs_scripts_after_a_trap_has_spoilt_its_return(box):
    pane = shell(box, "mksh")
    assert pane.exec("trap 'trap - INT; kill -INT $$' INT; sh -c 'kill -INT $$'; echo no")[1] == 130
    assert pane.exec("echo next") == ("next\n", 0)


@pytest.mark.parametrize(("name", "status"), [("INT", 130), ("QUIT", 131)])
def test_mksh_reports_a_signal_that_no_key_sent_and_keeps_nothing_of_ours(box, name, status):
    pane = shell(box, "mksh")
    pane.exec("PS1='$(false)mine$ '")
    assert pane.exec(f"PS1=\"(env) $PS1\"; sh -c 'ulimit -c 0; kill -{name} $$'; echo no")[1] == status
    os.mkfifo(box.work / "state")
    pane.out("send", "{ set; typeset +f; trap; } >state", "Enter")
    left = (box.work / "state").read_text(errors="replace")
    assert "PS1='(env) $(false)mine$ '\n" in left
    assert "__shimux" not in left


def test_a_prompt_that_is_read_only_does_not_keep_mksh_from_running_scripts(box):
    (box.home / ".mkshrc").write_text("readonly PS1; started=yes\n")
    assert shell(box, "mksh").exec("echo $started") == ("yes\n", 0)


def test_mksh_keeps_the_state_of_a_script_under_errexit(box):
    pane = shell(box, "mksh")
    assert pane.exec("set -e; cd /usr; kept=1; f() { echo f; }; alias a='echo a'; shift 4; echo no")[1] == 1
    assert pane.exec("echo $PWD $kept; f; a; false; echo no") == ("/usr 1\nf\na\n", 1)


def test_ksh93_reports_a_script_that_it_drops_at_ctrl_z(box):
    pane = shell(box, "ksh93")
    process = psutil.Process(int(pane.exec("PS1='$(true)$ '; echo $$")[0]))
    running = pane.start("exec", f"{BEGUN}; sleep 1000; echo no")
    pane.out("wait", "--screen", "begun2")
    # This `sleep` is built in.
    until(lambda: process.status() == psutil.STATUS_SLEEPING)
    pane.out("press", "C-z")
    result = json.load(running.stdout)
    assert (result["outcome"], result["exit_code"]) == ("finished", 128 + signal.SIGTSTP)
    assert pane.exec("echo next; kill -KILL %1")[0].startswith("next\n")
