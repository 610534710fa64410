"""The stored, numbered events."""

import time

from shimux_core.base import codec
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.store import Store

EVENTS_KEPT = 5000
TEXT_KEPT = 500


class EventLog:
    """The latest events as JSON, each under its cursor. An event is stored in the same commit as its cause.

    Cursors count up by one from the log's time of creation in milliseconds, so that a cursor kept from a server that
    has since stopped lies before all the events of this one.
    """

    def __init__(self, store: Store) -> None:
        self.added: Broadcast[None] = Broadcast()
        self._events = store.table("events", str)
        self.origin = store.table("event-origin", int).setdefault("cursor", int(time.time() * 1000))
        """The cursor before the first event that there ever was."""
        self.last = max(map(int, self._events), default=self.origin)

    @property
    def start(self) -> int:
        """The cursor before the oldest event that is kept."""
        return max(self.origin, self.last - EVENTS_KEPT)

    def add(self, event: str, target: str, at: float, **details: object) -> None:
        self.last += 1
        short = {name: value[:TEXT_KEPT] if isinstance(value, str) else value for name, value in details.items()}
        head = {"event": event, "target": target, "time": round(at, 3), "cursor": self.last}
        self._events[str(self.last)] = codec.dumps(head | short)
        self._events.pop(str(self.last - EVENTS_KEPT), None)
        self.added.emit(None)

    def after(self, cursor: int) -> list[str]:
        return [self._events[str(number)] for number in range(max(cursor, self.start) + 1, self.last + 1)]
