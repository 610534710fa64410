"""`events`: the log of what has happened in every session."""

from __future__ import annotations

import contextlib
import json
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shimux.operations.context import OperationContext
from shimux.operations.declare import CliOutput, Effect, Group, documented_field, operation, option, switch
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.state.events.log import EventLog


@dataclass(kw_only=True)
class EventsRequest:
    cursor: int | None = option("only those after the event with this cursor", metavar="N")
    follow: bool = switch("go on printing them as they happen", "-f")
    timeout: float | None = option("stop following after this long", duration=True, metavar="DURATION")


@dataclass(kw_only=True)
class Events:
    """Events, oldest first."""

    events: list[dict[str, Any]] = documented_field("each has event, target, time and cursor, and facts of its kind")
    next_cursor: int = documented_field("the cursor from which to go on")
    dropped: int = documented_field("how many events after the given cursor are no longer kept")
    timed_out: bool = documented_field("whether following ended at its timeout", default=False)


@dataclass
class _Progress:
    cursor: int
    deadline: float | None


def _show(request: EventsRequest, result: Events) -> CliOutput:
    err = f"shimux: {result.dropped} earlier events were dropped\n" if result.dropped else ""
    return CliOutput("".join(codec.dumps(event) + "\n" for event in result.events), err, 124 * result.timed_out)


@operation("events", Group.AGENTS, Effect.READ, show=_show, starts_server=True)
async def events(context: OperationContext, request: EventsRequest) -> Events:
    """Print what has happened in all sessions, one JSON object a line.

    The events are started, exited, command (a shell has finished one), agent (its state has changed), mail and
    notification. The last 5000 are kept. Each comes once, also across a restart of the server.
    """
    import asyncio

    context.parts.agents()
    log = context.server.recorder.log
    if request.cursor is not None and not 0 <= request.cursor <= log.last:
        raise ShimuxError(ErrorCode.USAGE, f"no event has the cursor {request.cursor}; the latest is {log.last}")
    progress = context.resumed(_Progress) or _Progress(
        log.start if request.cursor is None else request.cursor,
        None if request.timeout is None else time.time() + request.timeout,
    )
    if not request.follow:
        return _page(log, progress)
    context.resume_from(progress)
    added = asyncio.Event()
    unsubscribe = log.added.subscribe(lambda _: added.set())
    try:
        while progress.deadline is None or time.time() < progress.deadline:
            added.clear()
            if (page := _page(log, progress)).events:
                # A cursor that a caller has seen must never be given to another event.
                context.server.commit()
                await context.emit(page, resume=progress)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(added.wait(), progress.deadline and progress.deadline - time.time())
    finally:
        unsubscribe()
    page = _page(log, progress)
    page.timed_out = True
    return page


def _page(log: EventLog, progress: _Progress) -> Events:
    dropped = max(0, log.start - max(progress.cursor, log.origin))
    found, progress.cursor = log.after(progress.cursor), log.last
    return Events(events=[json.loads(text) for text in found], next_cursor=log.last, dropped=dropped)
