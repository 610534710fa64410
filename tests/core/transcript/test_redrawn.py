import random

import pytest

from shimux_core.screen import make_screen
from shimux_core.transcript.plain import PlainText
from shimux_core.transcript.redrawn import RedrawnText

COLS, ROWS = 20, 12


def whole(output, step=7, plain=None):
    plain, data = plain or RedrawnText(COLS, ROWS), output.replace("\n", "\r\n").encode()
    return "".join([plain.feed(data[at : at + step]) for at in range(0, len(data), step)]) + plain.rest()


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ("log\na 0%\nb 0%\r\x1b[2K\x1b[1A\x1b[2Knote\na 9%\nb 9%\n", "log\nnote\na 9%\nb 9%\n"),
        ("a wait\nb wait\n\x1b[2A\x1b[2K\ra done\r\x1b[2Bend\n", "a done\nb wait\nend\n"),
        ("keep\none\ntwo\n\x1b[2A\x1b[Jdone\n", "keep\ndone\n"),
        ("keep\n" + "x" * 30 + "\n\x1b[2A\x1b[J" + "y" * 30 + "\n", "keep\n" + "y" * 30 + "\n"),
        ("a\nb\nc\n\x1b[3AA", "A\nb\nc\n"),
    ],
)
def test_rows_leave_their_last_state(output, text):
    assert whole(output) == whole(output, 1000) == text


@pytest.mark.parametrize(
    "jump", ["\x1b[H\x1b[2J", "\x1b7\x1b[12;1Hbar\x1b8", "\x1b[u", "\x1b[2L", "\n" * ROWS + "\x1b[13A"]
)
def test_nothing_is_lost_where_the_row_is_not_known(jump):
    output = f"a\nb\n{jump}\x1b[A\x1b[2Kc\n"
    assert whole(output) == whole(output, plain=PlainText(COLS))


@pytest.mark.parametrize("seed", range(20))
def test_it_agrees_with_the_screen(seed):
    chance, output, row, last = random.Random(seed), "", 0, 0
    for number in range(60):
        up, down = min(row, ROWS - 1 - (last - row)), last - row
        move = chance.randint(-up, down)
        output += f"\x1b[{abs(move)}{'A' if move < 0 else 'B'}" * bool(move)
        output += chance.choice(["\r", "\r\x1b[K", "\r\x1b[J", "\x1b[2K\r"]) + f"{number}" * chance.randint(0, 9)
        last = max(last, row := row + move)
        if "\x1b[J" in output[-24:]:
            output, last = output + "\x1b[J", row
        if chance.random() < 0.7:
            output, last = output + "\n", max(last, row := row + 1)
    screen = make_screen(COLS, 100, 0)
    screen.feed(output.replace("\n", "\r\n").encode())
    assert whole(output).split() == screen.text().split()
