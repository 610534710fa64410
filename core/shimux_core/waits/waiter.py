"""The one loop behind every wait."""

from __future__ import annotations

import asyncio
import math
import time

from shimux_core.activity.questions import SILENCE, Question, question_of
from shimux_core.activity.watch import Watch
from shimux_core.waits.conditions import Condition, WaitOutcome

_SECRET_AT_PROMPT = 0.1
_POLL = 1.0
_LAST_CHECK = 0.5
"""Seconds for which a check may go on after the deadline, so that even a timeout of 0 looks at what is there."""


async def wait_until(condition: Condition, deadline: float, *, keep_waiting: bool = False) -> WaitOutcome:
    """Ends when the condition is met, the program ends or asks a question, or at the deadline, a Unix time.

    The screen then shows no half of a frame. With `keep_waiting`, questions are left for somebody else to answer.
    """
    activity = condition.activity
    unsubscribe = activity.changed.subscribe(condition.note_input)
    try:
        with Watch(activity) as watch:
            await activity.terminal.catch_up()
            try:
                async with asyncio.timeout(max(deadline - time.time(), 0) + _LAST_CHECK):
                    outcome = await _first_outcome(condition, watch, deadline, keep_waiting)
            except TimeoutError:
                outcome = WaitOutcome(False, "timeout")
            await watch.whole_frame()
            return outcome
    finally:
        unsubscribe()


async def _first_outcome(condition: Condition, watch: Watch, deadline: float, keep_waiting: bool) -> WaitOutcome:
    activity = condition.activity
    terminal = activity.terminal
    while True:
        # Taken before the check, which may let more output in: the end counts only once all before it was seen.
        ended, released, quiet_for, offset = terminal.exit, activity.released, activity.quiet_for, terminal.offset
        frame_due = watch.frame_due() if condition.reads_screen else None
        outcome = None if frame_due else await condition.check()
        if outcome and not (keep_waiting and outcome.outcome == "needs_input"):
            return outcome
        if ended or released:
            return WaitOutcome(False, "exited", ended.status if ended else None)
        quiet_for = min(quiet_for, activity.quiet_for)
        if not (keep_waiting or frame_due) and (question := _question(condition, quiet_for)):
            # The program may have printed its last words between the check and the look at its processes.
            await terminal.catch_up()
            if terminal.offset == offset:
                return WaitOutcome(False, "needs_input", question=question)
        now = time.time()
        if now >= deadline:
            return WaitOutcome(False, "timeout")
        # No event fires when a program turns echo off or starts reading, so poll.
        poll = next((delay - quiet_for for delay in (_SECRET_AT_PROMPT, SILENCE) if quiet_for < delay), _POLL)
        await watch.pause(
            deadline, frame_due or condition.due, math.inf if keep_waiting and not outcome else now + poll
        )


def _question(condition: Condition, quiet_for: float) -> Question | None:
    """With no new prompt, a program that has echo off may still be busy, so it must be quiet for as long as others."""
    activity = condition.activity
    terminal = activity.terminal
    if quiet_for < _SECRET_AT_PROMPT:
        return None
    prompted = terminal.screen.cursor.x > 0 and terminal.offset > activity.last_input.offset
    if quiet_for < SILENCE and not (prompted and activity.hides_input):
        return None
    question = question_of(activity)
    return question if question and condition.is_held_up_by(question) else None
