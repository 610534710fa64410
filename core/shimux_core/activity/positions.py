"""Named places in a pane's journal: marks, and where its readers have got to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux_core.activity import Activity

MAX_POSITIONS = 1000
MAX_NAME = 200


def key(kind: Literal["mark", "reader", "next"], name: str) -> str:
    if not 0 < len(name) <= MAX_NAME:
        what = "mark" if kind == "mark" else "reader"
        raise ShimuxError(ErrorCode.USAGE, f"a {what}'s name must have from 1 to {MAX_NAME} characters")
    return f"{kind}:{name}"


def remember(activity: Activity, key: str, offset: int) -> None:
    positions = activity.positions
    if key not in positions and len(positions) >= MAX_POSITIONS:
        raise ShimuxError(
            ErrorCode.LIMIT, f"a pane keeps at most {MAX_POSITIONS} marks and readers; reuse a name or --cursor"
        )
    if positions.get(key) != offset:
        activity.positions = positions | {key: offset}


def mark(activity: Activity, name: str) -> int:
    if (offset := activity.positions.get(key("mark", name))) is None:
        names = [key.removeprefix("mark:") for key in activity.positions if key.startswith("mark:")]
        known = f"there are: {', '.join(names)}" if names else "`mark` sets one"
        raise ShimuxError(ErrorCode.NO_MARK, f"this pane has no mark named {name!r}; {known}")
    return offset


def checked_cursor(activity: Activity, cursor: int) -> int:
    if not 0 <= cursor <= activity.journal.end:
        raise ShimuxError(ErrorCode.USAGE, f"cursor {cursor} is not in this pane's output, 0 to {activity.journal.end}")
    return cursor
