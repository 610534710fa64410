"""Starting, ending, and files that vanish."""

import os
import shutil
import signal
import socket
import stat
import sys

import psutil
import pytest

from shimux_core.base import platform
from shimux_core.keeper import recovery_socket
from support.family import is_alive, keeper_of, keepers_for, server_of, until, wait_gone
from support.installed import installed


def test_twenty_clients_from_cold_get_one_server(box):
    clients = [box.start("tmux", "new", "-dP", "-F", "#{pid}", "-s", f"s{number}", "cat") for number in range(20)]
    answers = {client.communicate() for client in clients}
    assert answers == {(f"{keeper_of(box).pid}\n", "")}
    assert len(box.tmux("ls").splitlines()) == 20
    until(lambda: len(keepers_for(box)) == 1)
    # Those that the other clients began to load have gone too.
    until(lambda: len([process for process in processes_of(box) if process.name() != "cat"]) == 2)


def processes_of(box):
    everything = psutil.process_iter(["environ"])
    return [process for process in everything if (process.info["environ"] or {}).get("HOME") == str(box.home)]


def test_a_new_session_right_after_the_last_one_is_killed(box):
    box.run("sh", "-ec", "for n in $(seq 15); do tmux new -d -s s cat; tmux kill-session -t s; done", check=True)
    until(lambda: not keepers_for(box))


@pytest.mark.parametrize("what", ["socket", "lock", "both", "directory"])
def test_deleted_files_come_back_with_no_second_server(box, what):
    box.tmux("new", "-d", "-s", "old", "cat")
    keeper = keeper_of(box)
    lock = box.socket.with_suffix(".lock")
    for command in (["has", "-t", "old"], ["new", "-d", "cat"]):
        if what == "directory":
            shutil.rmtree(box.socket.parent.rename(box.work / "gone"))
        for path in {"socket": [box.socket], "lock": [lock], "both": [box.socket, lock]}.get(what, []):
            path.unlink()
        box.tmux(*command)
        until(lock.exists)
    assert len(box.tmux("ls").splitlines()) == 2
    assert keepers_for(box) == [keeper]
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (box.socket.parent, box.socket, lock)]
    assert modes == [0o700, 0o600, 0o600]


def test_a_deleted_socket_comes_back_unasked_and_outlives_the_server(box):
    box.tmux("new", "-d", "-s", "old", "cat")
    box.socket.unlink()
    until(box.socket.exists)
    box.kill_server()
    box.tmux("has", "-t", "old")


def test_a_socket_that_another_program_put_in_its_place_is_left_alone(box):
    box.tmux("new", "-d", "cat")
    keeper = keeper_of(box)
    with socket.socket(socket.AF_UNIX) as other:
        other.bind(str(box.root / "other"))
        other.listen()
        (box.root / "other").rename(box.socket)
        before = box.socket.stat().st_ino
        keeper.send_signal(signal.SIGUSR1)
        probe, _ = other.accept()
        with probe:
            assert probe.recv(1) == b""
        assert box.socket.stat().st_ino == before
    keeper.send_signal(signal.SIGUSR1)
    box.tmux("has")


def test_an_empty_file_gives_way_to_the_socket_and_a_full_one_does_not(box):
    empty, full = box.work / "empty", box.work / "full"
    empty.touch()
    full.write_text("precious")
    box.tmux("-S", empty, "new", "-d", "cat")
    refused = box.run("tmux", "-S", full, "new", "-d", "cat")
    assert refused.returncode == 1 and "is not a socket" in refused.stderr
    assert full.read_text() == "precious"


def test_a_missing_directory_is_not_made(box):
    path = box.work / "missing" / "socket"
    refused = box.run("tmux", "-S", path, "new", "-d", "cat")
    assert (refused.returncode, refused.stderr) == (1, f"error creating {path} (No such file or directory)\n")
    until(lambda: not processes_of(box))


@pytest.mark.parametrize("argv", ["shimux run --help", "shimux new --no-such-flag", "tmux -N new -d"])
def test_a_call_that_needs_no_server_after_all_leaves_none(box, argv):
    assert (box.run(*argv.split()).returncode == 0) == ("--help" in argv)
    until(lambda: not processes_of(box))
    assert not box.socket.exists()


def test_a_server_that_cannot_start_says_why_and_leaves_no_keeper(box):
    program = """if True:
        import sys
        from shimux_core.keeper.start import ensure_running
        ensure_running(sys.argv[1], [sys.executable, "-m", "not_installed"])
    """
    failed = box.run(sys.executable, "-c", program, box.root / "socket")
    assert "the server could not start" in failed.stderr and "No module named not_installed" in failed.stderr
    until(lambda: not keepers_for(box))


@pytest.mark.parametrize("how", ["kill-server", "TERM to keeper", "TERM to server", "KILL to keeper"])
def test_everything_ends_and_no_content_stays_on_disk(box, how):
    temporary = box.root / "tmp"
    temporary.mkdir()
    # Start commands are recorded for `restore`, so only the output holds the word.
    script = "echo s3''cret; cat"
    box.shimux("run", "-d", "--wait-for", "s3cret", "--", "sh", "-c", script, env={"TMPDIR": str(temporary)})
    keeper = keeper_of(box)
    family = [keeper, *keeper.children(recursive=True)]
    if how == "kill-server":
        box.tmux("kill-server")
        assert box.run("tmux", "ls").stderr == f"no server running on {box.socket}\n"
    else:
        name, _, whom = how.split()
        (keeper if whom == "keeper" else server_of(keeper)).send_signal(signal.Signals[f"SIG{name}"])
    wait_gone(*family)
    assert list(temporary.iterdir()) == []
    assert set(os.listdir(box.socket.parent)) <= {"default", "default.lock" if how == "KILL to keeper" else ""}
    assert not any(b"s3cret" in path.read_bytes() for path in box.root.rglob("*") if path.is_file())
    box.tmux("new", "-d", "cat")


def test_pgrep_finds_the_pid_that_panes_are_told(box):
    pid = box.tmux("new", "-dP", "-F", "#{pid}", "cat").strip()
    assert pid in box.run(installed("pgrep"), "tmux").stdout.split()


def test_neither_process_goes_by_the_name_of_python_or_uses_the_network(box):
    box.tmux("new", "-d", "cat")
    keeper = keeper_of(box)
    for process, title in ((keeper, "tmux: server"), (server_of(keeper), "shimux: server")):
        assert process.name() == " ".join(process.cmdline()).strip() == title
        assert process.net_connections("inet") == []


@pytest.mark.skipif(not platform.HAS_ABSTRACT_SOCKETS, reason="needs the abstract recovery socket")
def test_a_directory_that_comes_back_unsafe_gets_no_socket(box):
    box.tmux("new", "-d", "-s", "kept", "cat")
    keeper = keeper_of(box)
    box.socket.parent.rename(box.root / "moved")
    box.socket.parent.mkdir()
    box.socket.parent.chmod(0o777)
    # Returns when the keeper has done what it will.
    assert recovery_socket.request_rebind(str(box.socket))
    assert os.listdir(box.socket.parent) == []
    box.socket.parent.chmod(0o700)
    assert "the socket cannot be restored" in box.shimux("server", "log")
    assert keepers_for(box) == [keeper]


def test_a_server_started_from_a_session_outlives_it(box):
    script = "tmux -L inner new -d -s kept cat && echo started; cat"
    box.shimux("run", "-d", "-n", "outer", "--wait-for", "started", "--", "sh", "-c", script)
    inner = psutil.Process(int(box.tmux("-L", "inner", "display", "-p", "#{pid}")))
    box.shimux("kill", "outer")
    assert is_alive(inner)
    box.tmux("-L", "inner", "has", "-t", "kept")
