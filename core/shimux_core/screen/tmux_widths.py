"""The widths of characters as tmux has them: from `codepoint-widths`, else from the C library.

The engine does this for the cells of panes. This is the same for formats and the status line.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

from shimux_core.screen import engine_name
from shimux_core.screen.widths import MARKS, cluster_width

_CODE = r"U\+\s*(?:0[xX])?([0-9a-fA-F]+)"
_ENTRY = rf"(?:{_CODE}(?:-{_CODE})?|([^=]))=\s*\+?0*([012])"
_CODES = 0x110000
_THROUGH = 3
"""In place of a width: the entry before this one holds for all characters up to this one."""
_chosen: list[int] = []


def choose(entries: Iterable[str]) -> tuple[int, ...]:
    """Takes the members of `codepoint-widths` for this process, and returns them as `Tuning.widths`.

    As in tmux, one that is malformed or about ASCII does nothing, and the last about a character counts.
    """
    found = _encode(tuple(entries))
    if found != tuple(_chosen):
        _chosen[:] = found
        width_of.cache_clear()
    return found


@lru_cache(maxsize=1)
def _encode(entries: tuple[str, ...]) -> tuple[int, ...]:
    widths = bytearray()
    for match in filter(None, (re.fullmatch(_ENTRY, entry) for entry in entries)):
        first = int(match[1], 16) if match[1] else ord(match[3])
        end = 1 + (int(match[2], 16) if match[2] else first)
        if (first := max(first, 0x80)) < end <= _CODES:
            widths += b"-" * (end - len(widths))
            widths[first:end] = match[4].encode() * (end - first)
    found = []
    for run in re.finditer(rb"0+|1+|2+", widths) if widths else ():
        found.append(4 * run.start() + int(run[0][:1]))
        if len(run[0]) > 1:
            found.append(4 * (run.end() - 1) + _THROUGH)
    return tuple(found)


@lru_cache(maxsize=8192)
def width_of(character: str) -> int:
    """Of one character beyond ASCII."""
    at = bisect_left(_chosen, 4 * ord(character))
    if at < len(_chosen) and _chosen[at] % 4 == _THROUGH:
        return _chosen[at - 1] % 4
    if at < len(_chosen) and _chosen[at] // 4 == ord(character):
        return _chosen[at] % 4
    if engine_name() != "compiled":
        return 2 if "\U0001f3fb" <= character <= "\U0001f3ff" else cluster_width(character)
    from shimux_core.screen.compiled.library import system_width

    return system_width(character)


def marked(text: str) -> str:
    """For drawing: with a mark after each character to which Unicode gives another width."""
    if text.isascii():
        return text
    return "".join([c if c.isascii() or width_of(c) == cluster_width(c) else c + MARKS[width_of(c)] for c in text])
