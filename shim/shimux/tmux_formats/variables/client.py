"""The format variables that describe a client."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux.tmux_formats import Value
from shimux_core.base.accounts import account_field
from shimux_core.server.hello import Hello

if TYPE_CHECKING:
    from shimux.state.client import Client


def _flags(client: Client) -> str:
    flags = client.flags
    named = {
        "attached": client.session is not None,
        "focused": client.focused,
        "control-mode": client.control,
        **{name: name in flags for name in ("ignore-size", "no-detach-on-destroy", "no-output", "wait-exit")},
        f"pause-after={client.pause_after}": client.pause_after is not None,
        **{name: name in flags for name in ("new-layouts", "read-only", "active-pane")},
        "suspended": client.suspended,
        "UTF-8": client.utf8,
    }
    return ",".join(name for name, is_set in named.items() if is_set)


OF_SCRIPT: dict[str, Callable[[Hello], Value]] = {
    "client_control_mode": lambda _: False,
    "client_discarded": lambda _: 0,
    "client_flags": lambda _: "focused,UTF-8",
    "client_key_table": lambda _: "root",
    "client_name": lambda hello: f"client-{hello.pid}",
    "client_pid": lambda hello: hello.pid,
    "client_prefix": lambda _: False,
    "client_readonly": lambda _: False,
    "client_termname": lambda hello: hello.getenv("TERM") or "unknown",
    "client_uid": lambda _: os.getuid(),
    "client_user": lambda _: account_field("pw_name"),
    "client_utf8": lambda _: True,
    "client_width": lambda _: 80,
    "client_written": lambda _: 0,
}

OF_CLIENT: dict[str, Callable[[Client], Value]] = {
    "client_activity": lambda client: int(client.activity_at),
    "client_cell_height": lambda client: None if client.control else client.cell_size[1],
    "client_cell_width": lambda client: None if client.control else client.cell_size[0],
    "client_colours": lambda client: client.features.colors if client.features else None,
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
    "client_termfeatures": lambda client: client.features.listed if client.features else "",
    "client_termname": lambda client: client.connection.hello.getenv("TERM") or "unknown",
    "client_termtype": lambda client: client.features.make if client.features else "",
    "client_theme": lambda client: client.theme or None,
    "client_tty": lambda client: client.tty,
    "client_uid": lambda client: os.getuid(),
    "client_user": lambda client: account_field("pw_name"),
    "client_utf8": lambda client: client.utf8,
    "client_width": lambda client: client.cols,
    "client_written": lambda client: client.written,
    "window_bigger": lambda client: client.viewport.cropped,
    "window_offset_x": lambda client: view.x if (view := client.viewport).cropped else None,
    "window_offset_y": lambda client: view.y if (view := client.viewport).cropped else None,
}
