"""pipe-pane loses nothing, whatever its command or the server does."""

from shimux_core.base.limits import JOURNAL_BYTES

BACKLOG_BYTES = JOURNAL_BYTES // 2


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
    size = 3 * BACKLOG_BYTES
    program = (
        f"tmux wait start; head -c {BACKLOG_BYTES} /dev/zero; tmux wait -S go; head -c {size - BACKLOG_BYTES} /dev/zero"
    )
    box.tmux(
        "new", "-d", "cat", ";", "neww", program, ";", "pipe-pane", "tmux wait go; wc -c >count; tmux wait -S done"
    )
    box.tmux("wait", "-S", "start", ";", "wait", "done")
    assert int((box.work / "count").read_text()) == size
