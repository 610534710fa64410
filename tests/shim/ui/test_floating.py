"""Floating and modal panes as a person meets them."""

import os
import random
import re

import pytest

from support.person import PREFIX
from support.reboots import await_record, reboot

PLACE = "#{pane_width}x#{pane_height}@#{pane_x},#{pane_y}"


@pytest.fixture
def someone(box, person):
    """Attached, with the mouse on, to a session that runs cat. The server must log no fault meanwhile."""
    box.tmux("new", "-d", "cat", ";", "set", "-g", "default-command", "cat", ";", "set", "-g", "mouse", "on")
    box.tmux("set", "-g", "assume-paste-time", "0")
    yield person("tmux", "attach").is_attached()
    assert [line for line in box.shimux("server", "log").splitlines() if "restarting" not in line] == []


def shows_at(someone, x, y, text):
    someone.until(lambda: [*someone.lines, *[""] * 24][y][x:].startswith(text), f"{text!r} at {x},{y}")


def test_a_float_covers_the_pane_beneath_and_takes_the_keys(box, someone):
    box.tmux("newp", "-x", 8, "-y", 5, "-X", 3, "-Y", 0)
    box.tmux("send", "-t", "%0", "a" * 20, "Enter")
    someone.type("hi")
    shows_at(someone, 0, 0, "aaa┌──────┐aaaaaaaaa")
    shows_at(someone, 0, 1, "aaa│hi    │aaaaaaaaa")
    shows_at(someone, 3, 4, "└──────┘")
    box.tmux("movep", "-L", 5)
    shows_at(someone, 0, 1, "i    │aaaa")
    box.tmux("killp")
    shows_at(someone, 0, 1, "a" * 20)


def test_the_mouse_moves_resizes_and_raises(box, someone):
    box.tmux("newp", "-x", 8, "-y", 5, "-X", 3, "-Y", 2)
    someone.drag((6, 2), (7, 3), (16, 5))
    shows_at(someone, 13, 5, "┌──────┐")
    someone.drag((20, 9), (21, 9), (22, 11))
    shows_at(someone, 13, 11, "└────────┘")
    assert box.tmux("display", "-p", PLACE) == "8x5@14,6\n"
    box.tmux("newp", "-x", 20, "-y", 9, "-X", 18, "-Y", 4, "-B", "double")
    shows_at(someone, 13, 11, "└────║")
    someone.click(15, 7)
    shows_at(someone, 13, 11, "└────────┘")


def test_a_drag_draws_a_new_pane_and_a_control_on_its_border_closes_it(box, someone):
    box.tmux(
        "bind", "-n", "MouseDrag1Pane", "new-pane -M", ";", "bind", "-n", "MouseDown1Control9", "killp -t =", ";",
        "set", "pane-border-status", "top-floating", ";", "set", "pane-border-format", "#[range=control|9]x#[norange]",
    )  # fmt: skip
    someone.drag((10, 3), (12, 5), (19, 8))
    shows_at(someone, 10, 8, "└────────┘")
    shows_at(someone, 10, 3, "┌──x─────┐")
    someone.click(13, 3)
    someone.sees_no("┌")
    assert box.tmux("lsp", "-F", PLACE) == "80x23@0,0\n"


@pytest.mark.parametrize("flag", ["-C", "-D"])
def test_a_modal_pane_keeps_the_focus_until_it_is_dismissed(box, someone, flag):
    box.tmux("splitw", ";", "resizep", "-Z", ";", "newp", "-O", flag)
    if flag == "-D":
        someone.click(70, 20)
    someone.type(PREFIX + "ostill")
    someone.sees("│still")
    someone.click(70, 20) if flag == "-C" else someone.type("\x03")
    someone.sees_no("┌")
    assert box.tmux("lsp", "-F", "#D#{pane_zoomed_flag}#{pane_active}") == "%000\n%111\n"


def test_a_modal_pane_can_take_the_prefix(box, someone):
    box.tmux("newp", "-OK")
    someone.type(PREFIX + "d")
    someone.sees("│^Bd")


def test_a_key_closes_a_kept_pane(box, someone):
    box.tmux("newp", "-W", "-m", "press a key", "true")
    someone.sees("press a key")
    someone.type("x")
    someone.sees_no("┌")


def test_the_focus_follows_the_mouse(box, someone):
    box.tmux("newp", "-d", ";", "set", "focus-follows-mouse", "on")
    someone.until(lambda: someone.modes.mouse_tracking == 1003)
    someone.mouse(35, 10, 4)
    someone.type("here")
    someone.sees("│here")


def test_a_window_of_floats_alone_is_drawn_and_outlives_its_server(box, someone):
    box.tmux("newp", ";", "newp", "-OD", ";", "killp", "-t", "%0")
    listing = ("lsp", "-F", PLACE + " #{pane_z} #{pane_flags}")
    before = box.tmux(*listing)
    box.shimux("server", "restart")
    assert box.tmux(*listing) == before == "40x5@4,2 1 -F\n40x5@8,4 0 *FAO\n"
    someone.resize(60, 20)
    shows_at(someone, 3, 3, "│   ┌")


COMMANDS = [
    "newp -E",
    "newp -Ed",
    "newp -EA",
    "newp -EO",
    "newp -EZ",
    "newp -E -Bnone -X-5 -Y-2",
    "splitw -E",
    "splitw -Eh",
    "splitw -Efb",
    "killp",
    "killp -a",
    "breakp -W",
    "breakp -d",
    "joinp",
    "joinp -s %",
    "swapp -s %",
    "swapp -DZ",
    "rotatew",
    "rotatew -Z",
    "resizep -Z",
    "resizep -L 3",
    "resizep -y 50%",
    "selectp",
    "selectp -Z",
    "selectp -D",
    "lastp",
    "selectl tiled",
    "selectl -o",
    "selectl -E",
    "movep -P back",
    "movep -R 30",
    "resizew -x 9 -y 5",
    "resizew -x 70 -y 20",
    "respawnw -kE",
    "copy-mode -k",
    "copy-mode -q",
    "choose-tree -hZ",
    "set pane-border-status top",
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SHIMUX_SEQUENCES", "2"))))
def test_any_commands_leave_each_pane_one_place_and_the_active_one_on_show(box, someone, seed):
    choose = random.Random(seed).choice
    box.tmux("neww", "-d")
    lines = []
    for _ in range(150):
        name, *words = choose(COMMANDS).replace("-s %", f"-s :{choose('00002')}.{choose('012')}").split()
        target = ["-s", f":0.{choose('0123')}"] if name == "breakp" else ["-t", f":0.{choose(['', *'0123'])}"]
        lines += [
            " ".join([name, *target, *words]),
            "neww -dEt :0",
            "lsp -t :0 -F 'PANE #D #{pane_flags} #{window_layout}'",
        ]
    output = box.run("tmux", "-C", "attach", "-f", "new-layouts", input="\n".join(lines) + "\n\n").stdout
    listings = [found for block in output.split("%end") if (found := re.findall(r"(?m)^PANE (\S+) (\S*) (.*)", block))]
    assert len(listings) == 150
    for listing in listings:
        ids, flags, layouts = zip(*listing, strict=True)
        assert sorted(re.findall(r"%\d+", layouts[0])) == sorted(ids)
        [active] = [each for each in flags if "*" in each]
        assert "Z" not in "".join(flags) or "Z" in active or "F" in active
        assert all("*" in each and "F" in each.replace("Z", "F") for each in flags if "O" in each)
    box.tmux("display", "-d0", "-c", someone.tty, "still drawn")
    someone.sees("still drawn")


@pytest.mark.parametrize("last", [("selectp", "-t", "%1"), ("killp", "-t", "%0")])
def test_floats_come_back_after_a_reboot(box, last):
    box.tmux("new", "-d", ";", "newp", ";", "newp", "-x", 20, "-X", 50, ";", *last, ";", "renamew", "ready")
    before = sorted(box.tmux("lsp", "-F", PLACE + " #{pane_z} #{pane_active}").splitlines())
    await_record(box, "ready")
    reboot(box)
    box.shimux("restore")
    assert sorted(box.tmux("lsp", "-F", PLACE + " #{pane_z} #{pane_active}").splitlines()) == before


def test_borders_beside_scrollbars_can_be_dragged(box, someone):
    box.tmux("set", "pane-scrollbars", "on", ";", "splitw", "-h", ";", "newp", "-x", 10, "-y", 5, "-X", 3, "-Y", 2)
    someone.drag((40, 12), (39, 12), (30, 12))
    shows_at(someone, 30, 12, "│")
    someone.drag((12, 4), (13, 4), (16, 4))
    shows_at(someone, 3, 6, "└────────────┘")


def test_a_selection_in_a_modal_pane_is_copied_when_it_ends_outside(box, someone):
    box.tmux("newp", "-OC", "-x", 10, "-y", 5, "-X", 3, "-Y", 2, "echo words; cat")
    someone.sees("│words")
    box.tmux("set-hook", "-g", "pane-mode-exited", "rename-window copied")
    someone.drag((4, 3), (5, 3), (8, 3), (40, 3))
    someone.sees("copied*")
    assert box.tmux("showb") == "word"


def test_a_float_may_be_larger_than_its_window(box):
    box.tmux("new", "-d", "cat")
    assert box.tmux("newp", "-x", "200%", "-PF", "#{pane_width}", "cat") == "158\n"
