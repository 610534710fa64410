import asyncio
import gc
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import shimux

pytestmark = pytest.mark.usefixtures("inside")
PYTHON = [sys.executable, "-q"]


def test_a_repl_from_start_to_exit(inside):
    with shimux.launch(PYTHON, cols=40, rows=10, env={"ANSWER": "6"}, cwd=inside.home) as t:
        t.wait_for(">>>")
        t.type("import os; print(int(os.environ['ANSWER']) * 7, os.getcwd(), *os.get_terminal_size())", enter=True)
        assert t.wait_for(re.compile(r"^\d+ /TMP", re.IGNORECASE)).matched_line == f"42 {inside.home} 40 10"
        t.wait_for(">>>")
        assert t.text().endswith(">>>")
        assert "42" in t.read()
        assert t.read() == ""
        assert t.screenshot().startswith(b"\x89PNG")
        assert t.screenshot("shot.svg") == (inside.work / "shot.svg").read_bytes()
        t.type("exit(3)", enter=True)
        assert t.wait_exit() == 3
    assert inside.json("ls") == []


def test_a_wait_that_is_not_met_raises_with_the_screen():
    with shimux.launch(["sh", "-c", "echo on screen; read x; exit 5"]) as t:
        t.wait_for("on screen")
        with pytest.raises(TimeoutError, match="on screen") as caught:
            t.wait_for("never", timeout=0.05)
        assert caught.value.screen == "on screen"
        with pytest.raises(shimux.WaitError) as caught:
            t.press("enter", wait_for="never")
        assert (caught.value.code, caught.value.exit_code) == ("exited", 5)


def test_any_exception_in_the_block_carries_the_screen_and_ends_the_program():
    with pytest.raises(ZeroDivisionError) as caught, shimux.launch(["sh", "-c", "echo last words; cat"]) as t:
        t.wait_for("last words")
        pid = t.status().pid
        _ = 1 / 0
    assert "last words" in caught.value.__notes__[0]
    assert not psutil.pid_exists(pid)


def test_each_launch_is_its_own_session_with_the_environment_of_that_moment(monkeypatch):
    with shimux.Client() as client, client.launch() as first:
        monkeypatch.setenv("LATER", "yes")
        with client.launch() as second:
            assert [t.exec("echo [$LATER]").output for t in (first, second)] == ["[]\n", "[yes]\n"]
            assert first.exec("false").exit_code == 1


def test_connect_leaves_the_session_and_follows_a_rename(inside):
    inside.tmux("new", "-d", "-s", "theirs", "cat")
    with shimux.connect("thei") as t:
        inside.shimux("rename", "theirs", "renamed")
        t.send("hello", "Enter", wait_for="hello")
    assert inside.shimux("ls", "-q") == "renamed\n"
    with pytest.raises(shimux.ShimuxError) as caught:
        shimux.connect("missing")
    assert caught.value.code == "not_found"


def test_bad_arguments_are_refused_before_anything_starts():
    with pytest.raises(shimux.ShimuxError, match="as a list"):
        shimux.launch("python3 -q")
    with pytest.raises(TypeError, match="colums"):
        shimux.launch(["cat"], colums=3)
    with pytest.raises(shimux.ShimuxError, match="no such program"):
        shimux.launch(["no-such-program"])


def test_calls_share_one_connection_and_outlive_the_server(inside):
    with shimux.launch(["cat"]) as t, ThreadPoolExecutor() as threads:
        gc.collect()
        descriptors = psutil.Process().num_fds()
        for _ in range(20):
            t.text()
        assert psutil.Process().num_fds() == descriptors
        waiter = threads.submit(t.wait_for, "after", screen=True)
        inside.kill_server()
        t.type("after", enter=True)
        assert waiter.result().met


def test_follow_hands_over_everything():
    pages = []
    with shimux.launch(["seq", "30000"]) as t:
        t.follow(pages.append)
    assert "".join(page.text for page in pages).split() == [str(number) for number in range(1, 30001)]


def test_asyncio_waits_run_together_and_can_be_cancelled():
    async def main():
        async with shimux.AsyncClient() as client, await client.launch(["cat"]) as t:
            doomed, hopeful = (asyncio.create_task(t.wait_for(text, screen=True)) for text in ("never", "hello"))
            await t.type("hello", enter=True)
            assert (await hopeful).met
            doomed.cancel()
            with pytest.raises(asyncio.CancelledError):
                await doomed
            assert [session.state for session in await client.ls()] == ["running"]
            assert (await t.screenshot()).startswith(b"\x89PNG")

    asyncio.run(main())


def test_importing_the_package_loads_nothing_else(inside):
    probe = "import sys; before = set(sys.modules); import shimux; print(set(sys.modules) - before)"
    assert inside.run(sys.executable, "-c", probe).stdout == "{'shimux'}\n"
