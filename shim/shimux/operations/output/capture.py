"""The screen as text: `capture`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    documented_field,
    operation,
    option,
    switch,
    target_argument,
)
from shimux.operations.output.past import PAST_ERRORS, PastOptions, asks_for_past, past_screen
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext
    from shimux.render.filters import Test
    from shimux_core.model import Pane
    from shimux_core.screen.protocol import Screen
    from shimux_core.terminal.journal import Journal


@dataclass(kw_only=True)
class CaptureRequest(PastOptions):
    target: str | None = target_argument(optional=True)
    lines: int | None = option("the last this many rows, reaching into the history", "-n", metavar="LINES")
    all: bool = switch("the whole history too")
    format: Literal["text", "raw", "ansi", "html"] = option(
        "plain text, the bytes as the program wrote them, text with colour codes, or HTML", default="text"
    )
    join: bool = switch("join wrapped rows into the lines that were printed")
    no_dim: bool = switch("leave out dim text, such as a suggestion after the cursor")
    only: list[str] = option(
        "only text of this style: bold, reverse, fg=red, bg=#202020...; a comma means and, repeating means or",
        default=[],
        metavar="STYLE",
    )


@dataclass
class CursorPosition:
    """The cursor's cell, counted from 0."""

    x: int = documented_field("the column, from 0")
    y: int = documented_field("the row of the visible screen, from 0")
    visible: bool = documented_field("whether the program shows it")


@dataclass(kw_only=True)
class CaptureResult:
    """A pane's screen or history as text."""

    text: str = documented_field("without blank rows at the end")
    cursor: CursorPosition = documented_field("where the cursor is")
    alt_screen: bool = documented_field("whether a full-screen program has the alternate screen")
    history_lines: int = documented_field("the rows that the history holds")
    dim_omitted_rows: int = documented_field("the rows from which no_dim left text out")
    cols: int = documented_field("the screen's width")
    rows: int = documented_field("the screen's height")


def _show_capture(request: CaptureRequest, result: CaptureResult) -> CliOutput:
    return CliOutput(result.text + "\n" if result.text and request.format != "raw" else result.text)


@operation("capture", Group.OUTPUT, Effect.READ, errors=(*TARGET_ERRORS, *PAST_ERRORS), show=_show_capture)
async def capture(context: OperationContext, request: CaptureRequest) -> CaptureResult:
    """Print what is on the screen, and on request its history.

    Text that a style filter leaves out becomes spaces, so the rest keeps its columns. For all that a program printed,
    however long ago, use `read`.
    """
    keep = _checked_filter(request)
    pane = await settled_pane(context, request.target)
    terminal = pane.terminal
    screen = await past_screen(context, pane, request) if asks_for_past(request) else terminal.screen
    cursor = screen.cursor
    result = CaptureResult(
        text="",
        cursor=CursorPosition(cursor.x, cursor.y, cursor.visible),
        alt_screen=screen.modes.alternate_screen,
        history_lines=screen.history_size,
        dim_omitted_rows=0,
        cols=screen.cols,
        rows=screen.rows,
    )
    if request.format == "raw":
        raw = _last_output(terminal.journal, None if request.all else request.lines or screen.rows)
        result.text = raw.decode(errors="surrogateescape")
        return result
    from shimux.operations.output.capture_slices import plain_text, slices

    parts = slices(screen, *_range(screen, request), request.join)
    if request.format == "text" and not keep and not request.no_dim:
        result.text = await plain_text(parts, request.join)
    else:
        from shimux.operations.output.capture_styled import capture_rows

        result.text, result.dim_omitted_rows = await capture_rows(parts, request, keep)
    return result


async def settled_pane(context: OperationContext, target: str | None) -> Pane:
    """The pane, once its screen has all output so far and shows no half of a frame."""
    from shimux_core.activity.watch import whole_frame

    pane = context.pane(target)
    await whole_frame(context.server.activity.of(pane.terminal))
    return pane


def _checked_filter(request: CaptureRequest) -> Test | None:
    if request.lines is not None and request.lines < 1:
        raise ShimuxError(ErrorCode.USAGE, "the number of lines must be 1 or more")
    if request.lines is not None and request.all:
        raise ShimuxError(ErrorCode.USAGE, "give either --lines or --all")
    if request.format == "raw" and (request.only or request.no_dim or request.join):
        raise ShimuxError(
            ErrorCode.USAGE, "raw output has no rows or styles; --only, --no-dim and --join need another format"
        )
    if asks_for_past(request) and (request.all or request.lines or request.format == "raw"):
        raise ShimuxError(
            ErrorCode.USAGE, "a past screen has no history or raw bytes; for those, use `read` with a cursor or a mark"
        )
    if not request.only:
        return None
    from shimux.render.filters import parse_filter

    return parse_filter(request.only)


def _range(screen: Screen, request: CaptureRequest) -> tuple[int, int]:
    if request.lines is None:
        return -screen.history_size if request.all else 0, screen.rows - 1
    visible = screen.text().rstrip("\n")
    end = visible.count("\n") if visible else -1
    return end - request.lines + 1, end


def _last_output(journal: Journal, lines: int | None) -> bytes:
    size = journal.end - journal.start
    reach = size if lines is None else min(size, 1 << 16)
    while True:
        data = journal.read(journal.end - reach, reach)
        if lines is not None:
            before = data.rsplit(b"\n", min(lines + data.endswith(b"\n"), reach + 1))
            if len(before) > lines + data.endswith(b"\n"):
                return data[len(before[0]) + 1 :]
        if reach == size:
            return data
        reach = min(size, reach * 8)
