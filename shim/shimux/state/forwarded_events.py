"""What programs send that is meant for the person's terminal: bells, the clipboard, notifications, passthrough."""

from __future__ import annotations

import asyncio
import base64
from collections.abc import Sequence
from typing import TYPE_CHECKING

from shimux_core.base import limits
from shimux_core.model import EventName, Pane, Window
from shimux_core.screen import protocol

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.server_state import ServerState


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
        _request_clipboard(server, pane, event.terminator)
    elif isinstance(event, protocol.Passthrough):
        allowed = pane.options.text("allow-passthrough")
        for client in _clients_of(server, pane):
            if allowed == "all" or (allowed == "on" and _shows(client, pane)):
                client.pass_through(event.data)
    elif isinstance(event, protocol.Notification):
        for client in _clients_of(server, pane):
            if client.policy.forwards_to_terminal:
                client.notify_desktop(event.title, event.body)


class ClipboardAnswers:
    """Answers a program with the top buffer, if `set-clipboard` is on and `get-clipboard` is `buffer`."""

    def __init__(self, server: ServerState) -> None:
        self._server = server
        self._bytes_this_turn = 0

    def __call__(self, query: protocol.ClipboardQuery, just_copied: bytes | None) -> bytes:
        # A flood of queries must not fill the memory with copies of a large buffer.
        if _clipboard_source(self._server) != "buffer" or self._bytes_this_turn > limits.MIB:
            return b""
        if not self._bytes_this_turn:
            asyncio.get_running_loop().call_soon(self._next_turn)
        top = self._server.buffers.top()
        answer = clipboard_report(just_copied or (top.data if top else b""), query.terminator)
        self._bytes_this_turn += len(answer)
        return answer

    def _next_turn(self) -> None:
        self._bytes_this_turn = 0


def _clipboard_source(server: ServerState) -> str:
    options = server.world.server_options
    return options.text("get-clipboard") if options.text("set-clipboard") == "on" else "off"


def _request_clipboard(server: ServerState, pane: Pane, terminator: bytes) -> None:
    source = _clipboard_source(server)
    clients = [client for client in _clients_of(server, pane) if not client.control]
    if clients and source in ("request", "both"):
        max(clients, key=lambda client: client.activity_at).request_clipboard(pane, terminator)


def clipboard_report(data: bytes, terminator: bytes) -> bytes:
    return b"\x1b]52;;" + base64.b64encode(data) + terminator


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
