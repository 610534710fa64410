"""A piece of mail, as it is stored. `mail` explains its stages."""

from dataclasses import dataclass
from typing import Literal

OUTSIDE = "outside"
"""The name, and the id, of the inbox of callers in no session."""
BG = "bg"
"""The sender of wake-ups."""

Stage = Literal["new", "typing", "announced", "read"]
DeliveryStatus = Literal["posted", "queued", "read", "typed", "shown", "buffered", "gone"]
"""`posted` lasts a moment, until somebody has tried to deliver it; `queued` until its agent is free."""


@dataclass(kw_only=True)
class Message:
    """Mail from a peer, or the wake-up of a `bg` command."""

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

    def is_from(self, sender_ids: list[str]) -> bool:
        """An empty list stands for anybody."""
        return not sender_ids or self.sender_id in sender_ids

    @property
    def size(self) -> int:
        return len(self.body.encode(errors="replace"))
