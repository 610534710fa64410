import json
import os
import sys

import pytest

from shimux_core.base import platform
from support.panes import Pane, program, python, shell


@pytest.fixture(scope="module")
def box(shared_box):
    (shared_box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    return shared_box


@pytest.fixture
def gate(box, request):
    """A pipe that a command reads, so that it goes on only when the test says so."""
    path = box.root / f"gate{abs(hash(request.node.nodeid))}"
    os.mkfifo(path)
    return path


@pytest.mark.parametrize("name", ["bash", "zsh", "fish", "dash"])
def test_neither_the_echo_nor_old_output_matches(box, gate, name):
    pane = shell(box, name, "--size", "30x10")
    line = f"cat {gate}; echo DONE"
    for keys in [[line, "Enter"], [line, "Enter"], *([["Up", "Enter"]] if name != "dash" else [])]:
        pane.out("send", *keys)
        assert pane.times_out("DONE")
        gate.write_text("")
        assert pane.json("wait", "DONE")["matched_line"] == "DONE"
        pane.out("wait", "--command")


@pytest.mark.parametrize("name", ["bash", "zsh", "fish", "dash"])
def test_the_echo_of_a_line_typed_ahead_does_not_match(box, gate, name):
    pane = shell(box, name, "--size", "30x10")
    pane.out("send", f"cat {gate}", "Enter")
    pane.out("send", f"cat {gate}; echo DONE", "Enter")
    gate.write_text("")
    assert pane.times_out("DONE")
    gate.write_text("")
    assert pane.json("wait", "DONE")["matched_line"].endswith("DONE")


def test_the_echo_of_input_sent_during_the_wait_does_not_match(box, gate):
    pane = shell(box)
    waiting = pane.start("wait", "DONE")
    assert pane.times_out("DONE")
    pane.out("type", f"cat {gate}; echo DONE")
    pane.out("press", "Enter")
    gate.write_text("")
    assert json.load(waiting.stdout)["matched_line"] == "DONE"


def test_the_echo_of_send_keys_does_not_match(box, gate):
    box.tmux("new", "-d", "-s", "keys")
    box.tmux("send-keys", "-t", "keys", f"cat {gate}; echo DONE", "Enter")
    pane = Pane(box, "keys")
    assert pane.times_out("DONE")
    gate.write_text("")
    assert pane.json("wait", "DONE")["matched_line"] == "DONE"


def test_paste_buffer_is_input_too(box):
    box.tmux("new", "-d", "-s", "pasted", "echo old; exec cat")
    pane = Pane(box, "pasted")
    pane.out("wait", "old")
    box.tmux("set-buffer", "text", ";", "paste-buffer", "-t", "pasted")
    assert pane.times_out("--regex", "old|text")


@pytest.mark.parametrize("ready", [True, False])
def test_the_echo_in_python_does_not_match(box, gate, ready):
    pane = program(box, sys.executable, "-q", options=("--size", "30x10", *(["--wait-for", ">>> "] if ready else [])))
    pane.out("send", f"print(open('{gate}').read() + 'DONE')", "Enter")
    assert pane.times_out("DONE")
    gate.write_text("all ")
    assert pane.json("wait", "DONE")["matched_line"] == "all DONE"
    assert pane.json("send", "42", "Enter", "--wait-for", "42")["matched_line"] == "42"


def test_a_programs_copy_of_the_input_matches(box):
    pane = program(box, "cat")
    pane.out("type", "hello")
    assert pane.times_out("hello")
    assert pane.json("press", "Enter", "--wait-for", "hello")["met"]
    answering = python(box, "say('name? '); say(b'\\r\\ngot: ' + hear()); hear()", raw=True)
    assert answering.json("send", "hello", "--wait-for", "hello")["matched_line"] == "got: hello"


def test_a_shells_complaint_and_its_next_prompt_match(box):
    pane = shell(box)
    assert pane.json("send", "echo )", "Enter", "--wait-for", "syntax error")["met"]
    assert pane.json("send", "PS1=ne''xt:", "Enter", "--wait-for", "next:")["met"]


def test_text_in_pieces(box):
    pane = python(
        box,
        r"""
        say("early\r\n10%\r50%\r99%\r\n" + "." * 17 + "wrapped\r\n\x1b[31mco\x1b[32mlour\x1b[m\r\n")
        say(b"split \xe6\x97"); time.sleep(0.2); say(b"\xa5\r\nlast"); hear()
        """,
        options=("--size", "20x10"),
    )
    for pattern in ["split 日", "early", "50%", "wrapped", "colour", "日\nlast"]:
        assert pane.json("wait", pattern)["outcome"] == "matched", pattern
    assert pane.json("wait", "--screen", "wrapped")["met"]
    assert pane.json("wait", "--regex", "--ignore-case", r"^COL\w+$")["matched_line"] == "colour"
    assert pane.times_out("--regex", "^olour")


def test_a_full_screen_program_that_redraws_one_cell(box):
    pane = python(box, r"say('\x1b[?1049h\x1b[Hcount: 1'); hear(); say('\x1b[1;8H2'); hear(); hear()", raw=True)
    pane.out("wait", "count: 1")
    assert pane.json("send", "+", "--wait-for", "count: 2")["met"]
    pane.out("send", "+")
    assert pane.times_out("count: 2")
    assert pane.json("wait", "--screen", "count: 2")["met"]


def test_gone(box):
    pane = python(box, r"say('working'); hear(); say('\r\x1b[Kover'); hear()", raw=True)
    pane.out("wait", "working")
    assert pane.times_out("--gone", "working")
    assert pane.out("send", "x", "--wait-gone", "working") == "up\nover\n"


def test_a_timeout_shows_the_screen(box):
    done = python(box, "hear()").run("wait", "never", "--timeout", "100ms")
    assert (done.returncode, done.stdout) == (124, "up\n")
    assert "'never'" in done.stderr


def test_the_programs_end_ends_the_wait(box):
    pane = program(box, "sh", "-c", "echo line; exit 3")
    for _ in range(2):
        result = pane.json("wait", "--exit")
        assert (result["met"], result["outcome"], result["exit_code"], result["screen"]) == (True, "exited", 3, "line")
    assert pane.run("wait", "line").returncode == 0
    assert pane.run("wait", "never").returncode == 3


def test_the_last_words_of_a_tmux_pane_are_seen(box):
    box.tmux("new", "-d", "-s", "brief", "read line; echo last words")
    assert Pane(box, "brief").json("press", "Enter", "--wait-for", "last words")["met"]


def test_the_exit_is_reported_while_a_child_holds_the_terminal(box):
    assert program(box, "sh", "-c", "trap '' HUP; sleep 100 & exit 5").json("wait", "--exit")["exit_code"] == 5


def test_killing_the_session_ends_the_wait(box):
    pane = program(box, "cat")
    waiting = pane.start("wait", "never")
    assert pane.times_out("never")
    pane.out("kill")
    assert waiting.wait() == 3


def test_a_password_prompt_ends_the_wait(box):
    pane = python(box, "import getpass; print('length', len(getpass.getpass())); hear()")
    assert pane.run("wait", "never").returncode == 3
    assert pane.json("wait", "--exit")["outcome"] == "needs_input"
    assert pane.json("type", "length", "--enter", "--wait-for", "length")["matched_line"] == "length 6"


@pytest.mark.skipif(not platform.HAS_TTY_READ_LOCK, reason="only Linux tells whether a terminal is being read")
def test_echo_off_is_no_question_until_the_terminal_is_read(box, gate):
    pane = program(box, "sh", "-c", f"stty -echo; printf 'building '; cat {gate}; read x", options=("--wait-for", "bu"))
    assert pane.json("wait", "--idle", "--idle-time", "200ms")["outcome"] == "idle"
    assert pane.json("status")["needs_input"] == []
    waiting = pane.start("wait", "never")
    gate.write_text("")
    assert waiting.wait() == 3


def test_a_password_prompt_that_polls_ends_the_wait(box):
    pane = python(box, "os.system('stty -echo'); say('PIN: '); select.select([0], [], [])")
    assert pane.json("wait", "never")["outcome"] == "needs_input"


def test_the_prompts_of_lines_typed_ahead_do_not_match(box, gate):
    pane = program(box, sys.executable, "-q", options=("--env", "PYTHON_BASIC_REPL=1", "--wait-for", ">>>"))
    pane.out("type", f"def f():\n    return 42\n\n\nopen('{gate}').read(); f()", "--enter")
    assert pane.times_out(">>>")
    gate.write_text("")
    assert pane.json("wait", ">>>")["screen"].endswith("\n42\n>>>")


@pytest.mark.parametrize("key", ["select 42", "Up"])
def test_a_redrawn_prompt_does_not_match(box, gate, key):
    pane = python(
        box,
        rf"""
        say("db> "); line = "select 42"
        while b"\r" not in hear(): pass
        for end in range(len(line) + 1): say("\r\x1b[Kdb> " + line[:end])
        say("\r\n"); open("{gate}").read(); say("42\r\ndb> \r\nlater\r\n"); hear()
        """,
        raw=True,
    )
    pane.out("wait", "db>")
    pane.out("send", key, "Enter")
    assert pane.times_out("db>")
    gate.write_text("")
    pane.out("wait", "later")
    assert pane.json("wait", "db>")["matched_line"] == "db>"


def test_a_line_editor_is_no_password_prompt(box):
    pane = shell(box)
    assert pane.json("wait", "--idle", "--idle-time", "200ms")["outcome"] == "idle"


def test_idle_never_comes_to_a_program_that_never_stops(box):
    pane = program(box, "yes")
    assert pane.json("wait", "--idle", "--timeout", "700ms")["outcome"] == "timeout"
    assert pane.times_out("--regex", "never")
    pane.out("kill")


def test_no_wait_sees_half_a_frame(box):
    pane = python(
        box,
        r"""
        hear(); say("\x1b[?2026h\x1b[2J\x1b[Hfirst"); time.sleep(0.2); say(" second\x1b[?2026l")
        hear(); say("\x1b[?2026h\x1b[2J\x1b[H"); time.sleep(0.2); say("first again\x1b[?2026l")
        hear(); say("\x1b[?2026h stuck"); hear()
        """,
        raw=True,
    )
    assert pane.json("send", "x", "--wait-for", "first")["screen"] == "first second"
    assert pane.json("send", "x", "--wait-gone", "first", "--timeout", "400ms")["met"] is False
    assert pane.json("send", "x", "--wait-for", "stuck", "--screen")["met"]


def test_endless_backtracking_is_stopped(box):
    pane = python(box, "say('a' * 60 + '!'); hear()")
    waiting = pane.start("wait", "--regex", "^(a|aa)+$")
    assert pane.json("wait", "a!")["met"]
    assert json.load(waiting.stdout)["error"]["code"] == "pattern_too_slow"


@pytest.mark.parametrize(
    "options",
    [
        ["--wait-for", "(", "--regex"],
        ["--wait-for", "((a{999}){999}){999}", "--regex"],
        ["--wait-for", "(?R)", "--regex"],
        ["--wait-for", ""],
        ["--wait-for", "a", "--wait-idle"],
        ["--wait-idle", "--regex"],
    ],
)
def test_a_bad_wait_sends_nothing(box, options):
    pane = program(box, "cat")
    assert pane.run("send", "text", *options).returncode == 2
    assert pane.out("read") == ""


def test_a_match_is_not_lost_in_a_flood(box):
    pane = python(box, r"hear(); [say(('x' * 999 + '\n') * 1000 + 'needle' * (n == 1)) for n in range(20)]", raw=True)
    assert pane.json("send", "x", "--wait-for", "need+le", "--regex", "--timeout", "100s")["met"]
    pane.out("kill")
