"""Pictures of characters. Text and symbols come from packaged fonts; other scripts and emoji from the system's."""

import io
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pymupdf_fonts
from PIL import Image, ImageDraw, ImageFont, ImageOps

from shimux.render.frame import BASELINE, CELL_HEIGHT, CELL_WIDTH, FONT_SIZE
from shimux.render.system_fonts import font_files
from shimux_core.screen.protocol import Attr

_FACES = {
    Attr.NONE: "cascadia",
    Attr.BOLD: "cascadiab",
    Attr.ITALIC: "cascadiai",
    Attr.BOLD | Attr.ITALIC: "cascadiabi",
}
_FALLBACKS = ("cascadia", "fimo", "symbol2", "symbol1", "math", "figo")
# A bitmap font opens only at a size that it holds. These are Noto Color Emoji's and Apple Color Emoji's.
_BITMAP_SIZES = (109, 160)
_IN_NO_FONT = "\U0010fffd"
_JOINER, _SELECTORS = "\u200d", {0xFE0E: None, 0xFE0F: None}

FontSource = str | Path
"""The name of a packaged font, or a system font's file."""


class Font:
    """An open font, which can tell whether it has a character."""

    def __init__(self, source: Path | io.BytesIO, size: float, *, is_bitmap: bool = False) -> None:
        # Not `truetype`, which searches the system for a namesake of a file that it cannot open.
        self.face = ImageFont.FreeTypeFont(source, size, layout_engine=ImageFont.Layout.BASIC)
        self.is_bitmap = is_bitmap
        self._placeholder = bytes(self.face.getmask(_IN_NO_FONT))

    def has(self, character: str) -> bool:
        try:
            pixels = bytes(self.face.getmask(character))
        except OSError:
            return False
        # A colour font in a format that Pillow cannot draw gives blank glyphs.
        is_blank = unicodedata.category(character) in ("Zs", "Cf") or character == "\u2800"
        return pixels != self._placeholder and (any(pixels) or is_blank)


class Glyphs:
    """Draws each distinct cell text of one picture once."""

    def __init__(self, scale: int, env: Mapping[str, str]) -> None:
        self._scale = scale
        self._env = env
        self._fonts: dict[FontSource, Font | None] = {}
        self._images: dict[tuple[str, int, Attr], Image.Image] = {}
        self.missing: set[str] = set()
        """The characters that no font has. They were drawn as a placeholder."""

    def image(self, text: str, width: int, attrs: Attr) -> Image.Image:
        """A mask, or RGBA for a colour emoji. As high as a cell, with one cell more on each side for overhangs."""
        key = (text, width, attrs & (Attr.BOLD | Attr.ITALIC))
        if key not in self._images:
            self._images[key] = self._draw(*key)
        return self._images[key]

    def _draw(self, text: str, width: int, style: Attr) -> Image.Image:
        scale, room = self._scale, width * CELL_WIDTH * self._scale
        text = unicodedata.normalize("NFC", text.partition(_JOINER)[0].translate(_SELECTORS)) or " "
        base = text[0]
        mask = Image.new("L", (room + 2 * CELL_WIDTH * scale, CELL_HEIGHT * scale))
        if base.isspace():
            return mask
        source, font = self._choose(base, width, style)
        if font.is_bitmap:
            return _bitmap_glyph(font, base, room, mask.size)
        face, is_fallback = font.face, source not in _FACES.values()
        left, _, right, _ = face.getbbox(base)
        if is_fallback and right - left > room + scale:
            face = face.font_variant(size=face.size * (room + scale) / (right - left))
        thicken = scale // 2 if style & Attr.BOLD and is_fallback else 0
        position = (mask.width / 2, BASELINE * scale)
        draw = ImageDraw.Draw(mask)
        draw.text(position, base, 255, face, anchor="ms", stroke_width=thicken / 2)
        # Basic layout does not place combining marks, so each is centred on the cell.
        for mark in text[1:]:
            if unicodedata.combining(mark) and font.has(mark):
                left, _, right, _ = face.getmask(mark).getbbox() or (0, 0, 0, 0)
                centre = face.getbbox(mark, anchor="ls")[0] + (left + right) / 2
                draw.text((position[0] - centre, position[1]), mark, 255, face, anchor="ls")
        return mask

    def _choose(self, character: str, width: int, style: Attr) -> tuple[FontSource, Font]:
        for source in self._candidates(width, style):
            if (font := self._font(source)) and font.has(character):
                return source, font
        self.missing.add(character)
        font = self._font(_FACES[style])
        assert font
        return _FACES[style], font

    def _candidates(self, width: int, style: Attr) -> Iterator[FontSource]:
        """A generator, so that a screen of plain text never lists the system's fonts."""
        if width > 1:
            yield from (path for path in self._system_files if "emoji" in path.name.lower())
        yield _FACES[style]
        yield from _FALLBACKS
        yield from self._system_files

    @cached_property
    def _system_files(self) -> list[Path]:
        return font_files(self._env)

    def _font(self, source: FontSource) -> Font | None:
        if source not in self._fonts:
            self._fonts[source] = _open(source, FONT_SIZE * self._scale)
        return self._fonts[source]


def _open(source: FontSource, size: float) -> Font | None:
    """None for a system font that is damaged or unreadable."""
    if isinstance(source, str):
        return Font(io.BytesIO(pymupdf_fonts.myfont(source)), size)
    for attempt in (size, *_BITMAP_SIZES):
        with suppress(OSError):
            return Font(source, attempt, is_bitmap=attempt != size)
    return None


def _bitmap_glyph(font: Font, character: str, room: int, size: tuple[int, int]) -> Image.Image:
    """Drawn at the font's own size, then reduced to `room` pixels of width and centred."""
    left, top, right, bottom = map(int, font.face.getbbox(character))
    glyph = Image.new("RGBA", (right - left, bottom - top))
    ImageDraw.Draw(glyph).text((-left, -top), character, "white", font.face, embedded_color=True)
    glyph = ImageOps.contain(glyph, (room, size[1]), Image.Resampling.LANCZOS)
    image = Image.new("RGBA", size)
    image.paste(glyph, ((size[0] - glyph.width) // 2, (size[1] - glyph.height) // 2))
    return image
