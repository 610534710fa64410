"""`grep`, and `read` with --tail, --timestamps or several panes."""

import re
from datetime import datetime

from support.mcp_client import use, with_mcp


def ended(box, name, script):
    box.shimux("run", "-d", "-n", name, "--wait-exit", "--", "sh", "-c", script)


def repeater(box, name):
    box.shimux("run", "-d", "-n", name, "--wait-for", "up", "--", "sh", "-c", "stty -echo; echo up; exec cat")


def say(box, name, text):
    # Output within 25 ms of the last has the same time.
    box.run("shimux", "wait", name, "--exit", "--timeout", "50ms", "--keep-waiting")
    box.shimux("type", name, text, "--enter", "--wait-for", text)


def test_grep_searches_every_session_in_the_order_of_time(box):
    assert box.run("shimux", "grep", "error").returncode == 1
    box.shimux("new", "-n", "shell")
    ended(box, "job", r"seq 50000; printf '\033[31mer\033[0mror one\n'; seq 50000")
    box.shimux("exec", "shell", "printf 'E%s two\\n' RROR")
    found = box.json("grep", "-i", "^error")["matches"]
    assert [(one["session"], one["line"]) for one in found] == [("job", "error one"), ("shell", "ERROR two")]
    assert found[0]["command"].startswith("sh -c") and found[1]["command"] == "printf 'E%s two\\n' RROR"
    assert box.shimux("capture", "job", "--at", found[0]["cursor"]).endswith("50000\nerror one\n")
    name, at, line = box.shimux("grep", "-F", "error", "job").split(" ", 2)
    assert (name, line) == ("job", "error one\n")
    assert abs(datetime.fromisoformat(at).timestamp() - found[0]["time"]) < 0.002
    assert box.run("shimux", "grep", "-F", "^error").returncode == 1
    assert box.run("shimux", "grep", "(").returncode == 2
    latest = box.json("grep", "000$", "job", "--limit", "51")
    assert latest["more"]
    assert [one["line"] for one in latest["matches"]] == ["50000", *map(str, range(1000, 50001, 1000))]


def test_grep_does_not_repeat_a_long_command_in_full(box):
    ended(box, "job", "echo needle #" + "x" * 50_000)
    [match] = box.json("grep", "needle")["matches"]
    assert match["command"] == "sh -c 'echo needle #".ljust(500, "x") + "…"


def test_grep_leads_to_the_screen_of_a_full_screen_program(box):
    ended(box, "tui", r"printf '\033[?1049h\033[Htitle\033[3Hit broke\033[2J\033[Hfine\033[?1049l'")
    [found] = box.json("grep", "broke")["matches"]
    assert box.shimux("capture", "tui", "--at", found["cursor"]) == "title\n\nit broke\n"


def test_long_output_is_cut_into_the_same_lines_from_either_end(box):
    (box.work / "rows").write_text("".join(f"\x1b[{n % 9 + 1};1Hrow\x1b[{n % 9 + 1};5H{n}\x1b[K" for n in range(12000)))
    ended(box, "tui", "cat rows")
    lines = box.shimux("read", "tui").splitlines()
    assert len(lines) == 12000
    assert box.shimux("read", "tui", "--tail", "9000").split() == " ".join(lines[-9000:]).split()
    assert [one["line"] for one in box.json("grep", ".", "--limit", "5000")["matches"]] == lines[-5000:]
    timed = box.shimux("read", "tui", "--all", "--timestamps").splitlines()
    assert [line.partition(" ")[2] for line in timed] == lines


def test_tail(box):
    ended(box, "job", "seq 50000; printf open")
    assert box.shimux("read", "job", "--tail", "3") == "49999\n50000\nopen"
    assert box.shimux("read", "job", "--tail", "0") == ""
    whole = box.shimux("read", "job")
    assert box.shimux("read", "job", "--tail", "40001") == whole[whole.index("\n10001\n") + 1 :]
    assert box.shimux("read", "job", "--tail", "99999") == whole
    at, line = box.shimux("read", "job", "--tail", "1", "--timestamps").split()
    assert line == "open" and datetime.fromisoformat(at).tzinfo


def test_several_panes_are_merged_by_time_and_each_line_comes_once(box):
    repeater(box, "a")
    repeater(box, "bb")
    for name, text in (("bb", "one"), ("a", "two"), ("bb", "three")):
        say(box, name, text)
    assert box.shimux("read", "a", "bb", "--limit", "3") == "a  up\nbb up\nbb one\n"
    assert box.shimux("read", "a", "bb") == "a  two\nbb three\n"
    assert box.shimux("read", "a", "bb") == ""
    assert box.shimux("read", "a", "bb", "--tail", "1") == "a  two\nbb three\n"


def test_following_several_panes_across_a_crash(box):
    repeater(box, "a")
    repeater(box, "b")
    follower = box.start("shimux", "read", "a", "b", "--follow")
    assert [follower.stdout.readline() for _ in range(2)] == ["a up\n", "b up\n"]
    box.shimux("type", "b", "half ")
    box.shimux("press", "b", "C-d")
    say(box, "a", "one")
    assert follower.stdout.readline() == "a one\n"
    box.kill_server()
    say(box, "b", "whole")
    for name in "ab":
        box.shimux("press", name, "C-d")
    assert (follower.stdout.read(), follower.wait()) == ("b half whole\n", 0)


def test_an_mcp_server_with_its_own_sessions_searches_no_others(box):
    ended(box, "other", "echo needle")

    async def scenario(client):
        search = {"operation": "grep", "input": {"pattern": "needle"}}
        assert "other" not in str(await use(client, "call", **search))
        await use(client, "start", name="mine", command=["echo", "needle"], wait_exit=True)
        found = str(await use(client, "call", **search))
        assert "mine" in found and "other" not in found
        for operation, fields in {
            "grep": {"pattern": "needle", "targets": ["mine", "other"]},
            "wait": {"target": "mine", "also": ["other"], "pattern": "needle"},
            "read": {"target": "mine", "also": ["other"]},
            "cells": {"target": "other"},
            "agent.wait": {"targets": ["other"], "turn": True},
            "focus": {"target": "mine"},
            "events": {},
            "restore": {},
        }.items():
            result = await client.call_tool("call", {"operation": operation, "input": fields})
            assert re.search("--own-sessions|that this server started", str(result)), operation

    with_mcp(box, scenario, "--own-sessions")
