"""Pictures of characters, from fonts that come in packages, so that no system font is needed."""

import io
import unicodedata
from functools import partial
from importlib.resources import files

import pymupdf_fonts
from PIL import Image, ImageDraw, ImageFont

from shimux.render.frame import BASELINE, CELL_HEIGHT, CELL_WIDTH, FONT_SIZE
from shimux_core.screen.protocol import Attr

_FACES = {
    Attr.NONE: "cascadia",
    Attr.BOLD: "cascadiab",
    Attr.ITALIC: "cascadiai",
    Attr.BOLD | Attr.ITALIC: "cascadiabi",
}
_NARROW_FALLBACKS = ("cascadia", "fimo", "symbol2", "symbol1", "math", "figo", "cjk", "emoji")
_WIDE_FALLBACKS = ("emoji", "cjk", "symbol2")
_FILES = {
    "cjk": ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
    "emoji": ("manimgx_fonts", "NotoEmoji[wght].ttf"),
}
_IN_NO_FONT = "\U0010fffd"
_JOINER, _SELECTORS = "\u200d", {0xFE0E: None, 0xFE0F: None}


class Glyphs:
    def __init__(self, scale: int) -> None:
        self._scale = scale
        self._fonts: dict[str, ImageFont.FreeTypeFont] = {}
        self._masks: dict[tuple[str, int, Attr], Image.Image] = {}

    def mask(self, text: str, width: int, attrs: Attr) -> Image.Image:
        """As high as a cell, with one cell more on each side for what overhangs."""
        key = (text, width, attrs & (Attr.BOLD | Attr.ITALIC))
        if key not in self._masks:
            self._masks[key] = self._draw(*key)
        return self._masks[key]

    def _draw(self, text: str, width: int, face: Attr) -> Image.Image:
        scale = self._scale
        text = unicodedata.normalize("NFC", text.partition(_JOINER)[0].translate(_SELECTORS)) or " "
        names = (_FACES[face], *_NARROW_FALLBACKS) if width == 1 else _WIDE_FALLBACKS
        name = next(filter(partial(self._has, text[0]), names), _FACES[face])
        font, room = self._font(name), width * CELL_WIDTH * scale
        text, marks = text[0], [mark for mark in text[1:] if unicodedata.combining(mark) and self._has(mark, name)]
        if name not in _FACES.values():
            left, _, right, _ = font.getbbox(text)
            if right - left > room + scale:
                font = font.font_variant(size=font.size * (room + scale) / (right - left))
        mask = Image.new("L", (room + 2 * CELL_WIDTH * scale, CELL_HEIGHT * scale))
        thicken = scale // 2 if face & Attr.BOLD and name not in _FACES.values() else 0
        position = (mask.width / 2, BASELINE * scale)
        draw = ImageDraw.Draw(mask)
        draw.text(position, text, 255, font, anchor="ms", stroke_width=thicken / 2)
        for mark in marks:
            left, _, right, _ = font.getmask(mark).getbbox() or (0, 0, 0, 0)
            centre = font.getbbox(mark, anchor="ls")[0] + (left + right) / 2
            draw.text((position[0] - centre, position[1]), mark, 255, font, anchor="ls")
        return mask

    def _has(self, character: str, name: str) -> bool:
        if character.isascii():
            return True
        font = self._font(name)
        return bytes(font.getmask(character)) != bytes(font.getmask(_IN_NO_FONT))

    def _font(self, name: str) -> ImageFont.FreeTypeFont:
        if name not in self._fonts:
            if name in _FILES:
                package, file = _FILES[name]
                data = files(package).joinpath(file).read_bytes()
            else:
                data = pymupdf_fonts.myfont(name)
            size = FONT_SIZE * self._scale
            self._fonts[name] = ImageFont.truetype(io.BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC)
        return self._fonts[name]
