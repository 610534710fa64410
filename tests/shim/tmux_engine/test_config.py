"""Configuration files, and commands that start themselves."""

import pytest

from support.person import Person

CONFIG = 'set -g @a "café"\n%if 1\nbind x {\n  display one\n}\n%endif\nset -g @b \\\n  two\n'


@pytest.mark.parametrize(
    "saved", [CONFIG, *(CONFIG.replace("\n", end) for end in ("\r\n", "\r")), "\ufeff" + CONFIG, CONFIG.rstrip()]
)
def test_a_file_loads_however_it_was_saved(box, saved):
    path = box.work / "my é.conf"
    path.write_bytes(saved.encode())
    shown = box.tmux("-f", path, "start", ";", "display", "-p", "#{@a}|#{@b}", ";", "lsk", "x")
    assert shown == "café|two\nbind-key -T prefix x display-message one\n"


def test_a_utf16_file_is_refused_with_the_cause(box):
    (box.work / "wide.conf").write_text(CONFIG, encoding="utf-16")
    done = box.run("tmux", "start", ";", "source", "wide.conf")
    assert done.returncode == 1 and "wide.conf: contains NUL bytes; save it as UTF-8 text" in done.stdout


def test_errors_at_start_up_are_logged_with_file_and_line(box):
    (box.home / ".tmux.conf").write_text("set -g @a 1\nset -g nonsense 1\nset -g @b 2\n")
    box.tmux("new", "-d", "cat")
    assert box.tmux("display", "-p", "#{@a}#{@b}") == "12\n"
    assert f"{box.home}/.tmux.conf:2: invalid option: nonsense" in box.tmux("show-messages")


def test_it_loads_at_the_first_call_as_tmux_and_only_then(box):
    (box.home / ".tmux.conf").write_text("set -ga @loads x\n")
    box.shimux("new", "-n", "native")
    assert box.tmux("show", "-gv", "@loads", ";", "showenv", "-g", "FIRST", env={"FIRST": "1"}) == "x\nFIRST=1\n"
    box.kill_server()
    assert box.tmux("show", "-gv", "@loads", ";", "showenv", "-g", "FIRST", env={"FIRST": "2"}) == "x\nFIRST=1\n"


def test_hooks_leave_native_sessions_alone(box):
    hooks = ("session-created", "window-linked", "window-renamed")
    (box.home / ".tmux.conf").write_text("".join(f"set-hook -g {hook} 'splitw cat'\n" for hook in hooks))
    box.tmux("start", ";", "set", "-g", "exit-empty", "off")
    box.shimux("new", "-n", "native")
    assert box.tmux("lsp", "-a", "-F", "#S") == "native\n"


def test_the_last_sessions_hook_finishes_before_the_server_ends(box):
    fifo = box.work / "fifo"
    box.run("mkfifo", fifo, check=True)
    hook = f"run -d 0.05 ; run 'echo closed >{fifo}'"
    box.tmux("new", "-d", "cat", ";", "set-hook", "-g", "session-closed", hook)
    box.tmux("kill-session")
    assert fifo.read_text() == "closed\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source loop.conf\nsource loop.conf", "too many nested files"),
        ("set -g @h 'set-hook -R @h ; set-hook -R @h'\nset-hook -R @h", "too many nested commands (limit 200)"),
        ("set -g @c 'run -C \"#{@c}\"'\nrun -C '#{@c}'", "too many nested commands (limit 200)"),
        ("set -s command-alias[9] again=again\nif -F 1 again", "unknown command: again"),
    ],
    ids=["files", "hooks", "commands", "alias"],
)
def test_commands_that_start_themselves_are_stopped(box, text, message):
    (box.work / "loop.conf").write_text(text)
    done = box.run("tmux", "new", "-d", "cat", ";", "source", "loop.conf", ";", "display", "-p", "still here")
    assert (done.returncode, done.stdout) == (1, "still here\n")
    assert done.stderr.endswith(message + "\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A=x\n" + "A=$A$A\n" * 26, ":25: too much text from variables (limit 16777216 characters)"),
        ("if -F 1 {" * 65 + "}" * 65, ":1: too many nested blocks (limit 64)"),
        ("#" * (4 << 20) + "\n", ": file too large (limit 4194304 bytes)"),
        ("send" + " a" * 500_000, ":1: too many words, quotes and escapes (limit 500000)"),
        ("many\n" * 2000, ":101: too many commands (limit 100000)"),
    ],
    ids=["variables", "blocks", "size", "words", "aliases"],
)
def test_a_file_past_a_limit_is_refused(box, text, message):
    (box.work / "big.conf").write_text(text)
    box.tmux("new", "-d", "cat", ";", "set", "-s", "command-alias[9]", "many=" + "has;" * 999 + "has")
    done = box.run("tmux", "source", "big.conf")
    assert (done.returncode, done.stdout) == (1, f"{box.work}/big.conf{message}\n")


def test_a_full_array_refuses_more_and_keeps_what_it_has(box):
    names = [f"V{number}" for number in range(1000)]
    box.tmux("new", "-d", "cat", ";", "set", "update-environment", " ".join(names))
    for words in (["-a", "update-environment"], ["update-environment[2000]"]):
        assert box.run("tmux", "set", *words, "X").stderr == "too many members in update-environment (limit 1000)\n"
    box.tmux("set", "update-environment[0]", "X")
    assert box.tmux("show", "-v", "update-environment").split() == ["X", *names[1:]]


def test_a_paste_that_its_separator_would_make_huge_is_refused(box):
    done = box.run("tmux", "new", "-d", "cat", ";", "setb", "\n" * 10_000, ";", "pasteb", "-s", "x" * 10_000)
    assert done.stderr == "too much input (limit 67108864 bytes)\n"


def test_a_pane_keeps_the_latest_rows_of_a_commands_output(box):
    box.tmux("new", "-d", "-x", "20", "-y", "10", "cat", ";", "run", "-t:", "seq 60000")
    assert box.tmux("display", "-p", "#{scroll_position} #{copy_cursor_word}") == "50000 9991\n"


def test_what_is_not_supported_says_so(box):
    box.tmux("new", "-d", "cat")
    done = box.run("tmux", "server-access", "-a", "nobody")
    assert done.returncode == 1 and "not supported" in done.stderr


def test_run_shell_reaches_this_server_when_tmux_is_not_on_the_path(box):
    (box.home / ".tmux.conf").write_text("run 'tmux set -g @reached yes'\n")
    done = box.run(box.bin / "tmux", "start", ";", "show", "-gv", "@reached", env={"PATH": "/usr/bin:/bin"})
    assert done.stdout == "yes\n"


def test_a_control_client_is_told_of_errors(box):
    (box.home / ".tmux.conf").write_text("set -g nonsense 1\n")
    box.tmux("new", "-d", "cat")
    client = box.start("tmux", "-C", "attach")
    line = next(line for line in client.stdout if line.startswith("%config-error"))
    assert line == f"%config-error {box.home}/.tmux.conf:1: invalid option: nonsense\n"


def test_background_commands_that_start_themselves_are_stopped(box):
    box.tmux("new", "-d", "cat")
    box.tmux("set", "-g", "@c", "set -ga @rounds x ; run -bC '#{@c}'", ";", "run", "-bC", "#{@c}")
    client = box.start("sh", "-c", "until tmux show-messages | grep -q 'too many nested commands'; do :; done")
    assert client.wait() == 0
    assert box.tmux("display", "-p", "#{n:@rounds}") == "200\n"


def test_kill_server_ends_shell_commands(box):
    box.run("mkfifo", "fifo", check=True)
    box.tmux("new", "-d", "cat", ";", "run", "-b", "exec sleep 1000 >fifo")
    with (box.work / "fifo").open() as held:
        box.tmux("kill-server")
        assert held.read() == ""


def test_a_foreground_server_outlives_its_sessions_and_ends_with_its_process(box):
    (box.home / ".tmux.conf").write_text("run 'echo >fifo'\n")
    box.run("mkfifo", "fifo", check=True)
    foreground = box.start("tmux", "-D")
    (box.work / "fifo").read_text()
    box.tmux("new", "-d", "cat", ";", "kill-session")
    box.tmux("new", "-d", "exec cat >fifo")
    with (box.work / "fifo").open() as held:
        foreground.terminate()
        assert held.read() == ""


def test_the_first_person_to_attach_is_shown_the_errors(box):
    (box.home / ".tmux.conf").write_text("set -g nonsense 1\n")
    with Person(box, "tmux", "new", "cat") as person:
        person.sees(".tmux.conf:1: invalid option: nonsense")
