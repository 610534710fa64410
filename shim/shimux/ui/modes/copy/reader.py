"""The state of reading a page: what is in view, where the cursor is, what is selected and what was searched for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from shimux.ui.modes.copy import walks
from shimux.ui.modes.copy.page import Page, Point
from shimux.ui.modes.copy.search import Match, Search
from shimux.ui.modes.copy.selection import Selection, Unit


@dataclass
class Settings:
    """The options that affect copy mode's movement and search."""

    vi: bool = False
    separators: str = ""
    wrap_search: bool = True


class Jump(NamedTuple):
    """The last jump to a character, kept for `jump-again` and `jump-reverse`."""

    character: str
    forward: bool
    short: bool
    """It stops one cell before the character."""


class Reader:
    """Copy mode's scroll position, cursor, selection and search."""

    def __init__(self, page: Page, x: int = 0, y: int = 0) -> None:
        self.page = page
        self.settings = Settings()
        self.x, self.y = x, y
        """The cursor in the view. `x` may be one past the last column."""
        self.scroll = 0
        """How many rows the view is above the bottom."""
        self.wanted_x = self.wanted_length = 0
        """The column that moving up and down aims for, and the length of the row where that was chosen."""

        self.selection: Selection | None = None
        self.rectangle = False
        self.unit: Unit = "char"
        self.core = (Point(0, 0), Point(0, 0))
        """The word or line that a selection by words or lines began with, and always includes."""
        self.origin = Point(0, 0)
        """Where the cursor was at `select-word` or `select-line`. Before it, the selection grows backwards."""
        self.whole_rows: str | None = None
        """After `select-line` or `select-word`: "down" if the cursor is at the later end, "up" if at the earlier."""

        self.first_cursor = self.cursor
        """Stands in for the mark until one is set."""
        self.mark: Point | None = None
        self.jump: Jump | None = None

        self.search: Search | None = None
        self.search_forward = False
        self.highlighted = False
        self.match_count: tuple[int, bool] | None = (0, False)
        self.search_origin: tuple[int, int, int] | None = None
        """`x`, `y` and `scroll` when an incremental search began."""

    @property
    def top(self) -> int:
        """The page's row at the top of the view."""
        return self.page.history - self.scroll

    @property
    def cursor(self) -> Point:
        return Point(self.top + self.y, self.x)

    @property
    def stance(self) -> tuple[int, ...]:
        """All that decides where a motion leads."""
        return self.x, self.y, self.scroll, self.wanted_x, self.wanted_length

    @property
    def length(self) -> int:
        """Of the cursor's row."""
        return self.page[self.top + self.y].length

    @property
    def in_rectangle(self) -> bool:
        return self.rectangle and self.selection is not None

    def scroll_to(self, scroll: int) -> None:
        self.scroll = max(0, min(scroll, self.page.history))

    def go(self, point: Point) -> None:
        """Moves the cursor, scrolling as little as possible."""
        row = max(0, min(point.row, self.page.last))
        self.y = max(0, min(row - self.top, self.page.rows - 1))
        self.scroll = self.page.history - (row - self.y)
        self.x = point.x

    def leap(self, point: Point) -> None:
        """Moves the cursor; a point out of view comes to lie a quarter of the view above its bottom."""
        rows = self.page.rows
        if not self.top <= point.row < self.top + rows:
            self.scroll_to(self.page.history - (0 if point.row < rows else point.row + rows // 4 - rows))
        self.go(point)

    def resize(self, cols: int, rows: int) -> None:
        """The cursor stays on its text. The selection does not."""
        page = self.page
        if (cols, rows) != (page.cols, page.rows):
            point = page.resize(cols, rows, self.cursor)
            self.scroll_to(page.history - point.row)
            self.go(point)
            self.clear_selection()
            self.search_origin = self.search_origin and (self.x, self.y, self.scroll)

    def replace_page(self, page: Page) -> None:
        """For one of the same size. The view keeps its distance from the bottom."""
        self.page = page
        self.scroll_to(self.scroll)
        self.clear_selection()

    def begin_selection(self) -> None:
        self.selection = Selection(self.cursor, self.cursor)

    def clear_selection(self) -> None:
        self.selection, self.whole_rows, self.unit = None, None, "char"
        self.x = min(self.x, self.length)

    def stretch_selection(self) -> None:
        """Brings the selection's moving end to the cursor, or to the edge of its word or line."""
        selection, point = self.selection, self.cursor
        if selection is None or selection.moving is None:
            return
        if self.unit == "char":
            setattr(selection, selection.moving, point)
            return
        first, last = self.core
        page, separators = self.page, self.settings.separators
        if self.unit == "line" and point.row < self.origin.row:
            selection.start, selection.end = Point(point.row, 0), last
        elif self.unit == "line":
            row = max(point.row, last.row)
            selection.start, selection.end = first, Point(row, page[row].length)
        elif point < min(last, self.origin):
            start = walks.start_of_word(page, point, separators, leave=False)
            selection.start, selection.end = walks.stop_at_tab(page, point, start), last
        else:
            if point.x >= page[point.row].length or not page[point.row].is_blank(point.x + 1):
                point = (walks.last_of_word if self.settings.vi else walks.past_word)(page, point, separators)
            selection.start, selection.end = first, point

    def selected_text(self) -> str:
        """Without a selection, the match under the cursor."""
        if self.selection is None:
            return match.text if (match := self.current_match()) else ""
        if self.rectangle:
            return self.selection.rectangle_text(self.page, self.settings.vi, self.x)
        return self.selection.text(self.page, self.settings.vi)

    def matches_in_view(self) -> list[Match]:
        if not (self.search and self.highlighted):
            return []
        return self.search.within(self.page, self.top, self.top + self.page.rows - 1)

    def current_match(self, or_before: bool = True) -> Match | None:
        """The highlighted match under the cursor, or else the one that ends there."""
        if not (self.search and self.highlighted):
            return None
        cursor = self.cursor
        matches = [match for match in self.search.within(self.page, cursor.row, cursor.row) if match.start <= cursor]
        if matches and (cursor < matches[-1].end or (or_before and cursor == self.after(matches[-1]))):
            return matches[-1]
        return None

    def after(self, match: Match) -> Point:
        end = match.end
        return Point(end.row + 1, 0) if end.x >= self.page.cols and end.row < self.page.last else end
