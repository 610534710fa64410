import asyncio
import os
import random
import resource
import socket
import threading

import pytest

from shimux.client.connection import ServerConnection, ServerLost, connect, hello
from shimux_core import __version__
from shimux_core.base import platform, sockets, wire
from shimux_core.server import channel, socket_server
from support.socket_serving import serving


async def echo(connection):
    connection.out(" ".join(connection.hello.argv).encode())
    return 3


def call(box, *argv, face="tmux"):
    return connect(str(box.socket), hello(face, list(argv)))


def rest(line):
    frames = []
    try:
        while True:
            frames.append(line.receive())
    except ServerLost:
        line.close()
        return frames


def raw(box, data):
    line = ServerConnection(sockets.connect(str(box.socket)))
    line.peer.sendall(data)
    return line


def assert_serves(box):
    assert rest(call(box, "ok")) == [(wire.OUT, b"ok"), (wire.EXIT, b"\3")]


def test_garbage_and_half_requests_hurt_nobody(box):
    chance = random.Random(1)
    request = wire.frame(wire.HELLO, hello("tmux", ["x"]))
    with serving(box.socket, echo):
        stalled = [raw(box, request[:size]) for size in (0, 1, 5, len(request) - 1)]
        for _ in range(100):
            line = raw(box, chance.choice([b"", b"H", request[:5], request]) + chance.randbytes(chance.randrange(200)))
            line.close()
        assert_serves(box)
        stalled[-1].peer.sendall(request[-1:])
        assert rest(stalled[-1])[0] == (wire.OUT, b"x")
        for line in stalled:
            line.close()


def test_a_stranger_is_turned_away_at_once(box):
    with serving(box.socket, echo):
        assert rest(raw(box, b"GET / HTTP/1.1")) == []


def test_a_silent_client_is_dropped(box, monkeypatch):
    monkeypatch.setattr(socket_server, "HELLO_SECONDS", 0.01)
    with serving(box.socket, echo):
        assert rest(raw(box, b"H")) == []


def test_an_oversized_request_is_refused_before_it_is_sent(box):
    with serving(box.socket, echo):
        (_, message), status = rest(raw(box, b"H\x7f\0\0\0"))
    assert b"over the limit of 64 MiB" in message and status == (wire.EXIT, b"\1")


@pytest.mark.parametrize(("version", "status"), [("0.0.1", b"\1"), ("999.0", b"\3")])
def test_only_a_newer_client_may_speak_another_protocol(box, version, status):
    greeting = hello("tmux", ["x"]).replace(f"\0001\0{__version__}\0".encode(), f"\00099\0{version}\0".encode(), 1)
    with serving(box.socket, echo):
        assert rest(connect(str(box.socket), greeting))[-1] == (wire.EXIT, status)


def test_another_user_gets_nothing(box, monkeypatch):
    with serving(box.socket, echo):
        monkeypatch.setattr(platform, "peer_uid", lambda _: os.geteuid() + 1)
        peer = socket.socket(socket.AF_UNIX)
        peer.connect(str(box.socket))
        line = ServerConnection(peer)
        line.send(wire.HELLO, hello("tmux", ["x"]))
        assert rest(line) == []


def test_an_exception_fails_only_its_own_call(box):
    async def handler(connection):
        if connection.hello.argv == ["bad"]:
            raise KeyError("secret")
        return await echo(connection)

    with serving(box.socket, handler):
        (_, message), status = rest(call(box, "bad"))
        assert b"internal error" in message and b"secret" not in message and status == (wire.EXIT, b"\1")
        assert_serves(box)


def test_nothing_is_acknowledged_that_could_not_be_stored(box):
    def fail():
        raise OSError

    with serving(box.socket, echo, before_send=fail):
        assert rest(call(box, "x")) == []


def test_the_handler_is_cancelled_when_its_client_goes(box):
    cancelled, closed = threading.Event(), threading.Event()

    async def handler(connection):
        connection.begin()
        try:
            await connection.read_stdin()
        except asyncio.CancelledError:
            cancelled.set()
            raise

    with serving(box.socket, handler) as server:
        server.closed.subscribe(lambda _: closed.set())
        line = call(box)
        assert line.receive() == (wire.BEGIN, b"")
        line.close()
        assert cancelled.wait(60) and closed.wait(60) and not server.connections


def test_a_client_that_stops_reading_is_dropped_at_the_bound(box, monkeypatch):
    monkeypatch.setattr(channel, "MAX_QUEUED_BYTES", 100_000)
    most, dropped = [0], threading.Event()

    async def handler(connection):
        while not connection.hello.argv and not connection.closed:
            connection.out(bytes(10_000))
            most[0] = max(most[0], connection.buffered)
            connection.flush()
        dropped.set()
        return await echo(connection)

    with serving(box.socket, handler):
        line = call(box)
        assert dropped.wait(60) and 100_000 < most[0] < 120_000
        assert_serves(box)
        assert wire.EXIT not in dict(rest(line))


def test_a_slow_client_that_is_waited_for_gets_everything(box, monkeypatch):
    monkeypatch.setattr(channel, "MAX_QUEUED_BYTES", 100_000)
    data = random.Random(2).randbytes(3_000_000)

    async def handler(connection):
        for start in range(0, len(data), 600_000):
            connection.out(data[start : start + 600_000])
            await connection.drain()
        return 0

    with serving(box.socket, handler):
        *output, status = rest(call(box))
    assert b"".join(payload for _, payload in output) == data and status == (wire.EXIT, b"\0")


def test_one_large_answer_does_not_count_against_the_bound(box, monkeypatch):
    monkeypatch.setattr(channel, "MAX_QUEUED_BYTES", 100_000)

    async def handler(connection):
        connection.out(bytes(3_000_000))
        connection.err(b"a remark")
        return 0

    with serving(box.socket, handler):
        *output, remark, status = rest(call(box))
    assert sum(len(payload) for _, payload in output) == 3_000_000
    assert (remark, status) == ((wire.ERR, b"a remark"), (wire.EXIT, b"\0"))


def test_messages_sent_with_the_hello_are_kept_in_order(box):
    async def handler(connection):
        connection.on_message(connection.send_message)
        await asyncio.Event().wait()

    messages = [(wire.MESSAGE, b"%d" % number) for number in range(50)]
    with serving(box.socket, handler):
        line = raw(box, b"".join(wire.frame(*frame) for frame in [(wire.HELLO, hello("api", [])), *messages]))
        assert [line.receive() for _ in messages] == messages
    assert rest(line) == []


def test_a_resize_right_after_the_terminal_opens_is_not_lost(box):
    async def handler(connection):
        return (await connection.open_terminal(print, print, b"")).cols

    first, second = (wire.pack(["/dev/tty", cols, "24", "0", "0"]) for cols in ("80", "99"))
    with serving(box.socket, handler):
        line = call(box)
        assert line.receive()[0] == wire.OPEN_TERMINAL
        line.peer.sendall(wire.frame(wire.ANSWER, first) + wire.frame(wire.RESIZED, second))
        assert rest(line)[-1] == (wire.EXIT, bytes([99]))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs to limit another process")
def test_a_server_without_descriptors_says_so_and_recovers(box):
    box.tmux("new", "-d", "-s", "kept", "cat")
    server = box.json("status")["server_pid"]
    holder = call(box, "wait-for", "never")
    holder.receive()
    used = {int(name) for name in os.listdir(f"/proc/{server}/fd")}
    limits = resource.prlimit(server, resource.RLIMIT_NOFILE)
    resource.prlimit(server, resource.RLIMIT_NOFILE, (min(set(range(max(used) + 2)) - used), limits[1]))
    for _ in range(2):
        assert "run out of file descriptors" in box.run("tmux", "ls").stderr
    resource.prlimit(server, resource.RLIMIT_NOFILE, limits)
    assert box.tmux("ls", "-F", "#S") == "kept\n"
    holder.close()
