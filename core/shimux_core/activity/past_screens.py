"""Rebuilds a screen as it was, from the steps of a `ScreenLog` and the output."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING

from shimux_core.activity.past import BLANK, SNAPSHOT, STARTS, UNKNOWN, Step, unpack
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen import make_screen, restore_screen
from shimux_core.terminal.read_budget import ReadBudget
from shimux_core.terminal.screen_replay import SAFE_ENGINE, SCREEN_CHANGES

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.screen.protocol import Screen

_FRAME_END = b"\x1b[?2026l"
_LONGEST_FRAME = 1 << 20


def after_step(screen: Screen | None, step: Step, engine: str | None = None) -> Screen | None:
    """None while the screen is not known."""
    if step.kind == BLANK:
        return make_screen(step.cols, step.rows, step.arguments[0], engine)
    if step.kind == SNAPSHOT:
        return restore_screen(unpack(step.packed), engine)
    if screen is None or step.kind == UNKNOWN:
        return None
    SCREEN_CHANGES[step.kind](screen, *step.arguments)
    return screen


async def screen_ago(activity: Activity, seconds: float) -> Screen:
    """If the program was in the middle of a synchronized update then, the screen at the end of that."""
    journal, at = activity.terminal.journal, time.time() - seconds
    timeline = journal.timeline()
    if (offset := timeline.offset_at(at, journal.end)) is None:
        age = time.time() - timeline[0].at
        code = ErrorCode.DROPPED if timeline[0].offset else ErrorCode.NOT_FOUND
        raise ShimuxError(code, f"this pane's past goes back only {age:.1f}s")
    screen = await screen_at(activity, offset, at)
    if screen.modes.synchronized and offset >= journal.start:
        length = journal.read(offset, _LONGEST_FRAME).find(_FRAME_END)
        if length >= 0:
            return await screen_at(activity, offset + length + len(_FRAME_END), at)
    return screen


async def screen_at(activity: Activity, offset: int, at: float | None = None) -> Screen:
    """The screen when the output had reached this offset. Its history is not complete.

    A resize does not move the offset, so one offset may have had several screens. `at` chooses; else it is the first.
    """
    terminal, journal = activity.terminal, activity.terminal.journal
    steps = _steps_to(activity.screen_log.steps, offset, at)
    if not steps or steps[0].kind == UNKNOWN or steps[0].offset < min(journal.start, offset):
        raise ShimuxError(ErrorCode.DROPPED, _why_unknown(activity, offset))
    first = steps[0].offset
    output = journal.read(first, offset - first) if first < offset else b""
    engine = SAFE_ENGINE if terminal.notes.get("isolated") else None
    screen, budget = None, ReadBudget()
    for step, end in zip(steps, [*(later.offset for later in steps[1:]), offset], strict=True):
        screen, position = after_step(screen, step, engine), step.offset
        assert screen is not None
        await asyncio.sleep(0)
        while position < end:
            data, began = output[position - first : min(position + budget.chunk, end) - first], time.thread_time()
            screen.feed(data)
            budget.fed(len(data), time.thread_time() - began)
            position += len(data)
            await asyncio.sleep(0)
    assert screen is not None
    return screen


def _steps_to(steps: list[Step], offset: int, at: float | None) -> list[Step]:
    """Those from the last start before that moment."""
    taken: list[Step] = []
    for step in steps:
        if step.offset > offset:
            break
        if step.offset == offset and taken:
            resizes = (step.cols, step.rows) != (taken[-1].cols, taken[-1].rows)
            if (resizes or step.kind == "reset") and (at is None or step.at > at):
                break
        taken = [step] if step.kind in STARTS else [*taken, step]
    return taken


def _why_unknown(activity: Activity, offset: int) -> str:
    start = max(activity.terminal.journal.start, offset)
    known = (step for step in activity.screen_log.steps if step.kind in (BLANK, SNAPSHOT) and step.offset >= start)
    if step := next(known, None):
        advice = f"the next that is known is at cursor {step.offset}, {time.time() - step.at:.1f}s ago"
    else:
        advice = "`read` has the output that is retained"
    return f"the screen at cursor {offset} is no longer known; {advice}"
