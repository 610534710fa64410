"""What tmux 3.8 added and no recording shows: restarts of the server, attached clients, and where 3.6a stays."""

import base64
import signal

import pytest

from support.person import Person


@pytest.fixture
def running(box):
    box.tmux("new", "-d", "-s", "a", "cat")
    return box


def start_waiting(box, *argv):
    waiter = box.start("tmux", "display", "-p", "waiting", ";", "wait", "-E", *argv)
    assert waiter.stdout.readline() == "waiting\n"
    return waiter


def test_a_wait_for_an_event_outlives_the_server(running):
    waiter = start_waiting(running, "-v", "-F", "#{==:#{new_name},c}", "session-renamed")
    running.kill_server()
    running.tmux("rename", "b", ";", "rename", "c")
    assert [line for line in waiter.stdout if line.startswith("new_name")] == ["new_name=b\n", "new_name=c\n"]
    assert waiter.wait() == 0
    assert running.tmux("wait", "-El", "session-renamed") == ""


def test_named_members_monitors_and_marks_outlive_the_server(running):
    script = (
        r"stty -echo; tmux wait -S quiet; read a; printf '\033]13'; tmux wait -S half; read a; printf '3;D;7\007'; cat"
    )
    running.tmux("neww", script, ";", "wait", "quiet", ";", "send", "Enter", ";", "wait", "half")
    running.tmux("send", "Enter", ";", "wait", "-E", "pane-command-finished")
    running.tmux("set-hook", "-g", "pane-bell[b]", "lsb", ";", "set-hook", "-g", "pane-bell[10]", "ls")
    running.tmux("set-hook", "-g", "pane-bell[9]", "lsw", ";", "set-hook", "-B", "@tick::#{T:@clock}")
    running.tmux("set", "@clock", "%s")
    running.kill_server()
    assert running.tmux("show-hooks", "-gF", "#{option_array_key}", "pane-bell") == "9\n10\nb\n"
    assert running.tmux("display", "-p", "#{pane_command_status}") == "7\n"
    running.tmux("wait", "-E", "@tick")


def test_the_version_is_old_unless_asked_for(running):
    assert running.tmux("-V") == "tmux 3.6a\n"
    assert running.tmux("-V", env={"SHIMUX_TMUX_VERSION": "3.8"}) == "tmux 3.8\n"
    assert running.tmux("display", "-p", "#{version}", env={"SHIMUX_TMUX_VERSION": "3.8"}) == "3.8\n"


def test_abbreviations_keep_their_meaning(running):
    assert running.tmux("lscm", "-F", "#{command_list_name}", "switch") == "switch-client\n"
    assert running.tmux("show", "-g", "focus") == "focus-events off\n"
    assert running.tmux("lscm", "-F", "#{command_list_name}", "new-p") == "new-pane\n"


def test_the_grid_dump_is_refused(running):
    done = running.run("tmux", "capture-pane", "-pR")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("capture-pane -R is not supported")


def test_formats_and_targets_of_an_attached_client(running):
    running.tmux("set", "status-right", "<#{A:one,two} #{I/e:FOO} #{I/c:clear}#{I/c:zz}#{I/f:bpaste}>")
    running.tmux("bind", "-n", "F5", "rename-window", "-t", "{current}", "found")
    with Person(running, "tmux", "attach", env={"FOO": "bar"}) as person:
        for frame in ("one", "two", "one"):
            person.sees(f"<{frame} bar 101>")
        running.tmux("send", "-K", "F5")
        person.sees("0:found")


def test_switch_client_follows_the_order(running):
    running.tmux("new", "-d", "-s", "z", "cat", ";", "new", "-d", "-s", "b", "cat")
    with Person(running, "tmux", "attach", "-t", "a") as person:
        person.sees("[a]")
        running.tmux("switchc", "-n", "-O", "creation")
        person.sees("[z]")


@pytest.mark.parametrize(
    ("setting", "answer", "buffers"), [("off", "", 1), ("buffer", "kept", 1), ("request", "own", 1), ("both", "own", 2)]
)
def test_get_clipboard(running, setting, answer, buffers):
    running.tmux("set", "set-clipboard", "on", ";", "set", "get-clipboard", setting, ";", "setb", "kept")
    with Person(running, "tmux", "attach") as person:
        person.sees("[a]")
        running.tmux("neww", r"stty raw -echo; printf '\033]52;c;?\007asked'; cat -v")
        person.sees("asked")
        person.type("\x1b]52;c;b3du\a.")
        person.until(lambda: any(line.startswith("asked") and line.rstrip().endswith(".") for line in person.lines))
        shown = running.tmux("capturep", "-p").strip()
    assert (f"52;;{base64.b64encode(answer.encode()).decode()}" in shown) if answer else shown == "asked."
    assert len(running.tmux("lsb").splitlines()) == buffers


def test_a_newer_hook_is_listed_only_once_it_is_set(box):
    box.tmux("new", "-d", "cat")
    assert "after-swap-window" not in box.tmux("show-hooks", "-g")
    box.tmux("set-hook", "-g", "after-swap-window", "ls")
    assert "after-swap-window[0] list-sessions\n" in box.tmux("show-hooks", "-g")


@pytest.mark.parametrize("ends_meanwhile", [False, True])
def test_a_wait_for_a_pane_outlives_the_server(running, ends_meanwhile):
    waiter = running.start("tmux", "splitw", "-WP", "read line; exit 7", ";", "display", "-p", "#{window_panes}")
    assert waiter.stdout.readline() == "a:0.1\n"
    running.tmux("has")
    if ends_meanwhile:
        waiter.send_signal(signal.SIGSTOP)
    running.kill_server()
    running.tmux("send", "Enter", ";", "wait", "-E", "pane-exited")
    waiter.send_signal(signal.SIGCONT)
    assert (waiter.stdout.read(), waiter.wait()) == ("1\n", 7)
