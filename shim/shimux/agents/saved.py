"""What is kept of an agent across a reboot. It is stored, so a field that is added needs a default."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class SavedAgent:
    """What starts an agent again."""

    kind: str
    conversation: str | None = None
    model: str | None = None
    args: list[str] = field(default_factory=list)
    """The further options that `agent spawn` was given for its program."""
    parent: str | None = None
    """The id of the session that spawned it."""
    parent_name: str | None = None
