import json
import shlex
import shutil
import sys

import pytest

from support.installed import installed
from support.panes import Pane, far_shell, program, shell

SHELLS = ["bash", "zsh", "fish", "dash"]
POSIX = ["bash", "zsh", "dash"]
HOOKED = ["bash", "zsh", "fish"]


@pytest.fixture(scope="module")
def box(shared_box):
    # Without this, fish starts a long job that reads every manual page.
    (shared_box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    return shared_box


@pytest.mark.parametrize("name", SHELLS)
def test_output_status_and_state(box, name):
    pane = shell(box, name)
    assert pane.exec("echo one; echo two >&2") == ("one\ntwo\n", 0)
    assert pane.exec("printf 'no newline'; sh -c 'exit 7'") == ("no newline", 7)
    assert pane.exec("echo $status" if name == "fish" else "echo $?") == ("7\n", 0)
    assert pane.exec("cd /usr") == ("", 0)
    done = pane.run("exec", "pwd; false")
    assert (done.stdout, done.stderr, done.returncode) == ("/usr\n", "", 1)
    assert pane.exec("seq 20000") == ("".join(f"{n}\n" for n in range(1, 20001)), 0)
    assert pane.exec("printf '%s\\n' 'a\tb' \"hi!there\" 'é 日本 100%'") == ("a\tb\nhi!there\né 日本 100%\n", 0)
    assert pane.exec(f"echo {'x' * 6000}") == ("x" * 6000 + "\n", 0)


@pytest.mark.parametrize("name", SHELLS)
def test_output_without_a_newline_stays_on_the_screen(box, name):
    pane = shell(box, name)
    assert pane.exec("printf %s%s un finished") == ("unfinished", 0)
    assert pane.exec(r"printf 'whole\n\033[m'") == ("whole\n", 0)
    assert pane.exec("echo last") == ("last\n", 0)
    rows = pane.run("capture").stdout.splitlines()
    assert any(row.startswith("unfinished") for row in rows)
    assert rows[rows.index("last") - 1] == "> echo last"


@pytest.mark.parametrize("name", SHELLS)
def test_awkward_scripts(box, name):
    pane = shell(box, name)
    if name != "fish":
        assert pane.exec("cat <<'END'\n\tone $x\ntwo\nEND") == ("\tone $x\ntwo\n", 0)
    assert pane.exec("echo a # it's a comment") == ("a\n", 0)
    assert pane.exec("# only a comment") == ("", 0)
    assert pane.exec("echo a\necho b\nsh -c 'exit 4'\n") == ("a\nb\n", 4)

    mistake = pane.json("exec", "echo )")
    assert mistake["exit_code"] != 0
    assert mistake["outcome"] == "syntax_error"
    assert ")" in mistake["output"]
    assert pane.exec("echo next") == ("next\n", 0)

    unclosed = pane.json("exec", "echo 'never closed")
    assert (unclosed["outcome"], unclosed["exit_code"]) == ("incomplete", None)
    if name == "fish":
        assert pane.json("exec", "echo a\necho b\necho $?")["outcome"] == "syntax_error"
        assert pane.json("exec", "echo a \\")["outcome"] == "incomplete"
        assert pane.exec("echo a\\\\") == ("a\\\n", 0)
    assert pane.exec("echo next") == ("next\n", 0)
    assert pane.exec("sleep 100 &")[1] == 0

    for text in (pane.out("read", "--all"), pane.out("capture", "--all")):
        assert "133;" not in text


@pytest.mark.parametrize("name", SHELLS)
def test_exit(box, name):
    pane = shell(box, name)
    result = pane.json("exec", "echo bye; exit 3")
    assert (result["exit_code"], result["output"][:4]) == (3, "bye\n")
    assert result["outcome"] == ("finished" if name == "fish" else "exited")
    pane.out("wait", "--exit")
    assert pane.json("exec", "true")["error"]["code"] == "exited"


@pytest.mark.parametrize("name", POSIX)
def test_strict_mode(box, name):
    pane = shell(box, name)
    assert pane.exec("set -eu" if name == "dash" else "set -euo pipefail") == ("", 0)
    assert pane.exec("false && true") == ("", 1)
    assert pane.exec("echo alive") == ("alive\n", 0)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("bash", "PS1='new> '; PROMPT_COMMAND='echo noise'"),
        ("bash", "PS1=; PS0=; PS2=; unset PROMPT_COMMAND"),
        ("bash", "PROMPT_COMMAND=(true)"),
        ("zsh", "PS1='new> '; precmd_functions=(); preexec_functions=(); precmd() { echo noise }"),
        ("fish", "function fish_prompt; echo noise; end"),
        ("dash", "PS1='odd: '"),
    ],
)
@pytest.mark.parametrize("verb", ["exec", "send"])
def test_replaced_prompt(box, name, change, verb):
    pane = shell(box, name)
    if verb == "exec":
        assert pane.exec(f"{change}; sh -c 'exit 5'")[1] == 5
    else:
        pane.out("send", change.replace("odd: ", "odd$ "), "Enter")
    assert pane.exec("echo a; false") == ("a\n", 1)
    assert pane.exec("echo b") == ("b\n", 0)


@pytest.mark.parametrize("name", ["bash", "dash"])
def test_refuses_while_python_is_in_the_foreground(box, name):
    pane = shell(box, name)
    pane.out("send", shlex.join([sys.executable, "-ISq"]), "Enter", "--wait-for", ">>>")
    before = pane.json("read")["next_cursor"]
    error = pane.json("exec", "echo typed", "--timeout", "300ms")["error"]
    assert error["code"] == "busy"
    assert ">>>" in error["message"]
    assert pane.json("read")["next_cursor"] == before
    pane.out("press", "C-d")
    assert pane.exec("echo back") == ("back\n", 0)


def test_refuses_a_program_that_is_no_shell(box):
    pane = program(box, "cat")
    assert pane.json("exec", "echo typed", "--timeout", "200ms")["error"]["code"] == "busy"
    assert pane.out("read") == ""


@pytest.mark.parametrize("name", SHELLS)
def test_the_command_goes_on_after_a_timeout(box, name):
    pane = shell(box, name)
    pane.exec("true")
    done = pane.run("exec", "sh -c 'echo early; read line; echo $line; exit 6'", "--timeout", "1s", "--keep-waiting")
    assert (done.returncode, done.stdout) == (124, "early\n")
    pane.out("send", "late", "Enter")
    result = pane.json("wait", "--command")
    assert (result["outcome"], result["exit_code"]) == ("finished", 6)
    assert pane.out("commands", "--last", "--output") == "early\nlate\nlate\n"


@pytest.mark.parametrize("name", SHELLS)
def test_after_an_interrupt(box, name):
    pane = shell(box, name)
    running = pane.start("exec", "sh -c 'echo begun$((1+1)); exec sleep 100'")
    pane.out("wait", "begun2")
    pane.out("press", "C-c")
    assert json.load(running.stdout)["exit_code"] == 130
    assert pane.exec("echo next") == ("next\n", 0)


@pytest.mark.parametrize("name", HOOKED)
def test_text_that_a_script_left_on_the_line_is_not_run(box, name):
    pane = shell(box, name)
    pane.out("type", "echo leftover ")
    assert pane.exec("echo mine") == ("mine\n", 0)


@pytest.mark.parametrize("inner", ["dash", "bash --norc", "zsh -f", "exec bash --norc"])
def test_a_shell_started_in_the_shell(box, inner):
    installed(inner.removeprefix("exec ").split()[0])
    pane = shell(box)
    pane.out("send", inner, "Enter")
    assert pane.exec("x=inner") == ("", 0)
    assert pane.exec("echo $x # here\nfalse") == ("inner\n", 1)
    if not inner.startswith("exec"):
        assert pane.exec("exit 4")[1] == 4
        assert pane.exec("echo ${x-outer}") == ("outer\n", 0)


def test_assume_shell_reaches_one_behind_another_program(box):
    pane = far_shell(box, "sh")
    assert pane.exec("echo far; (exit 2)", "--assume-shell") == ("far\n", 2)
    assert pane.exec("sleep 100", "--assume-shell", "--timeout", "300ms")[1] is None
    pane.out("press", "C-c")
    assert pane.exec("echo again", "--assume-shell") == ("again\n", 0)


def test_waiting_leaves_an_answer_to_readline_alone(box):
    pane = shell(box)
    pane.out("send", "read -ep 'name: ' name; echo hello $name", "Enter", "--wait-for", "name: ")
    pane.out("type", "you")
    assert pane.times_out("--command")
    assert pane.json("press", "Enter", "--wait-for", "hello")["matched_line"] == "hello you"


def test_a_talkative_background_job_does_not_make_the_shell_busy(box):
    pane = shell(box)
    pane.out("send", "while sleep 0.01; do echo tick; done &", "Enter", "true", "Enter")
    output, status = pane.exec("echo mine; kill %1")
    assert ("mine\n" in output, status) == (True, 0)


def test_marks_in_displayed_output_are_not_believed(box):
    pane = shell(box)
    pane.exec("false")
    (box.work / "own.log").write_text(pane.out("read", "--all", "--raw"), errors="surrogateescape")
    output, status = pane.exec(r"cat own.log; printf '\e]133;D;9\a'; echo end")
    assert (output[-4:], status) == ("end\n", 0)


def test_a_password_prompt_ends_the_call_early(box):
    pane = shell(box)
    done = pane.run("exec", "read -rsp 'Password: ' secret; echo ${#secret}")
    assert done.returncode == 3
    pane.out("type", "hunter2", "--enter")
    assert pane.json("wait", "--command")["exit_code"] == 0
    assert pane.out("commands", "--last", "--output") == "Password: 7\n"


def test_a_display_of_several_rows_leaves_its_last_state(box):
    assert shell(box).exec(r"printf 'a 0\nb 0\n\033[2Aa 9\nb 9\n'") == ("a 9\nb 9\n", 0)


def test_several_words_are_a_program_and_its_arguments(box):
    assert shell(box).out("exec", "--", "printf", "%s|", "a b", "$HOME") == "a b|$HOME|"


def test_script_from_stdin_as_windows_saves_it(box):
    assert shell(box).out("exec", "--stdin", input="\ufeffx=1\r\necho $x\r\n") == "1\n"


def test_in_a_session_made_by_tmux(box):
    box.tmux("new", "-d", "-s", "by-tmux")
    pane = Pane(box, "by-tmux")
    assert pane.exec("echo hi; false") == ("hi\n", 1)
    output, status = pane.exec("echo last words; exit 3")
    assert (output[:11], status) == ("last words\n", 3)


@pytest.mark.parametrize("name", HOOKED)
def test_commands_are_recorded_whoever_types_them(box, name):
    pane = shell(box, name)
    pane.exec("cd /usr")
    for line in ["echo 'a;b' 5%; false", "echo 'a;b' 5%; false", "", "true"]:
        pane.out("send", line, "Enter")
        pane.out("wait", "--command")
    records = pane.json("commands", "--output")
    assert [(r["command"], r["exit_code"], r["cwd"], r["output"]) for r in records] == [
        ("cd /usr", 0, str(box.work), ""),
        *[("echo 'a;b' 5%; false", 1, "/usr", "a;b 5%\n")] * 2,
        ("true", 0, "/usr", ""),
    ]
    assert all(record["started_at"] <= record["ended_at"] for record in records)
    assert pane.out("read", "--cursor", records[1]["cursor"], "--limit", "1") == "a;b 5%\n"
    assert pane.json("commands", "--index", "1")[0]["exit_code"] == 1
    assert pane.json("commands", "--index", "9")["error"]["code"] == "no_command"


def test_a_command_kept_out_of_the_history_is_not_taken_for_the_one_before(box):
    pane = shell(box, env={"HISTCONTROL": "ignoreboth"})
    for line in ["echo a", "echo a", " echo secret"]:
        pane.out("send", line, "Enter")
        pane.out("wait", "--command")
    assert [record["command"] for record in pane.json("commands")] == ["echo a", "echo a", None]


def test_run_of_a_bare_shell(box):
    pane = program(box, shutil.which("bash"), "--norc", "--noprofile")
    pane.out("send", "false", "Enter")
    assert pane.json("wait", "--command")["exit_code"] == 1
