"""Whatever the output, a screen does not depend on how it was cut, nor on a checkpoint in between."""

import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shimux_core.base.errors import ShimuxError
from shimux_core.screen import is_installed, make_screen, restore_screen
from shimux_core.screen.widths import text_width, unmarked

TEXT = ["a", "hello world", "x" * 19, " ", "\r\n", "\r", "\t", "\b", "\x07", "日本", "e\u0301", "❤️", "👩‍💻"]
SEQUENCES = (
    "[m\x1b[K [31m [1;44m [m [0m [4:3;38;2;1;2;3m [48;2;9;8;7m "
    "[K [1K [2K [J [1J [2J [3J [H [3;5H [5;20H [A [2B [3C [2D [L [M "
    "[2@ [2P [3X [S [T M D E 7 8 [2;4r [r [?1049h [?1049l [?47h [?47l [?6h [?6l [?7l [?7h [4h [4l (0 (B c H [3g [Z "
    "]8;;http://x\x1b\\ ]8;;\x07 ]0;title\x07 [6n ]133;A\x07 Ptmux;\x1b\x1bx\x1b\\ [?1000h [>1u [?25l = kname\x1b\\"
)
PIECES = TEXT * 3 + [f"\x1b{sequence}" for sequence in SEQUENCES.split(" ")]
outputs = st.lists(st.sampled_from(PIECES), min_size=10, max_size=40).map(lambda pieces: "".join(pieces).encode())
COUNT = int(os.environ.get("SHIMUX_SCREENS", "30"))
few = settings(max_examples=COUNT)


def looks(screen):
    return (
        screen.text(-999),
        [*map(unmarked, screen.sgr_rows())],
        screen.cursor[:3],
        screen.modes,
        screen.scroll_region,
        screen.tab_stops,
        screen.title,
        screen.pending,
        screen.scrolled,
    )


def everything(screen):
    return looks(screen), screen.cursor, screen.styled_rows(-999), screen.capture(-999, join=True)


def without_bells(events):
    return [(type(event), event) for event in events if event]


@few
@given(outputs)
def test_cutting_changes_nothing(screen_after, output):
    whole, cut = screen_after(), screen_after()
    events = [event for byte in output for event in cut.feed(bytes([byte]))]
    assert without_bells(events) == without_bells(whole.feed(output))
    assert everything(cut) == everything(whole)


@few
@given(outputs, st.floats(0, 1))
def test_a_restored_screen_goes_on_as_the_first(screen_after, engine, output, share):
    cut = int(len(output) * share)
    screen = screen_after()
    screen.feed(output[:cut])
    restored = restore_screen(screen.checkpoint(), engine)
    assert without_bells(restored.feed(output[cut:])) == without_bells(screen.feed(output[cut:]))
    assert everything(restored) == everything(screen)


def test_any_engine_restores_what_is_seen(screen_after, other_engine):
    """Hypothesis draws on the constants of whatever is imported, so its cases would vary with the order of tests."""
    for seed in range(COUNT):
        chance, screen = random.Random(seed), screen_after()
        output = "".join(chance.choices(PIECES, k=chance.randint(10, 40))).encode()
        screen.feed(output[: chance.randint(0, len(output))])
        assert looks(restore_screen(screen.checkpoint(), other_engine)) == looks(screen), seed


@few
@given(st.lists(st.tuples(outputs, st.integers(2, 30), st.integers(1, 8)), max_size=4))
def test_resizing_keeps_everything_on_the_screen(screen_after, steps):
    screen = screen_after()
    for output, cols, rows in steps:
        screen.feed(output)
        screen.resize(cols, rows)
        assert screen.cursor.x < cols and screen.cursor.y < rows
        assert len(screen.sgr_rows()) == screen.capture().count(b"\n") == rows
        assert max(text_width(row.text) for row in screen.styled_rows(-999)) <= cols


def test_a_mark_on_a_space_is_kept(screen_after, other_engine):
    screen = screen_after("a \u0301b  ")
    assert restore_screen(screen.checkpoint(), other_engine).text() == screen.text() == "a \u0301b\n\n\n\n"


def test_a_mark_on_a_drawn_line_takes_no_column(screen_after, other_engine):
    screen = screen_after("\x1b(0q\u0301\x1b(B" + "x" * 19)
    assert restore_screen(screen.checkpoint(), other_engine).text(0, 0) == "─\u0301" + "x" * 19


@pytest.mark.skipif(not (is_installed("compiled") and is_installed("ghostty")), reason="needs both engines")
def test_an_emoji_widened_in_the_last_column_stays_there():
    screen = make_screen(20, 5, 100, "compiled")
    screen.feed(("x" * 19 + "❤️next").encode())
    assert restore_screen(screen.checkpoint(), "ghostty").text(0, 1) == "x" * 19 + "❤️\nnext"


def test_noise_breaks_nothing(screen_after, other_engine):
    screen, noise = screen_after(), random.Random(1)
    for _ in range(30):
        screen.feed(noise.randbytes(500) + bytes(noise.choices(b"\x1b\x1b\x1b[[[]?>;;0129 $hlmqprJHtub\x07\n", k=500)))
        assert len(screen.sgr_rows()) == 5
        screen = restore_screen(screen.checkpoint(), other_engine)
    screen.reset()
    screen.feed(b"ok")
    assert screen.text() == "ok\n\n\n\n"


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data.replace(b"100", b"101")]
)
def test_a_damaged_checkpoint_is_refused(screen_after, engine, damage):
    with pytest.raises(ShimuxError, match="damaged"):
        restore_screen(damage(screen_after("a").checkpoint()), engine)
