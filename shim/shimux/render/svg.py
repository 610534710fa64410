"""A frame as SVG. Text stays text, in the viewer's monospace font; each word is pinned to its cells."""

import re
from collections.abc import Iterator
from html import escape

from shimux.render.frame import BASELINE, CELL_HEIGHT, CELL_WIDTH, FONT_SIZE, Cell, ImageFrame, cells_of, css_color
from shimux.render.html import FONT_FAMILY
from shimux.render.shapes import Box, Shape, character_color, character_shapes, decorations, thin_cursor
from shimux_core.screen.palette import BACKGROUND
from shimux_core.screen.protocol import Attr, Rgb
from shimux_core.screen.widths import each_cell

_NOT_XML = "[\x00-\x1f\ud800-\udfff\ufffe\uffff]"


def render_svg(frame: ImageFrame) -> bytes:
    width, height = frame.size
    cells = list(cells_of(frame))
    # One path for each colour: touching shapes of one path show no seam at any zoom.
    backgrounds: dict[Rgb, list[str]] = {}
    drawings: dict[Rgb, list[str]] = {}
    for cell in cells:
        if cell.ink.bg != BACKGROUND:
            backgrounds.setdefault(cell.ink.bg, []).append(
                _outline(cell, Box(0, 0, cell.width * CELL_WIDTH, CELL_HEIGHT))
            )
        shapes = [(shape, character_color(cell)) for shape in character_shapes(cell.text)]
        for shape, color in shapes + decorations(cell):
            drawings.setdefault(color, []).append(_outline(cell, shape))
    if cursor := thin_cursor(frame):
        drawings.setdefault(cursor[0].ink.fg, []).append(_outline(*cursor))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        f' font-family="{FONT_FAMILY}" font-size="{FONT_SIZE}" style="font-variant-ligatures:none">',
        f"<title>{_text(frame.title)}</title>",
        f'<rect width="{width}" height="{height}" fill="{css_color(BACKGROUND)}"/>',
        *_paths(backgrounds, ' shape-rendering="crispEdges"'),
        *map(_word, _words(cells)),
        *_paths(drawings),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _paths(outlines: dict[Rgb, list[str]], attributes: str = "") -> list[str]:
    return [f'<path fill="{css_color(color)}"{attributes} d="{"".join(d)}"/>' for color, d in outlines.items()]


def _outline(cell: Cell, shape: Shape) -> str:
    left, top = cell.corner
    if isinstance(shape, Box):
        x0, y0, x1, y1 = left + shape.left, top + shape.top, left + shape.right, top + shape.bottom
        return f"M{x0:g} {y0:g}H{x1:g}V{y1:g}H{x0:g}z"
    return "M" + " ".join(f"{left + x:.2f} {top + y:.2f}" for x, y in shape.points) + "z"


def _words(cells: list[Cell]) -> Iterator[Cell]:
    word: Cell | None = None
    for cell in cells:
        if cell.text == " " or character_shapes(cell.text):
            continue
        if (
            word
            and (word.x + word.width, word.y, word.ink) == (*cell[:2], cell.ink)
            and _is_word(word.text + cell.text)
        ):
            word = word._replace(width=word.width + cell.width, text=word.text + cell.text)
            continue
        if word:
            yield word
        word = cell
    if word:
        yield word


def _is_word(text: str) -> bool:
    """ASCII, or cells that a font shapes as one character. Others stay apart: the viewer's font has its own widths."""
    return text.isascii() or len(list(each_cell(text))) == 1


def _word(word: Cell) -> str:
    (left, top), width = word.corner, word.width * CELL_WIDTH
    if word.text.isascii():
        place = f'x="{left}" y="{top + BASELINE}" textLength="{width}"'
    else:
        place = f'x="{left + width / 2:g}" y="{top + BASELINE}" text-anchor="middle"'
    bold = ' font-weight="bold"' if word.ink.attrs & Attr.BOLD else ""
    italic = ' font-style="italic"' if word.ink.attrs & Attr.ITALIC else ""
    return f'<text {place} fill="{css_color(word.ink.fg)}"{bold}{italic}>{_text(word.text)}</text>'


def _text(text: str) -> str:
    return escape(re.sub(_NOT_XML, "\ufffd", text))
