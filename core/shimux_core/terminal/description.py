"""What the keeper reports about a terminal. The keys belong to its protocol and must never be renamed."""

from typing import Any, NotRequired, TypedDict

ScreenChange = tuple[Any, ...]
"""A change that the server made to a screen: the journal's offset then, the change's name, and its arguments."""


class TerminalNotes(TypedDict):
    """What a server leaves with the keeper for later servers."""

    first_screen: tuple[int, int, int]
    """Columns, rows and history limit at creation, where a replay starts if there is no checkpoint."""
    history_limit: int
    holds: NotRequired[dict[str, int]]
    """By key, the places of readers that will come back to the next server."""
    awaited: NotRequired[dict[str, float]]
    """For those of them that no server has seen since an earlier one: when the wait began."""
    events: NotRequired[list[tuple[Any, ...]]]
    """The latest of `noted_events`."""
    popup: NotRequired[tuple[int | None, list[str], str, dict[str, str]]]
    """For a terminal in no pane: its session's id, and its program's argv, directory and environment."""
    restored_by: NotRequired[str]
    """The installation whose server last had the screen."""
    refused_by: NotRequired[str]
    """The installation whose last server could not restore the screen, and left it to another."""
    unstoppable: NotRequired[bool]
    """The keeper continues the program when it stops, as tmux does, since no shell is there to do it."""
    isolated: NotRequired[bool]
    """The engine once failed on this terminal, which now uses the pure-Python one."""


class TerminalDescription(TypedDict):
    """The keeper's reply to `describe`."""

    pid: int
    tty: str
    tag: int
    running: bool
    exit: tuple[int | None, int | None, float] | None
    """The fields of `Exit`."""
    announced: bool
    """A server has already acted on the exit."""
    paused: bool
    cols: int
    rows: int
    end: int
    """The offset after the journal's last byte."""
    fed: int
    """The offset up to which a screen has taken the output."""
    ticks: int
    last_output_at: float
    checkpoint: tuple[int, int, int]
    """Its offset in the output, and its position and size in the journal file. The size is 0 if there is none."""
    marks: list[ScreenChange]
    """The screen changes since the checkpoint."""
    notes: TerminalNotes
    queued: int
    """The bytes of input that wait in the keeper."""
    suspect: bool
    """Several servers in a row died while their engine had this terminal's output."""
