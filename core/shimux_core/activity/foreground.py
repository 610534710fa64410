"""Detects, without marks, that an unhooked shell is at its prompt or that a shell has lost its hooks."""

from __future__ import annotations

import itertools
import os
import time
from typing import TYPE_CHECKING

from shimux_core.shells.hooks import TOKEN_VARIABLE
from shimux_core.terminal import processes

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.shells.tracker import ShellCommand

PREPARE_KEY = b"\x1b[24;8~"
"""Ctrl-Alt-Shift-F12, which the hooks bind."""
SETTLE = 0.05
"""Seconds of silence after which the output of a shell that prints no marks is taken to be complete."""

_PROBE_KEY = b"\x1b[24;14~"
_POSIX_SHELLS = ("sh", "dash", "ash", "bash", "zsh", "ksh", "mksh", "oksh", "ksh93", "yash", "posh")


def foreground_name(activity: Activity) -> str:
    pid = activity.terminal.foreground_pid()
    return (pid and processes.command_name(pid)) or "a program"


def unhooked_shell(activity: Activity) -> str | None:
    """The name of the interactive POSIX shell without hooks that has the terminal, if one does."""
    terminal, phase = activity.terminal, activity.shell.state.phase
    pid = terminal.foreground_pid()
    if not pid or phase not in ("unmarked", "running") or (pid == terminal.pid and phase != "unmarked"):
        return None
    name = _interactive_shell(pid)
    # A subshell looks like its parent, but was started with our variables.
    return name if name and (pid == terminal.pid or not _started_with_hooks(pid)) else None


def unhooked_at_prompt(activity: Activity) -> bool:
    """Whether a shell that prints no marks seems to ask for a command, rather than for an answer or the rest of one."""
    terminal, shell = activity.terminal, activity.shell
    if shell.state.guest is not None or shell.state.announced is not None:
        return False
    if last_unhooked_command(activity):
        prompted = terminal.screen.cursor.x > 0 and terminal.offset > shell.state.scanned
        return prompted or activity.quiet_for >= SETTLE
    return activity.quiet_for >= SETTLE and _shows_prompt(activity)


def last_unhooked_command(activity: Activity) -> ShellCommand | None:
    """The command that `exec` last ran to its end in an unhooked shell, if nothing was typed since."""
    last = activity.shell.command(activity.shell.state.next_index - 1)
    ended = last and last.exit_code is not None and (last.output_end or 0) > activity.last_input.offset
    return last if ended and last and last.output_start > activity.shell.state.phase_offset else None


class HookProbe:
    """Detects lost hooks and interrupted commands. A wait calls `check`, which returns when to call it again."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._probed_at = -1

    def check(self) -> float:
        activity = self._activity
        terminal, shell = activity.terminal, activity.shell
        if (remaining := SETTLE - activity.quiet_for) > 0:
            return time.time() + remaining
        if (command := shell.command(shell.state.guest)) is not None:
            interrupted = (activity.last_input.interrupted_at or 0) >= command.output_start
            if interrupted and terminal.foreground_pid() == shell.state.announced_to and _shows_prompt(activity):
                shell.abandon_unhooked()
        elif shell.state.phase in ("starting", "running") and terminal.foreground_pid() == terminal.pid:
            if _interactive_shell(terminal.pid) and not _started_with_hooks(terminal.pid):
                shell.abandon_hooks()
            elif self._is_bash_at_a_prompt() and self._probed_at != shell.state.phase_offset:
                self._probed_at = shell.state.phase_offset
                terminal.write(_PROBE_KEY)
        return float("inf")

    def _is_bash_at_a_prompt(self) -> bool:
        """readline turns bracketed paste on, so if no mark came first, the command has removed the hooks."""
        activity = self._activity
        return (
            (activity.shell.state.name, activity.shell.state.phase) == ("bash", "running")
            and activity.terminal.screen.modes.bracketed_paste
            and foreground_name(activity) == "bash"
            and not activity.has_draft
        )


def _shows_prompt(activity: Activity) -> bool:
    screen = activity.terminal.screen
    line = screen.text(screen.cursor.y, screen.cursor.y).strip()
    if not screen.cursor.x or activity.terminal.unread_input():
        return False
    return line != ">" and not line.endswith((":", "?", "]")) and not activity.hides_input


def _interactive_shell(pid: int) -> str | None:
    words = processes.command_line(pid)
    if words and os.path.basename(words[0]) == "busybox":
        words = words[1:]
    name = os.path.basename(words[0]).removeprefix("-") if words else ""
    operands = [
        word
        for before, word in itertools.pairwise(words)
        if before not in ("-o", "+o", "--rcfile", "--init-file") and not word.startswith(("-", "+"))
    ]
    return name if name in _POSIX_SHELLS and not operands else None


def _started_with_hooks(pid: int) -> bool:
    import psutil

    try:
        return TOKEN_VARIABLE in psutil.Process(pid).environ()
    except psutil.AccessDenied:
        return False
    except psutil.Error:
        return True
