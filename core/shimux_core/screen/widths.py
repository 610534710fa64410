"""How text falls into cells."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat

_WIDE_IN_TMUX = frozenset("☝⛹✌✍🏋🏌🕴🕵🖐")
"""The emoji that take a skin tone and are narrow by Unicode."""
MARKS = "\U000e01ed\U000e01ee\U000e01ef"
"""In text that is to be drawn, one follows a character that takes 0, 1 or 2 columns whatever Unicode says.

They are variation selectors that no character has a use for, so they stay with it when text is cut into cells.
"""
_UNMARK = dict.fromkeys(map(ord, MARKS))


def cells(text: str) -> list[tuple[str, int]]:
    """Each character with what combines with it, and the columns (1 or 2; 0 for a stray mark) that it takes."""
    if text.isascii():
        return [(character, 1) for character in text]
    return list(each_cell(text))


def each_cell(text: str) -> Iterator[tuple[str, int]]:
    """As `cells`, for text that may be long."""
    if text.isascii():
        return zip(text, repeat(1))
    from wcwidth import iter_graphemes

    return ((cluster, cluster_width(cluster)) for cluster in iter_graphemes(text))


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


def unmarked(text: str) -> str:
    return text if text.isascii() or max(text) < MARKS[0] else text.translate(_UNMARK)


@lru_cache(maxsize=8192)
def cluster_width(cluster: str) -> int:
    import unicodedata

    from wcwidth import wcswidth

    if marks := [(at, MARKS.index(mark)) for at, mark in enumerate(cluster) if mark in MARKS and at]:
        return min(cluster_width(cluster[: marks[0][0] - 1]) + sum(width for _, width in marks), 2)
    if cluster[:1] in _WIDE_IN_TMUX:
        return 2
    # The C library, and so most programs, give one cell to these, and room to a mark that has a spacing of its own.
    if len(cluster) == 1 and (cluster in "\u2028\u2029" or "\U0001f1e6" <= cluster <= "\U0001f1ff"):
        return 1
    if len(cluster) == 1 and unicodedata.category(cluster) == "Mc":
        return 2 if unicodedata.east_asian_width(cluster) == "W" else 1
    return min(max(wcswidth(cluster), 0), 2)
