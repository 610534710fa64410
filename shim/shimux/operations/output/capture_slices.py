"""Reading a long history for `capture` without holding up the server's other clients."""

import asyncio
from collections.abc import AsyncIterator

from shimux_core.screen.protocol import Screen

_ROWS_IN_A_SLICE = 499
"""A prime, so that slices do not keep falling inside lines of one length."""

Slices = AsyncIterator[tuple[Screen, int, int]]


async def slices(screen: Screen, start: int, end: int, join: bool) -> Slices:
    """Ranges of rows of the screen as it is now. With `join` each ends with a line."""
    start = max(start, -screen.history_size)
    if screen.shares_history and end - start > _ROWS_IN_A_SLICE:
        screen = screen.copy()
        for last in range(start + _ROWS_IN_A_SLICE, end, _ROWS_IN_A_SLICE):
            if not (join and screen.styled_rows(last, last)[0].wrapped):
                yield screen, start, last
                start = last + 1
            await asyncio.sleep(0)
    yield screen, start, end


async def plain_text(parts: Slices, join: bool) -> str:
    return without_blank_end([screen.text(start, end, join=join) async for screen, start, end in parts])


def without_blank_end(texts: list[str]) -> str:
    while texts and not texts[-1].rstrip("\n"):
        texts.pop()
    return "\n".join([*texts[:-1], texts[-1].rstrip("\n")]) if texts else ""
