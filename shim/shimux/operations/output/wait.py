"""`wait`, and the `--wait-*` options with which other verbs act, wait and look in one call."""

from __future__ import annotations

import copy
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    argument,
    documented_field,
    operation,
    option,
    switch,
    target_argument,
)
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext
    from shimux_core.activity import Activity
    from shimux_core.model import Pane
    from shimux_core.waits.pattern import Pattern

DEFAULT_TIMEOUT = 30.0
WAIT_ERRORS = (ErrorCode.PATTERN_TOO_SLOW,)

Outcome = Literal["matched", "idle", "exited", "finished", "needs_input", "timeout"]
_Kind = Literal["for", "gone", "idle", "exit", "command"]


@dataclass(kw_only=True)
class _Tuning:
    regex: bool = switch("the pattern is a regular expression; ^ and $ match at each line")
    ignore_case: bool = switch("the pattern matches in any case")
    screen: bool = switch("match what the screen shows now, echo and old output included")
    keep_waiting: bool = switch("do not stop at a question: somebody else will answer it")
    idle_time: float = option("how long a silence counts as idle", default=0.5, duration=True, metavar="DURATION")
    timeout: float = option("give up after this long", default=DEFAULT_TIMEOUT, duration=True, metavar="DURATION")


@dataclass(kw_only=True)
class WaitOptions(_Tuning):
    """The options of verbs that can wait after they act."""

    wait_for: str | None = option("then wait until this is printed, and show the screen", metavar="PATTERN")
    wait_gone: str | None = option("then wait until this is not on the screen, and show it", metavar="PATTERN")
    wait_idle: bool = switch("then wait until the output stops, and show the screen")
    wait_exit: bool = switch("then wait until the program ends, and show the screen")


@dataclass(kw_only=True)
class WaitFields:
    """The part of a result that tells how its wait ended; all null if none was asked for."""

    met: bool | None = documented_field("whether what was waited for happened", default=None)
    outcome: Outcome | None = documented_field("why the wait ended", default=None)
    exit_code: int | None = documented_field("the status of the program or command that ended, if known", default=None)
    screen: str | None = documented_field("the screen when the wait ended", default=None)
    matched_line: str | None = documented_field("the line in which the pattern was found", default=None)
    message: str | None = documented_field("why the wait was not met, in words", default=None)


@dataclass(kw_only=True)
class WaitResult(WaitFields):
    """The result of `wait`."""

    met: bool = documented_field("whether what was waited for happened")
    outcome: Outcome = documented_field("why the wait ended")
    screen: str = documented_field("the screen when the wait ended")


@dataclass
class Plan:
    """A wait that is known to be valid."""

    kind: _Kind
    text: str
    pattern: Pattern | None
    tuning: _Tuning
    deadline: float


@dataclass
class _Progress:
    pane: int
    deadline: float
    since: Any
    done: Any = None


@dataclass
class Resumed:
    """A call that had done its act, and was waiting when its server died."""

    context: OperationContext
    pane: Pane
    done: Any
    """What the handler gave `wait_after` to remember."""
    _progress: _Progress

    async def finish(self, plan: Plan | None) -> WaitResult:
        from shimux.operations.output.wait_runner import resume_wait

        assert plan is not None
        plan.deadline = self._progress.deadline
        self.context.resume_from(self._progress)
        return await resume_wait(activity_of(self.context, self.pane), plan, self._progress.since)


def plan_wait(request: WaitOptions) -> Plan | None:
    """Call before the act: a bad pattern is a usage error, and the timeout counts from here."""
    asked: dict[_Kind, str | bool | None] = {
        "for": request.wait_for,
        "gone": request.wait_gone,
        "idle": request.wait_idle,
        "exit": request.wait_exit,
    }
    return _plan(asked, request, "--wait-for, --wait-gone, --wait-idle and --wait-exit")


async def wait_after(context: OperationContext, pane: Pane, plan: Plan, done: Any = None) -> WaitResult:
    """Call once the act is done. If the server dies meanwhile, `resumed_wait` takes it up again, with `done`."""
    return await wait_on(context, pane.id, activity_of(context, pane), plan, done)


async def wait_on(
    context: OperationContext, pane_id: int, activity: Activity, plan: Plan, done: Any = None
) -> WaitResult:
    """As `wait_after`, for a pane that the act may have made go."""
    from shimux.operations.output.wait_runner import run_wait

    since = copy.copy(activity.last_input)
    context.resume_from(_Progress(pane_id, plan.deadline, since, done))
    return await run_wait(activity, plan, since)


def resumed_wait(context: OperationContext) -> Resumed | None:
    if (progress := context.resumed(_Progress)) is None:
        return None
    return Resumed(context, resumed_pane(context, progress.pane), progress.done, progress)


def resumed_pane(context: OperationContext, pane_id: int) -> Pane:
    if (pane := context.world.panes.get(pane_id)) is None:
        raise ShimuxError(ErrorCode.NOT_FOUND, f"pane %{pane_id} went away while the server was restarting")
    return pane


def activity_of(context: OperationContext, pane: Pane) -> Activity:
    return context.server.activity.of(pane.terminal)


def screen_text(activity: Activity) -> str:
    return activity.terminal.screen.text().rstrip("\n")


def show_wait(result: WaitFields) -> CliOutput:
    """The screen; and, if the wait was not met, the reason and its exit status."""
    status = 0 if result.met is not False else 124 if result.outcome == "timeout" else 3
    note = result.message
    if result.met and result.exit_code is not None:
        note = f"{'the program' if result.outcome == 'exited' else 'the command'} ended with status {result.exit_code}"
    return CliOutput(f"{result.screen}\n" if result.screen else "", f"shimux: {note}\n" if note else "", status)


def _plan(asked: dict[_Kind, str | bool | None], tuning: _Tuning, flags: str) -> Plan | None:
    chosen = [(kind, value) for kind, value in asked.items() if value is not None and value is not False]
    if len(chosen) > 1:
        raise ShimuxError(ErrorCode.USAGE, f"give only one of {flags}")
    kind, value = chosen[0] if chosen else (None, None)
    if not isinstance(value, str) and (tuning.regex or tuning.ignore_case or tuning.screen):
        raise ShimuxError(ErrorCode.USAGE, "--regex, --ignore-case and --screen need a pattern to wait for")
    if kind is None:
        return None
    if not isinstance(value, str):
        return Plan(kind, "", None, tuning, time.time() + tuning.timeout)
    from shimux_core.waits.pattern import compile_pattern

    pattern = compile_pattern(value, is_regex=tuning.regex, ignore_case=tuning.ignore_case)
    return Plan(kind, value, pattern, tuning, time.time() + tuning.timeout)


@dataclass(kw_only=True)
class WaitRequest(_Tuning):
    target: str | None = target_argument(optional=True)
    pattern: str | None = argument("the text to wait for", default=None, metavar="PATTERN")
    gone: str | None = option("wait until this is not on the screen", metavar="PATTERN")
    idle: bool = switch("wait until the output stops")
    exit: bool = switch("wait until the program ends")
    command: bool = switch("wait until the shell's command has finished")


@operation(
    "wait", Group.OUTPUT, Effect.READ, errors=TARGET_ERRORS + WAIT_ERRORS, show=lambda _, result: show_wait(result)
)
async def wait(context: OperationContext, request: WaitRequest) -> WaitResult:
    """Wait for text, for silence, or for the end of a command or the program; then show the screen.

    PATTERN is looked for in the output since the last input was sent, or since the start, so it does not matter
    whether it came before this call. The echo of that input never matches. The wait also ends, with status 3, when the
    program ends or asks for a password; a timeout gives 124.
    """
    asked: dict[_Kind, str | bool | None] = {
        "for": request.pattern,
        "gone": request.gone,
        "idle": request.idle,
        "exit": request.exit,
        "command": request.command,
    }
    choices = "PATTERN, --gone PATTERN, --idle, --exit and --command"
    if (plan := _plan(asked, request, choices)) is None:
        raise ShimuxError(ErrorCode.USAGE, f"say what to wait for: after TARGET, give one of {choices}")
    if resumed := resumed_wait(context):
        return await resumed.finish(plan)
    return await wait_after(context, context.pane(request.target), plan)
