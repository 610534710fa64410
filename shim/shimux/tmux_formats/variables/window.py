"""The format variables of windows."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from shimux.tmux_formats.context import FormatContext, Value
from shimux.tmux_formats.variables.session import alert_marks, client_names, is_marked, listed
from shimux_core.model import Link, Session, Window
from shimux_core.model.layout.text import dump

_DEFAULT_CELL = (16, 32)


def _showing(window: Window) -> list[Session]:
    """The sessions in which it is the current window."""
    return [link.session for link in window.links if link.session.current_link is link]


def _window_flags(context: FormatContext) -> str | None:
    if (link := context.link) is None:
        return None
    session = link.session
    flags = alert_marks(link) + "*" * (session.current_link is link) + "-" * (link in session.previous_links[:1])
    flags += "M" * bool(is_marked(context, "link"))
    return flags + "O" * bool(link.window.modal_pane) + "Z" * link.window.zoomed


def _layout(context: FormatContext, visible: bool) -> str | None:
    """In tmux 3.8's form only for a client that asks for that."""
    if (window := context.window) is None:
        return None
    root = window.visible_layout if visible else window.layout
    client = (context.caller and context.caller.client) or context.client
    if not (client and "new-layouts" in client.flags):
        return dump(root)
    from shimux_core.model import json_layout

    return json_layout.dump(window, visible)


def _cell_size(context: FormatContext, axis: int) -> int | None:
    if context.window is None:
        return None
    sessions = context.window.sessions
    sizes = [client.cell_size[axis] for client in context.server.clients if client.session in sessions]
    return max(sizes, default=0) or _DEFAULT_CELL[axis]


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
    "window_active_sessions_list": lambda window: listed(session.name for session in _showing(window)),
    "window_activity": lambda window: int(window.activity_at),
    "window_height": lambda window: window.rows,
    "window_id": lambda window: f"@{window.id}",
    "window_linked": lambda window: len(window.links) > 1,
    "window_linked_sessions": lambda window: len({session.group or session for session in window.sessions}),
    "window_linked_sessions_list": lambda window: listed(link.session.name for link in window.links),
    "window_name": lambda window: window.name,
    "window_panes": lambda window: len(window.panes),
    "window_width": lambda window: window.cols,
    "window_zoomed_flag": lambda window: window.zoomed,
}


OF_CONTEXT: Mapping[str, Callable[[FormatContext], Value]] = {
    "window_cell_height": lambda context: _cell_size(context, 1),
    "window_cell_width": lambda context: _cell_size(context, 0),
    "window_active_clients_list": lambda context: client_names(
        context, _showing(context.window) if context.window else []
    ),
    "window_flags": lambda context: (flags := _window_flags(context)) and flags.replace("#", "##"),
    "window_format": lambda context: context.kind == "window",
    "window_layout": lambda context: _layout(context, visible=False),
    "window_visible_layout": lambda context: _layout(context, visible=True),
    "window_marked_flag": lambda context: is_marked(context, "link"),
    "window_raw_flags": _window_flags,
}
