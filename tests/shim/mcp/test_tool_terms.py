import asyncio
import re

from support.mcp_client import use, with_mcp

COMMAND_LINE_WORDS = re.compile(r"(?<![\w-])--[a-z]|`shimux |`type|`press|with -n\b")


def test_start_takes_a_command_line(box):
    async def scenario(client):
        piped = await use(client, "start", command="A='a b'; echo \"$A\" | tr a-z A-Z", wait_exit=True)
        assert piped["screen"] == "A B"
        first, second = [await use(client, "start", command=command) for command in ("cat -u", ["cat", "-u"])]
        assert first["id"] == second["id"]
        assert (await use(client, "start", command="missing x"))["error"]["code"] == "no_such_program"

    with_mcp(box, scenario)


def test_errors_and_descriptions_speak_of_tools_and_fields(box):
    async def scenario(client):
        said = [(await use(client, "capture", target="c"))["error"]["message"]]
        await use(client, "start", name="c", command="cat", env={"A": "1"})
        for tool, arguments in [
            ("capture", {"target": "zzz"}),
            ("wait", {"target": "c"}),
            ("wait", {"target": "c", "idle": True, "regex": True}),
            ("start", {"command": "cat", "env": {"A": "2"}}),
            ("send", {"target": "c", "text": "x", "wait_idle": True, "wait_exit": True}),
            ("exec", {"target": "c", "command": "true", "timeout": 0.1}),
            ("kill", {}),
            ("read", {"target": "c", "bogus": 1}),
        ]:
            said.append((await use(client, tool, **arguments))["error"]["message"])
        assert "follow" not in said[-1]
        assert "'--regex'" in (await use(client, "wait", target="c", pattern="--regex", timeout=0))["message"]
        for tool in (await client.list_tools()).tools:
            assert (tool.output_schema is None) == (tool.name == "screenshot")
            said += [tool.description, *(one["description"] for one in tool.input_schema["properties"].values())]
        assert [text for text in said if COMMAND_LINE_WORDS.search(text)] == []

    with_mcp(box, scenario)


def test_a_long_call_reports_progress(box):
    async def scenario(client):
        await use(client, "start", name="c", command="cat")
        reported = asyncio.Event()

        async def on_progress(*_):
            reported.set()

        arguments = {"target": "c", "exit": True, "timeout": 600}
        waiting = asyncio.create_task(client.call_tool("wait", arguments, progress_callback=on_progress))
        await reported.wait()
        await use(client, "send", target="c", keys=["ctrl+d"])
        assert (await waiting).structured_content["met"]

    with_mcp(box, scenario)


def test_with_own_sessions_kill_ended_leaves_the_others(box):
    box.shimux("run", "-n", "theirs", "--wait-exit", "--", "true")

    async def scenario(client):
        assert await use(client, "kill", ended=True) == {"killed": []}
        await use(client, "start", name="mine", command="true", wait_exit=True)
        assert await use(client, "kill", ended=True) == {"killed": ["mine"]}

    with_mcp(box, scenario, "--own-sessions")
    assert box.shimux("ls", "-q") == "theirs\n"


def test_send_passes_on_how_to_type(box):
    async def scenario(client):
        await use(client, "start", name="c", command=r"stty raw -echo; printf '\033[?2004hup'; cat -v", wait_for="up")
        assert "[200~a" in (await use(client, "send", target="c", text="a", paste=True, wait_idle=True))["screen"]
        assert "[200~b" not in (await use(client, "send", target="c", text="b\n", as_keys=True))["screen"]

    with_mcp(box, scenario)
