"""As tmux the server begins with the first tmux call, and ends with the last session that tmux can see."""

import os
import signal

import psutil
import pytest

from support.family import until
from support.reference import REFERENCE_TMUX, needs_reference


def keeper_title(box):
    return psutil.Process(box.json("status")["keeper_pid"]).name()


def test_what_tmux_kept_goes_with_its_last_session(box):
    (box.home / ".tmux.conf").write_text("set -g @old 1 ; bind -T own x ls ; set -g base-index 7\n")
    box.tmux("new", "-d", "cat", ";", "setb", "text", ";", "wait", "-S", "go", env={"OLD": "1"})
    box.shimux("run", "-n", "job", "--wait-exit", "--", "echo", "kept")
    box.tmux("kill-session", "-t", "0")
    done = box.run("tmux", "ls")
    assert (done.returncode, done.stderr) == (1, f"no server running on {box.socket}\n")

    (box.home / ".tmux.conf").write_text("set -g @new 1\n")
    box.tmux("new", "-d", "cat", env={"NEW": "1"})
    assert box.tmux("display", "-p", "#{@old}|#{@new}|#{OLD}|#{NEW}|#S:#I|#{buffer_name}") == "|1||1|0:0|\n"
    assert box.run("tmux", "lsk", "-T", "own").returncode == 1
    assert "kept" in box.shimux("read", "job")


def test_only_a_server_in_use_as_tmux_is_called_tmux(box):
    box.shimux("run", "--wait-exit", "--", "true")
    assert box.run("tmux", "has").returncode == 1
    assert keeper_title(box) == "shimux: keeper"
    box.tmux("new", "-d", "cat")
    assert keeper_title(box) == "tmux: server"
    box.tmux("kill-session")
    assert keeper_title(box) == "shimux: keeper"


def test_start_time_is_that_of_the_first_tmux_call(box):
    box.shimux("run", "-d", "--", "cat")
    later = int(box.json("status")["started_at"]) + 1
    box.run("sh", "-c", f'until [ "$(date +%s)" -gt {later} ]; do sleep 0.1; done', check=True)
    started = box.tmux("display", "-p", "#{start_time}")
    assert int(started) > later
    box.kill_server()
    assert box.tmux("display", "-p", "#{start_time}") == started


def test_no_target_means_a_session_made_as_tmux(box):
    box.tmux("new", "-d", "-s", "mine", "cat")
    box.shimux("run", "-d", "-n", "job", "--", "cat")
    assert box.tmux("display", "-p", "#S") == "mine\n"
    assert "%session-changed $0 mine" in box.tmux("-C", "attach", input="display -p here\n")


def test_a_configuration_finds_its_tmux(box):
    (box.home / ".tmux.conf").write_text("""run 'PATH= "$TMUX_PROGRAM" set -g @found yes'\n""")
    assert box.tmux("new", "-d", "cat", ";", "show", "-gv", "@found") == "yes\n"


@needs_reference
def test_a_real_tmux_is_pointed_to_and_reached(box):
    (box.root / "real").mkdir()
    (box.root / "real/tmux").symlink_to(os.path.abspath(REFERENCE_TMUX))
    box.env["PATH"] = f"{box.bin}:{box.root}/real:{box.env['PATH']}"
    assert "real tmux" not in box.run("tmux", "ls").stderr
    box.run(REFERENCE_TMUX, "new", "-d", "-s", "work", "cat", check=True)
    assert "`tmux -L default ls`" in box.run("tmux", "ls").stderr
    box.tmux("new", "-d", "-s", "ours", "cat")
    assert "`tmux -L default ls`" in box.run("tmux", "attach", "-t", "work").stderr
    assert box.tmux("-L", "default", "ls", "-F", "#S") == "work\n"
    assert box.tmux("ls", "-F", "#S") == "ours\n"


def waiting(box, *flags):
    waiter = box.start("tmux", "wait", *flags, "x", ";", "display", "-p", "after")
    until(lambda: box.tmux("wait", "-l", "x"))
    return waiter


@pytest.mark.parametrize("end", ["kill-session", "kill-server"])
def test_waiters_are_let_go_at_the_end(box, end):
    box.tmux("new", "-d", "cat", ";", "wait", "-L", "x")
    waiters = [waiting(box, "-L"), box.start("tmux", "wait", "x", ";", "display", "-p", "after")]
    until(lambda: len(box.tmux("wait", "-l", "x").split()) == 2)
    box.tmux(end)
    for waiter in waiters:
        assert (*waiter.communicate(), waiter.returncode) == ("after\n", "", 0)


def test_signals_for_the_server_leave_a_client_alone(box):
    box.tmux("new", "-d", "cat")
    waiter = waiting(box)
    waiter.send_signal(signal.SIGUSR1)
    waiter.send_signal(signal.SIGUSR2)
    box.tmux("wait", "-S", "x")
    assert (waiter.communicate()[0], waiter.returncode) == ("after\n", 0)
    assert box.run("tmux", "-c", "kill -USR1 $$").returncode == -signal.SIGUSR1


def test_a_script_that_kills_the_server_runs_to_its_end(box):
    box.tmux("new", "-d", "cat")
    os.mkfifo(box.work / "go")
    script = "tmux kill-server; cat go; echo more && touch finished"
    done = box.run("tmux", "run", script, ";", "run", "touch next")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    (box.work / "go").write_text("x")
    until((box.work / "finished").exists)
    assert not (box.work / "next").exists()


@pytest.mark.parametrize("end", ["kill-session", "kill-server"])
def test_the_end_spares_a_background_test_and_lets_event_waiters_go(box, end):
    os.mkfifo(box.work / "go")
    box.tmux("new", "-d", "cat", ";", "if", "-b", "tmux wait -S up; cat go; touch finished", "", ";", "wait", "up")
    waiter = box.start("tmux", "wait", "-E", "@never", ";", "display", "-p", "after")
    until(lambda: box.tmux("wait", "-El", "@never"))
    box.tmux(end)
    assert (*waiter.communicate(), waiter.returncode) == ("after\n", "", 0)
    (box.work / "go").write_text("x")
    until((box.work / "finished").exists)


def test_a_buffer_that_is_still_loading_at_the_end_is_no_error(box):
    box.tmux("new", "-d", "cat")
    os.mkfifo(box.work / "slow")
    loader = box.start("tmux", "load-buffer", "slow", ";", "display", "-p", "after")
    with open(box.work / "slow", "w"):
        box.tmux("kill-server")
    assert (*loader.communicate(), loader.returncode) == ("", "", 0)


def test_a_program_that_stops_itself_is_continued(box):
    box.tmux("new", "-d", "kill -STOP $$; tmux wait -S continued; cat", ";", "wait", "continued")
    box.shimux("run", "-d", "-n", "native", "--", "sh", "-c", "kill -STOP $$; cat")
    native = psutil.Process(int(box.tmux("display", "-p", "-t", "native:", "#{pane_pid}")))
    until(lambda: native.status() == psutil.STATUS_STOPPED)
    assert box.tmux("ls", "-F", "#S").split() == ["0", "native"]
    assert native.status() == psutil.STATUS_STOPPED


def test_a_directory_keeps_the_name_that_the_callers_shell_has_for_it(box):
    (link := box.home / "link").symlink_to(box.work)
    ask = ("new", "-dP", "-F", "#{session_path}", "cat", ";", "run", "echo $PWD")
    assert box.tmux(*ask, env={"PWD": str(link)}).split() == [str(link)] * 2
    assert box.tmux(*ask, env={"PWD": str(box.home)}).split() == [str(box.work)] * 2


@pytest.mark.parametrize("command", ["wait-for x", "command-prompt"])
def test_the_end_of_its_input_ends_a_control_client_that_waits(box, command):
    box.tmux("new", "-d", "cat")
    done = box.run("tmux", "-C", "attach", input=f"{command}\ndisplay -p next\n")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "%exit")
    assert "next" not in done.stdout
