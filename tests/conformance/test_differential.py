"""Random sequences of commands have the same results on two servers, after every command.

SHIMUX_SEQUENCES sets how many sequences run; the full check is 200. SHIMUX_FIRST_SEED chooses others.
"""

import os
import random
import shlex
from contextlib import closing

import pytest

from support.random_commands import LISTING, SETUP, Commands
from support.random_commands_38 import Commands38
from support.reference import needs_reference, needs_reference_38, reference_sandbox
from support.sandbox import Sandbox

SEQUENCES = int(os.environ.get("SHIMUX_SEQUENCES", 0))
FIRST_SEED = int(os.environ.get("SHIMUX_FIRST_SEED", 0))
LENGTH = 30


def seeds(usually):
    return range(FIRST_SEED, FIRST_SEED + (SEQUENCES or usually))


def outcome(box, words):
    done = box.run("tmux", *words)
    return done.returncode, done.stdout, done.stderr.replace("no space for a new", "no space for new")


def compare(expected, actual, seed, before_command=lambda step: None, kind=Commands):
    commands, history = kind(seed), []
    words = SETUP
    for step in range(LENGTH + 1):
        history.append(shlex.join(["tmux", *words]))
        assert outcome(actual, words) == outcome(expected, words), "\n".join(history)
        before_command(step)
        listing = outcome(expected, LISTING)[1]
        assert kind.compared(outcome(actual, LISTING)[1]) == kind.compared(listing), "\n".join(history)
        words = commands.draw(listing)


@needs_reference
@pytest.mark.parametrize("seed", seeds(10))
def test_same_as_tmux(box, seed):
    with closing(reference_sandbox()) as reference:
        compare(reference, box, seed)


@needs_reference_38
@pytest.mark.parametrize("seed", seeds(10))
def test_additions_are_as_in_tmux_38(box, seed):
    with closing(reference_sandbox("3.8")) as reference:
        compare(reference, box, seed, kind=Commands38)


@pytest.mark.parametrize("seed", seeds(2))
def test_same_when_the_server_is_killed_on_the_way(box, seed):
    fatal_steps = {LENGTH, *random.Random(seed).sample(range(LENGTH), 4)}
    with closing(Sandbox()) as undisturbed:
        compare(undisturbed, box, seed, lambda step: step in fatal_steps and box.kill_server())
