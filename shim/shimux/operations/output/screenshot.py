"""`screenshot`. The server only hands over the content; the caller's process draws and writes the file."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Literal

from shimux.extras import require_extra
from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    OutputFile,
    documented_field,
    local_operation,
    operation,
    option,
    switch,
    target_argument,
)
from shimux.operations.output.capture import settled_pane
from shimux.operations.output.past import PAST_ERRORS, PastOptions, asks_for_past, past_screen
from shimux.render.frame import ImageFrame
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import CallerInfo, LocalContext, OperationContext
    from shimux_core.model import Window

MAX_SCALE = 4


@dataclass(kw_only=True)
class ContentRequest:
    target: str | None = target_argument(optional=True)


@dataclass(kw_only=True)
class FrameRequest(PastOptions, ContentRequest):
    window: bool = switch("all the panes of its window, with their borders")


@operation("screenshot-frame", Group.INTERNAL, Effect.READ, errors=TARGET_ERRORS)
async def screenshot_frame(context: OperationContext, request: FrameRequest) -> ImageFrame:
    """What a screenshot shows."""
    pane = await settled_pane(context, request.target)
    is_past = asks_for_past(request)
    if request.window and is_past:
        raise ShimuxError(ErrorCode.USAGE, "the past is kept for each pane; leave out --window")
    if request.window:
        return await _window_frame(context, pane.window, context.session(request.target).name)
    screen = await past_screen(context, pane, request) if is_past else pane.terminal.screen
    cursor = screen.cursor
    position = [cursor.x, cursor.y] if cursor.visible else None
    return ImageFrame(screen.cols, screen.sgr_rows(), position, cursor.style, context.session(request.target).name)


async def _window_frame(context: OperationContext, window: Window, title: str) -> ImageFrame:
    from shimux.render.window import Tile, window_rows

    for pane in list(window.panes):
        if pane.alive and pane.visible:
            await settled_pane(context, f"%{pane.id}")
    context.world.settle()
    tiles = [Tile(pane.x, pane.y, pane.cols, pane.terminal.screen.sgr_rows()) for pane in window.panes if pane.visible]
    active = window.active
    cursor = active.terminal.screen.cursor
    position = [active.x + cursor.x, active.y + cursor.y] if cursor.visible else None
    return ImageFrame(window.cols, window_rows(window.cols, window.rows, tiles), position, cursor.style, title)


@dataclass(kw_only=True)
class ScreenshotRequest(FrameRequest):
    output: str | None = option(
        "the file, ending in .png or .svg; without one the picture is the result", "-o", metavar="FILE", complete="file"
    )
    format: Literal["png", "svg"] | None = option("the kind of picture, if the file's name does not tell")
    scale: int = option(f"pixels of a PNG for each point, 1 to {MAX_SCALE}", default=1, metavar="N")


@dataclass(kw_only=True)
class ScreenshotResult:
    """A picture of the screen, or the file that holds it."""

    path: str | None = documented_field("the file that was written")
    format: Literal["png", "svg"] = documented_field("the kind of picture")
    width: int = documented_field("in pixels")
    height: int = documented_field("in pixels")
    data: bytes | None = documented_field("the picture, if no file was named")


def _show_screenshot(request: ScreenshotRequest, result: ScreenshotResult) -> CliOutput:
    if result.data is None:
        return CliOutput(f"{result.path}\n")
    if sys.stdout.isatty():
        return CliOutput(err="shimux: a picture cannot be printed on a terminal; name a file with -o\n", status=2)
    return CliOutput(result.data)


def _save_screenshot(caller: CallerInfo, request: ScreenshotRequest, result: ScreenshotResult) -> None:
    if path := write(caller, request.output, result.data or b""):
        result.path, result.data = path, None


@local_operation(
    "screenshot",
    Group.OUTPUT,
    Effect.WRITE,
    errors=(*TARGET_ERRORS, *PAST_ERRORS, ErrorCode.TOO_LARGE, ErrorCode.NOT_INSTALLED, ErrorCode.CANNOT_WRITE),
    show=_show_screenshot,
    output_file=OutputFile(
        lambda request: replace(request, output=None, format=request.format or kind_of(request.output)),
        _save_screenshot,
    ),
)
def screenshot(context: LocalContext, request: ScreenshotRequest) -> ScreenshotResult:
    """Draw the screen as a PNG or an SVG picture."""
    kind = request.format or kind_of(request.output)
    if not 1 <= request.scale <= MAX_SCALE:
        raise ShimuxError(ErrorCode.USAGE, f"the scale must be 1 to {MAX_SCALE}")
    content = FrameRequest(**{field.name: getattr(request, field.name) for field in fields(FrameRequest)})
    frame = context.call(screenshot_frame, content)
    if kind == "png":
        require_extra("png", "a PNG (unlike an SVG)")
        from shimux.render.png import render_png

        data, scale = render_png(frame, request.scale, context.env), request.scale
    else:
        from shimux.render.svg import render_svg

        data, scale = render_svg(frame), 1
    path = write(context, request.output, data)
    width, height = frame.size
    return ScreenshotResult(
        path=path, format=kind, width=width * scale, height=height * scale, data=None if path else data
    )


def kind_of(output: str | None) -> Literal["png", "svg"]:
    if output is None or output == "-" or output.lower().endswith(".png"):
        return "png"
    if output.lower().endswith(".svg"):
        return "svg"
    raise ShimuxError(ErrorCode.USAGE, f"{output!r} ends in neither .png nor .svg; rename it or give --format")


def write(context: CallerInfo, output: str | None, data: bytes) -> str | None:
    if output is None or output == "-":
        return None
    path = context.path(output)
    try:
        with open(path, "wb") as file:
            file.write(data)
    except OSError as error:
        raise ShimuxError(ErrorCode.CANNOT_WRITE, f"cannot write {output}: {error.strerror}") from None
    return os.path.normpath(path)
