"""Reads notifications and bells from a journal.

A screen's events do not do for the log: it passes on only a few notifications of each piece of output, and none of
those that a killed server had taken in but not yet stored.
"""

import re
from collections import deque

from shimux_core.screen.protocol import Notification
from shimux_core.screen.requests import Requests
from shimux_core.screen.state import State
from shimux_core.terminal.journal import Journal

_TAIL_BYTES = 1 << 18
"""More than a screen takes in at once. What came before that has been logged."""
_LEAD_BYTES = 1 << 13
"""Read before the part of interest, which may begin inside a sequence."""
_STRING = rb"\x1b\][^\a\x1b]*+(?:\a|\x1b\\)?|\x1b[P_^Xk](?:[^\x1b]++|\x1b\x1b)*+"
_BELL_OR_STRING = re.compile(rb"\a|" + _STRING)
_NOTIFICATION = re.compile(
    rb"\x1b\](?<!\x1b\x1b\])((?:9;(?!\d*+[;\a\x1b])|777;notify;)[^\a\x1b\x18\x1a]*+)(?:\a|\x1b\\)"
)


def notifications_after(journal: Journal, offset: int, most: int) -> list[Notification]:
    """The last so many."""
    data, skipped = _tail(journal, offset)
    start = len(data)
    while len(latest := deque(_NOTIFICATION.finditer(data, start), most)) < most and start:
        start = max(start - 8 * (len(data) - start + most), 0)  # Of a flood, only the end is searched.
    requests = Requests(State())
    for found in latest:
        if found.end() > skipped:
            requests.string("]", found[1], b"")
    return [event for event in requests.events if isinstance(event, Notification)]


def rang_after(journal: Journal, offset: int) -> bool:
    data, skipped = _tail(journal, offset)
    if data.find(b"\a", skipped) < 0:
        return False
    return any(found[0] == b"\a" and found.end() > skipped for found in _BELL_OR_STRING.finditer(data))


def _tail(journal: Journal, offset: int) -> tuple[bytes, int]:
    """The end of the journal, and how much of that is only the lead."""
    offset = max(offset, journal.start, journal.end - _TAIL_BYTES)
    start = max(journal.start, offset - _LEAD_BYTES)
    return (journal.read(start, journal.end - start), offset - start) if offset < journal.end else (b"", 0)
