import asyncio
import base64
import json
import sys

import pytest

from support.mcp_client import use, with_mcp


def test_python_from_start_to_exit_status_in_three_calls(box):
    async def scenario(client):
        started = await use(client, "start", command=[sys.executable, "-q"], wait_for=">>>")
        answer = await client.call_tool(
            "send", {"target": started["name"], "text": "6*7", "enter": True, "wait_for": "42"}
        )
        ended = await use(client, "send", target=started["name"], text="exit(3)", keys=["enter"], wait_exit=True)
        return answer, ended

    answer, ended = with_mcp(box, scenario)
    assert "--- screen ---\n>>> 6*7\n42" in answer.content[0].text
    assert (ended["outcome"], ended["exit_code"]) == ("exited", 3)


def test_waits_run_together_time_out_normally_and_can_be_cancelled(box):
    async def scenario(client):
        await use(client, "start", name="c", command=["cat"])
        doomed, hopeful = (
            asyncio.create_task(use(client, "wait", target="c", pattern=text, screen=True)) for text in ("never", "hi")
        )
        late = await client.call_tool("wait", {"target": "c", "pattern": "never", "timeout": 0.05})
        assert (late.is_error, late.structured_content["met"]) == (False, False)
        assert "hi" in (await use(client, "send", target="c", text="hi"))["screen"]
        assert (await hopeful)["met"]
        doomed.cancel()
        with pytest.raises(asyncio.CancelledError):
            await doomed
        assert (await use(client, "send", target="c", text="!", enter=True, wait_for="hi!"))["met"]

    with_mcp(box, scenario)
    assert box.json("ls")[0]["state"] == "running"


def test_large_output_is_clipped_and_can_be_paged_and_pictures_are_images(box):
    async def scenario(client):
        await use(client, "start", name="sh")
        done = await use(client, "exec", target="sh", command=r"seq 20000; printf '\377\n'")
        assert (done["clipped"], len(done["output"]) < 21_000) == (True, True)
        assert f"cursor={done['cursor']}" in done["output"]
        text, page = "", {"more": True, "next_cursor": done["cursor"]}
        while page["more"]:
            page = await use(client, "read", target="sh", cursor=page["next_cursor"])
            text += page["text"]
        assert text.split()[:20000] == [str(number) for number in range(1, 20001)]
        [image] = (await client.call_tool("screenshot", {"target": "sh"})).content
        assert (image.mime_type, base64.b64decode(image.data)[:4]) == ("image/png", b"\x89PNG")
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert (hints["capture"].read_only_hint, hints["capture"].destructive_hint) == (True, False)
        assert (hints["kill"].read_only_hint, hints["kill"].destructive_hint) == (False, True)

    with_mcp(box, scenario)


def test_read_only_lists_and_allows_only_reading(box):
    box.shimux("run", "-n", "s", "--wait-for", "hello", "--", "sh", "-c", "echo hello; cat")

    async def scenario(client):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {"wait", "capture", "read", "screenshot", "ls", "describe", "call"}
        assert (await use(client, "capture", target="s"))["text"] == "hello"
        assert "kill" not in await use(client, "describe")
        assert "error" in await use(client, "send", target="s", text="x")
        for operation, arguments in [
            ("kill", {"targets": ["s"]}),
            ("api.call", {"operation": "server.stop"}),
            ("screenshot", {"target": "s", "output": "written.png"}),
        ]:
            assert (await use(client, "call", operation=operation, input=arguments))["error"]["code"] == "forbidden"
        for reader in ({}, {"reader": "theirs"}):
            reads = [await use(client, "call", operation="read", input={"target": "s", **reader}) for _ in range(2)]
            assert [one["text"] for one in reads] == ["hello\n", ""]
            await use(client, "call", operation="wait", input={"target": "s", "text": "hel", "next": True, **reader})

    with_mcp(box, scenario, "--read-only")
    for reader in ([], ["--reader", "theirs"]):
        assert box.shimux("read", "s", *reader) == "hello\n"
        box.shimux("wait", "s", "hel", "--next", *reader)
    assert box.shimux("capture", "s") == "hello\n"


def test_own_sessions_hides_and_guards_the_others(box):
    theirs = box.json("run", "-n", "theirs", "--", "cat")

    async def scenario(client):
        mine = await use(client, "start", command=["cat"])
        assert [one["id"] for one in (await use(client, "ls"))["result"]] == [mine["id"]]
        assert [one["id"] for one in (await use(client, "call", operation="status"))["sessions"]] == [mine["id"]]
        for target in ("theirs", "th", "thiers", theirs["id"], theirs["pane"]):
            refused = (await use(client, "capture", target=target))["error"]
            assert (refused["code"], "'theirs'" in refused["message"]) == ("not_found", target == "theirs")
        assert "error" in await use(client, "kill", targets=[mine["name"], "theirs"])
        assert "error" in await use(client, "start", name="theirs", command=["cat"])
        assert (await use(client, "call", operation="server.stop"))["error"]["code"] == "forbidden"
        assert await use(client, "kill", targets=[mine["name"]]) == {"killed": [mine["name"]]}

    with_mcp(box, scenario, "--own-sessions")
    assert box.shimux("ls", "-q") == "theirs\n"


def test_one_tool_call_from_a_shell(box):
    for bad in ("{", "[]", '{"bogus": 1}'):
        assert box.run("shimux", "mcp", "start", bad).returncode == 2
    assert box.run("shimux", "mcp", "bogus").returncode == 2
    assert not box.socket.exists()
    started = box.shimux("mcp", "start", "-", input='{"command": ["echo", "hi"], "wait_exit": true}')
    assert json.loads(started)["screen"] == "hi"
