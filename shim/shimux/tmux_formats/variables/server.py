"""The format variables of the server, and those that tmux does not have."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping

from shimux.client.flags import tmux_version
from shimux.tmux_formats.context import FormatContext, Value
from shimux_core.base.accounts import account_field

_VERSION_VARIABLE = "SHIMUX_TMUX_VERSION"
_TREE_MODE_FORMAT = (
    "#{?pane_format,#{?pane_marked,#[reverse],}#{pane_current_command}#{?pane_active,*,}#{?pane_marked,M,}"
    '#{?#{&&:#{pane_title},#{!=:#{pane_title},#{host_short}}},: "#{pane_title}",},'
    "window_format,#{?window_marked_flag,#[reverse],}#{window_name}#{window_flags}"
    '#{?#{&&:#{==:#{window_panes},1},#{&&:#{pane_title},#{!=:#{pane_title},#{host_short}}}},: "#{pane_title}",},'
    "#{session_windows} windows#{?session_grouped, (group #{session_group}: #{session_group_list}),}"
    "#{?session_attached, (attached),}}"
)


def _version(context: FormatContext) -> str:
    variable = context.world.environment.get(_VERSION_VARIABLE)
    first_callers = {_VERSION_VARIABLE: variable.value} if variable and variable.value else {}
    return tmux_version({**first_callers, **(context.caller.env if context.caller else {})})


OF_CONTEXT: Mapping[str, Callable[[FormatContext], Value]] = {
    "agent_state": lambda context: context.server.agent_state(context.pane) if context.pane else None,
    "buffer_mode_format": lambda _: "#{t/p:buffer_created}: #{buffer_sample}",
    "client_mode_format": lambda _: "#{t/p:client_activity}: session #{session_name}",
    "config_files": lambda context: ",".join(context.host.config_files),
    "host": lambda _: os.uname().nodename,
    "host_short": lambda _: os.uname().nodename.partition(".")[0],
    "loop_last_flag": lambda context: context.loop_last,
    "next_session_id": lambda context: f"${context.world.counters.session}",
    "pane_label": lambda context: (context.pane.label or None) if context.pane else None,
    "pid": lambda context: context.server.keeper.pid,
    "server_sessions": lambda context: sum(not session.ended for session in context.world.sessions.values()),
    "sixel_support": lambda _: False,
    "socket_path": lambda context: context.host.life.socket_path,
    "start_time": lambda context: int(context.host.life.started_at),
    "tree_mode_format": lambda _: _TREE_MODE_FORMAT,
    "uid": lambda _: os.getuid(),
    "user": lambda _: account_field("pw_name"),
    "version": _version,
}
