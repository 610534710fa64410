"""Answering one `tmux` process."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from shimux.tmux.caller import ScriptCaller
from shimux.tmux.errors import TmuxError
from shimux.tmux.queue import Queue, State
from shimux.tmux.startup import USAGE, Invocation

if TYPE_CHECKING:
    from shimux.tmux.runtime import Tmux
    from shimux_core.server import Connection


async def serve(tmux: Tmux, connection: Connection) -> int:
    caller = ScriptCaller(connection)
    try:
        invocation = Invocation(connection.hello.argv)
        caller.flags = flags = invocation.flags
        if "h" in flags:
            caller.print(USAGE)
            return 0
        if "v" in flags:
            raise TmuxError("-v is not supported; `shimux server log` shows the server's log")
        if not tmux.config.started:
            await tmux.config.start(caller, invocation.files)
        if "c" in flags:
            connection.exec_on_exit([tmux.world.session_options.text("default-shell"), "-c", str(flags["c"])])
            return 0
        if "D" in flags:
            await _stand_in_for_server(tmux, connection)
        if "C" in flags:
            from shimux.tmux import control

            return await control.serve(tmux.server, connection, flags, invocation.words)
        commands = tmux.parse_command_line(invocation.words)
    except TmuxError as error:
        caller.error(error.message)
        return 1
    await Queue(tmux, caller).append(commands, State()).finish()
    return await caller.ended if caller.ended else caller.status


async def _stand_in_for_server(tmux: Tmux, connection: Connection) -> None:
    """For `-D`: this process lasts as long as the server, and ending it ends the server, as a supervisor expects."""
    tmux.world.server_options.set("exit-empty", False)
    connection.resume_with(connection.hello.argv)
    try:
        await asyncio.Event().wait()
    finally:
        if not tmux.server.stopping:
            tmux.server.stop()
