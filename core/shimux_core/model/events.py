"""What the model tells its observers."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Union

from shimux_core.base.records import NamedTuple

if TYPE_CHECKING:
    from shimux_core.model.entities import Pane, Session, Window


class EventName(StrEnum):
    """The first word says what the event carries: a `pane` event also has the window, and an `alert`, `window-linked`
    and `window-unlinked` have the session and the window."""

    # These are also the names of tmux's hooks.
    ALERT_ACTIVITY = "alert-activity"
    ALERT_BELL = "alert-bell"
    ALERT_SILENCE = "alert-silence"
    CLIENT_ACTIVE = "client-active"
    CLIENT_ATTACHED = "client-attached"
    CLIENT_CLOSED = "client-closed"
    CLIENT_CREATED = "client-created"
    CLIENT_DARK_THEME = "client-dark-theme"
    CLIENT_DETACHED = "client-detached"
    CLIENT_FOCUS_IN = "client-focus-in"
    CLIENT_FOCUS_OUT = "client-focus-out"
    CLIENT_LIGHT_THEME = "client-light-theme"
    CLIENT_RESIZED = "client-resized"
    CLIENT_SESSION_CHANGED = "client-session-changed"
    MARKED_PANE_CHANGED = "marked-pane-changed"
    PANE_CREATED = "pane-created"
    PANE_DIED = "pane-died"
    PANE_EXITED = "pane-exited"
    PANE_FOCUS_IN = "pane-focus-in"
    PANE_FOCUS_OUT = "pane-focus-out"
    PANE_MODE_CHANGED = "pane-mode-changed"
    PANE_MODE_ENTERED = "pane-mode-entered"
    PANE_MODE_EXITED = "pane-mode-exited"
    PANE_MOVED = "pane-moved"
    PANE_PROMPT_CLOSED = "pane-prompt-closed"
    PANE_PROMPT_OPENED = "pane-prompt-opened"
    PANE_RESIZED = "pane-resized"
    """Its terminal has the new size."""
    PANE_SET_CLIPBOARD = "pane-set-clipboard"
    PANE_TITLE_CHANGED = "pane-title-changed"
    SESSION_ADDED_TO_GROUP = "session-added-to-group"
    SESSION_CLOSED = "session-closed"
    SESSION_CREATED = "session-created"
    SESSION_REMOVED_FROM_GROUP = "session-removed-from-group"
    SESSION_RENAMED = "session-renamed"
    SESSION_WINDOW_CHANGED = "session-window-changed"
    WINDOW_CLOSED = "window-closed"
    WINDOW_CREATED = "window-created"
    WINDOW_LAYOUT_CHANGED = "window-layout-changed"
    WINDOW_LINKED = "window-linked"
    WINDOW_PANE_CHANGED = "window-pane-changed"
    WINDOW_RENAMED = "window-renamed"
    WINDOW_RESIZED = "window-resized"
    WINDOW_UNLINKED = "window-unlinked"
    WINDOW_UNZOOMED = "window-unzoomed"
    WINDOW_ZOOMED = "window-zoomed"

    # Our own.
    PANE_RESPAWNED = "pane-respawned"
    PANE_CLOSED = "pane-closed"
    """Its terminal has not been released yet."""
    PANE_MARKED = "pane-marked"
    WINDOWS_REORDERED = "windows-reordered"
    """Indexes or alert flags changed. It carries the session."""


Detail = Union[str, int, "Session", "Window", "Pane", None]


class Event(NamedTuple):
    """Emitted as a change is made, perhaps halfway through a larger one: queue any work that changes the model.

    A session, window or pane that has just gone has `alive` false and is otherwise readable.
    """

    name: EventName
    session: Session | None = None
    window: Window | None = None
    pane: Pane | None = None
    client: object | None = None
    details: Mapping[str, Detail] | None = None
    """What the subjects no longer tell, such as `old_name`. Hooks get each as `hook_NAME`."""


class OptionChange(NamedTuple):
    """An option was set or unset."""

    name: str
    owner: Session | Window | Pane | None
    """None for the server's and the global options."""
