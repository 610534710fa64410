"""Styles, styled text, colours and painting: the parts without I/O."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux.tmux_lang import styles
from shimux.tty import markup
from shimux.tty.features import Features
from shimux.tty.inline import InlinePainter
from shimux.tty.lines import cut, fit, splice
from shimux.tty.modes import TerminalModes, transition, undo
from shimux.tty.painter import Painter
from shimux.tty.sgr_writer import SgrWriter, reduce_color
from shimux_core.model.options import Options
from shimux_core.screen import make_screen
from shimux_core.screen.protocol import PLAIN, Attr, Modes, Row, Run, Style
from support.stage import describe

RED = Style(fg=1)


def features(terminfo=(), env=(), **options):
    options = {name.replace("_", "-"): dict(enumerate(value)) for name, value in options.items()}
    return Features({"clear": "", **dict(terminfo)}, {"TERM": "xterm", **dict(env)}, Options(options, {}, print))


def true_color_pen():
    return SgrWriter(features({"Tc": ""}))


@pytest.mark.parametrize(
    "text", ["", "fg=RED bold", "bold|italics", "fg=91,,bg=#FFaa00", "fg=AliceBlue", "range=pane|%3", "pad=2", "noattr"]
)
def test_styles_that_tmux_takes(text):
    assert styles.check_style(text)


@pytest.mark.parametrize(
    "text", ["fg=", "fg=8", "fg=#fff", "fg=colour256", "italic", "align=center", "range=user", "range=pane|3"]
)
def test_styles_that_tmux_refuses(text):
    assert not styles.check_style(text)


@pytest.mark.parametrize(
    ("text", "name", "digits"),
    [
        ("3", "yellow", "808000"),
        ("color100", "colour100", "878700"),
        ("dark slate gray", "#2f4f4f", "2f4f4f"),
        ("Default", "default", None),
        ("grey101", None, None),
    ],
)
def test_color_names(text, name, digits):
    assert (styles.color_name(text), styles.color_hex(text)) == (name, digits)


def test_default_is_the_base_and_terminal_is_not():
    base = Style(1, 2, Attr.BOLD)
    assert styles.apply_style("fg=blue,fg=default,bg=terminal,nobold,dim", base) == Style(1, None, Attr.DIM)


def test_measuring_and_trimming_pass_over_styles():
    text = "a##b#[fg=red]日d###[bold]ef##[g]"
    assert styles.text_width(text) == 13
    assert styles.trim_right(text, 5) == "#[fg=red]#[bold]f##[g]"


def test_ranges_follow_their_text():
    listed = "".join(f"#[range=window|{n} list={'focus' if n == 3 else 'on'}]w{n}#[norange list=on] " for n in range(6))
    text = f"#[range=left]L#[norange]#[list=on align=left]#[list=left-marker]<#[list=right-marker]>#[list=on]{listed}"
    line, ranges = markup.draw(text + "#[nolist align=right range=right]R#[norange]", 12)
    shown = Row(line).text
    assert shown == "L<w2 w3 w4>R"
    assert {name: shown[start:end] for name, start, end in ranges} == {
        "left": "L",
        "right": "R",
        **{f"window|{n}": f"w{n}" for n in (2, 3, 4)},
    }


def test_text_cannot_carry_sequences_to_the_terminal():
    assert Row(markup.draw("a\x1b]0;x\x07\x9b\udcffb\n", 8).line).text == "a]0;xb  "


def test_half_a_wide_character_is_a_space():
    line = (Run("a日本", RED),)
    assert cut(line, 2, 4) == (Run("  ", RED),)
    assert Row(splice(line, 2, (Run("x"),))).text == "a x本"


@pytest.mark.parametrize(
    ("color", "colors", "reduced"),
    [((255, 135, 0), 256, 208), ((18, 18, 19), 256, 233), ((250, 5, 5), 16, 9), (21, 16, 12), (3, 8, 3), (3, 0, None)],
)
def test_colors_are_reduced_to_the_nearest(color, colors, reduced):
    assert reduce_color(color, colors) == reduced


def test_what_says_that_a_terminal_has_true_color():
    entry = {"colors": "0x100"}
    assert features(entry).colors == 256
    assert features(entry, terminal_features=["foot*:RGB"]).colors == 256
    assert features(entry, {"COLORTERM": "truecolor"}, terminal_overrides=["*:RGB@"]).colors == 256
    assert features(entry, {"COLORTERM": "truecolor"}).colors == 1 << 24
    assert features(entry, terminal_overrides=["xterm*:Tc"]).colors == 1 << 24
    assert features(entry, terminal_features=["xterm*:rgb"]).colors == 1 << 24


RUNS = st.builds(
    Run, st.text("ab 日─", min_size=1, max_size=6), st.sampled_from([PLAIN, RED, Style(bg=(1, 2, 3), attrs=Attr.BOLD)])
)
LINES = st.lists(RUNS, max_size=4).map(lambda runs: fit(tuple(runs), 12))


@given(st.lists(LINES, min_size=14, max_size=14), st.lists(st.integers(0, 6), min_size=2, max_size=5), LINES)
def test_a_terminal_shows_each_frame(lines, offsets, last_line):
    painter, screen = Painter(true_color_pen()), make_screen(12, 9, 0)
    for offset in offsets:
        frame = [*lines[offset : offset + 8], last_line]
        screen.feed(painter.paint(frame, 12).encode())
        assert describe([row.runs for row in screen.styled_rows()], None) == describe(frame, None)


def test_only_what_changed_is_sent():
    painter = Painter(true_color_pen())
    lines = [fit((Run(f"line number {n}"),), 40) for n in range(21)]
    painter.paint(lines[:20], 40)
    assert painter.paint(lines[:20], 40) == ""
    scrolled = painter.paint(lines[1:], 40)
    assert scrolled.count("line") == 1
    assert painter.paint([*lines[1:20], fit((Run("line number 20x"),), 40)], 40) == "\x1b[20;15Hx\x1b[K"


OUTPUT = st.sampled_from(["word ", "a long line that wraps", "\r\n", "\r\n" * 3, "\r", "\x1b[A", "\x1b[K", "日本"])


@given(st.lists(st.lists(OUTPUT, max_size=8).map("".join), max_size=8))
def test_inline_output_is_what_the_program_would_have_left(chunks):
    pane, terminal = make_screen(12, 5, 1000), make_screen(12, 5, 1000)
    terminal.feed(b"$ one\r\n$ two\r\n")
    painter = InlinePainter(true_color_pen(), pane, "")
    for chunk in chunks:
        pane.feed(chunk.encode())
        terminal.feed(painter.paint(pane).encode())
    terminal.feed(painter.finish(pane, fresh_line=True).encode())
    assert terminal.text(-1000).rstrip() == f"$ one\n$ two\n{pane.text(-1000)}".rstrip()


def test_inline_output_says_how_much_it_left_out():
    pane, terminal = make_screen(80, 5, 100), make_screen(80, 5, 1000)
    painter = InlinePainter(true_color_pen(), pane, "read them")
    pane.feed(b"".join(b"%d\r\n" % n for n in range(304)))
    terminal.feed(painter.finish(pane, fresh_line=True).encode())
    assert terminal.text(-1000).split("\n")[:2] == ["[200 lines came too fast to show; read them]", "200"]


@given(
    st.lists(
        st.builds(
            TerminalModes,
            *[st.booleans()] * 8,
            st.sampled_from([0, 1000, 1002, 1003]),
            st.booleans(),
            st.booleans(),
            st.integers(0, 6),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_any_modes_are_undone(states):
    screen, before = make_screen(10, 5, 0), TerminalModes()
    for state in states:
        screen.feed(transition(before, state).encode())
        assert (screen.modes.mouse_tracking, screen.modes.alternate_screen) == (state.mouse_tracking, state[0])
        before = state
    screen.feed(undo(before).encode())
    assert (screen.modes._replace(cursor_blink=False), screen.cursor.style) == (Modes(), 0)
