"""Searching and copying across a long history, where most rows are never read one by one."""

import pytest

from shimux.ui.modes.copy import motions, walks
from shimux.ui.modes.copy.page import Page, Point
from shimux.ui.modes.copy.reader import Reader
from shimux.ui.modes.copy.search import Search
from shimux.ui.modes.copy.selection import Selection
from shimux_core.screen import make_screen

COLS = 10


def page_of(lines):
    screen = make_screen(COLS, 5, 5000)
    screen.feed("\r\n".join(lines).encode())
    return Page(screen)


@pytest.mark.parametrize("row", [0, 510, 511, 512, 1023, 1999])
@pytest.mark.parametrize("pattern", ["needle", "ne+dle +$"])
@pytest.mark.parametrize("forward", [True, False])
def test_a_wrapped_match_is_found_wherever_it_is(row, pattern, forward):
    page = page_of(["hay"] * row + ["日本 a \x1b[31mNeedle\x1b[m"] + ["hay"] * (2000 - row))
    search = Search(pattern, regex=True)
    assert search.find(page, Point(1500, 0), forward, wrap=True).start == Point(row, 7)
    assert search.count(page) == (1, False)


def test_rows_without_a_match_are_not_read():
    page = page_of(["needle"] + ["hay"] * 4900)
    assert [row for row, _ in page.lines(lambda line: "needle" in line, 0, page.last, True) if row >= 512] == []


def test_a_distant_paragraph_is_found():
    lines = ["text"] * 600 + [""] + ["text"] * 2000
    assert walks.paragraph_edge(page_of(lines), 2500, forward=False) == 600
    assert walks.paragraph_edge(page_of(lines), 3, forward=True) == 600
    assert walks.paragraph_edge(page_of(lines), 600, forward=True) == 2600


def test_a_long_selection_is_the_text_that_was_written():
    lines = [["wraps over  three rows here", "", "123456789日本", "exactly 10"][number % 4] for number in range(1001)]
    page = page_of(lines)
    assert (
        Selection(Point(page.last, 4), Point(0, 2)).text(page, vi=False)
        == "\n".join(lines).replace("9日", "9 日")[2:-3]
    )


@pytest.mark.parametrize("rows", [1, 2, 3])
def test_the_cursor_stays_in_the_view_where_tmux_puts_it_below(rows):
    page = page_of(["hay"] * 20 + ["needle"] + ["hay"] * 20)
    reader = Reader(page)
    reader.resize(COLS, rows)
    reader.search = Search("needle", regex=False)
    motions.search(reader, forward=False)
    assert (reader.cursor, reader.y) == (Point(20, 0), rows - 1)
    reader.begin_selection()
    motions.vertical(reader, -1, scroll_only=True)
    reader.stretch_selection()
    motions.other_end(reader)
    assert (reader.cursor, reader.y) == (Point(20, 0), rows - 1)
