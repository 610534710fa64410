"""Finding text in a page.

A match lies within one line, which may wrap over rows. As in tmux, a line is filled up with spaces to the page's width,
and a pattern without capitals matches in any case.
"""

from __future__ import annotations

import re
import time
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from shimux.tmux_lang.patterns import compile_regex
from shimux.ui.modes.copy.pacing import pause
from shimux.ui.modes.copy.page import Page, Point

_COUNT_SECONDS = 0.2
"""For counting all matches, as in tmux."""
_LINE_SECONDS = 0.08
"""For one regular expression on one line, or on all those in view. After that the search has timed out."""

_REGEX_SPECIALS = frozenset("^$*+()?[].\\")


class Match(NamedTuple):
    """One match of a search."""

    start: Point
    end: Point
    """Just after its last cell, which may be one column past the page's edge."""
    text: str


class Search:
    """One search pattern, applied to a page."""

    def __init__(self, text: str, regex: bool) -> None:
        self.text, self.regex = text, regex
        self.timed_out = False
        any_case = text == text.lower()
        is_regex = regex and not _REGEX_SPECIALS.isdisjoint(text)
        self._regex = compile_regex(text, any_case) if is_regex else None
        self._literal = None if is_regex else re.compile(re.escape(text), re.IGNORECASE if any_case else 0)
        self._needs_no_filling = not is_regex and not text.endswith(" ")

    def find(self, page: Page, origin: Point, forward: bool, wrap: bool) -> Match | None:
        """The first match that starts at or after the point, or the last that starts at or before it."""
        self.timed_out = False
        first, last = page.first_row_of_line(origin.row), page.last_row_of_line(origin.row)
        try:
            if forward:
                found = next(self._matches(page, first, page.last, origin), None)
                return found or (next(self._matches(page, 0, last), None) if wrap else None)
            found = self._last(page, 0, last, origin)
            return found or (self._last(page, first, page.last, Point(page.last, page.cols)) if wrap else None)
        except TimeoutError:
            self.timed_out = True
            return None

    def count(self, page: Page) -> tuple[int, bool]:
        """How many matches there are, and whether the time ran out before all were counted."""
        total, deadline = 0, time.thread_time() + _COUNT_SECONDS
        try:
            for block in page.blocks(0, page.last):
                if time.thread_time() > deadline:
                    return total, True
                total += self._count_in(page, page.text(*block))
        except TimeoutError:
            return total, True
        return total, False

    def within(self, page: Page, first: int, last: int) -> list[Match]:
        """The matches in all lines that touch those rows."""
        matches: list[Match] = []
        deadline = time.thread_time() + _LINE_SECONDS
        try:
            for row, line in () if self.timed_out else page.lines_in_view(first, last):
                if time.thread_time() > deadline:
                    break
                matches += self._located(page, row, line, 0)
        except TimeoutError:
            self.timed_out = True
        return matches

    def _count_in(self, page: Page, text: str) -> int:
        if self._literal and self._needs_no_filling:
            return len(self._literal.findall(text))
        return sum(len(self._spans(page.fill(line))) for line in text.split("\n"))

    def _last(self, page: Page, first: int, last: int, limit: Point) -> Match | None:
        for row, line in page.lines(partial(self._count_in, page), first, last, backwards=True):
            if found := [match for match in self._located(page, row, line, 0, True) if match.start <= limit]:
                return found[-1]
        return None

    def _matches(self, page: Page, first: int, last: int, origin: Point | None = None) -> Iterator[Match]:
        for row, line in page.lines(partial(self._count_in, page), first, last):
            skipped = 0
            if origin and row <= origin.row:
                shown = page[origin.row].shown
                skipped = sum(len(page.filled(number)) for number in range(row, origin.row))
                skipped += len("".join(shown[: origin.x])) + max(0, origin.x - len(shown))
            yield from self._located(page, row, line, skipped)

    def _located(self, page: Page, row: int, line: str, skipped: int, overlapping: bool = False) -> list[Match]:
        spans = self._spans(line, skipped, overlapping)
        if not spans:
            return []
        starts = [0]
        while (following := starts[-1] + len(page.filled(row + len(starts) - 1))) < len(line):
            starts.append(following)

        def point(offset: int, is_end: bool) -> Point:
            index = bisect_right(starts, offset - is_end) - 1
            return Point(row + index, page.width_of(line[starts[index] : offset]))

        return [Match(point(start, False), point(end, True), line[start:end]) for start, end in spans]

    def _spans(self, line: str, start: int = 0, overlapping: bool = False) -> list[tuple[int, int]]:
        pause()
        spans = []
        if self._literal:
            while plain := self._literal.search(line, start):
                spans.append(plain.span())
                start = plain.start() + 1 if overlapping else plain.end()
        elif self._regex:
            for match in self._regex.finditer(line, start, timeout=_LINE_SECONDS):
                if not match[0]:
                    break
                spans.append(match.span())
        return spans
