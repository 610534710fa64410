"""The board, on a real terminal."""

import re

import pytest

from shimux.operations.board.rows import Row, RowChanges
from shimux.operations.board.view import HERE, Board
from shimux.tty.lines import width_of
from shimux_core.screen.protocol import Modes
from support.agents import env_in, spawn
from support.person import DETACH, Person
from support.reboots import await_record, reboot
from support.sshd import Sshd

DOWN, ESCAPE = "\x1b[B", "\x1b"


def program(box, name, script=""):
    box.shimux("run", "-n", name, "--", "sh", "-c", f"echo this is {name} | tr a-z A-Z; {script or 'exec cat'}")


def in_order(*patterns):
    return re.compile(".*\n.*".join(patterns))


@pytest.fixture
def sshd():
    server = Sshd()
    yield server
    server.close()


def test_it_follows_the_sessions_and_puts_those_first_that_need_a_person(box):
    program(box, "quiet")
    program(box, "build", r"until [ -e go ]; do sleep .05; done; printf '\033]9;all green\a'; exec cat")
    with Person(box, "shimux", "attach", cols=120) as person:
        person.sees(in_order("build +running", "quiet +running"))
        person.sees("THIS IS BUILD")
        program(box, "asks", "printf 'Overwrite? [y/n] '; read answer; exec cat")
        program(box, "fails", "exit 3")
        box.shimux("label", "quiet", "née\x1b[2J")
        box.shimux("agent", "send", "quiet", "hello")
        (box.work / "go").touch()
        expected = ("! asks +needs input", r"\* build .*all green", r"\* fails +exited 3", r"quiet .* 1 .*née_\[2J")
        person.sees(in_order(*expected))
        person.sees("THIS IS BUILD")
        box.shimux("kill", "fails")
        person.sees_no("fails")
        person.type(ESCAPE)
        assert (person.wait(), person.text.strip(), person.modes) == (0, "", Modes())
        assert person.settings == person.original_settings


def test_enter_attaches_and_detaching_comes_back_also_across_a_crash(box):
    program(box, "alpha")
    program(box, "beta", r"printf '\a'; exec cat")
    with Person(box, "shimux", "attach", cols=120) as person:
        person.sees(re.compile(r"\* beta.*bell"))
        box.kill_server()
        box.shimux("label", "alpha", "after the crash")
        person.sees(in_order(r"\* beta", "after the crash"))
        person.type("\r")
        person.sees_no("alpha")
        person.sees("THIS IS BETA")
        box.kill_server()
        person.type("typed\r")
        person.sees(in_order("typed", "typed"))
        person.type(DETACH)
        person.sees("alpha")
        person.sees_no("unseen")
        person.type("crash")
        person.sees("THIS IS ALPHA")
        person.type("\r")
        person.sees_no("2 sessions")
        box.shimux("kill", "alpha")
        person.sees("1 session")


def test_an_agent_that_finishes_a_turn_is_unseen_until_somebody_looks(box):
    agent = spawn(box, "bot")
    with Person(box, "shimux", "attach", cols=120) as person:
        person.sees(re.compile("(?m)^  bot +idle .*standin"))
        agent.tell("hello")
        person.sees(re.compile(r"\* bot +idle .*finished"))
        with Person(box, "tmux", "attach", "-t", "bot"):
            person.sees_no("unseen")


def test_it_offers_lost_sessions(box):
    program(box, "lost")
    await_record(box, "lost")
    reboot(box)
    program(box, "fresh")
    with Person(box, "shimux", "attach") as person:
        person.sees("1 lost session can be brought back")
        box.shimux("restore")
        person.sees_no("brought back")


def test_a_board_inside_a_session_refuses_to_attach_to_itself(box):
    box.shimux("run", "-n", "self", "--wait-for", "1 session", "--screen", "--", "shimux", "attach")
    assert "inside 'self' itself" in box.shimux("send", "self", "Enter", "--wait-for", "itself", "--screen")
    assert box.json("attach", env=env_in(box, "self"))["error"]["code"] == "no_terminal"


def test_several_hosts_share_one_board(box, sshd):
    sshd.admit(box, "Host down\n ProxyCommand false")
    program(box, "near")
    program(sshd.box, "far", "printf 'Overwrite? [y/n] '; read answer; echo got $answer; exec cat")
    with Person(box, "shimux", "attach", "--host", ".", "--host", "there", "--host", "down", cols=120) as person:
        person.sees(in_order("! there +far +needs input", r"\. +near"))
        person.sees("down: cannot reach down")
        person.type("far")
        person.sees("THIS IS FAR")
        person.type("\r")
        person.sees_no("2 sessions")
        person.is_attached().sees("Overwrite?")
        person.type("yes\r")
        person.sees("got yes")
        person.type(DETACH)
        person.sees(re.compile("there +far +running"))
        sshd.cut()
        person.sees("there: the connection was lost")
        person.type("\x15")
        person.sees("THIS IS NEAR")
        person.type(ESCAPE)
        assert (person.wait(), person.modes, person.settings) == (0, Modes(), person.original_settings)


@pytest.mark.parametrize("size", [(1, 1), (7, 3), (40, 12), (200, 60)])
def test_a_drawing_fills_a_terminal_of_any_size(size):
    board = Board()
    rows = [Row(pane=f"%{n}", session="s", name="漢字" * n, state="idle", since=n, label="\n") for n in range(200)]
    board.update(HERE, RowChanges(rows=rows, whole=True))
    assert [width_of(line) for line in board.draw(*size, ["\x1b[31m漢" * 150] * 80, 0)] == [size[0]] * size[1]
