"""What a record gives away, and what a person sees before anything comes back."""

from support.mcp_client import use, with_mcp
from support.person import Person
from support.reboots import await_record, reboot, recorded


def test_a_generated_name_holds_no_part_of_a_secret(box):
    (program := box.bin / "mysql").write_text("#!/bin/sh\nexec cat\n")
    program.chmod(0o755)
    box.shimux("run", "-d", "--", "mysql", "-pzqzqzqzq")
    for last in "ab":
        box.shimux("run", "-d", "--", "mysql", "--token", "zq" * 40 + last)
    reboot(box, "keeper first")
    assert len(box.json("restore", "--list")["sessions"]) == 3
    assert "zq" not in recorded(box)


def test_an_agent_whose_options_are_filled_in_or_left_out_waits_for_enter(box):
    (program := box.bin / "helper").write_text('#!/bin/sh\necho "got $*"\nexec cat\n')
    program.chmod(0o755)
    (config := box.home / ".config/shimux/config.toml").parent.mkdir(parents=True)
    kind = '[agents.helper]\ncommand = ["helper"]\nresume_args = ["--resume={conversation}"]\n'
    config.write_text(kind + 'kept_options = ["--api-key", "--mode"]\n')
    box.shimux("agent", "spawn", "helper", "-n", "two", "--args=--mode plan -p 'zq it' zq --fast --system=zq")
    box.shimux("agent", "spawn", "helper", "-n", "one", "--args=--api-key=zq-first", env={"API_KEY": "zq-first"})
    box.shimux("run", "-d", "--", "helper", "zqzq now")
    one = next(one for one in box.json("ls") if one["name"] == "one")
    inside = {"SHIMUX_SESSION": one["id"], "SHIMUX_PANE": one["pane"]}
    box.shimux("agent", "report", "idle", "--conversation", "c-17", env=inside)
    await_record(box, "c-17")
    reboot(box)
    assert "zq" not in recorded(box)
    result = box.json("restore", "--run", env={"API_KEY": "zq-second"})
    assert len(result["waiting"]) == 2
    assert "with -p, an argument, --system, which" in result["problems"][0]
    box.shimux("press", "two", "enter", "--wait-for", "got --mode plan --fast", "--keep-waiting")


def test_a_command_does_not_run_by_itself_without_the_variables_that_it_was_given(box):
    show = 'echo "${DRY-unset} ${PROFILE-unset}."; exec cat'
    box.shimux("run", "-d", "-n", "given", "--env", "DRY=zq", "--", "sh", "-c", show)
    box.shimux("run", "-d", "-n", "unset", "--unset", "PROFILE", "--", "sh", "-c", show)
    box.tmux("new", "-d", "-s", "flag", "-e", "DRY=zq", show, ";", "neww", "-e", "OTHER=zq", show)
    for env, problems in (({}, 3), ({"DRY": "yours", "OTHER": "yours"}, 0)):
        reboot(box, "keeper first")
        assert "zq" not in recorded(box)
        result = box.json("restore", "--run", env={"PROFILE": "live", **env})
        assert (len(result["waiting"]), len(result["problems"])) == (3, problems)
        box.shimux("wait", "unset", " unset.", "--screen")
    assert "It was given its own DRY, and now has yours." in box.shimux("capture", "given")


def test_attach_without_a_server_says_what_can_be_restored(box):
    box.shimux("new")
    reboot(box, "keeper first")
    with Person(box, "shimux", "attach") as person:
        person.sees("1 lost session can be brought back")
    assert len(box.json("restore", "--list")["sessions"]) == 1


def test_the_ls_tool_says_what_can_be_restored(box):
    box.shimux("new", "-n", "earlier")
    reboot(box, "keeper first")

    async def scenario(client):
        assert "earlier" in (await use(client, "ls"))["message"]
        await use(client, "start", command="cat")
        assert "earlier" in (await use(client, "ls"))["message"]
        await use(client, "call", operation="restore")
        assert "message" not in await use(client, "ls")

    with_mcp(box, scenario)
