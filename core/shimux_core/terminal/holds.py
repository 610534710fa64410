"""Readers' places in a journal, which keep unread output from being overwritten.

The keeper reads a pty only a bounded way ahead of the screen, with or without a server. So to make a program wait for
a reader it is enough not to feed the screen. Places with a key are noted with the keeper, and the next server keeps
them until their readers are back.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Self

from shimux_core.base import limits
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper.protocol import MAX_LEAD
from shimux_core.terminal.journal import Journal

_BACKLOG_BYTES = limits.JOURNAL_BYTES - 3 * MAX_LEAD
"""How far the screen may be ahead of a reader. The rest is for injected output, which cannot wait."""
_NOTE_BYTES = limits.MIB
_RETURN_SECONDS = 1.0
"""Every server waits this long for a reader, which may have had no working server to come back to."""


class JournalHold:
    """One reader's place: output from `offset` on stays readable until the hold is released or broken."""

    def __init__(self, holds: "JournalHolds", offset: int, key: str | None) -> None:
        self.offset = offset
        self.key = key
        self.error: ShimuxError | None = None
        """Set when the hold is broken: the reader must fail with it."""
        self.broke: Broadcast[ShimuxError] = Broadcast()
        self._holds = holds

    def advance(self, offset: int) -> None:
        """Says that the output before `offset` is no longer needed. Going back does nothing."""
        if offset > self.offset:
            before, self.offset = self.offset, offset
            self._holds.advanced(self, before)

    def check(self) -> None:
        """Raises `error` if the hold is broken."""
        if self.error:
            raise self.error

    def release(self) -> None:
        self._holds.remove(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


class JournalHolds:
    """The holds on one journal.

    `note` stores the arguments for `recover`. `wake` is called when the screen may be fed again, and when no hold is
    left.
    """

    def __init__(
        self, journal: Journal, note: Callable[[dict[str, int], dict[str, float]], None], wake: Callable[[], None]
    ) -> None:
        self._journal = journal
        self._note = note
        self._wake = wake
        self._holds: list[JournalHold] = []
        self._awaited: dict[str, JournalHold] = {}
        self._since: dict[str, float] = {}
        self._deadlines: dict[JournalHold, asyncio.TimerHandle] = {}

    def __bool__(self) -> bool:
        return bool(self._holds)

    def add(self, offset: int, key: str | None) -> JournalHold:
        hold = JournalHold(self, max(offset, self._journal.start), key)
        self._holds.append(hold)
        if key in self._awaited:
            self.remove(self._awaited[key])
        elif key is not None:
            self._store()
        return hold

    def recover(self, places: dict[str, int], since: dict[str, float]) -> None:
        """Keeps the last server's places for a while, for their readers to take over.

        The while is counted across servers, or a reader that is gone would stall the program for as long as they keep
        changing. `since` says when each wait began, by the machine's monotonic clock.
        """
        now = time.monotonic()
        self._since = {key: since.get(key, now) for key in places}
        for key, offset in places.items():
            hold = self._awaited[key] = JournalHold(self, max(offset, self._journal.start), key)
            self._holds.append(hold)
            left = self._since[key] + limits.STALLED_READER_SECONDS - now
            asyncio.get_running_loop().call_later(max(left, _RETURN_SECONDS), hold.release)
        if places:
            self._store()

    def remove(self, hold: JournalHold) -> None:
        if hold not in self._holds:
            return
        self._holds.remove(hold)
        if hold.key is not None:
            if self._awaited.get(hold.key) is hold:
                del self._awaited[hold.key], self._since[hold.key]
            self._store()
        self._unblock(hold)
        if not self._holds:
            self._wake()

    def advanced(self, hold: JournalHold, before: int) -> None:
        if hold.key is not None and before // _NOTE_BYTES != hold.offset // _NOTE_BYTES:
            self._store()
        self._unblock(hold)

    def stall(self) -> bool:
        """Whether the screen must wait for a reader. From then on that reader has a limited time to move."""
        behind = [hold for hold in self._holds if self._journal.end - hold.offset >= _BACKLOG_BYTES]
        for hold in behind:
            if hold not in self._deadlines:
                self._deadlines[hold] = asyncio.get_running_loop().call_later(
                    limits.STALLED_READER_SECONDS,
                    self._break,
                    hold,
                    f"the reader took nothing for {limits.STALLED_READER_SECONDS:g} s while the program waited for it",
                )
        return bool(behind)

    def break_overtaken(self) -> None:
        """For output that could not wait."""
        for hold in [hold for hold in self._holds if hold.offset < self._journal.start]:
            self._break(hold, "output was overwritten before the reader took it")

    def _break(self, hold: JournalHold, cause: str) -> None:
        hold.error = ShimuxError(ErrorCode.DROPPED, f"{cause}; it had got to cursor {hold.offset}")
        self.remove(hold)
        hold.broke.emit(hold.error)

    def _unblock(self, hold: JournalHold) -> None:
        if deadline := self._deadlines.pop(hold, None):
            deadline.cancel()
            self._wake()

    def _store(self) -> None:
        self._note({hold.key: hold.offset for hold in self._holds if hold.key is not None}, dict(self._since))
