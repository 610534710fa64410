"""What waits to be written to a control client, in order.

A pane's output waits as a range of its journal, not as bytes, so a slow client costs no memory and never holds up the
program. When the journal has moved past a range, the pane is paused if the client asked for that, and otherwise the
client is dropped: it never gets output with a hole in it.
"""

from __future__ import annotations

import re
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from shimux.state.client import Client
from shimux.state.server_state import ServerState
from shimux_core.model import Pane

MAX_WAITING_BYTES = 32 << 20
"""Replies and notifications that a client has not taken."""

_IN_FLIGHT_BYTES = 64 << 10
_LINE_BYTES = 16 << 10
"""Of a pane's output in one line, before escaping."""


def escape(data: bytes) -> bytes:
    """Control characters and backslashes in octal. The common ones are done first because `replace` is faster."""
    data = data.replace(b"\\", b"\\134").replace(b"\r", b"\\015").replace(b"\n", b"\\012").replace(b"\x1b", b"\\033")
    return re.sub(rb"[\0-\x1f]", lambda match: b"\\%03o" % match[0][0], data)


@dataclass(eq=False)
class _Range:
    pane: Pane
    start: int
    end: int
    since: float


class OutputQueue:
    """The replies, notifications and pane output that wait to be written to one control client."""

    def __init__(self, server: ServerState, client: Client, too_far_behind: Callable[[], None]) -> None:
        self._server, self._client, self._connection = server, client, client.connection
        self._too_far_behind = too_far_behind
        self._waiting: deque[bytes | _Range] = deque()
        self._waiting_bytes = 0
        self._growing: dict[Pane, _Range] = {}
        """The ranges that no line comes after. Those may grow, and take turns."""
        self._draining = False
        self.paused: set[Pane] = set()

    @property
    def backlog(self) -> int:
        return self._waiting_bytes

    def send(self, data: bytes) -> None:
        """Whole lines."""
        if self._waiting_bytes > MAX_WAITING_BYTES:
            self._give_up()
            return
        self._waiting.append(data)
        self._waiting_bytes += len(data)
        self._growing.clear()
        self._pump()

    def send_output(self, pane: Pane, start: int, end: int) -> None:
        if pane in self.paused or start >= end:
            return
        if (known := self._growing.get(pane)) and known.end == start:
            known.end = end
        else:
            self._growing[pane] = known = _Range(pane, start, end, time.monotonic())
            self._waiting.append(known)
        if self._still_wanted(known):
            self._pump()

    def forget(self, pane: Pane | None = None) -> None:
        """Drops the waiting output of that pane, or of all."""
        for item in self._waiting:
            if isinstance(item, _Range) and pane in (None, item.pane):
                item.start = item.end
                self._growing.pop(item.pane, None)

    def discard(self) -> None:
        """Drops everything that waits."""
        self._waiting.clear()
        self._growing.clear()
        self._waiting_bytes = 0

    def rescue(self, pane: Pane) -> None:
        """Reads what waits of a pane whose journal is about to go."""
        self.paused.discard(pane)
        for item in [item for item in self._waiting if isinstance(item, _Range) and item.pane is pane]:
            lines = []
            while item.start < item.end and self._still_wanted(item):
                lines.append(self._take_line(item))
            if lines:
                self._waiting[self._waiting.index(item)] = data = b"".join(lines)
                self._waiting_bytes += len(data)
        self._growing.clear()

    async def flush(self) -> None:
        """Returns when all has been written, or the client has gone."""
        while self._waiting and not self._connection.closed:
            await self._connection.drain()
            self._pump()

    def _pump(self) -> None:
        while self._waiting and self._connection.buffered < _IN_FLIGHT_BYTES:
            item = self._waiting.popleft()
            if isinstance(item, bytes):
                self._waiting_bytes -= len(item)
                self._write(item)
            elif item.start < item.end and self._still_wanted(item):
                self._write(self._take_line(item))
                growing = self._growing.get(item.pane) is item
                if item.start < item.end:
                    (self._waiting.append if growing else self._waiting.appendleft)(item)
                elif growing:
                    del self._growing[item.pane]
        if self._waiting and not self._draining:
            self._draining = True
            self._server.spawn(self._drain())

    async def _drain(self) -> None:
        try:
            await self.flush()
        finally:
            self._draining = False

    def _write(self, data: bytes) -> None:
        self._client.written += len(data)
        self._connection.out(data)

    def _take_line(self, item: _Range) -> bytes:
        journal = item.pane.terminal.journal
        data = journal.read(item.start, min(item.end - item.start, _LINE_BYTES))
        item.start += len(data)
        if self._client.pause_after is None:
            return b"%%output %%%d %b\n" % (item.pane.id, escape(data))
        age = int((time.monotonic() - item.since) * 1000)
        return b"%%extended-output %%%d %d : %b\n" % (item.pane.id, age, escape(data))

    def _still_wanted(self, item: _Range) -> bool:
        """If not, the pane has now been paused or the client dropped."""
        patience = self._client.pause_after
        lost = item.start < item.pane.terminal.journal.start
        if patience is not None and (lost or (self._waiting and time.monotonic() - item.since > max(patience, 0.1))):
            self.forget(item.pane)
            self.paused.add(item.pane)
            self.send(b"%%pause %%%d\n" % item.pane.id)
        elif lost:
            self._give_up()
        else:
            return True
        item.start = item.end
        return False

    def _give_up(self) -> None:
        self.discard()
        self._too_far_behind()
