"""`wait`, and the `--wait-*` options with which other verbs act, wait and look in one call."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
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
    from shimux.operations.output.wait_runner import Progress
    from shimux_core.activity import Activity
    from shimux_core.model import Pane
    from shimux_core.waits.pattern import Pattern

DEFAULT_TIMEOUT = 30.0
WAIT_ERRORS = (ErrorCode.PATTERN_TOO_SLOW, ErrorCode.DROPPED)
MAX_PATTERNS = 100

Outcome = Literal["matched", "idle", "exited", "finished", "listening", "failed", "needs_input", "timeout"]
Kind = Literal["for", "gone", "idle", "exit", "command", "port", "answer"]
Start = Literal["input", "program", "new", "next", "mark", "cursor"]


@dataclass(kw_only=True)
class _Tuning:
    alternatives: list[str] = option("or until this is; `index` says which came", "--or", default=[], metavar="PATTERN")
    fail_on: list[str] = option("fail, with status 1, if this is printed first", default=[], metavar="PATTERN")
    regex: bool = switch("patterns are regular expressions; ^ and $ match at each line")
    ignore_case: bool = switch("patterns match in any case")
    screen: bool = switch("match what the screen shows now, echo and old output included")
    print: Literal["screen", "new", "none"] = option(
        "what to show; new is what the input produced, without echo or prompt", default="screen"
    )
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
    wait_port: int | None = option("then wait until the session's processes listen on this TCP port", metavar="N")


@dataclass(kw_only=True)
class WaitFields:
    """The part of a result that tells how its wait ended; all null if none was asked for."""

    met: bool | None = documented_field("whether what was waited for happened", default=None)
    outcome: Outcome | None = documented_field("why the wait ended", default=None)
    exit_code: int | None = documented_field("the status of the program or command that ended, if known", default=None)
    screen: str | None = documented_field("the screen when the wait ended; empty with print=none", default=None)
    output: str | None = documented_field("with print=new, what the input produced", default=None)
    matched_line: str | None = documented_field("the line in which the pattern was found", default=None)
    index: int | None = documented_field("which pattern that was, from 0; of `fail_on` if it failed", default=None)
    groups: list[str | None] | None = documented_field("the groups of a regular expression's match", default=None)
    before: str | None = documented_field(
        "the output from the wait's start to the match; only its end unless a start was named", default=None
    )
    next_cursor: int | None = documented_field("the place after the match, or else the output's end", default=None)
    dropped_bytes: int | None = documented_field("output that the journal had dropped, if any", default=None)
    target: str | None = documented_field("the target that ended the wait", default=None)
    message: str | None = documented_field("why the wait was not met, or what it could not search", default=None)


@dataclass(kw_only=True)
class WaitResult(WaitFields):
    """The result of `wait`."""

    met: bool = documented_field("whether what was waited for happened")
    outcome: Outcome = documented_field("why the wait ended")
    screen: str = documented_field("the screen when the wait ended; empty with print=none")


@dataclass
class Plan:
    """A wait that is known to be valid."""

    kind: Kind
    texts: list[str]
    tuning: _Tuning
    deadline: float
    patterns: list[Pattern] = field(default_factory=list)
    failures: list[Pattern] = field(default_factory=list)
    port: int = 0
    start: Start = "input"
    place: str | int = ""
    """The reader, mark or cursor that `start` needs."""
    after_input: bool = False
    """The same call has just sent input."""
    needs_all: bool = False

    @property
    def text(self) -> str:
        return "\0".join(self.texts)


@dataclass
class Resumed:
    """A call that had done its act, and was waiting when its server died."""

    context: OperationContext
    pane: Pane
    done: Any
    """What the handler gave `wait_after` to remember."""
    _progress: Progress

    async def finish(self, plan: Plan | None) -> WaitResult:
        from shimux.operations.output.wait_runner import resume_wait

        assert plan is not None
        return await resume_wait(self.context, plan, self._progress)


def plan_wait(request: WaitOptions) -> Plan | None:
    """Call before the act: a bad pattern is a usage error, and the timeout counts from here."""
    asked: dict[Kind, str | int | None] = {
        "for": request.wait_for,
        "gone": request.wait_gone,
        "idle": request.wait_idle,
        "exit": request.wait_exit,
        "port": request.wait_port,
    }
    asked["answer"] = request.print == "new" and not _chosen(asked)
    return _plan(asked, request, "--wait-for, --wait-gone, --wait-idle, --wait-exit and --wait-port")


async def wait_after(context: OperationContext, pane: Pane, plan: Plan, done: Any = None) -> WaitResult:
    """Call once the act is done. If the server dies meanwhile, `resumed_wait` takes it up again, with `done`."""
    return await wait_on(context, pane.id, activity_of(context, pane), plan, done)


async def wait_on(
    context: OperationContext, pane_id: int, activity: Activity, plan: Plan, done: Any = None
) -> WaitResult:
    """As `wait_after`, for a pane that the act may have made go."""
    from shimux.operations.output.wait_runner import Awaited, begin_wait

    return await begin_wait(context, [Awaited(pane_id, activity)], plan, done)


def resumed_wait(context: OperationContext) -> Resumed | None:
    if context.resume_state is None:
        return None
    from shimux.operations.output.wait_runner import Progress

    progress = context.resumed(Progress)
    assert progress is not None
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
    """The screen or the new output; and, if the wait was not met, the reason and its exit status."""
    status = {"timeout": 124, "failed": 1}.get(result.outcome or "", 3) if result.met is False else 0
    if result.output is not None and result.dropped_bytes:
        status = status or 1
    notes = [result.message] if result.message else []
    if result.met and result.exit_code is not None:
        notes.append(
            f"the {'program' if result.outcome == 'exited' else 'command'} ended with status {result.exit_code}"
        )
    shown = result.output if result.output is not None else f"{result.screen}\n" if result.screen else ""
    return CliOutput(shown, "".join([f"shimux: {note}\n" for note in notes]), status)


def _chosen(asked: dict[Any, str | int | None]) -> list[tuple[Any, str | int]]:
    return [(name, value) for name, value in asked.items() if value is not None and value is not False]


def _plan(asked: dict[Kind, str | int | None], tuning: _Tuning, flags: str) -> Plan | None:
    if len(chosen := _chosen(asked)) > 1:
        raise ShimuxError(ErrorCode.USAGE, f"give only one of {flags}")
    kind, value = chosen[0] if chosen else (None, None)
    if tuning.alternatives and kind != "for":
        raise ShimuxError(ErrorCode.USAGE, "--or needs a first pattern to wait for")
    texts = [value, *tuning.alternatives] if isinstance(value, str) else []
    if not texts and (tuning.screen or ((tuning.regex or tuning.ignore_case) and not tuning.fail_on)):
        raise ShimuxError(ErrorCode.USAGE, "--regex, --ignore-case and --screen need a pattern to wait for")
    if kind is None:
        if tuning.fail_on:
            raise ShimuxError(ErrorCode.USAGE, f"--fail-on needs something to wait for: give one of {flags}")
        return None
    plan = Plan(kind, texts, tuning, time.time() + tuning.timeout)
    if kind == "port" and isinstance(value, int):
        if not 0 < value < 1 << 16:
            raise ShimuxError(ErrorCode.USAGE, f"a port is a number from 1 to 65535, not {value}")
        plan.port = value
    if len(texts) + len(tuning.fail_on) > MAX_PATTERNS:
        raise ShimuxError(ErrorCode.USAGE, f"a wait takes at most {MAX_PATTERNS} patterns")
    if texts or tuning.fail_on:
        from shimux_core.waits.pattern import compile_pattern

        plan.patterns, plan.failures = (
            [compile_pattern(text, is_regex=tuning.regex, ignore_case=tuning.ignore_case) for text in sources]
            for sources in (texts, tuning.fail_on)
        )
    return plan


@dataclass(kw_only=True)
class WaitRequest(_Tuning):
    target: str | None = target_argument(optional=True)
    pattern: str | None = argument("the text to wait for", default=None, metavar="PATTERN")
    gone: str | None = option("wait until this is not on the screen", metavar="PATTERN")
    idle: bool = switch("wait until the output stops")
    exit: bool = switch("wait until the program ends")
    command: bool = switch("wait until the shell's command has finished")
    port: int | None = option("wait until the session's own processes listen on this TCP port", metavar="N")
    next: bool = switch("start after the last match that this reader got with --next")
    reader: str | None = option("with --next, keep a place under this name, apart from others'", metavar="NAME")
    new: bool = switch("start now: nothing that was printed before this call counts")
    since_mark: str | None = option("start at a place that `mark` remembered", const="default", metavar="NAME")
    cursor: int | None = option("start at the next_cursor of an earlier wait or read", metavar="N")
    also: list[str] = option(
        "wait on this target too, and end at the first", default=[], metavar="TARGET", complete="target", is_target=True
    )
    all: bool = switch("with --also, end when every target has got there")


def _plan_start(plan: Plan, request: WaitRequest) -> None:
    asked: dict[Start, str | int | None] = {
        "next": request.next and ("default" if request.reader is None else request.reader),
        "new": request.new,
        "mark": request.since_mark,
        "cursor": request.cursor,
    }
    flags = "--next, --new, --since-mark and --cursor"
    if len(chosen := _chosen(asked)) > 1:
        raise ShimuxError(ErrorCode.USAGE, f"give only one of {flags}")
    if request.reader is not None and not request.next:
        raise ShimuxError(ErrorCode.USAGE, "--reader needs --next")
    if request.cursor is not None and request.also:
        raise ShimuxError(ErrorCode.USAGE, "a cursor belongs to one pane, so --cursor cannot go with --also")
    searches = not request.screen and (plan.kind == "for" or bool(plan.failures))
    if chosen and not searches and request.print != "new":
        raise ShimuxError(ErrorCode.USAGE, f"{flags} say where a search of the output starts, and this wait has none")
    if request.next and (plan.kind != "for" or request.screen):
        raise ShimuxError(ErrorCode.USAGE, "--next needs a PATTERN, and cannot go with --screen")
    plan.start, plan.place = chosen[0] if chosen else ("input", "")


@operation(
    "wait",
    Group.OUTPUT,
    Effect.READ,
    errors=(*TARGET_ERRORS, *WAIT_ERRORS, ErrorCode.NO_MARK),
    show=lambda _, result: show_wait(result),
)
async def wait(context: OperationContext, request: WaitRequest) -> WaitResult:
    """Wait for text, silence, a port, or the end of a command or the program; then show the screen.

    PATTERN is looked for in the output since the last input was sent, or since the start, so it does not matter
    whether it came before this call; --next waits for the following occurrence each time. The echo of input never
    matches. The wait also ends, with status 3, when the program ends or asks a question; a timeout gives 124.
    """
    from shimux.operations.output.wait_runner import Awaited, begin_wait

    asked: dict[Kind, str | int | None] = {
        "for": request.pattern,
        "gone": request.gone,
        "idle": request.idle,
        "exit": request.exit,
        "command": request.command,
        "port": request.port,
    }
    choices = "PATTERN, --gone PATTERN, --idle, --exit, --command and --port N"
    if (plan := _plan(asked, request, choices)) is None:
        raise ShimuxError(ErrorCode.USAGE, f"say what to wait for: after TARGET, give one of {choices}")
    _plan_start(plan, request)
    plan.needs_all = request.all
    if resumed := resumed_wait(context):
        return await resumed.finish(plan)
    panes = {context.pane(target).id: target for target in (request.target, *request.also)}
    awaited = [Awaited(pane, activity_of(context, context.world.panes[pane]), name) for pane, name in panes.items()]
    return await begin_wait(context, awaited, plan)
