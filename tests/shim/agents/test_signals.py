"""States from reports and titles, their wiring, and how an agent and its calls are recognised."""

import json
import os
import shlex
import sys
import tomllib

import pytest

from shimux.agents.resume import resumption
from shimux.agents.saved import SavedAgent
from support.agents import CONFIG, STANDIN, configure, eventually, spawn
from support.panes import shell


def explain(box, name):
    found = box.json("agent", "explain", name)
    return found["activity"], found["source"]


def recorder(box, kind):
    """Starts a program of that name, and returns its arguments and a way to run a command as its hook."""
    (box.bin / kind).write_text("#!/bin/sh\nprintf '%s\\0' \"$@\" >argv; echo up; exec cat\n")
    (box.bin / kind).chmod(0o755)
    started = box.json("agent", "spawn", kind, "--wait-for", "up")
    env = {"SHIMUX_SESSION": started["id"], "SHIMUX_PANE": started["pane"]}
    return (box.work / "argv").read_text().split("\0")[:-1], lambda *argv, **more: box.run(*argv, env=env, **more)


def test_reports_decide_and_survive_the_server(box):
    agent = spawn(box, "a")
    box.shimux("agent", "report", "needs-input", "--conversation", "c-1", env=agent.env)
    box.kill_server()
    assert explain(box, "a") == ("needs_input", "report")
    assert box.run("shimux", "agent", "type", "a", "hi").returncode == 3
    box.shimux("agent", "report", "idle", env=agent.env)
    assert "report: it reported idle" in box.shimux("agent", "explain", "a")
    assert box.json("agent", "explain", "a")["conversation"] == "c-1"
    for words in ([], ["idle", "[1]"], ["idle", "--conversation=--yolo"]):
        assert box.json("agent", "report", *words, env=agent.env)["error"]["code"] == "usage"
    assert box.json("agent", "report", "idle") == {"recorded": False}


def test_a_missed_signal_heals_but_a_silent_agent_is_waited_for(box):
    configure(box, CONFIG + "title_working = '^busy'\ntitle_idle = '^calm'\n")
    silent, titled = (spawn(box, name, "--env", "REPORTS=working") for name in "ab")
    reporting, mute = spawn(box, "c", "--env", "REPORTS=working,idle"), spawn(box, "d")
    box.shimux("agent", "report", "idle", env=reporting.env)
    for agent in (reporting, mute):
        agent.tell("think thought")
    silent.tell("pause 0 one")
    titled.tell(r"!t() { printf '\033]0;%s\007' $1 >/dev/tty; }; t busy; until test -e go; do sleep 0.02; done; t calm")
    eventually(lambda: explain(box, "b") == ("working", "title"))
    (box.work / "go").touch()
    assert box.shimux("agent", "wait", "a", "b", "--turn", "--all") == "a: one\nb: finished\n"
    assert "has lapsed" in box.json("agent", "explain", "a")["reason"]
    assert explain(box, "b") == ("idle", "title")
    assert explain(box, "c") == ("working", "report")
    (box.work / "thought").touch()
    assert box.shimux("agent", "wait", "c", "d", "--turn", "--all") == "c: reported finished\nd: finished\n"


def test_claude_codes_hooks(box):
    [settings], as_hook = recorder(box, "claude")
    hooks = json.loads(settings.removeprefix("--settings="))["hooks"]
    payload = json.dumps({"session_id": "s-1", "last_assistant_message": "é\x1b[2J"})
    for event, state in [("UserPromptSubmit", "working"), ("PermissionRequest", "needs_input"), ("Stop", "idle")]:
        done = as_hook("sh", "-c", hooks[event][0]["hooks"][0]["command"], input=payload)
        assert (done.returncode, done.stdout, explain(box, "claude")) == (0, "", (state, "report"))
    assert box.json("agent", "wait", "claude", "--turn")["turns"][0]["answer"] == "é\x1b[2J"
    assert "\x1b" not in box.shimux("agent", "wait", "claude", "--turn")


def test_codex_keeps_the_users_notify_and_side_threads_do_not_count(box):
    day = box.home / ".codex" / "sessions" / "2026" / "01" / "02"
    day.mkdir(parents=True)
    for thread, source in (("main", "cli"), ("helper", {"subagent": {}})):
        (day / f"rollout-{thread}.jsonl").write_text(json.dumps({"payload": {"source": source}}) + "\n")
    own = 'notify = ["sh", "-c", "echo \\"$0\\" >>mine"]\n[mcp_servers.term]\ncommand = "shimux"\nenv_vars = ["A"]\n'
    (box.home / ".codex" / "config.toml").write_text(own)
    argv, as_hook = recorder(box, "codex")
    config = tomllib.loads("\n".join(word.removeprefix("--config=") for word in argv))
    assert config["mcp_servers"]["term"]["env_vars"][:2] == ["A", "SHIMUX_SOCKET"]
    for thread in ("main", "helper", "title"):
        as_hook(*config["notify"], json.dumps({"thread-id": thread}))
    assert box.json("agent", "explain", "codex")["conversation"] == "main"
    assert len((box.work / "mine").read_text().splitlines()) == 3
    assert (box.home / ".codex" / "config.toml").read_text() == own


def test_resuming_wires_the_hooks_unless_the_user_has_settings(tmp_path):
    def argv(**saved):
        found = resumption(SavedAgent("claude", **saved), {"HOME": str(tmp_path)}, "/")
        return found and [word[:13] for word in found.argv]

    assert argv(conversation="c") == ["claude", '--settings={"', "--resume=c"]
    assert argv(conversation="c", args=["--settings", "f"]) == ["claude", "--settings", "f", "--resume=c"]
    assert argv() is None


def test_agents_behind_a_wrapper_and_of_no_known_kind_are_found(box):
    configure(box)
    wrapped, other = shell(box), shell(box)
    wrapped.out("send", shlex.join(["sh", "-c", shlex.join(STANDIN) + "; echo over"]), "Enter", "--wait-for", "agent>")
    other.out("send", "sh -c 'shimux agent report working; echo o$0; cat' k", "Enter", "--wait-for", "ok")
    assert [one["kind"] for one in box.json("agent", "ls")] == ["standin", "unknown"]
    assert box.shimux("agent", "type", wrapped.name, "pause 0 here", "--wait-turn") == "here\n"
    other.out("press", "ctrl+d")
    other.out("wait", "--command")
    assert [one["kind"] for one in box.json("agent", "ls")] == ["standin"]


def test_a_caller_without_variables_is_known_by_descent(box):
    spawn(box, "kid", '!env -i PATH="$PATH" SHIMUX_SOCKET="$SHIMUX_SOCKET" shimux agent send parent hi')
    assert box.shimux("agent", "wait") == "kid: hi\n"


DENY_CONNECT = """
import ctypes, os, struct, sys
rules = [(0x20, 0, 0, 0), (0x15, 0, 1, 42), (6, 0, 0, 0x50001), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
prctl, zero = ctypes.CDLL(None).prctl, ctypes.c_long(0)
assert prctl(38, ctypes.c_long(1), zero, zero, zero) == 0
assert prctl(22, ctypes.c_long(2), struct.pack("HP", len(rules), ctypes.addressof(code))) == 0
os.execvp("shimux", ["shimux", "ls"])
"""
"""Runs `shimux ls` under a seccomp filter that fails connect(2) with EPERM, as Codex's sandbox does."""


@pytest.mark.skipif((sys.platform, os.uname().machine) != ("linux", "x86_64"), reason="the filter is for x86-64 Linux")
@pytest.mark.parametrize(("variable", "setting"), [("CODEX_THREAD_ID", "network_access"), ("CLAUDECODE", "excluded")])
def test_a_sandbox_that_denies_the_socket_is_named(box, variable, setting):
    denied = box.run(sys.executable, "-c", DENY_CONNECT, env={variable: "1"})
    assert (denied.returncode, setting in denied.stderr, "mcp serve" in denied.stderr) == (1, True, True)
