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
            ending = await _first_ending(condition, watch, deadline)
            await watch.whole_frame()
            return ending
    finally:
        unsubscribe()


async def _first_ending(condition: Condition, watch: Watch, deadline: float) -> WaitOutcome:
    activity = condition.activity
    terminal = activity.terminal
    while True:
        # Taken before the check, which may let more output in: the end counts only once all before it was seen.
        ended, released, quiet_for = terminal.exit, activity.released, activity.quiet_for
        frame_due = watch.frame_due() if condition.reads_screen else None
        if not frame_due and (ending := await condition.check()):
            return ending
        if ended or released:
            return WaitOutcome(False, "exited", ended.status if ended else None)
        # A program may turn echo off a little after its last output, and no event tells of that.
        quiet_for = min(quiet_for, activity.quiet_for)
        if quiet_for >= _SECRET_AT_PROMPT and _asks_for_secret(activity, quiet_for):
            return WaitOutcome(False, "needs_input")
        now = time.time()
        if now >= deadline:
            return WaitOutcome(False, "timeout")
        looks = [now + delay - quiet_for for delay in (_SECRET_AT_PROMPT, _SECRET_UNPROMPTED) if quiet_for < delay]
        if not looks and activity.hides_input:
            # Nor does any tell that it has begun to read.
            looks = [now + _SECRET_UNPROMPTED]
        await watch.pause(deadline, frame_due or condition.due, *looks)


def _asks_for_secret(activity: Activity, quiet_for: float) -> bool:
    """Without a fresh prompt on show, the program may still be digesting the last answer, so it gets longer."""
    terminal = activity.terminal
    if not activity.asks_for_secret or terminal.unread_input():
        return False
    prompted = terminal.screen.cursor.x > 0 and terminal.offset > activity.last_input.offset
    return prompted or quiet_for >= _SECRET_UNPROMPTED
