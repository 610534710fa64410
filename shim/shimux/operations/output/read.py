"""The journal: `read` and `mark`."""

from __future__ import annotations

import math
import os
import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    argument,
    documented_field,
    operation,
    option,
    switch,
    target_argument,
)
from shimux.operations.output.wait import activity_of, resumed_pane
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    import asyncio

    from shimux.operations.context import OperationContext
    from shimux_core.activity import Activity

DEFAULT_NAME = "default"
_FOLLOW_BYTES = 1 << 17
_TURNS: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()


@dataclass(kw_only=True)
class ReadRequest:
    target: str | None = target_argument(optional=True)
    also: list[str] = argument(
        "more panes: all lines are merged by time, each after its pane's name",
        default=[],
        metavar="TARGET",
        complete="target",
        is_target=True,
    )
    all: bool = switch("from the start")
    since_mark: str | None = option("from a place that `mark` remembered", const=DEFAULT_NAME, metavar="NAME")
    cursor: int | None = option("from the next_cursor of an earlier read", metavar="N")
    tail: int | None = option("only the last this many lines, of each pane", metavar="N")
    timestamps: bool = switch("begin each line with the time at which it was printed")
    reader: str | None = option("keep a place under this name, apart from other readers'", metavar="NAME")
    follow: bool = switch("go on printing until the program ends", "-f")
    limit: int | None = option("at most this many lines; the next read goes on from there", metavar="N")
    max_bytes: int | None = option("stop after about this many bytes of output", metavar="N")
    raw: bool = switch("the bytes as the program wrote them")
    timeout: float | None = option("stop following after this long", duration=True, metavar="DURATION")


@dataclass(kw_only=True)
class ReadResult:
    """One page of a pane's output."""

    text: str = documented_field("the output; its last line may be unfinished, and then goes on in the next read")
    next_cursor: int = documented_field("where the next read starts, in the first pane")
    dropped_bytes: int = documented_field("output before `text` that the journal no longer holds")
    more: bool = documented_field("whether a limit left output unread", default=False)
    timed_out: bool = documented_field("whether following ended at its timeout", default=False)


@dataclass
class _Progress:
    pane: int
    cursor: int
    lines: int | None
    deadline: float | None
    end: int | None = None
    """Of the one page of a read that does not follow."""
    hold: str = ""
    """The key of a follower's hold and claim. Another read has one only until it knows that its claim is stored."""
    joined: bool = False
    """A follower goes on from its reader's place."""


def _show_read(request: ReadRequest, result: ReadResult) -> CliOutput:
    err = f"shimux: {result.dropped_bytes} bytes of earlier output were dropped\n" if result.dropped_bytes else ""
    if result.more and not request.follow:
        err += "shimux: there is more" + ("\n" if request.also else f", from --cursor {result.next_cursor}\n")
    return CliOutput(result.text, err, 124 if result.timed_out else 0)


@operation(
    "read", Group.OUTPUT, Effect.READ, errors=(*TARGET_ERRORS, ErrorCode.NO_MARK, ErrorCode.DROPPED), show=_show_read
)
async def read(context: OperationContext, request: ReadRequest) -> ReadResult:
    """Print output as plain, unwrapped lines: by default, what is new since the last `read`.

    Unlike `capture` this is not bound to the screen or its history. Each --reader has a place of its own. A read with
    --all, --since-mark, --cursor or --tail moves no reader's place, unless it names one.
    """
    from shimux_core.activity import positions

    starts = [request.all, request.since_mark is not None, request.cursor is not None]
    if sum(starts) > 1:
        raise ShimuxError(ErrorCode.USAGE, "give only one of --all, --since-mark and --cursor")
    if any(limit is not None and limit < 1 for limit in (request.limit, request.max_bytes)):
        raise ShimuxError(ErrorCode.USAGE, "a limit must be 1 or more")
    if request.tail is not None and request.tail < 0:
        raise ShimuxError(ErrorCode.USAGE, "--tail must be 0 or more")
    if request.raw and (request.also or request.timestamps):
        raise ShimuxError(ErrorCode.USAGE, "--raw has no lines to merge or to give times to")
    if request.also and request.cursor is not None:
        raise ShimuxError(ErrorCode.USAGE, "a cursor belongs to one pane; for several, use --reader or --since-mark")
    name = DEFAULT_NAME if request.reader is None and start_is_readers(request) else request.reader
    reader = None if name is None else positions.key("reader", name)
    if request.also or request.timestamps:
        from shimux.operations.output.read_merged import read_merged

        return await read_merged(context, request, reader)
    progress = context.resumed(_Progress)
    pane = resumed_pane(context, progress.pane) if progress else context.pane(request.target)
    activity = activity_of(context, pane)
    if progress is None:
        await activity.terminal.catch_up()
        deadline = None if request.timeout is None else time.time() + request.timeout
        progress = _Progress(pane.id, await start_of(activity, request, reader), request.limit, deadline)
        progress.joined = start_is_readers(request)
    if request.follow:
        return await _follow(context, activity, request, reader, progress)
    async with reader_turn(activity, reader):
        return await _read_once(context, activity, request, reader, progress)


async def _read_once(
    context: OperationContext, activity: Activity, request: ReadRequest, reader: str | None, progress: _Progress
) -> ReadResult:
    from shimux.operations.output.read_claims import Claim, Span

    key = progress.hold or os.urandom(8).hex()
    claim = Claim(context.server.store, key)
    if context.resume_state is None or (progress.hold and not claim.spans):
        progress.cursor, progress.end = await start_of(activity, request, reader), None
    with activity.terminal.hold(progress.cursor):
        result = await _page(activity, request, progress, request.max_bytes)
    is_new, progress.end = progress.end is None, result.next_cursor
    if is_new and reader and progress.end > progress.cursor:
        context.resume_from(replace(progress, hold=key))
        _remember(activity, reader, progress.end)
        claim.take([Span(progress.cursor, progress.end, progress.end)])
    elif is_new or activity.positions.get(reader or "", 0) < progress.end:
        _remember(activity, reader, progress.end)
    # This follows the commit, so from here on the caller itself knows that the page is its own.
    context.resume_from(replace(progress, hold=""))
    claim.drop()
    return result


def reader_turn(activity: Activity, reader: str | None) -> asyncio.Lock:
    """Reads on one reader take turns, so that no two get the same lines."""
    import asyncio

    return _TURNS.setdefault((activity.terminal.id, reader), asyncio.Lock()) if reader else asyncio.Lock()


async def start_of(activity: Activity, request: ReadRequest, reader: str | None) -> int:
    start = _earliest(activity, request, reader)
    if request.tail is None:
        return start
    from shimux_core.transcript.lines import last_lines

    end = activity.journal.end
    return await last_lines(activity, start, end, request.tail) if request.tail else end


def _earliest(activity: Activity, request: ReadRequest, reader: str | None) -> int:
    from shimux_core.activity import positions

    if request.cursor is not None:
        return positions.checked_cursor(activity, request.cursor)
    if request.since_mark is not None:
        return positions.mark(activity, request.since_mark)
    return 0 if request.all or reader is None else activity.positions.get(reader, 0)


async def _page(activity: Activity, request: ReadRequest, progress: _Progress, size: int | None) -> ReadResult:
    from shimux_core.transcript.pages import read_plain, read_raw

    end = activity.journal.end if progress.end is None else progress.end
    page = await (read_raw if request.raw else read_plain)(
        activity, progress.cursor, end, lines=progress.lines, size=size
    )
    return ReadResult(text=page.text, next_cursor=page.next_cursor, dropped_bytes=page.dropped_bytes, more=page.more)


async def _follow(
    context: OperationContext, activity: Activity, request: ReadRequest, reader: str | None, progress: _Progress
) -> ReadResult:
    from shimux.operations.output.read_claims import Claim, Span
    from shimux_core.activity.watch import Watch

    deadline = math.inf if progress.deadline is None else progress.deadline
    progress.hold = progress.hold or os.urandom(8).hex()
    # Without a name the place is only a record: each follower gets everything.
    shared = reader if request.reader is not None else None
    claim = Claim(context.server.store, progress.hold)
    with activity.terminal.hold(progress.cursor, progress.hold) as hold, Watch(activity) as watch:
        if context.resume_state is not None and hold.offset > progress.cursor:
            raise ShimuxError(ErrorCode.DROPPED, f"output after cursor {progress.cursor} was overwritten meanwhile")
        context.resume_from(replace(progress, cursor=hold.offset))
        while True:
            async with reader_turn(activity, shared):
                hold.check()
                if owed := claim.owed([progress.cursor]):
                    progress.cursor, _, progress.end = owed[0]
                elif shared and progress.joined:
                    progress.cursor = max(progress.cursor, activity.positions.get(shared, 0))
                ended = not owed and (activity.terminal.exit is not None or activity.released)
                page = await _page(activity, request, progress, request.max_bytes or _FOLLOW_BYTES)
                if shared and not owed:
                    _remember(activity, shared, page.next_cursor)
                    claim.take([Span(progress.cursor, page.next_cursor, page.next_cursor)])
                elif owed:
                    page.more = True
                progress.cursor, progress.end, progress.joined = max(page.next_cursor, progress.end or 0), None, True
            if progress.lines is not None:
                progress.lines -= page.text.count("\n")
            complete = (ended and not page.more) or (progress.lines is not None and progress.lines <= 0)
            if complete or time.time() >= deadline:
                _remember(activity, None if shared else reader, page.next_cursor)
                page.timed_out = not complete
                return page
            if page.text or page.dropped_bytes:
                with context.connection.if_client_leaves(lambda: claim.give_back(shared, [activity])):
                    await context.emit(page, resume=progress)
                _remember(activity, None if shared else reader, page.next_cursor)
            elif page.next_cursor > hold.offset:
                context.resume_from(progress)
            hold.advance(page.next_cursor)
            await watch.pause(0 if page.more else deadline)


def start_is_readers(request: ReadRequest) -> bool:
    return not request.all and request.since_mark is None and request.cursor is None and request.tail is None


def _remember(activity: Activity, key: str | None, offset: int) -> None:
    from shimux_core.activity import positions

    if key is not None:
        positions.remember(activity, key, offset)


@dataclass(kw_only=True)
class MarkRequest:
    target: str | None = target_argument(optional=True)
    name: str = argument("lets a pane have several", default=DEFAULT_NAME, metavar="NAME")


@dataclass(kw_only=True)
class MarkResult:
    """A named position in a pane's output."""

    name: str = documented_field("the mark's name")
    cursor: int = documented_field("its place, as `read --cursor` takes it")


@operation("mark", Group.OUTPUT, Effect.WRITE, errors=TARGET_ERRORS)
async def mark(context: OperationContext, request: MarkRequest) -> MarkResult:
    """Remember where the output stands, for `read --since-mark`. Reading does not move a mark.

    Without TARGET it is your own pane's; to name such a mark, write `mark . NAME`.
    """
    from shimux_core.activity import positions

    key = positions.key("mark", request.name)
    activity = activity_of(context, context.pane(request.target))
    await activity.terminal.catch_up()
    _remember(activity, key, activity.journal.end)
    activity.events.add("mark", request.name)
    return MarkResult(name=request.name, cursor=activity.journal.end)
