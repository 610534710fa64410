"""What waits to be written to a control client, in order.

A pane's output waits as a range of its journal, not as bytes, and holds its place there: a slow client costs no
memory, and in the end the program waits for it. Text stays in the store until the kernel has taken it. So a later
server can queue all of it again, and leave out what the client says that it has.
"""

from __future__ import annotations

import asyncio
import re
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from shimux.state.client import Client
from shimux.tmux_commands.control.stored import Remains, Stored, Unsent
from shimux_core.model import Pane
from shimux_core.terminal import JournalHold, Output

MAX_WAITING_BYTES = 32 << 20
"""Replies, notifications and closed panes' output that a client has not taken."""

_BATCH_BYTES = 64 << 10
_LINE_BYTES = 16 << 10
"""Of a pane's output in one line, before escaping."""
_UNSTORED_BYTES = 256 << 10
_LEAST_PATIENCE_SECONDS = 0.1


def escape(data: bytes) -> bytes:
    """Control characters and backslashes in octal. The common ones are done first because `replace` is faster."""
    data = data.replace(b"\\", b"\\134").replace(b"\r", b"\\015").replace(b"\n", b"\\012").replace(b"\x1b", b"\\033")
    return re.sub(rb"[\0-\x1f]", lambda match: b"\\%03o" % match[0][0], data)


@dataclass(eq=False)
class _Range:
    pane: int
    start: int
    end: int
    since: float = field(default_factory=time.monotonic)


@dataclass(eq=False)
class _Text:
    key: str
    start: int
    data: bytes


@dataclass(eq=False)
class _Owed:
    """The span of one pane's output that is queued, or on its way to the kernel."""

    start: int
    end: int
    hold: JournalHold | None = None


@dataclass
class Batch:
    """Lines for one write, and the positions that they reach: in `text`, and in each pane by its id."""

    data: bytearray = field(default_factory=bytearray)
    positions: dict[str, int] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)


class OutputQueue:
    """The replies, notifications and pane output that wait to be written to one control client."""

    def __init__(self, client: Client, stored: Stored, too_far_behind: Callable[[], None]) -> None:
        self._client, self._panes = client, client.world.panes
        self._stored, self._progress = stored, stored.progress
        self._too_far_behind = too_far_behind
        self._waiting: deque[_Text | _Range] = deque()
        self._growing: dict[int, _Range] = {}
        """The ranges that no text comes after. Those may grow, and take turns."""
        self._owed: dict[int, _Owed] = {}
        self._serial = 0
        self._aging: asyncio.TimerHandle | None = None
        self.backlog = 0
        self.filled = asyncio.Event()
        """Set while anything waits."""

    def recover(self) -> None:
        """Queues what the last server may not have written."""
        stored = self._stored
        self.backlog = sum(len(rest.data) for key, rest in stored.remains.items() if key.split()[0] == stored.key)
        for self._serial in sorted(int(key.split()[1]) for key in stored.unsent if key.split()[0] == stored.key):
            unsent = stored.unsent[key := self._key(self._serial)]
            for pane_id, start, end in unsent.before:
                self._add_range(pane_id, start, end)
            self._add_text(_Text(key, unsent.start, unsent.text))
        for pane_id, place in self._progress.places.items():
            if pane := self._panes.get(pane_id):
                self._add_range(pane_id, place, pane.terminal.offset)

    def skip_to(self, positions: Mapping[str, int]) -> None:
        """Leaves out what a client that has come back has printed already."""
        for item in self._waiting:
            if isinstance(item, _Range):
                item.start = min(item.end, max(item.start, positions.get(str(item.pane), 0)))
            elif item.start < positions.get("text", 0):
                self.backlog -= len(item.data)
                item.data = b""

    def send(self, data: bytes) -> None:
        """Whole lines."""
        if self.backlog > MAX_WAITING_BYTES:
            self._give_up()
            return
        for start in range(0, len(data) or 1, MAX_WAITING_BYTES):
            self._send_piece(data[start : start + MAX_WAITING_BYTES])

    def _send_piece(self, data: bytes) -> None:
        """It must fit in one message."""
        progress = self._progress
        self._serial += 1
        text = _Text(self._key(self._serial), progress.text_end, data)
        before = [
            (pane_id, max(owed.start, progress.places[pane_id]), owed.end)
            for pane_id, owed in self._owed.items()
            if pane_id in progress.places
        ]
        self._stored.unsent[text.key] = Unsent(text.start, data, before)
        progress.text_end += len(data)
        self._stored.save()
        self._add_text(text)

    def follow(self, panes: Iterable[Pane]) -> None:
        """From now on the output of these panes is sent, and no other."""
        places = self._progress.places
        wanted = {pane.id: places.get(pane.id, pane.terminal.offset) for pane in panes}
        if wanted.keys() != places.keys():
            if any(pane_id in places and pane_id not in wanted for pane_id in self._owed):
                self._store_owed()
            self._progress.places = wanted
            self._stored.save()

    def send_output(self, pane: Pane, output: Output) -> None:
        end = output.offset + len(output.data)
        if pane.id not in self._progress.places:
            self._note_missed(pane, output)
            return
        # As in tmux, what a pane printed while the client was in another session comes with its next output.
        start = max(self._progress.missed.get(pane.id) or output.offset, pane.terminal.journal.start)
        if self._progress.missed.get(pane.id, 0) is not None:
            self._progress.missed[pane.id] = None
            self._stored.save()
        if output.injected:
            self._store_owed()
            self._progress.places[pane.id] = end
        else:
            # The pane may have been followed only as this output was announced.
            self._progress.places[pane.id] = min(self._progress.places[pane.id], start)
            self._add_range(pane.id, start, end)

    def _note_missed(self, pane: Pane, output: Output) -> None:
        progress = self._progress
        if pane.id not in progress.missed or pane.id in progress.paused or pane.id in progress.switched_off:
            return
        if output.injected or progress.missed[pane.id] is None:
            progress.missed[pane.id] = None if output.injected else output.offset
            self._stored.save()

    def pause(self, pane_id: int) -> None:
        self._progress.paused.add(pane_id)
        self.forget(pane_id)

    def forget(self, pane_id: int | None = None) -> None:
        """Drops the waiting output of that pane, or of all."""
        for item in self._waiting:
            if isinstance(item, _Range) and pane_id in (None, item.pane):
                item.start = item.end
        for forgotten in {*self._owed, *self._progress.places} if pane_id is None else [pane_id]:
            self._growing.pop(forgotten, None)
            self._progress.places.pop(forgotten, None)
            self._settle(forgotten)
        self._stored.save()

    def discard(self) -> None:
        """Drops everything that waits."""
        self.forget()
        self._waiting.clear()
        self._stored.discard_output()
        self.backlog = 0

    def rescue(self, pane: Pane) -> None:
        """Copies what waits of a pane whose journal is about to go."""
        if (owed := self._owed.get(pane.id)) and owed.hold:
            start = max(owed.start, pane.terminal.journal.start)
            remains = Remains(start, pane.terminal.journal.read(start, owed.end - start))
            self._stored.remains[self._key(pane.id)] = remains
            self.backlog += len(remains.data)
            owed.hold.release()
            self._store_owed()

    def take(self) -> Batch:
        """The next lines. Pass them to `written` once the kernel has them."""
        batch = Batch()
        while self._waiting and len(batch.data) < _BATCH_BYTES:
            item = self._waiting.popleft()
            if isinstance(item, _Text):
                self.backlog -= len(item.data)
                batch.data += item.data
                batch.texts.append(item.key)
                if item.data:
                    batch.positions["text"] = item.start + len(item.data)
                continue
            batch.data += self._take_line(item)
            batch.positions[str(item.pane)] = item.start
            growing = self._growing.get(item.pane) is item
            if item.start < item.end:
                (self._waiting.append if growing else self._waiting.appendleft)(item)
            elif growing:
                del self._growing[item.pane]
        if not self._waiting:
            self.filled.clear()
        return batch

    def written(self, batch: Batch) -> None:
        for key in batch.texts:
            self._stored.unsent.pop(key, None)
        places = self._progress.places
        for pane_id, offset in ((int(name), offset) for name, offset in batch.positions.items() if name != "text"):
            if (owed := self._owed.get(pane_id)) and offset >= owed.end:
                self._settle(pane_id)
            elif owed and owed.hold:
                owed.start = max(owed.start, offset)
                owed.hold.advance(offset)
            if offset - places.get(pane_id, offset) >= _UNSTORED_BYTES:
                places[pane_id] = offset
                self._stored.save()

    def _key(self, number: int) -> str:
        return f"{self._stored.key} {number}"

    def _store_owed(self) -> None:
        """Output that `Progress.places` will not cover is stored with a text, which may be empty."""
        self.send(b"")

    def _add_text(self, text: _Text) -> None:
        self._waiting.append(text)
        self.backlog += len(text.data)
        self._growing.clear()
        self.filled.set()

    def _add_range(self, pane_id: int, start: int, end: int) -> None:
        owed = self._owed.get(pane_id)
        start = max(start, owed.end) if owed else start
        if start >= end:
            return
        if owed is None:
            owed = self._owed[pane_id] = _Owed(start, end)
            if pane := self._panes.get(pane_id):
                owed.hold = pane.terminal.hold(start)
                owed.hold.broke.subscribe(lambda _: self._fall_behind(pane_id))
        owed.end = end
        if (known := self._growing.get(pane_id)) and known.end == start:
            known.end = end
        else:
            self._growing[pane_id] = _Range(pane_id, start, end)
            self._waiting.append(self._growing[pane_id])
        self.filled.set()
        if self._client.pause_after is not None and not self._aging:
            self._pause_the_late()

    def _settle(self, pane_id: int) -> None:
        if (owed := self._owed.pop(pane_id, None)) and owed.hold:
            owed.hold.release()
        if remains := self._stored.remains.pop(self._key(pane_id), None):
            self.backlog -= len(remains.data)

    def _take_line(self, item: _Range) -> bytes:
        if item.start == item.end:
            return b""
        pane = self._panes.get(item.pane)
        source = pane.terminal.journal if pane else self._stored.remains.get(self._key(item.pane))
        size = min(item.end - item.start, _LINE_BYTES)
        data = source.read(item.start, size) if source and item.start >= source.start else b""
        if not data:
            item.start = item.end
            self._fall_behind(item.pane)
            return b""
        item.start += len(data)
        if self._client.pause_after is None:
            return b"%%output %%%d %b\n" % (item.pane, escape(data))
        age = int((time.monotonic() - item.since) * 1000)
        return b"%%extended-output %%%d %d : %b\n" % (item.pane, age, escape(data))

    def _pause_the_late(self) -> None:
        """Runs on a timer while output waits for a client with `pause-after`."""
        self._aging = None
        if self._client.pause_after is None:
            return
        patience, now = max(self._client.pause_after, _LEAST_PATIENCE_SECONDS), time.monotonic()
        ranges = [item for item in self._waiting if isinstance(item, _Range) and item.start < item.end]
        for pane_id in {item.pane for item in ranges if now - item.since > patience}:
            self._fall_behind(pane_id)
        if ranges:
            self._aging = asyncio.get_running_loop().call_later(patience / 4, self._pause_the_late)

    def _fall_behind(self, pane_id: int) -> None:
        """A client never gets output with a hole in it unless it is told."""
        if self._client.pause_after is None:
            self._give_up()
        else:
            self.pause(pane_id)
            self.send(b"%%pause %%%d\n" % pane_id)

    def _give_up(self) -> None:
        self.discard()
        self._too_far_behind()
