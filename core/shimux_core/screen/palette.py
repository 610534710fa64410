"""The colors that programs are told about and that screenshots are drawn in."""

import re

from shimux_core.screen.protocol import Rgb

FOREGROUND = (0xD8, 0xDC, 0xE2)
BACKGROUND = (0x17, 0x19, 0x1E)
_NAMED = (
    *(0x1D2026, 0xE06060, 0x7DBE6A, 0xDDB65C, 0x5A9BE8, 0xBF7BD8, 0x4FB8C4, 0xC8CCD4),
    *(0x6B7280, 0xFF7F7F, 0x9CDC88, 0xF5D47C, 0x82B8FF, 0xDA9CF2, 0x76D8E4, 0xFFFFFF),
)
_CUBE = (0, 95, 135, 175, 215, 255)


def parse_color(text: str) -> Rgb | None:
    """`#rrggbb` or `rgb:r/g/b` with one to four digits each."""
    match = re.fullmatch(r"(?i)#(..)(..)(..)|rgb:(.{1,4})/(.{1,4})/(.{1,4})", text)
    parts = [part for part in match.groups() if part] if match else []
    if not parts or not set("".join(parts).lower()) <= set("0123456789abcdef"):
        return None
    red, green, blue = (round(int(part, 16) * 255 / (16 ** len(part) - 1)) for part in parts)
    return (red, green, blue)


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
