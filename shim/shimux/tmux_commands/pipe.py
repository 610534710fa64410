"""`pipe-pane`."""

from __future__ import annotations

import os

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.spawn import session_environment
from shimux.tmux_lang.errors import TmuxError


def pipe_pane(call: CommandCall) -> None:
    pane, pipes = call.pane, call.tmux.pipes
    if pane.dead or pane.empty:
        raise TmuxError("target pane has exited")
    was_open = pipes.close(pane)
    if call.args and call.args[0] and not (was_open and call.has("o")):
        command = call.expand(call.args[0], time=True)
        env = session_environment(call.tmux, None, terminal=False)
        # As in tmux, it starts in the server's own directory, which is the first caller's.
        cwd = next(path for path in (env.get("PWD", ""), "/") if os.path.isdir(path))
        pipes.open(pane, command, env, cwd, types=call.has("I"), reads=call.has("O") or not call.has("I"))
