"""The real executables against the socket server: what they send, and what they do when asked."""

import asyncio
import json
import os
import random
import signal
import subprocess
import sys

import pytest

from shimux_core import __version__
from shimux_core.base import platform, wire
from shimux_core.base.errors import ShimuxError
from support.entries import ENTRIES, with_entry
from support.socket_serving import serving

ODD = os.fsdecode(b"caf\xc3\xa9 \xff\xfe;\n")


@pytest.fixture(params=ENTRIES)
def box(box, request):
    return with_entry(box, request.param)


def greeting_of(box, *argv, **options):
    seen = []

    async def handler(connection):
        seen.append(connection.hello)
        return 0

    with serving(box.socket, handler):
        box.run(*argv, check=True, **options)
    [hello] = seen
    return hello


@pytest.mark.parametrize("face", ["tmux", "shimux"])
def test_the_request_is_carried_faithfully(box, face):
    directory = box.work / ODD
    directory.mkdir()
    env = {"ODD": ODD, ODD: "", "BIG": "x" * 100_000}
    hello = greeting_of(box, face, "verb", "", ODD, "y" * 100_000, env=env, cwd=directory)
    assert (hello.face, hello.version, hello.cwd) == (face, __version__, str(directory))
    assert hello.argv == ["verb", "", ODD, "y" * 100_000]
    assert hello.program == str(box.bin / face)
    assert {name: value for name, value in hello.env.items() if not name.startswith("__")} == box.env | env
    assert hello.server_command[1:] == [
        "-EP" if sys.prefix != sys.base_prefix else "-P",
        "-Xutf8",
        "-m",
        "shimux.daemon",
    ]
    assert os.path.samefile(hello.server_command[0], sys.executable)


@pytest.mark.parametrize("ctype", [None, "C", "POSIX", "no_SUCH.locale", "C.UTF-8"])
def test_pythons_own_locale_does_not_leak(box, ctype):
    # The launcher leaves -C to Python.
    hello = greeting_of(box, "tmux", "-C", ODD, env={"LANG": None, "LC_CTYPE": ctype})
    assert (hello.env.get("LC_CTYPE"), hello.argv) == (ctype, ["-C", ODD])


def test_a_deleted_working_directory_is_sent_as_none(box):
    assert greeting_of(box, "sh", "-c", "mkdir gone; cd gone; rmdir ../gone; tmux ls").cwd == ""


def test_output_and_status_come_back(box):
    data = random.Random(1).randbytes(1_000_000)

    async def handler(connection):
        connection.out(data)
        connection.err(b"warning\n")
        connection.out(b"end")
        return 124

    with serving(box.socket, handler):
        done = box.run("shimux", "x")
    assert (os.fsencode(done.stdout), done.stderr, done.returncode) == (data + b"end", "warning\n", 124)


async def flood(connection):
    connection.out(b"line\n" * 200_000)
    return 0


@pytest.mark.parametrize(("face", "status"), [("tmux", 0), ("shimux", 128 + signal.SIGPIPE)])
def test_a_closed_pipe_is_quiet(box, face, status):
    with serving(box.socket, flood):
        done = box.run("bash", "-c", f"set -o pipefail; {face} x | head -1")
    assert (done.stdout, done.stderr, done.returncode) == ("line\n", "", status)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_cannot_be_written_is_a_failure(box):
    with serving(box.socket, flood):
        done = box.run("sh", "-c", "shimux x > /dev/full")
    assert (done.stderr, done.returncode) == ("shimux: cannot write the output: No space left on device\n", 1)


def test_closed_and_non_blocking_stdio(box):
    with serving(box.socket, flood):
        assert box.run("sh", "-c", "tmux x <&- >&- 2>&-").returncode == 0
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        process = box.start("tmux", "x", stdout=writer)
        os.close(writer)
        with open(reader, "rb") as output:
            assert len(output.read()) == 1_000_000
        assert process.wait() == 0


def test_stdin_is_read_only_when_asked_for(box):
    async def handler(connection):
        if connection.hello.argv == ["read"]:
            connection.out(b"before ")
            connection.out((await connection.read_stdin()).upper())
        return 0

    with serving(box.socket, handler) as server:
        calls = []
        server.closed.subscribe(calls.append)
        assert box.run("sh", "-c", "tmux other; tmux read", input="abc").stdout == "before ABC"
    assert len(calls) == 2


def test_files_are_the_clients(box):
    async def handler(connection):
        source, target = connection.hello.argv[1:]
        try:
            await connection.write_file(target, data := await connection.read_file(source))
            await connection.write_file(target, data, append=True)
        except ShimuxError as error:
            connection.err(error.message.encode())
        return 0

    (box.work / ODD).write_bytes(b"\0\xff")
    with serving(box.socket, handler):
        box.tmux("copy", ODD, "twice")
        assert (box.work / "twice").read_bytes() == b"\0\xff\0\xff"
        assert box.tmux("copy", "/dev/stdin", "/dev/stdout", input="x") == "xx"
        assert box.run("tmux", "copy", "none", "x").stderr == "No such file or directory: none"
        assert box.run("tmux", "copy", "twice", ".").stderr == "Is a directory: ."
        assert box.run("tmux", "copy", "/dev/zero", "x").stderr == "Larger than the limit of 64 MiB: /dev/zero"


def test_the_client_becomes_another_program_with_default_signals(box):
    async def handler(connection):
        connection.exec_on_exit(["sh", "-c", "echo $0; yes | head -1; exit 5"], name="named")
        return 0

    with serving(box.socket, handler):
        done = box.run("tmux", "x")
    assert (done.stdout, done.stderr, done.returncode) == ("named\ny\n", "", 5)


def test_streamed_stdin_flows_while_output_is_not_read(box):
    async def handler(connection):
        ended = asyncio.Event()
        connection.stream_stdin(lambda data: connection.out(data) if data else ended.set())
        await ended.wait()
        return 0

    text = "0123456789" * 200_000
    with serving(box.socket, handler):
        process = box.start("tmux", "-C")
        process.stdin.write(text)
        process.stdin.close()
        assert process.stdout.read() == text and process.wait() == 0


def losing(times, prepare):
    """A handler that is lost so many times, and the requests that it got."""
    requests = []

    async def handler(connection):
        requests.append(connection.hello.argv)
        await prepare(connection)
        if len(requests) <= times:
            connection.hang_up()
        connection.out(b"done")
        return 0

    return handler, requests


def test_a_request_that_was_not_begun_is_sent_again_with_the_same_stdin(box):
    inputs = []

    async def prepare(connection):
        inputs.append(await connection.read_stdin())

    handler, requests = losing(3, prepare)
    with serving(box.socket, handler):
        assert box.tmux("x", input="once") == "done"
    assert (requests, inputs) == ([["x"]] * 4, [b"once"] * 4)


@pytest.mark.parametrize("step", ["begin", "print", "begin after resume"])
def test_a_request_that_was_begun_is_never_sent_again(box, step):
    async def prepare(connection):
        if step == "begin after resume":
            connection.resume_with(["--json", "y"] if connection.hello.face == "shimux" else ["y"])
        connection.err(b">") if step == "print" else connection.begin()

    handler, requests = losing(9, prepare)
    with serving(box.socket, handler):
        done = box.run("tmux", "x")
        assert (done.stderr.lstrip(">"), done.returncode) == ("server exited unexpectedly\n", 1)
        assert json.loads(box.run("shimux", "--json", "x").stdout)["error"]["code"] == "outcome_unknown"
    assert len(requests) == 2


@pytest.mark.parametrize("size", [0, 200_000])
def test_a_request_is_resumed_with_the_latest_words(box, size):
    async def prepare(connection):
        connection.resume_with(["stale"])
        connection.out(b".")
        connection.resume_with([connection.hello.argv[0] + "+", ODD, "z" * size])

    handler, requests = losing(2, prepare)
    with serving(box.socket, handler):
        assert box.tmux("-S", box.socket, "x", env={"TMUX_TMPDIR": str(box.work)}) == "...done"
    assert requests[1:] == [["-S+", ODD, "z" * size], ["-S++", ODD, "z" * size]]


def test_a_server_that_is_always_lost_is_given_up_on(box):
    async def prepare(_):
        pass

    handler, requests = losing(10_000, prepare)
    with serving(box.socket, handler):
        assert box.run("tmux", "x").stderr == "server exited unexpectedly\n"
    assert len(requests) == 100


def test_an_interrupted_call_ends_by_the_signal_without_a_traceback(box):
    async def handler(connection):
        connection.out(b"waiting\n")
        await asyncio.Event().wait()

    with serving(box.socket, handler):
        process = box.start("shimux", "x", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        assert process.stdout.readline() == "waiting\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (-signal.SIGINT, "")


def test_a_plain_call_imports_next_to_nothing(box):
    def imported(*words):
        done = subprocess.run([sys.executable, "-Ximporttime", *words], env=box.env, capture_output=True, text=True)
        assert done.returncode == 0
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    async def handler(connection):
        connection.begin()
        connection.out(wire.MAGIC.encode())
        return 0

    with serving(box.socket, handler):
        extra = imported("-c", "from shimux.entry import main; main()", "ls") - imported("-c", "pass")
    assert "shimux.entry" in extra
    allowed = {"_socket", "errno"} if platform.HAS_PROC else {"_socket", "errno", "resource", "termios"}
    assert {name for name in extra if not name.startswith("shimux")} <= allowed
