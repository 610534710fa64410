import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux_core.transcript.plain import PlainText


def render(*chunks, cols=20, **options):
    plain = PlainText(cols, **options)
    return "".join(plain.feed(chunk) for chunk in chunks) + plain.open_line


CASES = {
    "lines": (b"one\r\ntwo\r\n", "one\ntwo\n"),
    "colour": (b"\x1b[1;31mred\x1b[0m \x1b[38:2::1:2:3mrgb\x1b[m\x1b[K\r\n", "red rgb\n"),
    "a wrapped line is one line": (b"x" * 50 + b"\r\n", "x" * 50 + "\n"),
    "progress bar": (b"  1%\r 50%\r100%\r\ndone\r\n", "100%\ndone\n"),
    "shorter redraw with erase": (b"downloading\r\x1b[Kok\r\n", "ok\n"),
    "shorter redraw without": (b"abcdef\rXY\r\n", "XYcdef\n"),
    "backspace": (b"cat\b\b\bdog\r\n", "dog\n"),
    "rubbed out": (b"lss\b \b\r\n", "ls\n"),
    "doubled return": (b"a\r\r\nb", "a\nb"),
    "tabs stay": (b"a\tb\r\n", "a\tb\n"),
    "title": (b"\x1b]0;title\x07a\x1b]8;;http://x\x1b\\b\x1b]8;;\x1b\\", "ab"),
    "device string": (b"a\x1bPq#0;2\x1b\\b\x1b(B", "ab"),
    "an unended string stops at the line's end": (b"a\x1b]junk\r\nafter", "a\nafter"),
    "invalid bytes": (b"a\xff\xfeb\r\n", "a\ufffd\ufffdb\n"),
    "emoji": ("❤️ 👨‍👩‍👧 end\r\n".encode(), "❤️ 👨‍👩‍👧 end\n"),
    "wide characters take two cells": ("日本語\rab\r\n".encode(), "ab本語\n"),
    "readline's wrap": (b"x" * 20 + b" \ryz\r\n", "x" * 20 + "yz\n"),
    "a full row is redrawn": (b"a" * 20 + b"\r" + b"b" * 20 + b"\r\n", "b" * 20 + "\n"),
    "insert and delete": (b"ac\b\x1b[@b\x1b[3D\x1b[P\r\n", "bc\n"),
    "cursor addressing": (b"\x1b[1;1Hone\x1b[1;6Htwo\x1b[3;1Hthree", "one  two\nthree"),
    "a shell's way to a fresh row": (b"abc%" + b" " * 19 + b"\r \r$ ", "abc%\n$ "),
    "the end of a command ends its line": (b"abc\x1b]133;D;0;shimux=ab.1\x07$ ", "abc\n$ "),
}


@pytest.mark.parametrize(("output", "text"), CASES.values(), ids=CASES)
def test_whole_and_byte_by_byte(output, text):
    assert render(output) == text
    assert render(*[bytes([byte]) for byte in output]) == text


def test_overwritten_text_is_kept_on_request():
    assert render(b"10%\r20%\r30%\r\n", keep_overwritten=True) == "10%\r20%\r30%\n"


def test_bold_and_underlined_letters_of_a_manual_are_not_overwritten_text():
    assert render("N\bNé\bé _\bf_\bi 1\b2\r\n".encode(), keep_overwritten=True) == "Né fi 1\rNé fi 2\n"


def test_an_endless_line_is_given_out_as_it_grows():
    plain = PlainText(80)
    given_out = "".join(plain.feed(b"abcdefgh" * 1000) for _ in range(50))
    assert len(plain.open_line) < 50_000
    assert given_out + plain.open_line == "abcdefgh" * 50_000


def test_held_counts_an_incomplete_end():
    plain = PlainText(80)
    plain.feed(b"ab\xe6\x97")
    assert plain.pending_bytes == 2
    plain.feed(b"\xa5\x1b]52;c;" + b"A" * 1000)
    plain.feed(b"A" * 1000)
    assert (plain.pending_bytes, plain.open_line) == (2007, "ab日")


PIECES = [
    b"\x1b",
    b"[",
    b"]",
    b"\r",
    b"\n",
    b"\b",
    b"\t",
    b"\a",
    b"9",
    b"0",
    b";",
    b"?",
    b" ",
    b"\xe6\x97\xa5",
    b"\xff",
]
PIECES += [b"\x1b[" + count + bytes([final]) for final in b"ABCDEFGHJKPX@bdm" for count in (b"", b"2", b"99999999")]


@given(st.lists(st.sampled_from(PIECES), max_size=60), st.integers(1, 9), st.booleans())
def test_no_output_hides_the_next_line_or_leaks_a_control(pieces, cols, keep):
    text = render(*pieces, b"\r\n\r\nafter\r\n", cols=cols, keep_overwritten=keep)
    assert text.endswith("after\n")
    assert not set(text) & set("\x1b\b\a")
