"""The one loop behind every wait."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from shimux_core.activity.watch import Watch
from shimux_core.waits.conditions import Condition, WaitOutcome

if TYPE_CHECKING:
    from shimux_core.activity import Activity

_SECRET_AT_PROMPT = 0.1
_SECRET_UNPROMPTED = 1.0


async def wait_until(condition: Condition, deadline: float) -> WaitOutcome:
    """Ends when the condition is met, the program ends or asks for a password, or at the deadline, a Unix time.

    The screen then shows no half of a frame.
    """
    activity = condition.activity
    unsubscribe = activity.changed.subscribe(condition.note_input)
    try:
        with Watch(activity) as watch:
            await activity.terminal.catch_up()
            outcome = await _first_outcome(condition, watch, deadline)
            await watch.whole_frame()
            return outcome
    finally:
        unsubscribe()


async def _first_outcome(condition: Condition, watch: Watch, deadline: float) -> WaitOutcome:
    activity = condition.activity
    terminal = activity.terminal
    while True:
        # Taken before the check, which may let more output in: the end counts only once all before it was seen.
        ended, released, quiet_for = terminal.exit, activity.released, activity.quiet_for
        frame_due = watch.frame_due() if condition.reads_screen else None
        if not frame_due and (outcome := await condition.check()):
            return outcome
        if ended or released:
            return WaitOutcome(False, "exited", ended.status if ended else None)
        # A program may turn echo off a little after its last output, and no event fires for that.
        quiet_for = min(quiet_for, activity.quiet_for)
        if quiet_for >= _SECRET_AT_PROMPT and _asks_for_secret(activity, quiet_for):
            return WaitOutcome(False, "needs_input")
        now = time.time()
        if now >= deadline:
            return WaitOutcome(False, "timeout")
        poll_times = [now + delay - quiet_for for delay in (_SECRET_AT_PROMPT, _SECRET_UNPROMPTED) if quiet_for < delay]
        if not poll_times and activity.hides_input:
            # No event fires when a program starts reading, so poll.
            poll_times = [now + _SECRET_UNPROMPTED]
        await watch.pause(deadline, frame_due or condition.due, *poll_times)


def _asks_for_secret(activity: Activity, quiet_for: float) -> bool:
    """Whether the program waits for a password. With no new prompt it may still be busy, so it must be quiet longer."""
    terminal = activity.terminal
    if not activity.asks_for_secret or terminal.unread_input():
        return False
    prompted = terminal.screen.cursor.x > 0 and terminal.offset > activity.last_input.offset
    return prompted or quiet_for >= _SECRET_UNPROMPTED
