"""A script and an attached person use one pane."""

import json

from support.installed import installed
from support.panes import python, shell
from support.person import PREFIX, Person


def attach(box, pane):
    return Person(box, "shimux", "attach", pane.name).is_attached()


def test_input_reaches_the_program_while_a_person_scrolls(box):
    pane = python(box, "[print('line', n) for n in range(300)]; print('got', input().upper()); hear()")
    with attach(box, pane) as person:
        person.sees("line 299")
        person.type(PREFIX + "[\x1b[5~\x1b[5~")
        person.sees("line 240")
        assert pane.json("send", "hello", "Enter", "--wait-for", "got HELLO")["met"]
        assert pane.json("is-typing") == {"typing": False}
        person.type("\x1b[5~")
        person.sees("line 220")
        assert "HELLO" not in person.text
        person.type("q")
        person.sees("got HELLO")


def test_a_persons_keys_do_not_overtake_input_that_is_still_queued(box):
    source = """
        heard = bytearray()
        while b"!" not in heard[-64:]:
            heard += hear(64)
        say(f"{len(heard)} bytes")
        hear()
    """
    pane = python(box, source, raw=True)
    with attach(box, pane) as person:
        box.tmux("load-buffer", "-", ";", "paste-buffer", "-t", pane.name, input="x" * 2_000_000)
        person.type("!")
        person.sees("2000001 bytes")


def test_nothing_is_spliced_into_a_draft(box):
    pane = shell(box)
    pane.exec("true")
    with attach(box, pane) as person:
        assert pane.run("is-typing").returncode == 1
        person.type("echo hal")
        person.sees("echo hal")
        assert pane.run("is-typing").returncode == 0
        refused = pane.run("send", "date", "Enter", "--unless-typing", "--json")
        assert (refused.returncode, json.loads(refused.stdout)["sent"]) == (1, False)
        assert pane.json("exec", "date")["error"]["code"] == "typing"
        box.kill_server()
        assert pane.json("type", "date", "--unless-typing")["sent"] is False
        person.type("f$((1+1))\r")
        person.sees("half2")
        assert pane.json("send", "echo mine", "Enter", "--unless-typing", "--wait-for", "mine")["met"]
        assert [record["command"] for record in pane.json("commands")] == ["true", "echo half$((1+1))", "echo mine"]


def test_the_key_that_closed_a_pager_is_no_draft(box):
    pane = shell(box)
    pane.out("send", f"seq 500 | {installed('less')}", "Enter", "--wait-for", "20")
    with attach(box, pane) as person:
        person.type("q")
        pane.out("wait", "--command")
        assert pane.exec("echo free") == ("free\n", 0)


def test_a_persons_echo_does_not_match(box):
    pane = shell(box)
    pane.exec("true")
    with attach(box, pane) as person:
        waiting = pane.start("wait", "DONE")
        assert pane.times_out("DONE")
        person.type("echo DONE")
        person.sees("echo DONE")
        person.type("\r")
        assert json.load(waiting.stdout)["matched_line"] == "DONE"
