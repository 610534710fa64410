"""The widths of characters as tmux has them: from `codepoint-widths`, else from the C library.

The engine does this for the cells of panes. This is the same for formats and the status line.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from shimux_core.screen import engine_name
from shimux_core.screen.widths import MARKS, cluster_width

_ENTRY = r"(?:U\+\s*(?:0[xX])?([0-9a-fA-F]+)|([^=]))=\s*\+?0*([012])"
_chosen: dict[int, int] = {}


def choose(entries: Iterable[str]) -> tuple[int, ...]:
    """Takes the members of `codepoint-widths` for this process, and returns them as `Tuning.widths`.

    As in tmux, one that is malformed or about ASCII does nothing, and the last about a character counts.
    """
    matches = filter(None, (re.fullmatch(_ENTRY, entry) for entry in entries))
    found = {int(match[1], 16) if match[1] else ord(match[2]): int(match[3]) for match in matches}
    found = {code: width for code, width in found.items() if 0x80 <= code <= 0x10FFFF}
    if found != _chosen:
        _chosen.clear()
        _chosen.update(found)
        width_of.cache_clear()
    return tuple(sorted(4 * code + width for code, width in found.items()))


@lru_cache(maxsize=8192)
def width_of(character: str) -> int:
    """Of one character beyond ASCII."""
    if ord(character) in _chosen:
        return _chosen[ord(character)]
    if engine_name() != "compiled":
        return 2 if "\U0001f3fb" <= character <= "\U0001f3ff" else cluster_width(character)
    from shimux_core.screen.compiled.library import system_width

    return system_width(character)


def marked(text: str) -> str:
    """For drawing: with a mark after each character to which Unicode gives another width."""
    if text.isascii():
        return text
    return "".join([c if c.isascii() or width_of(c) == cluster_width(c) else c + MARKS[width_of(c)] for c in text])
