"""An agent's turns: each begins with a submitted input or with work of its own, and is over when it is at rest again.

Input during a turn, such as the answer to a question, is part of that turn. In doubt a turn goes on: the less certain
the evidence, the longer the silence that is needed to end it.
"""

from __future__ import annotations

import dataclasses
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shimux.agents.answers import answer_in
from shimux.agents.evidence import LAPSE_SECONDS, THINKING_SECONDS, Verdict, silence
from shimux_core.base.broadcast import Broadcast

if TYPE_CHECKING:
    from shimux.agents.tracker import Agent
    from shimux_core.base.store import Store
    from shimux_core.model import Pane

_DRAWN_SECONDS = 0.2
"""For what an agent draws after its hook has run."""
_SEEN_WORK_SECONDS = 1.0
_UNSURE_SECONDS = 2.0
_ANSWERS_KEPT = 4
_ANSWER_ROWS = 2000


@dataclass(frozen=True)
class OpenTurn:
    """A turn that is not over."""

    input_at: float
    """The time of its latest submitted input."""
    offset: int
    """Where the output stood then."""
    prompt: str = ""
    screen: str = ""
    """As it was when the turn began."""
    worked: bool = False
    """The agent has said or shown that it was working."""
    queued: bool = False
    """More was submitted while it worked, which it may take up after reporting idle."""


@dataclass(frozen=True)
class TurnRecord:
    """The stored record of the turns in one pane."""

    number: int = 0
    """Of the latest turn, from 1."""
    open: OpenTurn | None = None
    submitted_at: int | None = None
    """The last Enter that has been taken into account."""
    told: dict[str, int] = field(default_factory=dict)
    """For each inbox, the last turn that a wait has given its callers."""


class Turns:
    """Follows the turns of every agent, and keeps the last few answers of each."""

    def __init__(self, store: Store) -> None:
        self.ended: Broadcast[Pane] = Broadcast()
        self._records = store.table("agent-turns", TurnRecord)
        self._answers = store.table("agent-answers", str)

    def of(self, pane: Pane) -> TurnRecord:
        return self._records.get(str(pane.id)) or TurnRecord()

    def answer(self, pane: Pane, number: int) -> str | None:
        """None until that turn is over. Empty if too many have followed it."""
        record = self.of(pane)
        is_over = number <= record.number - (record.open is not None)
        return self._answers.get(f"{pane.id}:{number}", "") if is_over else None

    def begin_at_start(self, pane: Pane, prompt: str) -> None:
        """The pane's program has just been started with a prompt."""
        turn = OpenTurn(time.time(), pane.terminal.offset, prompt)
        self._change(pane, number=self.of(pane).number + 1, open=turn)

    def mark_told(self, pane: Pane, inbox: str, number: int) -> None:
        told = self.of(pane).told
        if str(pane.id) in self._records and number > told.get(inbox, 0):
            self._change(pane, told={**told, inbox: number})

    def forget(self, pane_id: int) -> None:
        if record := self._records.pop(str(pane_id), None):
            for number in range(record.number - _ANSWERS_KEPT, record.number + 1):
                self._answers.pop(f"{pane_id}:{number}", None)

    def follow(self, agent: Agent, verdict: Verdict, was_asking: bool) -> None:
        pane = agent.pane
        self._follow_input(agent, was_asking)
        record, works = self.of(pane), verdict.state == "working" and verdict.source != "output"
        # A title may also show work while the program starts.
        if record.open is None and works and verdict.source != "title":
            turn = OpenTurn(time.time(), pane.terminal.offset, "", pane.terminal.screen.text(join=True), worked=True)
            self._change(pane, number=record.number + 1, open=turn)
        elif record.open and works and not record.open.worked:
            self._change(pane, open=dataclasses.replace(record.open, worked=True))
        elif record.open and _is_over(agent, verdict, record.open):
            self._answers[f"{pane.id}:{record.number}"] = _answer(agent, record.open)
            self._answers.pop(f"{pane.id}:{record.number - _ANSWERS_KEPT}", None)
            self._change(pane, open=None)
            self.ended.emit(pane)

    def _follow_input(self, agent: Agent, was_asking: bool) -> None:
        pane, last = agent.pane, agent.activity.last_input
        record = self.of(pane)
        if last.submitted_at is None or last.submitted_at == record.submitted_at:
            return
        self._change(pane, submitted_at=last.submitted_at)
        if turn := record.open:
            queued = turn.queued or not was_asking
            self._change(
                pane, open=dataclasses.replace(turn, input_at=last.at, offset=last.submitted_at, queued=queued)
            )
        elif last.echoer != "shell" and not was_asking:
            screen = agent.activity.screens.get(last.submitted_at) or agent.activity.screens.get(last.echo_from, "")
            turn = OpenTurn(last.at, last.submitted_at, last.burst, screen)
            self._change(pane, number=record.number + 1, open=turn)

    def _change(self, pane: Pane, **fields: object) -> None:
        self._records[str(pane.id)] = dataclasses.replace(self.of(pane), **fields)  # type: ignore[arg-type]


def _is_over(agent: Agent, verdict: Verdict, turn: OpenTurn) -> bool:
    activity, report = agent.activity, agent.report
    reported = report if report and report.state == "idle" and report.at > turn.input_at else None
    if verdict.state == "exited":
        return reported is not None and not turn.queued
    if verdict.state != "idle" or activity.holds_keys:
        return False
    if reported:
        # One that reports idle as it starts, or between two inputs, is about to work.
        is_sure = (turn.worked or reported.answer is not None) and not turn.queued
        if not is_sure:
            return time.time() - reported.at >= _UNSURE_SECONDS and not activity.terminal.unread_input()
        return silence(agent) >= _DRAWN_SECONDS or time.time() - reported.at >= _SEEN_WORK_SECONDS
    if activity.terminal.offset <= turn.offset:
        return False
    seen_to_stop = turn.worked and verdict.source == "title"
    if seen_to_stop:
        needed = _UNSURE_SECONDS if turn.queued else _SEEN_WORK_SECONDS
    elif report or agent.title_state or not (agent.awaits_prompt and agent.kind.ready):
        needed = LAPSE_SECONDS if report or agent.kind.ready else _UNSURE_SECONDS
    else:
        needed = _SEEN_WORK_SECONDS if turn.worked and not turn.queued else _UNSURE_SECONDS
    if silence(agent) < needed or activity.terminal.unread_input():
        return False
    if not seen_to_stop and silence(agent) < THINKING_SECONDS and _owes_an_answer(agent, turn):
        return False
    # With no sign of work and no empty prompt, the text may still be waiting for its Enter.
    return seen_to_stop or agent.awaits_prompt or (turn.worked and agent.reads_keys)


def _owes_an_answer(agent: Agent, turn: OpenTurn) -> bool:
    """It has shown only the prompt. A command such as /clear needs no answer, and any key may have stopped it."""
    asked = turn.prompt.strip()
    return bool(asked) and asked[0] not in "/!#" and agent.input_at <= turn.input_at and not _answer(agent, turn)


def _answer(agent: Agent, turn: OpenTurn) -> str:
    if (report := agent.report) and report.at > turn.input_at and report.answer is not None:
        return report.answer
    screen = agent.activity.terminal.screen
    first = 0 if screen.modes.alternate_screen else -min(screen.history_size, _ANSWER_ROWS)
    # The prompt is not back if the agent has ended, or reports before drawing it.
    last = screen.cursor.y - (agent.shows_empty_prompt or agent.reads_keys)
    rows = screen.text(first, last, join=True).split("\n") if last >= first else []
    text = answer_in(rows, last + 1, turn.screen.split("\n"), turn.prompt)
    return answer_in(agent.without_footer(text).split("\n"), len(rows), [], "")
