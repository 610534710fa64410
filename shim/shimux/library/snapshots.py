"""The stored form of a snapshot: the rows' text, and on request a line for each stretch that has a style. No I/O."""

import difflib
from collections.abc import Collection, Iterable
from itertools import groupby

from shimux.library.selection import Match
from shimux.operations.output.cells import Cell

MASK = "<masked>"


def render(match: Match, masked: Collection[tuple[int, int]], styles: bool) -> str:
    """Neighbouring masked cells, given as (x, y), become one MASK, so that their number does not matter."""
    lines, style_lines = [], []
    for number, (_, row) in enumerate(groupby(match.cells, lambda cell: cell.y)):
        line = ""
        for style, stretch in groupby(row, lambda cell: None if (cell.x, cell.y) in masked else style_of(cell)):
            line += (text := MASK if style is None else "".join([cell.text for cell in stretch]))
            if style and styles:
                style_lines.append(f"row {number} {text!r}: {style}")
        lines.append(line)
    return tidy(lines) + ("--- styles ---\n" + tidy(style_lines) if styles else "")


def tidy(lines: Iterable[str]) -> str:
    """Without the trailing blanks and blank last lines that editors add or strip."""
    return "\n".join(line.rstrip(" ") for line in lines).rstrip("\n") + "\n"


def style_of(cell: Cell) -> str:
    named = {"fg": cell.fg, "bg": cell.bg, "link": cell.link}
    return " ".join([*cell.attrs, *(f"{name}={value}" for name, value in named.items() if value)])


def difference(stored: str, shown: str) -> str:
    return "\n".join(difflib.unified_diff(stored.split("\n"), shown.split("\n"), "snapshot", "screen", lineterm=""))
