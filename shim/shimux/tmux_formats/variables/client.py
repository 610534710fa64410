"""The format variables that describe a client or a mouse event."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux.state.pane_mode import mode_of
from shimux.tmux_engine.config import account_field
from shimux.tty.lines import cut, width_of
from shimux.ui.terminal_client import TerminalClient
from shimux_core.screen.protocol import Row

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.mouse_event import MouseEvent
    from shimux.tmux_formats import FormatContext, Value

_DEFAULT_CELL = (16, 32)


def _flags(client: Client) -> str:
    flags = client.flags
    named = {
        "attached": client.session is not None,
        "focused": client.focused,
        "control-mode": client.control,
        **{name: name in flags for name in ("ignore-size", "no-detach-on-destroy", "no-output", "wait-exit")},
        f"pause-after={client.pause_after}": client.pause_after is not None,
        **{name: name in flags for name in ("read-only", "active-pane")},
        "suspended": client.away,
        "UTF-8": True,
    }
    return ",".join(name for name, is_set in named.items() if is_set)


def _terminal(client: Client) -> TerminalClient | None:
    return client if isinstance(client, TerminalClient) else None


_OF_CLIENT: dict[str, Callable[[Client], Value]] = {
    "client_activity": lambda client: int(client.activity_at),
    "client_cell_height": lambda client: None if client.control else client.cell_size[1],
    "client_cell_width": lambda client: None if client.control else client.cell_size[0],
    "client_control_mode": lambda client: client.control,
    "client_created": lambda client: int(client.created_at),
    "client_discarded": lambda client: 0,
    "client_flags": _flags,
    "client_height": lambda client: None if client.control else client.rows,
    "client_key_table": lambda client: client.key_table,
    "client_last_session": lambda client: last.name if (last := client.last_session) and last.alive else None,
    "client_name": lambda client: client.name,
    "client_pid": lambda client: client.pid,
    "client_prefix": lambda client: client.key_table != client.keyboard.default_table,
    "client_readonly": lambda client: client.read_only,
    "client_session": lambda client: client.session.name if client.session else None,
    "client_termfeatures": lambda client: terminal.features.listed if (terminal := _terminal(client)) else "",
    "client_termname": lambda client: client.connection.hello.getenv("TERM") or "unknown",
    "client_termtype": lambda client: terminal.features.make if (terminal := _terminal(client)) else "",
    "client_theme": lambda client: client.theme or None,
    "client_tty": lambda client: client.tty,
    "client_uid": lambda client: os.getuid(),
    "client_user": lambda client: account_field("pw_name"),
    "client_utf8": lambda client: True,
    "client_width": lambda client: client.cols,
    "client_written": lambda client: client.written,
    "window_bigger": lambda client: client.viewport.cropped,
    "window_offset_x": lambda client: view.x if (view := client.viewport).cropped else None,
    "window_offset_y": lambda client: view.y if (view := client.viewport).cropped else None,
}


def _coordinate(event: MouseEvent, axis: int) -> int | None:
    if event.status_line is not None:
        return (event.report.x, event.status_line)[axis]
    cell = event.in_pane(event.target.pane) if event.target else None
    return cell[axis] if cell else None


def _text_under(event: MouseEvent, kind: str) -> str | None:
    if event.target is None or event.status_line is not None or not (cell := event.in_pane(event.target.pane)):
        return None
    x, y = cell
    if mode := mode_of(event.target.pane):
        return mode.text_at(kind, x, y)
    rows = event.target.pane.terminal.screen.styled_rows()
    if kind == "line":
        return rows[y].text.rstrip(" ")
    if kind == "hyperlink":
        return next((run.style.link for run in cut(rows[y].runs, x, x + 1)), None)
    return _word_at(rows, x, y, event.client.options.text("word-separators"))


def _word_at(rows: list[Row], x: int, y: int, separators: str) -> str | None:
    """It goes on across wrapped rows."""
    if x >= width_of(rows[y].runs):
        return None
    first = last = y
    while first and rows[first - 1].wrapped:
        first -= 1
    while rows[last].wrapped and last + 1 < len(rows):
        last += 1
    at = sum(len(row.text) for row in rows[first:y]) + len(Row(cut(rows[y].runs, 0, x)).text)
    words = re.finditer(f"[^ {re.escape(separators)}]+", "".join(row.text for row in rows[first : last + 1]))
    return next((word[0] for word in words if word.start() <= at < word.end()), None)


_OF_MOUSE: dict[str, Callable[[MouseEvent], Value]] = {
    "mouse_hyperlink": lambda event: _text_under(event, "hyperlink"),
    "mouse_line": lambda event: _text_under(event, "line"),
    "mouse_pane": lambda event: f"%{event.target.pane.id}" if event.target else None,
    "mouse_status_line": lambda event: event.status_line,
    "mouse_status_range": lambda event: event.status_range,
    "mouse_word": lambda event: _text_under(event, "word"),
    "mouse_x": lambda event: _coordinate(event, 0),
    "mouse_y": lambda event: _coordinate(event, 1),
}


def _of_client(get: Callable[[Client], Value]) -> Callable[[FormatContext], Value]:
    return lambda context: get(context.client) if context.client else None


def _of_mouse(get: Callable[[MouseEvent], Value]) -> Callable[[FormatContext], Value]:
    return lambda context: get(context.mouse) if context.mouse else None


def _cell_size(context: FormatContext, axis: int) -> int | None:
    if context.window is None:
        return None
    sessions = context.window.sessions
    sizes = [client.cell_size[axis] for client in context.server.clients if client.session in sessions]
    return max(sizes, default=0) or _DEFAULT_CELL[axis]


VARIABLES: dict[str, Callable[[FormatContext], Value]] = {
    **{name: _of_client(get) for name, get in _OF_CLIENT.items()},
    **{name: _of_mouse(get) for name, get in _OF_MOUSE.items()},
    "window_cell_width": lambda context: _cell_size(context, 0),
    "window_cell_height": lambda context: _cell_size(context, 1),
}
