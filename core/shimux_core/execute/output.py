"""A script's output as text, given out in pieces while the script runs.

A piece ends at a line's end and is converted from the journal alone, so the offset after it is all that is needed to
go on.
"""

from __future__ import annotations

import asyncio
import math
import re
import time
from typing import TYPE_CHECKING

from shimux_core.activity.watch import Watch
from shimux_core.base.broadcast import Broadcast
from shimux_core.transcript.converters import changes_row, exact_lines, redrawn_text

if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable

    from shimux_core.activity import Activity
    from shimux_core.terminal.holds import JournalHold

_PIECE_BYTES = 128 * 1024
_REDRAWN_PIECE_BYTES = 2 << 20
_SLICE_BYTES = 16 * 1024
_LOOK_BACK_BYTES = 32 * 1024
_GATHER_SECONDS = 0.1
_REDRAW_SECONDS = 1.0
"""A display of several rows is held back until it has stood still for so long."""

_UNFINISHED = re.compile(rb"(?:\x1b(?:\[[0-?]*)?|[\xc0-\xff][\x80-\xbf]{0,2}|\r+)\Z")


async def exact_text(data: bytes, before: bytes, cols: int, rows: int) -> bytes:
    """The bytes that the program wrote, less colours. Where it moved the cursor, what that left to be seen.

    `before` has been given out. If `data` draws its rows again and changes none, they are not repeated.
    """
    if not changes_row(data):
        return exact_lines(data, cols)
    added = _added(await _redrawn(before, cols, rows), await _redrawn(before + data, cols, rows))
    return (await _redrawn(data, cols, rows) if added is None else added).encode()


async def _redrawn(data: bytes, cols: int, rows: int) -> str:
    redrawn, parts = redrawn_text(cols, rows), []
    for start in range(0, len(data), _SLICE_BYTES):
        parts.append(redrawn.feed(data[start : start + _SLICE_BYTES]))
        await asyncio.sleep(0)
    return "".join([*parts, redrawn.rest()])


def _added(given: str, whole: str) -> str | None:
    """What `whole` has after `given`, or None if it does not begin with that. A redrawn row loses its last blanks."""
    *lines, unfinished = given.split("\n")
    *again, rest = whole.split("\n", len(lines))
    same = [line.rstrip(" ") for line in lines] == [line.rstrip(" ") for line in again]
    return rest[len(unfinished) :] if same and rest.startswith(unfinished) else None


class ScriptOutput:
    """Hands the output of one command to `deliver`, with the offset after each piece. The program waits for it."""

    def __init__(
        self,
        activity: Activity,
        index: int,
        cursor: int,
        hold: JournalHold,
        deliver: Callable[[bytes, int], Awaitable[None]],
    ) -> None:
        self.cursor = cursor
        """All before this has been delivered."""
        self.dropped_bytes = 0
        self._activity, self._index, self._hold, self._deliver = activity, index, hold, deliver
        self._stop_at: int | None = None
        self._stopped: Broadcast[None] = Broadcast()

    @property
    def stopped(self) -> bool:
        return self._stop_at is not None

    def stop(self) -> None:
        """Makes `follow` deliver all that there is now, and return."""
        self._stop_at = self._activity.terminal.journal.end
        self._stopped.emit(None)

    async def follow(self, *, promptly: bool) -> None:
        """Unless `promptly`, only full pieces are delivered before the end."""
        activity, due, seen = self._activity, math.inf, self.cursor
        with Watch(activity, self._stopped) as watch:
            while True:
                stop_at, end = self._stop_at, self._end()
                if promptly and seen < end:
                    seen = max(seen, self.cursor, activity.terminal.journal.start, end - _PIECE_BYTES)
                    redraws = changes_row(activity.terminal.journal.read(seen, max(end - seen, 0)))
                    due = time.time() + _REDRAW_SECONDS if redraws else due if due < math.inf else _soon()
                    seen = end
                everything = stop_at is not None
                whole_lines = time.time() >= due
                while await self._take(end, whole_lines=whole_lines, everything=everything):
                    await asyncio.sleep(0)
                if everything:
                    return
                if whole_lines:
                    due = math.inf
                await watch.pause(due)

    def _end(self) -> int:
        """Where the output known so far ends. Also moves the cursor past what is not, or no longer, to be had."""
        journal, command = self._activity.terminal.journal, self._activity.shell.command(self._index)
        if command is None:
            self.cursor = journal.end
            self._hold.advance(self.cursor)
            return self.cursor
        self.cursor = max(self.cursor, command.output_start)
        end = journal.end if self._stop_at is None else self._stop_at
        return end if command.output_end is None else command.output_end

    async def _take(self, end: int, *, whole_lines: bool, everything: bool) -> bool:
        self._hold.check()
        journal, screen = self._activity.terminal.journal, self._activity.terminal.screen
        if (missing := min(journal.start, end) - self.cursor) > 0:
            self.dropped_bytes, self.cursor = self.dropped_bytes + missing, self.cursor + missing
        waiting, size, forced = end - self.cursor, _PIECE_BYTES, whole_lines or everything
        if waiting <= 0 or (waiting <= size and not forced):
            return False
        data = journal.read(self.cursor, min(waiting, size))
        if waiting > size and changes_row(data):
            size = _REDRAWN_PIECE_BYTES
            if waiting <= size and not forced:
                return False
            data = journal.read(self.cursor, min(waiting, size))
        if waiting > size or not everything:
            cut = data.rfind(b"\n") + 1
            if not cut and waiting > size:
                unfinished = _UNFINISHED.search(data, len(data) - 64)
                cut = unfinished.start() if unfinished else len(data)
            data = data[:cut]
        if not data:
            return False
        text = await exact_text(data, self._last_given(), screen.cols, screen.rows)
        await self._deliver(text, self.cursor + len(data))
        # A piece that is still on its way when the server dies is asked for again.
        self._hold.advance(self.cursor - _REDRAWN_PIECE_BYTES)
        self.cursor += len(data)
        return True

    def _last_given(self) -> bytes:
        journal, command = self._activity.terminal.journal, self._activity.shell.command(self._index)
        start = max(self.cursor - _LOOK_BACK_BYTES, journal.start, command.output_start if command else self.cursor)
        return journal.read(start, self.cursor - start) if start < self.cursor else b""


def _soon() -> float:
    return time.time() + _GATHER_SECONDS
