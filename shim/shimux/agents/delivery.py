"""Tells each session of the messages that no reader was waiting for.

An agent is typed to when it is idle at its empty prompt: a wake-up whole, and for mail only a notice, so that no peer's
words pass for its user's. Anything else gets a notification, and nothing is typed.
"""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from shimux.agents.mail import Mail
from shimux.agents.message import OUTSIDE, Message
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
_SETTLE_SECONDS = 2 * QUIET
"""For how long a sender is kept waiting to hear whether an agent that has only just printed is free."""
_MAX_NOTIFIED_CHARACTERS = 200
_MAX_SENDERS_NAMED = 5


class Delivery:
    """Runs one task for each inbox with new mail, until its session has been told."""

    def __init__(self, server: ServerState, mail: Mail, tracker: AgentTracker) -> None:
        self._server, self._mail, self._tracker = server, mail, tracker
        self._delivering: set[str] = set()
        self._mail.changed.subscribe(self._start_delivery)
        for inbox in self._mail.inboxes:
            self._start_delivery(inbox)

    def _start_delivery(self, inbox: str) -> None:
        if inbox not in self._delivering and self._next_batch(inbox):
            self._delivering.add(inbox)
            self._server.spawn(self._deliver(inbox))

    def _next_batch(self, inbox: str) -> list[Message]:
        """The messages to tell of next: one wake-up, or all the mail."""
        if half_typed := [message for message in self._mail.messages(inbox) if message.stage == "typing"]:
            return half_typed
        messages = self._mail.unattended(inbox)
        return (
            messages[:1]
            if messages and messages[0].wakes is not None
            else [one for one in messages if one.wakes is None]
        )

    async def _deliver(self, inbox: str) -> None:
        try:
            session = self._server.world.session_with_uid(inbox)
            while (messages := self._next_batch(inbox)) and not self._server.stopping:
                if (agent := self._agent_for(session, messages[0])) is None:
                    await self._notify(session, messages)
                elif messages[0].stage == "typing" and agent.state == "idle":
                    await self._finish_line(agent, messages)
                elif agent.state == "idle" and agent.at_prompt:
                    await self._type(agent, messages)
                else:
                    await self._wait(agent, inbox)
        finally:
            self._delivering.discard(inbox)

    def _agent_for(self, session: Session | None, message: Message) -> Agent | None:
        """None unless there is one whose prompt can be recognised."""
        if message.wakes is None:
            agent = self._tracker.in_session(session) if session else None
        else:
            pane = self._server.world.panes.get(message.wakes)
            agent = self._tracker.in_pane(pane) if pane else None
        return agent if agent and agent.kind.ready and agent.has_keyboard and not agent.pane.input_off else None

    async def _wait(self, agent: Agent, inbox: str) -> None:
        activity, now = agent.activity, time.time()
        fresh = [message for message in self._mail.unattended(inbox) if self._mail.status(message.id) == "posted"]
        if fresh and (activity.quiet_for >= QUIET or now - fresh[0].sent_at >= _SETTLE_SECONDS or agent.shows_work):
            self._mail.advance(fresh, "new", "queued")
        await agent.may_have_changed(self._mail.changed)

    async def _type(self, agent: Agent, messages: list[Message], *, only_enter: bool = False) -> None:
        """Each step is stored just before it is taken, so the next server knows that Enter is still to be pressed."""

        def may_type() -> bool:
            is_clear = agent.shows_before_cursor(_line(messages)) if only_enter else agent.at_prompt
            if allowed := is_clear and self._next_batch(messages[0].inbox)[: len(messages)] == messages:
                self._mail.advance(messages, "typing")
                self._server.commit()
            return allowed

        def may_enter() -> bool:
            if allowed := agent.takes_enter_after(_line(messages)):
                self._mail.advance(messages, "announced" if messages[0].wakes is None else "read", "typed")
                self._server.commit()
            return allowed

        try:
            await submit(
                agent.activity,
                "" if only_enter else _line(messages),
                time.time() + _TYPING_SECONDS,
                may_type,
                may_enter,
            )
        except ShimuxError:
            self._mail.advance(messages, "announced", "buffered")

    async def _finish_line(self, agent: Agent, messages: list[Message]) -> None:
        """A question, or the death of a server, came between the line and its Enter."""
        if agent.shows_before_cursor(_line(messages)):
            await self._type(agent, messages, only_enter=True)
        elif agent.at_prompt:
            self._mail.advance(messages, "new")
        else:
            self._mail.advance(messages, "announced", "buffered")

    async def _notify(self, session: Session | None, messages: list[Message]) -> None:
        first = messages[0]
        seen = session is not None and any(
            client.session is session and not client.control for client in (self._server.clients)
        )
        self._mail.advance(messages, "announced", "shown" if seen else "buffered")
        is_one_mail = len(messages) == 1 and first.wakes is None
        text = f"MAIL from {first.sender}: {first.body[:_MAX_NOTIFIED_CHARACTERS]}" if is_one_mail else _line(messages)
        # The desktop notifier needs DISPLAY or D-Bus variables: take the addressee's, or else the sender's.
        about = session or self._server.world.session_with_uid(first.sender_id)
        env = about.active_pane.launch.env if about else os.environ
        await notify_people(self._server, session.name if session else OUTSIDE, text, env)


def _line(messages: list[Message]) -> str:
    if messages[0].wakes is not None:
        return messages[0].body
    senders = list(dict.fromkeys(message.sender for message in messages))
    named = ", ".join(senders[:_MAX_SENDERS_NAMED]) + (" and others" if len(senders) > _MAX_SENDERS_NAMED else "")
    return escape_controls(f"MAIL from {named}: read it with `shimux agent inbox`")
