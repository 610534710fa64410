"""The mouse: `click` and `scroll`."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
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

MAX_STEPS = 1000
_PLACES_LISTED = 10


@dataclass(kw_only=True)
class ClickRequest(InputRequest):
    pattern: str | None = argument("text on the screen; its first cell is clicked", default=None, metavar="PATTERN")
    first: bool = switch("if the text shows more than once, take the first")
    at: str | None = option("click this cell instead, counted from 0", metavar="X,Y")
    button: Literal["left", "middle", "right"] = option("the button", default="left")


@operation(
    "click", Group.INPUT, Effect.WRITE, errors=(*INPUT_ERRORS, ErrorCode.NO_MOUSE, ErrorCode.NO_MATCH), show=show_input
)
async def click(context: OperationContext, request: ClickRequest) -> InputResult:
    """Click on text that the screen shows. The program must have turned the mouse on."""
    if (request.pattern is None) == (request.at is None):
        raise ShimuxError(ErrorCode.USAGE, "give either PATTERN or --at X,Y")

    async def make(activity: Activity) -> list[Piece]:
        from shimux_core.keys import Mouse

        await _require_mouse(activity)
        x, y = await _find(activity, request) if request.at is None else _cell(activity, request.at)
        button = ("left", "middle", "right").index(request.button) + 1
        return [Mouse("press", button, x, y), Mouse("release", button, x, y)]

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


async def _require_mouse(activity: Activity) -> None:
    from shimux_core.activity.watch import whole_frame

    await whole_frame(activity)
    if not activity.terminal.screen.modes.mouse_tracking:
        raise ShimuxError(
            ErrorCode.NO_MOUSE, "the program has no mouse mode on, so nothing was sent; use `press` for keys"
        )


def _cell(activity: Activity, text: str) -> tuple[int, int]:
    screen = activity.terminal.screen
    match = re.fullmatch(r"(\d{1,6}),(\d{1,6})", text)
    if not match or int(match[1]) >= screen.cols or int(match[2]) >= screen.rows:
        raise ShimuxError(
            ErrorCode.USAGE, f"--at takes a cell from 0,0 to {screen.cols - 1},{screen.rows - 1}, not {text!r}"
        )
    return int(match[1]), int(match[2])


async def _find(activity: Activity, request: ClickRequest) -> tuple[int, int]:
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
