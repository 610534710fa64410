"""Runs a script in a pane's shell, and finds its output and status."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from shimux_core.activity.foreground import (
    PREPARE_KEY,
    SETTLE,
    HookProbe,
    foreground_name,
    last_unhooked_command,
    unhooked_shell,
)
from shimux_core.activity.watch import Watch
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.input.paced import shell_settled
from shimux_core.keys.paste import PASTE_END, PASTE_START
from shimux_core.shells.unhooked import unhooked_line
from shimux_core.terminal import processes
from shimux_core.transcript.pages import TranscriptPage, read_plain
from shimux_core.transcript.plain import PlainText
from shimux_core.waits.conditions import Condition, WaitOutcome, at_prompt
from shimux_core.waits.waiter import wait_until

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.shells.tracker import ShellCommand

ExecOutcome = Literal["finished", "syntax_error", "incomplete", "exited", "needs_input", "timeout"]

MAX_SCRIPT = 1 << 20
_BUSY_SECONDS = 1.0
"""A shell that was given input this recently, such as Ctrl-C or a quick command, may yet come back to its prompt."""
_SLOW_PROMPT_SECONDS = 15.0
_STTY_PATHS = ("/bin/stty", "/usr/bin/stty")
_TAIL_BYTES = 1024
_KILL_LINE = b"\x15"
_FISH_BORDER, _FISH_TAB = "\u2063".encode(), "\u2064".encode()


@dataclass
class Typed:
    """A script that is on its way to the shell. A later server needs only this to resume the wait."""

    index: int
    offset: int
    at: float
    guest: bool
    """It went to an unhooked shell. Waiting clients hold the field by this name."""
    echo_is_off: bool = False


@dataclass
class Execution:
    """How a script ended, or how far it had got, and its output."""

    outcome: ExecOutcome
    exit_code: int | None
    output: TranscriptPage
    duration: float
    index: int | None
    cursor: int


def check_script(script: str) -> str:
    """The script as it is typed, or nothing if it holds no command."""
    if len(script) > MAX_SCRIPT:
        raise ShimuxError(ErrorCode.USAGE, f"the command is longer than {MAX_SCRIPT} characters; put it in a file")
    script = script.removeprefix("\ufeff").replace("\r\n", "\n")
    if any(character in script for character in "\0\r\x03\x1a\x1c") or PASTE_END.decode() in script:
        raise ShimuxError(
            ErrorCode.USAGE, "the command holds a control character that the terminal would take for a key"
        )
    has_command = any(line.strip() and not line.lstrip().startswith("#") for line in script.split("\n"))
    return script.strip("\n") if has_command else ""


async def await_prompt(activity: Activity, deadline: float, *, assume_shell: bool = False) -> None:
    """Returns when a script can be typed, which must then happen at once. Raises if the shell is busy."""
    terminal, probe = activity.terminal, HookProbe(activity)
    began = time.time()
    with Watch(activity) as watch:
        await terminal.catch_up()
        while True:
            await shell_settled(activity, deadline)
            if not terminal.running:
                raise ShimuxError(
                    ErrorCode.EXITED, "the shell has ended, so nothing was run; `restart` starts it again"
                )
            if activity.has_draft:
                raise ShimuxError(ErrorCode.TYPING, "a person has a half-typed line in this pane, so nothing was typed")
            due, state = probe.check(), activity.shell.state
            free = not activity.keyboard.locked() and state.guest is None and state.announced is None
            if free and (at_prompt(activity) or (assume_shell and state.phase in ("running", "unmarked"))):
                return
            until = min(_patience_ends(activity, began), deadline)
            if time.time() >= until:
                raise _busy(activity)
            await watch.pause(until, due)


def _patience_ends(activity: Activity, began: float) -> float:
    state = activity.shell.state
    if state.phase in ("starting", "prompting"):
        return began + _SLOW_PROMPT_SECONDS
    last_change = min(max(activity.last_input.at, state.started_at), began)
    # Telling that a shell is at its prompt can itself take a short silence.
    return max(
        last_change + _BUSY_SECONDS, began + 4 * SETTLE, min(state.phase_at + 4 * SETTLE, began + _SLOW_PROMPT_SECONDS)
    )


def type_script(activity: Activity, script: str) -> Typed:
    terminal, shell = activity.terminal, activity.shell
    if shell.state.name == "bash" and shell.state.phase == "prompt" and _output_shares_the_prompts_row(activity):
        # bash erases that row when it runs the function behind PREPARE_KEY.
        terminal.inject(b"\r\n")
    typed = Typed(shell.state.next_index, terminal.offset, time.time(), guest=shell.state.phase != "prompt")
    data = script.encode(errors="surrogateescape")
    shell.announce(script)
    if typed.guest:
        _type_for_unhooked(activity, script, typed)
        return typed
    paste = PASTE_START + data + PASTE_END
    activity.script_typed(paste + b"\r")
    if shell.state.name == "fish":
        terminal.write(_FISH_BORDER.join([PASTE_START, data.replace(b"\t", _FISH_TAB), PASTE_END]) + PREPARE_KEY)
    elif shell.state.name == "zsh":
        terminal.write(PREPARE_KEY + data + PASTE_END)
    else:
        terminal.write(PREPARE_KEY + paste + b"\r")
    return typed


def _output_shares_the_prompts_row(activity: Activity) -> bool:
    state, journal = activity.shell.state, activity.journal
    last = activity.shell.command(state.next_index - 1)
    if not last or last.output_end != state.end_offset:
        return False
    start = max(last.output_start, journal.start, state.end_offset - _TAIL_BYTES)
    tail = PlainText(activity.terminal.screen.cols)
    tail.feed(journal.read(start, state.end_offset - start))
    return bool(tail.open_line.strip())


def _type_for_unhooked(activity: Activity, script: str, typed: Typed) -> None:
    terminal, name = activity.terminal, unhooked_shell(activity)
    # Only the kernel's echo can be switched off from here, not a line editor's or a far terminal's.
    stty = next(filter(os.path.isfile, _STTY_PATHS), None) if name and all(terminal.line_mode()) else None
    cwd = (name and processes.cwd(terminal.foreground_pid() or 0)) or ""
    last = last_unhooked_command(activity)
    tag = f"{activity.shell.state.token}.{typed.index}"
    line = unhooked_line(script, name or "sh", tag, cwd, last.exit_code if last else None, stty)
    activity.script_typed(script.encode(errors="surrogateescape") + b"\r")
    if stty:
        typed.echo_is_off = True
        terminal.set_echo(False)
    terminal.write(_KILL_LINE + line)


async def wait_for_script(activity: Activity, typed: Typed, deadline: float) -> Execution:
    """Waits for a typed script to end. At the deadline it is left running."""
    shell = activity.shell
    condition = _ScriptEnded(activity, typed)
    try:
        ending = await wait_until(condition, deadline)
    finally:
        if typed.guest and shell.command(typed.index) is None:
            # No start mark came, so the program that read the line was not a shell.
            shell.announce(None)
            if typed.echo_is_off:
                activity.terminal.set_echo(True)
    command, end = shell.command(typed.index), activity.journal.end
    if condition.incomplete:
        output = await _output(activity, command, end)
        output.text = output.text[: output.text.rfind("\n") + 1]
        await _discard_line(activity, deadline)
        return _execution("incomplete", None, output, typed, command)
    if ending.met and command is None:
        output = await _syntax_error_output(activity, typed)
        return _execution("syntax_error", shell.state.end_status or None, output, typed, None)
    output = await _output(activity, command, end)
    if ending.met and command:
        return _execution("finished", command.exit_code, output, typed, command)
    assert ending.outcome in ("exited", "needs_input", "timeout")
    return _execution(ending.outcome, ending.exit_code, output, typed, command)


async def output_of(activity: Activity, command: ShellCommand) -> TranscriptPage:
    return await _output(activity, command, activity.journal.end)


class _ScriptEnded(Condition):
    def __init__(self, activity: Activity, typed: Typed) -> None:
        super().__init__(activity)
        self.incomplete = False
        self._typed, self._probe = typed, HookProbe(activity)

    async def check(self) -> WaitOutcome | None:
        activity, typed = self.activity, self._typed
        if not activity.terminal.exit and not activity.released:
            self.due = self._probe.check()
        state, command = activity.shell.state, activity.shell.command(typed.index)
        ending = activity.terminal.exit
        if command and command.ended_at is not None:
            ended_the_shell = ending is not None and command.output_end == activity.journal.end
            return None if ended_the_shell else WaitOutcome(True, "finished")
        if typed.guest or ending:
            return None
        self.incomplete = state.phase == "continuation" and state.phase_offset > typed.offset
        return (
            WaitOutcome(True, "finished")
            if self.incomplete or (not command and state.end_offset > typed.offset)
            else None
        )


def _execution(
    outcome: ExecOutcome, exit_code: int | None, output: TranscriptPage, typed: Typed, command: ShellCommand | None
) -> Execution:
    if command is None:
        return Execution(outcome, exit_code, output, max(time.time() - typed.at, 0), None, typed.offset)
    return Execution(
        outcome,
        exit_code,
        output,
        (command.ended_at or time.time()) - command.started_at,
        command.index,
        command.output_start,
    )


async def _output(activity: Activity, command: ShellCommand | None, end: int) -> TranscriptPage:
    if command is None:
        return TranscriptPage("", end, 0)
    end = end if command.output_end is None else command.output_end
    return await read_plain(activity, command.output_start, end, continues=False)


async def _syntax_error_output(activity: Activity, typed: Typed) -> TranscriptPage:
    """The shell's error message for a script that it did not run: what follows the line editor's last output."""
    journal, end = activity.journal, activity.shell.state.end_offset
    start = min(max(typed.offset, journal.start, end - 64 * 1024), end)
    data = journal.read(start, end - start)
    cut = data.rfind(b"\x1b[?2004l")
    page = await read_plain(activity, start + (cut if cut >= 0 else data.find(b"\n") + 1), end, continues=False)
    if activity.shell.state.name == "fish" and not page.text.startswith("fish: "):
        # fish 3 does not show where its drawing of the script ends.
        page.text = page.text[page.text.find("\nfish: ") + 1 :]
    page.text = page.text.lstrip("\n").rstrip(" ")
    return page


async def _discard_line(activity: Activity, deadline: float) -> None:
    """The shell asks for the rest of a command that will never come."""
    shell = activity.shell
    until = max(min(time.time() + 2 * _BUSY_SECONDS, deadline), time.time() + _BUSY_SECONDS)
    with Watch(activity) as watch:
        while shell.state.phase == "continuation" and activity.terminal.running and time.time() < until:
            # A shell that is not yet reading its line may ignore the first Ctrl-C.
            if activity.quiet_for >= 0.02:
                activity.script_typed(b"\x03")
                activity.terminal.write(b"\x03")
                retry = time.time() + 0.3
                while shell.state.phase == "continuation" and time.time() < retry:
                    await watch.pause(retry)
            else:
                await watch.pause(time.time() + 0.02)


def _busy(activity: Activity) -> ShimuxError:
    state = activity.shell.state
    name = foreground_name(activity)
    running = activity.shell.command(state.running if state.guest is None else state.guest)
    if state.phase == "continuation":
        cause = "it is waiting for the rest of a command; `press C-c` discards that"
    elif state.phase in ("starting", "prompting"):
        cause = "it has not shown its prompt yet"
    elif state.phase == "unmarked" and not state.name and not unhooked_shell(activity) and not running:
        return ShimuxError(
            ErrorCode.BUSY,
            f"{name} is in the foreground, not a shell's prompt, so nothing was typed; use `send` or `type`, or "
            "--assume-shell if it leads to a POSIX shell (ssh, docker exec)",
        )
    else:
        what = f"`{running.line.splitlines()[0][:60]}`" if running and running.line else name
        cause = (
            f"it is running {what}; `wait --command` waits for that, `press C-c` interrupts it and `send` types into it"
        )
    return ShimuxError(ErrorCode.BUSY, f"the shell is busy, so nothing was typed: {cause}")
