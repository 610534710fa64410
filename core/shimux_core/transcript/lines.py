"""A journal as plain lines, each with its place and time. Other clients are served meanwhile."""

from __future__ import annotations

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple

from shimux_core.transcript.converters import CHANGES_ROW, plain_text

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.transcript.converters import Converter

_SLICE = 32 * 1024
_PIECES_IN_A_TURN = 250
_BLOCK = 64 * 1024
_BOUNDARY = rb"(?<=\n)|(?=" + CHANGES_ROW.pattern + rb")"

Test = Callable[[str], Awaitable[set[str]]]
"""Given whole lines, returns those that are wanted."""


class Line(NamedTuple):
    """One line, without its newline."""

    text: str
    cursor: int
    """The offset at which it was complete, and on the screen."""
    finished: bool = True


async def lines_between(activity: Activity, start: int, end: int) -> AsyncIterator[list[Line]]:
    """In batches. It ends early if the journal drops what comes next."""
    plain, position = plain_text(activity.terminal.size[0]), start
    while position < end:
        if position < activity.journal.start:
            return
        data = _slice(activity, position, end)
        async for batch in _located(plain, data, position):
            yield batch
        position += len(data)
    if rest := plain.rest():
        yield [Line(rest, end, finished=False)]


async def last_lines(activity: Activity, start: int, end: int, count: int) -> int:
    """The offset at which the last so many lines between two offsets begin."""
    async for first, last in _blocks_backward(activity, start, end):
        cursors = deque([first], maxlen=min(count, last - first) + 1)
        async for batch in lines_between(activity, first, last):
            cursors.extend(line.cursor for line in batch)
        if not (count := count - (len(cursors) - 1)):
            return cursors[0]
    return start


async def last_matches(activity: Activity, test: Test, count: int) -> list[Line]:
    """At most so many of the lines that pass the test, from the end of the retained output, oldest first."""
    found: list[Line] = []
    async for first, last in _blocks_backward(activity, 0, activity.journal.end):
        in_block: deque[Line] = deque(maxlen=count - len(found))
        plain, position = plain_text(activity.terminal.size[0]), first
        while activity.journal.start <= position < last:
            data, before = _slice(activity, position, last), plain.copy()
            # Giving each line its place is slow, so it is done only where there is a match.
            if wanted := await test(plain.feed(data)):
                async for batch in _located(before, data, position):
                    in_block.extend(line for line in batch if line.text in wanted)
            position += len(data)
            await asyncio.sleep(0)
        if (rest := plain.rest()) and await test(rest + "\n"):
            in_block.append(Line(rest, position, finished=False))
        found[:0] = in_block
        if len(found) == count:
            break
    return found


def _slice(activity: Activity, start: int, end: int) -> bytes:
    """It does not end inside a short escape sequence."""
    data = activity.journal.read(start, min(_SLICE, end - start))
    escape = data.rfind(b"\x1b", -32)
    return data[:escape] if escape > 0 and start + len(data) < end else data


async def _located(plain: Converter, data: bytes, offset: int) -> AsyncIterator[list[Line]]:
    pieces = re.split(_BOUNDARY, data) if b"\x1b" in data else re.findall(rb"[^\n]*\n|[^\n]+", data)
    for first in range(0, len(pieces), _PIECES_IN_A_TURN):
        batch = []
        for piece in pieces[first : first + _PIECES_IN_A_TURN]:
            # A move to another row ends a line that was drawn before it, perhaps long before, and may erase it.
            if move := CHANGES_ROW.match(piece):
                batch += [Line(text, offset) for text in plain.feed(move[0]).split("\n")[:-1]]
            offset += len(piece)
            batch += [Line(text, offset) for text in plain.feed(piece[move.end() if move else 0 :]).split("\n")[:-1]]
        yield batch
        await asyncio.sleep(0)


async def _blocks_backward(activity: Activity, start: int, end: int) -> AsyncIterator[tuple[int, int]]:
    """Ranges that begin with a line, the last one first."""
    first = end
    while first > (lowest := max(start, activity.journal.start)):
        reach, first = first, max(first - _BLOCK, lowest)
        if first > lowest:
            newline = activity.journal.read(first, reach - first).find(b"\n", 0, end - first - 1)
            if newline < 0:
                await asyncio.sleep(0)
                continue
            first += newline + 1
        yield first, end
        end = first
