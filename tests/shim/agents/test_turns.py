"""`agent wait --turn` and `agent type --wait-turn`."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from shimux.agents.answers import answer_in
from support.agents import Agent, configure, env_in, spawn
from support.panes import shell

REPORTS = ("--env", "REPORTS=working,idle")
GATE = "!until test -e {}; do sleep 0.02; done"


def test_a_turn_outlasts_silence_and_an_empty_prompt(box):
    agent = spawn(box, "a", *REPORTS)
    assert agent.tell("pause 1.2 forty-two", "--wait-turn") == "reported forty-two\n"
    assert box.shimux("agent", "wait", "a", "--turn") == "reported forty-two\n"
    assert "seven" in agent.tell("pause 1.2 seven", "--wait-idle").split("\n")


def test_without_reports_the_screen_ends_the_turn_and_holds_the_answer(box):
    spawn(box, "a", "pause 0 first")
    assert box.shimux("agent", "wait", "a", "--turn") == "first\n"
    assert box.shimux("agent", "type", "a", "!sleep 1", "--wait-turn") == "finished\n"


def test_a_question_ends_the_wait_and_its_answer_is_part_of_the_turn(box):
    agent = spawn(box, "a", *REPORTS)
    asked = box.run("shimux", "agent", "type", "a", "ask", "--wait-turn")
    assert (asked.returncode, "Allow this?" in asked.stdout) == (3, True)
    assert box.run("shimux", "agent", "wait", "a", "--turn").returncode == 3
    agent.out("press", "enter")
    [turn] = box.json("agent", "wait", "a", "--turn")["turns"]
    assert (turn["number"], turn["answer"]) == (1, "reported finished")


def test_among_several_each_turn_is_given_once(box):
    for name in "ab":
        spawn(box, name, GATE.format(name), *REPORTS, until="(working)")
    both = ("agent", "wait", "a", "b", "--turn")
    (box.work / "b").touch()
    assert box.shimux(*both) == "b: reported finished\n"
    for options in ((), ("--all",)):
        assert box.run("shimux", *both, *options, "--timeout", "300ms").returncode == 124
    (box.work / "a").touch()
    assert box.shimux(*both) == "a: reported finished\n"
    assert box.shimux(*both, "--all") == "a: reported finished\nb: reported finished\n"
    box.shimux("press", "a", "ctrl+d", "--wait-exit")
    assert box.json(*both)["outcome"] == "exited"


def test_a_restart_ends_the_wait_for_a_turn_of_the_earlier_program(box):
    spawn(box, "a", *REPORTS)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(box.run, "shimux", "agent", "type", "a", GATE.format("never"), "--wait-turn")
        box.shimux("wait", "a", "(working)", "--screen", "--keep-waiting")
        box.shimux("restart", "a")
        assert (waiting.result().returncode, "has ended" in waiting.result().stderr) == (3, True)


def test_bad_requests(box):
    plain = shell(box)
    for words, code in [
        (["wait", "--turn"], "usage"),
        (["wait", plain.name], "usage"),
        (["wait", "--all"], "usage"),
        (["wait", plain.name, "--turn", "--from", "x"], "usage"),
        (["wait", plain.name, "--turn"], "not_an_agent"),
        (["type", plain.name, "hi", "--wait-turn", "--wait-idle"], "usage"),
    ]:
        assert box.json("agent", *words)["error"]["code"] == code


def test_repeated_from_means_any_of_them(box):
    for name in "abc":
        box.shimux("run", "-n", name, "--", "cat")
        box.shimux("agent", "send", "outside", "hi", env=env_in(box, name))
    assert box.shimux("agent", "wait", "--from", "a", "--from", "c") == "a: hi\nc: hi\n"
    assert [one["sender"] for one in box.json("api", "call", "agent.inbox", json.dumps({"sender": "b"}))] == ["b"]


@pytest.mark.parametrize(
    ("rows", "before", "prompt", "expected"),
    [
        (["> hi", "you said hi", "> hi", "you said hi"], ["> hi", "you said hi", ">"], "hi", "you said hi"),
        (["old", "❯ one two", "  three", "", "● yes", "───"], ["old"], "one two\nthree", "● yes"),
        (["old", "[Pasted text]", "yes"], ["old"], "a long text", "[Pasted text]\nyes"),
    ],
)
def test_the_answer_follows_the_echo(rows, before, prompt, expected):
    assert answer_in(rows, len(rows), before, prompt) == expected


@pytest.mark.timeout(400)
def test_twenty_agents_take_ten_turns_each_while_the_server_is_killed(box):
    """An answer is known only at the end of its turn, so one that came early would be wrong."""
    configure(box)
    names, chance = [f"w{number:02}" for number in range(20)], random.Random(18)
    prompts = {name: [f"pause {chance.choice((0, 0, 0.7))} {name}-{turn}" for turn in range(10)] for name in names}
    expected = {name: [(turn + 1, f"reported {name}-{turn}") for turn in range(10)] for name in names}
    for name in names:
        box.shimux("agent", "spawn", "standin", "-n", name, *REPORTS)

    def call(*words):
        return json.loads(box.shimux("agent", *words, "--timeout", "2m", "--json"))

    def one_by_one(name):
        results = [call("type", name, prompt, "--wait-turn") for prompt in prompts[name]]
        return {name: [(one["turn"], one["answer"]) for one in results]}

    def as_they_finish(team):
        seen = {name: [] for name in team}
        for name in team:
            call("type", name, prompts[name][0])
        while any(len(turns) < 10 for turns in seen.values()):
            for turn in call("wait", *team, "--turn")["turns"]:
                seen[name := turn["target"]].append((turn["number"], turn["answer"]))
                if len(seen[name]) < 10:
                    call("type", name, prompts[name][len(seen[name])])
        return seen

    with ThreadPoolExecutor(20) as pool:
        work = [pool.submit(one_by_one, name) for name in names[:12]]
        work += [pool.submit(as_they_finish, names[at : at + 2]) for at in range(12, 20, 2)]
        kills, deadline = 0, time.monotonic() + 300
        while wait(work, timeout=chance.uniform(0.5, 2)).not_done and kills < 8 and time.monotonic() < deadline:
            box.kill_server()
            box.shimux("ping")
            kills += 1
    assert {name: turns for job in work for name, turns in job.result().items()} == expected
    assert {name: Agent(box, name).heard() for name in names} == prompts
    assert kills >= 2
    assert box.json("agent", "wait", *names, "--turn", "--timeout", "0")["outcome"] == "timeout"
