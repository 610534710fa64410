"""Writing styled text for one terminal, with the colours and attributes that it lacks replaced by the nearest."""

from collections.abc import Iterable
from functools import lru_cache

from shimux.tmux.colours import CUBE_LEVELS, rgb_of
from shimux.ui.features import Features
from shimux.ui.lines import columns
from shimux_core.screen.protocol import PLAIN, Attr, Color, Rgb, Run, Style
from shimux_core.screen.sgr import ANY_UNDERLINE, END_LINK, RESET, link_sequence, sgr


def reduce_colour(colour: Color, colours: int) -> Color:
    if colour is None or colours < 8:
        return None
    if colours > 256 or (isinstance(colour, int) and colour < (256 if colours == 256 else 16)):
        return colour
    rgb = rgb_of(colour)
    if colours < 256:
        return _nearest(rgb, range(16))
    red, green, blue = (min(range(6), key=lambda step: abs(CUBE_LEVELS[step] - part)) for part in rgb)
    grey = 232 + max(0, min(23, (sum(rgb) // 3 - 3) // 10))
    return _nearest(rgb, (16 + 36 * red + 6 * green + blue, grey))


def _nearest(rgb: Rgb, indexes: Iterable[int]) -> int:
    return min(indexes, key=lambda index: sum((a - b) ** 2 for a, b in zip(rgb, rgb_of(index), strict=True)))


@lru_cache(maxsize=4096)
def _sequence(style: Style, colours: int, underline_styles: bool) -> str:
    fg, bg = reduce_colour(style.fg, colours), reduce_colour(style.bg, colours)
    attrs, underline = style.attrs, reduce_colour(style.underline_color, colours)
    if not underline_styles:
        attrs, underline = attrs & ~ANY_UNDERLINE | (Attr.UNDERLINE if attrs & ANY_UNDERLINE else Attr.NONE), None
    if colours < 16:
        # Bold is how a terminal with eight colours shows the bright ones.
        attrs |= Attr.BOLD if isinstance(fg, int) and fg >= 8 else Attr.NONE
        fg, bg = (colour % 8 if isinstance(colour, int) else None for colour in (fg, bg))
    return sgr(Style(fg, bg, attrs, underline))


class Pen:
    def __init__(self, features: Features) -> None:
        self._features = features

    def write(self, runs: Iterable[Run], x: int | None = None) -> str:
        """Begins and ends in the plain style.

        Given the column that it starts in, it puts the cursor right after characters whose width terminals disagree
        on, so that one of them cannot shift what follows.
        """
        features = self._features
        colours, underline_styles, links = features.colours, "usstyle" in features, "hyperlinks" in features
        parts = []
        current, link, adrift = PLAIN, "", False
        for text, style in runs:
            if adrift and x is not None:
                parts.append(f"\x1b[{x + 1}G")
            if style != current:
                parts.append(_sequence(style, colours, underline_styles))
                current = style
                if links and style.link != link:
                    parts.append(link_sequence(link := style.link))
            parts.append(text)
            if x is not None:
                x += (width := columns(text))
                adrift = width != len(text) or not (text.isascii() or text[-1] < "\u2600")
        return "".join(parts) + (END_LINK if link else "") + (RESET if current != PLAIN else "")
