"""Mail between sessions: `agent send`, `agent inbox` and `agent wait`."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass, field
from typing import Any, Literal

from shimux.agents.message import BG, OUTSIDE, Message
from shimux.operations.agents.prompting import agent_at, printable
from shimux.operations.agents.turns import Goal, TurnInfo, await_turns, own_inbox
from shimux.operations.context import OperationContext
from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    Operation,
    Scope,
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
        (inbox, name), (sender_id, sender) = _inbox_of(context, request.peer), own_inbox(context)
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
    sender: list[str] | str | None = option(
        "only mail from this peer; repeated, from any of them", "--from", default=[], metavar="PEER", complete="target"
    )
    limit: int | None = option("at most this many messages, oldest first", metavar="N")


@dataclass(kw_only=True)
class ConfirmRequest:
    ids: list[str]
    turns: dict[str, int] = field(default_factory=dict)
    """The number of a turn, by its pane."""


@operation("agent-confirm", Group.INTERNAL, Effect.WRITE, without_server=lambda _: None, repeatable=True)
def confirm(context: OperationContext, request: ConfirmRequest) -> None:
    """Marks messages as read, and turns as told."""
    context.agents.mail.confirm(request.ids)
    for pane in context.world.panes.values():
        if number := request.turns.get(f"%{pane.id}"):
            context.agents.turns.mark_told(pane, own_inbox(context)[0], number)


def _receipt(messages: list[MessageInfo]) -> tuple[Operation[Any, Any], Any] | None:
    return (confirm, ConfirmRequest(ids=[message.id for message in messages])) if messages else None


def _infos(messages: list[Message]) -> list[MessageInfo]:
    return [
        MessageInfo(id=one.id, sender=one.sender, sender_id=one.sender_id, body=one.body, sent_at=one.sent_at)
        for one in messages
    ]


def _as_text(messages: list[MessageInfo]) -> str:
    return "".join(_signed(one.sender, one.body) for one in messages)


def _signed(sender: str, text: str) -> str:
    """Further lines are indented, so that none can pass for another sender's."""
    return f"{sender}: " + printable(text).replace("\n", "\n  ") + "\n"


@dataclass
class _Reading:
    claim: str
    sender_id: str | None
    deadline: float
    more_sender_ids: list[str] = field(default_factory=list)

    @property
    def senders(self) -> list[str]:
        """Empty for mail from anybody."""
        return [] if self.sender_id is None else [self.sender_id, *self.more_sender_ids]


def _peers(request: _ReadOptions) -> list[str]:
    return [request.sender] if isinstance(request.sender, str) else request.sender or []


def _begin_reading(context: OperationContext, request: _ReadOptions, timeout: float = 0.0) -> _Reading:
    if request.limit is not None and request.limit < 1:
        raise ShimuxError(ErrorCode.USAGE, "--limit must be 1 or more")
    if (state := context.resumed(_Reading)) is None:
        ids = [_sender_id(context, peer) for peer in _peers(request)]
        state = _Reading(os.urandom(8).hex(), ids[0] if ids else None, time.time() + timeout, ids[1:])
        context.resume_from(state)
    return state


def _sender_id(context: OperationContext, peer: str) -> str:
    """Mail outlives the session that sent it."""
    if not context.world.session_named(peer):
        messages = context.agents.mail.messages(own_inbox(context)[0])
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
    mail, own, state = context.agents.mail, own_inbox(context)[0], _begin_reading(context, request)
    if request.peek or request.all:
        messages = mail.messages(own) if request.all else mail.unread(own)
        return _infos([one for one in messages if one.is_from(state.senders)][: request.limit])
    return _infos(mail.claim(own, state.claim, context.connection, state.senders, request.limit))


@dataclass(kw_only=True)
class WaitRequest(_ReadOptions):
    targets: list[str] = argument(
        "with --turn, the agents", default=[], metavar="TARGET", complete="target", is_target=True
    )
    turn: bool = switch("wait until one of them has finished its turn, and print the answer")
    all: bool = switch("with --turn, wait for every one")
    timeout: float = option("give up after this long", default=DEFAULT_TIMEOUT, duration=True, metavar="DURATION")


@dataclass(kw_only=True)
class Waited:
    """The result of `agent wait`."""

    met: bool = documented_field("whether mail came, or the turns were finished")
    outcome: Literal["mail", "finished", "exited", "needs_input", "timeout"] = documented_field("why the wait ended")
    messages: list[MessageInfo] = documented_field("all that were unread, oldest first", default=[])
    turns: list[TurnInfo] = documented_field("those that ended the wait", default=[])
    message: str | None = documented_field("why the wait was not met, in words", default=None)


def _show_waited(request: WaitRequest, waited: Waited) -> CliOutput:
    texts = [(turn.target, turn.answer or turn.screen or "") for turn in waited.turns]
    if len(request.targets) == 1:
        shown = "".join(printable(text) + "\n" for _, text in texts if text)
    else:
        shown = "".join(_signed(*text) for text in texts if waited.outcome != "timeout")
    if waited.met:
        return CliOutput(shown + _as_text(waited.messages))
    return CliOutput(shown, f"shimux: {waited.message}\n", 124 if waited.outcome == "timeout" else 3)


def _wait_receipt(_: WaitRequest, waited: Waited) -> tuple[Operation[Any, Any], Any] | None:
    if waited.outcome == "finished":
        return confirm, ConfirmRequest(ids=[], turns={turn.pane: turn.number for turn in waited.turns})
    return _receipt(waited.messages)


@operation(
    "agent.wait",
    Group.AGENTS,
    Effect.WRITE,
    errors=(*TARGET_ERRORS, ErrorCode.NO_SERVER, ErrorCode.NOT_AN_AGENT),
    show=_show_waited,
    scope=Scope.ANY,
    repeatable=True,
    receipt=_wait_receipt,
)
async def wait(context: OperationContext, request: WaitRequest) -> Waited:
    """Wait for unread mail, or with --turn for agents to finish their turns, and print it. A timeout gives status 124.

    With --from, the wait also ends, with status 3, if one of those peers asks a person a question or all have exited.

    With --turn it is for the turn that each agent's last input began, which may be over already; a question or an exit
    gives status 3. Among several agents, without --all, you are given each turn only once.
    """
    if request.turn != bool(request.targets) or (request.all and not request.turn):
        raise ShimuxError(ErrorCode.USAGE, "write `TARGET... --turn [--all]` for turns, or `--from PEER` for mail")
    if request.turn and (_peers(request) or request.limit is not None):
        raise ShimuxError(ErrorCode.USAGE, "--from and --limit are for mail, and do not go with --turn")
    return await (_wait_for_turns if request.turn else _wait_for_mail)(context, request)


@dataclass
class _AwaitingTurns:
    goals: list[Goal]
    deadline: float


async def _wait_for_turns(context: OperationContext, request: WaitRequest) -> Waited:
    if (state := context.resumed(_AwaitingTurns)) is None:
        targets = {agent_at(context, target).pane: target for target in request.targets}
        own, goals = own_inbox(context)[0], []
        for pane, target in targets.items():
            context.agents.states.look(pane)
            record = context.agents.turns.of(pane)
            is_told = len(targets) > 1 and not request.all and record.told.get(own, 0) >= record.number
            goals.append(Goal(target, pane.id, record.number + is_told))
        context.resume_from(state := _AwaitingTurns(goals, time.time() + request.timeout))
    turns = await await_turns(context, state.goals, state.deadline, every=request.all)
    if turns[0].outcome == "finished":
        return Waited(met=True, outcome="finished", turns=turns)
    return Waited(
        met=False, outcome=turns[0].outcome, turns=turns, message="\nshimux: ".join(one.message for one in turns)
    )


async def _wait_for_mail(context: OperationContext, request: WaitRequest) -> Waited:
    mail, tracker = context.agents.mail, context.agents.tracker
    own, state = own_inbox(context)[0], _begin_reading(context, request, request.timeout)
    with mail.awaiting(own, state.senders):
        while not (messages := mail.claim(own, state.claim, context.connection, state.senders, request.limit)):
            peers = [peer for uid in state.senders if (peer := context.world.session_with_uid(uid)) and not peer.ended]
            if state.senders and not peers and not {BG, OUTSIDE} & {*state.senders}:
                ended = f"{', '.join(_peers(request))} {'have' if state.more_sender_ids else 'has'} ended"
                return Waited(met=False, outcome="exited", message=f"{ended}, and left no mail")
            agents = {peer.name: agent for peer in peers if (agent := tracker.in_session(peer))}
            if asker := next((name for name, agent in agents.items() if agent.asks), None):
                question = f"{asker} is asking a question; `shimux capture` shows it"
                return Waited(met=False, outcome="needs_input", message=question)
            if time.time() >= state.deadline:
                reason = f"timed out after {request.timeout:g}s waiting for mail{_stuck_children(context, own)}"
                return Waited(met=False, outcome="timeout", message=reason)
            await mail.next_change(state.deadline, *([context.agents.states.changed] if peers else []))
    return Waited(met=True, outcome="mail", messages=_infos(messages))


def _stuck_children(context: OperationContext, own: str) -> str:
    words = {"needs_input": "needs input", "exited": "has exited"}
    return "".join(
        f"; {session.name} {words[state]}"
        for session in context.world.sessions.values()
        if (agent := context.agents.tracker.in_session(session)) and agent.spawned
        if (agent.spawned.parent or OUTSIDE) == own and (state := agent.state) in words
    )
