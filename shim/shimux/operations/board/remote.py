"""The server's half of a board that runs in a client, which is how several hosts share one."""

from __future__ import annotations

import contextlib

from shimux.operations.board.rows import RowChanges
from shimux.operations.context import OperationContext
from shimux.operations.declare import CliOutput, Effect, Group, Nothing, operation
from shimux_core.base import codec


def _show(request: Nothing, changes: RowChanges) -> CliOutput:
    return CliOutput(codec.dumps(changes) + "\n")


@operation("board-rows", Group.INTERNAL, Effect.READ, show=_show, starts_server=True)
async def board_rows(context: OperationContext, request: Nothing) -> RowChanges:
    """The board's rows and then their changes, for as long as the caller stays."""
    from shimux.operations.board.feed import Feed

    context.resume_from(None)
    async with contextlib.aclosing(Feed(context).changes()) as changes:
        while True:
            await context.emit(await anext(changes))
