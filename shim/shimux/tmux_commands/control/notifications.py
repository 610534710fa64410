"""Events in control mode's words."""

from __future__ import annotations

from shimux.state.client import Client
from shimux_core.model import Event, Session, Target, Window

_LAYOUT = "%layout-change #{window_id} #{window_layout} #{window_visible_layout} #{window_raw_flags}"


def notification(event: Event, client: Client, attached: Session | None) -> str | None:
    """The line for a client attached to that session, if the event has one.

    As in tmux, it describes the state when it is sent, after the commands that caused it.
    """
    name, session, window, pane, other = event
    if name in ("session-created", "session-closed"):
        return "%sessions-changed"
    if name == "session-renamed" and session:
        return f"%session-renamed ${session.id} {session.name}"
    if name == "session-window-changed" and session and session.alive:
        return f"%session-window-changed ${session.id} @{session.current.window.id}"
    if name == "pane-mode-changed" and pane:
        return f"%pane-mode-changed %{pane.id}"
    if name == "window-pane-changed" and window and window.alive:
        return f"%window-pane-changed @{window.id} %{window.active.id}"
    if isinstance(other, Client):
        return _about_client(name, other, client)
    return _about_window(name, window, client, attached) if window and attached else None


def _about_client(name: str, other: Client, client: Client) -> str | None:
    if name == "client-detached" and other is not client:
        return f"%client-detached {other.name}"
    if name == "client-session-changed" and (session := other.session):
        start = "%session-changed" if other is client else f"%client-session-changed {other.name}"
        return f"{start} ${session.id} {session.name}"
    return None


def _about_window(name: str, window: Window, client: Client, attached: Session) -> str | None:
    link = attached.link_to(window) if window.alive and attached.alive else None
    start = "%window" if link else "%unlinked-window"
    if name == "window-linked":
        return f"{start}-add @{window.id}"
    if name == "window-unlinked":
        return f"{start}-close @{window.id}"
    if name == "window-renamed":
        return f"{start}-renamed @{window.id} {window.name}"
    if name == "window-layout-changed" and link:
        return client.server.tmux.expand(_LAYOUT, Target.of_link(link), client)
    return None
