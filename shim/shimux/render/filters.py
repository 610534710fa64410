"""Picks text by its style."""

from collections.abc import Callable

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.protocol import Attr, Color, Row, Run, Style
from shimux_core.screen.sgr import ANY_UNDERLINE
from shimux_core.screen.widths import text_width

Test = Callable[[Style], bool]

_ATTRS = {
    "bold": Attr.BOLD,
    "dim": Attr.DIM,
    "italic": Attr.ITALIC,
    "underline": ANY_UNDERLINE,
    "blink": Attr.BLINK,
    "reverse": Attr.REVERSE,
    "hidden": Attr.HIDDEN,
    "strike": Attr.STRIKE,
}
_COLORS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")


def parse_filter(alternatives: list[str]) -> Test:
    """A style passes if it meets all the comma-separated terms of any one alternative."""
    tests = [[_term(term.strip().lower()) for term in text.split(",")] for text in alternatives]
    return lambda style: any(all(test(style) for test in terms) for terms in tests)


def blank_out(row: Row, keep: Test) -> Row:
    """Replaces the runs that fail `keep` with spaces, so that the others stay in their columns."""
    return row._replace(runs=tuple(run if keep(run.style) else Run(" " * text_width(run.text)) for run in row.runs))


def _term(term: str) -> Test:
    if term in _ATTRS:
        return lambda style: bool(style.attrs & _ATTRS[term])
    side, _, name = term.partition("=")
    if side not in ("fg", "bg"):
        raise ShimuxError(ErrorCode.USAGE, f"{term!r} is not a style; use {', '.join(_ATTRS)}, fg=COLOR or bg=COLOR")
    colors = _colors(name)
    return lambda style: (style.fg if side == "fg" else style.bg) in colors


def _colors(name: str) -> tuple[Color, ...]:
    basic = name.removeprefix("bright").lstrip("-")
    if basic in _COLORS:
        index = _COLORS.index(basic)
        return (index + 8,) if basic != name else (index, index + 8)
    if name == "default":
        return (None,)
    if name.isascii() and name.isdigit() and len(name) <= 3 and int(name) < 256:
        return (int(name),)
    if len(name) == 7 and name[0] == "#" and not name[1:].strip("0123456789abcdef"):
        red, green, blue = bytes.fromhex(name[1:])
        return ((red, green, blue),)
    raise ShimuxError(
        ErrorCode.USAGE, f"{name!r} is not a colour; use a name such as red or bright-red, 0 to 255, or #rrggbb"
    )
