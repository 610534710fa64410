"""The format variables of the server, sessions, windows and buffers."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from shimux.tmux_engine.identity import tmux_version
from shimux.tmux_formats.context import FormatContext, Value
from shimux.tmux_lang.quoting import visible
from shimux_core.model.layout.text import dump

if TYPE_CHECKING:
    from shimux.state.buffers import Buffer
    from shimux_core.model.entities import Group, Link, Session, Window

_SAMPLE_BYTES = 200
_KEY_MODES = ("VT10x", "Ext 1", "Ext 2")
_TREE_MODE_FORMAT = (
    "#{?pane_format,#{?pane_marked,#[reverse],}#{pane_current_command}#{?pane_active,*,}#{?pane_marked,M,}"
    '#{?#{&&:#{pane_title},#{!=:#{pane_title},#{host_short}}},: "#{pane_title}",},'
    "window_format,#{?window_marked_flag,#[reverse],}#{window_name}#{window_flags}"
    '#{?#{&&:#{==:#{window_panes},1},#{&&:#{pane_title},#{!=:#{pane_title},#{host_short}}}},: "#{pane_title}",},'
    "#{session_windows} windows#{?session_grouped, (group #{session_group}: #{session_group_list}),}"
    "#{?session_attached, (attached),}}"
)


def _listed(names: Iterable[object]) -> str | None:
    return ",".join(map(str, names)) or None


def _alert_marks(link: Link) -> str:
    return "#" * link.activity + "!" * link.bell + "~" * link.silence


def _showing(window: Window) -> list[Session]:
    """The sessions in which it is the current window."""
    return [link.session for link in window.links if link.session.current_link is link]


def _client_names(context: FormatContext, sessions: list[Session]) -> str | None:
    clients = context.server.clients if context.server.has_clients else ()
    return _listed(client.name for client in clients if client.session in sessions)


def _marked(context: FormatContext, part: str) -> bool | None:
    subject, marked = getattr(context, part), context.world.marked
    return None if subject is None else marked is not None and getattr(marked, part) is subject


def _window_flags(context: FormatContext) -> str | None:
    if (link := context.link) is None:
        return None
    session = link.session
    flags = _alert_marks(link) + "*" * (session.current_link is link) + "-" * (link in session.previous_links[:1])
    return flags + "M" * bool(_marked(context, "link")) + "Z" * link.window.zoomed


def _key_mode(context: FormatContext) -> str | None:
    if context.pane is None:
        return None
    setting = context.world.server_options.text("extended-keys")
    asked = 0 if setting == "off" else context.pane.terminal.screen.modes.modify_other_keys
    return _KEY_MODES[asked or setting == "always"]


def _version(context: FormatContext) -> str:
    variable = context.world.environment.get(_VERSION_VARIABLE)
    first_callers = {_VERSION_VARIABLE: variable.value} if variable and variable.value else {}
    return tmux_version({**first_callers, **(context.caller.env if context.caller else {})})


def _user(_: FormatContext) -> str | None:
    from shimux.tmux_engine.config import account_field

    return account_field("pw_name")


def _sample(buffer: Buffer) -> str:
    text = visible(buffer.data[:_SAMPLE_BYTES].decode(errors="surrogateescape")).encode()
    longer = max(len(buffer.data), len(text)) > _SAMPLE_BYTES
    return text[:_SAMPLE_BYTES].decode(errors="ignore") + "..." * longer


_VERSION_VARIABLE = "SHIMUX_TMUX_VERSION"

OF_SESSION: Mapping[str, Callable[[Session], Value]] = {
    "active_window_index": lambda session: session.current.index,
    "last_window_index": lambda session: session.links[-1].index,
    "session_activity": lambda session: int(session.activity_at),
    "session_activity_flag": lambda session: any(link.activity for link in session.links),
    "session_alert": lambda session: "".join(dict.fromkeys("".join(map(_alert_marks, session.links)))),
    "session_alerts": lambda session: ",".join(
        f"{link.index}{_alert_marks(link)}" for link in session.links if link.alerted
    ),
    "session_attached": lambda session: session.attached,
    "session_bell_flag": lambda session: any(link.bell for link in session.links),
    "session_created": lambda session: int(session.created_at),
    "session_grouped": lambda session: session.group is not None,
    "session_id": lambda session: f"${session.id}",
    "session_last_attached": lambda session: int(session.last_attached_at) if session.last_attached_at else None,
    "session_many_attached": lambda session: session.attached > 1,
    "session_name": lambda session: session.name,
    "session_path": lambda session: session.cwd,
    "session_silence_flag": lambda session: any(link.silence for link in session.links),
    "session_stack": lambda session: _listed(link.index for link in (session.current, *session.previous_links)),
    "session_windows": lambda session: len(session.links),
}

OF_GROUP: Mapping[str, Callable[[Group], Value]] = {
    "session_group": lambda group: group.name,
    "session_group_attached": lambda group: sum(session.attached for session in group.sessions),
    "session_group_list": lambda group: _listed(session.name for session in group.sessions),
    "session_group_many_attached": lambda group: sum(session.attached for session in group.sessions) > 1,
    "session_group_size": lambda group: len(group.sessions),
}

OF_LINK: Mapping[str, Callable[[Link], Value]] = {
    "window_active": lambda link: link.session.current_link is link,
    "window_activity_flag": lambda link: link.activity,
    "window_bell_flag": lambda link: link.bell,
    "window_end_flag": lambda link: link.session.links[-1] is link,
    "window_index": lambda link: link.index,
    "window_last_flag": lambda link: link in link.session.previous_links[:1],
    "window_silence_flag": lambda link: link.silence,
    "window_stack_index": lambda link: (
        link.session.previous_links.index(link) + 1 if link in link.session.previous_links else 0
    ),
    "window_start_flag": lambda link: link.session.links[0] is link,
}

OF_WINDOW: Mapping[str, Callable[[Window], Value]] = {
    "window_active_clients": lambda window: sum(session.attached for session in _showing(window)),
    "window_active_sessions": lambda window: len(_showing(window)),
    "window_active_sessions_list": lambda window: _listed(session.name for session in _showing(window)),
    "window_activity": lambda window: int(window.activity_at),
    "window_cell_height": lambda _: 32,
    "window_cell_width": lambda _: 16,
    "window_height": lambda window: window.rows,
    "window_id": lambda window: f"@{window.id}",
    "window_layout": lambda window: dump(window.layout),
    "window_linked": lambda window: len(window.links) > 1,
    "window_linked_sessions": lambda window: len({session.group or session for session in window.sessions}),
    "window_linked_sessions_list": lambda window: _listed(link.session.name for link in window.links),
    "window_name": lambda window: window.name,
    "window_panes": lambda window: len(window.panes),
    "window_visible_layout": lambda window: dump(window.visible_layout),
    "window_width": lambda window: window.cols,
    "window_zoomed_flag": lambda window: window.zoomed,
}

OF_BUFFER: Mapping[str, Callable[[Buffer], Value]] = {
    "buffer_created": lambda buffer: int(buffer.created),
    "buffer_full": lambda buffer: buffer.data.decode(errors="surrogateescape"),
    "buffer_name": lambda buffer: buffer.name,
    "buffer_sample": _sample,
    "buffer_size": lambda buffer: len(buffer.data),
}

OF_CONTEXT: Mapping[str, Callable[[FormatContext], Value]] = {
    "buffer_mode_format": lambda _: "#{t/p:buffer_created}: #{buffer_sample}",
    "client_mode_format": lambda _: "#{t/p:client_activity}: session #{session_name}",
    "config_files": lambda context: ",".join(context.tmux.config.files),
    "host": lambda _: os.uname().nodename,
    "host_short": lambda _: os.uname().nodename.partition(".")[0],
    "loop_last_flag": lambda context: context.loop_last,
    "next_session_id": lambda context: f"${context.world.counters.session}",
    "pane_format": lambda context: context.kind == "pane",
    "pane_key_mode": _key_mode,
    "pane_marked": lambda context: _marked(context, "pane"),
    "pane_marked_set": lambda context: context.world.marked is not None if context.pane else None,
    "pane_pipe": lambda context: context.tmux.upkeep.is_piped(context.pane) if context.pane else None,
    "pid": lambda context: context.server.keeper.pid,
    "server_sessions": lambda context: sum(not session.ended for session in context.world.sessions.values()),
    "session_active": lambda context: (
        context.client.session is context.session if context.client and context.session else None
    ),
    "session_attached_list": lambda context: _client_names(context, [context.session] if context.session else []),
    "session_format": lambda context: context.kind == "session",
    "session_group_attached_list": lambda context: _client_names(
        context, context.session.group.sessions if context.session and context.session.group else []
    ),
    "session_marked": lambda context: _marked(context, "session"),
    "sixel_support": lambda _: False,
    "socket_path": lambda context: str(context.server.socket_path),
    "start_time": lambda context: int(context.server.keeper.started_at),
    "tree_mode_format": lambda _: _TREE_MODE_FORMAT,
    "uid": lambda _: os.getuid(),
    "user": _user,
    "version": _version,
    "window_active_clients_list": lambda context: _client_names(
        context, _showing(context.window) if context.window else []
    ),
    "window_flags": lambda context: (flags := _window_flags(context)) and flags.replace("#", "##"),
    "window_format": lambda context: context.kind == "window",
    "window_marked_flag": lambda context: _marked(context, "link"),
    "window_raw_flags": _window_flags,
}
