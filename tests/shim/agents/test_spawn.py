"""`agent spawn`, `ls`, `peers`, `stats` and `type`."""

import json
import shlex

import pytest

from support.agents import CONFIG, STANDIN, Agent, configure, env_in, eventually, spawn
from support.panes import shell
from support.person import Person

NASTY = "fix $(touch pwned) `id` 'it' \"now\" {model} #{pane_id};\nsecond line é"


@pytest.mark.parametrize(
    ("kind", "prompt", "expected"),
    [
        ("claude", "--version", ["--model=m", "--x", "a b", "-$y", "--", "--version"]),
        ("claude", "update", ["--model=m", "--x", "a b", "-$y", "--", "update "]),
        ("codex", NASTY, ["--model=m", "--x", "a b", "-$y", "--", NASTY]),
        ("gemini", "-p", ["--model=m", "--x", "a b", "-$y", "--prompt-interactive=-p"]),
    ],
)
def test_the_command_lines_of_the_built_in_kinds(box, kind, prompt, expected):
    (box.bin / kind).write_text('#!/bin/sh\nprintf \'%s\\0\' "$@" "${CLAUDECODE-unset}" >argv\n')
    (box.bin / kind).chmod(0o755)
    options = ["--model", "m", "--args", "--x", "--args", "'a b'", "--wait-exit"]
    box.shimux("agent", "spawn", kind, *options, "--", prompt, "-$y", env={"CLAUDECODE": "1"})
    argv = (box.work / "argv").read_text().split("\0")[:-1]
    assert [word for word in argv if "agent report" not in word] == [*expected, "unset"]
    assert [(one["name"], one["activity"], one["model"]) for one in box.json("agent", "ls")] == [(kind, "exited", "m")]


def test_a_prompt_stays_a_prompt_for_a_kind_that_knows_no_double_dash(box):
    assert spawn(box, "a", "--", "--help").heard("argv") == [[" --help"]]
    assert spawn(box, "b", NASTY).heard() == [NASTY]


def test_bad_requests_start_nothing(box):
    configure(box, CONFIG + '[agents.bare]\ncommand = ["cat"]\nprompt_args = []\n[agents.gone]\ncommand = ["nil"]\n')
    for argv, cause in [
        (["clod", "hi"], "there are: claude, codex, gemini, opencode, aider, standin"),
        (["gone", "hi"], "no such program: nil"),
        (["standin", "fix", "the", "bug"], "quote a prompt"),
        (["standin", " "], "the prompt is empty"),
        (["standin", "hi", "--args", "'"], "no closing quotation"),
        (["standin", "hi", "--cwd", "nowhere"], "no such directory"),
        (["bare", "hi"], "takes no prompt"),
        (["bare", "--model", "m"], "takes no --model"),
    ]:
        assert cause in box.json("agent", "spawn", *argv)["error"]["message"]
    assert box.json("ls") == box.json("agent", "ls") == []


def test_families_and_states_survive_the_server(box):
    boss = shell(box)
    inside = env_in(box, boss.name)
    asker = spawn(box, "asker", "ask", until="Allow", env=inside)
    spawn(box, "worker", "!sleep 100", until="(working)", env=inside)
    child = spawn(box, "grandchild", env=asker.env)
    spawn(box, "stranger").out("press", "ctrl+d", "--wait-exit")
    box.shimux("rename", boss.name, "boss")
    box.kill_server()
    child.settle()

    assert [(one["name"], one["parent"], one["activity"]) for one in box.json("agent", "ls")] == [
        ("asker", "boss", "needs_input"),
        ("worker", "boss", "working"),
        ("grandchild", "asker", "idle"),
        ("stranger", None, "exited"),
    ]
    assert box.json("status")["needs_input"] == ["asker"]
    peers = [(one["name"], one["relation"]) for one in box.json("agent", "peers", env=asker.env)]
    assert peers == [("boss", "parent"), ("grandchild", "child"), ("worker", "sibling")]
    stats = box.json("agent", "stats")
    assert (stats["by_kind"], set(stats["by_state"].values())) == ({"standin": 4}, {1})
    assert "needs input" in box.shimux("agent", "ls")
    box.shimux("kill", "boss")
    assert "session is gone" in box.json("agent", "send", "parent", "hi", env=asker.env)["error"]["message"]


def test_type_waits_for_the_prompt_and_submits_once(box):
    agent = spawn(box, "a", "!until test -e go; do sleep 0.02; done", until="(working)")
    late = box.run("shimux", "agent", "type", "a", "never", "--timeout", "200ms")
    assert (late.returncode, "nothing was typed" in late.stderr) == (124, True)
    typing = box.start("shimux", "agent", "type", "a", NASTY, "--wait-for", "finished")
    (box.work / "go").touch()
    assert typing.wait() == 0
    assert agent.heard()[1:] == [NASTY]


def test_type_never_answers_a_question(box):
    agent = spawn(box, "a", "ask", until="Allow")
    refused = box.run("shimux", "agent", "type", "a", "yes please")
    assert (refused.returncode, "Allow this?" in refused.stdout) == (3, True)
    agent.out("press", "n")
    agent.tell("ambush", "--wait-for", "finished")
    assert box.json("agent", "type", "a", "more")["outcome"] == "needs_input"
    agent.out("press", "n", "--wait-for", "agent> more", "--screen")
    assert agent.heard("answer") == ["n", "n"]


def test_a_prompt_that_reads_like_a_question_is_submitted(box):
    agent = spawn(box, "a")
    agent.tell("Do the tests pass? (y/n)", "--wait-for", "finished")
    assert agent.heard() == ["Do the tests pass? (y/n)"]


def test_type_leaves_a_draft_and_a_shell_alone(box):
    agent, plain = spawn(box, "a"), shell(box)
    assert box.json("agent", "type", plain.name, "rm x")["error"]["code"] == "not_an_agent"
    assert box.json("agent", "type", "a", "\x1b[201~\r")["error"]["code"] == "usage"
    with Person(box, "shimux", "attach", "a").is_attached() as person:
        person.type("half")
        person.sees("half")
        refused = box.run("shimux", "agent", "type", "a", "mine", "--json")
        assert (refused.returncode, json.loads(refused.stdout)["sent"]) == (1, False)
    assert agent.heard() == []


def test_an_agent_started_by_hand_counts_while_it_has_the_terminal(box):
    configure(box)
    pane = shell(box)
    pane.out("send", shlex.join(STANDIN), "Enter", "--wait-for", "agent>")
    assert [(one["kind"], one["parent"]) for one in box.json("agent", "ls")] == [("standin", None)]
    agent = Agent(box, pane.name)
    agent.tell("hello")
    eventually(lambda: agent.heard() == ["hello"])
    pane.out("press", "ctrl+d")
    pane.out("wait", "--command")
    pane.out("send", shlex.join(["tail", "-n", "+1", "-f", STANDIN[-1]]), "Enter", "--wait-for", "stand-in")
    assert box.json("agent", "ls") == []


def test_a_kind_with_no_ready_pattern_is_typed_to_only_on_request(box):
    configure(box, f"[agents.standin]\ncommand = {json.dumps(STANDIN)}\n")
    agent = spawn(box, "a")
    assert box.json("agent", "send", "a", "hi")["status"] == "buffered"
    agent.tell("ask", "--wait-for", "Allow")
    assert (agent.state, agent.heard()) == ("needs_input", ["ask"])
