"""Large characters, for the clock and the pane numbers."""

from collections.abc import Iterator

from shimux.state.overlay import Patch
from shimux.tty.lines import blank
from shimux_core.screen.protocol import Color, Style

GLYPH_ROWS = 5
GLYPH_COLS = 6
"""With the gap that follows it."""

_CHARACTERS = "0123456789:APM"
_PICTURE = """\
#####     # ##### ##### #   # ##### ##### ##### ##### #####       ##### ##### #   #
#   #     #     #     # #   # #     #         # #   # #   #   #   #   # #   # ## ##
#   #     # ##### ##### ##### ##### #####     # ##### #####       ##### ##### # # #
#   #     # #         #     #     # #   #     # #   #     #   #   #   # #     #   #
#####     # ##### #####     # ##### #####     # ##### #####       #   # #     #   #"""


def large(text: str, x: int, y: int, color: Color) -> Iterator[Patch]:
    """The inked cells only."""
    ink = blank(1, Style(color, color))
    for position, character in enumerate(text):
        if (start := _CHARACTERS.find(character) * GLYPH_COLS) >= 0:
            for row, picture in enumerate(_PICTURE.split("\n")):
                inked = (column for column, mark in enumerate(picture[start : start + GLYPH_COLS]) if mark == "#")
                yield from (Patch(x + position * GLYPH_COLS + column, y + row, ink) for column in inked)
