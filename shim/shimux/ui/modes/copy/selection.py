"""A stretch or a rectangle of a page, and its text."""

from dataclasses import dataclass
from itertools import chain
from typing import Literal

from shimux.ui.modes.copy.page import Page, Point

Unit = Literal["char", "word", "line"]


@dataclass
class Selection:
    """The selected text's ends. With vi keys both ends belong to it; with emacs keys the later one does not."""

    start: Point
    end: Point
    moving: Literal["start", "end"] | None = "end"
    """The end that follows the cursor."""

    def columns(self, row: int, cols: int, rectangle: bool, vi: bool) -> range:
        """The columns of that row that are shown as selected."""
        first, last = sorted((self.start, self.end))
        if not first.row <= row <= last.row:
            return range(0)
        if rectangle:
            return range(min(first.x, last.x), max(first.x, last.x) + 1)
        # Going forward, tmux shows an end in the first column as selected whatever the keys.
        end = max(last.x + vi, last == self.end)
        return range(first.x if row == first.row else 0, end if row == last.row else cols)

    def text(self, page: Page, vi: bool) -> str:
        first, last = sorted((self.start, self.end))
        end = min(last.x, page[last.row].length) + vi
        # The whole lines between the two ends are read in one go, as they may be the whole history.
        middle = range(page.last_row_of_line(first.row) + 1, page.first_row_of_line(last.row))
        rows = chain(range(first.row, middle.start), range(middle.stop, last.row + 1))
        spans = [[row, 0, page.cols] for row in (rows if middle else range(first.row, last.row + 1))]
        spans[0][1], spans[-1][2] = first.x, end
        if not middle:
            return _gather(page, spans, vi)
        head, tail = spans[: middle.start - first.row], spans[middle.start - first.row :]
        return _pieces(page, head) + page.text(middle[0], middle[-1]) + "\n" + _gather(page, tail, vi)

    def rectangle_text(self, page: Page, vi: bool, cursor_x: int) -> str:
        """The rectangle's moving side is where the cursor is."""
        first, last = sorted((self.start, self.end))
        fixed = self.start.x if self.moving == "end" else self.end.x
        left, right = (fixed, cursor_x + vi) if fixed < cursor_x else (cursor_x, fixed + 1)
        return _gather(page, [[row, left, right] for row in range(first.row, last.row + 1)], vi)


def _pieces(page: Page, spans: list[list[int]]) -> str:
    """A span is a row, its first column and the column after its last."""
    pieces = []
    for number, start, end in spans:
        if start <= end:
            row = page[number]
            length = page.cols if row.wrapped else row.length
            pieces.append(row.between(start, min(end, length)))
            if not row.wrapped or end < length:
                pieces.append("\n")
    return "".join(pieces)


def _gather(page: Page, spans: list[list[int]], vi: bool) -> str:
    text = _pieces(page, spans)
    number, _, end = spans[-1]
    # Only vi's cursor can cover the newline.
    return text if vi and end > page[number].length else text.removesuffix("\n")
