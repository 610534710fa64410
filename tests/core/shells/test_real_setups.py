"""`exec` and `wait --command` work, and a person's set-up is undisturbed, whatever the start-up files do."""

import os

import pytest

from support.installed import installed, unavailable
from support.panes import Pane, shell

RC = {"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish"}
LIQUIDPROMPT = "/usr/share/liquidprompt/liquidprompt"
ZSH_PLUGINS = [f"/usr/share/{name}/{name}.zsh" for name in ("zsh-autosuggestions", "zsh-syntax-highlighting")]
FRAMEWORK = """
zle-line-init() { echoti smkx }; zle -N zle-line-init
autoload -Uz bracketed-paste-magic url-quote-magic
zle -N bracketed-paste bracketed-paste-magic; zle -N self-insert url-quote-magic
setopt extended_glob hist_ignore_space prompt_subst; alias -g ...=../..; PS1='➜ %c '
"""
PREEXEC = """
note() { if [[ $armed ]]; then armed=; echo "$BASH_COMMAND" >> ~/seen; fi; }
trap note DEBUG
PROMPT_COMMAND='armed=1'
"""


def start(box, name, rc, *, by_tmux=False):
    (box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    (box.home / ".config/fish").mkdir(parents=True)
    (box.home / RC[name]).write_text(rc + "\n")
    (box.home / ".bash_profile").write_text(". ~/.bashrc\n")
    if not by_tmux:
        return shell(box, name)
    box.tmux("new", "-d", "-s", "s", env={"SHELL": installed(name)})
    return Pane(box, "s")


def check(box, pane):
    assert pane.exec("echo a; sh -c 'exit 4'") == ("a\n", 4)
    pane.out("send", "sh -c 'sleep 0.2; touch typed'", "Enter")
    assert pane.json("wait", "--command")["outcome"] == "finished"
    (box.work / "typed").unlink()
    assert pane.exec("echo b") == ("b\n", 0)


@pytest.mark.parametrize(
    ("name", "rc"),
    [
        ("bash", "exec fish"),
        ("bash", "export TERM=dumb"),
        ("bash", "readonly PS0 PS1='[me] ' PS2"),
        ("bash", "alias .=pwd set=false exit=false printf=false echo='command echo'; set -o noclobber"),
        ("zsh", "export TERM=dumb"),
        ("zsh", "precmd_functions=(true) preexec_functions=(true); readonly PS1 PROMPT_EOL_MARK"),
        ("zsh", "setopt ksh_arrays sh_word_split no_unset warn_create_global rc_quotes; bindkey -v"),
        ("fish", "fish_vi_key_bindings"),
    ],
)
def test_start_up_files(box, name, rc):
    installed("fish" if "fish" in rc else name)
    check(box, start(box, name, rc))


@pytest.mark.parametrize("by_tmux", [False, True])
@pytest.mark.parametrize(
    ("name", "prompt"),
    [
        ("bash", "liquidprompt"),
        ("zsh", "liquidprompt"),
        ("bash", "starship"),
        ("zsh", "starship"),
        ("fish", "starship"),
    ],
)
def test_prompts(box, name, prompt, by_tmux):
    if prompt == "starship":
        init = f"{installed('starship')} init {name} --print-full-init"
        rc = f"{init} | source; enable_transience" if name == "fish" else f'eval "$({init})"'
    else:
        rc = f"source {LIQUIDPROMPT}" if os.path.exists(LIQUIDPROMPT) else unavailable("liquidprompt is not installed")
    pane = start(box, name, rc, by_tmux=by_tmux)
    check(box, pane)
    assert pane.out("type", "printf c", "--enter", "--print", "new").rstrip() == "c"
    assert pane.exec(f"source ~/{RC[name]}; true") == ("", 0)
    check(box, pane)


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_text_waits_for_a_slow_prompt_without_hooks(box, name):
    pane = start(box, name, "setopt prompt_subst 2>/dev/null; PS1='$(sleep 0.7)top\n$ '", by_tmux=True)
    assert pane.out("type", "echo a", "--enter", "--print", "new") == "a\n"
    assert pane.exec("echo b") == ("b\n", 0)
    assert pane.out("type", "echo c", "--enter", "--print", "new") == "c\n"


def test_a_first_prompt_may_look_like_a_request_for_more(box):
    pane = start(box, "bash", "PS1='> '", by_tmux=True)
    assert [pane.exec(f"echo {word}") for word in "ab"] == [("a\n", 0), ("b\n", 0)]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("zsh", "source ~/.zshrc"),
        ("zsh", "precmd_functions=() preexec_functions=(); source ~/.zshrc"),
        ("zsh", "exec zsh"),
        ("bash", "exec bash"),
        ("bash", "bash"),
        ("fish", "exec fish"),
    ],
)
@pytest.mark.parametrize("verb", ["exec", "send"])
def test_hooks_that_are_lost_later(box, name, change, verb):
    plugins = "".join([f"source {path}\n" for path in ZSH_PLUGINS if os.path.exists(path)])
    pane = start(box, name, FRAMEWORK + plugins if name == "zsh" else "")
    pane.out(verb, change, *(["Enter"] if verb == "send" else []))
    assert pane.json("wait", "--command")["outcome"] == "finished"
    check(box, pane)


def test_a_debug_trap_first_fires_for_the_typed_command(box):
    pane = start(box, "bash", PREEXEC)
    for line in ("echo one", "sh -c 'exit 3'"):
        pane.out("send", line, "Enter")
        status = pane.json("wait", "--command")["exit_code"]
    assert (status, (box.home / "seen").read_text()) == (3, "echo one\nsh -c 'exit 3'\n")
    check(box, pane)
    assert pane.json("send", "trap -p DEBUG", "Enter", "--wait-for", "note")["met"]


def test_what_is_exported_stays_so(box):
    box.env["BASH_FUNC_my-func%%"] = "() { echo reached; }"
    pane = start(box, "bash", "export PROMPT_COMMAND='history -a'")
    assert pane.exec("my-func; bash -c 'my-func; echo $PROMPT_COMMAND'") == ("reached\nreached\nhistory -a\n", 0)
    check(box, pane)


@pytest.mark.parametrize("name", ["bash", "zsh", "fish"])
def test_a_pane_made_as_tmux_prints_marks_only_on_request(box, name):
    pane = start(box, name, "", by_tmux=True)
    box.tmux(
        "set", "-g", "@shimux-shell-integration", "on", ";", "new", "-d", "-s", "on", env={"SHELL": installed(name)}
    )
    for target, recorded in [(pane, []), (Pane(box, "on"), ["true"])]:
        target.out("wait", "--command")
        target.out("send", "true", "Enter")
        target.out("wait", "--command")
        assert [command["command"] for command in target.json("commands")] == recorded
    assert "shimux=" not in pane.out("read", "--all", "--raw")


@pytest.mark.parametrize(
    "line", ["read -n 1 -p 'Go on? [y/n] ' x", "read x", "x=$(sleep 100)", "(sleep 100)", "echo '"]
)
def test_a_shell_without_hooks_is_busy_when_it_is(box, line):
    pane = start(box, "bash", "", by_tmux=True)
    pane.exec("true")
    pane.out("send", line, "Enter")
    assert pane.json("exec", "true", "--timeout", "400ms")["error"]["code"] == "busy"


def test_a_shell_that_runs_a_program_as_it_accepts_a_line_is_not_at_its_prompt(box):
    os.mkfifo(box.work / "gate")
    pane = start(box, "zsh", "zle-line-finish() { : $(cat gate) }; zle -N zle-line-finish", by_tmux=True)
    pane.out("wait", "--command")
    pane.out("send", "touch typed", "Enter")
    assert pane.times_out("--command")
    (box.work / "gate").write_text("")
    assert pane.json("wait", "--command")["met"] and (box.work / "typed").exists()


def test_the_marks_of_exec_do_not_reach_pipe_pane(box):
    pane = start(box, "bash", "", by_tmux=True)
    os.mkfifo(box.work / "log")
    box.tmux("pipe-pane", "-t", "s", f"cat > {box.work / 'log'}")
    with open(box.work / "log", "rb") as log:
        assert pane.exec("echo $((6*7))") == ("42\n", 0)
        box.tmux("pipe-pane", "-t", "s")
        piped = log.read()
    assert (b"\n42\r\n" in piped, b"]133;" in piped) == (True, False)
