"""Output that is converted in bulk gives what it gives a byte at a time, at no call for each sequence."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux_core.transcript.places import bytes_up_to
from shimux_core.transcript.plain import PlainText
from shimux_core.transcript.redrawn import RedrawnText

WORDS = [b"a", b"bc", b"de f", "日".encode(), b"\x1b[K", b"\x1b[1m", b"\x1b[?25l", b"\x1b]8;;link\x1b\\"]
FRAMES = [*WORDS, *[b"\r"] * 5, b"\r\n", b"\x1b[G", b"\b", b"\x1b[A"]
ROWS = [*WORDS, b"\r\n", *(b"\x1b[%d;%dH" % (row, column) for row in (1, 2, 3) for column in (1, 3, 30))]
OUTPUT = st.one_of(st.lists(st.sampled_from(pieces), max_size=30) for pieces in (FRAMES, ROWS)).map(b"".join)


def text_of(plain, *chunks):
    return "".join(plain.feed(chunk) for chunk in chunks) + plain.rest()


@given(OUTPUT, st.sampled_from([lambda: PlainText(80), lambda: RedrawnText(80, 4)]))
def test_the_text_does_not_depend_on_the_cuts(data, make):
    assert text_of(make(), data) == text_of(make(), *[bytes([byte]) for byte in data])


def test_blanks_at_a_lines_end_survive_a_cut_inside_its_newline():
    assert text_of(PlainText(80), b"a  \r", b"\n") == "a  \n"


def test_every_frame_of_a_progress_bar_is_kept_on_request():
    frames = [f"{percent}%" for percent in range(101)]
    assert text_of(PlainText(80, keep_overwritten=True), "\r".join([*frames, ""]).encode()).split("\r") == frames


@given(OUTPUT, OUTPUT)
def test_a_place_in_the_text_is_found_in_the_bytes(before, after):
    head = before + b"\r\nsome \x1b[1mneedle"
    data = head + b"\x1b[m here\r\n" + after
    text = text_of(PlainText(80, keep_overwritten=True), data)
    unwanted = len(text.partition("needle")[2])
    assert bytes_up_to(PlainText(80, keep_overwritten=True), data, unwanted, with_open_line=True) == len(head)


@pytest.mark.parametrize(
    "piece",
    [
        "a.c:1: \x1b[01;31m\x1b[Kerror\x1b[m\x1b[K\r\n",
        "\x1b]8;;file:///a\x07a\x1b]8;;\x07\r\n",
        "\x1b[?25l\x1b(0q\x1b(B\x1b[6n\x1b[?25h\r\n",
        "\r 50%|████    |",
        "\x1b[2K\x1b[1G⠋ working",
        "\x1b[1;5Hone\x1b[K\x1b[2;9Htwo\x1b[K",
    ],
)
def test_no_python_call_is_made_for_each_sequence(piece):
    def calls(times):
        events = []
        plain, data = RedrawnText(80, 24), piece.encode() * times
        sys.setprofile(lambda _, event, __: events.append(event))
        try:
            plain.feed(data)
        finally:
            sys.setprofile(None)
        return events.count("call")

    calls(50)
    assert calls(500) < calls(50) + 10
