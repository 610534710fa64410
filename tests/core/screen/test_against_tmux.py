"""Both engines show what the real tmux showed for the same output."""

import json

import pytest

from shimux_core.screen import make_screen, restore_screen
from support import screen_cases as cases

SCREENS = json.loads((cases.RECORDINGS / "screens.json").read_text())
OPTIONS = {"J": "join", "e": "styles", "N": "keep_spaces", "T": "written_only"}


def observe(screen, name):
    flags = cases.flags_of(name)
    seen = {flag: screen.capture(-9999, **{OPTIONS[letter]: True for letter in flag}).decode() for flag in flags}
    x, y, _, pending_wrap = screen.cursor[:4]
    top, bottom = screen.scroll_region
    return seen | {
        "state": f"{screen.history_size} {x + pending_wrap},{y} {screen.modes.alternate_screen:d} {top}-{bottom}"
    }


@pytest.mark.parametrize("name", cases.CASES)
def test_case(screen_after, name):
    assert observe(screen_after(cases.CASES[name]), name) == SCREENS[name]


@pytest.mark.parametrize("name", cases.CASES)
def test_case_a_byte_at_a_time(screen_after, name):
    screen = screen_after()
    for byte in cases.CASES[name].encode(errors="surrogateescape"):
        screen.feed(bytes([byte]))
    assert observe(screen, name) == SCREENS[name]


@pytest.mark.parametrize("name", cases.CASES)
def test_case_after_a_restore(screen_after, other_engine, name):
    restored = restore_screen(screen_after(cases.CASES[name]).checkpoint(), other_engine)
    assert observe(restored, name) == SCREENS[name]


@pytest.mark.parametrize("name", cases.RESIZES)
def test_resize(screen_after, name):
    output, sizes = cases.RESIZES[name]
    screen = screen_after(output)
    for size in sizes:
        screen.resize(*size)
    assert observe(screen, name) == SCREENS[name]


@pytest.mark.parametrize("program", cases.PROGRAMS)
def test_program_that_changes_engines_halfway(engine, other_engine, program):
    output = (cases.RECORDINGS / f"{program}.vt").read_bytes()
    screen = make_screen(*cases.PROGRAM_SIZE, 2000, engine)
    screen.feed(output[: len(output) // 2])
    screen = restore_screen(screen.checkpoint(), other_engine)
    screen.feed(output[len(output) // 2 :])
    assert observe(screen, program) == SCREENS[program]
