"""Reads notifications and bells from a journal.

A screen's events do not do for the log: it passes on only a few notifications of each piece of output, and none of
those that a killed server had taken in but not yet stored.
"""

import re
from collections import deque

from shimux_core.screen import make_screen
from shimux_core.screen.protocol import Notification
from shimux_core.terminal.journal import Journal

_TAIL_BYTES = 1 << 18
"""More than a screen takes in at once. What came before that has been logged."""
_LEAD_BYTES = 1 << 13
"""Read before the part of interest, which may begin inside a sequence."""
_STRING = rb"\x1b\][^\a\x1b]*+(?:\a|\x1b\\)?|\x1b[P_^Xk](?:[^\x1b]++|\x1b\x1b)*+"
_BELL_OR_STRING = re.compile(rb"\a|" + _STRING)
_NOTIFICATION = re.compile(rb"\x1b\](?<!\x1b\x1b\])(?:9;(?!\d*+[;\a\x1b])|777;notify;)[^\a\x1b]*+(?:\a|\x1b\\)")


def notifications_after(journal: Journal, offset: int, most: int) -> list[Notification]:
    """The last so many."""
    data, skipped = _tail(journal, offset)
    sequences = [found[0] for found in deque(_NOTIFICATION.finditer(data), most) if found.end() > skipped]
    if not sequences:
        return []
    screen = make_screen(1, 1, 0)
    events = [event for sequence in sequences for event in screen.feed(sequence)]
    return [event for event in events if isinstance(event, Notification)]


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
