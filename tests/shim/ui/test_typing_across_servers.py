"""What a person types counts exactly once, whatever becomes of the server."""

import json
import os
import random
import re
import signal
import sys
import threading
import time

import pytest

from support.person import PREFIX

FAULTS = int(os.environ.get("SHIMUX_TYPIST_FAULTS", "4"))


def server_pid(box):
    return json.loads(box.shimux("status", "--json"))["server_pid"]


def start(box, person, face="tmux"):
    """The program keeps its raw input in the file `typed`, and shows it."""
    box.tmux("new", "-d", "-s", "main", "stty raw -echo; printf ready; exec tee typed")
    someone = person(face, "attach", *(["-t"] if face == "tmux" else []), "main").is_attached()
    someone.sees("ready")
    box.tmux("set", "-g", "assume-paste-time", "0")
    return someone


def type_at_a_hung_server(box, someone, keys):
    os.kill(pid := server_pid(box), signal.SIGSTOP)
    someone.type(keys)
    someone.until_input_is_read()
    os.kill(pid, signal.SIGKILL)


def all_typed(box, someone):
    someone.type("<end>")
    someone.until(lambda: "<end>" in someone.text.replace("\n", ""))
    deadline = time.monotonic() + 30
    while not (text := (box.work / "typed").read_text()).endswith("<end>"):
        assert time.monotonic() < deadline
    return text.removesuffix("<end>")


@pytest.mark.parametrize("face", ["tmux", "shimux"])
def test_keys_that_a_hung_server_never_read_reach_the_program(box, person, face):
    someone = start(box, person, face)
    someone.type("one ")
    someone.sees("one")
    type_at_a_hung_server(box, someone, "two ")
    assert all_typed(box, someone) == "one two "


def test_a_prefix_pressed_before_the_crash_still_counts(box, person):
    someone = start(box, person)
    box.tmux("bind", "a", "set", "-ga", "@pressed", "x", ";", "set", "-g", "status-left", "[#{client_key_table}]")
    someone.type(PREFIX + "a" + PREFIX)
    someone.sees("[prefix]")
    type_at_a_hung_server(box, someone, "a")
    assert all_typed(box, someone) == ""
    assert box.tmux("show", "-gv", "@pressed") == "xx\n"


def test_the_rest_of_a_paste_runs_no_binding(box, person):
    someone = start(box, person)
    someone.type("\x1b[200~one")
    someone.sees("one")
    type_at_a_hung_server(box, someone, PREFIX + "d\x1b[201~")
    assert all_typed(box, someone) == "one" + PREFIX + "d"


def test_keys_meant_for_a_prompt_do_not_reach_the_program(box, person):
    someone = start(box, person)
    someone.type(PREFIX + ":kill")
    someone.sees(":kill")
    type_at_a_hung_server(box, someone, "-window\r")
    someone.sees("the last keys were dropped")
    assert all_typed(box, someone) == ""


def test_steady_typing_and_bindings_through_faults(box, person):
    someone = start(box, person)
    box.tmux("bind", "s", "send", "S", ";", "bind", "a", "set", "-ga", "@pressed", "x")
    done, words = threading.Event(), []

    def last_shown():
        return max(map(int, re.findall(r"(\d+)é", someone.text)), default=0)

    def type_on():
        while not done.wait(0.01):
            # A server that is short of processor time would otherwise fall behind without end.
            if len(words) > last_shown() + 100:
                continue
            words.append(f"{len(words)}é")
            someone.type(f"{words[-1]}{PREFIX}s{PREFIX}a")

    typist, chance = threading.Thread(target=type_on), random.Random(1)
    typist.start()
    try:
        for _ in range(FAULTS):
            goal = len(words) + chance.randrange(30)
            someone.until(lambda goal=goal: last_shown() >= goal, f"word {goal}")
            if chance.random() < 0.7:
                os.kill(server_pid(box), signal.SIGKILL)
            else:
                box.shimux("server", "restart")
    finally:
        done.set()
        typist.join()
    assert all_typed(box, someone) == "".join(word + "S" for word in words)
    assert box.tmux("show", "-gv", "@pressed") == "x" * len(words) + "\n"


def test_an_orderly_restart_keeps_the_record_of_a_client(box, person):
    someone = start(box, person)
    box.tmux("refresh-client", "-t", someone.tty, "-f", "ignore-size")
    box.shimux("server", "restart")
    assert all_typed(box, someone) == ""
    assert "ignore-size" in box.tmux("list-clients", "-F", "#{client_flags}")


def test_coming_back_does_not_use_up_a_clients_attempts(box, person):
    program = (
        "import sys, shimux.client.request as request; request._MAX_ATTEMPTS = 2; sys.argv[0] = 'tmux'; "
        "from shimux.entry import main; main()"
    )
    box.tmux("new", "-d", "cat")
    someone = person(sys.executable, "-c", program, "attach").is_attached()
    for word in ("first", "second"):
        box.kill_server()
        someone.type(word)
        someone.sees(word)


@pytest.mark.parametrize("orderly", [False, True])
def test_a_popups_program_goes_on_in_a_window(box, person, orderly):
    someone = start(box, person)
    box.tmux("bind", "g", "popup", "-E", "read a; echo has $a; read b; echo $a $b > ~/both")
    someone.type(PREFIX + "gone\r")
    someone.sees("has one")
    box.shimux("server", "restart") if orderly else box.kill_server()
    assert "has one" in box.tmux("capture-pane", "-p", "-t", "main:1")
    someone.sees(re.compile(r" 1:\S*\*"))
    someone.type("two\r")
    someone.sees("ready")
    assert (box.home / "both").read_text() == "one two\n"


def test_others_are_served_in_the_middle_of_a_burst_of_keys(box, person):
    someone = start(box, person)
    box.tmux("bind", "a", "set", "-ga", "@pressed", "x", ";", "bind", "b", "wait", "-S", "begun")
    watcher = box.start("tmux", "set", "-g", "@waiting", "1", ";", "wait", "begun", ";", "show", "-gqv", "@pressed")
    while not box.tmux("show", "-gqv", "@waiting"):
        pass
    someone.type(PREFIX + "b" + (PREFIX + "a") * 500)
    assert watcher.stdout.read().count("x") < 500
    assert all_typed(box, someone) == ""
    assert box.tmux("show", "-gv", "@pressed") == "x" * 500 + "\n"
