"""`bg`, and where its wake-ups and the notices of mail are and are not typed."""

import json
import os
import shlex
import signal

import psutil

from support.agents import STANDIN, Agent, configure, env_in, eventually, spawn
from support.panes import shell
from support.person import Person

NOTICE = "MAIL from outside: read it with `shimux agent inbox`"
UNTIL_GO = "until test -e go; do sleep 0.02; done"


def wake_file(box, starts, log="log"):
    path = box.work / f"{log}.wake"
    return eventually(lambda: path.exists() and (text := path.read_text()).startswith(starts) and text)


def wake_up(box, command="true", status=0):
    return f"BG DONE exit={status} log={box.work}/log cmd={command}"


def test_bg_appends_records_and_wakes_once_across_server_kills(box):
    agent = spawn(box, "a", "!until test -e free; do sleep 0.02; done", until="(working)")
    (box.work / "log").write_text("earlier\n")
    (box.work / "log.exit").write_text("9\n")
    command = ["sh", "-c", f'{UNTIL_GO}; echo "$0 $V"; echo err >&2; exit 3', "$(x)"]
    job = box.json("bg", "log", "--", *command, env=agent.env | {"V": "v"})
    assert psutil.Process(job["pid"]).cmdline() == command
    assert not (box.work / "log.exit").exists()
    assert box.json("bg", "log", "--", "true", env=agent.env)["error"]["code"] == "busy"
    box.kill_server()
    (box.work / "go").touch()
    wake_file(box, "queued")
    assert [(box.work / name).read_text() for name in ("log", "log.exit")] == ["earlier\n$(x) v\nerr\n", "3\n"]
    box.kill_server()
    (box.work / "free").touch()
    wake_file(box, "delivered: typed")
    eventually(lambda: agent.heard()[1:])
    box.kill_server()
    agent.settle()
    assert agent.heard()[1:] == [wake_up(box, shlex.join(command), 3)]
    assert box.json("agent", "inbox", env=agent.env) == []


def test_a_wake_up_that_was_read_is_not_typed_too(box):
    agent = spawn(box, "a", "!shimux bg log -- true; shimux agent wait >got", until="finished")
    wake_file(box, "delivered: read")
    agent.settle()
    assert ((box.work / "got").read_text(), agent.heard()[1:]) == (f"bg: {wake_up(box)}\n", [])


def test_bg_refusals(box):
    assert box.run("shimux", "bg", "log", "--", "true").returncode == 2
    inside = env_in(box, shell(box).name)
    assert box.run("shimux", "bg", "log", "--", "true").returncode == 2
    for log, program, code in [
        ("log", "nil", "no_such_program"),
        ("no/log", "true", "io"),
        ("/dev/null", "true", "io"),
    ]:
        assert box.json("bg", log, "--", program, env=inside)["error"]["code"] == code
    assert os.listdir(box.work) == []


def test_a_signal_is_recorded_and_kill_ends_the_job(box):
    pane = shell(box)
    os.kill(json.loads(pane.exec("shimux bg --json log -- sleep 100")[0])["pid"], signal.SIGKILL)
    wake_file(box, "buffered")
    assert (box.work / "log.exit").read_text() == "137\n"
    pane.exec("shimux bg log -- sleep 100")
    pane.out("kill")
    assert (box.work / "log.exit").read_text() == "143\n"
    wake_file(box, "undelivered")


def test_a_shell_gets_a_notification_and_an_inbox_entry_and_no_keys(box):
    pane = shell(box)
    pane.exec("true")
    inside = env_in(box, pane.name)
    with Person(box, "shimux", "attach", pane.name, cols=160).is_attached() as person:
        person.type("echo hal")
        person.sees("echo hal")
        box.shimux("bg", "log", "--", "true", env=inside)
        person.sees("BG DONE exit=0")
        wake_file(box, "delivered: shown")
        assert box.json("agent", "send", pane.name, "touch pwned")["status"] == "delivered"
        person.sees("MAIL from outside: touch pwned")
        person.type("f$((1+1))\r")
        person.sees("half2")
    assert [record["command"] for record in pane.json("commands")] == ["true", "echo half$((1+1))"]
    assert [one["body"] for one in box.json("agent", "inbox", env=inside)] == [wake_up(box), "touch pwned"]


def test_an_idle_agent_gets_a_notice_but_never_the_text(box):
    agent = spawn(box, "a")
    agent.settle()
    assert box.json("agent", "send", "a", "!touch pwned")["status"] == "delivered"
    agent.settle()
    assert agent.heard() == [NOTICE]
    assert box.shimux("agent", "inbox", env=agent.env) == "outside: !touch pwned\n"


def test_nothing_is_typed_into_a_draft(box):
    agent = spawn(box, "a")
    with Person(box, "shimux", "attach", "a").is_attached() as person:
        person.type("half")
        person.sees("half")
        assert [box.json("agent", "send", "a", text)["status"] for text in "12"] == ["buffered"] * 2
        box.shimux("bg", "log", "--", "true", env=agent.env)
        wake_file(box, "queued")
        box.kill_server()
        agent.out("wait", "--idle", "--idle-time", "2.6")
        person.type("\r")
        eventually(lambda: len(agent.heard()) == 3)
    assert agent.heard() == ["half", NOTICE, wake_up(box)]


def test_nothing_is_typed_into_a_question_and_a_one_key_answer_is_no_draft(box):
    agent = spawn(box, "a", "ask", until="Allow")
    assert box.json("agent", "send", "a", "hi")["status"] == "buffered"
    with Person(box, "shimux", "attach", "a").is_attached() as person:
        agent.settle()
        person.type("n")
        eventually(lambda: agent.heard()[1:])
    assert (agent.heard("answer"), agent.heard()[1:]) == (["n"], [NOTICE])


def test_enter_is_withheld_from_a_question_that_comes_after_the_text(box):
    agent = spawn(box, "a")
    agent.tell("ambush", "--wait-for", "finished")
    box.shimux("bg", "log", "--", "true", env=agent.env)
    agent.out("wait", "Allow", "--screen", "--keep-waiting")
    agent.settle()
    box.kill_server()
    agent.out("press", "n")
    wake_file(box, "delivered: typed")
    agent.settle()
    assert (agent.heard("answer"), agent.heard()) == (["n"], ["ambush", wake_up(box)])


def test_a_persons_keys_wait_for_the_enter_of_a_notice(box):
    agent = spawn(box, "a")
    with Person(box, "shimux", "attach", "a").is_attached() as person:
        box.start("shimux", "agent", "send", "a", "hi")
        person.sees("MAIL from")
        person.type("mine")
        person.sees("agent> mine")
    assert agent.heard() == [NOTICE]


def test_the_shell_that_an_agent_leaves_behind_is_not_typed_to(box):
    configure(box)
    pane = shell(box)
    pane.exec("PS1='agent> '")
    pane.out(
        "send",
        shlex.join([*STANDIN, f"!{UNTIL_GO}; stty sane </dev/tty; kill $PPID"]),
        "Enter",
        "--wait-for",
        "(working)",
    )
    agent = Agent(box, pane.name)
    box.shimux("bg", "log", "--", "true", env=agent.env)
    wake_file(box, "queued")
    (box.work / "go").touch()
    wake_file(box, "buffered")
    assert "BG DONE" not in pane.out("capture")
