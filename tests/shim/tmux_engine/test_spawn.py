import os
import signal

import pytest


@pytest.mark.parametrize("shell", ["/bin/sh", "bash"])
@pytest.mark.parametrize("typed", [False, True], ids=["command", "login shell"])
def test_tmux_in_a_pane_reaches_us_although_it_was_not_on_the_path(box, shell, typed):
    line = "command -v tmux >found; tmux wait -S done"
    arguments = [";", "send-keys", line, "Enter"] if typed else [line]
    env = {"PATH": "/usr/bin:/bin", "SHELL": shell if "/" in shell else box.env["SHELL"]}
    box.run(box.bin / "tmux", "new", "-d", *arguments, ";", "wait", "done", env=env, check=True)
    assert (box.work / "found").read_text() == f"{box.bin}/tmux\n"


def test_a_program_that_ends_between_servers_is_handled_once(box):
    box.tmux("set", "-g", "remain-on-exit", "on", ";", "new", "-d", "sleep 1000")
    box.tmux("set-hook", "-g", "pane-died", "set -ga @deaths x ; wait -S died")
    program, server = int(box.tmux("display", "-p", "#{pane_pid}")), box.json("status")["server_pid"]
    os.kill(server, signal.SIGSTOP)
    os.kill(program, signal.SIGTERM)
    os.kill(server, signal.SIGKILL)
    box.tmux("wait", "died")
    box.kill_server()
    assert box.tmux("display", "-p", "#{@deaths} #{pane_dead} #{pane_dead_signal}") == "x 1 15\n"
    assert box.tmux("capture-pane", "-p", "-S", "-").count("Pane is dead") == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["send-keys", "-N", "4000000000", "x"], "too much input"),
        (["copy-mode", ";", "send-keys", "-N", "4000000000", "Up"], "too many keys"),
        (["new-session", "-d", "-x", "10000", "-y", "10000"], "out of range"),
        (["resize-window", "-x", "10000", "-y", "10000"], "out of range"),
    ],
)
def test_absurd_requests_are_refused_and_change_nothing(box, words, message):
    box.tmux("new", "-d", "cat")
    done = box.run("tmux", *words)
    assert done.returncode == 1 and message in done.stderr
    assert box.tmux("list-panes", "-a", "-F", "#S #{pane_width}x#{pane_height} #{window-size}") == "0 80x24 latest\n"


def test_turning_automatic_rename_on_names_the_window_at_once(box):
    box.tmux("new", "-d", "-n", "given", "cat", ";", "set", "-w", "automatic-rename-format", "pane #D")
    box.tmux("set", "-w", "automatic-rename", "on")
    assert box.tmux("display", "-p", "#W") == "pane %0\n"


def test_a_signal_from_a_pane_comes_after_what_the_pane_printed(box):
    script = r"for n in $(seq 20); do tmux wait go; seq 9000; printf '\033]2;%s\a' $n; tmux wait -S done; done; cat"
    box.tmux("new", "-d", script)
    titles = [box.tmux("wait", "-S", "go", ";", "wait", "done", ";", "display", "-p", "#T") for _ in range(20)]
    assert titles == [f"{number}\n" for number in range(1, 21)]
