"""Waiting for agents' turns, for `agent wait --turn` and `agent type --wait-turn`."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Literal

from shimux.agents.message import OUTSIDE
from shimux.operations.context import OperationContext
from shimux.operations.declare import documented_field
from shimux.operations.output.wait import screen_text

_POLL_SECONDS = 1.0
"""No event fires when a program turns echo off or the foreground changes silently."""


@dataclass
class Goal:
    """The turn that a wait is for."""

    target: str
    pane: int
    number: int
    pid: int = 0
    """Of the pane's program at the first look. One that is started in its place counts its turns anew."""


@dataclass(kw_only=True)
class TurnInfo:
    """How far one agent's turn has come."""

    target: str = documented_field("as it was given")
    pane: str
    number: int = documented_field("counts that agent's turns, from 1; 0 if it has had none")
    outcome: Literal["finished", "needs_input", "exited", "timeout"]
    answer: str | None = documented_field("as the agent reported it, or else as its screen shows it", default=None)
    screen: str | None = documented_field("if the turn is not over", default=None)

    @property
    def message(self) -> str:
        return {
            "needs_input": f"{self.target} is asking a question; answer it with `press`, then `agent wait --turn`",
            "exited": f"{self.target} has ended before finishing a turn",
        }.get(self.outcome, f"timed out: {self.target} has not finished a turn; see `shimux agent explain`")


def own_inbox(context: OperationContext) -> tuple[str, str]:
    """Its id and its name."""
    session = context.session(".") if context.own_pane() else None
    return (session.uid, session.name) if session else (OUTSIDE, OUTSIDE)


async def await_turns(context: OperationContext, goals: list[Goal], deadline: float, *, every: bool) -> list[TurnInfo]:
    """The finished turns, once any or `every` one is; or else those that ask, have ended or are still going on."""
    agents, panes = context.agents, {goal.pane for goal in goals}
    while True:
        for pane in filter(None, map(context.world.panes.get, panes)):
            await pane.terminal.catch_up()
        turns = [_progress(context, goal) for goal in goals]
        finished = [turn for turn in turns if turn.outcome == "finished"]
        if finished and (not every or len(finished) == len(turns)):
            return finished
        stopped = [turn for turn in turns if turn.outcome in ("needs_input", "exited")]
        if stopped or time.time() >= deadline:
            unmet = stopped or [turn for turn in turns if turn.outcome == "timeout"]
            for turn in unmet:
                if shown := context.world.panes.get(int(turn.pane[1:])):
                    turn.screen = screen_text(context.server.activity.of(shown.terminal))
            return unmet
        await agents.states.next_change(panes, min(deadline, time.time() + _POLL_SECONDS))


def _progress(context: OperationContext, goal: Goal) -> TurnInfo:
    agents, pane = context.agents, context.world.panes.get(goal.pane)
    if pane:
        goal.pid = goal.pid or pane.terminal.pid
        pane = pane if pane.terminal.pid == goal.pid else None
    status = agents.states.look(pane) if pane else None
    if pane and not goal.number:
        goal.number = agents.turns.of(pane).number
    turn = TurnInfo(target=goal.target, pane=f"%{goal.pane}", number=goal.number, outcome="timeout")
    answer = agents.turns.answer(pane, goal.number) if pane and status else None
    if answer is not None and status and (goal.number or status.state == "idle"):
        turn.outcome, turn.answer = "finished", answer
    elif status is None or status.state == "exited":
        turn.outcome = "exited"
    elif pane and status.state == "needs_input" and (agent := agents.tracker.in_pane(pane)) and agent.has_reacted:
        turn.outcome = "needs_input"
    return turn
