"""The mouse: `click`, `hover`, `drag` and `scroll`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import MISSING, dataclass, replace
from typing import TYPE_CHECKING, Literal

from shimux.operations.declare import Effect, Group, argument, operation, option, switch
from shimux.operations.input.keys import INPUT_ERRORS, InputRequest, InputResult, give_input, show_input
from shimux.operations.output.wait import screen_text
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext
    from shimux_core.activity import Activity
    from shimux_core.input.paced import Piece

_Cell = tuple[int, int]
_Event = tuple[Literal["press", "release", "move"], int, _Cell]

MAX_STEPS = 1000
_PLACES_LISTED = 10
_POINTER_ERRORS = (*INPUT_ERRORS, ErrorCode.NO_MOUSE, ErrorCode.NO_MATCH)
_BUTTONS = ("left", "middle", "right")
_ANY_EVENTS, _DRAGS, _ALL_MOTION = 1, 1002, 1003


@dataclass(kw_only=True)
class PointRequest(InputRequest):
    pattern: str | None = argument(
        "text on the screen; the pointer is on its first cell", default=None, metavar="PATTERN"
    )
    first: bool = switch("if the text shows more than once, take the first")
    at: str | None = option("this cell instead, counted from 0", metavar="X,Y")


@dataclass(kw_only=True)
class ClickRequest(PointRequest):
    button: Literal["left", "middle", "right"] = option("the button", default="left")


@operation("click", Group.INPUT, Effect.WRITE, errors=_POINTER_ERRORS, show=show_input)
async def click(context: OperationContext, request: ClickRequest) -> InputResult:
    """Click on text that the screen shows. The program must have turned the mouse on."""
    button = _BUTTONS.index(request.button) + 1
    return await _point(context, request, _ANY_EVENTS, lambda _, at: [("press", button, at), ("release", button, at)])


@operation("hover", Group.INPUT, Effect.WRITE, errors=_POINTER_ERRORS, show=show_input)
async def hover(context: OperationContext, request: PointRequest) -> InputResult:
    """Move the pointer onto text that the screen shows. The program must have asked for all mouse motion."""
    return await _point(context, request, _ALL_MOTION, lambda _, at: [("move", 0, at)])


@dataclass(kw_only=True)
class DragRequest(ClickRequest):
    to: str = option("the cell where the button is released", default=MISSING, metavar="X,Y")


@operation("drag", Group.INPUT, Effect.WRITE, errors=_POINTER_ERRORS, show=show_input)
async def drag(context: OperationContext, request: DragRequest) -> InputResult:
    """Drag from text that the screen shows to a cell. The program must have asked for drags."""
    button = _BUTTONS.index(request.button) + 1

    def events(activity: Activity, start: _Cell) -> list[_Event]:
        end = _cell(activity, request.to)
        (x, y), steps = start, max(abs(end[0] - start[0]), abs(end[1] - start[1]))
        path = [(x + (end[0] - x) * step // steps, y + (end[1] - y) * step // steps) for step in range(1, steps + 1)]
        moves: list[_Event] = [("move", button, at) for at in path]
        return [("press", button, start), *moves, ("release", button, end)]

    return await _point(context, request, _DRAGS, events)


async def _point(
    context: OperationContext, request: PointRequest, needed: int, events: Callable[[Activity, _Cell], list[_Event]]
) -> InputResult:
    """Sends the events for the cell that the request names. `needed` is the least mouse mode that reports them."""
    if (request.pattern is None) == (request.at is None):
        raise ShimuxError(ErrorCode.USAGE, "give either PATTERN or --at X,Y")

    async def make(activity: Activity) -> list[Piece]:
        from shimux_core.keys import Mouse

        await _require_mouse(activity, needed)
        cell = await _find(activity, request) if request.at is None else _cell(activity, request.at)
        return [Mouse(action, button, *at) for action, button, at in events(activity, cell)]

    # With no pattern to wait for, --regex and --ignore-case are about PATTERN alone.
    waits_for_text = request.wait_for is not None or request.wait_gone is not None
    options = request if waits_for_text else replace(request, regex=False, ignore_case=False)
    return await give_input(context, options, make)


@dataclass(kw_only=True)
class ScrollRequest(InputRequest):
    direction: Literal["up", "down"] = argument("which way")
    count: int = argument("steps of the wheel", default=1, metavar="N")
    at: str | None = option("the cell under the pointer, counted from 0; by default the middle", metavar="X,Y")


@operation("scroll", Group.INPUT, Effect.WRITE, errors=(*INPUT_ERRORS, ErrorCode.NO_MOUSE), show=show_input)
async def scroll(context: OperationContext, request: ScrollRequest) -> InputResult:
    """Turn the mouse wheel. The program must have turned the mouse on; `capture -n` reads the history."""
    if not 1 <= request.count <= MAX_STEPS:
        raise ShimuxError(ErrorCode.USAGE, f"the number of steps must be from 1 to {MAX_STEPS}")

    async def make(activity: Activity) -> list[Piece]:
        from shimux_core.keys.mouse import WHEEL_DOWN, WHEEL_UP, Mouse

        await _require_mouse(activity)
        screen = activity.terminal.screen
        x, y = (screen.cols // 2, screen.rows // 2) if request.at is None else _cell(activity, request.at)
        wheel = WHEEL_UP if request.direction == "up" else WHEEL_DOWN
        return [Mouse("press", wheel, x, y)] * request.count

    return await give_input(context, request, make)


async def _require_mouse(activity: Activity, needed: int = _ANY_EVENTS) -> None:
    from shimux_core.activity.watch import whole_frame

    await whole_frame(activity)
    if not activity.terminal.screen.modes.mouse_tracking:
        raise ShimuxError(
            ErrorCode.NO_MOUSE, "the program has no mouse mode on, so nothing was sent; use `press` for keys"
        )
    if activity.terminal.screen.modes.mouse_tracking < needed:
        raise ShimuxError(ErrorCode.NO_MOUSE, "the program has not asked for such mouse motion, so nothing was sent")


def _cell(activity: Activity, text: str) -> tuple[int, int]:
    screen = activity.terminal.screen
    match = re.fullmatch(r"(\d{1,6}),(\d{1,6})", text)
    if not match or int(match[1]) >= screen.cols or int(match[2]) >= screen.rows:
        raise ShimuxError(ErrorCode.USAGE, f"a cell is from 0,0 to {screen.cols - 1},{screen.rows - 1}, not {text!r}")
    return int(match[1]), int(match[2])


async def _find(activity: Activity, request: PointRequest) -> tuple[int, int]:
    from shimux_core.screen.widths import text_width
    from shimux_core.waits.pattern import compile_pattern

    pattern = compile_pattern(request.pattern or "", is_regex=request.regex, ignore_case=request.ignore_case)
    rows = activity.terminal.screen.styled_rows()
    lines = [row.text if row.wrapped else row.text + "\n" for row in rows]
    places = []
    for span in await pattern.find("".join(lines), most=_PLACES_LISTED):
        y, start = 0, span.start
        while y < len(lines) - 1 and start >= len(lines[y]):
            y, start = y + 1, start - len(lines[y])
        places.append((text_width(lines[y][:start].rstrip("\n")), y))
    if not places:
        raise ShimuxError(
            ErrorCode.NO_MATCH, f"{request.pattern!r} is not on the screen, which shows:\n{screen_text(activity)}"
        )
    if len(places) > 1 and not request.first:
        cells = " ".join([f"{x},{y}" for x, y in places])
        raise ShimuxError(
            ErrorCode.AMBIGUOUS, f"{request.pattern!r} shows more than once, at {cells}; add --first or use --at"
        )
    return places[0]
