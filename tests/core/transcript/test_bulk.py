"""Output that is converted in bulk gives what it gives a byte at a time."""

from hypothesis import given
from hypothesis import strategies as st

from shimux_core.transcript.converters import plain_text, redrawn_text
from shimux_core.transcript.places import bytes_up_to

WORDS = [b"a", b"bc", b"de f", "日".encode(), b"\x1b[K", b"\x1b[1m", b"\x1b[?25l", b"\x1b]8;;link\x1b\\"]
FRAMES = [*WORDS, *[b"\r"] * 5, b"\r\n", b"\x1b[G", b"\b", b"\x1b[A"]
ROWS = [*WORDS, b"\r\n", *(b"\x1b[%d;%dH" % (row, column) for row in (1, 2, 3) for column in (1, 3, 30))]
OUTPUT = st.one_of(st.lists(st.sampled_from(pieces), max_size=30) for pieces in (FRAMES, ROWS)).map(b"".join)


def text_of(plain, *chunks):
    return "".join(plain.feed(chunk) for chunk in chunks) + plain.rest()


@given(OUTPUT, st.sampled_from([lambda: plain_text(80), lambda: redrawn_text(80, 4)]))
def test_the_text_does_not_depend_on_the_cuts(data, make):
    assert text_of(make(), data) == text_of(make(), *[bytes([byte]) for byte in data])


def test_blanks_at_a_lines_end_survive_a_cut_inside_its_newline():
    assert text_of(plain_text(80), b"a  \r", b"\n") == "a  \n"


def test_every_frame_of_a_progress_bar_is_kept_on_request():
    frames = [f"{percent}%" for percent in range(101)]
    assert text_of(plain_text(80, keep_overwritten=True), "\r".join([*frames, ""]).encode()).split("\r") == frames


@given(OUTPUT, OUTPUT)
def test_a_place_in_the_text_is_found_in_the_bytes(before, after):
    head = before + b"\r\nsome \x1b[1mneedle"
    data = head + b"\x1b[m here\r\n" + after
    text = text_of(plain_text(80, keep_overwritten=True), data)
    unwanted = len(text.partition("needle")[2])
    assert bytes_up_to(plain_text(80, keep_overwritten=True), data, unwanted, with_open_line=True) == len(head)
