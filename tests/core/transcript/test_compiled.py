"""The compiled converters give what their Python twins give. SHIMUX_TRANSCRIPTS is the number of random outputs."""

import os
import random

import pytest

from shimux_core.screen.compiled import library_path
from shimux_core.transcript import converters
from shimux_core.transcript.plain import PlainText
from shimux_core.transcript.redrawn import RedrawnText

if not library_path():
    pytest.skip("the C library is not built", allow_module_level=True)

from shimux_core.transcript.compiled import CompiledText

SEEDS = range(int(os.environ.get("SHIMUX_TRANSCRIPTS", "200")))
TEXT = [
    "a",
    "bc",
    "_\b",
    "é\bé",
    "more than sixteen letters at once",
    "some words ",
    " ",
    "      ",
    "\t",
    "日本",
    "é",
    "e\u0301",
    "│",
    "\xa0",
    "👍🏽",
    "👩\u200d💻",
    "🇫🇷",
    "❤️",
]
CONTROLS = [
    *"\r\r\r\n\b\a\v\f\0\x0e\x7f\x85",
    *["\r\n"] * 6,
    *(f"\x1b{end}" for end in [*"DEMc78[]P(", "", "(B", "\\"]),
]
STRINGS = [
    "]8;;link\x1b\\",
    "]0;title\a",
    "]133;D;0;shimux=a\a",
    "]133;D;0\a",
    "]133;S;shimux=a;at=end\a",
    "kname\x1b\\",
]
PARAMETERS = ["", "", "", "0", "1", "2", "3", "9", "2;3", ";7", "1;1", "999999", "1:2", "?25", "?1049", "1 ", "9" * 13]


def random_output(chance):
    def piece():
        kind = chance.random()
        if kind < 0.45:
            return chance.choice(TEXT).encode()
        if kind < 0.68:
            return chance.choice(CONTROLS).encode()
        if kind < 0.7:
            return chance.choice([b"\xff", b"\xe6\x97", *(f"\x1b{string}".encode() for string in STRINGS)])
        return f"\x1b[{chance.choice(PARAMETERS)}{chance.choice(finals)}".encode()

    finals = chance.choice(["AAABKm", "hlm", "CDGKm", "ABCDEFGHJKLPSX@`abdfhmru"])
    return [piece() for _ in range(chance.randrange(40))]


def state(plain, data):
    return plain.feed(data), plain.open_line, plain.pending_bytes, list(plain.patches)


def test_plain_text():
    for seed in SEEDS:
        chance = random.Random(seed)
        cols, column, keep = chance.choice([1, 2, 5, 12, 80]), chance.choice([0, 0, 3]), chance.random() < 0.5
        twins = [kind(cols, column, keep_overwritten=keep) for kind in (PlainText, CompiledText)]
        for _ in range(5):
            data = b"".join(random_output(chance))
            assert state(twins[1], data) == state(twins[0], data), (seed, data)
            if (step := chance.random()) < 0.1:
                twins = [twin.copy() for twin in twins]
            elif step < 0.2:
                for twin in twins:
                    twin.cols = cols + 3
                    twin.forget_open_line()


def test_redrawn_text():
    for seed in SEEDS:
        chance = random.Random(seed)
        cols, rows = chance.choice([1, 2, 5, 12, 80]), chance.choice([1, 3, 24])
        python, compiled = RedrawnText(cols, rows), CompiledText(cols, rows=rows)
        for _ in range(5):
            data = b"".join(random_output(chance))
            assert state(compiled, data) == state(python, data), (seed, data)
        assert compiled.rest() == python.rest(), seed


def test_exact_lines():
    for seed in SEEDS:
        chance = random.Random(seed)
        data, cols = b"".join(random_output(chance)), chance.choice([5, 80])
        assert converters.exact_lines(data, cols) == converters.line_by_line(data, cols), (seed, data)


def test_changes_row():
    for seed in SEEDS:
        data = b"".join(random_output(random.Random(seed))[:6])
        assert CompiledText.changes_row(data) == bool(converters.CHANGES_ROW.search(data)), data


@pytest.mark.parametrize("piece", ["word ", "日é", "ab\b", "a long bar, drawn again and again\r", "ab\x1b[D\x1b[9@"])
def test_a_line_that_never_ends(piece):
    python, compiled, data = PlainText(80), CompiledText(80), piece.encode() * 4000
    for _ in range(6):
        assert state(compiled, data) == state(python, data)


@pytest.mark.parametrize("kind", [PlainText, CompiledText])
class TestFloods:
    def test_repeats_of_a_combining_mark_do_not_multiply(self, kind):
        plain = kind(80)
        plain.feed(("\u0301" + "\x1b[80b" * 3 + "\r").encode())
        assert plain.open_line == "\u0301" * (1 + 3 * 32)

    def test_a_cell_is_cut_between_characters(self, kind):
        assert kind(80).feed(("a" + "\u0301" * 500 + "bc\bd\n").encode()) == "a" + "\u0301" * 31 + "bd\n"

    def test_insertions_do_not_lengthen_a_line_for_ever(self, kind):
        plain = kind(80)
        plain.feed(b"a\r" + b"\x1b[80@" * 1000)
        assert plain.open_line == " " * 32768

    def test_of_a_long_line_only_the_change_is_given_out_again(self, kind):
        plain = kind(80, keep_overwritten=True)
        states = plain.feed(b"." * 3000 + b"10%\b\b\b20%\b\b\b30%\b\b\b40%").split("\r")
        assert states == ["." * 2045 + "10%", "." * 64 + "20%", "." * 64 + "30%", ""]


def test_overwriting_in_a_long_line():
    for seed in SEEDS[::50]:
        chance = random.Random(seed)
        python, compiled = (kind(80, keep_overwritten=True) for kind in (PlainText, CompiledText))
        for _ in range(5):
            data = b"word " * chance.choice([0, 500, 7000]) + b"".join(random_output(chance)).replace(b"\n", b"")
            assert state(compiled, data) == state(python, data), seed
