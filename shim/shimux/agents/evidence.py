"""What an agent is doing, decided from its reports, its window title and its screen.

An agent's own word counts first. Hooks get lost, and none fires when a person interrupts, so a signal lapses once the
agent has plainly gone back to its prompt.
"""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from shimux.state.waiting import is_waiting
from shimux_core.activity.activity import QUIET, State

if TYPE_CHECKING:
    from shimux.agents.tracker import Agent

Source = Literal["process", "report", "title", "screen", "output"]

LAPSE_SECONDS = 8.0
"""The silence at its prompt after which an agent is not believed to be working. Real ones animate while they work."""
_CONFIRMED_LAPSE_SECONDS = 1.5
"""The same, if its title says idle or it was given Ctrl-C."""
THINKING_SECONDS = 120.0
"""The same, if the sign of its finishing is yet to come: the report that it has made before, or an answer."""


@dataclass(frozen=True)
class Report:
    """The stored record of an agent's last `agent report`."""

    state: State
    at: float
    offset: int
    """Where its output stood."""
    foreground: int | None
    """The job that had the terminal."""
    answer: str | None = None
    reports_idle: bool = False
    """The same program has reported idle earlier."""


class Verdict(NamedTuple):
    """A state, and the evidence that decided it."""

    state: State
    source: Source
    reason: str


def judge(agent: Agent) -> Verdict:
    if agent.activity.terminal.exit:
        return Verdict("exited", "process", "its program has ended")
    if agent.shows_question:
        return Verdict("needs_input", "screen", "the screen matches `asking`, or a password is asked for")
    title = agent.title_state
    if title == "needs_input":
        return Verdict(title, "title", "its title matches `title_asking`")
    if title == "working" and not _rests(agent, LAPSE_SECONDS):
        return Verdict(title, "title", "its title matches `title_working`")
    if agent.report and (verdict := _by_report(agent, agent.report, title)):
        return verdict
    lapsed = f"; its report of {agent.report.state.replace('_', '-')} has lapsed" if agent.report else ""
    if agent.shows_work:
        return Verdict("working", "screen", "the screen matches `working`" + lapsed)
    if not agent.activity.terminal.offset:
        return Verdict("working", "output", "it has printed nothing yet" + lapsed)
    if agent.activity.quiet_for < QUIET:
        return Verdict("working", "output", "there has just been output or input" + lapsed)
    if title == "idle":
        return Verdict(title, "title", "its title matches `title_idle`" + lapsed)
    if _is_away_from_prompt(agent):
        return Verdict("working", "screen", "its prompt is not back, and it does not wait for keys" + lapsed)
    if not agent.shows_empty_prompt and is_waiting(agent.pane):
        return Verdict("needs_input", "process", "it was restored, and waits for Enter before it starts")
    return Verdict("idle", "output", "it is quiet, and shows neither work nor a question" + lapsed)


def silence(agent: Agent) -> float:
    """Seconds since the last output, input or report."""
    return min(agent.activity.quiet_for, time.time() - (agent.report.at if agent.report else 0))


def _by_report(agent: Agent, report: Report, title: State | None) -> Verdict | None:
    """None if the report has lapsed."""
    activity, has_input = agent.activity, agent.input_at > report.at
    if report.state == "idle":
        if has_input or (activity.quiet_for < QUIET and agent.shows_work):
            return None
        return Verdict("idle", "report", "it reported idle, and has had no input since")
    if report.state == "needs_input" and not has_input:
        if activity.terminal.offset > report.offset and agent.shows_empty_prompt and _rests(agent, LAPSE_SECONDS):
            return None
        return Verdict("needs_input", "report", "it reported needs-input, and has had no input since")
    if title == "idle" and silence(agent) >= _CONFIRMED_LAPSE_SECONDS:
        return None
    interrupted = has_input and (activity.last_input.interrupted_at or -1) >= report.offset
    # Any key may have stopped it, and then no hook runs.
    lapse = THINKING_SECONDS if report.reports_idle and not has_input else LAPSE_SECONDS
    if _rests(agent, _CONFIRMED_LAPSE_SECONDS if interrupted else lapse):
        return None
    reason = "it reported working" if report.state == "working" else "the question that it reported was answered"
    return Verdict("working", "report", reason)


def _is_away_from_prompt(agent: Agent) -> bool:
    """This lapses too, since `ready` may be wrong and a busy process may be only a child of an idle agent."""
    if agent.kind.ready is None or agent.activity.has_draft or silence(agent) >= LAPSE_SECONDS:
        return False
    return not (agent.shows_empty_prompt or agent.reads_keys)


def _rests(agent: Agent, seconds: float) -> bool:
    return silence(agent) >= seconds and not agent.shows_work and agent.awaits_prompt
