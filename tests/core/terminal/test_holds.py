import hashlib
import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from shimux_core.base.limits import JOURNAL_BYTES, MIB
from support import faulty_server
from support.family import until

LINES = 2 * JOURNAL_BYTES // 1000
FLOOD = f"stty -opost; tmux wait go; seq -f %0999.0f {LINES}; touch printed"


def follow_flood(box, *start):
    box.run(*start, "sh", "-c", f"echo ready; {FLOOD}", check=True)
    reader = box.start("shimux", "read", "flood", "--follow", "--raw", encoding=None, errors=None)
    assert reader.stdout.readline().strip() == b"ready"
    box.tmux("wait", "-S", "go")
    until(lambda: box.json("mark", "flood")["cursor"] >= JOURNAL_BYTES - 3 * MIB)
    return reader


def assert_gets_everything(reader):
    expected = subprocess.run(["seq", "-f", "%0999.0f", str(LINES)], capture_output=True).stdout
    got = reader.stdout.read()
    assert (len(got), hashlib.md5(got).digest()) == (len(expected), hashlib.md5(expected).digest())
    assert (reader.wait(), reader.stderr.read()) == (0, b"")


@pytest.mark.parametrize("start", [("shimux", "run", "-d", "-n", "flood", "--"), ("tmux", "new", "-d", "-s", "flood")])
def test_a_slow_follower_gets_everything_across_a_crash_and_a_restart(box, start):
    reader = follow_flood(box, *start)
    box.kill_server()
    box.shimux("server", "restart")
    assert not (box.work / "printed").exists()
    assert_gets_everything(reader)


def test_a_keeper_of_the_last_release_waits_for_a_follower_too(box, released, current_wheel):
    box.shimux("run", "-d", "-n", "first", "--", "cat")
    released.install(current_wheel)
    reader = follow_flood(box, "shimux", "run", "-d", "-n", "flood", "--")
    box.kill_server()
    assert_gets_everything(reader)


def test_a_follower_that_has_stopped_is_failed_and_the_program_goes_on(box):
    (box.home / "impatient").touch()
    faulty_server.start(box)
    reader = follow_flood(box, "shimux", "run", "-d", "-n", "flood", "--")
    box.shimux("wait", "flood", "--exit")
    _, error = reader.communicate()
    assert reader.returncode == 1 and b"the reader took nothing" in error


def test_the_time_for_a_reader_to_come_back_does_not_begin_anew_with_each_server(box):
    faulty_server.start(box)
    reader = follow_flood(box, "shimux", "run", "-d", "-n", "flood", "--")
    reader.send_signal(signal.SIGSTOP)
    box.kill_server()
    reader.kill()
    reader.communicate()
    box.shimux("ping")
    assert not (box.work / "printed").exists()
    (box.home / "late").touch()
    box.kill_server()
    box.shimux("wait", "flood", "--exit", "--timeout", "40s")


@pytest.mark.parametrize("is_killed", [False, True])
def test_exec_as_json_comes_in_parts_that_make_one_answer(box, is_killed):
    box.shimux("new", "-n", "s")
    line = 'é":"\\' + "x" * 993
    caller = box.start("shimux", "--json", "exec", "s", f"yes '{line}' | head -n 2500; tmux wait go; printf end")
    start = caller.stdout.read(MIB // 2)
    box.kill_server()
    box.shimux("kill", "s") if is_killed else box.tmux("wait", "-S", "go")
    answer = json.loads(start + caller.stdout.read())
    whole = f"{line}\n" * 2500 + "end"
    if is_killed:
        assert caller.wait() != 0 and answer["output"][:MIB] == whole[:MIB]
    else:
        assert (caller.wait(), answer["exit_code"], answer["output"] == whole) == (0, 0, True)


def test_tmux_commands_wait_for_a_caller_that_is_far_behind(box):
    (box.work / "large").write_bytes(b"x" * 20 * MIB)
    box.tmux("new", "-d", "cat", ";", "load-buffer", "large")
    assert int(box.run("sh", "-c", "tmux" + r" show-buffer \;" * 6 + " | wc -c").stdout) == 120 * MIB


def test_parallel_reads_on_one_reader_share_the_lines(box):
    box.shimux("run", "-d", "-n", "s", "--wait-exit", "--", "seq", "200000")
    with ThreadPoolExecutor(6) as pool:
        pages = list(pool.map(lambda _: box.shimux("read", "s", "--reader", "r", "--limit", "40000"), range(6)))
    assert sorted(int(line) for page in pages for line in page.split()) == list(range(1, 200001))


def test_followers_share_a_named_reader_and_are_otherwise_each_given_all(box):
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", "tmux wait go; seq 100000")
    with ThreadPoolExecutor(4) as pool:
        shared = [pool.submit(box.shimux, "read", "s", "-f", "--reader", "r", "--raw") for _ in range(2)]
        own = [pool.submit(box.shimux, "read", "s", "-f", "--all") for _ in range(2)]
        box.tmux("wait", "-S", "go")
    whole = box.shimux("read", "s", "--all", "--raw")
    assert sorted("".join(one.result() for one in shared)) == sorted(whole)
    assert [one.result().split() for one in own] == [whole.split()] * 2


@pytest.mark.parametrize("form", [[], ["--timestamps"]])
def test_followers_share_a_reader_across_a_crash(box, form):
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", "echo 0; tmux wait go; seq -f %099.0f 9000")
    stuck = box.start("shimux", "read", "s", "-f", "--reader", "r", *form)
    first = stuck.stdout.readline()
    stuck.send_signal(signal.SIGSTOP)
    box.tmux("wait", "-S", "go")
    box.shimux("wait", "s", "--exit")
    box.kill_server()
    other = box.shimux("read", "s", "-f", "--reader", "r", *form)
    stuck.send_signal(signal.SIGCONT)
    lines = (first + stuck.stdout.read() + other).splitlines()
    assert sorted(int(line.split()[-1]) for line in lines) == list(range(9001))


def test_a_page_that_a_dying_server_did_not_store_goes_to_one_read(box):
    faulty_server.start(box)
    box.shimux("run", "-d", "-n", "s", "--wait-exit", "--", "echo", "once")
    server = psutil.Process(box.json("status")["server_pid"])
    (box.home / "unstored").write_text("reader:r")
    server.suspend()
    late = box.start("shimux", "read", "s", "--reader", "r")
    client = psutil.Process(late.pid)
    until(lambda: client.net_connections("unix") and client.status() == psutil.STATUS_SLEEPING)
    client.suspend()
    server.resume()
    server.wait(30)
    other = box.shimux("read", "s", "--reader", "r")
    client.resume()
    assert (other, late.stdout.read()) == ("once\n", "")
