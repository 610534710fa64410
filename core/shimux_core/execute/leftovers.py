"""Discards text that was left at a shell's prompt, which would otherwise run with a script.

Ctrl-U would leave what is after the cursor or on other lines, so it takes Ctrl-C. That is a signal: it overtakes keys,
and a busy fish misses it. So a line counts as discarded only once the shell has answered, with a new prompt mark if it
has hooks.
"""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from shimux_core.activity.blocking import leader_awaits_keys
from shimux_core.activity.foreground import SETTLE, foreground_shell

if TYPE_CHECKING:
    from shimux_core.activity import Activity

_ANSWER_SECONDS = 1.5
_FILLER = "SS"
"""fish does not answer Ctrl-C on an empty line. The first S may only leave vi's command mode."""


def may_hold_text(activity: Activity) -> bool:
    """For a shell at its prompt."""
    last, state, terminal = activity.last_input, activity.shell.state, activity.terminal
    if state.phase != "prompt":
        if last.line == "entered" or terminal.line_mode().canonical:
            return False
        return last.line != "interrupted" or terminal.offset == last.offset or not _has_settled(activity, 2 * SETTLE)
    if last.line == "entered":
        # fish keeps a line with a syntax error for editing.
        return state.name == "fish" and state.end_status is None and state.end_offset > last.offset
    if last.line == "interrupted":
        return last.offset >= state.phase_offset
    # Earlier keys may have been typed ahead. Ctrl-U is enough for those that are plain text.
    return last.line_at >= state.phase_offset or (last.line == "edited" and not last.on_alternate)


def discard_step(activity: Activity, waited: float) -> None:
    """Types the next key, if one is due. Ctrl-C comes ever more rarely, as it also cuts a slow prompt short."""
    last = activity.last_input
    if last.line == "interrupted" and time.time() - last.at < max(_ANSWER_SECONDS, waited / 2):
        return
    if foreground_shell(activity) == "fish" and not last.burst.endswith(_FILLER):
        keys = _FILLER.encode()
    elif _has_taken_text(activity):
        keys = b"\x03"
    else:
        return
    activity.script_typed(keys)
    activity.terminal.write(keys)


def _has_settled(activity: Activity, quiet: float) -> bool:
    return activity.quiet_for >= quiet or time.time() - activity.last_input.at >= _ANSWER_SECONDS


def _has_taken_text(activity: Activity) -> bool:
    if time.time() - activity.last_input.at >= _ANSWER_SECONDS:
        return True
    terminal = activity.terminal
    return activity.quiet_for >= SETTLE and not terminal.unread_input() and leader_awaits_keys(terminal)
