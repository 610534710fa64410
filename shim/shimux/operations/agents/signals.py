"""`agent report`, by which an agent's hooks say what it is doing, and `agent explain`."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass
from typing import Literal

from shimux.operations.agents.prompting import agent_at
from shimux.operations.context import OperationContext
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
from shimux.operations.server.lifecycle import Doing
from shimux.operations.summaries import table
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

MAX_ANSWER_CHARACTERS = 256 * 1024
_CONVERSATION = r"\w[\w.:-]{0,199}"
"""It will be an argument of the agent's program, so it must not read as an option."""
_STATES: dict[str | None, Doing] = {"working": "working", "idle": "idle", "needs-input": "needs_input"}


@dataclass(kw_only=True)
class ReportRequest:
    state: Literal["working", "idle", "needs-input"] | None = argument("what the agent is doing now", default=None)
    payload: str | None = argument("a hook's JSON, with the conversation and the answer", default=None, metavar="JSON")
    stdin: bool = switch("read that JSON from standard input")
    answer: str | None = option("with idle, what it answered", metavar="TEXT")
    conversation: str | None = option("the id by which its conversation can be resumed", metavar="ID")


@dataclass(kw_only=True)
class Reported:
    """The result of `agent report`."""

    recorded: bool = documented_field("false if the caller is in no session, or spoke of a side conversation")


@dataclass
class _Reporting:
    at: float
    conversation: str | None
    answer: str | None


@operation(
    "agent.report", Group.AGENTS, Effect.WRITE, without_server=lambda _: Reported(recorded=False), repeatable=True
)
async def report(context: OperationContext, request: ReportRequest) -> Reported:
    """Say what the agent in your pane is doing. It is for the agent's hooks, and does nothing outside a session."""
    from shimux.agents.hooks import Payload, is_side_thread, read_payload

    if (said := context.resumed(_Reporting)) is None:
        text = await context.read_stdin() if request.stdin else request.payload
        payload = Payload() if text is None else read_payload(text)
        answer = payload.answer if request.answer is None else request.answer
        said = _Reporting(time.time(), request.conversation or payload.conversation, _cut(answer))
        if request.state is None and said.conversation is None:
            raise ShimuxError(ErrorCode.USAGE, "say working, idle or needs-input")
        if said.conversation and not re.fullmatch(_CONVERSATION, said.conversation):
            raise ShimuxError(ErrorCode.USAGE, "a conversation's id is up to 200 letters, digits and . : _ -")
        if (pane := context.own_pane()) and payload.thread:
            known = context.agents.tracker.in_pane(pane)
            if not (known and known.conversation == payload.thread) and is_side_thread(payload.thread, context.env):
                return Reported(recorded=False)
        context.resume_from(said)
    if (pane := context.own_pane()) is None or not pane.terminal.running:
        return Reported(recorded=False)
    await pane.terminal.catch_up()
    if pane.alive:
        context.agents.report(pane, _STATES.get(request.state), said.at, said.conversation, said.answer)
    return Reported(recorded=pane.alive)


def _cut(answer: str | None) -> str | None:
    if answer is None:
        return None
    note = f"\n[cut after {MAX_ANSWER_CHARACTERS} characters]" * (len(answer) > MAX_ANSWER_CHARACTERS)
    return answer[:MAX_ANSWER_CHARACTERS].encode(errors="replace").decode() + note


@dataclass(kw_only=True)
class ExplainRequest:
    target: str = target_argument()


@dataclass(kw_only=True)
class Explanation:
    """An agent's state, and all the evidence for it."""

    kind: str
    activity: Doing
    since: float = documented_field("Unix time")
    source: Literal["process", "report", "title", "screen", "output"] = documented_field("the evidence that decided")
    reason: str = documented_field("the same in words")
    report: Doing | None = documented_field("what it last reported")
    reported_at: float | None
    title: str | None
    shows_work: bool
    shows_question: bool
    shows_empty_prompt: bool
    has_draft: bool
    quiet_for: float = documented_field("seconds since its last output or input")
    turn: int = documented_field("the number of its latest turn; 0 before the first")
    in_turn: bool
    conversation: str | None


def _show(_: ExplainRequest, found: Explanation) -> CliOutput:
    now = time.time()
    shown = {
        "work": found.shows_work,
        "a question": found.shows_question,
        "its empty prompt": found.shows_empty_prompt,
        "a person's draft": found.has_draft,
    }
    rows = [
        ("state", f"{found.activity.replace('_', ' ')} for {now - found.since:.0f}s ({found.kind})"),
        ("decided by", f"{found.source}: {found.reason}"),
        ("report", f"{found.report}, {now - found.reported_at:.0f}s ago" if found.reported_at else "none"),
        ("title", (found.title or "").strip() or "none"),
        ("screen", ", ".join(what for what, is_shown in shown.items() if is_shown) or "matches no pattern"),
        ("quiet for", f"{found.quiet_for:.1f}s"),
        ("turn", f"{found.turn}, {'going on' if found.in_turn else 'over'}" if found.turn else "none yet"),
        ("conversation", found.conversation or "not known"),
    ]
    return CliOutput(table(rows))


@operation("agent.explain", Group.AGENTS, Effect.READ, errors=(*TARGET_ERRORS, ErrorCode.NOT_AN_AGENT), show=_show)
def explain(context: OperationContext, request: ExplainRequest) -> Explanation:
    """Say what an agent is doing, and which evidence decided that: its report, its title, its screen or its output."""
    agent = agent_at(context, request.target)
    status, verdict = context.agents.states.look(agent.pane), agent.verdict
    turns = context.agents.turns.of(agent.pane)
    return Explanation(
        kind=agent.kind.name,
        activity=verdict.state,
        since=status.since if status else time.time(),
        source=verdict.source,
        reason=verdict.reason,
        report=agent.report.state if agent.report else None,
        reported_at=agent.report.at if agent.report else None,
        title=agent.activity.terminal.screen.title,
        shows_work=agent.shows_work,
        shows_question=agent.shows_question,
        shows_empty_prompt=agent.shows_empty_prompt,
        has_draft=agent.activity.has_draft,
        quiet_for=round(agent.activity.quiet_for, 3),
        turn=turns.number,
        in_turn=turns.open is not None,
        conversation=agent.conversation,
    )
