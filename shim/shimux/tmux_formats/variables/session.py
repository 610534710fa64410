"""The format variables of sessions and their groups."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from shimux.tmux_formats.context import FormatContext, Value
from shimux_core.model.entities import Group, Link, Session


def listed(names: Iterable[object]) -> str | None:
    return ",".join(map(str, names)) or None


def alert_marks(link: Link) -> str:
    return "#" * link.activity + "!" * link.bell + "~" * link.silence


def client_names(context: FormatContext, sessions: list[Session]) -> str | None:
    clients = context.server.clients
    return listed(client.name for client in clients if client.session in sessions)


def _path(session: Session) -> str:
    given = session.relative_cwd
    return given if given and session.cwd.endswith("/" + given) else session.cwd


OF_SESSION: Mapping[str, Callable[[Session], Value]] = {
    "active_window_index": lambda session: session.current.index,
    "last_window_index": lambda session: session.links[-1].index,
    "session_activity": lambda session: int(session.activity_at),
    "session_activity_flag": lambda session: any(link.activity for link in session.links),
    "session_alert": lambda session: "".join(dict.fromkeys("".join(map(alert_marks, session.links)))),
    "session_alerts": lambda session: ",".join(
        f"{link.index}{alert_marks(link)}" for link in session.links if link.alerted
    ),
    "session_attached": lambda session: session.attached,
    "session_bell_flag": lambda session: any(link.bell for link in session.links),
    "session_created": lambda session: int(session.created_at),
    "session_grouped": lambda session: session.group is not None,
    "session_id": lambda session: f"${session.id}",
    "session_last_attached": lambda session: int(session.last_attached_at) if session.last_attached_at else None,
    "session_many_attached": lambda session: session.attached > 1,
    "session_name": lambda session: session.name,
    "session_path": _path,
    "session_silence_flag": lambda session: any(link.silence for link in session.links),
    "session_stack": lambda session: listed(link.index for link in (session.current, *session.previous_links)),
    "session_windows": lambda session: len(session.links),
}

OF_GROUP: Mapping[str, Callable[[Group], Value]] = {
    "session_group": lambda group: group.name,
    "session_group_attached": lambda group: sum(session.attached for session in group.sessions),
    "session_group_list": lambda group: listed(session.name for session in group.sessions),
    "session_group_many_attached": lambda group: sum(session.attached for session in group.sessions) > 1,
    "session_group_size": lambda group: len(group.sessions),
}


def is_marked(context: FormatContext, part: str) -> bool | None:
    subject, marked = getattr(context, part), context.world.marked
    return None if subject is None else marked is not None and getattr(marked, part) is subject


OF_CONTEXT: Mapping[str, Callable[[FormatContext], Value]] = {
    "session_active": lambda context: (
        context.client.session is context.session if context.client and context.session else None
    ),
    "session_attached_list": lambda context: client_names(context, [context.session] if context.session else []),
    "session_format": lambda context: context.kind == "session",
    "session_group_attached_list": lambda context: client_names(
        context, context.session.group.sessions if context.session and context.session.group else []
    ),
    "session_marked": lambda context: is_marked(context, "session"),
}
