"""Control mode with clients that are slow, and servers that go away. The conformance cases have the rest."""

import os
import re

import pytest

from shimux_core.base.limits import JOURNAL_BYTES

FLOOD = f"tmux wait start; head -c {2 * JOURNAL_BYTES} /dev/zero | tr '\\0' x; tmux wait -S flooded; cat"


def attach(box, *flags):
    client = box.start("tmux", "-C", "attach", *flags)
    read_until(client, "%session-changed")
    return client


def read_until(client, start):
    lines = []
    while not (lines and lines[-1].startswith(start)):
        lines.append(client.stdout.readline())
        assert lines[-1], f"no line starts with {start}"
    return lines


def say(client, command):
    print(command, file=client.stdin, flush=True)


def output_in(lines):
    text = "".join(line.removesuffix("\n").split(" ", 2)[2] for line in lines if line.startswith("%output"))
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), text)


def test_a_slow_client_gets_all_of_a_pane_before_its_window_closes(box):
    box.tmux("new", "-d", "cat", ";", "neww", "tmux wait start; seq 200000")
    box.tmux("set-hook", "-g", "window-unlinked", "wait -S closed")
    client = attach(box)
    box.tmux("wait", "-S", "start", ";", "wait", "closed")

    lines = read_until(client, "%unlinked-window-close @1")
    assert output_in(lines).split("\r\n") == [*map(str, range(1, 200001)), ""]


def test_a_client_that_falls_too_far_behind_is_dropped_and_holds_nothing_up(box):
    box.tmux("new", "-d", FLOOD)
    client = attach(box)
    box.tmux("wait", "-S", "start", ";", "wait", "flooded")

    assert read_until(client, "%exit")[-1] == "%exit too far behind\n"
    assert client.wait() == 1


def test_with_pause_after_the_pane_is_paused_instead_and_can_be_continued(box):
    box.tmux("new", "-d", FLOOD)
    client = attach(box, "-f", "pause-after=1000")
    box.tmux("wait", "-S", "start", ";", "wait", "flooded", ";", "capture-pane")

    read_until(client, "%pause %0")
    say(client, "refresh-client -A '%0:continue' ; send-keys y")
    lines = read_until(client, "%extended-output")
    assert "%continue %0\n" in lines
    assert lines[-1].endswith(" : y\n")


def test_commands_sent_ahead_are_answered_in_order(box):
    box.tmux("new", "-d", "cat")
    commands = "".join(f"display -p {number}\n" for number in range(3000))

    lines = box.tmux("-C", "attach", input=commands).splitlines()

    assert [line for line in lines if not line.startswith("%")] == [*map(str, range(3000))]
    guards = [[line.split()[1:] for line in lines if line.startswith(word)] for word in ("%begin", "%end")]
    assert guards[0] == guards[1]
    assert len({number for _, number, _ in guards[0]}) == 3001


def test_a_crash_of_the_server_ends_the_client_and_keeps_the_session(box):
    box.tmux("new", "-d", "-s", "kept", "cat")
    client = attach(box)
    box.kill_server()

    assert client.stdout.read().splitlines()[-1].startswith("%exit")
    assert client.wait() == 1
    assert box.tmux("ls", "-F", "#S #{session_attached}") == "kept 0\n"


def test_a_terminal_is_told_when_control_mode_begins_and_ends(box):
    box.tmux("new", "-d", "cat")
    ours, theirs = os.openpty()
    with open(ours, "rb", 0) as terminal, open(theirs, "rb", 0):
        client = box.start("tmux", "-CC", "attach", ";", "detach", stdin=theirs, stdout=theirs)
        text = b""
        while not text.endswith(b"\x1b\\"):
            text += terminal.read(4096)
        assert client.wait() == 0
    assert text.startswith(b"\x1bP1000p%begin ")
    assert text.endswith(b"%exit\r\n\x1b\\")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("load-buffer missing", "No such file or directory"),
        ("load-buffer -", "Bad file descriptor"),
        ("load-buffer /dev/zero", "Larger than the limit of 64 MiB"),
    ],
)
def test_a_file_that_cannot_be_read_is_an_error_in_its_block(box, command, message):
    box.tmux("new", "-d", "cat")
    client = attach(box)
    say(client, command)
    assert read_until(client, "%error")[-2].startswith(message)
