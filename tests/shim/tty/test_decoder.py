import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux.tty.decoder import UNKNOWN, Click, InputDecoder, Paste, Press, Report, Text
from shimux_core.keys import Key, Mod, Mouse, key_name


def decode(*pieces, user_keys=None):
    """Text and pastes are split into bytes, since where they are cut means nothing."""
    decoder = InputDecoder()
    decoder.user_keys = user_keys or {}
    inputs = [found for piece in pieces for found in decoder.feed(piece)] + decoder.expire()
    return [
        part
        for found in inputs
        for part in (
            [(type(found), bytes([byte])) for byte in found.data] if isinstance(found, Text | Paste) else [found]
        )
    ]


def bytewise(data):
    return [data[at : at + 1] for at in range(len(data))]


KEYS = {
    b"\x01": "C-a",
    b"\x00": "C-Space",
    b"\x08": "C-h",
    b"\n": "C-j",
    b"\r": "Enter",
    b"\t": "Tab",
    b"\x1c": "C-\\",
    b"\x7f": "BSpace",
    b"\x1b": "Escape",
    b"\x1bx": "M-x",
    b"\x1b[": "M-[",
    b"\x1bO": "M-O",
    b"\x1bP": "M-P",
    b"\x1b\x1b": "M-Escape",
    b"\x1b\x02": "C-M-b",
    "é".encode(): "é",
    "\x1b日".encode(): "M-日",
    "🙂".encode(): "🙂",
    b"\x1b[A": "Up",
    b"\x1bOA": "Up",
    b"\x1b\x1b[A": "M-Up",
    b"\x1b[1;5C": "C-Right",
    b"\x1b[1;9D": "M-Left",
    b"\x1b[H": "Home",
    b"\x1b[4~": "End",
    b"\x1b[3;2~": "S-DC",
    b"\x1b[5~": "PPage",
    b"\x1bOP": "F1",
    b"\x1b[1;2R": "S-F3",
    b"\x1b[24~": "F12",
    b"\x1b[[E": "F5",
    b"\x1b[2$": "S-IC",
    b"\x1b[7^": "C-Home",
    b"\x1bOd": "C-Left",
    b"\x1b[Z": "BTab",
    b"\x1bOM": "KPEnter",
    b"\x1bOw": "KP7",
    b"\x1b[27;5;13~": "C-Enter",
    b"\x1b[13;2u": "S-Enter",
    b"\x1b[98;5u": "C-b",
    b"\x1b[98;133u": "C-b",
    b"\x1b[27;2;65~": "A",
    b"\x1b[27u": "Escape",
    b"\x1b[9;2u": "BTab",
    b"\x1b[127;3u": "M-BSpace",
}


@pytest.mark.parametrize(("data", "name"), KEYS.items())
def test_keys_whole_and_a_byte_at_a_time(data, name):
    for pieces in ([data], bytewise(data)):
        (press,) = decode(*pieces)
        assert (key_name(press.key), press.data) == (name, data)


@pytest.mark.parametrize(
    ("data", "mouse"),
    [
        (b"\x1b[<0;1;2M", Mouse("press", 1, 0, 1)),
        (b"\x1b[<2;300;200m", Mouse("release", 3, 299, 199)),
        (b"\x1b[<32;5;5M", Mouse("move", 1, 4, 4)),
        (b"\x1b[<35;5;5M", Mouse("move", 0, 4, 4)),
        (b"\x1b[<81;1;1M", Mouse("press", 5, 0, 0, Mod.CTRL)),
        (b"\x1b[<128;1;1M", Mouse("press", 8, 0, 0)),
        (b"\x1b[M \xff!", Mouse("press", 1, 222, 0)),
        (b"\x1b[M#!!", Mouse("release", 0, 0, 0)),
    ],
)
def test_mouse_reports(data, mouse):
    assert decode(data) == decode(*bytewise(data)) == [Click(mouse, data)]


@pytest.mark.parametrize(
    ("data", "kind", "value"),
    [
        (b"\x1b[I", "focus", "in"),
        (b"\x1b[?997;2n", "theme", "light"),
        (b"\x1bP>|foot(1.2)\x1b\\", "version", "foot(1.2)"),
        (b"\x1b[?62;22c", "attributes", "62;22"),
        (b"\x1b]11;rgb:00/11/22\x07", "background", "rgb:00/11/22"),
        (b"\x1b]52;c;aGk=\x1b\\", "clipboard", "aGk="),
    ],
)
def test_reports(data, kind, value):
    assert decode(data) == decode(*bytewise(data)) == [Report(kind, value, data)]


@pytest.mark.parametrize("data", [b"\xff", b"\x80", b"\x1b[99~", b"\x1b[12;40R", b"\x1b[<0;0;0M", b"\x1b[57441u"])
def test_what_is_no_key_keeps_its_bytes(data):
    assert decode(data) == [Press(UNKNOWN, data)]


def test_nothing_inside_a_paste_is_a_key():
    paste = b"\x1b[200~\x02d\x1b[A\x1b[20\xff\x1b[201~"
    expected = [*((Paste, byte) for byte in bytewise(paste)), Press(Key("\r"), b"\r")]
    assert decode(paste + b"\r") == decode(*bytewise(paste + b"\r")) == expected


def test_escape_waits_and_a_cut_sequence_is_told_from_it():
    decoder = InputDecoder()
    assert decoder.feed(b"\x1b") == []
    assert decoder.waiting and decoder.ambiguous
    assert decoder.feed(b"[<0;1") == []
    assert decoder.waiting and not decoder.ambiguous


def test_user_keys_go_first():
    user_keys = {b"\x1b[A": Key("User0"), b"\x1bzz": Key("User1")}
    found = decode(*bytewise(b"\x1b[A\x1bzz\x1bz"), user_keys=user_keys)
    assert [key_name(press.key) for press in found] == ["User0", "User1", "M-z"]


FRAGMENTS = st.sampled_from([*KEYS, b"\x1b[200~", b"\x1b[201~", b"\x1b]52;", b"\x07", b"1", b";", b"<", b"~", b"\xe6"])


@given(st.lists(FRAGMENTS | st.binary(max_size=3), max_size=12).map(b"".join))
def test_any_input_decodes_alike_however_it_is_cut(data):
    assert decode(data) == decode(*bytewise(data))


@given(st.lists(FRAGMENTS | st.binary(max_size=3), max_size=12).map(b"".join))
def test_no_byte_is_lost(data):
    found = decode(data + b"\x1b[201~")
    if not any(isinstance(each, Click) for each in found):
        assert b"".join(each[-1] for each in found) == data + b"\x1b[201~"
