"""tmux's styles (`fg=red,bold`), and text in which they are embedded as `#[fg=red,bold]`.

In such text `##` stands for `#`, so `##[` begins no style.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from shimux.tmux_lang.colors import color_hex, color_name, color_value
from shimux_core.screen.protocol import PLAIN, Attr, Color, Style
from shimux_core.screen.tmux_widths import marked
from shimux_core.screen.widths import each_cell, unmarked

__all__ = [
    "Look",
    "StyleToken",
    "apply_style",
    "check_style",
    "color_hex",
    "color_name",
    "color_value",
    "parse_style",
    "style_end",
    "text_width",
    "tokens",
    "trim_right",
]

_ATTRIBUTES = {
    "bright": Attr.BOLD,
    "bold": Attr.BOLD,
    "dim": Attr.DIM,
    "underscore": Attr.UNDERLINE,
    "blink": Attr.BLINK,
    "reverse": Attr.REVERSE,
    "hidden": Attr.HIDDEN,
    "italics": Attr.ITALIC,
    "strikethrough": Attr.STRIKE,
    "double-underscore": Attr.DOUBLE_UNDERLINE,
    "curly-underscore": Attr.CURLY_UNDERLINE,
    "dotted-underscore": Attr.DOTTED_UNDERLINE,
    "dashed-underscore": Attr.DASHED_UNDERLINE,
    "overline": Attr.OVERLINE,
    "acs": Attr.NONE,
}
_COLOR_FIELDS = {"fg": "fg", "bg": "bg", "us": "underline_color"}
_RANGE = r"left|right|(?:window|control)\|[0-9]+|pane\|%[0-9]+|session\|\$[0-9]+|user\|.+"


class Look(NamedTuple):
    """A parsed tmux style: colors, attributes, alignment, list and range."""

    style: Style = PLAIN
    align: str = ""
    """left, centre, right, absolute-centre, or nothing."""
    fill: Color = None
    list: str = ""
    """on, focus, left-marker, right-marker, or nothing."""
    range: str = ""
    """As it was written: `left`, `window|3`..."""
    default_change: str = ""
    """push-default, pop-default or set-default, if the last style said so."""
    ignore: bool = False
    """Further styles are shown as text."""
    no_attributes: bool = False
    """`noattr`: laid over other text, it drops that text's attributes."""
    line_drawing: bool = False
    width: str = ""
    """Columns, or a percentage."""
    dim: int = 0
    """By how many percent a pane's colours are darkened."""


@lru_cache(maxsize=1024)
def parse_style(text: str, default: Style = PLAIN, start: Look | None = None) -> Look | None:
    """`start`, or else `default`, changed by the style; None if the text is not a style."""
    look: Look | None = Look(default) if start is None else start._replace(default_change="")
    for word in text.replace(",", " ").replace("\n", " ").split(" "):
        if word and look is not None:
            look = _apply_word(word, look, default)
    return look


def check_style(text: str) -> bool:
    return parse_style(text) is not None


def apply_style(text: str, base: Style = PLAIN) -> Style:
    """`base` with the colours and attributes that the style names; unchanged if the text is not a style."""
    look = parse_style(text, base)
    return base if look is None else look.style


def _apply_word(word: str, look: Look, default: Style) -> Look | None:
    name, equals, value = word.lower().partition("=")
    if not equals:
        return _apply_switch(name, look, default)
    if name in _COLOR_FIELDS and (color := color_name(value)):
        field = _COLOR_FIELDS[name]
        chosen = getattr(default, field) if color == "default" else color_value(color)
        return look._replace(style=look.style._replace(**{field: chosen}))  # type: ignore[arg-type]
    if name == "fill" and color_name(value):
        return look._replace(fill=color_value(value))
    if name == "align" and value in ("left", "centre", "right", "absolute-centre"):
        return look._replace(align=value)
    if name == "list" and value in ("on", "focus", "left-marker", "right-marker"):
        return look._replace(list=value)
    if name == "range" and re.fullmatch(_RANGE, value):
        kind, bar, argument = word.partition("=")[2].partition("|")
        return look._replace(range=kind.lower() + bar + argument[:15])
    if name == "link":
        link = word.partition("=")[2]
        return look._replace(style=look.style._replace(link=link)) if link.isprintable() else None
    if name == "width" and re.fullmatch("[0-9]{1,18}|(?:100|[0-9]{1,2})%", value):
        return look._replace(width=value)
    if name == "dim" and re.fullmatch("0{0,9}(?:100|[0-9]{1,2})%?", value):
        return look._replace(dim=int(value.removesuffix("%")))
    return look if name == "pad" and value.isascii() and value.isdigit() else None


def _apply_switch(name: str, look: Look, default: Style) -> Look | None:
    match name:
        case "default":
            return look._replace(style=default, no_attributes=False, line_drawing=False)
        case "none":
            return look._replace(style=look.style._replace(attrs=Attr.NONE), no_attributes=False, line_drawing=False)
        case "ignore" | "noignore":
            return look._replace(ignore=name == "ignore")
        case "push-default" | "pop-default" | "set-default":
            return look._replace(default_change=name)
        case "nolist":
            return look._replace(list="")
        case "norange":
            return look._replace(range="")
        case "nolink":
            return look._replace(style=look.style._replace(link=""))
        case "noalign":
            return look._replace(align="")
        case "noattr":
            return look._replace(no_attributes=True)
        case "nodefault" | "nonone":
            return look
    unset = name.startswith("no")
    names = name.removeprefix("no").split("|")
    if not all(name in _ATTRIBUTES for name in names):
        return None
    named = Attr(sum({_ATTRIBUTES[name] for name in names}))
    style = look.style._replace(attrs=look.style.attrs & ~named if unset else look.style.attrs | named)
    return look._replace(style=style, line_drawing=not unset if "acs" in names else look.line_drawing)


class StyleToken(NamedTuple):
    """A stretch of text, or one style."""

    source: str
    shown: str = ""
    style: str | None = None
    """What is between the brackets."""


def tokens(text: str) -> Iterator[StyleToken]:
    """Control characters show as nothing. A style that is never closed ends the text."""
    position = 0
    while (mark := text.find("#", position)) >= 0:
        if mark > position:
            yield _plain(text[position:mark])
        if text.startswith("#[", mark):
            if (position := style_end(text, mark + 2) + 1) == 0:
                return
            yield StyleToken(text[mark:position], style=text[mark + 2 : position - 1])
        else:
            position = mark + (2 if text.startswith("##", mark) else 1)
            yield StyleToken(text[mark:position], "#")
    if position < len(text):
        yield _plain(text[position:])


def _plain(text: str) -> StyleToken:
    if not text.isprintable():
        text = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", "", text)
    return StyleToken(text, text)


def style_end(text: str, start: int) -> int:
    """Where the closing bracket is, not counting one inside `#{...}`; -1 if there is none."""
    end = text.find("]", start)
    if end < 0 or text.find("#", start, end) < 0:
        return end
    depth = 0
    for match in re.compile(r"#[,#{}:]|[\]}]").finditer(text, start):
        if match[0] == "]" and depth <= 0:
            return match.start()
        depth += (match[0] == "#{") - (match[0] == "}")
    return -1


def _pieces(text: str) -> Iterator[tuple[str, int | None]]:
    """Each cell as it is written, with its width, and each style, with None."""
    for token in tokens(text):
        if token.style is not None:
            yield token.source, None
        elif token.source == "##":
            yield token.source, 1
        else:
            yield from ((unmarked(cell), width) for cell, width in each_cell(marked(token.shown)))


def _is_simple(text: str) -> bool:
    return text.isascii() and text.isprintable() and "#" not in text


def text_width(text: str) -> int:
    """The columns that text with styles in it takes."""
    return len(text) if _is_simple(text) else sum(width or 0 for _, width in _pieces(text))


def trim_right(text: str, limit: int) -> str:
    """The last `limit` columns, with all the styles."""
    excess = text_width(text) - limit
    if excess <= 0:
        return text
    kept = []
    for source, width in _pieces(text):
        if width is None or excess <= 0:
            kept.append(source)
        excess -= width or 0
    return "".join(kept)
