"""Lines of styled text, measured and cut by column."""

from collections.abc import Iterable
from functools import lru_cache

from shimux_core.screen.protocol import PLAIN, Run, Style
from shimux_core.screen.tmux_widths import marked
from shimux_core.screen.widths import each_cell, text_width

Line = tuple[Run, ...]

_wide_text_width = lru_cache(maxsize=2048)(text_width)


def columns(text: str) -> int:
    return len(text) if text.isascii() else _wide_text_width(text)


def width_of(line: Iterable[Run]) -> int:
    return sum([columns(run.text) for run in line])


def blank(width: int, style: Style = PLAIN) -> Line:
    return (Run(" " * width, style),) if width > 0 else ()


def cut(line: Iterable[Run], start: int, end: int) -> Line:
    """The columns from `start` up to `end`. Half of a wide character becomes a space."""
    kept = []
    left = 0
    for run in line:
        if left >= end:
            break
        right = left + columns(run.text)
        if start <= left and right <= end:
            kept.append(run)
        elif start < min(right, end):
            kept.append(Run(_cut_text(run.text, max(0, start - left), end - left), run.style))
        left = right
    return tuple(kept)


def _cut_text(text: str, start: int, end: int) -> str:
    if text.isascii():
        return text[start:end]
    kept = []
    left = 0
    for cluster, width in each_cell(text):
        if left > end:
            break
        right = left + width
        kept.append(cluster if start <= left and right <= end else " " * (min(right, end) - max(left, start)))
        left = right
    return "".join(kept)


def fit(line: Line, width: int, style: Style = PLAIN) -> Line:
    """Cut, or filled up with spaces of that style, to exactly this width."""
    spare = width - width_of(line)
    return line + blank(spare, style) if spare >= 0 else cut(line, 0, width)


def splice(line: Line, x: int, patch: Line) -> Line:
    """The line with the patch over it from column `x`. What sticks out is cut off."""
    width = width_of(line)
    patch, x = cut(patch, -x, width - x), max(0, x)
    return cut(line, 0, x) + patch + cut(line, x + width_of(patch), width) if patch else line


def mask_controls(text: str) -> str:
    """Text from anywhere, made safe to draw: controls and bytes that are not UTF-8 become underscores."""
    if text.isprintable():
        return text
    return "".join(["_" if c < " " or "\x7f" <= c <= "\x9f" or "\ud800" <= c <= "\udfff" else c for c in text])


def drawable(text: str) -> str:
    """As `mask_controls`, and with tmux's widths, for what is drawn among panes."""
    return marked(mask_controls(text))
