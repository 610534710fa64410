"""Operations for the person at a terminal: attaching to a session, and being told something."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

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
)
from shimux.operations.sessions.workspace import bring_to_front
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux_core.model import Pane, Session


@dataclass(kw_only=True)
class AttachRequest:
    target: str | None = argument(
        "a session's name or id, a unique prefix of one, or a pane; without it, the board",
        default=None,
        metavar="TARGET",
        complete="target",
        is_target=True,
    )
    read_only: bool = switch("only watch: keys do not reach the program, and its size stays as it is")


@dataclass(kw_only=True)
class Attached:
    """How an attachment ended."""

    name: str | None = documented_field("the session; null after the board")
    left_by: Literal["detached", "ended", "killed"] = documented_field("how the attachment came to an end")
    exit_code: int | None = documented_field("the program's status, if it has ended", default=None)


@dataclass
class _Attaching:
    session_id: str
    was_over: bool


def _show_attached(request: AttachRequest, attached: Attached) -> CliOutput:
    if attached.name is None:
        return CliOutput()
    if attached.left_by == "detached":
        return CliOutput(err=f"[detached; `shimux attach {shlex.quote(attached.name)}` goes back]\n")
    if attached.left_by == "killed":
        return CliOutput(err="[killed]\n")
    return CliOutput(err=f"[exited with status {attached.exit_code}]\n")


@operation(
    "attach",
    Group.SESSIONS,
    Effect.WRITE,
    errors=(*TARGET_ERRORS, ErrorCode.NO_TERMINAL, ErrorCode.NESTED),
    show=_show_attached,
    attaches=lambda *_: True,
)
async def attach(context: OperationContext, request: AttachRequest) -> Attached:
    """Show a session in this terminal and type into it. Ctrl-b d detaches, and Ctrl-b [ scrolls back.

    Without TARGET it shows a live board of all sessions and agents, with those that wait for you first. Enter attaches,
    and detaching comes back to it. `attach --host A --host B` merges several machines, with . for this one.

    The session takes the terminal's size while you are attached, and then goes back to its own.

    In a session made by `run`, a quick double Ctrl-C also detaches and a double Ctrl-X kills it. A single press is
    passed on, and a full-screen program gets both keys untouched.
    """
    state = context.resumed(_Attaching)
    if state is None and request.target is not None:
        session, pane, _ = context.resolve(request.target)
        state = _go_to(context, request, session, pane)
    if not context.has_terminal:
        raise ShimuxError(
            ErrorCode.NO_TERMINAL, "attach needs a terminal; without one, use `shimux capture` and `shimux send`"
        )
    if request.target is None:
        return await _show_board(context, request, state)
    assert state is not None
    return await _attach(context, request, state)


def _go_to(context: OperationContext, request: AttachRequest, session: Session, pane: Pane) -> _Attaching:
    if context.has_terminal and not request.read_only:
        bring_to_front(context.world, session, pane)
    return _Attaching(session.uid, session.ended)


async def _attach(context: OperationContext, request: AttachRequest, state: _Attaching) -> Attached:
    from shimux.ui.native_client import attach_person

    session = context.session(state.session_id)
    context.resume_from(state)
    pane = session.active_pane
    left_by = await attach_person(
        context.tmux,
        context.connection,
        context.env,
        session,
        read_only=request.read_only,
        stay_if_ended=state.was_over,
    )
    ending = pane.terminal.exit
    return Attached(name=session.name, left_by=left_by, exit_code=ending.status if ending else None)


async def _show_board(context: OperationContext, request: AttachRequest, state: _Attaching | None) -> Attached:
    from shimux.operations.board.local import choose
    from shimux.operations.board.view import HERE, Board
    from shimux.restore.notice import restorable

    if not context.world.sessions and not restorable(context.server.socket_path, context.server).notice:
        raise ShimuxError(ErrorCode.NOT_FOUND, "there are no sessions; start one with `shimux new` or `shimux -- CMD`")
    board = Board()
    while not context.server.stopping:
        board.notes.clear()
        try:
            if state:
                await _attach(context, request, state)
        except ShimuxError as error:
            if error.code not in (ErrorCode.NESTED, ErrorCode.NOT_FOUND):
                raise
            board.notes[HERE] = error.message
        if context.server.stopping:
            break
        context.resume_from(None)
        if (entry := await choose(context, board)) is None:
            break
        session, pane = (
            context.world.session_with_uid(entry.row.session),
            context.world.panes.get(int(entry.row.pane[1:])),
        )
        state = _go_to(context, request, session, pane) if session and pane else None
    return Attached(name=None, left_by="detached")


@dataclass(kw_only=True)
class NotifyRequest:
    body: str = argument("what to say")
    title: str | None = option("a heading for it", metavar="T")


@dataclass(kw_only=True)
class Notified:
    """Whom a notification reached."""

    clients: int = documented_field("how many attached clients were shown it")
    desktop: bool = documented_field("whether the desktop's notifier took it")


def _show_notified(request: NotifyRequest, notified: Notified) -> CliOutput:
    reached = notified.clients or notified.desktop
    return CliOutput(
        err="" if reached else "nobody was shown it: no client is attached and no desktop notifier answered\n"
    )


@operation("notify", Group.AGENTS, Effect.WRITE, show=_show_notified, starts_server=True)
async def notify(context: OperationContext, request: NotifyRequest) -> Notified:
    """Show a message to every attached person, and on the desktop.

    The desktop is reached through notify-send, or osascript on macOS. If that fails, as it does over ssh, attached
    terminals are asked to show the notification themselves.
    """
    if not request.body.strip():
        raise ShimuxError(ErrorCode.USAGE, "the message is empty")
    from shimux.state.notify import notify_people

    clients, desktop = await notify_people(context.server, request.title or "", request.body, context.env)
    return Notified(clients=clients, desktop=desktop)
