"""The widths of characters as tmux has them: from `codepoint-widths`, else from the C library.

The engine does this for the cells of panes. This is the same for formats and the status line.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from shimux_core.screen import engine_name
from shimux_core.screen.widths import cluster_width, each_cell, mark_cell, unmarked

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
        _marked_cluster.cache_clear()
    return found


def chosen() -> tuple[int, ...]:
    """What `choose` last returned."""
    return tuple(_chosen)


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
    """For drawing: with marks around each cell that Unicode would measure otherwise."""
    return text if text.isascii() else "".join([_marked_cluster(cluster) for cluster, _ in each_cell(text)])


@lru_cache(maxsize=8192)
def _marked_cluster(cluster: str) -> str:
    starts = [at for at in range(len(cluster)) if not at or _begins_cell(cluster[at - 1], cluster[at])]
    if unmarked(cluster) != cluster or (len(starts) == 1 and not any(map(_differs, cluster))):
        return cluster
    cells = [cluster[start:end] for start, end in pairwise([*starts, len(cluster)])]
    return "".join([cell if cell.isascii() else mark_cell(cell, _cell_width(cell)) for cell in cells])


def _begins_cell(before: str, character: str) -> bool:
    """Inside what Unicode takes for one character, as a vowel sign does in the scripts of India."""
    is_flag_or_tone = "\U0001f1e6" <= character <= "\U0001f1ff" or "\U0001f3fb" <= character <= "\U0001f3ff"
    if engine_name() != "compiled" or before == "\u200d" or (is_flag_or_tone and not before.isascii()):
        return False
    return character.isascii() or width_of(character) > 0 or _differs(character)


def _differs(character: str) -> bool:
    return not character.isascii() and width_of(character) != cluster_width(character)


def _cell_width(cell: str) -> int:
    first = next((at for at, character in enumerate(cell) if _differs(character)), len(cell))
    return min(cluster_width(cell[:first]) + sum(map(width_of, filter(_differs, cell))), 2)
