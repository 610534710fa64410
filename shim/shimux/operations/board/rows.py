"""What the board says about a pane, as it also travels between machines."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(kw_only=True)
class Row:
    """A session by its main pane, or another pane that has something to show."""

    pane: str
    session: str
    """The session's id."""
    name: str
    state: Literal["needs_input", "working", "idle", "running", "paused", "exited"]
    since: float
    """Unix time."""
    exit_code: int | None = None
    program: str = ""
    """The kind of agent, or the command."""
    label: str = ""
    project: str = ""
    mail: int = 0
    unseen: str | None = None
    printed: int = 0
    """Changes with its screen."""

    @property
    def key(self) -> str:
        return self.session + self.pane


@dataclass(kw_only=True)
class RowChanges:
    """How the rows differ from those that were sent before."""

    rows: list[Row]
    gone: list[str] = field(default_factory=list)
    """The keys of rows."""
    whole: bool = False
    """These are all the rows."""
    notice: str = ""
    """A line about the server as a whole."""
    now: float = 0.0
    """The sender's clock, which `since` goes by."""
