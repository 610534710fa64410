"""Detects, without marks, that a shell is at its prompt, that it has lost its hooks, or that a script was cut short."""

from __future__ import annotations

import itertools
import math
import os
import re
import termios
import time
import zlib
from contextlib import suppress
from typing import TYPE_CHECKING

from shimux_core.activity.blocking import leader_awaits_keys
from shimux_core.base import platform
from shimux_core.shells.hooks import has_hook_arguments
from shimux_core.terminal import processes

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.shells.tracker import ShellCommand

SETTLE = 0.05
"""Seconds of silence after which the output of a shell that prints no marks is taken to be complete."""

_MARK_SECONDS = 0.3
"""A mark that has not come after so much silence at a prompt is not coming."""
_READ_SECONDS = 1.0
_ACCEPT_SECONDS, _ACCEPT_BYTES = 3.0, 1 << 16
_POLL_SECONDS = 0.2
_PROBE_KEY = b"\x1b[24;14~"
_EDITING_SHELLS = ("bash", "zsh", "fish")
_SHELLS = (*_EDITING_SHELLS, "sh", "dash", "ash", "ksh", "mksh", "oksh", "ksh93", "yash", "posh")
_TAKES_A_VALUE = ("-o", "+o", "-O", "+O", "--rcfile", "--init-file", "--init-command", "-C")
_ZSH_OPEN = "for|while|until|if|then|else|elif|case|function|cursh|subsh|pipe|cmdand|cmdor|cmdsubst|[db]?quote|heredoc"
_WANTS_MORE = re.compile(rf"(?:(?:{_ZSH_OPEN}|read) ?)*>")
_CHOICE = re.compile(r"(?:\?|[\[(]\w+(?:/\w+)+[\])]:?)$")


def foreground_name(activity: Activity) -> str:
    pid = activity.terminal.foreground_pid()
    return (pid and processes.command_name(pid)) or "a program"


def foreground_shell(activity: Activity) -> str | None:
    """The name of the interactive shell that has the terminal, if one does."""
    pid = activity.terminal.foreground_pid()
    words = processes.command_line(pid) if pid else []
    if words and os.path.basename(words[0]) == "busybox":
        words = words[1:]
    name = os.path.basename(words[0]).removeprefix("-") if words else ""
    operands = [
        word
        for before, word in itertools.pairwise(words)
        if before not in _TAKES_A_VALUE and not word.startswith(("-", "+"))
    ]
    return name if name in _SHELLS and not operands else None


def unhooked_shell(activity: Activity) -> str | None:
    """As `foreground_shell`, if that shell has no hooks and is not running a script of `exec`."""
    terminal, phase = activity.terminal, activity.shell.state.phase
    pid = terminal.foreground_pid()
    if not pid or phase not in ("unmarked", "running") or (pid == terminal.pid and phase != "unmarked"):
        return None
    state = activity.shell.state
    if state.guest is not None and program_image(pid) == state.announced_image:
        return None
    # A subshell looks like its parent.
    if pid != terminal.pid and has_hook_arguments(processes.command_line(pid)):
        return None
    return foreground_shell(activity)


def program_image(pid: int | None) -> str:
    """Text that changes when a process replaces its program. Linux tells so even if the program is the same."""
    if platform.HAS_PROC:
        with suppress(OSError), open(f"/proc/{pid}/auxv", "rb") as file:
            return f"{zlib.crc32(file.read()):x}"
    return " ".join(processes.command_line(pid)) if pid else ""


def at_prompt(activity: Activity) -> bool:
    """Whether the pane's shell asks for a command. It may take a short silence to tell; `HookProbe` says how long."""
    state = activity.shell.state
    if state.phase != "prompt":
        return unhooked_shell(activity) is not None and unhooked_at_prompt(activity)
    if activity.awaits_shell or state.announced is not None:
        return False
    if not activity.last_input.typed_ahead:
        return True
    # The shell may be about to run another line.
    return time.time() - state.phase_at >= SETTLE and not activity.terminal.unread_input()


def unhooked_at_prompt(activity: Activity) -> bool:
    """Whether a shell that prints no marks asks for a command, rather than for an answer or the rest of one."""
    state = activity.shell.state
    if state.guest is not None or state.announced is not None:
        return False
    if not _ended_script(activity):
        return _shows_prompt(activity)
    if _edits_a_line(activity):
        return True
    if (reading := activity.terminal.is_being_read()) is None:
        return activity.quiet_for >= SETTLE
    return reading


def script_has_ended(activity: Activity) -> bool:
    """Whether the last thing typed was a script of `exec` for a shell behind another program, and it is over."""
    return _ended_script(activity) is not None and foreground_shell(activity) is None


def prompt_is_due(activity: Activity) -> bool:
    """Whether the shell has had no input since its start or the end of a script, so that its prompt comes next."""
    return _ended_script(activity) is not None or (not activity.last_input.at and bool(foreground_shell(activity)))


def is_making_prompt(activity: Activity) -> bool:
    """Whether a shell without hooks has started or ended a script, and has not begun to read since."""
    terminal = activity.terminal
    if not (prompt_is_due(activity) and unhooked_shell(activity)) or activity.hides_input:
        return False
    if platform.HAS_PROC:
        return not leader_awaits_keys(terminal)
    return not (terminal.screen.cursor.x and activity.quiet_for >= SETTLE and _shows_prompt(activity))


def _ended_script(activity: Activity) -> ShellCommand | None:
    state = activity.shell.state
    last = activity.shell.command(state.last_script)
    return last if last and last.ended_at is not None and last.ended_at >= activity.last_input.at else None


class HookProbe:
    """Detects lost hooks and scripts that were cut short. A wait calls `check`, which returns when to call it again."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._probed_at = -1

    def check(self) -> float:
        activity = self._activity
        state = activity.shell.state
        if (remaining := SETTLE - activity.quiet_for) > 0:
            return time.time() + remaining
        if state.phase == "prompt" and not activity.awaits_shell and state.announced is None:
            return math.inf
        shell = foreground_shell(activity)
        if (command := activity.shell.command(state.guest)) is not None:
            self._check_script(command, shell)
        elif state.announced is not None:
            interrupted = activity.last_input.interrupted_at == activity.last_input.offset
            ignored = shell is not None and activity.quiet_for >= 2 * _READ_SECONDS
            if (interrupted or ignored) and _shows_prompt(activity):
                activity.shell.withdraw()
        elif shell and state.phase not in ("unmarked", "continuation"):
            self._check_hooks(shell)
        # No event fires when a shell starts to read.
        return time.time() + _POLL_SECONDS if shell else math.inf

    def _check_script(self, command: ShellCommand, shell: str | None) -> None:
        activity = self._activity
        state, pid = activity.shell.state, activity.terminal.foreground_pid()
        interrupted = (activity.last_input.interrupted_at or 0) >= command.output_start
        if pid == state.announced_to and interrupted:
            status: int | None = 130
        elif not shell or activity.quiet_for < _MARK_SECONDS:
            return
        elif program_image(pid) == state.announced_image or not state.announced_image:
            return  # The same shell, or a subshell of it.
        else:
            # The script started a shell, or became one; or it ended its shell, and this is the one around that.
            status = 0 if processes.command_line(state.announced_to or 0) else None
        if _shows_prompt(activity):
            nested = status == 0 and pid != state.announced_to
            activity.shell.abandon_script(_start_of_last_line(activity, command.output_start), status, nested=nested)

    def _check_hooks(self, shell: str) -> None:
        activity = self._activity
        terminal, state = activity.terminal, activity.shell.state
        if terminal.foreground_pid() != terminal.pid:
            # A start-up file has started another shell.
            if state.phase == "starting" and _edits_a_line(activity) and _shows_prompt(activity):
                activity.shell.abandon_hooks()
            return
        original = has_hook_arguments(processes.command_line(terminal.pid))
        if shell != state.name or (shell in ("bash", "fish") and not original):
            activity.shell.abandon_hooks()
        elif activity.has_draft or not _edits_a_line(activity) or not _shows_prompt(activity):
            return
        elif shell == "bash" and state.phase == "running" and self._probed_at != state.phase_offset:
            self._probed_at = state.phase_offset
            terminal.write(_PROBE_KEY)
        elif activity.quiet_for >= _MARK_SECONDS and not (original and self._may_be_reading()):
            activity.shell.abandon_hooks()

    def _may_be_reading(self) -> bool:
        """The `read` of bash and fish uses the line editor too."""
        return self._activity.shell.state.phase in ("starting", "running") and not _ended_script(self._activity)


def _start_of_last_line(activity: Activity, lowest: int) -> int:
    journal = activity.journal
    start = max(lowest, journal.start, journal.end - 4096)
    return start + journal.read(start, journal.end - start).rfind(b"\n") + 1


def _edits_a_line(activity: Activity) -> bool:
    """Whether the terminal is set as by a shell's line editor, and not as by `read -n` or a full-screen program."""
    try:
        fd = os.open(activity.terminal.tty, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            input_flags, _, _, flags, *_ = termios.tcgetattr(fd)
        finally:
            os.close(fd)
    except (OSError, termios.error):
        # The device of a pane may be closed to others.
        return not any(activity.terminal.line_mode())
    if flags & (termios.ICANON | termios.ECHO):
        return False
    if not flags & termios.ISIG:
        return foreground_shell(activity) not in _EDITING_SHELLS
    return bool(input_flags & termios.INLCR or not input_flags & termios.ICRNL)


def _shows_prompt(activity: Activity) -> bool:
    terminal, last = activity.terminal, activity.last_input
    screen, shell = terminal.screen, foreground_shell(activity)
    editing = shell is not None and _edits_a_line(activity)
    # A background job may never fall silent, and a prompt may be empty.
    long_since = editing and time.time() - last.at >= _READ_SECONDS
    if not long_since and (activity.quiet_for < SETTLE or not screen.cursor.x):
        return False
    if terminal.unread_input() or activity.hides_input:
        return False
    line = screen.text(screen.cursor.y, screen.cursor.y).strip()
    if _WANTS_MORE.fullmatch(line) and (last.at or not editing):
        return False
    if editing:
        same_as_before = not last.at or line == last.prompt.strip()[: len(line)]
        return not _CHOICE.search(line) and (same_as_before or not line.endswith(":")) and _has_acted(activity)
    if shell and terminal.is_being_read() is False:
        return False
    # These shells read a command without their editor only if that is switched off.
    return line.endswith(("$", "#", "%")) if shell in _EDITING_SHELLS else not line.endswith((":", "?", "]"))


def _has_acted(activity: Activity) -> bool:
    """A shell that has just read a line is still in its editor's mode, and may run a theme's programs in it."""
    last, journal = activity.last_input, activity.journal
    # An Enter that only picks from a menu is never answered with a new line.
    fresh_enter = last.submitted_at == last.offset >= journal.start and time.time() - last.at < _ACCEPT_SECONDS
    if fresh_enter and not last.on_alternate and b"\n" not in journal.read(last.offset, _ACCEPT_BYTES):
        return False
    return leader_awaits_keys(activity.terminal)
