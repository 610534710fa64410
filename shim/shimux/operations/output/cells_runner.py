"""The server's side of `cells`."""

import time

from shimux.operations.context import OperationContext
from shimux.operations.output.capture import CursorPosition, settled_pane
from shimux.operations.output.cells import Cell, CellsRequest, ScreenCells, ScreenRow, color_name
from shimux_core.activity.watch import Watch
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.marked_rows import marked_runs
from shimux_core.screen.protocol import Row
from shimux_core.screen.widths import screen_cells, unmarked
from shimux_core.terminal import Terminal

MAX_CELLS = 250_000


async def read_cells(context: OperationContext, request: CellsRequest) -> ScreenCells:
    deadline = time.time() + request.timeout
    pane = await settled_pane(context, request.target)
    terminal = pane.terminal
    with Watch(context.server.activity.of(terminal)) as watch:
        while pane.alive and _version(terminal) == request.after and time.time() < deadline:
            await watch.pause(deadline)
        await watch.whole_frame()
    if not pane.alive:
        raise ShimuxError(ErrorCode.NOT_FOUND, f"pane %{pane.id} was closed")
    screen = terminal.screen
    if screen.cols * screen.rows > MAX_CELLS:
        raise ShimuxError(ErrorCode.LIMIT, f"the screen has over {MAX_CELLS} cells; use `capture`")
    cursor = screen.cursor
    return ScreenCells(
        cols=screen.cols,
        rows=[_row(row, y) for y, row in enumerate(screen.styled_rows())],
        cursor=CursorPosition(cursor.x, cursor.y, cursor.visible),
        title=screen.title or "",
        alt_screen=screen.modes.alternate_screen,
        exit_code=terminal.exit.status if terminal.exit else None,
        version=_version(terminal),
    )


def _version(terminal: Terminal) -> str:
    screen = terminal.screen
    return f"{terminal.pid}.{terminal.offset}.{screen.cols}x{screen.rows}.{int(terminal.exit is not None)}"


def _row(row: Row, y: int) -> ScreenRow:
    cells, x = [], 0
    for run, style in marked_runs(row):
        fg, bg = color_name(style.fg), color_name(style.bg)
        attrs = [(attr.name or "").lower().replace("_", "-") for attr in style.attrs]
        for marked, width in screen_cells(run):
            text = unmarked(marked)
            cells.append(Cell(x=x, y=y, text=text, width=width, fg=fg, bg=bg, attrs=attrs, link=style.link or None))
            x += width
    return ScreenRow(cells=cells, wrapped=row.wrapped)
