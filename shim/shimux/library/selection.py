"""Which cells of a screen a locator means. No I/O."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from shimux.operations.output.cells import Cell, ScreenCells

Pattern = str | re.Pattern[str]


class Match(NamedTuple):
    """Cells in reading order."""

    cells: list[Cell]
    wrapped: frozenset[int]
    """The rows whose line goes on in the next."""

    def characters(self) -> list[tuple[str, Cell | None]]:
        """Each character with its cell. Lines lose their trailing blanks, and end in a newline that has none."""
        found: list[tuple[str, Cell | None]] = []
        for y, row in groupby(self.cells, lambda cell: cell.y):
            found += [(character, cell) for cell in row for character in cell.text]
            if y not in self.wrapped:
                while found and found[-1][0] == " ":
                    found.pop()
                found.append(("\n", None))
        return found

    @property
    def text(self) -> str:
        return "".join([character for character, _ in self.characters()]).rstrip("\n")


class Selector(NamedTuple):
    """One step of a locator. Rows and regions are always counted on the whole screen."""

    text: Pattern | None = None
    row: int | None = None
    region: tuple[int, int, int, int] | None = None
    nth: int | None = None

    def __str__(self) -> str:
        return " ".join(f"{name} {value!r}" for name, value in self._asdict().items() if value is not None)

    def narrow(self, matches: list[Match], screen: ScreenCells) -> list[Match]:
        if self.row is not None:
            matches = _inside(matches, 0, self.row + (len(screen.rows) if self.row < 0 else 0), screen.cols, 1)
        if self.region is not None:
            matches = _inside(matches, *self.region)
        if self.text is not None:
            matches = [found for match in matches for found in _search(match, self.text)]
        if self.nth is not None:
            matches = [matches[self.nth]] if -len(matches) <= self.nth < len(matches) else []
        return matches


def select(screen: ScreenCells, selectors: Sequence[Selector]) -> list[Match]:
    """With no selector, the whole screen."""
    cells: list[Cell] = []
    for y, row in enumerate(screen.rows):
        written = sum(cell.width for cell in row.cells)
        # The column that a wide character left empty at a wrap is no part of the line.
        cells += row.cells + [Cell(x=x, y=y, text=" ") for x in range(written, 0 if row.wrapped else screen.cols)]
    matches = [Match(cells, frozenset(y for y, row in enumerate(screen.rows) if row.wrapped))]
    for selector in selectors:
        matches = selector.narrow(matches, screen)
    return matches


def expression(pattern: Pattern) -> re.Pattern[str]:
    """A string is exact text. As in waits, `^` and `$` match at each line."""
    if isinstance(pattern, str):
        return re.compile(re.escape(pattern))
    return re.compile(pattern.pattern, pattern.flags | re.MULTILINE)


def _inside(matches: list[Match], x: int, y: int, cols: int, rows: int) -> list[Match]:
    kept = ([cell for cell in match.cells if x <= cell.x < x + cols and y <= cell.y < y + rows] for match in matches)
    return [Match(cells, frozenset()) for cells in kept if cells]


def _search(match: Match, pattern: Pattern) -> list[Match]:
    characters = match.characters()
    text = "".join([character for character, _ in characters])
    spans = (characters[found.start() : found.end()] for found in expression(pattern).finditer(text))
    each = ({(cell.y, cell.x): cell for _, cell in span if cell} for span in spans)
    return [Match(list(cells.values()), match.wrapped) for cells in each if cells]


def screen_text(screen: ScreenCells) -> str:
    return "\n".join("".join([cell.text for cell in row.cells]).rstrip(" ") for row in screen.rows).rstrip("\n")
