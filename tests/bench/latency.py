"""How soon a waiter wakes, and how an attached terminal feels."""

import itertools
import os
import select
import time

from bench.contenders import idle_cpu, servers_of
from bench.figures import Figure
from shimux.client import connection
from shimux_core.base import wire
from support.entries import OnPty

_TYPING_PAUSE_SECONDS = 0.03


def begin_wait(box, session, pattern):
    """Returns the connection of a `shimux wait`, once the server has taken it on."""
    argv = ["wait", session, pattern, "--keep-waiting", "--timeout", "10m"]
    greeting = connection.hello("shimux", argv, str(box.work), box.env)
    line = connection.connect(str(box.socket), greeting)
    assert line.receive()[0] == wire.RESUME
    return line


def await_exit(line):
    while (frame := line.receive())[0] != wire.EXIT:
        pass
    line.close()
    assert frame[1] == b"\0"


def waiter(bench):
    """a waiter's wake-up, and the cost of 100 pending waits"""
    box = bench.ours()
    box.shimux("run", "-d", "-n", "quiet", "--", "cat")
    terminal = os.open(
        box.tmux("display-message", "-p", "-t", "quiet", "#{pane_tty}").strip(), os.O_WRONLY | os.O_NOCTTY
    )
    bench.callback(os.close, terminal)
    patterns = (f"ready {number}." for number in itertools.count())

    def wake():
        line = begin_wait(box, "quiet", pattern := next(patterns))
        time.sleep(_TYPING_PAUSE_SECONDS)
        began = time.perf_counter()
        os.write(terminal, f"{pattern}\n".encode())
        await_exit(line)
        return (time.perf_counter() - began) * 1000

    yield Figure("from a program's output to the waiter's answer", *bench.medians([wake], 100), limit=5)
    for _ in range(100):
        bench.callback(begin_wait(box, "quiet", next(patterns)).close)
    yield Figure(f"CPU time in {bench.scaled(10)} seconds of 100 waits", *idle_cpu(bench, servers_of(box)), limit=0)


def _attach(bench, box):
    client = bench.enter_context(OnPty(box, "tmux", "new-session", "env", "PS1=ready>", "bash", "--norc"))
    client.read_through(b"ready>")
    _discard(client, 1)
    return client


def _discard(client, seconds):
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        if select.select([client.master], [], [], left)[0]:
            os.read(client.master, 65536)
    client.unread = b""


def _until_shown(client, typed, shown):
    began = time.perf_counter()
    client.type(typed)
    client.read_through(shown)
    return (time.perf_counter() - began) * 1000


def attached(bench):
    """a keystroke's echo, and Ctrl-C on `yes`"""

    def echo(client):
        # On a busy machine, erasing a key and typing the same one again can fall into one frame, which shows nothing.
        keys = itertools.cycle((b"_", b"%"))

        def measure():
            elapsed = _until_shown(client, key := next(keys), key)
            client.type(b"\x7f")
            _discard(client, _TYPING_PAUSE_SECONDS)
            return elapsed

        return measure

    def interrupt(client):
        def measure():
            client.type(b"yes\r")
            _discard(client, 1)
            elapsed = _until_shown(client, b"\x03", b"ready>")
            _discard(client, 0.1)
            return elapsed

        return measure

    clients = [_attach(bench, box) for box in bench.pair()]
    yield Figure("a keystroke's echo, attached", *bench.medians(list(map(echo, clients)), 150), max_ratio=2)
    yield Figure("from Ctrl-C on `yes` to the prompt", *bench.medians(list(map(interrupt, clients)), 7), limit=100)


ROWS = [waiter, attached]
