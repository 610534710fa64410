"""Which programs end a wait by asking, and which are only silent."""

import json
import shlex
import sys

import pytest

from shimux_core.base import platform
from support.installed import installed
from support.panes import program, python, shell
from support.sshd import Sshd

linux_only = pytest.mark.skipif(not platform.HAS_PROC, reason="only Linux tells what a process is blocked on")
QUESTIONARY = "import questionary as q; print('got', {})"


@pytest.fixture(scope="module")
def box(shared_box):
    return shared_box


@pytest.fixture(scope="module")
def ssh(box):
    sshd = Sshd()
    sshd.admit(box)
    yield [*shlex.split(box.env["SHIMUX_SSH"]), "-t", "far"]
    sshd.close()


def outcomes(waits):
    """The waits run side by side, since each takes a second."""
    return {name: json.load(wait.stdout) for name, wait in waits.items()}


def asking(box, calls):
    """Each is a program, a word of the advice, and an answer after which it prints the last item."""
    panes = {name: program(box, *call[0]) for name, call in calls.items()}
    results = outcomes({name: pane.start("wait", "never") for name, pane in panes.items()})
    needing = box.json("status")["needs_input"]
    answered = {}
    for name, (_, advice, (verb, *answer), expected) in calls.items():
        result = results[name]
        assert result["outcome"] == "needs_input", (name, result["screen"])
        assert advice in result["message"], (name, result["screen"])
        assert panes[name].name in needing, name
        answered[name] = panes[name].start(verb, *answer, "--wait-for", expected)
    for name, result in outcomes(answered).items():
        assert result["met"], (name, result)


def then_say_over(*argv):
    return ["sh", "-c", '"$@"; echo "over $?"', "sh", *argv]


def test_questionary(box):
    pytest.importorskip("questionary")

    def ask(call):
        return [sys.executable, "-c", QUESTIONARY.format(call)]

    twice = "q.confirm('Delete everything?').ask(), q.confirm('Really?').ask()"
    asking(
        box,
        {
            "confirm": (ask("q.confirm('Delete?').ask()"), "question", ["type", "n", "--enter"], "got False"),
            "select": (ask("q.select('Pick', ['a', 'b']).ask()"), "choice", ["press", "down", "enter"], "got b"),
            "password": (ask("q.password('Password:').ask()"), "password", ["type", "pw", "--enter"], "got pw"),
        },
    )
    pane = program(box, *ask(twice), options=("--wait-for", "Delete everything?"))
    result = pane.json("type", "n", "--enter", "--wait-exit")
    assert result["outcome"] == "needs_input", "the Enter must not answer the second question"
    assert pane.json("type", "n", "--enter", "--wait-for", "got")["matched_line"] == "got False False"


def test_pagers_and_editors(box):
    (box.work / "long").write_text("line\n" * 500)
    asking(
        box,
        {
            "less": (then_say_over(installed("less"), "long"), "press TARGET q", ["press", "q"], "over 0"),
            "inline": (["sh", "-c", "seq 500 | less -FRX; echo over"], "press TARGET q", ["press", "q"], "over"),
            "vim": (then_say_over(installed("vim"), "long"), "Escape :q!", ["send", "Escape", ":q!", "Enter"], "over"),
            "nano": (then_say_over(installed("nano"), "other"), "ctrl+x", ["press", "ctrl+x"], "over 0"),
        },
    )


@linux_only
def test_questions_of_everyday_programs(box):
    git = "git init -q r && cd r && echo a >f && git add f && echo b >f && git add -p"
    readline = "require('readline').createInterface(process.stdin, process.stdout).question('name: (x) ', process.exit)"
    (box.work / "file").touch()
    answer = ["type", "n", "--enter"]
    asking(
        box,
        {
            "rm": (then_say_over("rm", "-i", "file"), "question", answer, "over 0"),
            "git": (then_say_over("sh", "-c", git), "question", answer, "over 0"),
            "node": (then_say_over(installed("node"), "-e", readline), "question", ["press", "enter"], "over"),
            "label": (then_say_over("bash", "-c", "read -p 'Your name '"), "question", answer, "over 0"),
            "above": (then_say_over("sh", "-c", "echo 'Press Enter to continue'; read x"), "question", answer, "over"),
        },
    )


def test_behind_ssh(box, ssh):
    def far(script):
        return [*ssh, shlex.join(["bash", "-c", script])]

    answer = ["type", "n", "--enter"]
    asking(
        box,
        {
            "password": (far("read -sp '[sudo] password for me: ' x; echo got $x"), "password", answer, "got n"),
            "question": (far("read -p 'Continue? [Y/n] ' x; echo got $x"), "question", answer, "got n"),
            "pager": (far("seq 500 | less; echo over"), "pager", ["press", "q"], "over"),
        },
    )


@linux_only
def test_what_is_only_silent_is_waited_for(box, ssh):
    node = installed("node")
    shortcuts = "process.stdin.setRawMode(true).resume(); console.log('up\\n  > press h + enter to show help')"
    reader = "import threading; threading.Thread(target=hear).start(); say('Compiling... '); time.sleep(99)"
    started = ("--wait-for", "up")
    panes = {
        "sleep": program(box, "sh", "-c", "printf 'up? [y/N] '; sleep 99", options=started),
        "timer": program(box, node, "-e", "process.stdout.write('up? '); setTimeout(_ => 0, 1e5)", options=started),
        "shortcuts": program(box, node, "-e", shortcuts, options=started),
        "thread": python(box, reader),
        "keys": python(box, "hear()", raw=True),
        "server": python(box, "import socket; s = socket.create_server(('127.0.0.1', 0)); input('Enter quits: ')"),
        "far": program(box, *ssh, "printf 'up: '; sleep 99", options=started),
        "loading": python(box, r"say('\x1b[?1049hLoading'); time.sleep(99)", raw=True),
    }
    results = outcomes({name: pane.start("wait", "--exit", "--timeout", "1.3") for name, pane in panes.items()})
    assert {name: result["outcome"] for name, result in results.items()} == dict.fromkeys(panes, "timeout")
    assert not {pane.name for pane in panes.values()} & set(box.json("status")["needs_input"])


@linux_only
def test_a_repl_or_full_screen_holds_up_a_command_but_may_still_print(box):
    full = r"import select, tty; tty.setraw(0); print('\x1b[?1049hready', flush=True); select.select([0], [], [])"
    panes = {"repl": shell(box), "full": shell(box), "cat": shell(box)}
    panes["repl"].out("send", f"{sys.executable} -q", "Enter", "--wait-for", ">>>")
    panes["full"].out("send", shlex.join([sys.executable, "-c", full]), "Enter", "--wait-for", "ready")
    panes["cat"].out("send", "cat", "Enter")
    for_text = {name: pane.start("wait", "never", "--timeout", "1.3") for name, pane in panes.items()}
    for_command = outcomes({name: pane.start("wait", "--command") for name, pane in panes.items()})
    assert {result["outcome"] for result in for_command.values()} == {"needs_input"}
    assert {result["outcome"] for result in outcomes(for_text).values()} == {"timeout"}
    assert {pane.name for pane in panes.values()} <= set(box.json("status")["needs_input"])


def test_keep_waiting_leaves_the_answer_to_somebody_else(box):
    pane = program(box, "bash", "-c", "read -p 'Go on? '; read -sp 'Password: '; echo over")
    patient = pane.start("wait", "over", "--keep-waiting")
    for _ in range(2):
        assert pane.run("wait", "never").returncode == 3
        pane.out("press", "enter")
    assert json.load(patient.stdout)["met"]


@linux_only
def test_exec_and_status_agree_on_each_shells_read(box):
    panes = {name: shell(box, name) for name in ("bash", "zsh", "fish", "dash")}
    results = outcomes({name: pane.start("exec", "read x") for name, pane in panes.items()})
    assert {name: result["outcome"] for name, result in results.items()} == dict.fromkeys(panes, "needs_input")
    assert {pane.name for pane in panes.values()} <= set(box.json("status")["needs_input"])
