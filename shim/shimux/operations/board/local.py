"""The board of this server alone, drawn by the server on its caller's terminal."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Sequence

from shimux.operations.board.display import RESTORE, Display, features_of
from shimux.operations.board.feed import Feed
from shimux.operations.board.view import HERE, Board, Entry
from shimux.operations.context import OperationContext


async def choose(context: OperationContext, board: Board) -> Entry | None:
    """Shows the board until the person chooses a row, or leaves."""
    connection, world = context.connection, context.world

    def preview(entry: Entry) -> Sequence[str]:
        pane = world.panes.get(int(entry.row.pane[1:]))
        if pane and connection.terminal and pane.terminal.tty == connection.terminal.name and pane.terminal.running:
            return []  # It shows this board, and would change with every drawing of it.
        return pane.terminal.screen.sgr_rows() if pane else []

    def size() -> tuple[int, int]:
        assert connection.terminal is not None
        return connection.terminal.cols, connection.terminal.rows

    async def follow() -> None:
        async for changed in changes:
            board.update(HERE, changed)
            display.draw()
            await connection.drain()

    features = await features_of(context.env, world.server_options)
    display = Display(board, features, world.server_options, connection.out, size, preview)
    async with contextlib.aclosing(Feed(context).changes()) as changes:
        board.update(HERE, await anext(changes))
        await connection.open_terminal(display.input.feed, lambda *_: display.repaint(), RESTORE, display.open)
        display.open()
        following = context.server.spawn(follow())
        try:
            entry = await display.choice
        finally:
            display.close()
            following.cancel()
            await asyncio.wait([following])
    connection.close_terminal()
    return entry
