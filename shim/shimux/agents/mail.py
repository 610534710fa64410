"""Inboxes: one for each session, and one that all callers outside any session share.

A message has a stage, which says what is left to do, and is stored at each step:

    new         `post` stored it. `Delivery` tells the session, unless a reader has claimed it or is waiting for it.
    typing      Its notice, or the wake-up itself, is being typed at an agent's prompt, and Enter is still to come.
                If that is interrupted, `Delivery` presses Enter when the text is there, and goes back to `new` when
                the prompt is empty.
    announced   The session was told, or cannot be. The message waits for a reader.
    read        A reader confirmed it, at any earlier stage, or it was a wake-up and was entered. This is final.

Its DeliveryStatus is what the sender is told. That is kept in a receipt, which outlives the message.

A message gets through exactly once because each step can be repeated. The sender knows the id before it is stored,
and posts again only if there is no receipt. A reader first claims messages, which hides them from other readers, and
confirms when it has printed or returned them. If its connection closes before that, the claim is void; if the server
dies, the reader comes back to the next one with the same claim.
"""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from shimux.agents.message import DeliveryStatus, Message, Stage
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model import EventName

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState
    from shimux_core.base.store import Table
    from shimux_core.model import Event
    from shimux_core.server import Connection

MAX_MESSAGE_BYTES = 64 * 1024
MAX_UNREAD = 1000
MAX_UNREAD_BYTES = 1 << 20
READ_KEPT = 20
_RECEIPTS_KEPT = 10_000
_RETURN_SECONDS = 5.0
"""For how long a new server keeps claims for the readers of the last one."""


class Mail:
    """The stored inboxes, with the readers' claims and the senders' receipts."""

    def __init__(self, server: ServerState) -> None:
        self.changed: Broadcast[str] = Broadcast()
        """With the id of an inbox."""
        self.posted: Broadcast[Message] = Broadcast()
        """Once for each message. What a subscriber stores is committed together with it."""
        self._messages = server.store.table("letters", Message)
        self._receipts: Table[DeliveryStatus] = server.store.table("receipts", DeliveryStatus)
        self._counts = server.store.table("mail-counts", int)
        self._server = server
        self._inboxes: dict[str, dict[str, Message]] = {}
        self._claims: dict[Connection, set[str]] = {}
        self._awaited: list[tuple[str, list[str]]] = []
        for message in self._messages.values():
            self._inboxes.setdefault(message.inbox, {})[message.id] = message
        server.world.events.subscribe(self._observe)
        # Keep the server up for unread mail: a caller outside may kill the last session before reading it.
        server.stay_while(lambda: any(map(self.unread, self.inboxes)))
        server.connection_closed.subscribe(self._reader_left)
        if inherited := {message.claim for message in self._messages.values() if message.claim}:
            asyncio.get_running_loop().call_later(
                _RETURN_SECONDS, lambda: self._void(inherited.difference(*self._claims.values()))
            )

    @property
    def inboxes(self) -> list[str]:
        return list(self._inboxes)

    def messages(self, inbox: str) -> list[Message]:
        """Oldest first, with the last few that were read."""
        return list(self._inboxes.get(inbox, {}).values())

    def unread(self, inbox: str) -> list[Message]:
        return [message for message in self.messages(inbox) if message.stage != "read"]

    def unattended(self, inbox: str) -> list[Message]:
        """Those that the session has not been told of, and that no reader has or is about to take."""
        wanted = [senders for awaited, senders in self._awaited if awaited == inbox]
        return [
            message
            for message in self.messages(inbox)
            if message.stage == "new" and not (message.claim or any(map(message.is_from, wanted)))
        ]

    def status(self, message_id: str) -> DeliveryStatus | None:
        """None if it was never posted."""
        return self._receipts.get(message_id, "queued" if message_id in self._messages else None)

    @property
    def sent(self) -> int:
        return self._counts.get("sent", 0)

    async def next_change(self, deadline: float = math.inf, *others: Broadcast[Any]) -> None:
        """Of any inbox, of the sessions or of the other sources, or until the deadline."""
        happened = asyncio.Event()
        sources: list[Broadcast[Any]] = [self.changed, self._server.world.events, *others]
        subscriptions = [source.subscribe(lambda _: happened.set()) for source in sources]
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(happened.wait(), deadline - time.time() if deadline < math.inf else None)
        finally:
            for unsubscribe in subscriptions:
                unsubscribe()

    def post(self, message: Message, addressee: str) -> None:
        if message.size > MAX_MESSAGE_BYTES:
            raise ShimuxError(
                ErrorCode.LIMIT, f"a message is at most {MAX_MESSAGE_BYTES >> 10} KiB; send a file's path instead"
            )
        unread = self.unread(message.inbox)
        if len(unread) >= MAX_UNREAD or sum(one.size for one in (message, *unread)) > MAX_UNREAD_BYTES:
            raise ShimuxError(
                ErrorCode.INBOX_FULL,
                f"the inbox of {addressee} is full with {len(unread)} unread messages "
                f"(the limits are {MAX_UNREAD} and {MAX_UNREAD_BYTES >> 20} MiB); nothing was sent",
            )
        self._inboxes.setdefault(message.inbox, {})[message.id] = message
        if message.wakes is None:
            self._counts["sent"] = self.sent + 1
        while len(self._receipts) >= _RECEIPTS_KEPT:
            del self._receipts[next(iter(self._receipts))]
        self.advance([message], "new", "posted")
        self.posted.emit(message)

    def advance(self, messages: list[Message], stage: Stage, status: DeliveryStatus | None = None) -> None:
        """The messages are of one inbox. Any that has meanwhile been read or dropped stays so."""
        for message in messages:
            if message.stage != "read" and message.id in self._inboxes.get(message.inbox, ()):
                message.stage = stage
                self._messages[message.id] = message
                if status:
                    self._receipts[message.id] = status
        for inbox in {message.inbox for message in messages}:
            for old in [message for message in self.messages(inbox) if message.stage == "read"][:-READ_KEPT]:
                del self._messages[old.id], self._inboxes[inbox][old.id]
            self.changed.emit(inbox)

    def claim(
        self, inbox: str, claim: str, connection: Connection, senders: list[str], limit: int | None
    ) -> list[Message]:
        """A wake-up that is being typed is no longer to be had."""
        taken = [
            message
            for message in self.unread(inbox)
            if message.claim in (None, claim) and message.is_from(senders)
            if message.wakes is None or message.stage != "typing"
        ][:limit]
        for message in taken:
            message.claim = claim
            self._messages[message.id] = message
        if taken:
            held = self._claims.get(connection, set()) & {message.claim for message in self.unread(inbox)}
            self._claims[connection] = held | {claim}
        return taken

    def confirm(self, message_ids: Iterable[str]) -> None:
        messages = [self._messages[one] for one in message_ids if one in self._messages]
        for message in messages:
            message.claim = None
        self.advance(messages, "read", "read")

    @contextmanager
    def awaiting(self, inbox: str, senders: list[str]) -> Iterator[None]:
        self._awaited.append((inbox, senders))
        try:
            yield
        finally:
            self._awaited.remove((inbox, senders))
            self.changed.emit(inbox)

    def _reader_left(self, connection: Connection) -> None:
        # A stopping server closes every connection, but their readers are alive and keep their claims.
        if not self._server.stopping:
            self._void(self._claims.pop(connection, ()))

    def _void(self, claims: Iterable[str]) -> None:
        if not (claims := set(claims)):
            return
        freed = [message for message in self._messages.values() if message.claim in claims]
        for message in freed:
            message.claim = None
            self._messages[message.id] = message
        for inbox in {message.inbox for message in freed}:
            self.changed.emit(inbox)

    def _observe(self, event: Event) -> None:
        if event.name == EventName.SESSION_CLOSED and event.session:
            inbox = event.session.uid
            for message in self._inboxes.pop(inbox, {}).values():
                del self._messages[message.id]
                if message.stage in ("new", "typing"):
                    self._receipts[message.id] = "gone"
            self.changed.emit(inbox)
