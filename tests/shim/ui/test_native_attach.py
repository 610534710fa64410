"""`shimux attach`, a person's `shimux -- CMD`, and `notify`."""

import re

import pytest

from shimux_core.screen.protocol import Modes, Notification
from support.person import DETACH, PREFIX


def only_session(box):
    (session,) = box.json("ls")
    return session


def size(box):
    session = only_session(box)
    return session["cols"], session["rows"]


def test_one_pane_fills_the_terminal_and_gets_its_size_back(box, person):
    box.shimux("new", "-n", "dev", "--size", "100x40")
    someone = person("shimux", "attach", "dev", cols=70, rows=20).is_attached()
    someone.type("stty size\r")
    someone.sees("20 70")
    someone.resize(60, 15)
    someone.type("while [ \"$(stty size)\" != '15 60' ]; do :; done; echo resi''zed\r")
    someone.sees("resized")
    box.shimux("split", "dev")
    someone.sees("[dev]")
    someone.type(DETACH)
    assert someone.wait() == 0
    assert someone.text.strip() == "[detached; `shimux attach dev` goes back]"
    assert box.tmux("display", "-p", "-t", "dev:", "#{window_width}x#{window_height}") == "100x40\n"


def test_the_users_tmux_configuration_does_not_change_the_keys(box, person, witness):
    (box.home / ".tmux.conf").write_text("set -g prefix C-a\nunbind d\nbind -n x kill-server\nset -g key-table other\n")
    box.tmux("new", "-d", "-s", "main", *witness)
    someone = person("shimux", "attach", "main")
    someone.sees("ready")
    someone.type("\x01x" + PREFIX * 2)
    someone.sees("017802")
    someone.type(DETACH)
    assert someone.wait() == 0


@pytest.mark.parametrize("client", [("shimux", "attach", "main"), ("tmux", "attach")])
@pytest.mark.parametrize("request_", ["\x1b[>4;2m", "\x1b[>1u"])
def test_escape_before_a_key_is_not_made_into_meta(box, person, witness, client, request_):
    box.shimux("run", "-n", "main", "--", *witness, request_)
    someone = person(*client)
    someone.sees("ready")
    keys = "a\x1b:\x1b\x1b[A\x1bé\x17\x1b\r"
    someone.type(keys)
    someone.sees(keys.encode().hex())


@pytest.mark.parametrize("key", ["%", "c"])
def test_a_pane_added_by_a_key_has_the_persons_shell_and_closes_with_it(box, person, key):
    command = "echo first; read x; exit 3"
    someone = person("shimux", "run", "-n", "dev", "--", "sh", "-c", command, env={"WORD": "mine"})
    someone.sees("first")
    someone.type(PREFIX + key + 'echo "$WORD:${BASH_VERSION:+bash}"\r')
    someone.sees("mine:bash")
    someone.type("exit\r")
    someone.until(lambda: not someone.modes.alternate_screen)
    someone.type(PREFIX + key + "echo $((6 * 7))\r")
    someone.sees("42")
    box.shimux("send", "%0", "", "Enter")
    box.run("shimux", "wait", "%0", "--exit")
    someone.type("exit\r")
    assert someone.wait() == 3


def test_watching_neither_types_nor_resizes(box, person):
    box.shimux("run", "-n", "dev", "--", "cat")
    watcher = person("shimux", "attach", "dev", "--read-only", cols=50, rows=10).is_attached()
    watcher.type("typed\r\x18\x18")
    box.shimux("send", "dev", "sent")
    watcher.sees("sent")
    assert size(box) == (120, 36)
    watcher.type(DETACH)
    assert watcher.wait() == 0
    assert box.shimux("capture", "dev") == "sent\n"


def test_a_script_types_while_a_person_scrolls_back(box, person):
    box.shimux("run", "-n", "dev", "--", "sh", "-c", "seq 100; sed -u s/^/got:/")
    someone = person("shimux", "attach", "dev")
    someone.sees("100")
    someone.type(PREFIX + "\x1b[5~")
    someone.sees_no("100")
    view = someone.lines[1:]
    box.shimux("send", "dev", "q", "Enter", "--wait-for", "got:q")
    box.shimux("notify", "marker")
    someone.sees("marker")
    assert someone.lines[1:-1] == view[:-1]
    someone.type("q")
    someone.sees("got:q")


def test_a_persons_draft_is_known(box, person):
    box.shimux("new", "-n", "dev")
    box.shimux("exec", "dev", "true")
    someone = person("shimux", "attach", "dev").is_attached()
    someone.type("half a li")
    someone.sees("half a li")
    assert box.json("send", "dev", "--unless-typing", "x")["sent"] is False


def test_refusals(box, person):
    box.shimux("run", "-n", "dev", "--", "sh", "-c", "read go; shimux attach dev; cat")
    assert box.json("attach", "dev")["error"]["code"] == "no_terminal"
    assert box.json("attach", "nothing")["error"]["code"] == "not_found"
    box.shimux("send", "dev", "Enter", "--wait-for", "inside 'dev' itself")


def test_an_ended_session_can_be_looked_at(box, person):
    box.run("shimux", "run", "-n", "done", "--wait-exit", "--", "echo", "last words")
    someone = person("shimux", "attach", "done")
    someone.sees(re.compile("(?s)last words.*has ended"))
    someone.type(DETACH)
    assert someone.wait() == 0


def test_a_person_stays_through_a_restart_of_the_program(box, person):
    box.shimux("run", "-n", "dev", "--", "sh", "-c", "echo pid $$; cat")
    someone = person("shimux", "attach", "dev").is_attached()
    someone.sees(f"pid {box.json('restart', 'dev')['pid']}")


def test_run_leaves_its_output_and_passes_on_its_status(person):
    command = "stty size; seq 3000; printf '\\033[31m%0100d\\033[0m\\nno newline' 7; exit 3"
    someone = person("sh", "-c", 'echo before; shimux -- sh -c "$0"; echo " status $?"', command)
    someone.wait()
    numbers = "\n".join(map(str, range(1, 3001)))
    assert someone.everything.rstrip() == f"before\n24 80\n{numbers}\n{7:0100}\nno newline status 3"
    assert someone.style_at(0, 21).fg == 1
    assert (someone.modes, someone.settings) == (Modes(), someone.original_settings)


def test_run_shows_output_below_the_prompt_and_a_full_screen_program_apart(person):
    command = r"echo first; read a; printf '\033[?1049hfull screen'; read b; printf '\033[?1049l'; echo last"
    someone = person("sh", "-c", 'echo before; shimux -- sh -c "$0"', command)
    someone.sees("before\nfirst")
    assert not someone.modes.alternate_screen
    someone.type("typed\r")
    someone.sees("full screen")
    assert "before" not in someone.text
    someone.type("\r")
    assert someone.wait() == 0
    assert someone.everything.rstrip() == "before\nfirst\ntyped\nlast"


def test_run_goes_on_through_a_resize_and_a_server_kill(box, person):
    someone = person("shimux", "--", "sh", "-c", "seq 30; read a; seq 31 60; read b; seq 61 70; exit 5", rows=10)
    someone.sees("30")
    box.kill_server()
    box.shimux("send", only_session(box)["name"], "Enter")
    someone.sees("60")
    box.tmux("set-hook", "-g", "client-resized", "wait -S resized")
    someone.resize(50, 14)
    box.tmux("wait", "resized")
    someone.type("\r")
    assert someone.wait() == 5
    assert someone.everything.split() == [str(number) for number in range(1, 71)]


def test_a_single_ctrl_c_interrupts(person):
    someone = person("shimux", "--", "sh", "-c", "echo ready; exec cat")
    someone.sees("ready")
    someone.type("\x03")
    assert someone.wait() == 130


def test_a_double_ctrl_c_detaches_and_a_double_ctrl_x_kills(box, person):
    command = ("shimux", "run", "-n", "dev", "--", "sh", "-c", "echo ready; exec cat")
    someone = person(*command)
    someone.sees("ready")
    someone.type("\x03\x03")
    assert someone.wait() == 0
    assert someone.text.strip() == "ready\n[detached; `shimux attach dev` goes back]"
    assert only_session(box)["state"] == "running"
    again = person(*command)
    again.sees("ready")
    again.type("\x18\x18")
    assert again.wait() != 0
    assert "[killed]" in again.text


@pytest.mark.parametrize(
    ("setup", "keys"), [("\x1b[?1049h", "\x03\x03\x18\x18"), ("", "\x18a\x03\x18\x03b"), ("", "\x18")]
)
def test_other_presses_reach_the_program(person, witness, setup, keys):
    someone = person("shimux", "--", *witness, setup)
    someone.sees("ready")
    someone.type(keys)
    someone.sees(keys.encode().hex())


def test_notify_reaches_clients_and_the_desktop(box, person):
    notifier = box.bin / "notify-send"
    notifier.write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/notified"\n[ -z "$NO_DESKTOP" ]\n')
    notifier.chmod(0o755)
    (box.bin / "osascript").symlink_to(notifier)
    box.tmux("new", "-d", "cat")
    people = [person("tmux", "attach").is_attached(), person("shimux", "--", "cat").is_attached()]
    assert box.json("notify", "--title", "CI", "--", "-#[bold] $(x)\x1b") == {"clients": 2, "desktop": True}
    for someone in people:
        someone.sees("CI: -#[bold] $(x)_")
    assert "-#[bold] $(x)_" in (box.home / "notified").read_text().splitlines()
    assert box.json("notify", "over ssh", env={"NO_DESKTOP": "1"})["desktop"] is False
    people[0].until(
        lambda: [event.body for event in people[0].events if isinstance(event, Notification)] == ["over ssh"]
    )
    assert box.run("shimux", "notify", " ").returncode == 2
