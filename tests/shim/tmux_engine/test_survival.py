"""What tmux commands set up is still there, and those that wait still end well, after the server is killed."""

import pytest

from support.person import PREFIX, Person

SETTINGS = r"""
set -s buffer-limit 2 ; set -g @global "a\nb" ; set mouse on ; set -w mode-keys vi ; set -p @pane 1
set -g update-environment[20] X ; setenv -h hidden 1 ; setenv -gr removed
set-hook -g after-list-buffers { display -p -- '-hook "ran" \' }
bind -r -N note -T own x { ls ; lsw } ; unbind c ; unbind -aT copy-mode
setb -b named "\377" ; setb one ; setb two
"""
SHOW = "show -s ; show -gH ; show ; show -w ; show -p ; showenv -h ; showenv -g ; lsk ; lsk -NT own ; lsb"


@pytest.fixture
def running(box):
    box.tmux("new", "-d", "cat")
    return box


def start_waiting(box, *argv):
    """Returns once the server has the waiter: its first command's output is sent only when the second waits."""
    waiter = box.start("tmux", "display", "-p", "waiting", ";", *argv)
    assert waiter.stdout.readline() == "waiting\n"
    return waiter


def test_settings_bindings_hooks_and_buffers(running):
    running.tmux("source", "-", input=SETTINGS)
    before = running.tmux(*SHOW.split())
    assert '-hook "ran" \\\n' in before
    running.kill_server()
    assert running.tmux(*SHOW.split()) == before
    assert running.tmux("setb", "three", ";", "lsb", "-F", "#{buffer_name}").startswith("buffer2\nbuffer1\nnamed\n")


def test_an_events_hook_still_fires(running):
    running.tmux("set-hook", "-g", "session-renamed", "wait -S renamed")
    running.kill_server()
    running.tmux("rename", "other", ";", "wait", "renamed")


@pytest.mark.parametrize("restart", ["kill", "restart"])
def test_due_hooks_run_once_and_what_was_cut_short_is_reported(running, restart):
    hooks = """
        set-hook -g session-renamed 'wait never'
        set-hook -g session-created { set -gaF @ran '#{hook}:#{session_name} ' }
        set-hook -g session-closed { set -gaF @ran '#{hook}:#{hook_session_name}' ; wait -S closed }
        bind x { wait -S pressed ; wait never ; set -g @late 1 }
    """
    running.tmux("source", "-", input=hooks)
    with Person(running, "tmux", "attach", cols=200) as person:
        person.sees("[0]")
        person.type(PREFIX + "x")
        running.tmux("wait", "pressed")
        running.tmux("rename", "held")
        running.tmux("source", "-", input="new -ds kept cat ; new -ds gone cat ; new -ds last cat ; kill-ses -t =gone")
        running.kill_server() if restart == "kill" else running.shimux("server", "restart")
        running.tmux("wait", "closed")
        person.sees("cut short wait-for and any commands after it, the hook session-renamed")
    running.kill_server()
    ran = running.tmux("show", "-gv", "@ran").split()
    assert (ran[0], *ran[2:]) == ("session-created:kept", "session-created:last", "session-closed:gone")
    assert running.shimux("server", "log").count("cut short") == 2


def test_an_early_signal(running):
    running.tmux("wait", "-S", "early")
    running.kill_server()
    running.tmux("wait", "early")


@pytest.mark.parametrize("restart", ["kill", "restart"])
def test_waiters_resume_without_repeating_what_came_before(running, restart):
    line = ["set", "-ga", "@runs", "x", ";", "wait", "go", ";", "display", "-p", "--", "-done\\;"]
    waiters = [start_waiting(running, *line) for _ in range(2)]
    running.kill_server() if restart == "kill" else running.shimux("server", "restart")
    running.tmux("wait", "-S", "go")
    assert [(waiter.stdout.read(), waiter.wait()) for waiter in waiters] == [("-done;\n", 0)] * 2
    assert running.tmux("show", "-gv", "@runs") == "xx\n"


def test_a_split_that_waits_has_its_status_and_its_hook(running):
    running.tmux("set-hook", "-g", "after-split-window", "display -p '#D #{hook_flag_l} #{hook_argument_0}'")
    waiter = start_waiting(running, "splitw", "-Wk", "-l", "5", "read x; exit 3")
    running.kill_server()
    running.tmux("send", "-t", "%1", "Enter")
    assert (waiter.stdout.read(), waiter.wait()) == ("%1 5 read x; exit 3\n", 3)


def test_a_lock_and_its_line(running):
    running.tmux("wait", "-L", "lock")
    first = start_waiting(running, "wait", "-L", "lock", ";", "set", "-ga", "@order", "1", ";", "wait", "-U", "lock")
    second = start_waiting(running, "wait", "-L", "lock", ";", "set", "-ga", "@order", "2")
    running.kill_server()
    running.tmux("set", "-g", "@order", "0", ";", "wait", "-U", "lock")
    assert (first.wait(), second.wait()) == (0, 0)
    assert running.tmux("show", "-gv", "@order") == "012\n"


def test_a_killed_waiter_still_takes_the_next_signal(running):
    waiter = start_waiting(running, "wait", "go")
    waiter.kill()
    waiter.wait()
    running.tmux("has")
    running.kill_server()
    running.tmux("wait", "-S", "go")
    later = start_waiting(running, "wait", "go", ";", "show", "-gv", "@signal")
    running.tmux("set", "-g", "@signal", "second", ";", "wait", "-S", "go")
    assert later.stdout.read() == "second\n"


def test_a_shell_command_in_flight_runs_once_to_its_end_and_its_caller_fails(running):
    command = "echo ran >>log; tmux wait -S started; tmux wait go; seq 100000 && echo whole >>log; tmux wait -S done"
    caller = running.start("tmux", "run", command)
    running.tmux("wait", "started")
    running.kill_server()
    assert caller.wait() == 1 and caller.stderr.read()
    running.tmux("wait", "-S", "go", ";", "wait", "done")
    assert (running.work / "log").read_text() == "ran\nwhole\n"


def test_what_was_there_only_for_a_mode_goes_with_it(running):
    for mode in "choose-tree -Z", "switch-mode -Z", "display-panes -d0 -s :", "resizep -Z ; choose-tree -Z":
        running.tmux("neww", "cat", ";", "splitw", "cat", ";", *mode.split())
    running.tmux("neww", "cat", ";", "new-pane", "-OE", ";", "switch-mode", "-k")
    running.tmux("neww", "cat", ";", "splitw", "cat", ";", "copy-mode", "-k")
    running.tmux("neww", "cat", ";", "splitw", "cat", ";", "choose-tree", "-Z", ";", "copy-mode", "-q")
    running.tmux("resizep", "-Z")
    listing = ("lsw", "-F", "#{window_panes}#{?window_zoomed_flag,Z,}")
    assert running.tmux(*listing).split() == ["1", "2Z", "2Z", "2Z", "2Z", "2", "2", "2Z"]
    running.kill_server()
    assert running.tmux(*listing).split() == ["1", "2", "2", "2", "2Z", "1", "2", "2Z"]
