"""Searches the screen for what is new on it: a program that writes only changed cells may split any text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING

from shimux_core.screen.widths import text_width

if TYPE_CHECKING:
    from shimux_core.screen.protocol import Screen
    from shimux_core.transcript.plain import Patch
    from shimux_core.waits.pattern import Pattern, Span

_MAX_MATCHES = 100_000


def text_to_search(screen: Screen) -> tuple[str, bool]:
    """The screen's lines, and whether they end at the cursor, in a line that the program may not have finished."""
    cursor, text = screen.cursor, screen.text(join=True)
    if screen.modes.alternate_screen or not cursor.x:
        return text, False
    rest = screen.text(cursor.y).rstrip("\n")
    is_open = bool(rest) and "\n" not in rest and text_width(rest) <= cursor.x + cursor.pending_wrap
    return (text.rstrip("\n"), True) if is_open else (text, False)


async def new_match(pattern: Pattern, before: str, now: str) -> Span | None:
    """A match that the screen shows more often than it did."""
    if not (spans := await pattern.find(now, most=_MAX_MATCHES)):
        return None
    old = Counter(before[span.start : span.end] for span in await pattern.find(before, most=_MAX_MATCHES))
    for span in spans:
        old[now[span.start : span.end]] -= 1
        if old[now[span.start : span.end]] < 0:
            return span
    return None


async def patched_match(
    pattern: Pattern, before: str, now: str, patches: Collection[Patch], cols: int, *, open_end: bool
) -> Span | None:
    """A match of which a patch wrote a part, in a line that is not just as it was."""
    old_lines, lines = before.split("\n"), now.split("\n")
    for span in await pattern.find(now, most=_MAX_MATCHES, open_end=open_end):
        begin = now.rfind("\n", 0, span.start) + 1
        line = now[begin:].partition("\n")[0]
        if lines.count(line) > old_lines.count(line) and any(
            _wrote(patch, line, span.start - begin, span.end - begin, cols) for patch in patches
        ):
            return span
    return None


def _wrote(patch: Patch, line: str, start: int, end: int, cols: int) -> bool:
    column, written = patch
    text = written.strip(" ")
    column += written.index(text)
    at = max(start - len(text), -1)
    while text and 0 <= (at := line.find(text, at + 1)) < end:
        if text_width(line[:at]) % cols == column % cols:
            return True
    return False
