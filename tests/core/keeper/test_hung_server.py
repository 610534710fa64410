import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import shimux
from shimux.api.caller import AsyncioCaller
from shimux.mcp.access import Access
from shimux.mcp.tools import Toolbox
from shimux_core.base.errors import ShimuxError
from support import faulty_server
from support.family import is_alive, keeper_of, server_of, wait_gone

WITHOUT_LAUNCHER = [sys.executable, "-c", "import sys; sys.argv[0] = 'shimux'; from shimux.entry import main; main()"]


def hang(box):
    box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", "cat > typed")
    keeper = keeper_of(box)
    server = server_of(keeper)
    server.suspend()
    return keeper, server


def typed(box):
    box.shimux("send", "s", "last", "Enter", "C-d", "--wait-exit")
    return (box.work / "typed").read_text()


def test_every_caller_gives_up_at_its_timeout_and_the_keeper_then_replaces_the_server(inside):
    box = inside
    box.shimux("run", "-d", "-n", "first", "--", "cat")
    locator = shimux.Client().connect("first").locate("absent")
    toolbox = Toolbox(Access(AsyncioCaller(str(box.socket)), read_only=False, own_sessions=True), reader="mcp")
    _, server = hang(box)
    send = ("send", "s", "late", "Enter", "--timeout", "1s")

    def library(call):
        with pytest.raises(ShimuxError, match="nothing was done") as raised:
            call()
        return raised.value.code

    request = {"target": "s", "args": ["late", "Enter"], "timeout": 1}
    tool = {"target": "s", "text": "late", "enter": True, "timeout": 1}
    large = {f"LARGE{number}": "x" * 100_000 for number in range(4)}
    with ThreadPoolExecutor(10) as pool:
        commands = [pool.submit(box.run, *program, *send) for program in (["shimux"], WITHOUT_LAUNCHER)]
        commands += [pool.submit(box.run, *program, *send, env=large) for program in (["shimux"], WITHOUT_LAUNCHER)]
        commands += [pool.submit(box.run, "shimux", "api", "call", "send", json.dumps(request))]
        calls = [
            pool.submit(library, lambda: shimux.Client().send(**request)),
            pool.submit(library, lambda: asyncio.run(shimux.AsyncClient().send(**request))),
            pool.submit(library, lambda: locator.click(timeout=1)),
            pool.submit(library, lambda: asyncio.run(toolbox.call("send", tool))),
        ]
    assert [(one.result().returncode, "nothing was done" in one.result().stderr) for one in commands] == [
        (124, True)
    ] * 5
    assert [one.result() for one in calls] == ["timeout"] * 4
    assert typed(box) == "last\n"
    assert not is_alive(server) and "has not run" in box.shimux("server", "log")


def test_log_doctor_and_restart_work_while_the_server_hangs(box):
    box.shimux("run", "-d", "-n", "first", "--", "cat")
    box.kill_server()
    _, server = hang(box)
    with ThreadPoolExecutor() as pool:
        log, doctor = pool.submit(box.shimux, "server", "log"), pool.submit(box.run, "shimux", "doctor")
    assert "killed by signal 9" in log.result()
    assert "does not answer" in doctor.result().stdout or not is_alive(server)
    box.shimux("server", "restart")
    assert not is_alive(server) and typed(box) == "last\n"
    assert sorted(path.name for path in Path(box.socket).parent.iterdir()) == ["default", "default.lock"]


def test_stop_ends_a_hung_server_under_the_keeper_of_the_last_release(box, released, current_wheel):
    box.shimux("run", "-d", "-n", "first", "--", "cat")
    released.install(current_wheel)
    keeper, server = hang(box)
    programs = keeper.children()
    box.shimux("server", "stop")
    wait_gone(keeper, server, *programs)


def test_a_server_that_spins_is_replaced_and_the_log_says_where(box):
    (box.home / "spin").touch()
    faulty_server.start(box)
    server = server_of(keeper_of(box))
    box.run("shimux", "send", "first", "SPIN")
    wait_gone(server)
    log = box.shimux("server", "log")
    assert "computed for too long" in log and "in feed" in log
    assert "SPIN" in box.shimux("capture", "first")


def test_log_and_stop_work_when_no_server_can_start(box):
    faulty_server.start(box)
    keeper = keeper_of(box)
    (box.home / "broken").touch()
    box.kill_server()
    assert "this server is broken" in box.shimux("server", "log")
    box.shimux("server", "stop")
    wait_gone(keeper)
