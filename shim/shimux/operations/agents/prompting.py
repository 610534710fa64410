"""Giving an agent a prompt exactly once, also if the server dies between the text and its Enter."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shimux.operations.agents.turns import Goal, await_turns, own_inbox
from shimux.operations.context import OperationContext
from shimux.operations.declare import CliOutput, documented_field
from shimux.operations.input.keys import InputResult, show_input, text_bytes
from shimux.operations.output.wait import Plan, resumed_pane, resumed_wait, screen_text, wait_on
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.text import escape_controls

if TYPE_CHECKING:
    from shimux.agents.tracker import Agent
    from shimux_core.model import Pane

_ENTERED = "entered-prompt"
"""The keeper's note, which is in order with the Enter itself."""
_ECHO_SECONDS = 2.0


@dataclass(kw_only=True)
class Prompted(InputResult):
    """The result of `agent type`."""

    turn: int | None = documented_field("the number of the turn that the prompt is part of", default=None)
    answer: str | None = documented_field("with wait_turn, what the agent answered", default=None)


@dataclass
class _Prompting:
    prompt_id: str
    pane: int
    deadline: float
    typed_at: int | None = None
    """Where the output stood when the text was about to be typed."""
    turn: int | None = None
    entered: bool = False


def printable(text: str) -> str:
    rows = text.replace("\r\n", "\n").rstrip("\n").split("\n")
    return "\n".join("\t".join(map(escape_controls, row.split("\t"))) for row in rows)


def show_prompted(request: object, result: Prompted) -> CliOutput:
    if result.answer is None:
        return show_input(request, result)
    return CliOutput(printable(result.answer) + "\n" if result.answer else "")


def agent_at(context: OperationContext, target: str) -> Agent:
    tracker, (session, pane, names_pane) = context.agents.tracker, context.resolve(target)
    if (agent := tracker.in_pane(pane) if names_pane else tracker.in_session(session)) is None:
        raise ShimuxError(
            ErrorCode.NOT_AN_AGENT, f"no agent runs in {target!r}; for any other program, use `type --enter` and `wait`"
        )
    return agent


async def prompt(
    context: OperationContext, target: str, text: str, timeout: float, plan: Plan | None, *, wait_turn: bool
) -> Prompted:
    size = len(text_bytes(text))
    if "prompt_id" not in (context.resume_state or {}) and (resumed := resumed_wait(context)):
        return Prompted(sent=True, bytes_sent=size, bytes_total=size, **vars(await resumed.finish(plan)))
    state = context.resumed(_Prompting)
    if state is None:
        state = _Prompting(os.urandom(8).hex(), agent_at(context, target).pane.id, time.time() + timeout)
    context.resume_from(state)
    pane = resumed_pane(context, state.pane)
    activity = context.server.activity.of(pane.terminal)
    result = Prompted(sent=False, bytes_sent=0, bytes_total=size)
    await _Typist(context, pane, text, state, result, wait_turn).run()
    if not result.sent:
        if result.outcome:
            result.met, result.screen = False, screen_text(activity)
        return result
    result.bytes_sent, result.turn = size, state.turn
    if plan:
        vars(result).update(vars(await wait_on(context, pane.id, activity, plan, size)))
    elif wait_turn:
        [turn] = await await_turns(context, [Goal(target, pane.id, state.turn or 0)], state.deadline, every=True)
        result.met, result.outcome, result.target = turn.outcome == "finished", turn.outcome, target
        result.answer, result.screen, result.message = turn.answer, turn.screen, None if result.met else turn.message
        if result.met:
            context.agents.turns.mark_told(pane, own_inbox(context)[0], turn.number)
    return result


@dataclass
class _Typist:
    """Types one prompt, or what an earlier server left of that, and fills in the result."""

    context: OperationContext
    pane: Pane
    text: str
    state: _Prompting
    result: Prompted
    after_turn: bool
    """Whether a turn that is going on must end first, since its end could not be told from that of this one."""

    @property
    def agent(self) -> Agent:
        """Looked up each time, for its latest report."""
        if not self.pane.terminal.running:
            raise ShimuxError(ErrorCode.EXITED, "the agent has ended, so nothing was typed; `restart` starts it again")
        if (agent := self.context.agents.tracker.in_pane(self.pane)) is None or not agent.has_keyboard:
            raise ShimuxError(
                ErrorCode.NOT_AN_AGENT, "the agent has made way for another program, so nothing was typed"
            )
        return agent

    async def run(self) -> None:
        state, result = self.state, self.result
        if state.entered or self.pane.terminal.notes.get(_ENTERED) == state.prompt_id:
            result.sent = True
            return
        if state.typed_at is not None and await self._finish_line():
            return
        while not ((agent := self.agent).asks and agent.has_reacted):
            if self._is_clear():
                if await self._submit(self.text):
                    return
            elif (
                agent.activity.has_draft
                and not agent.shows_empty_prompt
                and (agent.may_have_draft or agent.state == "idle")
            ):
                result.message = "a person has a half-typed line in this pane, so nothing was typed"
                return
            elif time.time() >= state.deadline:
                result.outcome = "timeout"
                result.message = (
                    f"timed out: {agent.kind.name} was still in a turn, so nothing was typed"
                    if self._must_wait()
                    else f"timed out: {agent.kind.name} showed no empty prompt, so nothing was typed; "
                    "if the screen shows one, use `type --enter`, and correct `ready` in the config file"
                )
                return
            else:
                await agent.may_have_changed(self.context.agents.turns.ended, deadline=state.deadline)
        result.outcome = "needs_input"
        result.message = "the agent is asking a question, so nothing was typed; answer it with `press`"

    def _must_wait(self) -> bool:
        status = self.context.agents.states.look(self.pane)
        if not self.after_turn or self.state.typed_at is not None:
            return False
        return self.context.agents.turns.of(self.pane).open is not None or not (status and status.state == "idle")

    def _is_clear(self) -> bool:
        if self._must_wait() or (agent := self.context.agents.tracker.in_pane(self.pane)) is None:
            return False
        if agent.kind.ready:
            return agent.at_prompt
        return agent.state == "idle" and agent.has_keyboard and not agent.activity.has_draft

    async def _finish_line(self) -> bool:
        """The last server died as it typed. False if none of the text had gone out."""
        terminal, state = self.pane.terminal, self.state
        echo_due = time.time() + _ECHO_SECONDS
        await terminal.catch_up()
        while not (agent := self.agent).shows_before_cursor(self.text) or agent.shows_empty_prompt:
            if terminal.unread_input() and time.time() < state.deadline:
                echo_due = time.time() + _ECHO_SECONDS
            elif time.time() >= echo_due:
                break
            await agent.may_have_changed(deadline=echo_due)
        else:
            return await self._submit("")
        if terminal.offset == state.typed_at or (state.turn is None and agent.at_prompt):
            return False
        if state.turn is None or not (agent.at_prompt or agent.state != "idle"):
            raise ShimuxError(ErrorCode.SERVER_LOST, "the server died while the prompt was typed; see `shimux capture`")
        self.result.sent = True
        return True

    async def _submit(self, text: str) -> bool:
        """False if nothing was typed after all."""
        from shimux_core.input.paced import submit

        context, state, result, agent = self.context, self.state, self.result, self.agent

        def may_type() -> bool:
            if allowed := not text or self._is_clear():
                state.typed_at = self.pane.terminal.offset
                context.resume_from(state)
            return allowed

        def may_enter() -> bool:
            if allowed := agent.takes_enter_after(self.text):
                context.agents.states.look(self.pane)
                state.turn = context.agents.turns.of(self.pane).number
                context.resume_from(state)
            return allowed

        done = await submit(agent.activity, text, state.deadline, may_type, may_enter)
        if done == "submitted":
            self.pane.terminal.note(_ENTERED, state.prompt_id)
            result.sent = state.entered = True
            context.resume_from(state)
        elif done == "typed":
            result.bytes_sent = result.bytes_total
            result.outcome = "needs_input" if agent.asks else "timeout" if agent.has_keyboard else "exited"
            result.message = "the text was typed, but the agent left its prompt before Enter could be pressed"
        return done != "refused"
