"""The start of a search at a cursor, and the inputs that have been sent since a start."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING

from shimux_core.activity.inputs import LastInput
from shimux_core.transcript.pages import line_start

if TYPE_CHECKING:
    from shimux_core.activity import Activity


def from_cursor(activity: Activity, cursor: int) -> LastInput:
    """A start for a search that is no input's."""
    alternate = activity.terminal.screen.modes.alternate_screen
    return LastInput(offset=cursor, echo_from=line_start(activity, cursor), on_alternate=alternate)


def inputs_after(activity: Activity, since: LastInput) -> list[LastInput]:
    """The inputs so far whose echo may follow the start, each placed where its echo can begin."""
    inputs = []
    for typed in (*activity.earlier_inputs, activity.last_input):
        if typed.at > since.at and (typed is activity.last_input or typed.offset >= since.echo_from):
            at, echoed = max(typed.echo_from, since.echo_from), typed.offset < since.echo_from
            submitted_at = at if typed.submitted_at == typed.offset else None
            placed = dataclasses.replace(typed, offset=at, submitted_at=submitted_at, fresh=len(typed.burst))
            if len(typed.burst) > typed.fresh:
                placed.drawn_rows = 0  # Earlier lines of the burst may have been answered meanwhile.
            inputs.append(dataclasses.replace(placed, echoer="nobody") if echoed else placed)
    return inputs
