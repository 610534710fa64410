"""What a later server needs to carry on with a control client. It is committed together with the commands' effects."""

from __future__ import annotations

from dataclasses import dataclass, field

from shimux.state.detach_reason import DetachReason
from shimux_core.base.store import Store
from shimux_core.screen.protocol import Rgb


@dataclass
class Subscription:
    """A watched format, with the values that were last reported."""

    subject: str
    """`%*`, `@*`, a pane's or a window's id, or anything else for the session."""
    template: str
    values: dict[str, str] = field(default_factory=dict)


@dataclass
class Progress:
    """How far a client's input and output have got, and what it has set with `refresh-client`."""

    taken: int = 0
    """Bytes of input."""
    line: str | None = None
    """The line of input that is being run."""
    started: int = 0
    """How many of its commands have begun."""
    unanswered: bool = False
    """A block is open."""
    waiting: bool = False
    """A command of the line has had to wait, and its block may be closed."""
    unsaid: list[str] = field(default_factory=list)
    """Notifications of stored changes, which wait for the running commands' replies."""
    in_modes: set[int] = field(default_factory=set)
    """The panes that it knows to be in a mode."""
    status: int = 0
    text_end: int = 0
    """Bytes of replies and notifications that have been queued."""
    places: dict[int, int] = field(default_factory=dict)
    """For each pane whose output is wanted, an offset before which nothing more is to be sent."""
    missed: dict[int, int | None] = field(default_factory=dict)
    """For each pane whose output it has had, where any that came while it was in another session begins."""
    paused: set[int] = field(default_factory=set)
    switched_off: set[int] = field(default_factory=set)
    pause_after: int | None = None
    flags: set[str] = field(default_factory=set)
    size: tuple[int, int] | None = None
    window_sizes: dict[int, tuple[int, int]] = field(default_factory=dict)
    colors: dict[int, tuple[Rgb, Rgb]] = field(default_factory=dict)
    """The foreground and background that it has reported, by pane."""
    subscriptions: dict[str, Subscription] = field(default_factory=dict)
    ending: DetachReason | None = None
    said_exit: bool = False


@dataclass
class Origin:
    """The process of a client that can come back."""

    flags: dict[str, int | str]
    cwd: str
    environment: dict[str, str]
    tty: str


@dataclass
class Unsent:
    """Text that may not have reached the client, and the output that goes before it as (pane, start, end)."""

    start: int
    text: bytes
    before: list[tuple[int, int, int]]


@dataclass
class Remains:
    """The end of the output of a pane that has closed. It is read like a journal."""

    start: int
    data: bytes

    def read(self, offset: int, size: int) -> bytes:
        return self.data[offset - self.start : offset - self.start + size]


class Stored:
    """One client's entries in the store."""

    def __init__(self, store: Store, pid: int) -> None:
        self.key = str(pid)
        self._clients = store.table("control-clients", Progress)
        self.origins = store.table("control-origins", Origin)
        self.unsent = store.table("control-unsent", Unsent)
        """By the client's key and a serial number."""
        self.remains = store.table("control-remains", Remains)
        """By the client's key and the pane's id."""
        self.progress = self._clients.get(self.key) or Progress()
        self._discarded = False

    def save(self) -> None:
        """Call it after changing `progress`."""
        if not self._discarded:
            self._clients[self.key] = self.progress

    def discard_output(self) -> None:
        for table in (self.unsent, self.remains):
            for key in [key for key in table if key.partition(" ")[0] == self.key]:
                del table[key]

    def discard(self) -> None:
        self._discarded = True
        self._clients.pop(self.key, None)
        self.origins.pop(self.key, None)
        self.discard_output()
