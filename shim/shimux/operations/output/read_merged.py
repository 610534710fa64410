"""`read` line by line: with the time of each, or of several panes in the order in which they were printed."""

import asyncio
import math
import os
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from shimux.operations.context import OperationContext
from shimux.operations.output.grep import clock
from shimux.operations.output.read import ReadRequest, ReadResult, reader_turn, start_is_readers, start_of
from shimux.operations.output.read_claims import Claim, Span
from shimux.operations.output.wait import activity_of, resumed_pane
from shimux_core.activity import Activity, positions
from shimux_core.activity.watch import Watch
from shimux_core.transcript.lines import Line, lines_between
from shimux_core.transcript.pages import line_start, read_plain

_PAGE_BYTES = 4 << 20
_STREAMED_BYTES = 1 << 18
_LONGEST_HELD = 1 << 15
"""A follower waits for the end of a line, unless that takes more output than this, as a progress bar may."""


@dataclass
class _Place:
    pane: int
    name: str
    cursor: int
    end: int | None = None
    """Of the one page of a read that does not follow."""


@dataclass
class _Progress:
    places: list[_Place]
    lines: int | None
    deadline: float | None
    hold: str = field(default_factory=lambda: os.urandom(8).hex())
    joined: bool = False
    """It goes on from its reader's places."""


class _Source:
    """The lines of one pane that are ready to be merged."""

    def __init__(self, activity: Activity, place: _Place, owed: Span | None, *, follows: bool) -> None:
        self.place, self.activity = place, activity
        self.start = place.cursor = owed.start if owed else place.cursor
        self.end = owed.end if owed else max(activity.journal.end if place.end is None else place.end, place.cursor)
        self.ended = (activity.terminal.exit is not None or activity.released) and self.end == activity.journal.end
        self.dropped = max(activity.journal.start - place.cursor, 0)
        self.ready: deque[tuple[float | None, Line]] = deque()
        self._goes_on = follows and not self.ended
        self._batches = self._timed_batches()
        place.cursor += self.dropped

    @property
    def holds_back(self) -> bool:
        return self._goes_on and self.end - self.place.cursor < _LONGEST_HELD

    async def fill(self) -> bool:
        """Whether there is a line."""
        while not self.ready and (batch := await anext(self._batches, None)) is not None:
            self.ready.extend(batch)
        return bool(self.ready)

    async def _timed_batches(self) -> AsyncIterator[list[tuple[float | None, Line]]]:
        activity, cursor = self.activity, self.place.cursor
        if cursor >= self.end:
            return
        timeline = None if activity.released else activity.terminal.journal.timeline()
        at: float | None = time.time()
        until = 0 if timeline else None
        # A line that an earlier read gave unfinished comes again as a whole, if it has grown.
        start = line_start(activity, cursor)
        given = (await read_plain(activity, start, cursor)).text.rpartition("\n")[2] if start < cursor else ""
        async for lines in lines_between(activity, start, self.end):
            batch = []
            for line in lines:
                if line.cursor <= cursor:
                    continue
                repeated, given = bool(given) and line.text.rstrip() == given.rstrip(), ""
                if repeated or (not line.finished and self.holds_back):
                    continue
                if timeline and until is not None and line.cursor > until:
                    at, until = timeline.span_of(line.cursor - 1)
                batch.append((at, line))
            yield batch


async def read_merged(context: OperationContext, request: ReadRequest, reader: str | None) -> ReadResult:
    if progress := context.resumed(_Progress):
        activities = [activity_of(context, resumed_pane(context, place.pane)) for place in progress.places]
    else:
        panes = {context.pane(target): target or "." for target in (request.target, *request.also)}
        activities = [activity_of(context, pane) for pane in panes]
        deadline = None if request.timeout is None else time.time() + request.timeout
        progress = _Progress([_Place(pane.id, name, 0) for pane, name in panes.items()], request.limit, deadline)
        progress.joined = start_is_readers(request)
    async with _turns(activities, None if request.follow else reader):
        if context.resume_state is None:
            for activity, place in zip(activities, progress.places, strict=True):
                await activity.terminal.catch_up()
                place.cursor = await start_of(activity, request, reader)
        return await _pages(context, activities, request, reader, progress)


@asynccontextmanager
async def _turns(activities: list[Activity], reader: str | None) -> AsyncIterator[None]:
    async with AsyncExitStack() as turns:
        for activity in sorted(activities, key=lambda activity: activity.terminal.id):
            await turns.enter_async_context(reader_turn(activity, reader))
        yield


async def _pages(
    context: OperationContext, activities: list[Activity], request: ReadRequest, reader: str | None, progress: _Progress
) -> ReadResult:
    deadline = math.inf if progress.deadline is None else progress.deadline
    panes = list(zip(activities, progress.places, strict=True))
    events = [event for one in activities for event in (one.terminal.output, one.terminal.ended, one.changed)]
    streams = request.follow or (context.takes_stream and not request.max_bytes)
    size = request.max_bytes or (_STREAMED_BYTES if streams else _PAGE_BYTES)
    # Without a name, a follower's place is only a record: each follower gets everything.
    shared = None if request.follow and request.reader is None else reader
    claim = Claim(context.server.store, progress.hold)
    with ExitStack() as stack:
        key = progress.hold if streams else None
        holds = [stack.enter_context(activity.terminal.hold(place.cursor, key)) for activity, place in panes]
        watch = stack.enter_context(Watch(activities[0], *events))
        if not request.follow:
            for activity, place in panes:
                place.end = activity.journal.end if place.end is None else place.end
        context.resume_from(progress)
        while True:
            for hold in holds:
                hold.check()
            async with _turns(activities, shared if request.follow else None):
                owed = claim.owed([place.cursor for place in progress.places])
                if shared and progress.joined and not owed:
                    for activity, place in panes:
                        place.cursor = max(place.cursor, activity.positions.get(shared, 0))
                sources = [
                    _Source(activity, place, span, follows=request.follow)
                    for (activity, place), span in zip_longest(panes, owed)
                ]
                page, progress.joined = await _page(sources, request, progress, size), True
                if owed:
                    for place, span in zip(progress.places, owed, strict=True):
                        place.cursor = max(place.cursor, span.taken_to)
                    page.more |= request.follow
                elif shared:
                    for activity, place in panes:
                        positions.remember(activity, shared, place.cursor)
                    claim.take([Span(source.start, source.place.cursor, source.end) for source in sources])
            ended = not page.more and (not request.follow or all(source.ended for source in sources))
            complete = not streams or ended or progress.lines == 0
            page.timed_out = request.follow and not complete and time.time() >= deadline
            if (page.text or page.dropped_bytes) and not (complete or page.timed_out):
                with context.connection.if_client_leaves(lambda: claim.give_back(shared, activities)):
                    await context.emit(replace(page, more=False), resume=progress)
            for hold, (activity, place) in zip(holds, panes, strict=True):
                hold.advance(max(hold.offset, place.cursor))
                if reader and not shared:
                    positions.remember(activity, reader, place.cursor)
            if complete or page.timed_out:
                return page
            await watch.pause(0 if page.more else deadline)


async def _page(sources: list[_Source], request: ReadRequest, progress: _Progress, size: int) -> ReadResult:
    width = max(len(source.place.name) for source in sources)
    waiting = [source for source in sources if await source.fill()]
    parts: list[str] = []
    lines: list[str] = []
    last: tuple[_Source, float | None] | None = None
    prefix = ""
    while waiting and size > 0 and progress.lines != 0:
        source = min(waiting, key=lambda source: source.ready[0][0] or 0) if waiting[1:] else waiting[0]
        at, line = source.ready.popleft()
        if last != (source, at):
            last = (source, at)
            prefix = f"{source.place.name:{width}} " * (len(sources) > 1) + f"{clock(at)} " * request.timestamps
        lines.append(f"{prefix}{line.text}\n")
        size -= len(lines[-1])
        source.place.cursor = line.cursor
        if progress.lines is not None:
            progress.lines -= 1
        if not source.ready:
            parts.append("".join(lines))
            lines.clear()
            await asyncio.sleep(0)
            if not await source.fill():
                waiting.remove(source)
    for source in sources:
        if not (source.ready or source.holds_back):
            source.place.cursor = source.end
    return ReadResult(
        text="".join(parts + lines),
        next_cursor=sources[0].place.cursor,
        dropped_bytes=sum(source.dropped for source in sources),
        more=bool(waiting),
    )
