"""The text that copy mode moves over, read from a screen only as far as it is looked at.

Rows with their styles are slow to read, and plain text is fast. So whatever has to cross the whole history first asks
the plain text, a block at a time, which rows are worth reading. Every read is a place for `pacing` to pause.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise, starmap
from typing import NamedTuple

from shimux.ui.modes.copy.pacing import pause
from shimux_core.screen.marked_rows import marked_runs
from shimux_core.screen.protocol import DRAWN, Row, Run, Screen
from shimux_core.screen.tmux_widths import marked
from shimux_core.screen.widths import cells, text_width

_CHUNK_ROWS = 128
_KEPT_CHUNKS = 16
_BLOCK_ROWS = 512
_MARK_ROWS = 4096
_REACH_ROWS = 100
"""How far a line is followed for drawing and formats, which cannot pause."""


class Point(NamedTuple):
    """A cell of a page. Row 0 is the oldest row of history. Points compare in reading order."""

    row: int
    x: int


class PageRow:
    """One row of a page, addressable by column."""

    def __init__(self, row: Row, cols: int = 0) -> None:
        self.source, self.runs, self.wrapped, self.text = row, row.runs, row.wrapped, row.text
        self._tabs, self._cells = row.tabs, row.cells[:cols]
        self._outside = dict(enumerate(row.cells[cols:], cols))
        """The cells that narrowing the alternate screen has left beyond its edge."""
        self.reach, self._erased = row.reach, row.erased

    @cached_property
    def cells(self) -> str | list[str]:
        """One item for each column. A wide character or a tab is in its first column, and its others are empty."""
        if self._cells:
            return [cell[1] if cell[:1] == DRAWN else cell for cell in self._cells]
        if not self._tabs:
            return self.shown
        found = list(self.shown)
        for x, width in self._tabs:
            found += [" "] * (x + width - len(found))
            found[x : x + width] = ["\t", *[""] * (width - 1)]
        return found

    @cached_property
    def shown(self) -> str | list[str]:
        """As `cells`, with spaces for tabs."""
        if self._cells:
            blanks = {x for first, width in self._tabs for x in range(first, first + width)}
            return [" " if x in blanks and cell in "\t" else cell for x, cell in enumerate(self.cells)]
        if self.text.isascii():
            return self.text
        return [part for cluster, width in cells(self.text) for part in (cluster, "")[:width]]

    @cached_property
    def length(self) -> int:
        """In columns, without trailing spaces."""
        if self._cells:
            return next((x for x in range(len(self._cells), 0, -1) if not self._is_space(x - 1)), 0)
        written = len(self.shown) - (len(self.text) - len(self.text.rstrip(" ")))
        return max([written, *(x + width for x, width in self._tabs if width > 1)])

    @property
    def written(self) -> int:
        """In columns, with the spaces that the program printed."""
        return len(self._cells) + len(self._outside) or len(self.shown) - self._erased

    def _is_space(self, x: int) -> bool:
        narrow = (x, 1) in self._tabs and self._outside.get(x + 1) != ""
        return self._cells[x] == " " or (self._cells[x] == "\t" and narrow)

    def at(self, x: int) -> str:
        return self.cells[x] if 0 <= x < len(self.cells) else " "

    def end_of_tab(self, x: int) -> int:
        """By the width that a tab in that column was printed with, which editing may have cut. 0 if there is none."""
        return next((x + width for first, width in self._tabs if first == x), 0)

    def is_skipped(self, x: int) -> bool:
        """Whether it is the rest of a wide character or a tab, and editing or rewrapping has not cut off its start."""
        return self._stored(x) == "" and self.as_written(x) != ""

    def _stored(self, x: int) -> str:
        return self._outside.get(x, self.at(x))

    def as_written(self, x: int) -> str:
        """The character that covers that column; for line drawing, the letter that the program sent."""
        column = x
        while x and self._stored(x) == "" and self._stored(x - 1) != " ":
            x -= 1
        # The width of a tab that crosses the edge is known only up to there.
        if 0 < (end := self.end_of_tab(x)) <= column and end not in self._outside:
            return ""
        cell = self._cells[x] if 0 <= x < len(self._cells) else self._stored(x)
        return cell[2] if cell[:1] == DRAWN else cell

    def is_blank(self, x: int) -> bool:
        return x >= len(self.shown) or self.shown[x] == " "

    def between(self, start: int, end: int) -> str:
        return "".join(self.cells[start:end])


class Page:
    """A screen and its history as numbered rows, loaded in chunks on demand."""

    def __init__(self, screen: Screen) -> None:
        """Nobody else may change the screen."""
        self.screen = screen
        self._chunks: dict[int, list[PageRow]] = {}
        self.changed()

    def changed(self) -> None:
        """Call it after feeding or resizing the screen."""
        self.cols, self.rows, self.history = self.screen.cols, self.screen.rows, self.screen.history_size
        self.last = self.history + self.rows - 1
        self._chunks.clear()

    def resize(self, cols: int, rows: int, point: Point) -> Point:
        """Returns where the point's text has gone. One that is past its row's text goes to the end of the line."""
        if cols == self.cols:
            self.screen.resize(cols, rows)
            self.changed()
            return point
        first = self.first_row_of_line(point.row)
        line = sum(self.text(*block).count("\n") + 1 for block in self.blocks(0, first - 1))
        at_end = point.x >= self[point.row].written
        offset = sum(self[row].written for row in range(first, point.row)) + point.x
        self.screen.resize(cols, rows)
        self.changed()
        row = self._start_of(line)
        while row < self.last and self[row].wrapped and (at_end or offset >= self[row].written):
            row, offset = row + 1, offset - self[row].written
        return Point(row, min(self[row].written if at_end else offset, cols))

    def _start_of(self, line: int) -> int:
        """The first row of the line with that number."""
        for row, last in self.blocks(0, self.last):
            if line < (count := self.text(row, last).count("\n") + 1):
                for _ in range(line):
                    row = self.last_row_of_line(row) + 1
                return row
            line -= count
        return self.last

    def text(self, first: int, last: int) -> str:
        """Of those rows, with wrapped ones joined, spaces for tabs, and no trailing spaces."""
        pause()
        return self.screen.text(first - self.history, last - self.history, join=True)

    def quick_copy(self, first: int, last: int) -> str | None:
        """What a selection of those whole lines gives. None if only the rows themselves can tell."""
        text = self.text(first, last)
        if not text.isascii() and text.count("\n") < last - first:
            return None  # A wide character may have wrapped, which leaves a space.
        rows = (first - self.history, last - self.history)
        captured = self.screen.capture(*rows, join=True).decode()
        wraps = text.count("\n") < last - first and self.screen.rules.as_tmux
        if wraps and any(starmap(self._wraps_unevenly, pairwise(self.screen.styled_rows(*rows)))):
            return None
        if " \n" in captured + "\n" and any(row.cells for row in self.screen.styled_rows(*rows)):
            return None  # What erasing has left of a wide character or a tab may follow the spaces, and keeps them.
        copied = "\n".join([line.rstrip(" ") for line in captured.removesuffix("\n").split("\n")])
        # A capture spells line drawing in letters, and a last tab counts only if it is wide.
        return copied if copied.split() == text.split() and "\t\n" not in copied + "\n" else None

    def _wraps_unevenly(self, row: Row, following: Row) -> bool:
        uneven = row.reach is not None or bool(row.cells) or len(row.text) - row.erased < self.cols
        return row.wrapped and (uneven or not following.text.strip(" "))

    def blocks(self, first: int, last: int, backwards: bool = False) -> Iterator[tuple[int, int]]:
        """The first and last rows of runs of whole lines, which together cover those rows."""
        while first <= last:
            if backwards:
                block = self._whole_lines(max(first, last - _BLOCK_ROWS + 1), last)
                last = block[0] - 1
            else:
                block = self._whole_lines(first, min(last, first + _BLOCK_ROWS - 1))
                first = block[1] + 1
            yield block

    def _whole_lines(self, first: int, last: int) -> tuple[int, int]:
        while first > 0 and "\n" not in self.text(first - 1, first):
            first -= 1
        while last < self.last and "\n" not in self.text(last, last + 1):
            last += 1
        return first, last

    def drawable(self, number: int) -> tuple[Run, ...]:
        """That row, with the widths that this screen gives its characters."""
        if not self.screen.rules.as_tmux:
            return marked_runs(self[number].source)
        return tuple([Run(marked(text), style) for text, style in self[number].runs])

    def width_of(self, text: str) -> int:
        return text_width(marked(text) if self.screen.rules.as_tmux else text)

    def fill(self, line: str) -> str:
        """A line of `text`, filled up with spaces to a whole number of rows."""
        width = self.width_of(line)
        return line + " " * (-width % self.cols if width else self.cols)

    def rows_near(self, accepts: Callable[[str], object], first: int, last: int, backwards: bool) -> Iterator[int]:
        """The rows from `first` to `last`, skipping the blocks whose `text` is not accepted."""
        for top, bottom in self.blocks(first, last, backwards):
            if accepts(self.text(top, bottom)):
                rows = range(max(first, top), min(last, bottom) + 1)
                yield from reversed(rows) if backwards else rows

    def empty_row_near(self, row: int, limit: int) -> int:
        """The first on the way from that row to the limit, or else the limit."""
        for top, bottom in self.blocks(min(row, limit), max(row, limit), backwards=limit < row):
            if "\n\n" in f"\n{self.screen.text(top - self.history, bottom - self.history)}\n":
                rows = range(max(top, min(row, limit)), min(bottom, max(row, limit)) + 1)
                for number in reversed(rows) if limit < row else rows:
                    if self[number].length == 0:
                        return number
        return limit

    def prompt_near(self, row: int, forward: bool, output: bool) -> int | None:
        """The next row on which a prompt or, with `output`, a command's output begins."""
        starts = range(row + 1, self.last + 1, _MARK_ROWS) if forward else range(row - 1, -1, -_MARK_ROWS)
        for start in starts:
            pause()
            first = (start if forward else start - _MARK_ROWS + 1) - self.history
            if found := self.screen.prompt_rows(output, first, first + _MARK_ROWS - 1):
                return found[0 if forward else -1] + self.history
        return None

    def __getitem__(self, row: int) -> PageRow:
        if not 0 <= row <= self.last:
            return PageRow(Row())
        number, within = divmod(row, _CHUNK_ROWS)
        if number not in self._chunks:
            pause()
            if len(self._chunks) >= _KEPT_CHUNKS:
                del self._chunks[next(iter(self._chunks))]
            start = number * _CHUNK_ROWS - self.history
            rows = self.screen.styled_rows(start, start + _CHUNK_ROWS - 1)
            self._chunks[number] = [PageRow(row, self.cols) for row in rows]
        return self._chunks[number][within]

    def at(self, point: Point) -> str:
        return self[point.row].at(point.x)

    def first_row_of_line(self, row: int) -> int:
        """A line is a row together with those that it wraps into."""
        while self[row - 1].wrapped:
            row -= 1
        return row

    def last_row_of_line(self, row: int) -> int:
        while row < self.last and self[row].wrapped:
            row += 1
        return row

    def end_of_line(self, row: int) -> Point:
        row = self.last_row_of_line(row)
        return Point(row, self[row].length)

    def filled(self, row: int) -> str:
        """The row's text, with spaces up to the page's width unless it wraps."""
        found = self[row]
        return found.text if found.wrapped else found.text + " " * (self.cols - len(found.shown))

    def lines(
        self, accepts: Callable[[str], object], first: int, last: int, backwards: bool = False
    ) -> Iterator[tuple[int, str]]:
        """The first row and the filled text of the lines that have one of those rows. Unwanted ones may be left out."""
        seen = range(0)
        for row in self.rows_near(accepts, first, last, backwards):
            if row not in seen:
                seen = range(self.first_row_of_line(row), self.last_row_of_line(row) + 1)
                yield seen[0], "".join(map(self.filled, seen))

    def lines_in_view(self, first: int, last: int) -> Iterator[tuple[int, str]]:
        """As `lines`, but all of them, and cut short if they go on far beyond those rows."""
        row = first
        while self[row - 1].wrapped and row > first - _REACH_ROWS:
            row -= 1
        while row <= last:
            start = row
            while self[row].wrapped and row < min(self.last, last + _REACH_ROWS):
                row += 1
            row += 1
            yield start, "".join(map(self.filled, range(start, row)))

    def word_at(self, point: Point, separators: str) -> str:
        """The word under the point or, on a separator, the one that follows it directly."""

        def is_break(at: Point) -> bool:
            cell = self.at(at)
            return cell != "" and cell in separators + " \t"

        near = range(point.row - _REACH_ROWS, point.row + _REACH_ROWS)
        while not is_break(point):
            if point.x == 0 and not (self[point.row - 1].wrapped and point.row - 1 in near):
                break
            point = Point(point.row, point.x - 1) if point.x else Point(point.row - 1, self[point.row - 1].length - 1)
        word, skip = "", is_break(point)
        while True:
            if not skip:
                if is_break(point):
                    return word
                word += self.at(point)
            skip, row = False, self[point.row]
            if point.x < row.length - 1:
                point = Point(point.row, point.x + 1)
            elif row.wrapped and point.x == row.length - 1 and point.row in near:
                point = Point(point.row + 1, 0)
            else:
                return word

    def link_at(self, point: Point) -> str:
        x = point.x
        for run in self[point.row].runs:
            x -= self.width_of(run.text)
            if x < 0:
                return run.style.link
        return ""
