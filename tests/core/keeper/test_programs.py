"""What a program finds when it starts, and how its end is seen."""

import json
import os
import resource
import shlex
import socket
import sys

import psutil
import pytest

import shimux
from shimux_core.base import platform
from support.family import is_alive, keeper_of, server_of, until

REPORT = """if True:
    import json, os, resource, signal, termios
    print(json.dumps({
        "blocked": list(signal.pthread_sigmask(signal.SIG_BLOCK, [])),
        "ignored": [name for name in ("SIGINT", "SIGHUP", "SIGCHLD") if signal.getsignal(getattr(signal, name)) == 1],
        "fds": sorted(map(int, os.listdir("/dev/fd")))[:-1],
        "limit": resource.getrlimit(resource.RLIMIT_NOFILE)[0],
        "utf8": bool(termios.tcgetattr(0)[0] & 0x4000),
        "blocking": os.get_blocking(0),
        "leader": os.getsid(0) == os.getpid() == os.tcgetpgrp(0),
    }))
"""
UNTIDY_CALLER = """if True:
    import os, resource, signal, sys
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGCHLD, signal.SIGPIPE):
        signal.signal(number, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    resource.setrlimit(resource.RLIMIT_NOFILE, (100, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    os.dup2(1, 50)
    os.execvp(sys.argv[1], sys.argv[1:])
"""


def output_of(box, name, *argv, **options):
    box.shimux("run", "-d", "-n", name, "--wait-exit", "--", *argv, **options)
    return box.shimux("read", name, "--all")


@pytest.mark.parametrize("start", ["shimux run -d -n first -- cat -", "tmux new -d -s first cat -"])
def test_programs_inherit_nothing_untidy_from_whoever_started_the_server(box, start):
    box.run(sys.executable, "-c", UNTIDY_CALLER, *start.split(), check=True)
    assert json.loads(output_of(box, "report", sys.executable, "-c", REPORT)) == {
        "blocked": [],
        "ignored": [],
        "fds": [0, 1, 2],
        "limit": resource.getrlimit(resource.RLIMIT_NOFILE)[0],
        "utf8": True,
        "blocking": True,
        "leader": True,
    }
    assert output_of(box, "pipe", "sh", "-c", "yes | head -1") == "y\n"
    box.tmux("set", "-t", "first", "remain-on-exit", "on")
    box.shimux("send", "first", "C-c")
    assert box.json("wait", "first", "--exit")["exit_code"] == 130
    # More panes than that limit would allow.
    box.tmux(*["new", "-d", "cat", ";"] * 60)


def test_the_line_and_the_status_of_a_brief_program_are_never_lost(box):
    script = "for n in $(seq 300); do echo \"new -d -s s$n 'echo line$n; exit 3'\"; done"
    (box.work / "many").write_text("set -g remain-on-exit on\n" + box.run("sh", "-c", script).stdout)
    box.tmux("new", "-d", "-s", "first", "cat", ";", "source", "many")
    until(lambda: box.tmux("lsp", "-a", "-F", "#{pane_dead_status}").split() == ["3"] * 300)
    (box.work / "looks").write_text("".join(f"capture-pane -p -S - -t =s{n}:\n" for n in range(1, 301)))
    shown = [line for line in box.tmux("source", "looks").splitlines() if line.startswith("line")]
    assert shown == [f"line{n}" for n in range(1, 301)]
    late = box.json("wait", "s300", "--exit")
    assert late["exit_code"] == 3


def test_a_native_wait_gets_the_line_and_the_status_before_or_after_the_exit(inside):
    with shimux.launch(["cat"]):
        for number in range(int(os.environ.get("SHIMUX_BRIEF_PROGRAMS", "60"))):
            with shimux.launch(["sh", "-c", f"echo line{number}; exit 3"]) as brief:
                assert brief.wait_exit() == 3
                assert brief.wait_for(f"line{number}").met and brief.wait_exit() == 3
                assert brief.read() == f"line{number}\n"


@pytest.mark.parametrize("child", ["sleep 1000", "yes"])
def test_an_exit_is_seen_while_a_child_holds_the_pty(box, child):
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", f"trap '' HUP; echo first; {child} & exit 4")
    assert box.json("wait", "s", "--exit")["exit_code"] == 4
    assert box.shimux("read", "s", "--all").startswith("first\n")


def test_a_program_that_closes_its_terminal_runs_on(box):
    script = "exec <&- >&- 2>&-; read line <fifo; echo $line >/dev/tty; exit 5"
    os.mkfifo(box.work / "fifo")
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", script)
    (box.work / "fifo").write_text("back\n")
    ended = box.json("wait", "s", "--exit")
    assert (ended["exit_code"], ended["screen"].strip()) == (5, "back")


def test_the_program_is_found_on_the_callers_path_and_needs_no_first_line(box):
    box.shimux("run", "-d", "--", "cat")
    (box.work / "mine").write_text("echo ran with $1\n")
    (box.work / "mine").chmod(0o755)
    assert output_of(box, "s", "mine", "this", env={"PATH": f"{box.work}:{box.env['PATH']}"}) == "ran with this\n"


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [("#!/no/such/interpreter\n", 0o755, "its interpreter is missing"), ("echo\n", 0o644, "not executable")],
)
def test_a_program_that_cannot_run_is_named_and_leaks_nothing(box, text, mode, cause):
    box.shimux("run", "-d", "--", "cat")
    keeper = keeper_of(box)
    before = keeper.num_fds()
    (box.work / "bad").write_text(text)
    (box.work / "bad").chmod(mode)
    message = box.json("run", "-d", "--", "./bad")["error"]["message"]
    assert cause in message and "bad" in message
    until(lambda: keeper.num_fds() == before)
    assert len(box.json("ls")) == 1


DAEMON = """if True:
    import os, signal, socket, sys
    if sys.argv[1] == "orphan" and os.fork():
        sys.exit()
    if sys.argv[1] != "job":
        os.getsid(0) == os.getpid() or os.getpgid(0) == os.getpid() or os.setsid()
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    if sys.argv[1] == "stubborn":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    listener = socket.create_server(("127.0.0.1", 0))
    print("listening", os.getpid(), listener.getsockname()[1], "now", flush=True)
    signal.pause()
"""


@pytest.mark.parametrize("kind", ["job", "orphan", "stubborn"])
def test_kill_frees_the_port_of_any_descendant_and_spares_other_sessions(box, kind):
    (box.work / "daemon.py").write_text(DAEMON)
    box.shimux("run", "-d", "-n", "other", "--", "cat")
    box.shimux("new", "-n", "s")
    clean = "env -i" if platform.HAS_LOCK_LIMIT else ""
    screen = box.shimux(
        "send", "s", f"{clean} {shlex.quote(sys.executable)} daemon.py {kind} &", "Enter", "--wait-for", " now"
    )
    pid, port = map(int, screen.split("listening")[1].split()[:2])
    process = psutil.Process(pid)
    try:
        box.shimux("kill", "s")
        socket.create_server(("127.0.0.1", port)).close()
        assert not is_alive(process)
    finally:
        if is_alive(process):
            process.kill()
    assert [(session["name"], session["state"]) for session in box.json("ls")] == [("other", "running")]


def test_kill_session_only_hangs_up(box):
    box.tmux("new", "-d", "cat")
    box.tmux("new", "-d", "-s", "s", "nohup sh -c 'echo $$ >pid; tmux wait -S up; exec sleep 1000' & cat")
    box.tmux("wait", "up")
    program = psutil.Process(int(box.tmux("display", "-p", "-t", "s", "#{pane_pid}")))
    box.tmux("kill-session", "-t", "s")
    until(lambda: not is_alive(program))
    assert is_alive(psutil.Process(int((box.work / "pid").read_text())))


def test_kill_lets_a_program_end_in_order(box):
    script = "trap 'sleep 0.1; echo tidied > note; exit' TERM; echo up; while :; do read line; done"
    box.shimux("run", "-d", "-n", "s", "--wait-for", "up", "--", "sh", "-c", script)
    box.shimux("kill", "s")
    assert (box.work / "note").read_text() == "tidied\n"


def test_sessions_that_come_and_go_leave_no_descriptor_or_process(box):
    box.tmux("new", "-d", "cat")
    keeper = keeper_of(box)
    server = server_of(keeper)
    cycle = ["new", "-d", "-s", "s", "cat", ";", "kill-session", "-t", "=s", ";"]
    box.tmux(*cycle)
    before = keeper.num_fds(), server.num_fds()
    box.tmux(*cycle * 50)
    until(lambda: keeper.num_fds() <= before[0] and server.num_fds() <= before[1] and len(keeper.children()) == 2)
