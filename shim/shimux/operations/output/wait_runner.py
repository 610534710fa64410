"""Carries out a planned wait, in the server."""

import asyncio
import dataclasses
import os
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shimux.agents.idle import IdleUnlessWorking
from shimux.operations.context import OperationContext
from shimux.operations.output.wait import Plan, WaitResult, activity_of, resumed_pane
from shimux.operations.output.wait_report import report
from shimux.operations.output.wait_start import next_cursor, remember_next, start_of
from shimux_core.activity import Activity
from shimux_core.activity.inputs import LastInput
from shimux_core.terminal import Terminal
from shimux_core.terminal.holds import JournalHold
from shimux_core.waits import conditions
from shimux_core.waits.conditions import Condition, WaitOutcome
from shimux_core.waits.pattern import AnyOf
from shimux_core.waits.starts import from_cursor
from shimux_core.waits.waiter import wait_until


class Awaited(NamedTuple):
    """A pane to wait on, and what the caller called it."""

    pane: int
    activity: Activity
    name: str | None = None


@dataclass(kw_only=True)
class PaneProgress:
    """Where the wait on one pane started."""

    pane: int
    since: LastInput
    name: str | None = None
    dropped: int = 0
    """Output after the start that the journal had lost by then."""


@dataclass(kw_only=True)
class Progress(PaneProgress):
    """What a later server needs to carry on with a wait. Waiting clients hold it, so a new field needs a default."""

    deadline: float
    done: Any = None
    others: list[PaneProgress] = field(default_factory=list)
    hold_key: str | None = None


class _Ending(NamedTuple):
    activity: Activity
    progress: PaneProgress
    outcome: WaitOutcome


async def begin_wait(context: OperationContext, panes: list[Awaited], plan: Plan, done: Any = None) -> WaitResult:
    if plan.start == "new":
        for awaited in panes:
            await awaited.activity.terminal.catch_up()
    first, *others = [_starting(awaited, plan) for awaited in panes]
    progress = Progress(**vars(first), deadline=plan.deadline, done=done, others=others, hold_key=os.urandom(8).hex())
    return await _run(context, [awaited.activity for awaited in panes], plan, progress)


async def resume_wait(context: OperationContext, plan: Plan, progress: Progress) -> WaitResult:
    plan.deadline = progress.deadline
    activities = [activity_of(context, resumed_pane(context, one.pane)) for one in (progress, *progress.others)]
    return await _run(context, activities, plan, progress)


def _starting(awaited: Awaited, plan: Plan) -> PaneProgress:
    since = start_of(awaited.activity, plan)
    dropped = max(awaited.activity.journal.start - since.offset, 0) if _searches_output(plan) else 0
    return PaneProgress(pane=awaited.pane, since=since, name=awaited.name or f"%{awaited.pane}", dropped=dropped)


def _searches_output(plan: Plan) -> bool:
    return not plan.tuning.screen if plan.kind == "for" else bool(plan.failures)


async def _run(context: OperationContext, activities: list[Activity], plan: Plan, progress: Progress) -> WaitResult:
    context.resume_from(progress)
    waits = [
        _wait_on(context, activity, plan, one, progress.hold_key)
        for activity, one in zip(activities, (progress, *progress.others), strict=True)
    ]
    if len(waits) == 1:
        endings = [await waits[0]]
    else:
        endings = await _gather([asyncio.create_task(wait) for wait in waits], plan)
    activity, ended, outcome = endings[-1]
    if plan.start == "next" and (outcome.met or outcome.outcome == "failed"):
        for ending in endings:
            if ending.outcome.match:
                remember_next(ending.activity, plan, ending.outcome.match.cursor)
    result = await report(activity, plan, ended.since, outcome, sum(one.progress.dropped for one in endings))
    result.target = ended.name
    if progress.others and result.message:
        result.message = f"{ended.name}: {result.message}"
    return result


async def _gather(tasks: list[asyncio.Task[_Ending]], plan: Plan) -> list[_Ending]:
    """The waits that have ended, the last of which decides."""
    endings, pending = [], tasks
    try:
        while pending:
            await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
            ended = [task.result() for task in pending if task.done()]
            pending = [task for task in pending if not task.done()]
            if not plan.needs_all:
                return [min(ended, key=lambda ending: not ending.outcome.met)]
            endings += [ending for ending in ended if ending.outcome.met]
            if unmet := next((ending for ending in ended if not ending.outcome.met), None):
                return [*endings, unmet]
        # After a restart the waits are repeated, and end in any order.
        return sorted(endings, key=_time_of_match)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _time_of_match(ending: _Ending) -> float:
    activity, match = ending.activity, ending.outcome.match
    return activity.terminal.journal.time_at(match.cursor - 1) if match and not activity.released else 0


async def _wait_on(
    context: OperationContext, activity: Activity, plan: Plan, progress: PaneProgress, hold_key: str | None
) -> _Ending:
    began = time.time()
    while True:
        place = next_cursor(activity, plan) if plan.start == "next" else None
        with ExitStack() as stack:
            holds = _searches_output(plan) and not activity.released
            hold = stack.enter_context(activity.terminal.hold(progress.since.echo_from, hold_key)) if holds else None
            condition = _condition(context, activity, plan, progress, hold)
            outcome = await wait_until(condition, plan.deadline, keep_waiting=plan.tuning.keep_waiting)
        if place is None or not outcome.match or next_cursor(activity, plan) == place:
            outcome = _judged(plan, outcome)
            awaited = " ".join([plan.kind, " or ".join(map(repr, plan.texts)) or str(plan.port or "")]).strip()
            activity.events.add("wait", awaited, outcome.outcome, not outcome.met, time.time() - began)
            return _Ending(activity, progress, outcome)
        # Another wait of the same reader has taken that match.
        progress = dataclasses.replace(progress, since=from_cursor(activity, next_cursor(activity, plan)))


def _judged(plan: Plan, outcome: WaitOutcome) -> WaitOutcome:
    if outcome.match and outcome.met and (which := outcome.match.which - len(plan.patterns)) >= 0:
        return WaitOutcome(False, "failed", match=outcome.match._replace(which=which))
    return outcome


def _condition(
    context: OperationContext, activity: Activity, plan: Plan, progress: PaneProgress, hold: JournalHold | None
) -> Condition:
    if plan.kind == "for":
        patterns = AnyOf(plan.patterns, plan.failures) if plan.patterns[1:] or plan.failures else plan.patterns[0]
        if plan.tuning.screen:
            return conditions.OnScreen(activity, patterns)
        return conditions.Printed(activity, patterns, progress.since, hold)
    wanted = _event(context, activity, plan, progress)
    if not plan.failures:
        return wanted
    return conditions.Unless(wanted, conditions.Printed(activity, AnyOf(plan.failures), progress.since, hold))


def _event(context: OperationContext, activity: Activity, plan: Plan, progress: PaneProgress) -> Condition:
    since, quiet = progress.since, plan.tuning.idle_time
    if plan.kind == "gone":
        return conditions.Gone(activity, plan.patterns[0], since if plan.after_input else None, quiet)
    if plan.kind == "idle":
        pane = context.world.panes.get(progress.pane)
        return IdleUnlessWorking(
            activity,
            quiet,
            lambda: context.agents.tracker.in_pane(pane) if pane else None,
            keep_waiting=plan.tuning.keep_waiting,
        )
    if plan.kind == "exit":
        return conditions.Exited(activity, after_input=plan.after_input)
    if plan.kind == "port":
        from shimux_core.waits.listening import Listening

        return Listening(activity, plan.port, lambda: _terminals_of_session(context, progress.pane))
    if plan.kind == "answer" and not (since.echoer == "shell" and since.submitted_at == since.offset):
        return conditions.Answered(activity, since, quiet)
    return conditions.CommandFinished(activity)


def _terminals_of_session(context: OperationContext, pane_id: int) -> list[Terminal]:
    pane = context.world.panes.get(pane_id)
    return [
        one.terminal for session in context.world.sessions.values() if pane in session.panes for one in session.panes
    ]
