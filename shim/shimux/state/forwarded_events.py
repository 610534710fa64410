"""What programs send that is meant for the person's terminal: bells, the clipboard, notifications, passthrough."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from shimux_core.base.errors import ShimuxError
from shimux_core.model import EventName, Pane, Window
from shimux_core.screen import protocol

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.server_state import ServerState
    from shimux_core.terminal import Terminal


def alert(kind: str, window: Window, clients: Sequence[Client]) -> None:
    """`kind` is bell, activity or silence."""
    for client in clients:
        link = client.session.link_to(window) if client.session else None
        if client.control or link is None:
            continue
        visual = client.options.text(f"visual-{kind}") if client.policy.alert_options else "off"
        if visual != "on" and (kind == "bell" or client.policy.alert_options):
            client.bell()
        if visual != "off":
            where = "current window" if link is link.session.current_link else f"window {link.index}"
            client.show_message(f"{kind.capitalize()} in {where}")


def forward(server: ServerState, pane: Pane, event: protocol.Event) -> None:
    if isinstance(event, protocol.Clipboard):
        _set_clipboard(server, pane, event.data)
    elif isinstance(event, protocol.ClipboardQuery):
        answer_clipboard_query(server, pane.terminal, event)
    elif isinstance(event, protocol.Passthrough):
        allowed = pane.options.text("allow-passthrough")
        for client in _clients_of(server, pane):
            if allowed == "all" or (allowed == "on" and _shows(client, pane)):
                client.pass_through(event.data)
    elif isinstance(event, protocol.Notification):
        for client in _clients_of(server, pane):
            if client.policy.forwards_to_terminal:
                client.notify_desktop(event.title, event.body)


def answer_clipboard_query(server: ServerState, terminal: Terminal, query: protocol.ClipboardQuery) -> None:
    """With the top buffer, if `set-clipboard` is on. The person's own clipboard is never asked."""
    if server.world.server_options.text("set-clipboard") == "on":
        top = server.buffers.top()
        send_clipboard(terminal, top.data if top else b"", query.terminator)


def send_clipboard(terminal: Terminal, data: bytes, terminator: bytes = b"\x1b\\") -> None:
    # A program that asks without reading the answers gets no more than its input queue holds.
    with suppress(ShimuxError):
        terminal.write(b"\x1b]52;;" + base64.b64encode(data) + terminator)


def _set_clipboard(server: ServerState, pane: Pane, data: bytes) -> None:
    """A native client stands in for running the program in the terminal itself, which decides what it allows."""
    accepted = server.world.server_options.text("set-clipboard") == "on"
    for client in _clients_of(server, pane):
        if (accepted or (client.policy.forwards_to_terminal and not client.read_only)) and _shows(client, pane):
            client.set_clipboard(data)
    if accepted and data:
        server.buffers.add(data)
        server.world.emit(EventName.PANE_SET_CLIPBOARD, None, pane.window, pane)


def _clients_of(server: ServerState, pane: Pane) -> list[Client]:
    return [client for session in pane.window.sessions for client in server.clients.of(session)]


def _shows(client: Client, pane: Pane) -> bool:
    return client.target.window is pane.window and pane.visible
