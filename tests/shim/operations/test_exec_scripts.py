"""A script is one unit, and `exec` serves programs: no pager, no history, all output as it comes."""

import json
import os

import pytest

from support.installed import installed
from support.panes import Pane, far_shell, shell

POSIX = ["bash", "zsh", "dash"]
SHELLS = [*POSIX, "fish"]


@pytest.fixture(scope="module")
def box(shared_box):
    (shared_box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    return shared_box


@pytest.mark.parametrize("name", SHELLS)
def test_nothing_runs_of_a_script_that_does_not_parse(box, name):
    pane = shell(box, name)
    mistakes = ["if true", "echo )", "end" if name == "fish" else "}\necho b\n{"]
    if name != "fish":
        mistakes += ["fi", "cat <<END\nunclosed", "if false && echo (x)); then\n echo b\nfi"]
    for mistake in mistakes:
        result = pane.run("exec", f"touch ran-{name}\n{mistake}")
        assert (result.returncode, (box.work / f"ran-{name}").exists()) == (2, False), mistake


@pytest.mark.parametrize("name", POSIX)
def test_errors_stop_the_script_and_never_the_shell(box, name):
    pane = shell(box, name)
    assert pane.exec('echo "${missing:?}"\necho no')[0].count("\n") == 1
    assert pane.exec(
        'set -eu; IFS=,; readonly fixed=1; cd /usr; kept="1\'"\nf() { (exit 4); echo no; }\nf\necho no'
    ) == ("", 4)
    assert pane.exec("echo $kept $PWD\nfalse\necho no") == ("1' /usr\n", 1)
    output, status = pane.exec("echo $missing\necho no")
    assert (output.count("\n"), status) == (1, 2 if name == "dash" else 1)
    pane.out("send", "false", "Enter")
    assert pane.exec("set +eu; unset kept\nfalse\necho yes") == ("yes\n", 0)
    assert pane.exec("false\necho ${kept-gone}") == ("gone\n", 0)


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_a_scripts_own_trap_and_a_sourced_errexit(box, name):
    pane = shell(box, name)
    script = "set -e; IFS=,; trap 'echo failed $?' ERR\nf() { (exit 4); echo no; }\nf\necho no"
    assert pane.exec(script) == ("failed 4\n", 4)
    assert pane.exec("set +e; trap - ERR") == ("", 0)
    (box.work / "strict").write_text("set -e\n")
    assert pane.exec(". ./strict\nfalse\necho no") == ("", 1)
    assert pane.exec("echo alive") == ("alive\n", 0)


@pytest.mark.parametrize("name", SHELLS)
@pytest.mark.parametrize("hooks", [True, False])
def test_ctrl_c_ends_all_of_a_script_and_nothing_of_ours_stays(box, name, hooks):
    pane = shell(box, name) if hooks else Pane(box, f"tmux-{name}")
    if not hooks:
        box.tmux("new", "-d", "-s", pane.name, env={"SHELL": installed(name)})
    running = pane.start("exec", "sh -c 'echo begun$((1+1)); exec sleep 100' || echo no\necho no")
    pane.out("wait", "begun2")
    pane.out("press", "C-c")
    result = json.load(running.stdout)
    assert (result["exit_code"], "no" in result["output"]) == (130, False)
    state = {"bash": "set; trap; bind -X", "zsh": "set; functions; trap", "fish": "set -g; functions -a"}
    pane.out("wait", "--command")
    pane.out("send", f"eval '{state.get(name, 'set; trap')}; env' > state", "Enter")
    pane.out("wait", "--command")
    left = (box.work / "state").read_text(errors="replace")
    assert "PATH" in left
    assert ("__shimux_x" if hooks else "__shimux") not in left
    assert "PAGER" not in left


@pytest.mark.parametrize("name", POSIX)
def test_a_far_shell(box, name):
    pane = far_shell(box, name)
    long = "x" * 9000
    assert pane.exec(f"v='é\t!~-'\necho \"$v\" {long}; (exit 3)", "--assume-shell") == (f"é\t!~- {long}\n", 3)
    assert pane.exec("echo $?; set -e; false; echo no", "--assume-shell") == ("3\n", 1)
    assert pane.json("exec", "echo a\nfi", "--assume-shell")["outcome"] == "syntax_error"
    assert pane.json("exec", "read x; (exit 5)", "--assume-shell", "--timeout", "1s")["exit_code"] is None
    pane.out("send", "go", "Enter")
    assert pane.json("wait", "--command")["exit_code"] == 5


@pytest.mark.parametrize("name", SHELLS)
def test_git_gets_no_pager_and_its_patch_applies(box, name):
    installed("less")
    work = box.work / f"repository-{name}"
    work.mkdir()
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    before = b"".join([b"\tline %d  \n" % number for number in range(99)]) + b"dos\r\n\x0c\nlatin \xe9\n\n"
    (work / "file").write_bytes(before)
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "one"]):
        box.run(*git, *words, cwd=work, check=True)
    (work / "file").write_bytes(before.replace(b"line", b"row \t").replace(b"dos", b"DOS "))
    pane = shell(box, name)
    pane.exec(f"cd {work}")
    assert pane.out("exec", "git diff") == box.run("git", "diff", cwd=work).stdout
    pane.out("send", "git diff", "Enter")
    assert "pager" in pane.json("wait", "--command")["message"]


@pytest.mark.parametrize(
    ("name", "rc", "text", "history"),
    [
        ("bash", ".bashrc", "PROMPT_COMMAND='history -a'", ".bash_history"),
        ("zsh", ".zshrc", "HISTFILE=~/history SAVEHIST=9; setopt share_history", "history"),
        ("fish", "unused", "", ".local/share/fish/fish_history"),
    ],
)
def test_the_history_keeps_only_what_a_person_typed(box, name, rc, text, history):
    home = box.work / f"home-{name}"
    (home / ".local/share/fish/generated_completions").mkdir(parents=True)
    (home / rc).write_text(text + "\n")
    pane = shell(box, name, "--env", f"HOME={home}", "--env", f"TMUX_TMPDIR={box.root}")
    for line in ("echo first", "echo second"):
        pane.out("send", line, "Enter")
        pane.exec("echo secret")
    pane.out("send", "exit", "Enter", "--wait-exit")
    kept = (home / history).read_text()
    assert (kept.count("echo"), "secret" in kept, "shimux" in kept) == (2, False, False)
    assert [path.name for path in box.socket.parent.glob(".??????????")] == []


def test_output_streams_and_resumes(box):
    pane = shell(box)
    assert pane.json("exec", "--resume")["error"]["code"] == "no_command"
    os.mkfifo(box.work / "gate")
    running = box.start("shimux", "exec", pane.name, "echo one; cat gate; printf thr; cat gate; (exit 6)")
    assert running.stdout.readline() == "one\n"
    (box.work / "gate").write_text("two\n")
    assert running.stdout.readline() == "two\n"
    pane.out("wait", "--screen", "two\nthr")
    running.kill()
    done = pane.run("exec", "--resume", "--timeout", "100ms")
    assert (done.stdout, done.returncode) == ("thr", 124)
    (box.work / "gate").write_text("ee\n")
    assert pane.exec("--resume") == ("ee\n", 6)
    assert pane.exec("--resume") == ("", 6)


@pytest.mark.parametrize("name", SHELLS)
def test_a_wait_does_not_match_the_script_that_is_shown(box, name):
    pane = shell(box, name)
    pane.exec("true")
    assert pane.exec("true DONE\n\ttrue DONE too") == ("", 0)
    assert pane.times_out("DONE")


@pytest.mark.parametrize(
    ("name", "setting"), [("bash", "set -o vi"), ("zsh", "bindkey -v"), ("fish", "fish_vi_key_bindings")]
)
def test_a_line_left_in_vis_command_mode_is_discarded(box, name, setting):
    pane = shell(box, name)
    pane.exec(setting)
    pane.out("send", "echo leftover", "Escape", "--wait-idle")
    assert pane.exec("echo mine") == ("mine\n", 0)


@pytest.mark.parametrize("name", POSIX)
def test_exporting_everything_exports_nothing_of_ours(box, name):
    pane = shell(box, name)
    pane.exec("set -a")
    assert pane.exec("v=1; env | grep -e ^v= -e ^__shimux_x") == ("v=1\n", 0)


def test_a_timeout_can_interrupt(box):
    pane = shell(box)
    pane.exec("true")
    done = pane.run("exec", "sleep 100\necho no", "--timeout", "1s", "--on-timeout", "interrupt")
    assert (done.returncode, "no" in done.stdout) == (124, False)
    assert pane.exec("echo free") == ("free\n", 0)


@pytest.mark.parametrize("name", SHELLS)
def test_no_stdin(box, name):
    assert shell(box, name).exec("cat; echo end", "--no-stdin") == ("end\n", 0)


def test_more_than_the_journal_holds_arrives_once_across_crashes(box):
    count, tail = 30_000, "x" * 990
    running = box.start("shimux", "exec", shell(box).name, f"seq -f '%.0f {tail}' {count}", "--timeout", "5m")
    for number in range(1, count + 1):
        assert running.stdout.readline() == f"{number} {tail}\n"
        if number in (1, 5000):
            box.kill_server()
    assert (running.stdout.read(), running.stderr.read(), running.wait()) == ("", "", 0)


@pytest.mark.parametrize("is_far", [False, True])
def test_zsh_takes_the_job_numbers_of_its_prompt(box, is_far):
    pane, how = (far_shell(box, "zsh"), ["--assume-shell"]) if is_far else (shell(box, "zsh"), [])
    pane.exec("sleep 101 & first=$!; sleep 102 & second=$!", *how)
    assert pane.exec("set -e; kill %1; wait $first || kill -0 $second; set +e", *how)[1] == 0
    assert pane.exec("kill %1", *how)[1] == 1
    assert pane.exec("kill %2; wait $second", *how)[1] == 143
    pane.out("send", "sleep 103 &", "Enter", "--wait-for", "[1]")
    assert pane.exec("sleep 104 & kill -9 %2; wait $!; echo status $?; kill %1", *how)[0].count("status 137") == 1
    assert pane.exec("whence -w kill", *how) == ("kill: builtin\n", 0)


def test_dash_keeps_its_functions_and_outlives_errexit_from_anywhere(box):
    pane = shell(box, "dash")
    (box.work / "library").write_text(
        "set -e\n# sourced() is one\nsourced ()\n{\n\tcat <<END\n}${1}\nEND\n}\nstrictly() { set -e; }\n"
    )
    script = "one() { echo '}' ${1}; } >&2; echo ran; two() (echo $(echo 2)); false && never() { :; }"
    assert pane.exec(f"{script}; . ./library; false; echo no") == ("ran\n", 1)
    assert pane.exec("set +e; one 1; two; sourced 3; command -v never") == ("} 1\n2\n}3\n", 127)
    script = "set -e; command -v one || one() { echo no; }; two() { echo new; }; unset -f sourced; alias a='echo b'"
    assert pane.exec(f"{script}; if :; then three() {{ echo 3; }}; fi; set +e") == ("one\n", 0)
    assert pane.exec("one 1; two; three; a; command -v sourced") == ("} 1\nnew\n3\nb\n", 127)
    for hidden in ("strictly", ". $(echo $OLDPWD/library)"):
        output, status = pane.exec(f"cd {box.work}; cd /usr; kept='{hidden}'; {hidden}; (exit 5); echo on")
        assert (output.partition(".")[0], status) == ("shimux: set -e ended the shell", 5)
        assert pane.exec("set +e; echo $PWD $kept$ENV") == (f"/usr {hidden}\n", 0)
    assert pane.json("exec", "exit 3")["outcome"] == "exited"
