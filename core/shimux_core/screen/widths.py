"""How text falls into cells."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat

_WIDE_IN_TMUX = frozenset("☝⛹✌✍🏋🏌🕴🕵🖐")
"""The emoji that take a skin tone and are narrow by Unicode."""
_OPENING, _CLOSINGS = "\U000e01ec", "\U000e01ed\U000e01ee\U000e01ef"
"""The marks of `mark_cell`: variation selectors that no character has a use for."""
_MARKED_CELL = f"({_OPENING}[^{_OPENING}{_CLOSINGS}]*[{_CLOSINGS}])"
_UNMARK = dict.fromkeys(map(ord, _OPENING + _CLOSINGS))


def cells(text: str) -> list[tuple[str, int]]:
    """Each character with what combines with it, and the columns (1 or 2; 0 for a stray mark) that it takes."""
    if text.isascii():
        return [(character, 1) for character in text]
    return list(each_cell(text))


def each_cell(text: str) -> Iterator[tuple[str, int]]:
    """As `cells`, for text that may be long."""
    if text.isascii():
        return zip(text, repeat(1))
    return _cells_by_marks(text) if _OPENING in text else _cells_by_unicode(text)


def _cells_by_unicode(text: str) -> Iterator[tuple[str, int]]:
    from wcwidth import iter_graphemes

    return ((cluster, cluster_width(cluster)) for cluster in iter_graphemes(text))


def _cells_by_marks(text: str) -> Iterator[tuple[str, int]]:
    for index, part in enumerate(re.split(_MARKED_CELL, text)):
        if index % 2:
            yield part, _CLOSINGS.index(part[-1])
        elif part:
            yield from _cells_by_unicode(part)


def screen_cells(text: str) -> list[tuple[str, int]]:
    """As `cells`, for a row of a screen: there, what has no width or follows a joiner shares the cell before it."""
    found: list[tuple[str, int]] = []
    for cluster, width in each_cell(text):
        if found and (not width or (found[-1][0].endswith("\u200d") and cluster[0] > "\x7f")):
            found[-1] = (found[-1][0] + cluster, found[-1][1])
        else:
            found.append((cluster, width))
    return found


def text_width(text: str) -> int:
    """The columns that text without control characters takes."""
    return len(text) if text.isascii() else sum(width for _, width in each_cell(text))


def mark_cell(text: str, width: int) -> str:
    """For drawing: it then counts as one cell of 0, 1 or 2 columns, whatever Unicode says of it and its neighbours."""
    return _OPENING + unmarked(text) + _CLOSINGS[width]


def unmarked(text: str) -> str:
    return text if text.isascii() or max(text) < _OPENING else text.translate(_UNMARK)


@lru_cache(maxsize=8192)
def cluster_width(cluster: str) -> int:
    import unicodedata

    from wcwidth import wcswidth

    if cluster[:1] in _WIDE_IN_TMUX:
        return 2
    # The C library, and so most programs, give one cell to these, and room to a mark that has a spacing of its own.
    if len(cluster) == 1 and (cluster in "\u2028\u2029" or "\U0001f1e6" <= cluster <= "\U0001f1ff"):
        return 1
    if len(cluster) == 1 and unicodedata.category(cluster) == "Mc":
        return 2 if unicodedata.east_asian_width(cluster) == "W" else 1
    return min(max(wcswidth(cluster), 0), 2)
