"""A journal as plain lines, each with its place and time. Other clients are served meanwhile."""

from __future__ import annotations

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from itertools import accumulate, islice
from typing import TYPE_CHECKING, NamedTuple

from shimux_core.transcript.converters import CHANGES_ROW, changes_row, plain_text

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.transcript.converters import Converter

_SLICE = 16 * 1024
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
    if not changes_row(data):
        texts, ends = plain.copy().feed(data).split("\n")[:-1], data.split(b"\n")[:-1]
        if len(texts) == len(ends):
            plain.feed(data)
            cursors = accumulate([len(end) + 1 for end in ends], initial=offset)
            yield list(map(Line, texts, islice(cursors, 1, None)))
            await asyncio.sleep(0)
            return
    pieces = re.split(_BOUNDARY, data)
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
            length = _to_a_line_start(activity, activity.journal.read(first, min(reach, end - 1) - first))
            if length is None:
                await asyncio.sleep(0)
                continue
            first += length
        yield first, end
        end = first


def _to_a_line_start(activity: Activity, data: bytes) -> int | None:
    """A full-screen program may print no newline at all. Its first line here may be a false one, for lack of a row."""
    if (newline := data.find(b"\n")) >= 0:
        return newline + 1
    plain, fed, lines = plain_text(activity.terminal.size[0]), None, 0
    for move in islice(CHANGES_ROW.finditer(data), _PIECES_IN_A_TURN):
        if "\n" in plain.feed(data[move.start() if fed is None else fed : move.end()]) and (lines := lines + 1) == 2:
            return move.start()
        fed = move.end()
    return None
