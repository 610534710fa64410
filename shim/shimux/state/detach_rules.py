"""The rules of `detach-on-destroy`, `destroy-unattached` and `exit-unattached`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shimux.state.policy import policy_of
from shimux_core.model import Session, World

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.server_state import ServerState

OPTIONS = ("destroy-unattached", "exit-unattached")


def leave_closed_session(world: World, session: Session, clients: Sequence[Client]) -> None:
    """Applies `detach-on-destroy`. The clients that it leaves in the session are to end."""
    for client in clients:
        rule = session.options.text("detach-on-destroy")
        successor = _successor(world, session, rule)
        if successor is None and "no-detach-on-destroy" in client.flags:
            successor = _successor(world, session, "off")
        if successor and client.policy.outlives_session:
            client.switch(successor)
            client.last_session = None


def _successor(world: World, closed: Session, rule: str) -> Session | None:
    sessions = world.visible_sessions()
    if not sessions or rule == "on":
        return None
    if rule == "next":
        return next((session for session in sessions if session.name > closed.name), sessions[0])
    if rule == "previous":
        return next((session for session in reversed(sessions) if session.name < closed.name), sessions[-1])
    candidates = [session for session in sessions if rule == "off" or not session.attached]
    return max(candidates, key=lambda session: session.activity_at, default=None)


def rules_apply(world: World) -> bool:
    """Whether any option that `end_unattached` acts on is set."""
    scopes = [world.session_options, *(session.options for session in world.sessions.values())]
    destroys = any(scope.text("destroy-unattached") != "off" for scope in scopes)
    return destroys or world.server_options.flag("exit-unattached")


def end_unattached(server: ServerState) -> None:
    """Applies `destroy-unattached` and `exit-unattached`. Neither ends a native session."""
    world = server.world
    for session in list(world.sessions.values()):
        if session.alive and not session.attached and _goes_when_unattached(session):
            world.kill_session(session)
    sessions = list(world.sessions.values())
    if world.server_options.flag("exit-unattached") and not any(session.attached for session in sessions):
        ending = [session for session in sessions if policy_of(session).ends_when_unattached]
        if ending == sessions:
            server.stop()
        else:
            world.kill_sessions(ending)


def _goes_when_unattached(session: Session) -> bool:
    rule = session.options.text("destroy-unattached") if policy_of(session).ends_when_unattached else "off"
    members = len(session.group.sessions) if session.group else 0
    return rule == "on" or (rule == "keep-last" and members > 1) or (rule == "keep-group" and members != 1)
