"""The text that copy mode moves over, read from a screen only as far as it is looked at.

Rows with their styles are slow to read, and plain text is fast. So whatever has to cross the whole history first asks
the plain text which chunks of rows are worth reading.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from shimux_core.screen.protocol import Row, Screen
from shimux_core.screen.widths import cells, text_width

_CHUNK_ROWS = 512
_KEPT_CHUNKS = 16
_NEAR_CHUNKS = 2
"""So many are just read, which spares the view and a near match from reading all the plain text."""


class Point(NamedTuple):
    """A cell of a page. Row 0 is the oldest row of history. Points compare in reading order."""

    row: int
    x: int


class PageRow:
    """One row of a page, addressable by column."""

    def __init__(self, row: Row) -> None:
        self.runs, self.wrapped, self.text = row.runs, row.wrapped, row.text

    @cached_property
    def cells(self) -> str | list[str]:
        """One item for each column. The right half of a wide character is the empty string."""
        if self.text.isascii():
            return self.text
        return [part for cluster, width in cells(self.text) for part in (cluster, "")[:width]]

    @cached_property
    def length(self) -> int:
        """In columns, without trailing spaces."""
        return len(self.cells) - (len(self.text) - len(self.text.rstrip(" ")))

    def at(self, x: int) -> str:
        return self.cells[x] if 0 <= x < len(self.cells) else " "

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
        self._outline: tuple[list[str], list[int]] | None = None

    def resize(self, cols: int, rows: int, point: Point) -> Point:
        """Returns where the point's text has gone."""
        first = self.first_row_of_line(point.row)
        line, offset = self._line_number(first), (point.row - first) * self.cols + point.x
        self.screen.resize(cols, rows)
        self.changed()
        first = min(bisect_left(range(self.last + 1), line, key=self._line_number), self.last)
        row = min(first + offset // cols, self.last_row_of_line(first))
        return Point(row, min(offset - (row - first) * cols, cols))

    def _line_number(self, row: int) -> int:
        return self.text(0, row).count("\n")

    def text(self, first: int, last: int) -> str:
        """Of those rows, with wrapped ones joined and without trailing spaces."""
        return self.screen.text(first - self.history, last - self.history, join=True)

    def _outlined(self) -> tuple[list[str], list[int]]:
        """Every line, and for each chunk and the end the number of the line that it begins in."""
        if self._outline is None:
            ends = (self.text(top, top + _CHUNK_ROWS).count("\n") for top in range(0, self.last + 1, _CHUNK_ROWS))
            self._outline = (self.text(0, self.last).split("\n"), [0, *accumulate(ends)])
        return self._outline

    def plain_lines(self) -> Iterator[str]:
        """Every line, filled up with spaces to a whole number of rows."""
        return map(self._fill, self._outlined()[0])

    def _fill(self, line: str) -> str:
        width = len(line) if line.isascii() else text_width(line)
        return line + " " * (-width % self.cols if width else self.cols)

    def rows_near(self, accepts: Callable[[str], object], first: int, last: int, backwards: bool) -> Iterator[int]:
        """The rows from `first` to `last`, skipping chunks in which `accepts` rejects all the `plain_lines`."""
        numbers = range(first // _CHUNK_ROWS, last // _CHUNK_ROWS + 1)
        for position, number in enumerate(reversed(numbers) if backwards else numbers):
            if position >= _NEAR_CHUNKS:
                lines, starts = self._outlined()
                if not any(map(accepts, map(self._fill, lines[starts[number] : starts[number + 1] + 1]))):
                    continue
            rows = range(max(first, number * _CHUNK_ROWS), min(last + 1, (number + 1) * _CHUNK_ROWS))
            yield from reversed(rows) if backwards else rows

    def __getitem__(self, row: int) -> PageRow:
        if not 0 <= row <= self.last:
            return PageRow(Row())
        number, within = divmod(row, _CHUNK_ROWS)
        if number not in self._chunks:
            if len(self._chunks) >= _KEPT_CHUNKS:
                del self._chunks[next(iter(self._chunks))]
            start = number * _CHUNK_ROWS - self.history
            self._chunks[number] = list(map(PageRow, self.screen.styled_rows(start, start + _CHUNK_ROWS - 1)))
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
        return found.text if found.wrapped else found.text + " " * (self.cols - len(found.cells))

    def lines(
        self, accepts: Callable[[str], object], first: int, last: int, backwards: bool = False
    ) -> Iterator[tuple[int, str]]:
        """The first row and the filled text of the lines that have one of those rows. Unwanted ones may be left out."""
        seen = range(0)
        for row in self.rows_near(accepts, first, last, backwards):
            if row not in seen:
                seen = range(self.first_row_of_line(row), self.last_row_of_line(row) + 1)
                yield seen[0], "".join(map(self.filled, seen))

    def word_at(self, point: Point, separators: str) -> str:
        """The word under the point or, on a separator, the one that follows it directly."""

        def is_break(at: Point) -> bool:
            cell = self.at(at)
            return cell != "" and cell in separators + " \t"

        while not is_break(point):
            if point.x == 0 and not self[point.row - 1].wrapped:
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
            elif row.wrapped and point.x < self.cols:
                point = Point(point.row + 1, 0)
            else:
                return word

    def link_at(self, point: Point) -> str:
        x = point.x
        for run in self[point.row].runs:
            x -= sum(width for _, width in cells(run.text))
            if x < 0:
                return run.style.link
        return ""
