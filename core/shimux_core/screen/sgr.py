"""Styles to and from SGR sequences."""

import re
from collections.abc import Iterable
from functools import lru_cache

from shimux_core.screen.protocol import PLAIN, Attr, Color, Rgb, Row, Run, Style

RESET = "\x1b[0m"
END_LINK = "\x1b]8;;\x1b\\"
UNDERLINES = (Attr.UNDERLINE, Attr.DOUBLE_UNDERLINE, Attr.CURLY_UNDERLINE, Attr.DOTTED_UNDERLINE, Attr.DASHED_UNDERLINE)
ANY_UNDERLINE = Attr(sum(UNDERLINES))

ATTR_CODES = {
    Attr.BOLD: "1",
    Attr.DIM: "2",
    Attr.ITALIC: "3",
    Attr.UNDERLINE: "4",
    Attr.BLINK: "5",
    Attr.REVERSE: "7",
    Attr.HIDDEN: "8",
    Attr.STRIKE: "9",
    Attr.DOUBLE_UNDERLINE: "4:2",
    Attr.CURLY_UNDERLINE: "4:3",
    Attr.DOTTED_UNDERLINE: "4:4",
    Attr.DASHED_UNDERLINE: "4:5",
    Attr.OVERLINE: "53",
}
_SETS = {
    1: Attr.BOLD,
    2: Attr.DIM,
    3: Attr.ITALIC,
    5: Attr.BLINK,
    6: Attr.BLINK,
    7: Attr.REVERSE,
    8: Attr.HIDDEN,
    9: Attr.STRIKE,
    53: Attr.OVERLINE,
}
_CLEARS = {
    22: Attr.BOLD | Attr.DIM,
    23: Attr.ITALIC,
    24: ANY_UNDERLINE,
    25: Attr.BLINK,
    27: Attr.REVERSE,
    28: Attr.HIDDEN,
    29: Attr.STRIKE,
    55: Attr.OVERLINE,
}
_SEQUENCES = r"((?:\x1b\[[0-9;:]*m|\x1b\]8;[^\x1b]*\x1b\\)+)"


def color_code(color: Color, base: int) -> str:
    """The parameters that set a color; `base` is 30 for the foreground, 40 the background, 50 the underline."""
    if color is None:
        return str(base + 9)
    if isinstance(color, tuple):
        return f"{base + 8};2;{color[0]};{color[1]};{color[2]}"
    if color >= 16 or base == 50:
        return f"{base + 8};5;{color}"
    return str(base + color if color < 8 else base + 52 + color)


@lru_cache(maxsize=4096)
def sgr(style: Style) -> str:
    """The one sequence that sets this style whatever came before. The link is no part of it."""
    codes = ["0", *(code for attr, code in ATTR_CODES.items() if style.attrs & attr)]
    colors = ((style.fg, 30), (style.bg, 40), (style.underline_color, 50))
    codes += [color_code(color, base) for color, base in colors if color is not None]
    return f"\x1b[{';'.join(codes)}m"


def link_sequence(link: str, link_id: str = "") -> str:
    return f"\x1b]8;{link_id and 'id='}{link_id};{link}\x1b\\"


def format_runs(runs: Iterable[Run], link_ids: bool = False) -> str:
    """Text for a terminal that begins and ends in the plain style."""
    parts = []
    current = PLAIN
    for text, style in (*runs, Run("")):
        if style[:4] != current[:4]:
            parts.append(sgr(style))
        if style.link != current.link or (link_ids and style.link_id != current.link_id):
            parts.append(link_sequence(style.link, style.link_id * link_ids))
        parts.append(text)
        current = style
    return "".join(parts)


def recolored(lines: list[str], palette: dict[int, Rgb]) -> list[str]:
    """Lines from `format_runs`, with these colors in place of their indexes."""
    entries = tuple(palette.items())
    return [_recolored(line, entries) for line in lines] if palette else lines


@lru_cache(maxsize=256)
def _recolored(line: str, entries: tuple[tuple[Color, Color], ...]) -> str:
    palette = dict(entries)
    runs = [
        Run(text, style._replace(fg=palette.get(style.fg, style.fg), bg=palette.get(style.bg, style.bg)))
        for text, style in parse_runs(line)
    ]
    return format_runs(runs, link_ids=True)


def shown_runs(runs: Iterable[Run]) -> list[Run]:
    """The runs without the blanks at the end that show nothing."""
    shown = list(runs)
    while shown and shown[-1].style == PLAIN:
        if text := shown.pop().text.rstrip(" "):
            return [*shown, Run(text)]
    return shown


def written_runs(row: Row) -> list[Run]:
    """The runs without the erased cells at the end."""
    runs, erased = list(row.runs), row.erased
    while erased:
        text, style = runs.pop()
        if len(text) > erased:
            runs.append(Run(text[:-erased], style))
        erased = max(erased - len(text), 0)
    return runs


def parse_runs(text: str) -> tuple[Run, ...]:
    """The runs of text that holds no sequences but SGR and OSC 8, such as one of `Screen.sgr_rows`."""
    if "\x1b" not in text:
        return (Run(text),) if text else ()
    parts = re.split(_SEQUENCES, text)
    runs = [Run(parts[0])] if parts[0] else []
    style = PLAIN
    for sequences, part in zip(parts[1::2], parts[2::2], strict=True):
        style = apply_sequences(style, sequences)
        if runs and runs[-1].style == style:
            runs[-1] = Run(runs[-1].text + part, style)
        elif part:
            runs.append(Run(part, style))
    return tuple(runs)


@lru_cache(maxsize=4096)
def apply_sequences(style: Style, sequences: str) -> Style:
    for sequence in sequences.split("\x1b"):
        if sequence.startswith("["):
            style = apply_sgr(style, sequence[1:-1])
        elif sequence.startswith("]8;"):
            parameters, _, link = sequence[3:].partition(";")
            style = style._replace(link=link, link_id=parameters.removeprefix("id=") if link else "")
    return style


@lru_cache(maxsize=4096)
def apply_sgr(style: Style, parameters: str) -> Style:
    """The style after `CSI parameters m`. Parameters are digits, semicolons and colons."""
    fg, bg, attrs, underline_color, link, link_id = style
    groups = [[int(number[:9] or 0) for number in group.split(":")] for group in parameters.split(";")]
    while groups:
        code, *rest = groups.pop(0)
        if code == 0:
            fg, bg, attrs, underline_color = None, None, Attr.NONE, None
        elif code in (4, 21):
            kind = 2 if code == 21 else rest[0] if rest else 1
            if kind <= len(UNDERLINES):
                attrs = attrs & ~ANY_UNDERLINE | (UNDERLINES[kind - 1] if kind else Attr.NONE)
        elif code in _SETS:
            attrs |= _SETS[code]
        elif code in _CLEARS:
            attrs &= ~_CLEARS[code]
        elif 30 <= code <= 37 or 90 <= code <= 97:
            fg = code % 10 + (8 if code >= 90 else 0)
        elif 40 <= code <= 47 or 100 <= code <= 107:
            bg = code % 10 + (8 if code >= 100 else 0)
        elif code in (38, 39, 48, 49, 58, 59):
            color = None
            if code % 10 == 8:
                if not rest and groups:
                    count = 4 if groups[0][0] == 2 else 2
                    rest, groups = [group[0] for group in groups[:count]], groups[count:]
                if (color := _extended_color(rest)) is None:
                    continue
            if code < 40:
                fg = color
            elif code < 50:
                bg = color
            else:
                underline_color = color
    return Style(fg, bg, attrs, underline_color, link, link_id)


def _extended_color(numbers: list[int]) -> Color:
    match numbers:
        case [5, index] if index < 256:
            return index
        case [2, red, green, blue] | [2, _, red, green, blue] if max(red, green, blue) < 256:
            return (red, green, blue)
    return None
