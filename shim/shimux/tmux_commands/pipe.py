"""`pipe-pane`."""

from __future__ import annotations

import os
from collections.abc import Coroutine
from typing import Any

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.spawn import session_environment
from shimux.tmux_lang.errors import TmuxError
from shimux_core.model import Pane


def pipe_pane(call: CommandCall) -> Coroutine[Any, Any, None] | None:
    pane = call.pane
    _check_running(pane)
    if call.tmux.pipes.is_open(pane):
        return _replace(call, pane)
    # No waiting here: after `new-window ; pipe-pane`, the pipe must get the program's first output.
    _open(call, pane)
    return None


async def _replace(call: CommandCall, pane: Pane) -> None:
    """The old pipe gets all that the program has printed."""
    await pane.terminal.catch_up()
    call.tmux.pipes.close(pane)
    if not call.has("o"):
        _open(call, pane)


def _check_running(pane: Pane) -> None:
    if pane.dead or pane.empty or pane.terminal.released:
        raise TmuxError("target pane has exited")


def _open(call: CommandCall, pane: Pane) -> None:
    if call.args and call.args[0]:
        _check_running(pane)
        command = call.expand(call.args[0], time=True)
        env = session_environment(call.tmux, None, terminal=False)
        # As in tmux, it starts in the server's own directory, which is the first caller's.
        cwd = next(path for path in (env.get("PWD", ""), "/") if os.path.isdir(path))
        call.tmux.pipes.open(pane, command, env, cwd, types=call.has("I"), reads=call.has("O") or not call.has("I"))
