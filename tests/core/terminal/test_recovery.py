"""What comes back after the server dies, and what happens when it keeps dying."""

import json
import os
import resource
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

import shimux_core
from support import faults, faulty_server
from support.family import keeper_of, server_of, until

LISTINGS = [
    ["list-sessions", "-F", "#{session_id} #{session_name} #{session_created} #{session_group} #{session_stack}"],
    ["list-windows", "-a", "-F", "#{window_id} #I #W #F #{window_layout} #{window_visible_layout}"],
    ["list-panes", "-a", "-F", "#D #P #T #{pane_pid} #{pane_tty} #{pane_active} #{pane_marked} #{pane_dead_status}"],
    ["list-panes", "-a", "-F", "#{history_size} #{history_limit} #{cursor_x} #{alternate_on} #{pane_start_command}"],
    ["display", "-p", "#{pid} #{start_time} #{socket_path}"],
    ["show-options", "-g"],
    ["show-options", "-s"],
    ["show-options", "-gw"],
    ["show-options", "-t", "main"],
    ["show-options", "-p", "-t", "main:0.0"],
    ["show-hooks", "-g"],
    ["show-environment", "-g"],
    ["show-environment", "-t", "main"],
    ["list-keys"],
    ["list-buffers"],
    ["show-buffer", "-b", "named"],
    ["capture-pane", "-peJ", "-S", "-", "-t", "main:0.0"],
    ["capture-pane", "-peJ", "-S", "-", "-t", "main:0.1"],
    ["capture-pane", "-peJ", "-S", "-", "-t", "main:dead"],
]
SET_UP = r"""
set -g remain-on-exit on; set -g automatic-rename off; set -s escape-time 7; set -g @mine 'é x'
new -d -s main -x 90 -y 30 'seq 200; printf "\033[31mred\033[m\033]2;titled\007"; tmux wait -S one; cat'
split-window -h -t main 'seq 50; printf "\033[?1049hfull"; tmux wait -S two; cat'
wait one; wait two
resize-pane -t main:0.0 -x 31; select-pane -m -t main:0.0; set -p -t main:0.0 @pane 1
new-window -t main -n dead 'echo last words; exit 7'
new -d -s twin -t main; set -t main history-limit 333
set-hook -g window-renamed 'set -g @renamed 1'; bind -T mine x display hello; unbind c
setenv -g GLOBAL 1; setenv -t main LOCAL 2; set-buffer -b named text; set-buffer automatic
resize-pane -Z -t main:0.1; wait -S early
"""


def restart(box, how):
    before = box.json("status")["server_pid"]
    box.kill_server() if how == "crash" else box.shimux("server", "restart")
    assert box.json("status")["server_pid"] != before


@pytest.mark.parametrize("how", ["crash", "restart"])
def test_tmux_state_comes_back(box, how):
    (box.work / "set-up").write_text(SET_UP)
    box.tmux("start", ";", "source", "set-up")
    box.shimux("wait", "main:dead", "--exit")
    everything = [word for listing in LISTINGS for word in (*listing, ";")]
    before = box.tmux(*everything)
    assert all(text in before for text in ("titled", "\x1b[31mred", "full", "last words"))
    for _ in range(2):
        restart(box, how)
        assert box.tmux(*everything) == before
    box.tmux("wait", "early")
    # As in tmux, the grouped session used up the ids of a window and a pane.
    assert box.tmux("new", "-dP", "-F", "#{session_id} #{window_id} #{pane_id}", "cat") == "$2 @3 %4\n"


def test_a_window_keeps_the_time_of_its_last_output(box):
    box.shimux("run", "-d", "-n", "s", "--", "cat")
    look = ["display", "-p", "-t", "s", "#{window_activity}"]
    created = int(box.tmux(*look))
    until(lambda: time.time() > created + 1)
    box.shimux("send", "s", "x", "Enter", "--wait-for", "x")
    box.kill_server()
    assert int(box.tmux(*look)) > created


def test_the_deepest_layout_comes_back(box):
    box.tmux("new", "-d", "-x", "900", "-y", "900", "cat")
    splits = [word for way in ["-h", "-v"] * 30 for word in ("split-window", way, "-l", "95%", "", ";")]
    assert box.run("tmux", *splits).stderr == "no space for new pane\n"
    layout = box.tmux("display", "-p", "#{window_layout}")
    box.kill_server()
    assert box.tmux("display", "-p", "#{window_layout}") == layout


def test_native_state_comes_back(box):
    box.shimux("new", "-n", "shell")
    box.run("shimux", "exec", "shell", "kept=yes; echo before; false")
    box.shimux("read", "shell")
    box.shimux("mark", "shell", "here")
    box.shimux("exec", "shell", "echo after")
    box.run("shimux", "run", "-d", "-n", "ended", "--wait-exit", "--", "sh", "-c", "echo bye; exit 3")
    box.shimux("run", "-d", "-n", "paused", "--", "cat")
    box.shimux("pause", "paused")
    looks = [["ls"], ["commands", "shell"], ["read", "shell", "--since-mark", "here"], ["capture", "ended"]]
    before = [box.json(*look) for look in looks]
    box.kill_server()
    assert [box.json(*look) for look in looks] == before
    unread = box.shimux("read", "shell")
    assert "after" in unread and "before" not in unread
    assert box.shimux("exec", "shell", "echo $kept") == "yes\n"


def test_resizes_and_clears_are_replayed_at_their_place(box):
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", "while read n; do seq -s ' ' $n; echo end $n; done")
    for size, count in (("20x5", 100), ("50x8", 101), ("33x6", 102)):
        box.shimux("resize", "s", size)
        box.shimux("send", "s", count, "Enter", "--wait-for", f"end {count}")
        if count == 100:
            box.tmux("clear-history", "-t", "s")
    before = box.json("capture", "s", "--all")
    box.kill_server()
    assert box.json("capture", "s", "--all") == before


def test_what_happens_while_no_server_runs_is_seen_afterwards(box):
    os.mkfifo(box.work / "fifo")
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", "cat fifo; exit 6")
    keeper = keeper_of(box)
    server = server_of(keeper)
    server.send_signal(signal.SIGSTOP)
    waiter = box.start("shimux", "--json", "wait", "s", "--exit")
    (box.work / "fifo").write_text("meanwhile\n")
    until(lambda: keeper.children() == [server])
    server.kill()
    answer = waiter.communicate()[0]
    assert json.loads(answer)["exit_code"] == 6 and "meanwhile" in answer


def test_waiting_clients_carry_on(box):
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", "read line; echo got $line; cat")
    (box.work / "editor").write_text("#!/bin/sh\nread line; exit 9\n")
    (box.work / "editor").chmod(0o755)
    editing = box.start("shimux", "open", "--wait", "-n", "edit", "file", env={"SHIMUX_EDITOR": f"{box.work}/editor"})
    editing.stderr.readline()
    waiters = [box.start("shimux", "wait", "s", "got it"), box.start("tmux", "wait", "channel"), editing]
    for _ in range(2):
        box.kill_server()
    box.shimux("send", "s", "it", "Enter")
    box.tmux("wait", "-S", "channel")
    box.shimux("send", "edit", "Enter")
    assert [waiter.wait() for waiter in waiters] == [0, 0, 9]


def test_a_command_in_flight_is_not_run_twice(box):
    box.tmux("new", "-d", "cat")
    os.mkfifo(box.work / "fifo")
    client = box.start("tmux", "set", "-ga", "@runs", "x", ";", "run-shell", f"echo > {box.work}/fifo; sleep 1000")
    (box.work / "fifo").read_text()
    box.kill_server()
    assert (client.communicate()[1], client.returncode) == ("server exited unexpectedly\n", 1)
    assert box.tmux("show", "-gqv", "@runs") in ("", "x\n")


def test_copy_mode_does_not_come_back_and_a_shell_command_runs_on(box):
    os.mkfifo(box.work / "fifo")
    box.tmux("new", "-d", "cat", ";", "copy-mode")
    box.tmux("run-shell", "-b", "read line < fifo; tmux wait -S $line")
    box.kill_server()
    assert box.tmux("display", "-p", "#{pane_in_mode}") == "0\n"
    (box.work / "fifo").write_text("went-on\n")
    box.tmux("wait", "went-on")


def test_what_a_program_did_just_before_a_crash_fires_its_hook_once(box):
    faulty_server.start(box)
    for hook in ("pane-title-changed", "pane-exited", "session-closed"):
        box.tmux("set-hook", "-g", hook, f"set -ga @fired '{hook} '")
    box.tmux("new", "-d", "-s", "s", r"read a; printf '\033]2;%s\a' title-$a; read a")

    def crash_before_storing(text):
        (box.home / "unstored").write_text(text)
        box.run("tmux", "send-keys", "-t", "=s:", "2", "Enter")
        until(lambda: not (box.home / "unstored").exists())

    crash_before_storing("title-2")
    assert box.tmux("display", "-p", "-t", "=s:", "#{pane_title}") == "title-2\n"
    crash_before_storing("pane-exited")
    box.kill_server()
    assert box.tmux("show", "-gv", "@fired").split() == ["pane-title-changed", "pane-exited", "session-closed"]


def test_random_faults_under_load_lose_nothing_and_repeat_nothing(box, current_wheel):
    assert faults.run(box, faults=10, seed=1, wheel=current_wheel)["acknowledged"]


@pytest.mark.parametrize("poison", ["SEGFAULT", "RAISE"])
def test_a_pane_whose_output_breaks_the_engine_is_isolated(box, poison):
    faulty_server.start(box)
    box.shimux("send", "first", "innocent", "Enter")
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", "while read line; do echo $line s3cret | tr a-z A-Z; done")
    box.run("shimux", "send", "s", poison.lower(), "Enter")
    until(lambda: "fault in its engine" in box.run("shimux", "capture", "s").stdout)
    server = box.json("status")["server_pid"]
    box.shimux("send", "s", f"{poison.lower()} again", "Enter", "--wait-for", f"{poison} AGAIN")
    assert box.json("status")["server_pid"] == server
    box.kill_server()
    assert f"{poison} AGAIN" in box.shimux("capture", "s")
    assert f"{poison} S3CRET" in box.shimux("read", "s", "--all")
    assert box.shimux("capture", "first").split() == ["innocent", "innocent"]
    log = box.shimux("server", "log")
    assert "terminal 2" in log and "in feed" in log and "s3cret" not in log.lower()


@pytest.mark.skipif(sys.platform != "linux", reason="reads another process's limits")
def test_the_server_leaves_no_core_file_and_programs_keep_their_limit(box):
    start = "ulimit -c $(ulimit -Hc); ulimit -c; shimux run -d -n s --wait-exit -- sh -c 'ulimit -c' > /dev/null"
    assert box.run("sh", "-c", start, check=True).stdout == box.shimux("read", "s", "--all")
    assert server_of(keeper_of(box)).rlimit(resource.RLIMIT_CORE)[0] == 0


def test_sessions_outlive_servers_that_cannot_start(box):
    faulty_server.start(box)
    pid = box.json("ls")[0]["pid"]
    (box.home / "broken").touch()
    box.kill_server()
    error = box.json("ls")["error"]
    log = box.socket.with_suffix(".shimux-log")
    assert str(log) in error["message"] and "this server is broken" in log.read_text()
    assert log.read_text().partition("servers keep failing")[0].count("this server is broken") == 6
    assert log.stat().st_mode & 0o077 == 0
    (box.home / "broken").unlink()
    assert until(lambda: isinstance(sessions := box.json("ls"), list) and sessions)[0]["pid"] == pid
    assert not log.exists()


def as_version(box, version, *argv, command=None):
    program = f"""if True:
        import sys, shimux_core
        shimux_core.__version__ = {version!r}
        from shimux import entry
        from shimux.client import connection
        connection.server_command = lambda: {command!r}
        sys.argv[0] = "shimux"
        entry.main()
    """
    return box.run(sys.executable, "-c", program, *argv, check=True).stdout


def test_an_upgrade_that_cannot_start_falls_back_once(box):
    box.shimux("run", "-d", "-n", "kept", "--", "cat")
    for _ in range(2):
        assert "kept" in as_version(box, "999.0.0", "ls", command=[sys.executable, "-m", "not_installed"])
    assert box.shimux("server", "log").count("going back to the one before") == 1


def test_an_upgrade_that_hangs_as_it_starts_falls_back(box):
    # A keeper with less patience.
    core = shutil.copytree(Path(shimux_core.__file__).parent, box.root / "copy/shimux_core")
    supervisor = core / "keeper/supervisor.py"
    supervisor.write_text(supervisor.read_text().replace("_UPGRADE_SECONDS = 60.0", "_UPGRADE_SECONDS = 0.2"))
    start = "import sys; from shimux import entry; sys.argv[0] = 'shimux'; entry.main()"
    box.run(
        sys.executable,
        "-c",
        start,
        "run",
        "-d",
        "-n",
        "kept",
        "--",
        "cat",
        check=True,
        env={"PYTHONPATH": str(core.parent)},
    )
    assert "kept" in as_version(box, "999.0.0", "ls", command=[shutil.which("sleep"), "1000"])


def test_a_failed_upgrade_is_tried_again_for_the_next_version_and_on_request(box):
    box.shimux("run", "-d", "-n", "kept", "--", "cat")
    script = box.work / "server.py"
    command = [sys.executable, str(script)]
    as_version(box, "999.0.0", "ls", command=command)
    as_version(box, "999.0.1", "ls", command=command)
    assert box.shimux("server", "log").count("going back to the one before") == 2
    script.write_text("import shimux_core; shimux_core.__version__ = '999.0.1'; import shimux.daemon.__main__")
    assert "999.0.1" in as_version(box, "999.0.1", "server", "restart", command=command)


def test_a_newer_client_whose_server_is_no_newer_is_answered(box):
    box.shimux("run", "-d", "-n", "kept", "--", "cat")
    assert "kept" in as_version(box, "999.0.0", "ls", command=[sys.executable, "-m", "shimux.daemon"])
    assert box.shimux("server", "log").count("restarting the server") == 1


def test_screens_survive_a_change_of_engine(box):
    script = r"seq 20000; printf '\033[1;32mgreen\033[m 日本\n\033[3'; read line; printf '1mred\n'; cat"
    box.shimux("run", "-d", "-n", "s", "--wait-for", "green", "--", "sh", "-c", script)
    look = ["capture-pane", "-pe", "-S", "-100", "-t", "s"]
    before = box.tmux("run", "-t", "s", "stty -echo < #{pane_tty}", ";", *look)
    other = "ghostty" if box.json("status")["engine"] == "pyte" else "pyte"
    if other == "ghostty":
        pytest.importorskip("pyghostty")
    command = ["/usr/bin/env", f"SHIMUX_ENGINE={other}", sys.executable, "-m", "shimux.daemon"]
    as_version(box, shimux_core.__version__, "server", "restart", command=command)
    assert box.json("status")["engine"] == other
    assert box.tmux(*look) == before
    box.shimux("send", "s", "Enter", "--wait-for", "red")
    assert "\x1b[31mred" in box.tmux(*look)


def test_an_older_client_leaves_the_server_alone(box):
    box.shimux("run", "-d", "-n", "kept", "--", "cat")
    server = box.json("status")["server_pid"]
    assert "kept" in as_version(box, "0.0.1", "ls", command=["/bin/false"])
    assert box.json("status")["server_pid"] == server
    as_version(box, "0.0.1", "server", "restart", command=["/bin/false"])
    assert "going back" not in box.shimux("server", "log")
