"""The colors that programs are told about and that screenshots are drawn in."""

import os
import re
from functools import cache, lru_cache

from shimux_core.screen.protocol import Rgb

FOREGROUND = (0xD8, 0xDC, 0xE2)
BACKGROUND = (0x17, 0x19, 0x1E)
_NAMED = (
    *(0x1D2026, 0xE06060, 0x7DBE6A, 0xDDB65C, 0x5A9BE8, 0xBF7BD8, 0x4FB8C4, 0xC8CCD4),
    *(0x6B7280, 0xFF7F7F, 0x9CDC88, 0xF5D47C, 0x82B8FF, 0xDA9CF2, 0x76D8E4, 0xFFFFFF),
)
_CUBE = (0, 95, 135, 175, 215, 255)
_FRACTIONS = {"rgbi": 3, "cmy": 3, "cmyk": 4}
"""The color spaces that take numbers from 0 to 1, and how many."""


def palette_index(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 3 and int(text) < 256 else None


@lru_cache(maxsize=512)
def parse_color(text: str) -> Rgb | None:
    """One of X11's names or numeric forms, or three decimal bytes with commas."""
    text = text.replace(" ", "").lower()
    space, _, rest = text.partition(":")
    parts = rest.split("/")
    if re.fullmatch(r"#([0-9a-f]{3}){1,4}", text):
        size = len(text) // 3
        values = [int(text[start : start + size].ljust(2, "0")[:2], 16) for start in range(1, len(text), size)]
    elif space == "rgb" and re.fullmatch(r"[0-9a-f]{1,4}(/[0-9a-f]{1,4}){2}", rest):
        values = [int((part * 2)[:2], 16) for part in parts]
    elif len(parts) == _FRACTIONS.get(space) and all(re.fullmatch(r"0?\.[0-9]+|0\.?|1(\.0*)?", p) for p in parts):
        *shares, black = [*map(float, parts), 0.0][:4]
        values = [int(255 * (share if space == "rgbi" else (1 - share) * (1 - black))) for share in shares]
    elif re.fullmatch(r"[0-9]{1,3}(,[0-9]{1,3}){2}", text):
        values = [int(part) % 256 for part in text.split(",")]
    elif name := x11_colors().get(text):
        values = list(bytes.fromhex(name[1:]))
    else:
        return None
    red, green, blue = values
    return (red, green, blue)


@cache
def x11_colors() -> dict[str, str]:
    """`#rrggbb` by name, in lower case and without spaces."""
    with open(os.path.join(os.path.dirname(__file__), "x11_colors.txt"), encoding="ascii") as file:
        return {name: f"#{digits}" for name, digits in (line.split() for line in file if not line.startswith("#"))}


def rgb(color: int | Rgb) -> Rgb:
    if isinstance(color, tuple):
        return color
    if color < 16:
        red, green, blue = _NAMED[color].to_bytes(3)
        return (red, green, blue)
    if color < 232:
        return (_CUBE[(color - 16) // 36], _CUBE[(color - 16) // 6 % 6], _CUBE[(color - 16) % 6])
    level = 8 + 10 * (color - 232)
    return (level, level, level)
