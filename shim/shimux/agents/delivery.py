"""Tells each session of the letters that no reader was waiting for.

An agent is typed to when it is idle at its empty prompt: a wake-up whole, and for mail only a notice, so that no peer's
words pass for its user's. Anything else gets a notification, and nothing is typed.
"""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from shimux.agents.mail import OUTSIDE, Mail, Message
from shimux.agents.tracker import Agent, AgentTracker
from shimux.state.notify import notify_people
from shimux_core.activity.activity import QUIET
from shimux_core.base.errors import ShimuxError
from shimux_core.base.text import escape_controls
from shimux_core.input.paced import submit

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState
    from shimux_core.model import Session

_TYPING_SECONDS = 10.0
_PATIENCE = 2 * QUIET
"""For how long a sender is kept waiting to hear whether an agent that has only just printed is free."""
_SHOWN_TEXT = 200
_SENDERS_NAMED = 5


class Delivery:
    def __init__(self, server: ServerState, mail: Mail, tracker: AgentTracker) -> None:
        self._server, self._mail, self._tracker = server, mail, tracker
        self._attending: set[str] = set()
        self._mail.changed.subscribe(self._attend)
        for inbox in self._mail.inboxes:
            self._attend(inbox)

    def _attend(self, inbox: str) -> None:
        if inbox not in self._attending and self._next_line(inbox):
            self._attending.add(inbox)
            self._server.spawn(self._deliver(inbox))

    def _next_line(self, inbox: str) -> list[Message]:
        """The letters to tell of next: one wake-up, or all the mail."""
        if half_typed := [letter for letter in self._mail.letters(inbox) if letter.stage == "typing"]:
            return half_typed
        letters = self._mail.unattended(inbox)
        return (
            letters[:1] if letters and letters[0].wakes is not None else [one for one in letters if one.wakes is None]
        )

    async def _deliver(self, inbox: str) -> None:
        try:
            session = next((one for one in self._server.world.sessions.values() if one.uid == inbox), None)
            while (letters := self._next_line(inbox)) and not self._server.stopping:
                if (agent := self._agent_for(session, letters[0])) is None:
                    await self._notify(session, letters)
                elif letters[0].stage == "typing" and agent.state == "idle":
                    await self._finish_line(agent, letters)
                elif agent.state == "idle" and agent.at_prompt:
                    await self._type(agent, letters)
                else:
                    await self._wait(agent, inbox)
        finally:
            self._attending.discard(inbox)

    def _agent_for(self, session: Session | None, letter: Message) -> Agent | None:
        """None unless there is one whose prompt can be recognised."""
        if letter.wakes is None:
            agent = self._tracker.in_session(session) if session else None
        else:
            pane = self._server.world.panes.get(letter.wakes)
            agent = self._tracker.in_pane(pane) if pane else None
        return agent if agent and agent.kind.ready and agent.has_keyboard and not agent.pane.input_off else None

    async def _wait(self, agent: Agent, inbox: str) -> None:
        activity, now = agent.activity, time.time()
        fresh = [letter for letter in self._mail.unattended(inbox) if self._mail.fate(letter.id) == "posted"]
        if fresh and (activity.quiet_for >= QUIET or now - fresh[0].sent_at >= _PATIENCE or agent.shows_work):
            self._mail.advance(fresh, "new", "queued")
        await agent.may_have_changed(self._mail.changed)

    async def _type(self, agent: Agent, letters: list[Message], *, only_enter: bool = False) -> None:
        """Each step is stored just before it is taken, so the next server knows that Enter is still to be pressed."""

        def may_type() -> bool:
            is_clear = agent.shows_before_cursor(_line(letters)) if only_enter else agent.at_prompt
            if allowed := is_clear and self._next_line(letters[0].inbox)[: len(letters)] == letters:
                self._mail.advance(letters, "typing")
                self._server.commit()
            return allowed

        def may_enter() -> bool:
            if allowed := agent.takes_enter_after(_line(letters)):
                self._mail.advance(letters, "announced" if letters[0].wakes is None else "read", "typed")
                self._server.commit()
            return allowed

        try:
            await submit(
                agent.activity, "" if only_enter else _line(letters), time.time() + _TYPING_SECONDS, may_type, may_enter
            )
        except ShimuxError:
            self._mail.advance(letters, "announced", "buffered")

    async def _finish_line(self, agent: Agent, letters: list[Message]) -> None:
        """A question, or the death of a server, came between the line and its Enter."""
        if agent.shows_before_cursor(_line(letters)):
            await self._type(agent, letters, only_enter=True)
        elif agent.at_prompt:
            self._mail.advance(letters, "new")
        else:
            self._mail.advance(letters, "announced", "buffered")

    async def _notify(self, session: Session | None, letters: list[Message]) -> None:
        first = letters[0]
        seen = session is not None and any(
            client.session is session and not client.control for client in (self._server.clients)
        )
        self._mail.advance(letters, "announced", "shown" if seen else "buffered")
        is_one_mail = len(letters) == 1 and first.wakes is None
        text = f"MAIL from {first.sender}: {first.body[:_SHOWN_TEXT]}" if is_one_mail else _line(letters)
        # Somebody's environment has to say where the desktop is.
        about = session or next(
            (one for one in self._server.world.sessions.values() if one.uid == first.sender_id), None
        )
        env = about.active_pane.launch.env if about else os.environ
        await notify_people(self._server, session.name if session else OUTSIDE, text, env)


def _line(letters: list[Message]) -> str:
    if letters[0].wakes is not None:
        return letters[0].body
    senders = list(dict.fromkeys(letter.sender for letter in letters))
    named = ", ".join(senders[:_SENDERS_NAMED]) + (" and others" if len(senders) > _SENDERS_NAMED else "")
    return escape_controls(f"MAIL from {named}: read it with `shimux agent inbox`")
