"""What `send-keys` does to a pane that is in a mode."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shimux.state.pane_mode import mode_of
from shimux.tmux_engine.queue import QueueState, Waiting
from shimux.tmux_lang.errors import TmuxError
from shimux.ui.modes.copy.mode import ReadingMode
from shimux_core.keys import Key, key_name

if TYPE_CHECKING:
    from shimux.tmux_engine.call import CommandCall
    from shimux_core.model import Pane


def send_command(call: CommandCall, pane: Pane, words: Sequence[str], repeat: int | None) -> Waiting | None:
    mode = _reading_mode(pane)
    mode.repeat = repeat or mode.repeat
    return mode.command(call, [call.expand(word) for word in words] if call.has("F") else words)


def set_repeat(pane: Pane, count: int) -> None:
    _reading_mode(pane).repeat = count


async def send_key(call: CommandCall, pane: Pane, key: Key) -> None:
    mode = mode_of(pane)
    if mode and mode.key_table:
        if binding := call.server.bindings.lookup(mode.key_table, key_name(key)):
            state = QueueState(call.target, in_hook=call.state.in_hook)
            await call.queue.branch(binding.commands, state).finish()
    elif mode:
        mode.key(key, call.found_client)


def send_mouse(call: CommandCall, pane: Pane) -> None:
    mode, event = mode_of(pane), call.mouse
    if mode and not mode.key_table and event and event.key:
        mode.key(event.key, event.client, event)


def _reading_mode(pane: Pane) -> ReadingMode:
    if not isinstance(mode := mode_of(pane), ReadingMode):
        raise TmuxError("not in a mode")
    return mode
