"""A screen as a picture shows it: cells with their final colours, on a grid of pixels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from shimux_core.screen.palette import BACKGROUND, FOREGROUND, rgb
from shimux_core.screen.protocol import Attr, Rgb, Style
from shimux_core.screen.sgr import parse_runs
from shimux_core.screen.widths import cells, unmarked

FONT_SIZE = 15.35
"""The size at which a letter of Cascadia Mono is CELL_WIDTH wide."""
CELL_WIDTH, CELL_HEIGHT, BASELINE, MARGIN = 9, 19, 15, 12
_DIM = 0.55


@dataclass
class ImageFrame:
    """A screen's rows and cursor, as the server hands them to `screenshot`."""

    cols: int
    rows: list[str]
    """As `Screen.sgr_rows` gives them."""
    cursor: list[int] | None
    """x and y, if it is visible."""
    cursor_style: int = 0
    """As in DECSCUSR: 0 to 2 are a block, 3 and 4 an underline, 5 and 6 a bar."""
    title: str = ""

    @property
    def size(self) -> tuple[int, int]:
        return self.cols * CELL_WIDTH + 2 * MARGIN, len(self.rows) * CELL_HEIGHT + 2 * MARGIN


class Ink(NamedTuple):
    """A style's final colours, with the palette, reverse and dim applied."""

    fg: Rgb
    bg: Rgb
    line: Rgb
    """The underline's colour."""
    attrs: Attr


class Cell(NamedTuple):
    """One character to draw. Its position and width are in cells."""

    x: int
    y: int
    width: int
    text: str
    ink: Ink

    @property
    def corner(self) -> tuple[int, int]:
        return MARGIN + self.x * CELL_WIDTH, MARGIN + self.y * CELL_HEIGHT


def ink_of(style: Style) -> Ink:
    fg = FOREGROUND if style.fg is None else rgb(style.fg)
    bg = BACKGROUND if style.bg is None else rgb(style.bg)
    if style.attrs & Attr.REVERSE:
        fg, bg = bg, fg
    if style.attrs & Attr.DIM:
        fg = mix(fg, bg, _DIM)
    return Ink(fg, bg, fg if style.underline_color is None else rgb(style.underline_color), style.attrs)


def mix(color: Rgb, other: Rgb, share: float) -> Rgb:
    red, green, blue = (round(mine * share + theirs * (1 - share)) for mine, theirs in zip(color, other, strict=True))
    return (red, green, blue)


def css_color(color: Rgb) -> str:
    return "#" + bytes(color).hex()


def cells_of(frame: ImageFrame) -> Iterator[Cell]:
    """The cells, row by row. Hidden text is left out, and a block cursor is a cell in reverse."""
    cursor_x, cursor_y = frame.cursor if frame.cursor and frame.cursor_style <= 2 else (-1, -1)
    for y, row in enumerate(frame.rows):
        x = 0
        for run in parse_runs(row):
            ink = ink_of(run.style)
            for text, width in cells(run.text):
                under_cursor = y == cursor_y and x <= cursor_x < x + width
                shown = " " if ink.attrs & Attr.HIDDEN else unmarked(text)
                if width:
                    yield Cell(x, y, width, shown, ink._replace(fg=ink.bg, bg=ink.fg) if under_cursor else ink)
                x += width
        if y == cursor_y and cursor_x >= x:
            yield Cell(cursor_x, y, 1, " ", ink_of(Style(attrs=Attr.REVERSE)))
