"""Writes widths.h, from the wcwidth and regex packages, and color_names.h. Run it for a new version of Unicode."""

import textwrap
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import regex
import wcwidth

from shimux_core.screen.palette import x11_colors
from shimux_core.screen.widths import cells, cluster_width


def _table(name: str, test: Callable[[str], object]) -> str:
    groups = (list(codes) for found, codes in groupby(range(0xA0, 0x110000), lambda c: bool(test(chr(c)))) if found)
    ranges = " ".join(f"{{0x{codes[0]:x},0x{codes[-1]:x}}}," for codes in groups)
    return f"static const uint32_t {name}[][2] = {{\n{textwrap.fill(ranges, 120)}\n}};\n"


def _clings(character: str) -> bool:
    """Whether it has a width, and yet Unicode makes one character of it and a neighbour that has one too."""
    pairs = (f"x{character}", f"{character}x", character * 2)
    return cluster_width(character) > 0 and any(len(cells(pair)) == 1 for pair in pairs)


if __name__ == "__main__":
    Path(__file__).with_name("widths.h").write_text(
        f"/* Unicode {wcwidth.list_versions()[-1]}. Written by generate_tables.py. */\n"
        + _table("ZERO_WIDTH", lambda character: cluster_width(character) == 0)
        + _table("WIDE", lambda character: cluster_width(character) == 2)
        + _table("CLINGS", _clings)
        + _table("TAKES_SKIN_TONE", regex.compile(r"\p{Emoji_Modifier_Base}").match)
    )
    names = " ".join(f'{{"{name}",0x{color[1:]}}},' for name, color in sorted(x11_colors().items()))
    Path(__file__).with_name("color_names.h").write_text(
        "/* X11's names for colours, sorted. Written by generate_tables.py. */\n"
        "typedef struct {\n    char name[24];\n    int color;\n} ColorName;\n"
        f"static const ColorName COLOR_NAMES[] = {{\n{textwrap.fill(names, 120)}\n}};\n"
    )
