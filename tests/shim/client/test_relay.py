"""The client's hold on a terminal, and that it lets go on every way out."""

import asyncio
import os
import signal
import subprocess
import termios
import threading

import psutil
import pytest

from support.entries import ENTRIES, OnPty, with_entry
from support.socket_serving import serving


async def terminal_program(connection):
    """Echoes in angle brackets. Single letters make it do things."""
    keys = asyncio.Queue()
    connection.resume_with(["again"])
    info = await connection.open_terminal(
        keys.put_nowait,
        lambda cols, rows: connection.out(b"[%dx%d]" % (cols, rows)),
        b"[restore]",
        lambda: connection.out(b"[continued]"),
    )
    connection.out(f"[{connection.hello.argv[0]} {info.name} {info.cols}x{info.rows}]".encode())
    while (key := await keys.get()) != b"q":
        if key == b"d":
            connection.close_terminal()
            connection.out(b"bye\n")
            return 0
        if key == b"z":
            connection.suspend()
        elif key == b"r":
            connection.out(b"[status %d]" % await connection.run_in_terminal('echo ask; read x; exit "$x"'))
        elif key == b"u":
            connection.set_restore(b"[other]")
        elif key in (b"l", b"b"):
            if key == b"b":
                connection.begin()
            connection.hang_up()
        connection.out(b"<%b>" % key)
    return 7


@pytest.fixture(params=ENTRIES)
def client(box, request):
    with serving(box.socket, terminal_program), OnPty(with_entry(box, request.param), "tmux", "first") as client:
        client.read_through(f"[first {os.ttyname(client.slave)} 80x24]".encode())
        assert client.is_raw
        yield client


def assert_restored(client, status):
    assert client.process.wait() == status
    assert client.settings == client.first_settings
    assert os.get_blocking(client.slave)


def test_bytes_pass_untouched_and_sizes_follow(client):
    client.type(b"\x03\x1a\x13\r\n\xff")
    assert client.read_through(b">") == b"<\x03\x1a\x13\r\n\xff>"
    client.resize(100, 30)
    client.read_through(b"[100x30]")
    client.type(b"u")
    client.read_through(b"<u>")
    client.type(b"q")
    assert client.read_through(b"]") == b"[other]"
    assert_restored(client, 7)


def test_output_after_closing_is_cooked(client):
    client.type(b"d")
    assert client.read_through(b"\n") == b"[restore]bye\r\n"
    assert_restored(client, 0)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores(client, number):
    client.process.send_signal(number)
    client.read_through(b"[restore][lost tty]" if number == signal.SIGHUP else b"[restore][terminated]")
    assert_restored(client, 1)


def test_an_interrupt_leaves_it_attached(client):
    client.process.send_signal(signal.SIGINT)
    client.process.send_signal(signal.SIGQUIT)
    client.type(b"x")
    assert client.read_through(b">") == b"<x>"
    client.type(b"q")
    assert_restored(client, 7)


def test_losing_the_server_for_good_restores(client):
    client.type(b"b")
    client.read_through(b"[restore]server exited unexpectedly\r\n")
    assert_restored(client, 1)


def test_the_next_server_gets_the_terminal(client):
    client.type(b"l")
    client.read_through(b"[restore][again ")
    client.type(b"x")
    client.read_through(b"<x>")
    client.type(b"q")
    assert_restored(client, 7)


def test_losing_the_terminal_ends_the_client(client):
    client.hang_up()
    assert client.process.wait() in (1, -signal.SIGHUP)


def test_a_command_borrows_the_terminal(client):
    client.type(b"r")
    client.read_through(b"[restore]ask\r\n")
    assert not client.is_raw
    client.type(b"9\r")
    seen = client.read_through(b"[status 9]")
    if b"[continued]" not in seen:
        client.read_through(b"[continued]")
    assert client.is_raw


@pytest.mark.parametrize("by", ["server", "signal"])
def test_suspending_gives_the_shell_its_terminal(box, by):
    with serving(box.socket, terminal_program), OnPty(box, "sh", "-i", env={"PS1": "ready> "}) as shell:
        shell.type(b"tmux first\r")
        shell.read_through(b"80x24]")
        if by == "server":
            shell.type(b"z")
        else:
            psutil.Process(shell.process.pid).children()[0].send_signal(signal.SIGTSTP)
        shell.read_through(b"[restore]")
        shell.read_through(b"ready> ")
        assert not shell.is_raw
        shell.resize(90, 20)
        shell.type(b"fg\r")
        shell.read_through(b"[90x20]")
        shell.read_through(b"[continued]")
        assert shell.is_raw


def test_input_and_signals_get_through_while_the_terminal_takes_no_output(box):
    stalled, typed = threading.Event(), threading.Event()

    async def handler(connection):
        await connection.open_terminal(lambda _: typed.set(), print, b"[restore]")
        connection.out(bytes(5_000_000))
        connection.flush()
        stalled.set()
        await connection.drain()
        return 0

    with serving(box.socket, handler), OnPty(box, "tmux", "x", stderr=subprocess.DEVNULL) as client:
        assert stalled.wait(60)
        client.read_through(b"\0")
        client.type(b"\x03")
        assert typed.wait(60)
        client.process.terminate()
        assert_restored(client, 1)


def test_the_picture_goes_to_the_terminal_when_stdout_does_not(box):
    with serving(box.socket, terminal_program), OnPty(box, "tmux", "first", stdout=subprocess.PIPE) as client:
        client.read_through(b"80x24]")
        client.type(b"d")
        assert client.process.stdout.read() == "bye\n"


def test_no_terminal(box):
    with serving(box.socket, terminal_program):
        assert box.run("tmux", "x").stderr == "not a terminal\n"


def test_a_raw_stream_keeps_lines_and_says_farewell(box):
    async def handler(connection):
        connection.stream_stdin(lambda data: connection.out(b"<%b>" % data), raw=True, farewell=b"%exit\n")
        connection.out(b"ready\n")
        await asyncio.Event().wait()

    with serving(box.socket, handler), OnPty(box, "tmux", "-CC") as client:
        client.read_through(b"ready\r\n")
        assert not client.settings[3] & termios.ECHO
        client.type(b"ls\r")
        assert client.read_through(b">") == b"<ls\r\n>"
        client.process.terminate()
        client.read_through(b"%exit\r\n")
        assert_restored(client, 0)
