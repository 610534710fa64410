"""The options with which `capture` and `screenshot` show a screen as it was."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from shimux.operations.declare import option
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext
    from shimux_core.model import Pane
    from shimux_core.screen.protocol import Screen

PAST_ERRORS = (ErrorCode.NO_MARK, ErrorCode.DROPPED)


@dataclass(kw_only=True)
class PastOptions:
    ago: float | None = option("the screen as it was this long ago", duration=True, metavar="DURATION")
    at_mark: str | None = option("the screen as it was at a `mark`", const="default", metavar="NAME")
    at: int | None = option("the screen as it was at a cursor from `grep`, `read` or `wait`", metavar="CURSOR")


def asks_for_past(options: PastOptions) -> bool:
    given = sum(value is not None for value in (options.ago, options.at_mark, options.at))
    if given > 1:
        raise ShimuxError(ErrorCode.USAGE, "give only one of --ago, --at-mark and --at")
    return bool(given)


async def past_screen(context: OperationContext, pane: Pane, options: PastOptions) -> Screen:
    from shimux_core.activity import positions
    from shimux_core.activity.past_screens import screen_ago, screen_at

    activity = context.server.activity.of(pane.terminal)
    if options.ago is not None:
        screen = await screen_ago(activity, options.ago)
    else:
        name = options.at_mark
        offset = positions.checked_cursor(activity, options.at or 0) if name is None else positions.mark(activity, name)
        marks = [event for event in activity.events.all() if event.kind == "mark" and event.offset == offset]
        times = [event.at for event in marks if name in (None, event.text)]
        screen = await screen_at(activity, offset, times[-1] if times else None)
    screen.clear_history()
    return screen
