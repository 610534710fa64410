"""`label` and `focus`: saying what a pane is for, and showing it to a person."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from shimux.operations.context import OperationContext
from shimux.operations.declare import TARGET_ERRORS, Effect, Group, Scope, argument, operation, target_argument
from shimux.operations.summaries import SessionInfo, session_info
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux_core.model import Pane, Session, World

MAX_LABEL_LENGTH = 1000


@dataclass(kw_only=True)
class LabelRequest:
    target: str | None = target_argument(optional=True)
    text: str = argument("free text; an empty one clears the label")


@operation("label", Group.SESSIONS, Effect.WRITE, errors=TARGET_ERRORS)
def label(context: OperationContext, request: LabelRequest) -> SessionInfo:
    """Say what a pane is for; without TARGET, your own. `ls`, `tree`, the board and #{pane_label} show it."""
    if len(request.text) > MAX_LABEL_LENGTH:
        raise ShimuxError(ErrorCode.USAGE, f"a label has at most {MAX_LABEL_LENGTH} characters")
    session, pane, _ = context.resolve(request.target)
    pane.label = request.text
    context.server.clients.redraw_all()
    context.server.commands_ran.emit(None)
    return session_info(session, pane)


@dataclass(kw_only=True)
class FocusRequest:
    target: str = target_argument()


@operation("focus", Group.SESSIONS, Effect.WRITE, errors=TARGET_ERRORS, scope=Scope.ANY)
def focus(context: OperationContext, request: FocusRequest) -> SessionInfo:
    """Bring a pane and its window to the front. Its session's name then means that pane.

    If it is in another session, the people who are attached to yours are taken there.
    """
    session, pane, _ = context.resolve(request.target)
    own = context.own_pane()
    bring_to_front(context.world, session, pane)
    for left in own.window.sessions if own and session not in own.window.sessions else ():
        for client in context.server.clients.of(left):
            if not client.control:
                client.switch(session)
    return session_info(session, pane)


def bring_to_front(world: World, session: Session, pane: Pane) -> None:
    from shimux_core.model import pane_layout, window_links

    if link := session.link_to(pane.window):
        pane_layout.select_pane(world, pane)
        window_links.select_window(world, link)
