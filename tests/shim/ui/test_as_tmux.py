"""An attached client's details that scripts and people notice. The expected values are tmux 3.6a's."""

import shlex
import sys
import time

import psutil
import pytest

from shimux_core.screen.protocol import Attr
from support.person import DETACH, PREFIX


def attach(box, person, command="cat", *flags, **options):
    box.tmux("new", "-d", "-s", "main", command)
    return person("tmux", *flags, "attach", **options).is_attached()


def override(box, capabilities):
    box.tmux("new", "-d", "-s", "first", "cat", ";", "set", "-as", "terminal-overrides", f",*:{capabilities}")


def test_the_client_is_not_called_python(box, person):
    attach(box, person)
    process = psutil.Process(int(box.tmux("list-clients", "-F", "#{client_pid}")))
    assert process.name().startswith("tmux")
    assert " ".join(process.cmdline()).strip() == "tmux attach"


def test_a_client_without_utf8_gets_underscores_and_the_line_drawing_set(box, person):
    someone = attach(box, person, "printf 'é日本x─│→.'; cat", env={"LANG": "C"})
    someone.sees("_____x─│_.")
    assert someone.raw.isascii()
    assert box.tmux("list-clients", "-F", "#{client_flags} #{client_utf8}") == "attached,focused 0\n"


def test_the_flag_u_insists_on_utf8(box, person):
    attach(box, person, "printf é日本; cat", "-u", env={"LANG": "C"}).sees("é日本")


@pytest.mark.parametrize(
    ("capabilities", "sequence"),
    [
        ("smcup@:rmcup@", b"[?1049h"),
        ("kmous@", b"[?1002h"),
        ("Sync@", b"[?2026h"),
        ("Enbp@", b"[?2004h"),
        ("smkx=", b"[?1h"),
        ("U8=0", "─".encode()),
    ],
)
def test_a_removed_capability_is_not_used(box, person, capabilities, sequence):
    override(box, capabilities)
    box.tmux("set", "-g", "mouse", "on", ";", "new", "-d", "-s", "main", "printf ─shown; cat")
    someone = person("tmux", "attach", "-t", "main")
    someone.sees("─shown")
    assert sequence not in someone.raw


def test_removed_attributes_and_colours_are_left_out(box, person):
    override(box, "sitm@:smxx@:blink@:setaf@")
    someone = attach(box, person, r"printf '\033[1;3;5;9;31mshown'; cat")
    someone.sees("shown")
    style = someone.style_at(0, 0)
    assert (style.fg, style.attrs) == (None, Attr.BOLD | Attr.REVERSE)


def test_keys_after_the_second_of_a_burst_run_no_binding(box, person):
    someone = attach(box, person)
    box.tmux("bind", "-n", "x", "set", "-ga", "@ran", "x")
    someone.type("axxxbx")
    someone.sees("axxbx")
    assert box.tmux("show", "-gv", "@ran") == "x\n"


def test_keys_after_the_second_of_a_burst_reach_the_program_as_they_came(box, person):
    someone = attach(box, person, "stty raw -echo; printf ready; cat -v")
    someone.sees("ready")
    someone.type("\x1bOA\x1b[7~" * 2 + "\x1b[97;5u\x1b\x1b[A.")
    someone.sees("ready^[[A^[[1~^[OA^[[7~^[[97;5u^[^[[A.")


@pytest.mark.parametrize(
    "command", ["switch-client -T prefix", "clock-mode", "display-panes -b -d 0"], ids=["prefix", "clock", "numbers"]
)
def test_a_paste_ends_what_any_key_would_and_reaches_the_program(box, person, command):
    someone = attach(box, person, r"stty raw -echo; printf '\033[?2004hready'; cat -v")
    someone.sees("ready")
    box.tmux("set", "assume-paste-time", "0", ";", *command.split())
    someone.type("\x1b[200~0 pasted\x1b[201~c")
    someone.sees("ready^[[200~0 pasted^[[201~c")


def test_a_script_can_attach_from_the_background_as_under_timeout(box, person):
    box.tmux("new", "-d", "-s", "main", "tr a-z A-Z")
    start = "import subprocess; print('status', subprocess.call(['tmux', 'attach'], process_group=0)); input()"
    someone = person(sys.executable, "-c", start)
    someone.sees("[main]")
    someone.type("typed\r")
    someone.sees("TYPED")
    someone.type(DETACH)
    someone.sees("status 0")
    assert someone.settings == someone.original_settings


@pytest.mark.parametrize("flags", [[], ["-v"]])
def test_a_call_prints_from_the_background_in_spite_of_tostop(box, person, flags):
    box.tmux("new", "-d", "cat")
    call = f"subprocess.call({['tmux', *flags, 'ls']}, process_group=0)"
    script = f"import subprocess; subprocess.call(['stty', 'tostop']); print('status', {call}); input()"
    someone = person(sys.executable, "-c", script)
    someone.sees("1 windows")
    someone.sees("status 0")


@pytest.mark.parametrize("where", ["new-window", "display-popup"])
def test_a_child_in_its_own_process_group_is_not_stopped_for_using_the_terminal(box, person, where):
    someone = attach(box, person)
    calls = "[subprocess.call(argv, process_group=0) for argv in (['stty', '-echo'], ['cat'])]"
    box.start("tmux", where, shlex.join([sys.executable, "-c", f"import subprocess; print({calls}); input()"]))
    someone.sees("[0, 1]")


def test_a_chooser_drops_the_keys_after_the_second_of_a_burst(box, person):
    someone = attach(box, person)
    box.tmux("neww", "-d", "cat", ";", "neww", "-d", "cat", ";", "choose-tree", "-wNF", "item")
    someone.sees("(3)")
    someone.type("tttq")
    someone.sees("1*: item")
    assert box.tmux("display", "-p", "#{pane_mode}") == "tree-mode\n"
    assert "2*" not in "".join(someone.lines)


@pytest.mark.parametrize(("setting", "answer"), [("on", "^[]52;;aGVsbG8=^G"), ("external", "")])
def test_a_program_reads_the_top_buffer_only_if_allowed(box, person, setting, answer):
    someone = attach(box, person)
    box.tmux("set", "-s", "set-clipboard", setting, ";", "setb", "hello")
    box.tmux("neww", r"printf '<\033]52;c;?\a\033[5n'; cat")
    someone.sees(f"<{answer}^[[0n")


def test_the_terminals_clipboard_goes_to_the_pane_that_is_named(box, person):
    someone = attach(box, person)
    box.tmux("refresh-client", "-l", "%0")
    someone.until(lambda: b"\x1b]52;;?" in someone.raw)
    someone.type("\x1b]52;c;aGVsbG8=\a")
    someone.sees("^[]52;;aGVsbG8=^[\\")
    assert box.tmux("list-buffers") == ""


def test_the_focus_moves_before_the_change_is_announced(box, person):
    attach(box, person)
    box.tmux("set", "-s", "focus-events", "on")
    for hook in ("pane-focus-in", "pane-focus-out", "window-pane-changed", "session-window-changed"):
        box.tmux("set-hook", "-g", hook, f"set -ga @log '{hook} '")
    for command, last in (("splitw", "window-pane-changed"), ("neww", "session-window-changed")):
        box.tmux("set", "-g", "@log", "", ";", command, "cat")
        assert box.tmux("show", "-gv", "@log").split() == ["pane-focus-out", "pane-focus-in", last]


def test_the_top_line_has_the_time_when_it_scrolled_away(box, person):
    began = int(time.time())
    someone = attach(box, person, "seq 100; cat")
    someone.sees("100")
    someone.type(PREFIX + "[")
    someone.sees("[0/")
    assert box.tmux("display", "-p", "#{top_line_time}") == "0\n"
    # The status line may have pushed the last row there, which gives it no time.
    assert began <= int(box.tmux("send", "-X", "page-up", ";", "display", "-p", "#{top_line_time}")) <= time.time()


def test_tabs_are_copied_as_tabs(box, person):
    attach(box, person, r"printf 'all:\n\tcc\tx.c\n\tb\nend'; cat").sees("end")
    box.tmux("copy-mode")
    for command in ("begin-selection", "history-top", "copy-selection"):
        box.tmux("send", "-X", command)
    assert box.tmux("show-buffer") == "all:\n\tcc\tx.c\n\tb\nend"


def test_others_are_served_during_a_long_copy_command_and_can_end_it(box, person):
    box.tmux("start", ";", "set", "-g", "history-limit", "50000", ";", "new", "-d", "-s", "first", "cat")
    someone = attach(box, person, "seq -f %079g 50000; echo end; cat")
    someone.sees("end")
    box.tmux("copy-mode", "-t", "main")
    mover = box.start("tmux", "wait", "-S", "began", ";", "send", "-t", "main", "-N", "99999999", "-X", "cursor-left")
    box.tmux("wait", "began")
    assert box.tmux("display", "-pt", "main", "#{pane_mode}") == "copy-mode\n"
    assert mover.poll() is None
    box.tmux("copy-mode", "-q", "-t", "main")
    assert mover.wait(30) == 0


def test_a_zoom_that_ends_and_begins_again_erases_no_text(box):
    """tmux drops the rows below the cursor there, and signals the program to draw them again."""
    program = r"printf 'top\033[20;1Hbottom\033[H'; tmux wait -S shown; cat"
    box.tmux("new", "-d", "-x", 30, "-y", 20, "cat", ";", "splitw", "cat", ";", "resizep", "-Z")
    box.tmux("respawnp", "-k", program, ";", "wait", "shown", ";", "swapp", "-Z", "-D")
    assert box.tmux("capturep", "-p").split() == ["top", "bottom"]
