"""Carries out a planned wait, in the server."""

from shimux.operations.output.wait import Outcome, Plan, WaitResult, screen_text
from shimux_core.activity import Activity
from shimux_core.activity.inputs import LastInput
from shimux_core.base import codec
from shimux_core.waits import conditions
from shimux_core.waits.conditions import Condition
from shimux_core.waits.waiter import wait_until


def _condition(activity: Activity, plan: Plan, since: LastInput) -> Condition:
    if plan.pattern and (plan.kind == "gone" or plan.tuning.screen):
        return conditions.OnScreen(activity, plan.pattern, gone=plan.kind == "gone")
    if plan.pattern:
        return conditions.Printed(activity, plan.pattern, since)
    if plan.kind == "idle":
        return conditions.Idle(activity, plan.tuning.idle_time)
    return conditions.Exited(activity) if plan.kind == "exit" else conditions.CommandFinished(activity)


async def run_wait(activity: Activity, plan: Plan, since: LastInput) -> WaitResult:
    met, outcome, exit_code, line, question = await wait_until(
        _condition(activity, plan, since), plan.deadline, keep_waiting=plan.tuning.keep_waiting
    )
    screen = screen_text(activity)
    message = None if met else _explain(activity, plan, outcome, exit_code, screen)
    if question:
        message = f"stopped waiting: the program {question.advice}"
    return WaitResult(met=met, outcome=outcome, exit_code=exit_code, screen=screen, matched_line=line, message=message)


async def resume_wait(activity: Activity, plan: Plan, since_as_json: object) -> WaitResult:
    return await run_wait(activity, plan, codec.from_json(LastInput, since_as_json))


def _explain(activity: Activity, plan: Plan, outcome: Outcome, exit_code: int | None, screen: str) -> str:
    goal = {
        "for": repr(plan.text),
        "gone": f"{plan.text!r} to go",
        "idle": "the output to stop",
        "exit": "the program to end",
        "command": "the command to finish",
    }[plan.kind]
    if outcome == "exited":
        how = "the pane was closed" if exit_code is None else f"the program ended with status {exit_code}"
        return f"{how} while waiting for {goal}"
    if outcome == "needs_input":
        what = "the rest of a command" if activity.shell.state.phase == "continuation" else "a password"
        return f"stopped waiting for {goal}: the program asks for {what}; answer with `type TARGET TEXT --enter`"
    hint = ""
    if activity.terminal.paused:
        hint = "; the pane is paused, and `resume` lets its output in"
    elif plan.kind == "for" and not plan.tuning.regex and plan.text in screen:
        hint = "; it shows only as the echo of input or as older output, which --screen would match"
    return f"timed out after {plan.tuning.timeout:g}s waiting for {goal}{hint}"
