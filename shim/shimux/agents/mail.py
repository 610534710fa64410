"""Inboxes: one for each session, and one that all callers outside any session share.

A letter gets through exactly once because each step can be repeated. The sender knows its id before it is stored, and
a receipt outlives it, so posting it again does nothing. A reader first claims letters, which hides them from other
readers, and confirms when it has handed them on. If its connection closes before that, the claim is void; if the
server dies, the reader comes back to the next one with the same claim.
"""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from shimux_core.base.broadcast import Broadcast
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model import EventName

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState
    from shimux_core.base.store import Table
    from shimux_core.model import Event
    from shimux_core.server import Connection

OUTSIDE = "outside"
"""The name, and the id, of the inbox of callers in no session."""
BG = "bg"
"""The sender of wake-ups."""
MAX_LETTER_BYTES = 64 * 1024
MAX_UNREAD = 1000
MAX_UNREAD_BYTES = 1 << 20
READ_KEPT = 20
_RECEIPTS_KEPT = 10_000
_RETURN_SECONDS = 5.0
"""For how long a new server keeps claims for the readers of the last one."""

Stage = Literal["new", "typing", "announced", "read"]
DeliveryStatus = Literal["posted", "queued", "read", "typed", "shown", "buffered", "gone"]
"""`posted` lasts a moment, until somebody has tried to deliver it; `queued` until its agent is free."""


@dataclass(kw_only=True)
class Message:
    id: str
    inbox: str
    sender: str
    sender_id: str
    body: str
    sent_at: float
    wakes: int | None = None
    """For a wake-up, the pane that asked for it."""
    stage: Stage = "new"
    claim: str | None = None

    @property
    def size(self) -> int:
        return len(self.body.encode(errors="replace"))


class Mail:
    def __init__(self, server: ServerState) -> None:
        self.changed: Broadcast[str] = Broadcast()
        """With the id of an inbox."""
        self._letters = server.store.table("letters", Message)
        self._receipts: Table[DeliveryStatus] = server.store.table("receipts", DeliveryStatus)
        self._counts = server.store.table("mail-counts", int)
        self._server = server
        self._inboxes: dict[str, dict[str, Message]] = {}
        self._claims: dict[Connection, set[str]] = {}
        self._awaited: list[tuple[str, str | None]] = []
        for letter in self._letters.values():
            self._inboxes.setdefault(letter.inbox, {})[letter.id] = letter
        server.world.events.subscribe(self._observe)
        # With no session left, this is mail for a caller outside, who may have killed its sender before reading it.
        server.stay_while(lambda: any(map(self.unread, self.inboxes)))
        server.connection_closed.subscribe(self._reader_left)
        if inherited := {letter.claim for letter in self._letters.values() if letter.claim}:
            asyncio.get_running_loop().call_later(
                _RETURN_SECONDS, lambda: self._void(inherited.difference(*self._claims.values()))
            )

    @property
    def inboxes(self) -> list[str]:
        return list(self._inboxes)

    def letters(self, inbox: str) -> list[Message]:
        """Oldest first, with the last few that were read."""
        return list(self._inboxes.get(inbox, {}).values())

    def unread(self, inbox: str) -> list[Message]:
        return [letter for letter in self.letters(inbox) if letter.stage != "read"]

    def unattended(self, inbox: str) -> list[Message]:
        """Those that the session has not been told of, and that no reader has or is about to take."""
        wanted = {sender for awaited, sender in self._awaited if awaited == inbox}
        return [
            letter
            for letter in self.letters(inbox)
            if letter.stage == "new" and not (letter.claim or wanted & {None, letter.sender_id})
        ]

    def fate(self, letter_id: str) -> DeliveryStatus | None:
        """None if it was never posted."""
        return self._receipts.get(letter_id, "queued" if letter_id in self._letters else None)

    @property
    def sent(self) -> int:
        return self._counts.get("sent", 0)

    async def next_change(self, deadline: float = math.inf) -> None:
        """Of any inbox, or of the sessions, or until the deadline."""
        happened = asyncio.Event()
        subscriptions = [
            source.subscribe(lambda _: happened.set()) for source in (self.changed, self._server.world.events)
        ]
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(happened.wait(), deadline - time.time() if deadline < math.inf else None)
        finally:
            for unsubscribe in subscriptions:
                unsubscribe()

    def post(self, letter: Message, addressee: str) -> None:
        if letter.size > MAX_LETTER_BYTES:
            raise ShimuxError(
                ErrorCode.LIMIT, f"a message is at most {MAX_LETTER_BYTES >> 10} KiB; send a file's path instead"
            )
        unread = self.unread(letter.inbox)
        if len(unread) >= MAX_UNREAD or sum(one.size for one in (letter, *unread)) > MAX_UNREAD_BYTES:
            raise ShimuxError(
                ErrorCode.INBOX_FULL,
                f"the inbox of {addressee} is full with {len(unread)} unread messages "
                f"(the limits are {MAX_UNREAD} and {MAX_UNREAD_BYTES >> 20} MiB); nothing was sent",
            )
        self._inboxes.setdefault(letter.inbox, {})[letter.id] = letter
        if letter.wakes is None:
            self._counts["sent"] = self.sent + 1
        while len(self._receipts) >= _RECEIPTS_KEPT:
            del self._receipts[next(iter(self._receipts))]
        self.advance([letter], "new", "posted")

    def advance(self, letters: list[Message], stage: Stage, fate: DeliveryStatus | None = None) -> None:
        """The letters are of one inbox. Any that has meanwhile been read or dropped stays so."""
        for letter in letters:
            if letter.stage != "read" and letter.id in self._inboxes.get(letter.inbox, ()):
                letter.stage = stage
                self._letters[letter.id] = letter
                if fate:
                    self._receipts[letter.id] = fate
        for inbox in {letter.inbox for letter in letters}:
            for old in [letter for letter in self.letters(inbox) if letter.stage == "read"][:-READ_KEPT]:
                del self._letters[old.id], self._inboxes[inbox][old.id]
            self.changed.emit(inbox)

    def claim(
        self, inbox: str, claim: str, connection: Connection, sender: str | None, limit: int | None
    ) -> list[Message]:
        """A wake-up that is being typed is no longer to be had."""
        taken = [
            letter
            for letter in self.unread(inbox)
            if letter.claim in (None, claim) and sender in (None, letter.sender_id)
            if letter.wakes is None or letter.stage != "typing"
        ][:limit]
        for letter in taken:
            letter.claim = claim
            self._letters[letter.id] = letter
        if taken:
            held = self._claims.get(connection, set()) & {letter.claim for letter in self.unread(inbox)}
            self._claims[connection] = held | {claim}
        return taken

    def confirm(self, letter_ids: Iterable[str]) -> None:
        letters = [self._letters[one] for one in letter_ids if one in self._letters]
        for letter in letters:
            letter.claim = None
        self.advance(letters, "read", "read")

    @contextmanager
    def awaiting(self, inbox: str, sender: str | None) -> Iterator[None]:
        self._awaited.append((inbox, sender))
        try:
            yield
        finally:
            self._awaited.remove((inbox, sender))
            self.changed.emit(inbox)

    def _reader_left(self, connection: Connection) -> None:
        # A server on its way out closes every connection, but their readers are alive.
        if not self._server.stopping:
            self._void(self._claims.pop(connection, ()))

    def _void(self, claims: Iterable[str]) -> None:
        if not (claims := set(claims)):
            return
        freed = [letter for letter in self._letters.values() if letter.claim in claims]
        for letter in freed:
            letter.claim = None
            self._letters[letter.id] = letter
        for inbox in {letter.inbox for letter in freed}:
            self.changed.emit(inbox)

    def _observe(self, event: Event) -> None:
        if event.name == EventName.SESSION_CLOSED and event.session:
            inbox = event.session.uid
            for letter in self._inboxes.pop(inbox, {}).values():
                del self._letters[letter.id]
                if letter.stage in ("new", "typing"):
                    self._receipts[letter.id] = "gone"
            self.changed.emit(inbox)
