"""Follows a script that was typed to its end, and finds its output and status."""

from __future__ import annotations

import asyncio
import re
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from shimux_core.activity.foreground import HookProbe, at_prompt, prompt_is_due
from shimux_core.activity.watch import Watch
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.execute.start import Typed
from shimux_core.transcript.pages import TranscriptPage, read_plain
from shimux_core.waits.conditions import Condition, WaitOutcome
from shimux_core.waits.waiter import wait_until

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.activity.questions import Question
    from shimux_core.execute.output import ScriptOutput
    from shimux_core.shells.tracker import ShellCommand

ExecOutcome = Literal["finished", "syntax_error", "incomplete", "exited", "needs_input", "timeout"]

_INTERRUPT_SECONDS = 2.0
_PROMPT_SECONDS = 0.5
_COMPLAINT_BYTES = 4096
_ENDS_TOO_SOON = re.compile(
    r"EOF|end of (?:file|string)|unmatched|[Uu]nterminated|no closing quote|Missing end|Incomplete|here-document"
)


@dataclass
class Execution:
    """How a script ended, or how far it had got."""

    outcome: ExecOutcome
    exit_code: int | None
    duration: float
    command: ShellCommand | None
    question: Question | None = None


def last_script(activity: Activity) -> Typed:
    """The script that `exec` last typed."""
    state = activity.shell.state
    if command := activity.shell.command(state.last_script):
        return Typed(command.index, command.output_start, command.started_at)
    if state.last_script is None or state.announced is None:
        raise ShimuxError(ErrorCode.NO_COMMAND, "`exec` has run nothing in this pane that could be resumed")
    return Typed(state.last_script, activity.journal.end, time.time())


async def follow_script(
    activity: Activity,
    typed: Typed,
    output: ScriptOutput,
    deadline: float,
    *,
    promptly: bool,
    keep_waiting: bool,
    interrupt: bool,
) -> Execution:
    """Waits for a script to end while `output` is delivered. At the deadline it is left running, or interrupted."""
    waiting = asyncio.ensure_future(_wait(activity, typed, deadline, keep_waiting, interrupt))
    waiting.add_done_callback(lambda _: output.stop())
    try:
        await output.follow(promptly=promptly)
        return await waiting
    finally:
        waiting.cancel()


async def output_of(activity: Activity, command: ShellCommand) -> TranscriptPage:
    end = activity.journal.end if command.output_end is None else command.output_end
    return await read_plain(activity, command.output_start, end, continues=False)


async def _wait(activity: Activity, typed: Typed, deadline: float, keep_waiting: bool, interrupt: bool) -> Execution:
    shell, condition = activity.shell, _ScriptEnded(activity, typed.index)
    ending = await wait_until(condition, deadline, keep_waiting=keep_waiting)
    if ending.outcome == "timeout" and interrupt and not await condition.check():
        activity.stop_script()
        activity.script_typed(b"\x03")
        activity.terminal.write(b"\x03")
        await wait_until(condition, time.time() + _INTERRUPT_SECONDS, keep_waiting=True)
    if ending.met and not typed.guest:
        await _next_prompt(activity)
    command = shell.command(typed.index)
    if command is None:
        if typed.guest and shell.state.held and not activity.released:
            shell.withdraw()
        if shell.state.announced is None and ending.outcome != "exited":
            raise ShimuxError(ErrorCode.BUSY, "nothing was run: what read the typed line was not a shell at its prompt")
    duration = max(((command and command.ended_at) or time.time()) - (command.started_at if command else typed.at), 0)
    if command and command.refused:
        outcome = _refusal(activity, command)
        return Execution(outcome, None if outcome == "incomplete" else command.exit_code, duration, command)
    if ending.met and command:
        return Execution("finished", command.exit_code, duration, command)
    assert ending.outcome in ("exited", "needs_input", "timeout")
    status = command.exit_code if command and interrupt and ending.outcome == "timeout" else ending.exit_code
    return Execution(ending.outcome, status, duration, command, ending.question)


async def _next_prompt(activity: Activity) -> None:
    """Gives the shell a moment to get there, so that what the caller types next is not typed ahead."""
    state, began = activity.shell.state, time.time()
    with Watch(activity) as watch:
        while activity.terminal.running and prompt_is_due(activity) and (now := time.time()) < began + _PROMPT_SECONDS:
            if state.phase == "prompting" or at_prompt(activity):
                return
            await watch.pause(now + 0.002 + (now - began) / 4)


def _refusal(activity: Activity, command: ShellCommand) -> ExecOutcome:
    journal, end = activity.journal, command.output_end or 0
    start = min(max(command.output_start, journal.start), end)
    complaint = journal.read(start, min(end - start, _COMPLAINT_BYTES)) if start < end else b""
    first_line = complaint.decode(errors="replace").strip().partition("\n")[0]
    return "incomplete" if not first_line or _ENDS_TOO_SOON.search(first_line) else "syntax_error"


class _ScriptEnded(Condition):
    def __init__(self, activity: Activity, index: int) -> None:
        super().__init__(activity)
        self._index, self._probe = index, HookProbe(activity)

    async def check(self) -> WaitOutcome | None:
        activity = self.activity
        ending = activity.terminal.exit
        if not ending and not activity.released:
            self.due = self._probe.check()
        command = activity.shell.command(self._index)
        if command is None:
            withdrawn = activity.shell.state.announced is None and not ending
            return WaitOutcome(True, "finished") if withdrawn else None
        ended_the_shell = ending is not None and command.output_end == activity.journal.end
        return None if command.ended_at is None or ended_the_shell else WaitOutcome(True, "finished")
