"""start-server, kill-server and server-access."""

import asyncio

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_lang.errors import TmuxError


def start_server(call: CommandCall) -> None:
    """The client has done all there is to do by the time this runs."""


def kill_server(call: CommandCall) -> None:
    call.server.stop()
    # The rest of the line still sees the sessions.
    asyncio.get_running_loop().call_soon(call.tmux.hooks.run_for_the_end)


def server_access(call: CommandCall) -> None:
    """Only the owner has access, so the list is empty."""
    if call.has("l"):
        return
    if not call.args:
        raise TmuxError(f"missing {'user or group' if call.has('g') else 'user'} argument")
    raise TmuxError("server-access is not supported: a server belongs to one user")
