"""Jobs of `run-shell -b` and `if-shell -b` outlive the server, and are reported once."""

import pytest

from support.agents import eventually

WAITING = "tmux wait -S began; cat go"


@pytest.fixture(params=["crash", "restart"])
def replace_server(request, box):
    box.run("mkfifo", "go")
    box.tmux("new", "-d", "cat")

    def replace():
        box.tmux("wait", "began")
        box.kill_server() if request.param == "crash" else box.shimux("server", "restart")
        (box.work / "go").write_text("")

    return replace


def shown(box):
    eventually(lambda: box.tmux("display", "-p", "#{pane_mode}") == "view-mode\n")
    return [line for line in box.tmux("capture-pane", "-p", "-M").splitlines() if line]


def test_a_job_goes_on_printing_and_its_output_and_status_are_shown(box, replace_server):
    command = f"echo before; {WAITING}; echo after; exit 3"
    box.tmux("run", "-b", command)
    replace_server()
    assert shown(box) == ["before", "after", f"'{command}' returned 3"]


def test_the_branch_of_a_background_condition_runs_once(box, replace_server):
    box.tmux("if", "-b", f"{WAITING}; false", "set -ag @ran yes", "set -ag @ran no ; wait -S ran")
    replace_server()
    box.tmux("wait", "ran")
    box.kill_server()
    assert box.tmux("show", "-gv", "@ran") == "no\n"


def test_a_delayed_job_still_runs(box):
    box.tmux("new", "-d", "cat", ";", "run", "-b", "-d", "1", "-C", "set -ag @ran once ; wait -S ran")
    box.kill_server()
    assert box.tmux("wait", "ran", ";", "show", "-gv", "@ran") == "once\n"


@pytest.mark.parametrize(("command", "ending"), [("exit 143", "returned 143"), ("kill $$", "terminated by signal 15")])
def test_a_signal_is_told_from_a_status(box, command, ending):
    box.tmux("new", "-d", "cat", ";", "run", "-b", command)
    assert shown(box) == [f"'{command}' {ending}"]
