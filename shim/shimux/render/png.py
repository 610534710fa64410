"""A frame as PNG."""

import io
from functools import lru_cache

from PIL import Image, ImageDraw

from shimux.render.frame import CELL_HEIGHT, CELL_WIDTH, Cell, ImageFrame, cells_of
from shimux.render.glyphs import Glyphs
from shimux.render.shapes import Box, Polygon, Shape, character_color, character_shapes, decorations, thin_cursor
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.palette import BACKGROUND
from shimux_core.screen.protocol import Rgb

MAX_PIXELS = 100_000_000
_SMOOTHING = 8


def render_png(frame: ImageFrame, scale: int = 1) -> bytes:
    width, height = (length * scale for length in frame.size)
    if width * height > MAX_PIXELS:
        raise ShimuxError(
            ErrorCode.TOO_LARGE, f"a PNG of {width}x{height} pixels is too large; use a lower --scale, or SVG"
        )
    image = Image.new("RGB", (width, height), BACKGROUND)
    glyphs = Glyphs(scale)
    cells = list(cells_of(frame))

    def fill(cell: Cell, shape: Shape, color: Rgb) -> None:
        left, top = cell.corner
        if isinstance(shape, Box):
            x0, y0, x1, y1 = (
                round((edge + origin) * scale) for edge, origin in zip(shape, 2 * (left, top), strict=True)
            )
            image.paste(color, (x0, y0, x1, y1))
        else:
            image.paste(color, (left * scale, top * scale), _polygon_mask(shape, scale))

    for cell in cells:
        if cell.ink.bg != BACKGROUND:
            fill(cell, Box(0, 0, cell.width * CELL_WIDTH, CELL_HEIGHT), cell.ink.bg)
    for cell in cells:
        shapes = character_shapes(cell.text)
        for shape in shapes:
            fill(cell, shape, character_color(cell))
        if not shapes and cell.text != " ":
            left, top = cell.corner
            mask = glyphs.mask(cell.text, cell.width, cell.ink.attrs)
            image.paste(cell.ink.fg, ((left - CELL_WIDTH) * scale, top * scale), mask)
        for shape, color in decorations(cell):
            fill(cell, shape, color)
    if cursor := thin_cursor(frame):
        fill(*cursor, cursor[0].ink.fg)
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()


@lru_cache(maxsize=64)
def _polygon_mask(polygon: Polygon, scale: int) -> Image.Image:
    """Drawn large and reduced, for smooth edges."""
    factor = scale * _SMOOTHING
    mask = Image.new("L", (2 * CELL_WIDTH * factor, CELL_HEIGHT * factor))
    ImageDraw.Draw(mask).polygon([(x * factor - 0.5, y * factor - 0.5) for x, y in polygon.points], 255)
    return mask.reduce(_SMOOTHING)
