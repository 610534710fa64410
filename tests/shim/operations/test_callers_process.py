"""A session has what its caller has, whoever started the server."""

import subprocess
import sys

import pytest

from shimux_core.base.platform import HAS_PROC

REPORT = "umask; ulimit -Sn; ulimit -Sc; nice"


def in_shell(box, script):
    return box.run("bash", "-c", script)


def test_umask_limits_and_niceness_are_the_callers_and_survive_a_restart(box):
    assert in_shell(box, "umask 077; ulimit -Sn 256; shimux run -n first -- cat").returncode == 0
    before = "umask 002; ulimit -Sn 777; ulimit -Sc 5; nice -n 3"
    wanted = in_shell(box, f"{before} bash -c '{REPORT}'").stdout
    assert in_shell(box, f"{before} shimux run -n s --wait-exit -- bash -c '{REPORT}'").stdout == wanted
    assert box.shimux("restart", "s", "--wait-exit") == wanted


@pytest.mark.skipif(not HAS_PROC, reason="elsewhere they are those of the first call on a connection")
def test_the_library_passes_on_the_umask_of_each_call(box):
    script = """if True:
        import os, shimux
        client = shimux.Client()
        client.run(command=["cat"])
        for mask in (0o027, 0o002):
            os.umask(mask)
            print(client.run(command=["sh", "-c", "umask"], wait_exit=True).screen)
    """
    assert box.run(sys.executable, "-c", script, check=True).stdout == "0027\n0002\n"


def test_a_released_keeper_gives_them_too(box, released, current_wheel):
    assert in_shell(box, "umask 077; shimux run -n first -- cat").returncode == 0
    released.install(current_wheel)
    box.shimux("server", "restart")
    (box.work / "bare").write_text(f"{REPORT}; env | grep LC_CTYPE; (yes; echo $? > status) | true; cat status")
    (box.work / "bare").chmod(0o755)
    before = "umask 002; ulimit -Sn 777; LANG=C nice -n 3"
    wanted = in_shell(box, f"{before} sh bare").stdout
    assert in_shell(box, f"{before} shimux run --wait-exit -- ./bare").stdout == wanted


def test_a_pane_that_tmux_adds_or_starts_again_has_the_sessions(box):
    in_shell(box, "shimux run -- cat; umask 027; A=1 shimux run -n s --env B=2 -- cat")
    for command in (["split-window", "-t", "s"], ["respawn-pane", "-k", "-t", "%1"]):
        box.tmux(*command, "echo $A$B $TERM $(umask) up; cat")
    for pane in ("%1", "%2"):
        assert box.json("wait", pane, "up")["matched_line"] == "12 xterm-256color 0027 up"


def test_a_server_in_a_process_namespace_refuses(box):
    inside = box.start(*unshare("-pf", "--mount-proc", "--kill-child"), "sh", "-c", "shimux new -n in; cat")
    assert inside.stdout.readline() == "in\n"
    assert "process namespace" in box.json("new")["error"]["message"]


def test_the_outer_terminal_is_not_passed_on(box):
    outer = dict.fromkeys(["COLUMNS", "LINES", "TERM_PROGRAM", "KITTY_PID", "STY", "WINDOW", "ZELLIJ"], "7")
    box.shimux("run", "--env", "LINES=9", "--wait-exit", "--", "sh", "-c", "env > seen", env=outer | {"LINES_X": "7"})
    seen = (box.work / "seen").read_text().splitlines()
    assert ([line for line in seen if line.endswith("=7")], "LINES=9" in seen) == (["LINES_X=7"], True)


def test_gpg_asks_on_the_sessions_own_terminal(box):
    box.shimux("run", "--wait-exit", "--", "sh", "-c", '[ "$GPG_TTY" = "$(tty)" ]', env={"GPG_TTY": "/dev/outer"})


def unshare(*flags):
    if not HAS_PROC or subprocess.run(["unshare", *flags, "true"], capture_output=True).returncode:
        pytest.skip("namespaces cannot be made here")
    return ["unshare", *flags]


@pytest.mark.parametrize("server_inside", [True, False])
def test_a_server_in_another_namespace_refuses_and_doctor_says_so(box, server_inside):
    sandbox = unshare("-Urn")
    first, second = (sandbox, []) if server_inside else ([], sandbox)
    box.run(*first, "shimux", "run", "-n", "first", "--", "cat", check=True)
    refused = box.run(*second, "shimux", "new")
    assert (refused.returncode, "namespace" in refused.stderr, "--instance" in refused.stderr) == (1, True, True)
    assert "problem  server" in box.run(*second, "shimux", "doctor").stdout
    box.run(*second, "shimux", "--instance", "own", "run", "--", "cat", check=True)
    box.run(*second, "shimux", "run", "-n", "meant", "--", "cat", env={"SHIMUX_SHARED_SERVER": "1"}, check=True)
    assert box.shimux("ls", "-q") == "first\nmeant\n"


def test_a_mount_namespace_counts_only_if_it_shows_other_files(box):
    sandbox = unshare("-m")
    box.shimux("run", "--", "cat")
    box.run(*sandbox, "shimux", "run", "-n", "same", "--", "cat", check=True)
    (box.work / "d").mkdir()
    assert "mount namespace" in box.run(*sandbox, "sh", "-c", "mount -t tmpfs t d && shimux new").stderr


def test_a_limit_that_the_server_cannot_raise_is_refused(box):
    script = "(ulimit -n 200; shimux run -- cat); ulimit -Sn 300; shimux new"
    refused = box.run(*unshare("-Ur"), "bash", "-c", script)
    assert "RLIMIT_NOFILE is at most 200, and yours is 300" in refused.stderr
