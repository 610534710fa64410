"""tmux's names for colours."""

from functools import lru_cache

from shimux_core.screen.palette import x11_colors
from shimux_core.screen.protocol import Color, Rgb, Style

_BASIC = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_NAMES = (*_BASIC, *(f"bright{name}" for name in _BASIC))
_NUMBERS = {str(index if index < 8 else index + 82): name for index, name in enumerate(_NAMES)}
CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
THEME_COLORS = {
    "black": 0,
    "white": 7,
    "light-grey": 7,
    "dark-grey": 0,
    "green": 2,
    "yellow": 3,
    "red": 1,
    "blue": 4,
    "cyan": 6,
    "magenta": 5,
}
"""The colours that depend on a client's theme, as their options name them, each with its stand-in."""
FIRST_THEME_COLOR = 256
"""They are numbered on from the palette. `themed` must replace them before they reach a terminal."""
_THEME_NAMES = tuple("theme" + name.replace("-", "") for name in THEME_COLORS)
TERMINAL_THEME: tuple[Color, ...] = tuple(THEME_COLORS.values())


@lru_cache(maxsize=512)
def color_name(text: str) -> str | None:
    """The name that `show-options` prints for a colour; None if the text is not one."""
    text = text.lower()
    if text in _NAMES or text in _THEME_NAMES or text in ("default", "terminal"):
        return text
    if text in _NUMBERS:
        return _NUMBERS[text]
    if text.startswith("#"):
        return text if len(text) == 7 and not text[1:].strip("0123456789abcdef") else None
    if text.startswith(("colour", "color")):
        digits = text.removeprefix("colour") if text.startswith("colour") else text.removeprefix("color")
        known = digits.isascii() and digits.isdigit() and len(digits) < 10 and int(digits) < 256
        return f"colour{int(digits)}" if known else None
    return x11_colors().get(text.replace(" ", ""))


def color_value(text: str) -> Color:
    """None for the terminal's own colour, and for what is not a colour."""
    name = color_name(text) or "default"
    if name.startswith("#"):
        red, green, blue = bytes.fromhex(name[1:])
        return (red, green, blue)
    if name.startswith("colour"):
        return int(name.removeprefix("colour"))
    if name in _THEME_NAMES:
        return FIRST_THEME_COLOR + _THEME_NAMES.index(name)
    return _NAMES.index(name) if name in _NAMES else None


def themed(color: Color, theme: tuple[Color, ...] = TERMINAL_THEME) -> Color:
    return theme[color - FIRST_THEME_COLOR] if isinstance(color, int) and color >= FIRST_THEME_COLOR else color


def themed_style(style: Style, theme: tuple[Color, ...] = TERMINAL_THEME) -> Style:
    fg, bg, underline = (themed(color, theme) for color in (style.fg, style.bg, style.underline_color))
    return style._replace(fg=fg, bg=bg, underline_color=underline)


def color_hex(text: str, theme: tuple[Color, ...] = TERMINAL_THEME) -> str | None:
    """Six hexadecimal digits; None if the colour is the terminal's own or is not one."""
    value = themed(color_value(text), theme)
    return None if value is None else bytes(rgb_of(value)).hex()


def rgb_of(color: int | Rgb) -> Rgb:
    if isinstance(color, tuple):
        return color
    if color >= 232:
        grey = 8 + 10 * (color - 232)
        return (grey, grey, grey)
    if color >= 16:
        return (CUBE_LEVELS[(color - 16) // 36], CUBE_LEVELS[(color - 16) // 6 % 6], CUBE_LEVELS[(color - 16) % 6])
    if color in (7, 8):
        return (192, 192, 192) if color == 7 else (128, 128, 128)
    level = 128 if color < 8 else 255
    return (level * (color & 1), level * (color >> 1 & 1), level * (color >> 2 & 1))
