"""Mail between sessions: `agent send`, `agent inbox` and `agent wait`."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass
from typing import Any, Literal

from shimux.agents.message import BG, OUTSIDE, Message
from shimux.operations.context import OperationContext
from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    Operation,
    argument,
    documented_field,
    operation,
    option,
    switch,
)
from shimux.operations.output.wait import DEFAULT_TIMEOUT
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.text import escape_controls

_DELIVERY_SECONDS = 3.0
"""For how long a sender waits on a reader, or on typing, that has begun."""


def _own_inbox(context: OperationContext) -> tuple[str, str]:
    """Its id and its name."""
    session = context.session(".") if context.own_pane() else None
    return (session.uid, session.name) if session else (OUTSIDE, OUTSIDE)


def _inbox_of(context: OperationContext, peer: str) -> tuple[str, str]:
    namesake = context.world.session_named(peer)
    origin = context.agents.tracker.origin(context.session(".")) if context.own_pane() else None
    if peer == "parent" and origin:
        if namesake and namesake.uid != origin.parent:
            ids = f"{origin.parent or OUTSIDE} for your parent, or {namesake.uid} for the session of that name"
            raise ShimuxError(ErrorCode.AMBIGUOUS, f"'parent' could be either: write {ids}")
        if origin.parent is None:
            return OUTSIDE, OUTSIDE
        if (parent := context.world.session_with_uid(origin.parent)) is None:
            raise ShimuxError(ErrorCode.NOT_FOUND, "your parent's session is gone")
        return parent.uid, parent.name
    if peer == "parent" and not namesake:
        raise ShimuxError(
            ErrorCode.NOT_FOUND, "you have no parent, as `agent spawn` did not start you; see `shimux agent peers`"
        )
    if peer == OUTSIDE and not namesake:
        return OUTSIDE, OUTSIDE
    session = context.session(peer)
    return session.uid, session.name


@dataclass(kw_only=True)
class SendRequest:
    peer: str = argument("a session, `parent`, or `outside` for callers in no session", complete="target")
    text: str = argument("the message")


@dataclass(kw_only=True)
class Sent:
    """The result of `agent send`."""

    id: str
    peer: str = documented_field("the name of the session that it went to")
    status: Literal["delivered", "buffered"] = documented_field(
        "buffered: it is in the inbox, and nobody has seen it yet"
    )
    detail: str = documented_field("what became of it, in words")


@dataclass
class _Sending:
    id: str
    peer: str


_SENT_STATUS: dict[str | None, tuple[Literal["delivered", "buffered"], str]] = {
    "read": ("delivered", "a waiting reader took it"),
    "typed": ("delivered", "a notice was typed at its prompt"),
    "shown": ("delivered", "an attached person was shown a notification"),
    "queued": ("buffered", "it will be told when it is idle at its prompt"),
    "gone": ("buffered", "its session was then killed"),
    None: ("buffered", "it waits for `agent inbox` or `agent wait`"),
}


@operation(
    "agent.send",
    Group.AGENTS,
    Effect.WRITE,
    errors=(*TARGET_ERRORS, ErrorCode.EXITED, ErrorCode.LIMIT, ErrorCode.INBOX_FULL, ErrorCode.NO_SERVER),
    show=lambda _, sent: CliOutput(escape_controls(f"{sent.status} for {sent.peer}: {sent.detail}") + "\n"),
    repeatable=True,
)
async def send(context: OperationContext, request: SendRequest) -> Sent:
    """Put a message in a session's inbox, and say whether it was delivered or only buffered.

    It is delivered if `agent wait` took it, a notice was typed at an idle agent's prompt, or an attached person was
    shown one. Either way it is read exactly once, also if the server crashes meanwhile.
    """
    mail, state = context.agents.mail, context.resumed(_Sending)
    if state is None or mail.status(state.id) is None:
        if not request.text.strip():
            raise ShimuxError(ErrorCode.USAGE, "the message is empty")
        (inbox, name), (sender_id, sender) = _inbox_of(context, request.peer), _own_inbox(context)
        if (addressee := context.world.session_with_uid(inbox)) and addressee.ended:
            raise ShimuxError(ErrorCode.EXITED, f"the program in {name!r} has ended, so nothing was sent")
        context.resume_from(state := _Sending(os.urandom(8).hex(), name))
        message = Message(
            id=state.id, inbox=inbox, sender=sender, sender_id=sender_id, body=request.text, sent_at=time.time()
        )
        mail.post(message, name)
    deadline = time.time() + _DELIVERY_SECONDS
    while mail.status(state.id) == "posted" and time.time() < deadline:
        await mail.next_change(deadline)
    status, detail = _SENT_STATUS.get(mail.status(state.id), _SENT_STATUS[None])
    return Sent(id=state.id, peer=state.peer, status=status, detail=detail)


@dataclass(kw_only=True)
class MessageInfo:
    """A message as its reader gets it."""

    id: str
    sender: str = documented_field("the name of the session that sent it; `outside`; or `bg` for a wake-up")
    sender_id: str
    body: str
    sent_at: float = documented_field("Unix time")


@dataclass(kw_only=True)
class _ReadOptions:
    sender: str | None = option("only mail from this peer", "--from", metavar="PEER", complete="target")
    limit: int | None = option("at most this many messages, oldest first", metavar="N")


@dataclass(kw_only=True)
class ConfirmRequest:
    ids: list[str]


@operation("agent-confirm", Group.INTERNAL, Effect.WRITE, without_server=lambda _: None, repeatable=True)
def confirm(context: OperationContext, request: ConfirmRequest) -> None:
    """Marks messages as read."""
    context.agents.mail.confirm(request.ids)


def _receipt(messages: list[MessageInfo]) -> tuple[Operation[Any, Any], Any] | None:
    return (confirm, ConfirmRequest(ids=[message.id for message in messages])) if messages else None


def _infos(messages: list[Message]) -> list[MessageInfo]:
    return [
        MessageInfo(id=one.id, sender=one.sender, sender_id=one.sender_id, body=one.body, sent_at=one.sent_at)
        for one in messages
    ]


def _as_text(messages: list[MessageInfo]) -> str:
    """Further lines are indented, so that none can pass for another sender's message."""

    def lines(body: str) -> str:
        rows = body.replace("\r\n", "\n").rstrip("\n").split("\n")
        return "\n  ".join("\t".join(map(escape_controls, row.split("\t"))) for row in rows)

    return "".join(f"{one.sender}: {lines(one.body)}\n" for one in messages)


@dataclass
class _Reading:
    claim: str
    sender_id: str | None
    deadline: float


def _begin_reading(context: OperationContext, request: _ReadOptions, timeout: float = 0.0) -> _Reading:
    if request.limit is not None and request.limit < 1:
        raise ShimuxError(ErrorCode.USAGE, "--limit must be 1 or more")
    if (state := context.resumed(_Reading)) is None:
        sender_id = None if request.sender is None else _sender_id(context, request.sender)
        context.resume_from(state := _Reading(os.urandom(8).hex(), sender_id, time.time() + timeout))
    return state


def _sender_id(context: OperationContext, peer: str) -> str:
    """Mail outlives the session that sent it."""
    if not context.world.session_named(peer):
        messages = context.agents.mail.messages(_own_inbox(context)[0])
        if known := [message.sender_id for message in messages if peer in (message.sender, message.sender_id)]:
            return known[-1]
        if peer == BG:
            return BG
    return _inbox_of(context, peer)[0]


@dataclass(kw_only=True)
class InboxRequest(_ReadOptions):
    peek: bool = switch("leave the messages unread")
    all: bool = switch("as --peek, and with the last 20 that were read")


@operation(
    "agent.inbox",
    Group.AGENTS,
    Effect.WRITE,
    errors=TARGET_ERRORS,
    show=lambda _, messages: CliOutput(_as_text(messages), "" if messages else "no mail\n"),
    without_server=lambda _: [],
    repeatable=True,
    receipt=lambda request, messages: None if request.peek or request.all else _receipt(messages),
)
def inbox(context: OperationContext, request: InboxRequest) -> list[MessageInfo]:
    """Print your session's unread mail, oldest first. It counts as read once it has been printed.

    Callers in no session share one inbox, `outside`.
    """
    mail, own, state = context.agents.mail, _own_inbox(context)[0], _begin_reading(context, request)
    if request.peek or request.all:
        messages = mail.messages(own) if request.all else mail.unread(own)
        return _infos([one for one in messages if state.sender_id in (None, one.sender_id)][: request.limit])
    return _infos(mail.claim(own, state.claim, context.connection, state.sender_id, request.limit))


@dataclass(kw_only=True)
class WaitRequest(_ReadOptions):
    timeout: float = option("give up after this long", default=DEFAULT_TIMEOUT, duration=True, metavar="DURATION")


@dataclass(kw_only=True)
class Waited:
    """The result of `agent wait`."""

    met: bool = documented_field("whether mail came")
    outcome: Literal["mail", "exited", "needs_input", "timeout"] = documented_field("why the wait ended")
    messages: list[MessageInfo] = documented_field("all that were unread, oldest first", default=[])
    message: str | None = documented_field("why no mail came, in words", default=None)


def _show_waited(_: WaitRequest, waited: Waited) -> CliOutput:
    if waited.met:
        return CliOutput(_as_text(waited.messages))
    return CliOutput(err=f"shimux: {waited.message}\n", status=124 if waited.outcome == "timeout" else 3)


@operation(
    "agent.wait",
    Group.AGENTS,
    Effect.WRITE,
    errors=(*TARGET_ERRORS, ErrorCode.NO_SERVER),
    show=_show_waited,
    repeatable=True,
    receipt=lambda _, waited: _receipt(waited.messages),
)
async def wait(context: OperationContext, request: WaitRequest) -> Waited:
    """Wait until there is unread mail, then print it as `agent inbox` does. A timeout gives status 124.

    With --from, the wait also ends, with status 3, if that peer exits or asks a person a question.
    """
    mail, tracker = context.agents.mail, context.agents.tracker
    own, state = _own_inbox(context)[0], _begin_reading(context, request, request.timeout)
    peer = context.world.session_with_uid(state.sender_id)
    with mail.awaiting(own, state.sender_id):
        while not (messages := mail.claim(own, state.claim, context.connection, state.sender_id, request.limit)):
            if state.sender_id not in (None, BG, OUTSIDE) and (peer is None or not peer.alive or peer.ended):
                return Waited(met=False, outcome="exited", message=f"{request.sender} has ended, and left no mail")
            if peer and (agent := tracker.in_session(peer)) and agent.asks:
                question = f"{peer.name} is asking a question; `shimux capture` shows it"
                return Waited(met=False, outcome="needs_input", message=question)
            if time.time() >= state.deadline:
                reason = f"timed out after {request.timeout:g}s waiting for mail{_stuck_children(context, own)}"
                return Waited(met=False, outcome="timeout", message=reason)
            if peer and (agent := tracker.in_session(peer)) and not agent.pane.dead:
                await agent.may_have_changed(mail.changed, deadline=state.deadline)
            else:
                await mail.next_change(state.deadline)
    return Waited(met=True, outcome="mail", messages=_infos(messages))


def _stuck_children(context: OperationContext, own: str) -> str:
    words = {"needs_input": "needs input", "exited": "has exited"}
    return "".join(
        f"; {session.name} {words[state]}"
        for session in context.world.sessions.values()
        if (agent := context.agents.tracker.in_session(session)) and agent.spawned
        if (agent.spawned.parent or OUTSIDE) == own and (state := agent.state) in words
    )
