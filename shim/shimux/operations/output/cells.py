"""The screen as data: `cells`."""

from __future__ import annotations

from dataclasses import dataclass

from shimux.operations.context import OperationContext
from shimux.operations.declare import (
    TARGET_ERRORS,
    Effect,
    Group,
    documented_field,
    operation,
    option,
    target_argument,
)
from shimux.operations.output.capture import CursorPosition
from shimux.operations.output.wait import DEFAULT_TIMEOUT
from shimux.operations.summaries import show_json


@dataclass(kw_only=True)
class CellsRequest:
    target: str | None = target_argument(optional=True)
    after: str | None = option("wait until the screen is no longer that of this `version`", metavar="VERSION")
    timeout: float = option(
        "with --after, give the same screen after this long", default=DEFAULT_TIMEOUT, duration=True, metavar="DURATION"
    )


@dataclass(kw_only=True)
class Cell:
    """One character of the screen."""

    x: int
    y: int
    text: str = documented_field("with any combining characters")
    width: int = documented_field("2 for a wide character", default=1)
    fg: str | None = documented_field("red, bright-red..., 16 to 255, or #rrggbb; null for the default", default=None)
    bg: str | None = None
    attrs: list[str] = documented_field("bold, dim, italic, underline, reverse...", default=[])
    link: str | None = documented_field("the target of a hyperlink", default=None)


@dataclass(kw_only=True)
class ScreenRow:
    """One row of the screen."""

    cells: list[Cell] = documented_field("up to the last that was written or has a background")
    wrapped: bool = documented_field("whether the line goes on in the next row")


@dataclass(kw_only=True)
class ScreenCells:
    """A pane's screen at one moment."""

    cols: int
    rows: list[ScreenRow]
    cursor: CursorPosition
    title: str = documented_field("as the program set it")
    alt_screen: bool
    exit_code: int | None = documented_field("null while the program runs")
    version: str = documented_field("differs once anything here may have changed")


@operation("cells", Group.OUTPUT, Effect.READ, errors=TARGET_ERRORS, show=show_json)
async def cells(context: OperationContext, request: CellsRequest) -> ScreenCells:
    """Print every cell of the screen with its style, and the cursor and title, as JSON."""
    from shimux.operations.output.cells_runner import read_cells

    return await read_cells(context, request)


def color_name(color: int | tuple[int, int, int] | None) -> str | None:
    """As a cell has it."""
    if color is None:
        return None
    if isinstance(color, tuple):
        return "#" + bytes(color).hex()
    names = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
    return "bright-" * (color >= 8) + names[color % 8] if 0 <= color < 16 else str(color)
