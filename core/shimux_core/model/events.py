"""What the model tells its observers."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from shimux_core.model.entities import Pane, Session, Window


class Event(NamedTuple):
    """Emitted as a change is made, perhaps halfway through a larger one: queue any work that changes the model.

    Names that are also tmux's hooks, with the fields they carry:

        session-created, session-closed, session-renamed, session-window-changed      session
        window-linked, window-unlinked, alert-activity, alert-bell, alert-silence     session, window
        window-renamed, window-resized, window-layout-changed, window-pane-changed    window
        pane-died, pane-exited, pane-title-changed                                    window, pane

    Names of our own:

        pane-created, pane-respawned, pane-closed (before its terminal is released)   window, pane
        pane-resized (its terminal has the new size), pane-marked                     window, pane
        windows-reordered (indexes or alert flags changed)                            session
        window-closed                                                                 window

    Other parts emit the remaining hooks (pane-mode-changed, client-attached...) on the same broadcast.
    A session, window or pane that has just gone has `alive` false and is otherwise readable.
    """

    name: str
    session: Session | None = None
    window: Window | None = None
    pane: Pane | None = None
    client: object | None = None


class OptionChange(NamedTuple):
    name: str
    owner: Session | Window | Pane | None
    """None for the server's and the global options."""
