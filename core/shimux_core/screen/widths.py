"""How text falls into cells."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat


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


def text_width(text: str) -> int:
    """The columns that text without control characters takes."""
    return len(text) if text.isascii() else sum(width for _, width in each_cell(text))


@lru_cache(maxsize=8192)
def cluster_width(cluster: str) -> int:
    from wcwidth import wcswidth

    return min(max(wcswidth(cluster), 0), 2)
