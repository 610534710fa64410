"""Writing styled text for one terminal, with the colours and attributes that it lacks replaced by the nearest."""

import zlib
from collections.abc import Callable, Iterable
from functools import lru_cache

from shimux.tmux_lang.colors import CUBE_LEVELS, TERMINAL_THEME, rgb_of, themed_style
from shimux.tty.charset import spell
from shimux.tty.features import Features
from shimux.tty.lines import columns
from shimux_core.screen.protocol import PLAIN, Attr, Color, Rgb, Run, Style
from shimux_core.screen.sgr import ANY_UNDERLINE, END_LINK, RESET, link_sequence, sgr


def reduce_color(color: Color, colors: int) -> Color:
    if color is None or colors < 8:
        return None
    if colors > 256 or (isinstance(color, int) and color < (256 if colors == 256 else 16)):
        return color
    rgb = rgb_of(color)
    if colors < 256:
        return _nearest(rgb, range(16))
    red, green, blue = (min(range(6), key=lambda step: abs(CUBE_LEVELS[step] - part)) for part in rgb)
    grey = 232 + max(0, min(23, (sum(rgb) // 3 - 3) // 10))
    return _nearest(rgb, (16 + 36 * red + 6 * green + blue, grey))


def _nearest(rgb: Rgb, indexes: Iterable[int]) -> int:
    return min(indexes, key=lambda index: sum((a - b) ** 2 for a, b in zip(rgb, rgb_of(index), strict=True)))


@lru_cache(maxsize=4096)
def _sequence(style: Style, colors: int, underline_styles: bool, missing: Attr) -> str:
    fg, bg = reduce_color(style.fg, colors), reduce_color(style.bg, colors)
    attrs, underline = style.attrs, reduce_color(style.underline_color, colors)
    if not underline_styles:
        attrs, underline = attrs & ~ANY_UNDERLINE | (Attr.UNDERLINE if attrs & ANY_UNDERLINE else Attr.NONE), None
    attrs = (attrs | (Attr.REVERSE if attrs & missing & Attr.ITALIC else Attr.NONE)) & ~missing
    if colors < 16:
        # Bold is how a terminal with eight colours shows the bright ones.
        attrs |= Attr.BOLD if isinstance(fg, int) and fg >= 8 else Attr.NONE
        fg, bg = (color % 8 if isinstance(color, int) else None for color in (fg, bg))
    return sgr(Style(fg, bg, attrs, underline))


@lru_cache(maxsize=4096)
def _needs_theme(style: Style) -> bool:
    return themed_style(style) != style


def _link_sequence(link: str, link_id: str) -> str:
    """The id tells the terminal that pieces on different rows, or drawn at different times, are one link."""
    number = zlib.crc32(f"{link_id};{link}".encode(errors="replace"))
    return link_sequence(link, f"{number:x}") if link else END_LINK


class SgrWriter:
    """Turns styled runs into text with the SGR sequences that one terminal supports."""

    def __init__(
        self, features: Features, find_theme: Callable[[], tuple[Color, ...]] = lambda: TERMINAL_THEME
    ) -> None:
        self.features, self._find_theme = features, find_theme
        self._theme: tuple[Color, ...] = ()
        """Empty until a colour of it is written."""
        self.refresh()

    def refresh(self) -> None:
        """Call it when the features or the options may have changed."""
        features = self.features
        self._limits = (features.colors, "usstyle" in features, features.missing_attributes)
        self._respells = not features.utf8 or features.capabilities.get("U8") == "0"

    def theme_changed(self) -> bool:
        """Whether what has been written would now have other colours."""
        before, self._theme = self._theme, self._theme and self._find_theme()
        return before != self._theme

    def _themed(self, style: Style) -> Style:
        self._theme = self._theme or self._find_theme()
        return themed_style(style, self._theme)

    def write(self, runs: Iterable[Run], x: int | None = None) -> str:
        """Begins and ends in the plain style.

        Given the column that it starts in, it puts the cursor right after characters whose width terminals disagree
        on, so that one of them cannot shift what follows.
        """
        links = "hyperlinks" in self.features
        parts = []
        current, adrift = PLAIN, False
        for text, style in runs:
            if adrift and x is not None:
                parts.append(f"\x1b[{x + 1}G")
            if style != current:
                parts.append(_sequence(self._themed(style) if _needs_theme(style) else style, *self._limits))
                if links and (style.link != current.link or style.link_id != current.link_id):
                    parts.append(_link_sequence(style.link, style.link_id))
                current = style
            parts.append(spell(text, self.features) if self._respells and not text.isascii() else text)
            if x is not None:
                x += (width := columns(text))
                adrift = width != len(text) or not (text.isascii() or text[-1] < "\u2600")
        return "".join(parts) + (END_LINK if links and current.link else "") + (RESET if current != PLAIN else "")
