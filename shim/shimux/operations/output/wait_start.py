"""Where in a pane's output a wait starts, and the places of `--next`."""

import dataclasses

from shimux.operations.output.wait import Plan
from shimux_core.activity import Activity, positions
from shimux_core.activity.inputs import LastInput
from shimux_core.waits.starts import from_cursor


def start_of(activity: Activity, plan: Plan) -> LastInput:
    if plan.start == "input":
        return dataclasses.replace(activity.last_input)
    if plan.start == "new":
        activity.remember_screen()
        return from_cursor(activity, activity.journal.end)
    if plan.start == "next":
        return from_cursor(activity, next_cursor(activity, plan))
    if plan.start == "mark":
        return from_cursor(activity, positions.mark(activity, str(plan.place)))
    if plan.start == "cursor":
        return from_cursor(activity, positions.checked_cursor(activity, int(plan.place)))
    return from_cursor(activity, activity.last_input.program_from)


def next_cursor(activity: Activity, plan: Plan) -> int:
    """What an earlier program in the pane printed never counts."""
    return max(activity.positions.get(positions.key("next", str(plan.place)), 0), activity.last_input.program_from)


def remember_next(activity: Activity, plan: Plan, cursor: int) -> None:
    positions.remember(activity, positions.key("next", str(plan.place)), cursor)
