"""Events in control mode's words."""

from __future__ import annotations

from shimux.state.client import Client
from shimux_core.model import Event, EventName, Session, Target, Window

_LAYOUT = "%layout-change #{window_id} #{window_layout} #{window_visible_layout} #{window_raw_flags}"


def notification(event: Event, client: Client, attached: Session | None) -> str | None:
    """The line for a client attached to that session, if the event has one.

    As in tmux, it describes the state when it is sent, after the commands that caused it.
    """
    name, session, window, pane, other, _ = event
    if name in (EventName.SESSION_CREATED, EventName.SESSION_CLOSED):
        return "%sessions-changed"
    if name == EventName.SESSION_RENAMED and session:
        return f"%session-renamed ${session.id} {session.name}"
    if name == EventName.SESSION_WINDOW_CHANGED and session and session.alive:
        return f"%session-window-changed ${session.id} @{session.current.window.id}"
    if name == EventName.PANE_MODE_CHANGED and pane:
        return f"%pane-mode-changed %{pane.id}"
    if name == EventName.WINDOW_PANE_CHANGED and window and window.panes:
        return f"%window-pane-changed @{window.id} %{window.active.id}"
    if isinstance(other, Client):
        return _about_client(name, other, client)
    return _about_window(name, window, client, attached) if window and attached else None


def _about_client(name: EventName, other: Client, client: Client) -> str | None:
    if name == EventName.CLIENT_DETACHED and other is not client:
        return f"%client-detached {other.name}"
    if name == EventName.CLIENT_SESSION_CHANGED and (session := other.session):
        start = "%session-changed" if other is client else f"%client-session-changed {other.name}"
        return f"{start} ${session.id} {session.name}"
    return None


def _about_window(name: EventName, window: Window, client: Client, attached: Session) -> str | None:
    links = attached.links if window.alive and attached.alive else []
    link = next((link for link in links if link.window is window), None)
    start = "%window" if link else "%unlinked-window"
    if name == EventName.WINDOW_LINKED:
        return f"{start}-add @{window.id}"
    if name == EventName.WINDOW_UNLINKED:
        return f"{start}-close @{window.id}"
    if name == EventName.WINDOW_RENAMED:
        return f"{start}-renamed @{window.id} {window.name}"
    if name == EventName.WINDOW_LAYOUT_CHANGED and link:
        return client.expand(_LAYOUT, Target.of_link(link))
    return None
