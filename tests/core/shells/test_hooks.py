"""A shell with our hooks is, to its user, the shell it would have been."""

import os

import pytest

from shimux_core.shells import with_hooks
from shimux_core.terminal import Launch
from support.installed import installed
from support.panes import Pane, program, shell


@pytest.fixture(autouse=True)
def _quick_fish(box):
    (box.home / ".local/share/fish/generated_completions").mkdir(parents=True)


@pytest.mark.parametrize(
    "argv",
    [["vim"], ["bash", "script.sh"], ["bash", "-lc", "true"], ["sh", "-c", "bash; true"], ["zsh", "-f"], []],
)
def test_other_launches_are_left_alone(argv):
    launch = Launch(argv, "/", {})
    assert with_hooks(launch) is launch


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        (["bash"], "rc"),
        (["bash", "-l"], "profile"),
        (["bash", "--norc"], ""),
        (["bash", "--noprofile", "--login"], ""),
        (["bash", "--rcfile", "other rc"], "other"),
    ],
)
def test_bash_reads_the_files_it_would(box, argv, expected):
    for path, word in [
        (box.home / ".bashrc", "rc"),
        (box.home / ".profile", "profile"),
        (box.work / "other rc", "other"),
    ]:
        path.write_text(f"declare seen=${{seen}}{word}\n")
    assert program(box, *argv).exec("echo $seen") == (f"{expected}\n", 0)


def test_bash_is_as_it_would_be(box):
    (box.home / ".bashrc").write_text("PS1='mine $? $ '; PROMPT_COMMAND='last=$?'\n")
    report = "{ shopt; set -o; echo $0 $HISTFILE $ENV; env | cut -d= -f1 | sort; } >"
    for name, argv in [("hooked", ["bash"]), ("plain", ["env", "bash"])]:
        pane = program(box, *argv, options=("--env", "ENV=/my/env", "--wait-for", "mine 0 $"))
        pane.out("send", f"{report} {name}; (exit 3)", "Enter", "--wait-for", "mine 3 $")
        pane.out("send", "echo was $last; exit", "Enter", "--wait-for", "was 3")
        pane.out("wait", "--exit")
    assert (box.work / "hooked").read_text() == (box.work / "plain").read_text()
    history = (box.home / ".bash_history").read_text()
    assert history.count("echo was") == 2
    assert "shimux" not in history


def test_the_prompt_command_sees_what_the_command_left(box):
    (box.home / ".bashrc").write_text("PROMPT_COMMAND='seen=\"$? ${PIPESTATUS[*]} $_\"; echo noise'\n")
    pane = program(box, "bash")
    for change in [":", 'PROMPT_COMMAND+="; true"', 'PROMPT_COMMAND="$PROMPT_COMMAND; true # note"', "set -x"]:
        assert pane.exec(change) == ("", 0)
        pane.out("send", "{ set +x; } 2>&-; : word; (exit 2) | (exit 3)", "Enter")
        assert pane.json("wait", "--command")["exit_code"] == 3
        assert pane.exec("echo $seen") == ("3 2 3 word\n", 0)


def test_the_prompt_command_can_be_changed_as_a_string(box):
    pane = program(box, "bash")
    pane.exec("set -e")
    for change in ["='n=1;'", "+='n+=2; '", '="n=0; $PROMPT_COMMAND"', "+='n+=3'", "+='; n+=4'", "='# off'", "=' '"]:
        assert pane.exec(f"PROMPT_COMMAND{change}; false && :") == ("", 1)
    assert pane.exec("echo $n") == ("1234\n", 0)
    assert "error" not in pane.out("read", "--all")


def test_the_prompt_command_can_be_renumbered(box):
    pane = program(box, "bash")
    for _ in range(2):
        assert pane.exec('PROMPT_COMMAND=(true "${PROMPT_COMMAND[@]}"); false') == ("", 1)
    assert pane.exec('printf "%s\\n" "${PROMPT_COMMAND[@]}" | grep -c __shimux_prompt') == ("1\n", 0)


@pytest.mark.parametrize("rc", ["readonly PROMPT_COMMAND=true", "set +o emacs", "exec dash", "set -u -o vi"])
def test_exec_works_whatever_the_rc_file_does(box, rc):
    (box.home / ".bashrc").write_text(f"{rc}\n")
    pane = program(box, "bash")
    assert pane.exec("echo a; false") == ("a\n", 1)
    assert pane.exec("echo b") == ("b\n", 0)


@pytest.mark.parametrize("moved", [False, True])
def test_zsh_reads_the_users_files(box, moved):
    directory = box.home / "z" if moved else box.home
    directory.mkdir(exist_ok=True)
    (directory / ".zshenv").write_text("seen=env\n")
    (directory / ".zshrc").write_text("seen+=rc; zle-line-init() { (( ++lines )) }; zle -N zle-line-init\n")
    pane = shell(box, "zsh", env={"ZDOTDIR": str(directory) if moved else None})
    assert pane.exec("echo $seen $lines ${ZDOTDIR-unset}") == (f"envrc 1 {directory if moved else 'unset'}\n", 0)


@pytest.mark.parametrize("name", ["bash", "zsh", "fish", "dash"])
def test_nothing_of_ours_reaches_a_child(box, name):
    assert shell(box, name).exec("env | grep -c -e _SHIMUX -e __shimux -e ^ENV= -e ^ZDOTDIR=")[0] == "0\n"


@pytest.mark.parametrize("name", ["bash", "zsh", "fish", "dash"])
@pytest.mark.parametrize("as_command", [False, True])
def test_tmux_in_a_login_shell_is_ours(box, name, as_command):
    (box.home / ".config/fish").mkdir(parents=True)
    (box.home / ".config/fish/config.fish").write_text("status is-login; and set PATH /usr/bin /bin\n")
    for file in (".profile", ".zprofile"):
        (box.home / file).write_text("PATH=/usr/bin:/bin\n")
    command = [f"{name} -l"] if as_command else []
    box.tmux("new", "-d", "-s", "login", *command, env={"SHELL": installed(name)})
    found, _ = Pane(box, "login").exec("command -v tmux")
    assert os.path.realpath(found.strip()) == os.path.realpath(box.bin / "tmux")


@pytest.mark.parametrize("name", ["bash", "zsh", "fish", "dash"])
def test_input_waits_for_the_first_prompt(box, name):
    slow = "python3 -ISc 'import termios, time; time.sleep(0.5); termios.tcflush(0, termios.TCIFLUSH)' </dev/tty\n"
    (box.home / ".config/fish").mkdir(parents=True)
    for file in (".bashrc", ".zshrc", ".config/fish/config.fish", ".shrc"):
        (box.home / file).write_text(slow)
    (box.home / ".bash_profile").write_text(". ~/.bashrc\n")
    pane = shell(box, name, env={"ENV": "$HOME/.shrc"})
    assert pane.json("send", "echo ran", "Enter", "--wait-for", "ran")["matched_line"] == "ran"
