"""From a native TARGET to a session and a pane."""

from __future__ import annotations

import difflib
import re
from typing import TYPE_CHECKING, NamedTuple

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model import Pane, Session, Target

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext

_MIN_ID_PREFIX = 3
"""Ids are random, so a shorter prefix would now and then turn a mistyped name into somebody's session."""
_MAX_LISTED = 10


class Found(NamedTuple):
    """The session and pane that a TARGET names."""

    session: Session
    pane: Pane
    names_pane: bool = False
    """The target was one pane (`%3`, `dev:1.0`) rather than its session."""


def resolve(context: OperationContext, text: str | None, *, name_prefix: bool = True) -> Found:
    world = context.world
    if text is None or text == ".":
        if (pane := context.own_pane()) is None:
            reason = "a TARGET is needed" if text is None else "`.` names nothing"
            raise ShimuxError(ErrorCode.USAGE, f"{reason} outside a session; `shimux ls` lists them")
        return Found(Target.of_pane(pane).session, pane)
    if not text:
        raise ShimuxError(ErrorCode.USAGE, "TARGET is empty; `shimux ls` lists the sessions")
    if session := world.session_named(text):
        return Found(session, session.active_pane)
    if re.fullmatch(r"%[0-9]{1,18}", text):
        if (pane := world.panes.get(int(text[1:]))) is None:
            raise ShimuxError(ErrorCode.NOT_FOUND, f"no pane {text}; `shimux tree` lists them")
        return Found(Target.of_pane(pane).session, pane, names_pane=True)
    name, colon, place = text.rpartition(":")
    whole = text.removeprefix("=")
    if colon and name and not any(other.name.startswith((text, whole)) for other in world.sessions.values()):
        return _pane_in(_session(context, name, name_prefix), place)
    session = _session(context, text, name_prefix)
    return Found(session, session.active_pane)


def _session(context: OperationContext, text: str, name_prefix: bool) -> Session:
    world = context.world
    sessions = list(world.sessions.values())
    exact = world.session_named(text) or world.session_with_uid(text)
    if exact := exact or next((one for one in sessions if text == f"${one.id}"), None):
        return exact
    if text.startswith("="):
        if exact := world.session_named(text[1:]):
            return exact
        raise ShimuxError(ErrorCode.NOT_FOUND, f"no session is named {text[1:]!r}; `shimux ls` lists them")
    # Whoever uses this name means the session that had it.
    if context.server.cleanup.was_closed(text):
        raise ShimuxError(ErrorCode.NOT_FOUND, f"no session {text!r} any more; `shimux ls` lists the others")
    matches = [session for session in sessions if session.name.startswith(text)]
    if matches and not name_prefix:
        raise ShimuxError(
            ErrorCode.NOT_FOUND, f"no session {text!r}; this verb needs the full name: {_listed(matches)}"
        )
    if not matches and len(text) >= _MIN_ID_PREFIX:
        matches = [session for session in sessions if session.uid.startswith(text)]
    if len(matches) > 1:
        raise ShimuxError(ErrorCode.AMBIGUOUS, f"{text!r} could be any of: {_listed(matches)}")
    if not matches:
        close = difflib.get_close_matches(text[:200], [session.name for session in sessions], n=1)
        advice = f"did you mean {close[0]!r}?" if close else "`shimux ls` lists them"
        raise ShimuxError(ErrorCode.NOT_FOUND, f"no session {text!r}; {advice}")
    return matches[0]


def _pane_in(session: Session, place: str) -> Found:
    """`place` is WINDOW or WINDOW.PANE: a window's index or name (none for the current one) and a pane's index."""
    windows = {link.window.name: link.window for link in session.links}
    windows |= {str(link.index): link.window for link in session.links} | {"": session.current.window}
    name, _, index = (place, "", "") if place in windows else place.rpartition(".")
    if (place in windows or "." in place) and (window := windows.get(name)):
        for pane in window.panes:
            if index in (str(pane.index), f"%{pane.id}") or (not index and pane is window.active):
                return Found(session, pane, names_pane=True)
    raise ShimuxError(ErrorCode.NOT_FOUND, f"session {session.name!r} has no pane {place!r}; `shimux tree` lists them")


def _listed(sessions: list[Session]) -> str:
    names = sorted(session.name for session in sessions)
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(names[:_MAX_LISTED]) + more
