"""Names and encodings. tests/conformance/cases/key_encodings.sh compares tmux's own with the real thing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux_core.keys import (
    Key,
    Mod,
    Mouse,
    key_name,
    parse_key,
    parse_native_key,
)
from shimux_core.keys.encoding import encode_key
from shimux_core.keys.mouse import encode_mouse
from shimux_core.keys.paste import encode_paste
from shimux_core.screen import make_screen

NAMED = ["Up", "Home", "IC", "NPage", "BTab", "BSpace", "F1", "F12", "KP+", "KPEnter", "User7", "WheelUpPane"]
characters = st.characters(exclude_categories=["Cs"], exclude_characters="\x7f")
keys = st.builds(Key, st.sampled_from(NAMED) | characters, st.integers(0, 7).map(Mod))
name_parts = st.sampled_from(
    ["C-", "m-", "S-", "^", "0x", "-", "+", "ctrl+", "User", "9", "F", "Up", "é", "\udcff", "ß"]
)
MODES = ["", "\x1b[?1h\x1b=", "\x1b[>4;1m", "\x1b[>4;2m", "\x1b[>1u", "\x1b[>31u"]


def screen_in(modes=""):
    screen = make_screen(10, 2, 0)
    screen.feed(modes.encode())
    return screen


@given(keys)
def test_a_printed_name_is_read_back(key):
    assert parse_key(key_name(key)) == key


@given(st.lists(name_parts | st.text(max_size=2), max_size=5).map("".join), st.sampled_from(MODES))
def test_any_word_is_a_key_or_is_not(name, modes):
    for key in filter(None, (parse_key(name), parse_native_key(name), parse_native_key(name, any_case=True))):
        assert key_name(key)
        assert isinstance(encode_key(key, screen_in(modes)), bytes | None)


@given(characters.filter(str.isprintable), st.sampled_from(MODES[:5]))
def test_a_plain_character_is_itself(character, modes):
    assert encode_key(Key(character), screen_in(modes)) == character.encode()


@pytest.mark.parametrize(
    ("name", "tmux_name"),
    [
        ("ctrl+c", "C-c"),
        ("Ctrl-C", "C-c"),
        ("C-c", "C-c"),
        ("alt+enter", "M-Enter"),
        ("ctrl+shift+up", "C-S-Up"),
        ("shift+tab", "BTab"),
        ("shift+a", "A"),
        ("ctrl++", "C-+"),
        ("PageUp", "PPage"),
        ("Esc", "Escape"),
        ("Backspace", "BSpace"),
        ("F5", "F5"),
    ],
)
def test_native_names(name, tmux_name):
    assert key_name(parse_native_key(name)) == tmux_name


@pytest.mark.parametrize("word", ["up", "enter", "a", "^c", "0x41", "ctrl+", "C-nope", "Any", "MouseDown1Pane", ""])
def test_what_send_types_as_text(word):
    assert parse_native_key(word) is None


def test_press_takes_any_case_and_single_characters():
    assert [key_name(parse_native_key(name, any_case=True)) for name in ("up", "ESC", "Q", "^c")] == [
        *("Up", "Escape", "Q", "C-c")
    ]


@pytest.mark.parametrize(
    ("modes", "name", "sent"),
    [
        ("", "Home", "\x1b[H"),
        ("\x1b[?1h", "End", "\x1bOF"),
        ("\x1b[?1h", "Up", "\x1bOA"),
        ("", "KPEnter", "\r"),
        ("\x1b[>1u", "Escape", "\x1b[27u"),
        ("\x1b[>1u", "Enter", "\r"),
        ("\x1b[>1u", "BSpace", "\x7f"),
        ("\x1b[>1u", "S-Enter", "\x1b[13;2u"),
        ("\x1b[>1u", "C-c", "\x1b[99;5u"),
        ("\x1b[>1u", "M-A", "\x1b[97;4u"),
        ("\x1b[>1u", "BTab", "\x1b[9;2u"),
        ("\x1b[>1u", "F3", "\x1b[13~"),
        ("\x1b[>8u", "Enter", "\x1b[13u"),
        ("\x1b[>24u", "A", "\x1b[97;2;65u"),
        ("\x1b[>1u\x1b[<u", "C-c", "\x03"),
    ],
)
def test_keys_for_native_sessions(modes, name, sent):
    assert encode_key(parse_key(name), screen_in(modes), xterm=True) == sent.encode()


def test_tmuxs_options():
    assert encode_key(parse_key("C-c"), screen_in("\x1b[>1u\x1b[>4;2m"), extended_keys="off") == b"\x03"
    assert encode_key(parse_key("BSpace"), screen_in(), backspace=b"\b") == b"\b"


@pytest.mark.parametrize(
    ("modes", "mouse", "sent"),
    [
        ("1006", Mouse("press", 1, 0, 0), b""),
        ("1000", Mouse("press", 1, 0, 1), b'\x1b[M !"'),
        ("1000", Mouse("release", 3, 0, 0), b"\x1b[M#!!"),
        ("1000", Mouse("press", 1, 500, 0), b"\x1b[M \xff!"),
        ("1000;1005", Mouse("press", 1, 200, 0), "\x1b[M é!".encode()),
        ("1000;1006", Mouse("release", 3, 500, 0), b"\x1b[<2;501;1m"),
        ("1000;1006", Mouse("press", 5, 0, 0, Mod.CTRL), b"\x1b[<81;1;1M"),
        ("1000;1006", Mouse("press", 8, 0, 0), b"\x1b[<128;1;1M"),
        ("1000;1006", Mouse("move", 1, 0, 0), b""),
        ("1002;1006", Mouse("move", 1, 0, 0), b"\x1b[<32;1;1M"),
        ("1002;1006", Mouse("move", 0, 0, 0), b""),
        ("1003;1006", Mouse("move", 0, 0, 0), b"\x1b[<35;1;1M"),
    ],
)
def test_mouse_reports(modes, mouse, sent):
    assert encode_mouse(mouse, screen_in(f"\x1b[?{modes}h")) == sent


def test_paste():
    assert encode_paste(b"a\n", screen_in()) == b"a\n"
    assert encode_paste(b"a\n", screen_in("\x1b[?2004h")) == b"\x1b[200~a\n\x1b[201~"
