"""The hooks of events that wait for their turn.

Each is stored in the same commit as the change that caused it, so the next server runs what this one did not begin.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from shimux.state.policy import policy_of
from shimux.tmux_engine.payloads import Subjects
from shimux.tmux_lang.options.table import OPTIONS
from shimux_core.base.records import NamedTuple

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState


class Firing:
    """One event's hook."""

    def __init__(self, name: str, subjects: Subjects | None, variables: dict[str, str], scope: str | None) -> None:
        self.name, self.variables = name, variables
        self.subjects = subjects
        """None if they went before this server came."""
        self.scope = scope
        """For a monitor, the key of the only options in which its hook is looked for."""
        subject = subjects.session or subjects.window if subjects and not subjects.client else None
        self.inherited = subject is None or policy_of(subject).global_hooks or name not in OPTIONS
        """Whether a global hook applies."""
        self.key: str | None = None
        """Set once it is stored."""


class _Stored(NamedTuple):
    name: str
    ids: list[int | None]
    """Of the session, window and pane."""
    variables: dict[str, str]
    scope: str | None
    inherited: bool


class DueHooks:
    """The firings in order, beginning with those that the last server left."""

    def __init__(self, server: ServerState) -> None:
        self._world = server.world
        self._stored = server.store.table("tmux-hooks-due", _Stored)
        self._firings = deque[Firing]()
        for key, one in self._stored.items():
            self.add(firing := Firing(one.name, self._subjects(one.ids), one.variables, one.scope))
            firing.inherited, firing.key = one.inherited, key

    def __iter__(self) -> Iterator[Firing]:
        return iter(self._firings)

    def __len__(self) -> int:
        return len(self._firings)

    def add(self, firing: Firing) -> None:
        self._firings.append(firing)

    def store(self, firing: Firing) -> None:
        if firing.key is None and firing.subjects is not None:
            session, window, pane, client = firing.subjects
            ids = [one.id if one else None for one in (session or (client.session if client else None), window, pane)]
            firing.key = os.urandom(8).hex()
            self._stored[firing.key] = _Stored(firing.name, ids, firing.variables, firing.scope, firing.inherited)

    def take(self) -> Firing:
        firing = self._firings.popleft()
        if firing.key:
            del self._stored[firing.key]
        return firing

    def _subjects(self, ids: list[int | None]) -> Subjects | None:
        session, window, pane = ids
        try:
            return Subjects(
                None if session is None else self._world.sessions[session],
                None if window is None else self._world.windows[window],
                None if pane is None else self._world.panes[pane],
            )
        except KeyError:
            return None
