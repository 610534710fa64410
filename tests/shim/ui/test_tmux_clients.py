"""Clients attached under the name tmux."""

import contextlib
import os
import re
import signal
import sys

import psutil
import pytest

from shimux_core.screen.protocol import Bell, Clipboard, Modes
from support.person import DETACH, PREFIX


def attach(box, person, *command, flags=(), **options):
    if box.run("tmux", "has-session", "-t", "main").returncode:
        box.tmux("new", "-d", "-s", "main", *(command or ["cat"]), ";", "set", "-g", "assume-paste-time", "0")
    return person("tmux", "attach", "-t", "main", *flags, **options).is_attached()


def show(box, template):
    return box.tmux("display", "-p", "-t", "main:", template).rstrip("\n")


def received(someone, data):
    someone.until(lambda: someone.everything.replace("\n", "").count("ready" + data.hex()), data.hex())


def test_panes_get_the_stty_characters_of_the_terminal_that_made_their_session(box, person):
    report = "stty -a | grep -Eo '(^| )(intr|erase) = [^;]*' | xargs; cat"
    someone = person("sh", "-c", 'stty intr ^X erase ^W; exec tmux new "$0"', report).is_attached()
    someone.sees("intr = ^X erase = ^?")
    box.tmux("set", "-s", "backspace", "0x8", ";", "new-window", report)
    someone.sees("intr = ^X erase = ^H")
    box.tmux("new", "-d", "-s", "other", report, ";", "switch-client", "-t", "other")
    someone.sees("intr = ^C erase = ^H")


def test_bare_tmux_starts_a_session_of_the_terminals_size(box, person):
    someone = person("tmux", cols=100, rows=30).is_attached()
    someone.type("stty size\r")
    someone.sees("29 100")
    assert box.tmux("list-clients") == f"{someone.tty}: 0 [100x30 xterm-256color] (attached,focused,UTF-8)\n"
    someone.type(DETACH)
    assert someone.wait() == 0
    assert someone.text.strip() == "[detached (from session 0)]"
    assert box.tmux("list-clients") == ""


@pytest.mark.parametrize(
    ("command", "message", "status"),
    [("kill-session", "[exited]", 0), ("kill-server", "[server exited]", 1), ("detach -s main", "[detached (fr", 0)],
)
def test_exit_messages(box, person, command, message, status):
    someone = attach(box, person)
    box.tmux(*command.split())
    assert someone.wait() == status
    assert someone.text.startswith(message)


def test_a_program_that_ends_at_once_leaves_nothing_typed_in_the_shell(person):
    someone = person("sh", "-c", "tmux new true; echo status $?; read line; echo got:$line.")
    someone.sees("status 0")
    someone.type("\r")
    someone.sees("got:.")
    assert someone.lines[0] == "[exited]"


def test_refusals(box, person):
    assert box.run("tmux", "attach").stderr == "no sessions\n"
    box.tmux("new", "-d", "-s", "main", "tmux attach; echo status $?; cat")
    assert box.run("tmux", "attach").stderr == "open terminal failed: not a terminal\n"
    assert box.run("tmux", "attach", "-t", "other").stderr == "can't find session: other\n"
    assert box.run("tmux", "detach").stderr == "no current client\n"
    dumb = person("tmux", "new", env={"TERM": "dumb"})
    assert (dumb.wait(), dumb.lines[0]) == (1, "open terminal failed: terminal does not support clear")
    assert box.tmux("ls", "-F", "#S") == "main\n"
    someone = attach(box, person)
    someone.sees("sessions should be nested with care, unset $TMUX to force\nstatus 1")
    for command, message in {
        "switchc -l": "can't find last session",
        "switchc -T zz": "table zz doesn't exist",
        "refresh -C 10x10": "not a control client",
        "refresh -U 0": "adjustment too small",
        "detach -t nobody": "can't find client: nobody",
    }.items():
        assert box.run("tmux", *command.split()).stderr == message + "\n"


def test_unbound_input_reaches_the_program_exactly(box, person, witness):
    someone = attach(box, person, *witness)
    someone.sees("ready")
    data = (
        bytes(byte for byte in range(128) if byte not in b"\x02\x1b") + "é🙂".encode() + b"\xff\x1bx\x1b[99~\x1b[3;5~"
    )
    someone.type(data)
    received(someone, data)


def test_keys_are_spelled_for_the_programs_modes(box, person, witness):
    box.tmux("new", "-d", "-s", "main", *witness, "\x1b[?1h\x1b[>4;1m", ";", "set", "-s", "extended-keys", "on")
    box.tmux("set", "-g", "assume-paste-time", "0")
    someone = attach(box, person)
    someone.sees("ready")
    someone.type("\x1b[A\x1b[H\x1b[13;2u\x1b")
    received(someone, b"\x1bOA\x1b[1~\x1b[27;2;13~\x1b")


@pytest.mark.parametrize("asked", [True, False])
def test_a_large_paste_arrives_whole(box, person, witness, asked):
    someone = attach(box, person, *witness, "\x1b[?2004h" * asked)
    someone.sees("ready")
    text = b"\x02d line \xc3\xa9\r" * 40_000
    someone.type(b"\x1b[200~" + text + b"\x1b[201~\x07")
    someone.until(lambda: someone.screen.text(0, 22, join=True).rstrip().endswith("07"))
    expected = b"\x1b[200~" + text + b"\x1b[201~" if asked else text
    assert (box.work / "witness.py.input").read_bytes() == expected + b"\x07"


def test_keys_wait_for_the_command_before_them(box, person):
    someone = attach(box, person)
    box.tmux("bind", "-n", "F1", "if-shell", "true", "new-window -n second cat")
    someone.type("\x1bOPafter")
    someone.sees(re.compile(r"(?s)^after.*second\*"))
    assert box.tmux("capture-pane", "-p", "-t", "main:0").strip() == ""


@pytest.mark.parametrize("mouse", ["on", "off"])
def test_mouse_events_reach_a_program_in_its_own_cells(box, person, witness, mouse):
    someone = attach(box, person)
    box.tmux("set", "mouse", mouse, ";", "splitw", "-h", *witness, "\x1b[?1002h\x1b[?1006h")
    someone.sees("ready")
    assert someone.modes.mouse_tracking == 1002
    someone.drag((45, 2), (46, 3))
    someone.mouse(64, 41, 0)
    someone.type("\x07")
    someone.sees(re.compile("07 *$", re.M))
    assert (box.work / "witness.py.input").read_bytes() == b"\x1b[<0;5;3M\x1b[<32;6;4M\x1b[<0;6;4m\x1b[<64;1;1M\x07"


def test_mouse_keys_and_their_variables(box, person):
    someone = attach(box, person, "echo 'one two-three'; cat")
    box.tmux("set", "mouse", "on", ";", "set", "status-right", "#[range=user|button]press#[norange]")
    for key in ("DoubleClick1Pane", "TripleClick1Pane", "MouseUp3Status", "C-WheelDownStatusLeft"):
        box.tmux("bind", "-n", key, "display", "-d0", f"{key}:#{{mouse_x}}:#{{mouse_word}}#{{mouse_status_range}}.")
    box.tmux("unbind", "-n", "MouseDown3Status")
    someone.sees("two-three")
    someone.sees("press")
    someone.click(77, 23, button=2)
    someone.sees("MouseUp3Status:77:button.")
    someone.mouse(81, 1, 23)
    someone.sees("C-WheelDownStatusLeft:1:left.")
    someone.type("\x1b[<0;6;1M\x1b[<0;6;1m" * 2)
    someone.sees("DoubleClick1Pane:5:two.")
    someone.type("\x1b[<0;2;1M\x1b[<0;2;1m" * 2 + "\x1b[<0;2;1M")
    someone.sees("TripleClick1Pane:1:one.")


def test_focus_follows_the_terminal_and_the_active_pane(box, person, witness):
    box.tmux("new", "-d", "-s", "main", *witness, "\x1b[?1004h", ";", "set", "-s", "focus-events", "on")
    box.shimux("wait", "main", "ready")
    someone = attach(box, person)
    received(someone, b"\x1b[I")
    assert someone.modes.focus_events
    someone.type("\x1b[O")
    received(someone, b"\x1b[I\x1b[O")
    someone.type("\x1b[I")
    received(someone, b"\x1b[I\x1b[O\x1b[I")
    box.tmux("splitw", "cat")
    received(someone, b"\x1b[I\x1b[O\x1b[I\x1b[O")


def test_window_size_rules(box, person):
    wide, tall = attach(box, person, cols=100, rows=20), attach(box, person, cols=60, rows=40)
    size = "#{window_width}x#{window_height}"
    assert show(box, size) == "60x39"
    wide.type("typed")
    wide.sees("typed")
    assert show(box, size) == "100x19"
    for rule, expected in {"smallest": "60x19", "largest": "100x39"}.items():
        box.tmux("set", "-g", "window-size", rule)
        assert show(box, size) == expected
    box.tmux("refresh", "-t", tall.tty, "-f", "ignore-size")
    assert show(box, size) == "100x19"


def test_aggressive_resize_counts_only_those_who_look(box, person):
    attach(box, person, cols=100, rows=30)
    box.tmux("set", "-g", "window-size", "smallest", ";", "new", "-d", "-s", "twin", "-t", "main", ";", "neww", "cat")
    person("tmux", "attach", "-t", "twin", cols=50, rows=10).is_attached()
    assert show(box, "#{window_width}") == "50"
    box.tmux("set", "-g", "aggressive-resize", "on")
    assert show(box, "#{window_width}") == "100"


def test_a_read_only_client_can_only_leave(box, person):
    owner = attach(box, person, cols=100)
    watcher = attach(box, person, flags=["-r"], cols=60)
    watcher.type("typed\x1b[200~pasted\x1b[201~" + PREFIX + "c")
    watcher.sees("Client is read-only")
    watcher.type(DETACH)
    assert watcher.wait() == 0
    owner.type("mine")
    owner.sees("mine")
    assert owner.lines[0] == "mine"
    assert show(box, "#{session_windows} #{window_width}") == "1 100"


def test_detaching_others_and_replacing_the_client(box, person):
    first = attach(box, person)
    second = attach(box, person, flags=["-d"])
    assert first.wait() == 0
    box.tmux("detach", "-E", "echo replaced; exit 7")
    assert (second.wait(), second.text.strip()) == (7, "replaced")
    # Under nohup the signal is ignored, and then a shell cannot trap it.
    sh = "import os, signal, sys; signal.signal(signal.SIGHUP, signal.SIG_DFL); os.execvp('sh', ['sh', *sys.argv[1:]])"
    third = person(sys.executable, "-c", sh, "-c", "trap 'echo hung up' HUP; tmux attach; true").is_attached()
    box.tmux("detach", "-P")
    third.sees("[detached and SIGHUP (from session main)]\nhung up")


def test_without_an_alternate_screen_leaving_clears_the_terminal(box, person):
    box.tmux("new", "-d", "-s", "main", "echo inside; cat", ";", "set", "-ga", "terminal-overrides", ",*:smcup@:rmcup@")
    someone = person("tmux", "attach")
    someone.sees("inside")
    box.tmux("detach")
    assert (someone.wait(), someone.text.strip()) == (0, "[detached (from session main)]")


def test_attaching_updates_the_environment_and_fires_hooks(box, person):
    box.tmux("new", "-d", "-s", "main", "cat")
    for hook in ("client-attached", "client-resized", "client-detached"):
        box.tmux("set-hook", "-g", hook, f"set -gaF @seen ' #{{hook}}'; wait -S {hook}")
    someone = attach(box, person, env={"DISPLAY": ":7"})
    assert box.tmux("showenv", "DISPLAY") == "DISPLAY=:7\n"
    box.tmux("wait", "client-resized")
    someone.resize(70, 20)
    box.tmux("wait", "client-resized")
    someone.close()
    box.tmux("wait", "client-detached")
    assert show(box, "#{@seen}") == " client-attached client-resized client-resized client-detached"


def test_destroy_unattached_spares_a_line_that_attaches_and_native_sessions(box, person):
    box.shimux("run", "-n", "native", "--", "cat")
    box.tmux("set", "-g", "destroy-unattached", "on", ";", "set-hook", "-g", "session-closed", "wait -S closed")
    someone = person("tmux", "new", "-d", "-s", "brief", "cat", ";", "attach", "-t", "brief")
    someone.sees("[brief]")
    someone.type(DETACH)
    box.tmux("wait", "closed")
    assert box.tmux("ls", "-F", "#S") == "native\n"


def test_locking_lends_the_terminal_to_the_lock_command(box, person):
    someone = attach(box, person)
    box.tmux("set", "lock-command", "echo locked; read password", ";", "lock-session")
    someone.sees("locked")
    assert not someone.modes.alternate_screen
    someone.type("secret\r")
    someone.sees("[main]")
    assert someone.modes.bracketed_paste
    assert box.tmux("capture-pane", "-p").strip() == ""


def test_suspending_and_continuing(box, person):
    box.tmux("new", "-d", "-s", "main", "cat")
    someone = person("bash", "--norc", env={"PS1": "outer> "})
    someone.type("tmux attach\r")
    someone.sees("[main]")
    someone.type(PREFIX + "\x1a")
    someone.sees("Stopped")
    someone.type("fg\r")
    someone.sees("[main]")
    someone.type("back")
    someone.sees("back")
    assert box.tmux("capture-pane", "-p").strip() == "back"


def test_titles_bells_and_the_clipboard(box, person):
    someone = attach(box, person, "sh")
    box.tmux("set", "set-titles", "on", ";", "set", "set-titles-string", "#S says #T")
    someone.type(r"printf '\033]2;hello\007\033]52;c;bm8=\007\007'" + "\r")
    someone.until(lambda: someone.screen.title == "main says hello" and Bell in map(type, someone.events))
    box.tmux("set", "-s", "set-clipboard", "on")
    someone.type(r"printf '\033]52;c;eWVz\007'" + "\r")
    someone.until(lambda: Clipboard in map(type, someone.events))
    assert [event.data for event in someone.events if isinstance(event, Clipboard)] == [b"yes"]
    assert box.tmux("show-buffer") == "yes"


def test_a_program_learns_the_terminals_background(box, person, witness):
    box.tmux("new", "-d", "-s", "main", "cat")
    someone = person("sh", "-c", "read go; exec tmux attach")
    someone.screen.set_default_colors((0, 0, 0), (255, 255, 238))
    someone.type("\r")
    someone.is_attached().type("typed")
    someone.sees("typed")
    box.tmux("neww", *witness, "\x1b]11;?\x07")
    someone.sees(b"rgb:ffff/ffff/eeee".hex())


@pytest.mark.parametrize(
    ("env", "color"), [({"COLORTERM": "truecolor"}, (255, 135, 0)), ({}, 208), ({"TERM": "xterm"}, 3)]
)
def test_true_color_is_reduced_for_terminals_without_it(box, person, env, color):
    box.tmux("new", "-d", "-s", "main", r"printf '\033[38;2;255;135;0morange'; cat")
    someone = attach(box, person, env=env, answers=False)
    someone.sees("orange")
    assert someone.style_at(0, 0).fg == color


@pytest.mark.parametrize("features", ["256", "RGB"])
def test_show_messages_names_true_color_as_neovim_looks_for_it(box, person, features):
    box.tmux("new", "-d", "cat")
    person("tmux", "-T", features, "attach", answers=False).is_attached()
    listed = box.tmux("show-messages", "-T")
    assert [f" {name}: (string) " in listed for name in ("setrgbf", "setrgbb")] == [features == "RGB"] * 2
    assert (" colors: (number) 256" in listed, " am: (flag) true" in listed) == (True, True)


def test_half_a_frame_is_not_shown(box, person):
    someone = attach(box, person, r"stty -echo; printf old; read a; printf '\033[?2026h\rhalf\033]2;x\a\rnew!'; cat")
    someone.sees("old")
    box.tmux("set-hook", "-g", "pane-title-changed", "rename-window begun")
    someone.type("\r")
    someone.sees("begun")
    assert someone.lines[0] == "old"
    someone.sees("new!")


def test_a_stalled_client_slows_nobody_and_catches_up_from_state(box, person):
    someone = attach(box, person, "read go; seq 1000000; echo finished; cat", cols=200, rows=60)
    someone.stop_reading()
    someone.type("\r")
    box.shimux("wait", "main", "finished")
    someone.resume_reading()
    someone.sees("1000000\nfinished")
    assert len(someone.raw) < 1_000_000


def test_a_client_comes_back_after_the_server_is_killed(box, person):
    box.tmux("new", "-d", "-s", "other", "cat", ";", "set-hook", "-g", "client-attached", "set -ga @attached x")
    someone = attach(box, person)
    box.tmux("switchc", "-t", "other", ";", "refresh", "-f", "active-pane")
    someone.sees("[other]")
    box.kill_server()
    box.tmux("send", "-t", "other", "from a script, ")
    someone.sees("from a script,")
    someone.type("and a person")
    someone.sees("from a script, and a person")
    listed = box.tmux("lsc", "-F", "#S #{client_last_session} #{client_flags} #{@attached}")
    assert listed == "other main attached,focused,active-pane,UTF-8 x\n"


@pytest.mark.parametrize("face", [("tmux", "attach"), ("shimux", "attach", "main")])
@pytest.mark.parametrize("way_out", ["detach", "exit", "terminate", "lose the server"])
def test_modes_are_replayed_and_undone_on_every_way_out(box, person, witness, face, way_out):
    box.tmux(
        "new", "-d", "-s", "main", *witness, "\x1b[?1049h\x1b[?1003h\x1b[?1006h\x1b[?2004h\x1b[?1h\x1b[6 q\x1b[?25l"
    )
    box.shimux("wait", "main", "ready")
    someone = person(*face)
    someone.sees("ready")
    modes, cursor = someone.modes, someone.screen.cursor
    assert (modes.mouse_tracking, modes.bracketed_paste, modes.application_cursor) == (1003, True, True)
    assert (cursor.style, cursor.visible) == (6, False)
    if way_out == "terminate":
        someone.process.terminate()
    elif way_out == "lose the server":
        status = box.json("status")
        for pid in (status["keeper_pid"], status["server_pid"]):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    else:
        someone.type(DETACH if way_out == "detach" else "q")
    someone.wait()
    assert someone.modes == Modes()
    assert (someone.screen.cursor.style, someone.screen.cursor.visible) == (0, True)
    assert someone.settings == someone.original_settings


def test_a_client_can_have_an_active_pane_of_its_own(box, person):
    owner = attach(box, person)
    box.tmux("splitw", "-h", "cat")
    guest = attach(box, person, flags=["-f", "active-pane"])
    guest.type(PREFIX + "oguest")
    owner.sees("guest")
    owner.type("owner")
    guest.sees(re.compile("^guest *│owner"))


def test_user_keys_and_the_prefix_timeout(box, person):
    someone = attach(box, person)
    settings = r"""
        set -s user-keys[3] "\e[5;30012~"
        bind -n User3 rename-window by-user-key
        set -s prefix-timeout 300
        set status-right 'table:#{client_key_table}'
    """
    box.tmux("source", "-", input=settings)
    someone.type("\x1b[5;30012~")
    someone.sees("by-user-key")
    someone.type(PREFIX)
    someone.until(lambda: b"prefix" in someone.raw)
    someone.sees("table:root")
    someone.type("d")
    someone.sees(re.compile("^d"))


def test_passthrough_needs_its_option(box, person):
    someone = attach(box, person, "sh")
    for word, setting in (("first", "off"), ("second", "on")):
        box.tmux("set", "allow-passthrough", setting)
        someone.type(rf"printf '\033Ptmux;\033\033]2;%s\007\033\\' {word}; echo {word} s''ent" + "\r")
        someone.sees(f"{word} sent")
    assert (b"\x1b]2;first" in someone.raw, someone.screen.title) == (False, "second")


def test_the_clipboard_is_taken_only_when_it_was_asked_for(box, person):
    someone = attach(box, person)
    someone.type("\x1b]52;c;bm8=\x07one")
    someone.sees(re.compile("^one"))
    assert "can't find pane: %9" in box.run("tmux", "refresh", "-l", "%9").stderr
    box.tmux("refresh", "-l")
    someone.until(lambda: b"\x1b]52;;?" in someone.raw)
    someone.type("\x1b]52;c;eWVz\x07two")
    someone.sees(re.compile("^onetwo"))
    assert box.tmux("lsb", "-F", "#{buffer_sample}") == "yes\n"


def test_idle_clients_lock_and_the_last_to_leave_can_end_the_server(box, person):
    someone = attach(box, person)
    keeper = psutil.Process(box.json("status")["keeper_pid"])
    lock = "tmux set lock-after-time 0; echo locked; read a"
    box.tmux("set", "lock-command", lock, ";", "set", "lock-after-time", "1", ";", "set", "-s", "exit-unattached", "on")
    someone.sees("locked")
    someone.type("\r")
    someone.sees("[main]")
    someone.type(DETACH)
    assert someone.wait() == 0
    keeper.wait(30)


def test_an_attach_without_a_terminal_still_selects_its_target(box):
    box.tmux("new", "-d", "-s", "main", "cat", ";", "neww", "-d", "cat", ";", "splitw", "-d", "-t", ":1", "cat")
    assert box.run("tmux", "attach", "-c", "/usr", "-t", "main:1.1").stderr == "open terminal failed: not a terminal\n"
    assert box.tmux("display", "-p", "#I.#P #{session_path}") == "1.1 /usr\n"
