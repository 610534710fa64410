"""`-I`: a caller's standard input, shown in an empty pane."""

import asyncio

from shimux.tmux_engine.call import CommandCall
from shimux_core.model import Pane


async def show_stdin(call: CommandCall, pane: Pane) -> None:
    """Shows the caller's standard input in an empty pane, until either ends."""
    if call.connection is None or call.client:
        return
    done = asyncio.Event()

    def show(data: bytes) -> None:
        if data and pane.alive:
            pane.terminal.inject(data.replace(b"\n", b"\r\n"))
        else:
            done.set()

    call.connection.stream_stdin(show)
    await done.wait()
