"""A wait's result, from how it ended."""

import re

from shimux.operations.output.wait import Plan, WaitResult, screen_text
from shimux_core.activity import Activity
from shimux_core.activity.inputs import LastInput
from shimux_core.transcript.pages import TranscriptPage, read_plain
from shimux_core.waits.answer import answer_to, without_prompt
from shimux_core.waits.conditions import WaitOutcome
from shimux_core.waits.search import Match

_BEFORE_BYTES = 4096
"""How far back `before` reaches if the caller named no start."""


async def report(activity: Activity, plan: Plan, since: LastInput, outcome: WaitOutcome, dropped: int) -> WaitResult:
    screen, match = screen_text(activity), outcome.match
    result = WaitResult(
        met=outcome.met,
        outcome=outcome.outcome,
        exit_code=outcome.exit_code,
        screen="" if plan.tuning.print == "none" else screen,
        next_cursor=match.cursor if match else activity.journal.end,
    )
    notes = [] if outcome.met else [_explain(activity, plan, outcome, screen)]
    if dropped:
        notes.append(f"{dropped} bytes of output had been dropped before this wait, and were not searched")
    if plan.tuning.print == "new":
        page = await _new_output(activity, plan, since, match)
        result.output = page.text
        if page.dropped_bytes > dropped:
            dropped = page.dropped_bytes
            notes.append(
                f"the first {dropped} bytes of the new output were dropped; `exec` or `read --follow` keeps all"
            )
    if match:
        result.matched_line, result.index, result.groups = match.line, match.which, list(match.groups)
        result.before = None if plan.tuning.screen else await _before(activity, plan, since, match)
    result.message, result.dropped_bytes = "; ".join(notes) or None, dropped or None
    return result


async def _new_output(activity: Activity, plan: Plan, since: LastInput, match: Match | None) -> TranscriptPage:
    if plan.start == "input":
        return await answer_to(activity, since)
    if plan.start == "next" and match:
        return await read_plain(activity, since.offset, match.cursor, continues=False)
    page = await read_plain(activity, since.offset, activity.journal.end, continues=False)
    page.text = without_prompt(activity, page.text)
    return page


async def _before(activity: Activity, plan: Plan, since: LastInput, match: Match) -> str:
    start = max(since.offset, match.cursor - _BEFORE_BYTES) if plan.start in ("input", "program") else since.offset
    text = (await read_plain(activity, start, match.cursor, continues=False)).text
    if start > since.offset:
        text = text.partition("\n")[2]  # It may begin in the middle of a character or a sequence.
    return text[:found] if (found := text.rfind(match.text)) >= 0 else text


def _explain(activity: Activity, plan: Plan, outcome: WaitOutcome, screen: str) -> str:
    patterns = " or ".join(map(repr, plan.texts))
    goal = {
        "for": patterns,
        "gone": f"{patterns} to go",
        "idle": "the output to stop",
        "exit": "the program to end",
        "command": "the command to finish",
        "port": f"the session to listen on port {plan.port}",
        "answer": "the program's next prompt",
    }[plan.kind]
    if outcome.outcome == "exited":
        status = outcome.exit_code
        how = "the pane was closed" if status is None else f"the program ended with status {status}"
        return f"{how} while waiting for {goal}"
    if outcome.match:
        return f"failed while waiting for {goal}: the program printed {outcome.match.line!r}"
    if outcome.question:
        return f"stopped waiting for {goal}: the program {outcome.question.advice}"
    return f"timed out after {plan.tuning.timeout:g}s waiting for {goal}{_hint(activity, plan, screen)}"


def _hint(activity: Activity, plan: Plan, screen: str) -> str:
    if activity.terminal.paused:
        return "; the pane is paused, and `resume` lets its output in"
    if plan.kind == "gone" and plan.after_input and not plan.tuning.regex and plan.texts[0] not in screen:
        return "; it never showed, and the program has not answered the input"
    if plan.kind == "answer" and activity.terminal.unread_input():
        return "; the program has not read the input, and --wait-idle would give what it prints meanwhile"
    if plan.kind != "for" or plan.tuning.regex:
        return ""
    if any(text in screen for text in plan.texts):
        return "; it shows only as the echo of input or as older output, which --screen would match"
    if any(re.fullmatch(r"(?s)/.+/[a-z]?", text) for text in plan.texts):
        return "; a pattern is literal text, so for a regular expression leave out the slashes and add --regex"
    if any(re.search(r"\\[dswb]|\.[*+]|\w\|\w|^\^", text) for text in plan.texts):
        return "; a pattern is literal text unless you add --regex"
    return ""
