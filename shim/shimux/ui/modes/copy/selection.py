"""A stretch or a rectangle of a page, and its text."""

from dataclasses import dataclass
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

    def in_view(self, top: int, bottom: int, cols: int) -> "Selection":
        """As it is drawn: an end that is below the view counts as the view's last cell."""
        if max(self.start, self.end).row < top or min(self.start, self.end).row > bottom:
            return self
        start, end = (Point(bottom, cols - 1) if end.row > bottom else end for end in (self.start, self.end))
        return Selection(start, end)

    def columns(self, row: int, cols: int, rectangle: bool, vi: bool) -> range:
        """The columns of that row that are shown as selected."""
        first, last = sorted((self.start, self.end))
        if not first.row <= row <= last.row:
            return range(0)
        if rectangle:
            return range(min(first.x, last.x), max(first.x, last.x) + 1)
        # Going forward, tmux shows an end in the first column as selected whatever the keys; going backward, never.
        end = last.x + vi if last.x else int(last == self.end)
        return range(first.x if row == first.row else 0, end if row == last.row else cols)

    def text(self, page: Page, vi: bool) -> str:
        first, last = sorted((self.start, self.end))
        end = min(last.x, page[last.row].length) + vi
        if first.row == last.row:
            return _finish(page, _piece(page, first.row, first.x, end), last.row, end, vi)
        pieces = [_piece(page, first.row, first.x, page.cols)]
        # The whole lines between the two ends are read by blocks, as they may be the whole history.
        for top, bottom in page.blocks(first.row + 1, last.row - 1):
            if first.row < top and bottom < last.row and (text := page.quick_copy(top, bottom)) is not None:
                pieces += [text, "\n"]
            else:
                rows = range(max(top, first.row + 1), min(bottom + 1, last.row))
                pieces.append("".join([_piece(page, row, 0, page.cols) for row in rows]))
        pieces.append(_finish(page, _piece(page, last.row, 0, end), last.row, end, vi))
        return "".join(pieces)

    def rectangle_text(self, page: Page, vi: bool, cursor_x: int) -> str:
        """The rectangle's moving side is where the cursor is."""
        first, last = sorted((self.start, self.end))
        fixed = self.start.x if self.moving == "end" else self.end.x
        left, right = (fixed, cursor_x + vi) if fixed < cursor_x else (cursor_x, fixed + 1)
        text = "".join([_piece(page, row, left, right) for row in range(first.row, last.row + 1)])
        return _finish(page, text, last.row, right, vi)


def _piece(page: Page, number: int, start: int, end: int) -> str:
    """A row's columns from `start` up to `end`, and a newline unless they run on into the next row."""
    if start > end:
        return ""
    row = page[number]
    reach = page.cols if row.reach is None else row.reach
    if not row.wrapped or reach > page.cols:
        return row.between(start, min(end, row.length)) + "\n"
    unwritten = " " * (min(end, reach) - max(start, len(row.cells)))
    return row.between(start, end) + unwritten + "\n" * (end < reach)


def _finish(page: Page, text: str, last_row: int, end: int, vi: bool) -> str:
    # Only vi's cursor can cover the newline. tmux also keeps it where a row wraps early.
    row = page[last_row]
    return text if (vi and end > row.length) or (row.wrapped and end == row.length) else text.removesuffix("\n")
