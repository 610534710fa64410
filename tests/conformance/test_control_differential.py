"""Random commands and output give a control client the same transcript as tmux does, with the hooks, in order.

SHIMUX_SEQUENCES sets how many sequences run; the full check is 200. SHIMUX_FIRST_SEED says where they start.
"""

import difflib
import os
import random
import re
import shlex
from contextlib import closing

import pytest

from support.control_client import ControlClient
from support.random_commands import LISTING, SETUP, Commands
from support.reference import needs_reference, reference_sandbox

SEQUENCES = int(os.environ.get("SHIMUX_SEQUENCES", 0))
FIRST_SEED = int(os.environ.get("SHIMUX_FIRST_SEED", 0))
LENGTH = 30

HOOKS = """
    client-attached client-session-changed pane-focus-in pane-focus-out pane-mode-changed pane-title-changed
    session-closed session-created session-renamed session-window-changed window-layout-changed window-linked
    window-pane-changed window-renamed window-resized window-unlinked
"""
NOTE = "set -agF @fired '#{hook}(#{hook_session}#{hook_window}#{hook_pane}) '"
OF_CLIENTS = """
    refresh-client -C {width}x{height}
    refresh-client -C {width},{height}
    refresh-client -C {window}:{width}x{height}
    refresh-client -C {window}:
    refresh-client -A {pane}:pause
    refresh-client -A {pane}:continue
    switch-client -t {session}
    switch-client -t {pane}
    attach-session -t {session}
    new-session -x {width} -y {height}
    set-buffer -b b{small} text
    set-buffer text
    set-buffer -b b{small} -n b1
    delete-buffer
    copy-mode -t {pane}
    copy-mode -q -t {pane}
    display-message hello
    if-shell -F 1 new-window
    new-window -d -t {session}:{index} ; new-window -d -a -t {session}:^ ; new-window -d -t {session}:
    kill-session -t {session}
"""
PRINTED = (
    "text ",
    "\\",
    "\\015",
    "\n",
    "\r",
    "\t",
    "\b",
    "\x01",
    "\x7f",
    "é",
    "漢",
    "\x1b[1m",
    "\x1b]2;title\a",
    "%end 1 1 1\n",
)


def of_a_client(chance, listing):
    session, window, pane = (
        re.search(rf"{mark}\d+", chance.choice(listing.splitlines()))[0] for mark in (r"\$", "@", "%")
    )
    sizes = {"width": chance.randint(60, 200), "height": chance.randint(20, 60), "small": chance.randint(1, 2)}
    sizes["index"] = chance.randint(0, 9)
    return (
        chance.choice(OF_CLIENTS.strip().splitlines())
        .format(session=session, window=window, pane=pane, **sizes)
        .split()
    )


def line_of(words):
    return " ".join(word if word == ";" else f"'{word}'" for word in words)


def transcript(client, line):
    lines = client.ask(line)
    if not client.ended:
        lines += client.ask("show -gqv @fired ; set -g @fired ''")
    return lines


def printing(client, pane, text, path):
    """All that follows from a pane's output. It is cut into lines as it happens to be read, so those are joined."""
    tty = client.ask(f"display -p -t {pane} '#{{pane_tty}}'")[1]
    with open(os.open(tty, os.O_WRONLY | os.O_NOCTTY), "wb", buffering=0) as terminal:
        terminal.write(f"{text}\x1b]7;{path}\a".encode())
    lines = []
    while f"={path}" not in lines:
        lines += client.ask(f"display -p -t {pane} '=#{{pane_path}}'")
    output = [line.split(" ", 2)[1:] for line in lines if line.startswith("%output")]
    others = [line for line in lines if not line.startswith(("%output", "%begin", "%end", "="))]
    return {pane for pane, _ in output}, "".join(data for _, data in output), others, transcript(client, "has")


def attach(box, seed):
    box.tmux(*SETUP, ";", "set", "-g", "detach-on-destroy", "off", ";", "set", "-g", "focus-events", str(seed % 2))
    box.tmux(*(word for hook in HOOKS.split() for word in ("set-hook", "-g", hook, NOTE, ";")))
    return ControlClient(box, "attach")


@needs_reference
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + (SEQUENCES or 10)))
def test_same_as_tmux(box, seed):
    commands, chance, history = Commands(seed), random.Random(seed), []
    with closing(reference_sandbox()) as reference:
        expected, actual = attach(reference, seed), attach(box, seed)
        words = ["has-session"]
        for step in range(LENGTH):
            history.append(line_of(words))
            got, wanted = transcript(actual, history[-1]), transcript(expected, history[-1])
            if got != wanted and not expected.ended and len(expected.ask("has-session")) > 2:
                pytest.skip("a window is too small for its panes, and tmux runs its hooks without end")
            assert got == wanted, "\n".join([*history, *difflib.unified_diff(wanted, got, "tmux", "shimux", n=9)])
            if expected.ended:
                break
            listing = "\n".join(expected.ask(shlex.join(LISTING))[1:-1])
            assert "\n".join(actual.ask(shlex.join(LISTING))[1:-1]) == listing, "\n".join(history)
            if chance.random() < 0.2:
                output = chance.choice(re.findall(r"%\d+", listing)), "".join(chance.choices(PRINTED, k=8)), f"/{step}"
                history.append(f"# {output}")
                assert printing(actual, *output) == printing(expected, *output), "\n".join(history)
            words = of_a_client(chance, listing) if chance.random() < 0.25 else commands.draw(listing)
