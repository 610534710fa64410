"""Control mode with clients that are slow, or ask for a size. The conformance cases have the rest."""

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


def test_the_program_waits_for_a_slow_client_which_gets_everything(box):
    size = JOURNAL_BYTES + (1 << 20)
    box.tmux("new", "-d", f"tmux wait start; yes $(printf %0199d 1) | head -c {size}; echo end; cat")
    client = attach(box)
    box.tmux("wait", "-S", "start")
    box.shimux("wait", "0", "--idle")

    lines = []
    while not output_in(lines[-3:]).endswith("end\r\n"):
        lines += read_until(client, "%output")[-1:]
    assert len("".join(line[len("%output %0 ") : -1] for line in lines).replace("\\015\\012", "\n")) == size + 4


def test_a_client_that_takes_none_of_its_notifications_is_dropped(box):
    box.tmux("new", "-d", "cat")
    client = attach(box)
    name = box.tmux("list-clients", "-F", "#{client_name}").strip()
    message = f"display -l -c {name} {'x' * (1 << 20)}\n"
    (box.work / "messages").write_text(message * 3)
    while box.tmux("list-clients"):
        box.run("tmux", "source", "messages")

    assert read_until(client, "%exit")[-1] == "%exit too far behind\n"
    assert client.wait() == 1


def test_a_pane_that_its_only_client_has_switched_off_is_not_read(box):
    box.tmux("new", "-d", "tmux wait start; echo later; tmux wait -S printed; cat")
    client = attach(box)
    say(client, "refresh-client -A '%0:off'")
    read_until(client, "%end")
    assert "later" not in box.tmux("wait", "-S", "start", ";", "wait", "printed", ";", "capture-pane", "-p")
    say(client, "refresh-client -A '%0:on'")
    assert output_in(read_until(client, "%output")).startswith("later")


def test_a_new_session_has_the_size_that_is_asked_for(box):
    size = "display -p 'size #{window_width}x#{window_height}'\n"
    assert "size 132x43\n" in box.tmux("-C", "new", "-x", "132", "-y", "43", "cat", input=size)


def test_with_pause_after_the_pane_is_paused_instead_and_can_be_continued(box):
    box.tmux("new", "-d", FLOOD)
    client = attach(box, "-f", "pause-after=1")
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
def test_a_file_that_cannot_be_read_is_reported_after_its_block_and_the_line_goes_on(box, command, message):
    box.tmux("new", "-d", "cat")
    client = attach(box)
    say(client, f"{command} ; display -p next")
    lines = read_until(client, "next")
    assert lines[1].startswith("%end") and lines[2].startswith(message)
