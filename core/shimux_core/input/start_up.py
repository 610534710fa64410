"""Keeps text that is meant for a new shell from whatever its start-up files run."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from shimux_core.activity.blocking import passes_bytes_on
from shimux_core.activity.foreground import HookProbe, foreground_name
from shimux_core.activity.questions import SILENCE, Question, look_at_cursor, question_of
from shimux_core.activity.watch import Watch

if TYPE_CHECKING:
    from shimux_core.activity import Activity

_RECHECK = 0.2
_SHELLS = ("sh", "dash", "ash", "bash", "zsh", "ksh", "mksh", "fish", "nu", "tcsh", "csh", "elvish", "xonsh", "pwsh")


def start_up_obstacle(activity: Activity) -> Question | None:
    """What would take text in the place of a shell that has not yet shown its first prompt."""
    state, screen = activity.shell.state, activity.terminal.screen
    if state.phase != "starting" or _another_prompt_shows(activity):
        return None
    if activity.quiet_for >= _RECHECK and (question := question_of(activity)):
        return question
    # A multiplexer may never be quiet.
    taken_over = screen.modes.alternate_screen and time.time() - state.started_at >= 3 * SILENCE
    return Question("full_screen") if taken_over else None


async def first_prompt(activity: Activity, deadline: float) -> Question | bool:
    """Waits while a shell's start-up files run. Gives what they ask, or whether they ended in time."""
    with Watch(activity) as watch:
        while activity.terminal.running and activity.shell.state.phase == "starting":
            if _another_prompt_shows(activity):
                HookProbe(activity).check()  # Ends the phase, so that later input does not wait again.
                break
            if obstacle := start_up_obstacle(activity):
                return obstacle
            if time.time() >= deadline:
                return False
            await watch.pause(deadline, time.time() + _RECHECK)
    return True


def _another_prompt_shows(activity: Activity) -> bool:
    """The start-up files have handed over to a shell that prints no marks, or have removed the hooks."""
    terminal = activity.terminal
    screen = terminal.screen
    if activity.quiet_for < SILENCE or screen.modes.alternate_screen or activity.hides_input:
        return False
    look = look_at_cursor(screen)
    if foreground_name(activity) in _SHELLS:
        # Only a line editor turns bracketed paste on, and its prompt may look like anything.
        return look == "prompt" or (screen.modes.bracketed_paste and look in ("text", "field", "nothing"))
    has_status_line = screen.cursor.y + 1 < screen.rows and screen.text(screen.rows - 1, screen.rows - 1).strip()
    return look == "prompt" and passes_bytes_on(terminal) and not has_status_line
