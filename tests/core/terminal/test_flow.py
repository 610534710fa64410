"""Input and output in bulk."""

import hashlib
import sys

import psutil
import pytest

from shimux_core.base import platform
from shimux_core.screen import engine_name
from support import faults
from support.family import keeper_of, server_of, until

fast_engine = pytest.mark.skipif(engine_name() == "pyte", reason="too much output for the portable engine")


def run_python(box, name, program):
    program = f"import os, signal, sys, tty; tty.setraw(0); os.write(1, b'ready\\r\\n')\n{program}"
    box.shimux("run", "-d", "-n", name, "--wait-for", "ready", "--", sys.executable, "-c", program)


@fast_engine
def test_a_megabyte_comes_back_in_order_from_a_program_that_echoes_it(box):
    text = "".join(f"{number:09} " for number in range(100_000)) + "END"
    run_python(box, "s", "os.execvp('cat', ['cat'])")
    box.shimux("send", "s", "--stdin", input=text)
    until(lambda: "END" in box.shimux("capture", "s"))
    assert box.shimux("read", "s", "--all", "--raw") == "ready\r\n" + text


def test_input_that_is_never_read_ends_at_the_deadline_and_the_rest_is_withdrawn(box):
    program = """if True:
        open('fifo').read()
        data = b''
        while not data.endswith(b'!'):
            data += os.read(0, 65536)
        print('got', len(data) - 1, 'bytes')
    """
    box.run("mkfifo", "fifo")
    run_python(box, "s", program)
    refused = box.run("shimux", "--json", "send", "s", "--stdin", "--timeout", "300ms", input="x" * 262_144)
    assert refused.returncode != 0
    (box.work / "fifo").write_text("")
    count = int(box.shimux("send", "s", "!", "--wait-for", " bytes").split()[-2])
    assert 0 < count < 262_144 and str(count) in refused.stdout


def test_queued_input_outlives_the_server_and_arrives_once(box):
    text = "".join(f"{number:09} " for number in range(30_000))
    program = (
        f"open('fifo').read(); import hashlib; print(hashlib.md5(sys.stdin.buffer.read({len(text) + 1})).hexdigest())"
    )
    box.run("mkfifo", "fifo")
    run_python(box, "s", program)
    box.tmux("load-buffer", "-", ";", "paste-buffer", "-t", "s", input=text)
    box.kill_server()
    box.tmux("send-keys", "-t", "s", "!")
    (box.work / "fifo").write_text("")
    assert hashlib.md5(f"{text}!".encode()).hexdigest() in box.json("wait", "s", "--exit")["screen"]


def test_a_line_that_the_kernel_would_cut_is_refused_whole(box):
    box.shimux("run", "-d", "-n", "s", "--", "wc", "-c")
    assert box.json("send", "s", "x" * 5000, "Enter")["error"]["code"] == "line_too_long"
    box.tmux("set-buffer", "short\n" + "x" * 5000)
    until(lambda: psutil.Process(box.json("ls")[0]["pid"]).status() == psutil.STATUS_SLEEPING)
    for command in [("send-keys", "x" * 5000, "Enter"), *[("paste-buffer",)] * platform.HAS_TTY_READ_LOCK]:
        done = box.run("tmux", *command)
        assert done.returncode == 1 and "a line of 5000 bytes cannot be sent" in done.stderr
    assert box.shimux("send", "s", "C-d", "--wait-exit").split() == ["0"]


@pytest.mark.skipif(not platform.HAS_TTY_READ_LOCK, reason="elsewhere the refusal takes 5 s")
def test_a_line_that_grows_too_long_over_several_calls_is_refused(box):
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", "stty -echo; wc -c")
    box.tmux("send-keys", "-t", "s", "x" * 3000)
    assert "a line of 6000 bytes cannot be sent" in box.run("tmux", "send-keys", "-t", "s", "x" * 3000).stderr
    assert box.shimux("send", "s", "Enter", "C-d", "--wait-exit").split()[-1] == "3001"


def test_a_long_line_may_be_typed_ahead_for_a_program_that_will_take_it(box):
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", "tmux wait go; stty raw -echo; head -c 5006 | wc -c")
    box.tmux("send-keys", "-t", "s", "short", "Enter", ";", "wait", "-S", "go", ";", "send", "-t", "s", "x" * 5000)
    box.shimux("wait", "s", "5006")


def test_other_panes_are_served_and_ctrl_c_works_while_one_floods(box):
    box.shimux("run", "-d", "-n", "flood", "--", "yes")
    box.shimux("run", "-d", "-n", "calm", "--", "sh", "-c", "while read line; do echo got $line; done")
    for number in range(5):
        box.shimux("send", "calm", number, "Enter", "--wait-for", f"got {number}")
    box.shimux("send", "flood", "C-c")
    assert box.json("wait", "flood", "--exit")["exit_code"] == 130


@fast_engine
def test_memory_stays_flat_and_a_crash_is_survived_after_the_ring_has_wrapped(box):
    program = """if True:
        while size := os.read(0, 1):
            for _ in range(10):
                sys.stdout.buffer.write((b'x' * 98 + b'\\r\\n') * 20_000)
            print('done', size.decode(), end='', flush=True)
    """
    run_python(box, "s", program)
    keeper = keeper_of(box)
    sizes = []
    for turn in "123":
        box.shimux("send", "s", turn)
        until(lambda: f"done {turn}" in box.shimux("capture", "s"))  # noqa: B023
        sizes.append(keeper.memory_info().rss + server_of(keeper).memory_info().rss)
    assert sizes[2] < sizes[0] * 1.5
    before = box.shimux("capture", "s", "--all")
    box.kill_server()
    assert box.shimux("capture", "s", "--all") == before


@fast_engine
def test_random_bytes_leave_the_server_up(box):
    faults.print_random_bytes(box, megabytes=5, seed=1)


def test_a_program_that_asks_without_reading_the_answers_harms_nobody(box):
    run_python(box, "s", "os.write(1, b'\\x1b[6n' * 30_000); print('asked', flush=True); signal.pause()")
    box.shimux("wait", "s", "asked")
    box.shimux("kill", "s")
