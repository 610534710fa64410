"""Random commands give a control client the same transcript as tmux does: replies, notifications and hooks, in order.

SHIMUX_SEQUENCES sets how many sequences run; the full check is 200.
"""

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
"""


def of_a_client(chance, listing):
    session, window, pane = (
        re.search(rf"{mark}\d+", chance.choice(listing.splitlines()))[0] for mark in (r"\$", "@", "%")
    )
    sizes = {"width": chance.randint(60, 200), "height": chance.randint(20, 60), "small": chance.randint(1, 2)}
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
    lines = [one for one in lines if not one.startswith("%output")]
    # tmux closes a killed session's windows in the order of a tree that it keeps.
    return sorted(" ".join(sorted(one.split())) for one in lines) if "kill-session" in line else lines


def attach(box, seed):
    box.tmux(*SETUP, ";", "set", "-g", "detach-on-destroy", "off", ";", "set", "-g", "focus-events", str(seed % 2))
    box.tmux(*(word for hook in HOOKS.split() for word in ("set-hook", "-g", hook, NOTE, ";")))
    return ControlClient(box, "attach")


@needs_reference
@pytest.mark.parametrize("seed", range(SEQUENCES or 10))
def test_same_as_tmux(box, seed):
    commands, chance, history = Commands(seed), random.Random(seed), []
    with closing(reference_sandbox()) as reference:
        expected, actual = attach(reference, seed), attach(box, seed)
        words = ["has-session"]
        for _ in range(LENGTH):
            history.append(line_of(words))
            wanted = transcript(expected, history[-1])
            # tmux announces a window that is too small for its panes again after every command.
            if not expected.ended and len(expected.ask("has-session")) > 2:
                break
            assert transcript(actual, history[-1]) == wanted, "\n".join(history)
            if expected.ended:
                break
            listing = "\n".join(expected.ask(shlex.join(LISTING))[1:-1])
            assert "\n".join(actual.ask(shlex.join(LISTING))[1:-1]) == listing, "\n".join(history)
            words = of_a_client(chance, listing) if chance.random() < 0.25 else commands.draw(listing)
