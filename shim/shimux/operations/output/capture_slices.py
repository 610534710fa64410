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
    return await joined(screen.text(start, end, join=join) async for screen, start, end in parts)


async def joined(texts: AsyncIterator[str], before: str = "", after: str = "") -> str:
    """The texts as lines, without the blank ones at the end."""
    # Adding to a local string grows it in place, so no step copies the whole, as one `join` would.
    whole, line_ends = before, 0
    async for text in texts:
        if filled := text.rstrip("\n"):
            whole += "\n" * line_ends + filled
            line_ends = 0
        line_ends += len(text) - len(filled) + 1
    whole += after
    return whole
