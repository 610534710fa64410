"""Screen events that change stored state, kept with the keeper until that change is stored.

A replay announces nothing, so a title or a bell that came just before a crash would otherwise be lost.
"""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

from shimux_core.screen.protocol import Bell, Clipboard, Event, Notification, Title, WindowName

_KINDS = {"bell": Bell, "title": Title, "window-name": WindowName, "notification": Notification, "clipboard": Clipboard}
"""Running keepers hold these names and the events' fields."""
_NAMES: dict[type, str] = {kind: name for name, kind in _KINDS.items()}
_MOST = 64
"""For one terminal in one turn of the loop. Of a flood, the latest are kept."""


class NotedEvents:
    """One terminal's. Each is noted as the offset after its chunk, the name of its kind, and its fields."""

    def __init__(self, note: Callable[[str, object], None]) -> None:
        self._note = note
        self._unstored: list[tuple[Any, ...]] = []

    def add(self, offset: int, events: list[Event]) -> None:
        """Call it before they are announced."""
        if noted := [(offset, _NAMES[type(event)], *event) for event in events if is_noted(event)]:
            self._unstored = (self._unstored + noted)[-_MOST:]
            self._note("events", self._unstored)

    def announced(self, offset: int) -> None:
        """Their effects have scheduled a commit, after which they need not be noted again."""
        if self._unstored:
            asyncio.get_running_loop().call_soon(self._forget, offset)

    def _forget(self, offset: int) -> None:
        had_clipboard = any(noted[1] == "clipboard" for noted in self._unstored)
        self._unstored = [noted for noted in self._unstored if noted[0] > offset]
        if had_clipboard:  # It may be large or secret. Other stale notes do no harm.
            self._note("events", self._unstored)


def is_noted(event: Event) -> bool:
    return type(event) in _NAMES


def noted_after(offset: int, notes: Mapping[str, Any]) -> list[Event]:
    """The events that an earlier server left in a terminal's notes."""
    return [_KINDS[name](*fields) for at, name, *fields in notes.get("events", []) if at > offset and name in _KINDS]
