"""Where waits start, what they can be for at once, and what they report."""

import json
import os
import socket
import sys

import pytest

from support.installed import installed
from support.panes import Pane, program, python, shell


@pytest.fixture(scope="module")
def box(shared_box):
    return shared_box


def test_next_gives_each_match_once_to_each_reader(box):
    pane = python(box, r"say('n1 \x1b[1mn2\x1b[m é n3\r\nx\r\n' + '.' * 40000 + '\r\nn4 n5'); hear()")
    wait = ("wait", "--next", "--regex", r"n(\d)")
    results = [pane.json(*wait) for _ in range(5)]
    assert [result["groups"] for result in results] == [[str(n)] for n in range(1, 6)]
    assert [result["before"] for result in results] == ["up\n", " ", " é ", "\nx\n" + "." * 40000 + "\n", " "]
    assert pane.times_out(*wait[1:], "--keep-waiting")
    assert pane.json(*wait, "--reader", "other")["groups"] == ["1"]
    assert pane.json("read", "--cursor", results[1]["next_cursor"])["text"].startswith(" é n3\n")
    assert pane.json("wait", "n", "--cursor", results[3]["next_cursor"])["next_cursor"] == results[4]["next_cursor"] - 1


def test_parallel_waits_of_one_reader_share_the_matches(box):
    pane = python(box, "hear(); say('n1 n2 n3'); hear()", raw=True)
    waits = [pane.start("wait", "--next", "--regex", r"n(\d)") for _ in range(3)]
    assert pane.times_out("never")
    pane.out("send", "x")
    assert sorted(json.load(wait.stdout)["groups"] for wait in waits) == [["1"], ["2"], ["3"]]


def test_next_survives_a_crash_and_starts_anew_with_the_program(box):
    pane = python(box, r"say('n1 n2 n3\r\n'); hear()")
    wait = ("wait", "--next", "--regex", r"n(\d)")
    assert pane.json(*wait)["groups"] == ["1"]
    box.kill_server()
    assert pane.json(*wait)["groups"] == ["2"]
    pane.out("restart")
    assert pane.json(*wait)["groups"] == ["1"]


def test_new_and_since_mark_leave_old_output_out(box):
    os.mkfifo(gate := box.root / "places")
    pane = program(box, "sh", "-c", f"printf 'PASS 1'; cat {gate}; echo ' PASS 2'; cat", options=("--wait-for", "1"))
    pane.out("mark", "edit")
    assert pane.times_out("PASS", "--new")
    assert pane.times_out("PASS", "--since-mark", "edit")
    gate.write_text("")
    assert pane.json("wait", "--regex", r"PASS (\d)", "--since-mark", "edit")["groups"] == ["2"]
    assert pane.json("wait", "PASS", "--since-mark")["error"]["code"] == "no_mark"


@pytest.mark.parametrize("name", ["bash", "dash"])
def test_the_echo_of_inputs_after_the_start_does_not_match(box, name):
    pane = shell(box, name)
    pane.exec("true")
    pane.out("mark")
    for number in range(3):
        pane.out("send", f"echo DONE {number} | tr 0-2 a-c", "Enter")
        pane.out("wait", "--command")
    assert pane.json("wait", "DONE", "--since-mark")["matched_line"] == "DONE a"
    lines = [pane.json("wait", "DONE", "--next")["matched_line"] for _ in range(3)]
    assert lines == ["DONE a", "DONE b", "DONE c"]


def test_several_patterns(box):
    pane = python(box, r"say('building\r\n3 passed, 1 failed\r\nerror\r\n'); hear()")
    result = pane.json("wait", "error", "--or", "never", "--or", "passed")
    assert (result["index"], result["target"], result["before"]) == (2, pane.name, "up\nbuilding\n3 ")
    assert pane.json("wait", "building", "--fail-on", "error")["met"]
    result = pane.json("wait", "passed", "--fail-on", "never", "--fail-on", "failed")
    assert (result["met"], result["outcome"], result["index"]) == (False, "failed", 1)
    for wait in (["never"], ["--exit"], ["--idle"], ["--port", "1"], ["--screen", "never"]):
        done = pane.run("wait", *wait, "--fail-on", "error")
        assert done.returncode == 1
        assert "printed 'error'" in done.stderr


def test_several_targets(box):
    first, second = (python(box, "hear(); say('ready'); hear()", raw=True) for _ in range(2))
    everyone = first.start("wait", "ready", "--also", second.name, "--all")
    second.out("send", "x")
    assert first.json("wait", "ready", "--also", second.name)["target"] == second.name
    late = second.json("wait", "ready", "--also", first.name, "--all", "--timeout", "200ms")
    assert (late["outcome"], late["target"]) == ("timeout", first.name)
    box.kill_server()
    first.out("send", "x")
    result = json.load(everyone.stdout)
    assert (result["met"], result["target"]) == (True, first.name)


def test_only_the_sessions_own_port_counts(box):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        pane = python(box, f"import socket; hear(); s = socket.create_server(('127.0.0.1', {port})); hear()", raw=True)
        assert pane.times_out("--port", port)
    assert pane.json("send", "x", "--wait-port", port)["outcome"] == "listening"


@pytest.mark.parametrize(
    "options",
    [
        ["x", "--next", "--new"],
        ["x", "--reader", "r"],
        ["x", "--cursor", "999999"],
        ["x", "--screen", "--new"],
        ["--idle", "--or", "x"],
        ["--idle", "--next"],
        ["--port", "0"],
    ],
)
def test_contradictions_are_refused(box, options):
    assert program(box, "cat").run("wait", *options).returncode == 2


def test_a_timeout_suggests_regex(box):
    assert "--regex" in program(box, "cat").run("wait", "/ready/", "--timeout", "0").stderr


REPLS = {
    "python": ([sys.executable, "-q"], ">>>", "print(6 * 7)", "print(len('{}') // 10 + 12)"),
    "ipython": (
        [sys.executable, "-m", "IPython", "--no-banner"],
        "In [1]",
        "print(6 * 7)",
        "print(len('{}') // 10 + 12)",
    ),
    "node": (["node"], "> ", "6 * 7", "'{}'.length / 10 + 12"),
    "gdb": (["gdb", "-q", "-nx"], "(gdb)", 'printf "%d\\n", 6 * 7', 'printf "%d\\n", sizeof("{}") / 10 + 12'),
    "sqlite3": (["sqlite3"], "sqlite>", "select 6 * 7;", "select length('{}') / 10 + 12;"),
    "bash": (["bash", "--norc"], "bash-", "echo $((6 * 7))", ": {}; echo 42"),
}


@pytest.mark.parametrize("name", REPLS)
def test_a_repl_answers_with_no_echo_or_prompt(box, name):
    (executable, *arguments), prompt, short, long = REPLS[name]
    if name == "ipython":
        pytest.importorskip("IPython")
    pane = program(box, installed(executable), *arguments, options=("--wait-for", prompt))
    long = long.format("echo " * 60)
    assert pane.out("type", short, "--enter", "--print", "new") == "42\n"
    assert pane.out("type", long, "--enter", "--print", "new") == "42\n"
    assert pane.times_out("echo")
    assert pane.out("send", short, "Enter", "--print", "new") == "42\n"
    assert pane.out("wait", "42", "--print", "none") == ""
    if name != "bash":
        lines = [pane.json("wait", "--next", "42", "--or", "echo")["matched_line"] for _ in range(3)]
        assert lines == ["42"] * 3


@pytest.mark.parametrize(
    ("argv", "prompt", "text", "answer"),
    [
        (["dash"], "$", "printf abc", "abc\n"),
        (["gdb", "-q", "-nx"], "(gdb)", "echo abc", "abc\n"),
        (["perl", "-de0"], "DB<1>", "p 6 * 7", "42\n"),
        ([sys.executable, "-q"], ">>>", "for i in 1, 2:\n  print(i)\n", "1\n2\n"),
    ],
)
def test_a_prompt_is_known_when_it_counts_continues_or_follows_an_unfinished_line(box, argv, prompt, text, answer):
    pane = program(box, installed(argv[0]), *argv[1:], options=("--env", "PS1=$ ", "--wait-for", prompt))
    assert pane.out("type", text, "--enter", "--print", "new") == answer


def test_a_block_that_is_drawn_again_as_by_irb_is_not_its_answer(box):
    source = r"""
        say("irb:1> ")
        got = b""
        while b"end" not in got or not got.endswith(b"\r"):
            got += hear()
        say("\rirb:1* def f\r\nirb:2> end\r\n" * 2 + "=> :f\r\nirb:3> ")
        hear()
    """
    pane = python(box, source, raw=True)
    pane.out("wait", "irb:1>")
    assert pane.out("type", "def f\nend", "--enter", "--print", "new") == "=> :f\n"


def test_output_that_arrives_while_a_line_is_typed_leaves_the_echo_out_of_the_answer(box):
    pane = program(box, installed("node"), options=("--wait-for", "> "))
    pane.out("type", "void setInterval(() => console.log('ti' + 'ck'), 20)", "--enter", "--wait-for", "tick")
    for delay in ("0ms", "20ms"):
        options = ("--delay", delay, "--enter", "--wait-for", "42", "--print", "new")
        assert pane.out("type", "console.log(6 * 7)", *options).replace("tick", "").split()[0] == "42"


def test_a_block_pasted_into_ipython_is_not_its_answer(box):
    pytest.importorskip("IPython")
    pane = program(box, sys.executable, "-m", "IPython", "--no-banner", options=("--wait-for", "In [1]"))
    assert pane.out("type", "def f():\n    print('DONE')\n\n    return 1\n", "--enter", "--print", "new") == ""
    assert pane.times_out("DONE")
    assert pane.out("type", "f()", "--enter", "--print", "new") == "DONE\nOut[2]: 1\n"


def test_new_output_of_a_shell_and_of_a_filter(box):
    assert shell(box).out("send", "printf 'a\\n\\nb\\n'", "Enter", "--print", "new") == "a\n\nb\n"
    assert program(box, "cat").out("type", "a\nb", "--enter", "--print", "new") == "a\nb\n"


@pytest.mark.parametrize("how", [["type", "work()", "--enter"], ["send", "work()", "Enter"]])
def test_a_suggestion_drawn_before_enter_does_not_match(box, how):
    source = r"""
        say("> ")
        while (got := hear()) != b"\r":
            say(got + b"\x1b7\x1b[2m; print('SUCCESS')\x1b[0m\x1b8")
        say("\x1b[K\r\n"); hear(); say("SUCCESS at last\r\n> "); hear()
    """
    pane = python(box, source, raw=True)
    pane.out("wait", ">")
    pending = pane.start("wait", "SUCCESS", "--keep-waiting")
    assert pane.times_out("SUCCESS")
    pane.out(*how)
    assert pane.times_out("SUCCESS")
    assert pane.times_out("SUCCESS", "--next")
    pane.out("send", "x")
    assert json.load(pending.stdout)["matched_line"] == "SUCCESS at last"


def test_a_line_ends_only_when_it_is_finished(box):
    os.mkfifo(gate := box.root / "line")
    pane = python(box, rf"say('port 80'); open('{gate}').read(); say('80\r\nname: '); hear()")
    pane.out("wait", "port 80")
    assert pane.times_out("--regex", r"port \d+$")
    assert pane.times_out("--regex", r"port \d+$", "--screen")
    gate.write_text("")
    assert pane.json("wait", "--regex", r"port (\d+)$")["groups"] == ["8080"]
    assert pane.json("wait", "--regex", "name: $")["met"]
    assert program(box, "printf", "last words").json("wait", "--regex", "words$")["met"]


def test_a_partly_redrawn_row_matches_but_its_old_part_does_not(box):
    source = r"say('PASS 日 busy \r\nfooter\r\n'); hear(); say('\x1b[2A\x1b[9Gready\x1b[2B\r'); hear()"
    pane = python(box, source, raw=True)
    pane.out("wait", "footer")
    assert pane.json("send", "x", "--wait-for", "日 ready")["matched_line"] == "PASS 日 ready"
    assert pane.times_out("PASS")


def test_gone_waits_for_the_program_to_react(box):
    os.mkfifo(gate := box.root / "gone")
    source = rf"input(); open('{gate}').read(); say('Saving'); open('{gate}2').read(); say('\r\x1b[KSaved'); hear()"
    os.mkfifo(f"{gate}2")
    pane = python(box, source)
    waiting = pane.start("send", "save", "Enter", "--wait-gone", "Saving")
    pane.out("wait", "save", "--screen")
    gate.write_text("")
    pane.out("wait", "Saving")
    gate.with_name("gone2").write_text("")
    assert json.load(waiting.stdout)["screen"].endswith("Saved")
    assert shell(box).json("send", "true", "Enter", "--wait-gone", "Saving")["met"]


FLOOD = r"say(b'\x1b[0m' * 5_000_000)"
SLOW = r".+\s\d+ (passed|failed)"
LOG = r"say(('compiling a module, with a fairly long line of the ordinary text that builds print\r\n' * {}))"


def test_a_slow_search_misses_nothing_and_a_later_one_says_what_it_missed(box):
    pane = python(
        box, f"hear(); {LOG.format(3000)}; say('tests: 12 passed\\r\\n'); {FLOOD}; say('END'); hear()", raw=True
    )
    assert pane.json("send", "x", "--regex", "--wait-for", SLOW)["groups"] == ["passed"]
    pane.out("wait", "END", "--screen")
    result = pane.json("wait", "passed", "--timeout", "0")
    assert result["dropped_bytes"] > 0
    assert "were not searched" in result["message"]
    incomplete = pane.run("wait", "END", "--print", "new")
    assert (incomplete.returncode, "dropped" in incomplete.stderr, "END" in incomplete.stdout) == (1, True, True)
    pane.out("kill")


def test_the_timeout_ends_a_search_that_is_under_way(box):
    pane = python(box, f"{LOG.format(60_000)}; say('tests: 12 passed\\r\\nEND'); hear()")
    pane.out("wait", "END")
    assert pane.times_out("--regex", SLOW)
    pane.out("kill")


def test_a_tmux_pane_that_ends_is_searched_to_its_end(box):
    box.tmux("new", "-d", "-s", "brief", "read line; seq 200000; echo 12 passed")
    assert Pane(box, "brief").json("press", "Enter", "--regex", "--wait-for", r"\d+ passed")["met"]
