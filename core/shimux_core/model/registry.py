"""The entities by id and name, the global scopes, and the announcement of changes."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from shimux_core.base.broadcast import Broadcast
from shimux_core.base.store import Store
from shimux_core.model.entities import Counters, Globals, Group, Link, Pane, Session, Window
from shimux_core.model.environment import Environment
from shimux_core.model.events import Detail, Event, EventName, OptionChange
from shimux_core.model.options import Options, OptionValue
from shimux_core.model.targets import Target

OptionDefaults = Mapping[str, Mapping[str, OptionValue]]
"""Under "server", "session" and "window"; pane options count as window options."""


class Registry:
    """The part of `World` that only keeps track of things."""

    def __init__(self, store: Store, option_defaults: OptionDefaults) -> None:
        self.store = store
        self.events: Broadcast[Event] = Broadcast()
        self.option_changed: Broadcast[OptionChange] = Broadcast()
        self.sessions: dict[int, Session] = {}
        """By id, oldest first; ended native sessions too."""
        self.windows: dict[int, Window] = {}
        self.panes: dict[int, Pane] = {}
        self._by_name: dict[str, Session] = {}
        self._by_use: dict[Session, None] = {}
        self.focus_checks: Broadcast[tuple[Pane, bool]] = Broadcast()
        self._held: list[Event] | None = None

        store.load(Globals, Counters, Group, Session, Link, Window, Pane)
        self.globals = (store.all(Globals) or [store.add(Globals())])[0]
        self.counters = (store.all(Counters) or [store.add(Counters())])[0]
        self.groups = {group.name: group for group in store.all(Group)}
        self.server_options = self._scope(None, self.globals.server_options, option_defaults["server"])
        self.session_options = self._scope(None, self.globals.session_options, option_defaults["session"])
        self.window_options = self._scope(None, self.globals.window_options, option_defaults["window"])
        self.environment = Environment(self.globals.variables, self.globals.touch)

    def session_named(self, name: str) -> Session | None:
        """Exactly; ended native sessions too."""
        return self._by_name.get(name)

    def session_with_uid(self, uid: str | None) -> Session | None:
        """Exactly; ended native sessions too."""
        return next((session for session in self.sessions.values() if session.uid == uid), None)

    def visible_sessions(self) -> list[Session]:
        """What the name `tmux` sees, in its order: by name."""
        sessions = (session for session in self.sessions.values() if not session.ended)
        return sorted(sessions, key=lambda session: session.name.encode(errors="surrogateescape"))

    def sessions_by_use(self) -> Iterator[Session]:
        """What the name `tmux` sees, the most recently used first."""
        return (session for session in reversed(self._by_use) if not session.ended)

    def note_use(self, session: Session) -> None:
        """Sets its `activity_at`, to the second if that keeps the order: storing it would slow each keystroke."""
        now = time.time()
        if int(now) == int(session.activity_at) and next(reversed(self._by_use), None) is session:
            return
        session.activity_at = now
        if session.alive:
            del self._by_use[session]
            self._by_use[session] = None

    @property
    def marked(self) -> Target | None:
        link, pane = self.globals.marked_link, self.globals.marked_pane
        if link and pane and Target(link, pane).valid and self.globals.marked_session in (None, link.session.id):
            return Target(link, pane)
        return None

    def move_mark(self, source: Link, link: Link) -> None:
        """A mark made through `source` follows its window to `link`."""
        if self.globals.marked_link is source:
            self.globals.marked_link = link
            if self.globals.marked_session is None:
                self.globals.marked_session = source.session.id

    def mark(self, target: Target | None) -> None:
        old = self.marked
        self.globals.marked_link, self.globals.marked_pane = target or (None, None)
        self.globals.marked_session = None
        for changed in filter(None, (old, target)):
            self.emit(EventName.PANE_MARKED, window=changed.window, pane=changed.pane)
        if about := target or old:
            panes = {"old_pane": old.pane if old else None, "new_pane": target.pane if target else None}
            self.emit(EventName.MARKED_PANE_CHANGED, None, about.window, about.pane, marked=bool(target), **panes)

    def unmark(self, pane: Pane) -> None:
        if self.globals.marked_pane is pane:
            self.globals.marked_link = self.globals.marked_pane = None

    def next_number(self, counter: str) -> int:
        number: int = getattr(self.counters, counter)
        setattr(self.counters, counter, number + 1)
        return number

    def emit(
        self,
        name: EventName,
        session: Session | None = None,
        window: Window | None = None,
        pane: Pane | None = None,
        **details: Detail,
    ) -> None:
        event = Event(name, session, window, pane, details=details)
        if self._held is None:
            self.events.emit(event)
        else:
            self._held.append(event)

    def check_focus(self, *panes: Pane, always: bool = False) -> None:
        """Says that these panes may have gained or lost the focus. `always` overrides `focus-events`, as tmux does."""
        for pane in panes:
            self.focus_checks.emit((pane, always))

    @contextmanager
    def holding_events(self) -> Iterator[None]:
        """Keeps events back during a change whose middle observers must not see."""
        if self._held is not None:
            yield
            return
        held: list[Event] = []
        self._held = held
        try:
            yield
        finally:
            self._held = None
            for event in sorted(held, key=_ends_with_its_window):
                self.events.emit(event)

    def _open_scopes(self, session: Session) -> None:
        session.options = self._scope(session, session.option_values, self.session_options)
        session.environment = Environment(session.variables, session.touch)

    def _register_session(self, session: Session) -> None:
        self.sessions[session.id] = self._by_name[session.name] = session
        self._by_use[session] = None

    def _register_window(self, window: Window) -> None:
        self.windows[window.id] = window
        window.options = self._scope(window, window.option_values, self.window_options)
        for pane in window.panes:
            pane.enter(window)

    def _register_pane(self, pane: Pane) -> None:
        self.panes[pane.id] = pane
        pane.options = self._scope(pane, pane.option_values, self.window_options)

    def _scope(
        self,
        owner: Session | Window | Pane | None,
        values: dict[str, OptionValue],
        parent: Options | Mapping[str, OptionValue],
    ) -> Options:
        return Options(values, parent, partial(self._option_was_set, owner))

    def _option_was_set(self, owner: Session | Window | Pane | None, name: str) -> None:
        (owner or self.globals).touch()
        self.option_changed.emit(OptionChange(name, owner))


def _ends_with_its_window(event: Event) -> bool:
    """As in tmux, the modes in closed windows are announced as ended after all else."""
    return event.name == EventName.PANE_MODE_CHANGED and event.window is not None and not event.window.alive
