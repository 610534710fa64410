"""What `display-panes` draws: each pane's number and caption, and the borders between panes."""

from __future__ import annotations

from collections.abc import Iterator
from string import ascii_lowercase, digits
from typing import NamedTuple

from shimux.state.overlay import Patch
from shimux.tty import markup
from shimux.tty.lines import columns
from shimux.ui.draw.option_styles import Expand, color_option
from shimux.ui.modes.glyphs import GLYPH_COLS, GLYPH_ROWS, large
from shimux_core.keys import Key
from shimux_core.model import Axis, Pane, Target, Window
from shimux_core.model.layout.cell import Cell
from shimux_core.screen.protocol import Run, Style

_KEYS = digits + ascii_lowercase
# By the neighbours that are borders too: left 8, right 4, above 2, below 1.
_JOINTS = "││││─┌└├─┐┘┤─┬┴┼"


class Area(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    cols: int
    rows: int


def is_pane_key(key: Key) -> bool:
    return not key.mods and len(key.code) == 1 and key.code in _KEYS


def pane_with_key(window: Window, key: Key) -> Pane | None:
    return next((pane for pane in window.panes if is_pane_key(key) and pane.index == _KEYS.index(key.code)), None)


def has_room(pane: Pane, area: Area) -> bool:
    """For a large number with a caption."""
    return area.cols >= GLYPH_COLS * len(str(pane.index)) and area.rows > GLYPH_ROWS + 1


def _color_of(expand: Expand, target: Target) -> Style:
    option = "display-panes-active-colour" if target.pane is target.window.active else "display-panes-colour"
    return Style(color_option(expand, option, target))


def draw_number(expand: Expand, target: Target, area: Area, in_mode: bool = False) -> Iterator[Patch]:
    """The overlay and the mode round the middle differently."""
    (left, top, cols, rows), index, style = area, target.pane.index, _color_of(expand, target)
    number, letter = str(index), _KEYS[index] if 9 < index < 35 else ""
    if cols < len(number) or rows < 1:
        return
    if cols < GLYPH_COLS * len(number) or rows < GLYPH_ROWS:
        words = f"{number} {letter}" if cols > len(number + letter) else number
        x = (cols - len(words.strip())) // 2 if in_mode else cols // 2 - len(words) // 2
        yield Patch(left + x, top + rows // 2, (Run(words.strip() if in_mode else words, style),))
        return
    x, y = left + cols // 2 - GLYPH_COLS // 2 * len(number), top + rows // 2 - 2
    if in_mode:
        x, y = left + (cols - GLYPH_COLS * len(number) + 1) // 2, top + (rows - GLYPH_ROWS) // 2
    yield from large(number, x, y, style.fg)
    if has_room(target.pane, area):
        yield Patch(x + GLYPH_COLS * len(number) - 2, y + GLYPH_ROWS, (Run(letter, style),))


def draw_caption(expand: Expand, target: Target, area: Area, text: str) -> Iterator[Patch]:
    """`text` is the expanded `display-panes-format`. Only its characters cover the pane."""
    x, gap = area.x, Style(link="gap")
    for run in markup.draw(text, area.cols, _color_of(expand, target), (Run(" " * area.cols, gap),)).line:
        if run.style != gap:
            yield Patch(x, area.y, (run,))
        x += columns(run.text)


def dividers(cell: Cell) -> Iterator[tuple[Axis | None, Area]]:
    """The borders inside a layout, each with the axis along which it divides."""
    for child in cell.tiles[:-1]:
        if cell.axis is Axis.HORIZONTAL:
            yield cell.axis, Area(child.x + child.cols, cell.y, 1, cell.rows)
        else:
            yield cell.axis, Area(cell.x, child.y + child.rows, cell.cols, 1)
    for child in cell.tiles:
        yield from dividers(child)


def draw_dividers(lines: list[tuple[Axis | None, Area]], style: Style) -> Iterator[Patch]:
    """A line's end joins the line across it."""
    sides: dict[tuple[int, int], int] = {}
    for axis, (left, top, cols, rows) in lines:
        for cell in ((x, y) for x in range(left, left + cols) for y in range(top, top + rows)):
            sides[cell] = sides.get(cell, 0) | (0b0011 if axis is Axis.HORIZONTAL else 0b1100)
    for (x, y), own in sides.items():
        around = ((x - 1, y, 0b1100), (x + 1, y, 0b1100), (x, y - 1, 0b0011), (x, y + 1, 0b0011))
        joins = sum(8 >> at for at, (*cell, way) in enumerate(around) if sides.get((cell[0], cell[1]), 0) & way)
        yield Patch(x, y, (Run(_JOINTS[joins or own], style),))
