import asyncio
import grp
import json
import os
import shutil
import socket
import sys

import psutil
import pytest

import shimux
from support.installed import installed
from support.mcp_client import use, with_mcp
from support.person import DETACH, Person
from support.sshd import Sshd

HOST = ("--host", "far")
AWKWARD = [
    *(
        "",
        " ",
        "it's",
        '"q"',
        "''\\'",
        "$(touch ran)",
        "`touch ran`",
        "$HOME",
        "; touch ran",
        "a\nb\n\n",
        "\\",
        "\\\\n",
    ),
    *("!!", "!$", "%s%n", "\\041", "*", "~", "{a,b}", "-n", "--host", "#", "é日本", "\udcff\udc81", "\r\t\x1b"),
    os.fsdecode(bytes(range(1, 256))),
]


@pytest.fixture(scope="module")
def sshd():
    server = Sshd()
    yield server
    server.close()


@pytest.fixture
def far(sshd, box):
    """The other machine, for looking at it directly."""
    sshd.admit(box)
    yield sshd.box
    sshd.box.shimux("server", "stop")


@pytest.fixture
def terminals():
    """sshd gives each terminal to the group tty, and gives up if it may not."""
    master, slave = os.openpty()
    try:
        group = grp.getgrnam("tty").gr_gid
        if os.fstat(slave).st_gid != group:
            os.fchown(slave, -1, group)
    except PermissionError:
        pytest.skip("here only root or a member of the group tty can run an sshd that has terminals")
    finally:
        os.close(master)
        os.close(slave)


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "fish", "tcsh"])
def test_arguments_arrive_exactly_whatever_the_login_shell(box, sshd, far, shell):
    sshd.admit(box, f"SetEnv LOGIN_SHELL={installed(shell)}")
    record = "import json, sys; json.dump(sys.argv[1:], open('argv', 'w'))"
    box.shimux(*HOST, "run", "-n", shell, "--wait-exit", "--", sys.executable, "-c", record, *AWKWARD)
    assert json.loads((far.home / "argv").read_text()) == AWKWARD
    (far.home / "argv").unlink()
    assert not (far.home / "ran").exists() and not box.socket.exists()


def test_output_and_status_are_the_remote_ones(box, far):
    box.shimux(*HOST, "new", "-n", "sh")
    for status in (0, 7, 127, 255):
        done = box.run("shimux", *HOST, "exec", "sh", f"echo out; (exit {status})")
        assert (done.returncode, done.stdout, done.stderr) == (status, "out\n", "")
    assert box.shimux(*HOST, "exec", "sh", "command -v shimux") == f"{far.home}/.local/bin/shimux\n"
    assert box.run("shimux", *HOST, "wait", "sh", "never", "--timeout", "0").returncode == 124
    assert box.json(*HOST, "capture", "gone")["error"]["code"] == "not_found"
    done = box.run("shimux", *HOST, "captur")
    assert done.returncode == 2 and "did you mean `shimux --host far capture`" in done.stderr
    assert box.json(*HOST, "--instance", "other", "ls") == []
    (far.home / "web").mkdir()
    assert box.json(*HOST, "web")["path"] == str(far.home / "web")


def test_stdin_goes_only_to_verbs_that_read_it(box, far):
    box.shimux(*HOST, "new", "-n", "sh")
    loop = 'while read name; do shimux --host far exec sh "echo $name"; done'
    assert box.run("sh", "-c", loop, input="a\nb\nc\n").stdout == "a\nb\nc\n"
    assert box.shimux(*HOST, "exec", "sh", "--stdin", input="echo 1\necho 2\n") == "1\n2\n"
    assert (
        box.json(*HOST, "api", "call", "exec", "-", input='{"target": "sh",\n"command": "echo 3"}')["output"] == "3\n"
    )


def test_files_land_here_and_start_up_files_do_not_spoil_them(box, sshd, far):
    (far.home / ".zshenv").write_text("echo welcome")
    sshd.admit(box, f"SetEnv LOGIN_SHELL={installed('zsh')}")
    done = box.run("shimux", *HOST, "run", "-n", "hi", "--wait-exit", "--json", "--", "echo", "hello", check=True)
    assert json.loads(done.stdout)["name"] == "hi" and done.stderr == "welcome\n"
    for verb, name in [("screenshot", "s.png"), ("screenshot", "s.svg"), ("export", "s.cast")]:
        assert box.shimux(*HOST, verb, "hi", "-o", name) == f"{box.work / name}\n"
        far.shimux(verb, "hi", "-o", name)
        assert (box.work / name).read_bytes() == (far.work / name).read_bytes() and not (far.home / name).exists()
    assert box.run("shimux", *HOST, "screenshot", "gone", "-o", "s.png").returncode == 1
    assert (box.work / "s.png").read_bytes() == os.fsencode(box.shimux(*HOST, "screenshot", "hi"))
    (far.home / ".zshenv").unlink()


@pytest.mark.parametrize(
    ("config", "connections", "own_socket"),
    [
        ("", 1, False),
        ("RemoteCommand top\nRequestTTY force\nHost other\nControlMaster no", 1, False),
        ("Host far\nControlMaster no", 2, False),
        ("ControlPath none", 2, False),
        ("ControlMaster auto\nControlPersist 60\nControlPath {}", 1, True),
    ],
)
def test_connections_are_shared_unless_the_user_says_otherwise(box, sshd, far, config, connections, own_socket):
    sshd.admit(box, config.format(box.root / "mine"))
    assert [box.shimux(*HOST, "ls", "--json") for _ in range(2)] == ["[]\n"] * 2
    assert len(set(sshd.connections()[-2:])) == connections
    assert (box.root / "mine").exists() == own_socket


def test_failures_name_their_cause(box, sshd, far):
    def error(host, **options):
        return "{code}: {message}".format(**box.json(f"--host={host}", "ls", **options)["error"])

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        down = f"Host down\nPort {unused.getsockname()[1]}"
        sshd.admit(box, f"{down}\nHost stranger\nHostKeyAlias unknown\nHost closed\nSetEnv LOGIN_SHELL=false")
        assert error("down").startswith("ssh: cannot reach down") and "refused" in error("down")
    assert "Host key verification failed" in error("stranger")
    assert error("closed").startswith("ssh: cannot run a command on closed")
    assert "OpenSSH" in error("far", env={"SHIMUX_SSH": "/missing/ssh"})
    for host in ("-V", "-oProxyCommand=touch ran", "me@-V", "a b", "$(x)", ""):
        assert error(host).startswith("usage")
    assert not (box.work / "ran").exists()
    assert "goes before the verb" in box.run("shimux", "run", "vite", *HOST).stderr


@pytest.mark.skipif(
    shutil.which("shimux", path="/usr/bin:/usr/local/bin:/opt/homebrew/bin") is not None, reason="found"
)
def test_a_machine_without_shimux(box, sshd, far):
    away = sshd.installed.rename(sshd.installed.with_name("away"))
    done = box.run("shimux", *HOST, "ls")
    away.rename(sshd.installed)
    assert done.returncode == 1 and "far has no shimux" in done.stderr


def test_ls_takes_several_hosts(box, sshd, far):
    sshd.admit(box, "Host stranger\nHostKeyAlias unknown")
    box.shimux("run", "-n", "near", "--", "cat")
    far.shimux("run", "-n", "there", "--", "cat")
    assert box.shimux("ls", "-q", *HOST) == "there\n"
    listed = box.json(*HOST, "--host=.", "ls", "--host", "again")
    assert [(one["host"], one["name"]) for one in listed] == [("far", "there"), (".", "near"), ("again", "there")]
    done = box.run("shimux", "ls", "--host", "stranger", *HOST)
    assert [line.split()[:2] for line in done.stdout.splitlines()] == [["HOST", "NAME"], ["far", "there"]]
    assert done.returncode == 1 and "cannot reach stranger" in done.stderr
    assert box.run("shimux", *HOST, "--host", "again", "kill", "there").returncode == 2


def test_a_call_that_is_killed_here_ends_there(box, far):
    far.shimux("run", "-n", "hi", "--wait-for", "hello", "--", "sh", "-c", "echo hello; cat")
    follower = box.start("shimux", *HOST, "read", "hi", "--all", "--follow")
    assert follower.stdout.readline() == "hello\n"
    there = [
        process
        for process in psutil.process_iter(["cmdline", "environ"])
        if "--follow" in (process.info["cmdline"] or [])
        and (process.info["environ"] or {}).get("HOME") == str(far.home)
    ]
    follower.kill()
    alive = psutil.wait_procs(there, 30)[1]
    assert there and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_person_attaches_resizes_and_detaches(box, far, terminals):
    far.shimux("new", "-n", "sh")
    with Person(box, "shimux", *HOST, "attach", "sh") as person:
        person.is_attached()
        person.resize(100, 30)
        person.type("until [ $(tput cols) = 100 ]; do sleep 0.1; done; echo é$((6 * 7))\r")
        person.sees("é42")
        person.type(DETACH)
        assert person.wait() == 0
        assert person.text.strip() == "[detached; `shimux --host far attach sh` goes back]"
        assert person.settings == person.original_settings
    with Person(box, "shimux", *HOST, "--", "sh", "-c", "echo ready; read status; exit $status") as person:
        person.sees("ready")
        person.type("255\r")
        assert person.wait() == 255 and "lost" not in person.text


def test_a_lost_connection_gives_the_terminal_back_and_keeps_the_session(box, sshd, far, terminals):
    far.shimux("new", "-n", "sh")
    with Person(box, "shimux", *HOST, "attach", "sh") as person:
        person.is_attached()
        sshd.cut()
        assert person.wait() == 1 and "the connection to far was lost" in person.text
        assert not person.modes.bracketed_paste and not person.modes.alternate_screen
        assert person.settings == person.original_settings
    assert box.shimux(*HOST, "ls", "-q") == "sh\n"


def test_the_library_and_mcp_reach_another_machine(far, inside):
    with shimux.Client(host="far") as client, client.launch() as shell:
        assert shell.exec("echo \"$HOME\" '$(x)'").output == f"{far.home} $(x)\n"
        with pytest.raises(shimux.ShimuxError, match="no session"):
            client.type(target="gone", text="x" * 500_000)
        assert [one.name for one in asyncio.run(shimux.AsyncClient(host="far").ls())] == [shell.name]

        async def ask(mcp):
            listed = await use(mcp, "call", operation="remote.ls", input={"hosts": ["far"]})
            return listed, await use(mcp, "call", operation="remote.call", input={"host": "far", "operation": "ping"})

        listed, pong = with_mcp(inside, ask)
        assert listed["sessions"][0]["name"] == shell.name and pong == far.json("ping")
    assert far.json("ls") == [] and not inside.socket.exists()
