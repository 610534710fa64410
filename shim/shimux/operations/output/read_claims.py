"""The page that a call has taken from a shared reader, stored in the same commit as the reader's new place.

After a crash the caller knows what it got, and the store what it took. A page that was taken and not got is owed to
that caller, wherever the reader stands by then; in any other case the caller goes on from the reader's place.
"""

from shimux_core.activity import Activity, positions
from shimux_core.base.records import NamedTuple
from shimux_core.base.store import Store

_MOST = 1000
"""No server can tell that a caller has got its last page, so the oldest claims make way."""


class Span(NamedTuple):
    """One pane's part of a page."""

    start: int
    taken_to: int
    end: int
    """How far the page might have gone. Reading from `start` to here gives the same page again."""


class Claim:
    """One call's, under a key that the caller would bring to the next server."""

    def __init__(self, store: Store, key: str) -> None:
        self._claims, self._key = store.table("read-claims", list[Span]), key

    @property
    def spans(self) -> list[Span]:
        return self._claims.get(self._key, [])

    def owed(self, cursors: list[int]) -> list[Span]:
        """Its spans, unless the caller has got them."""
        return self.spans if any(span.taken_to > at for span, at in zip(self.spans, cursors, strict=False)) else []

    def take(self, spans: list[Span]) -> None:
        if any(span.taken_to > span.start for span in spans):
            self.drop()
            self._claims[self._key] = spans
            if len(self._claims) > _MOST:
                del self._claims[next(iter(self._claims))]

    def give_back(self, reader: str | None, activities: list[Activity]) -> None:
        """For a caller that died before it had printed the page. It is too late where another call has read on."""
        for activity, span in zip(activities, self.spans, strict=False):
            if reader and activity.positions.get(reader) == span.taken_to:
                positions.remember(activity, reader, span.start)
        self.drop()

    def drop(self) -> None:
        self._claims.pop(self._key, None)
