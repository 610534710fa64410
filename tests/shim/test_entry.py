"""Names, global flags, and which socket is used or refused."""

import os
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from shimux.client.flags import TMUX_USAGE
from shimux_core.base import platform, sockets
from shimux_core.base.errors import ShimuxError
from support.entries import ENTRIES, with_entry
from support.family import until
from support.reference import REFERENCE_TMUX, needs_reference
from support.socket_serving import listen, serving

UID = os.getuid()


@pytest.fixture(params=ENTRIES)
def box(box, request):
    return with_entry(box, request.param)


def outcome(done):
    return done.stdout, done.stderr, done.returncode


async def greet(connection):
    connection.out(b"here")
    return 0


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("-V", ("tmux 3.6a\n", "", 0)),
        ("-uVz ls", ("tmux 3.6a\n", "", 0)),
        ("-h", (f"{TMUX_USAGE}\n", "", 0)),
        ("-zV", ("", f"tmux: unknown option -- z\n{TMUX_USAGE}\n", 1)),
        ("--version", ("", f"tmux: unknown option -- -\n{TMUX_USAGE}\n", 1)),
        ("-S", ("", f"tmux: option requires an argument -- S\n{TMUX_USAGE}\n", 1)),
        ("-c true ls", ("", f"{TMUX_USAGE}\n", 1)),
        ("-D ls", ("", f"{TMUX_USAGE}\n", 1)),
        ("-CC new", ("", "tcgetattr failed: Inappropriate ioctl for device\n", 1)),
    ],
)
def test_global_flags(box, words, expected):
    with serving(box.socket, greet):
        assert outcome(box.run("tmux", *words.split())) == expected


def test_the_version_can_be_overridden(box):
    assert box.tmux("-V", env={"SHIMUX_TMUX_VERSION": "3.3a"}) == "tmux 3.3a\n"


@pytest.mark.parametrize(
    ("words", "env", "place"),
    [
        ("tmux x", {"SHIMUX_SOCKET": "no", "SHIMUX_INSTANCE": "no", "TMUX": ""}, f"shimux-{UID}/default"),
        ("tmux -L default x", {"TMUX": "no,1,0"}, f"shimux-{UID}/default"),
        ("tmux x", {"TMUX": ",1,0"}, f"shimux-{UID}/default"),
        ("tmux -2uLone -f none -L two -- x -L no", {"TMUX": "no,1,0"}, f"tmux-{UID}/two"),
        ("tmux -Sno -S s -L no x", {"TMUX": "no,1,0"}, "work/s"),
        ("tmux x", {"TMUX": "s,1,0"}, "work/s"),
        ("shimux x --socket no", {"TMUX": "no,1,0"}, f"shimux-{UID}/default"),
        ("shimux x", {"SHIMUX_SOCKET": "s"}, "work/s"),
        ("shimux x", {"SHIMUX_SOCKET": "no", "SHIMUX_INSTANCE": "one"}, f"tmux-{UID}/one"),
        ("shimux --json --instance=two x", {"SHIMUX_INSTANCE": "no"}, f"tmux-{UID}/two"),
        ("shimux --socket s --instance no -- x", {"SHIMUX_SOCKET": "no"}, "work/s"),
    ],
)
def test_the_socket_is_chosen(box, words, env, place):
    with serving(box.root / place, greet):
        assert outcome(box.run(*words.split(), env=env)) == ("here", "", 0)


def test_without_a_server_the_errors_are_tmuxs(box):
    missing = f"error connecting to {box.socket} (No such file or directory)\n"
    assert outcome(box.run("tmux", "ls")) == ("", missing, 1)
    assert outcome(box.run("tmux", "-N", "new", "-d")) == ("", missing, 1)
    listen(box.socket).close()
    assert outcome(box.run("tmux", "has-session")) == ("", f"no server running on {box.socket}\n", 1)
    long = "s" * 120
    assert outcome(box.run("tmux", "-S", long, "new", "-d")) == (
        "",
        f"error connecting to {long} (File name too long)\n",
        1,
    )
    assert "File name too long" in box.json("--socket", long, "new")["error"]["message"]


def test_a_path_of_the_greatest_length_works(box):
    path = str(box.work / ("s" * 200))[: sockets.MAX_PATH_BYTES]
    assert box.tmux("-S", path, "new", "-dP", "-s", "long", "cat") == "long:\n"
    assert box.tmux("-S", path, "ls", "-F", "#S") == "long\n"


@pytest.mark.parametrize("fault", ["mode", "symlink", "owner"])
def test_an_unsafe_directory_is_refused(box, fault):
    directory = box.socket.parent
    with serving(box.socket, greet):
        message = f"directory {directory} has unsafe permissions"
        if fault == "mode":
            directory.chmod(0o777)
        elif fault == "symlink":
            directory.symlink_to(directory.rename(box.root / "elsewhere"))
            message = f"{directory} is not a directory"
        elif UID == 0:
            os.chown(directory, 12345, -1)
        else:
            pytest.skip("only root can give a directory away")
        assert outcome(box.run("tmux", "new", "-d")) == ("", f"{message}\n", 1)
        assert box.json("new")["error"]["message"] == message
        assert "send" in box.shimux("help")


def test_another_users_server_is_refused(box, monkeypatch):
    with listen(box.socket):
        monkeypatch.setattr(platform, "peer_uid", lambda _: UID + 1)
        with pytest.raises(ShimuxError, match="belongs to another user"):
            sockets.connect(str(box.socket))


def test_a_new_socket_and_its_directory_are_private(box):
    box.run("sh", "-c", "umask 0; tmux -L private new -d cat", check=True)
    path = box.root / f"tmux-{UID}" / "private"
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_foreign_socket_is_neither_written_to_nor_replaced(box):
    path = box.work / "theirs"
    other = box.root / "other"
    other.mkdir()
    env = {"PATH": f"{box.bin}:{other}", "TMUX": f"{path},1,0"}
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen(50)
        inode = path.stat().st_ino

        done = box.run("tmux", "new", "-d", env=env)
        assert "belongs to a real tmux" in done.stderr and done.returncode == 1
        assert box.json("--socket", path, "new")["error"]["code"] == "foreign_socket"

        (other / "tmux").write_text('#!/bin/sh\necho real "$@"; exit 4\n')
        (other / "tmux").chmod(0o755)
        assert outcome(box.run("tmux", "new", "-d", env=env)) == (f"real -S {path} new -d\n", "", 4)

        (other / "tmux").write_text(f'#!/bin/sh\nexec {box.bin}/tmux "$@"\n')
        assert "belongs to a real tmux" in box.run("tmux", "ls", env=env).stderr

        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            while True:
                with listener.accept()[0] as peer:
                    assert peer.recv(1) == b""
        assert path.stat().st_ino == inode


@needs_reference
def test_a_real_tmuxs_server_is_served_by_the_real_tmux(box):
    box.run(REFERENCE_TMUX, "-L", "real", "new", "-d", "-s", "theirs", "cat", check=True)
    env = {"PATH": f"{box.bin}:{os.path.dirname(REFERENCE_TMUX)}"}
    assert box.tmux("-L", "real", "ls", "-F", "#S", env=env) == "theirs\n"
    box.tmux("new", "-d", "-s", "ours", "cat")
    assert box.run(REFERENCE_TMUX, "-S", box.socket, "ls").returncode == 1
    assert box.tmux("ls", "-F", "#S") == "ours\n"


def test_a_shell_command_runs_in_the_default_shell(box):
    (box.home / ".tmux.conf").write_text(f"set -g default-shell {shutil.which('sh')}\n")
    assert outcome(box.run("tmux", "-c", "echo $0; exit 3")) == ("sh\n", "", 3)


def test_the_foreground_server_lasts_until_it_is_killed(box):
    foreground = box.start("tmux", "-D")
    until(lambda: box.run("tmux", "show", "-sv", "exit-empty").stdout == "off\n")
    box.tmux("kill-server")
    assert (foreground.wait(), foreground.stderr.read()) == (0, "")


def test_modules_in_the_callers_directory_and_python_path_are_not_ours(box):
    for name in ("asyncio", "json", "filelock"):
        (box.work / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    assert box.tmux("new", "-dP", "-s", "a", "cat") == "a:\n"
    assert box.tmux("ls", "-F", "#S", env={"PYTHONPATH": str(box.work)}) == "a\n"


def test_clients_racing_with_a_server_that_ends_all_succeed(box):
    def churn(name):
        for _ in range(4):
            box.tmux("new", "-d", "-s", name, "cat")
            box.tmux("kill-session", "-t", f"={name}")

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(churn, "abc")) == [None] * 3
