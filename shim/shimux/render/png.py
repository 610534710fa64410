"""A frame as PNG."""

import io
import logging
import os
from collections.abc import Mapping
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
_MAX_NAMED = 10


def render_png(frame: ImageFrame, scale: int = 1, env: Mapping[str, str] = os.environ) -> bytes:
    """`env` locates the user's fonts. Characters that no font has are logged, which by default is to stderr."""
    width, height = (length * scale for length in frame.size)
    if width * height > MAX_PIXELS:
        raise ShimuxError(
            ErrorCode.TOO_LARGE, f"a PNG of {width}x{height} pixels is too large; use a lower --scale, or SVG"
        )
    image = Image.new("RGB", (width, height), BACKGROUND)
    glyphs = Glyphs(scale, env)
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

    # All backgrounds first: a glyph may overhang into the next cell.
    for cell in cells:
        if cell.ink.bg != BACKGROUND:
            fill(cell, Box(0, 0, cell.width * CELL_WIDTH, CELL_HEIGHT), cell.ink.bg)
    for cell in cells:
        shapes = character_shapes(cell.text)
        for shape in shapes:
            fill(cell, shape, character_color(cell))
        if not shapes and cell.text != " ":
            left, top = cell.corner
            glyph = glyphs.image(cell.text, cell.width, cell.ink.attrs)
            image.paste(
                glyph if glyph.mode == "RGBA" else cell.ink.fg, ((left - CELL_WIDTH) * scale, top * scale), glyph
            )
        for shape, color in decorations(cell):
            fill(cell, shape, color)
    if cursor := thin_cursor(frame):
        fill(*cursor, cursor[0].ink.fg)
    if glyphs.missing:
        logging.getLogger("shimux").warning(_missing_notice(sorted(glyphs.missing)))
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()


def _missing_notice(characters: list[str]) -> str:
    names = [f"U+{ord(one):04X}" + (f" {one}" if one.isprintable() else "") for one in characters[:_MAX_NAMED]]
    more = f" and {len(characters) - _MAX_NAMED} more" if len(characters) > _MAX_NAMED else ""
    return (
        f"shimux: no font has {', '.join(names)}{more}, so the PNG shows a placeholder; install one that does "
        "(Debian: fonts-noto-cjk, fonts-noto-color-emoji, fonts-noto-core; for icons, a Nerd Font), or use SVG"
    )


@lru_cache(maxsize=64)
def _polygon_mask(polygon: Polygon, scale: int) -> Image.Image:
    """Drawn large and reduced, for smooth edges."""
    factor = scale * _SMOOTHING
    mask = Image.new("L", (2 * CELL_WIDTH * factor, CELL_HEIGHT * factor))
    ImageDraw.Draw(mask).polygon([(x * factor - 0.5, y * factor - 0.5) for x, y in polygon.points], 255)
    return mask.reduce(_SMOOTHING)
