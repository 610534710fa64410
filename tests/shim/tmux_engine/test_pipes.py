"""pipe-pane loses nothing, whatever its command or the server does."""

import os
import random

from shimux_core.base.limits import JOURNAL_BYTES
from support.control_client import ControlClient, output_in

FAULTS = int(os.environ.get("SHIMUX_FAULTS", 4))


def numbers(first, last):
    return "".join(f"{number}\r\n" for number in range(first, last + 1)).encode()


def test_a_pipe_outlives_the_server(box):
    program = "tmux wait one; seq 1 5; tmux wait two; seq 6 10"
    consumer = "head -n 5 >log; tmux wait -S half; cat >>log; tmux wait -S all"
    box.tmux("new", "-d", "cat", ";", "neww", program, ";", "pipe-pane", consumer)
    box.tmux("wait", "-S", "one", ";", "wait", "half")
    box.kill_server()
    assert box.tmux("display", "-p", "#{pane_pipe}") == "1\n"
    box.tmux("wait", "-S", "two", ";", "wait", "all")
    assert (box.work / "log").read_bytes() == numbers(1, 10)


def test_a_slow_command_gets_everything_after_the_server_has_ended(box):
    box.run("mkfifo", "go", "result")
    box.tmux("new", "-d", "seq 100000", ";", "pipe-pane", "cat go; cat >result")
    box.run("shimux", "wait", "0", "--exit")
    box.run("tmux", "kill-server")
    (box.work / "go").write_text("")
    assert (box.work / "result").read_bytes() == numbers(1, 100000)


def test_a_command_that_falls_far_behind_gets_everything(box):
    size = JOURNAL_BYTES * 3 // 2
    program = f"tmux wait start; head -c {size} /dev/zero"
    box.tmux(
        "new", "-d", "cat", ";", "neww", program, ";", "pipe-pane", "tmux wait go; wc -c >count; tmux wait -S done"
    )
    box.tmux("wait", "-S", "start")
    box.shimux("wait", "%1", "--idle")
    box.tmux("wait", "-S", "go", ";", "wait", "done")
    assert int((box.work / "count").read_text()) == size


def assert_counts_up(path):
    lines = path.read_bytes().split(b"\r\n")[:-1]
    assert lines and lines == [b"%d" % number for number in range(1, len(lines) + 1)]


def test_output_comes_exactly_once_while_servers_come_and_go(box):
    consumer = "dd bs=1 count=1 >/dev/null; tmux wait -S flowing; cat >log; tmux wait -S closed"
    box.tmux("new", "-d", "tmux wait start; printf x; seq 1000000000", ";", "pipe-pane", consumer)
    box.tmux("wait", "-S", "start", ";", "wait", "flowing")
    chance = random.Random(1)
    for _ in range(FAULTS):
        box.kill_server() if chance.random() < 0.6 else box.shimux("server", "restart")
    box.tmux("pipe-pane", ";", "send-keys", "C-s", ";", "wait", "closed")
    assert_counts_up(box.work / "log")


def test_input_comes_exactly_once_while_servers_come_and_go(box):
    box.tmux(
        "new", "-d", "stty raw -echo; tmux wait -S raw; sed /end/q >log; tmux wait -S done; cat", ";", "wait", "raw"
    )
    lines = "n=0; until [ -e stop ]; do seq $((n + 1)) $((n += 200)); done; echo end"
    box.tmux("pipe-pane", "-I", lines)
    for _ in range(FAULTS):
        box.kill_server()
    (box.work / "stop").touch()
    box.tmux("wait", "done")
    *numbers, _ = (box.work / "log").read_text().split()
    assert numbers and numbers == [*map(str, range(1, len(numbers) + 1))]


def test_kill_server_leaves_the_command_all_that_was_printed(box):
    box.run("mkfifo", "go", "result")
    box.tmux("new", "-d", "tmux wait start; seq 100000; cat", ";", "pipe-pane", "cat go; cat >result")
    box.tmux("wait", "-S", "start")
    box.shimux("wait", "0", "100000")
    box.tmux("kill-server")
    (box.work / "go").write_text("")
    assert (box.work / "result").read_bytes().rstrip() == numbers(1, 100000).rstrip()


def test_a_pipe_of_the_last_release_carries_on_and_so_does_a_control_client_on_its_keeper(box, released, current_wheel):
    program = "tmux wait one; seq 1 5; tmux wait two; seq 6 10"
    consumer = "head -n 5 >log; tmux wait -S half; cat >>log; tmux wait -S all"
    box.tmux("new", "-d", "cat", ";", "neww", program, ";", "pipe-pane", consumer)
    box.tmux("wait", "-S", "one", ";", "wait", "half")
    released.install(current_wheel)
    client = ControlClient(box, "attach")
    box.kill_server()
    client.ask("has-session")  # It is told of the window's end only once it is back.
    box.tmux("wait", "-S", "two", ";", "wait", "all")
    assert output_in(client.read_until("%unlinked-window-close")).encode() == numbers(6, 10)
    assert (box.work / "log").read_bytes() == numbers(1, 10)


def test_a_closed_pipe_has_all_that_was_printed_before(box):
    rounds = 'for n in 1 2 3; do tmux pipe-pane "cat >log$n; tmux wait -S $n"; seq 60000; tmux pipe-pane; done'
    box.tmux("new", "-d", f"{rounds}; cat")
    box.tmux("wait", "1", ";", "wait", "2", ";", "wait", "3")
    assert [(box.work / f"log{n}").read_bytes() == numbers(1, 60000) for n in (1, 2, 3)] == [True] * 3


def test_a_new_pipe_has_nothing_that_was_printed_before(box):
    rounds = 'for n in 1 2 3; do seq 90000; tmux pipe-pane "cat >log$n; tmux wait -S $n"; echo $n; tmux pipe-pane; done'
    box.tmux("new", "-d", f"{rounds}; cat")
    box.tmux("wait", "1", ";", "wait", "2", ";", "wait", "3")
    assert [(box.work / f"log{n}").read_bytes()[:20] for n in (1, 2, 3)] == [numbers(n, n) for n in (1, 2, 3)]


def test_a_mark_of_exec_is_left_out_where_the_screen_takes_it_in_two_parts(box):
    mark = b"\x1b]133;D;0;shimux=abc.1;guest=1\a"
    # One write, in which the mark lies across the end of the screen's first chunk.
    (box.work / "marks").write_bytes(b"." * 240 + mark + b"end")
    box.tmux("new", "-d", "cat marks; tmux pipe-pane; cat", ";", "pipe-pane", "cat >log; tmux wait -S done")
    box.tmux("wait", "done")
    assert (box.work / "log").read_bytes() == b"." * 240 + b"end"
