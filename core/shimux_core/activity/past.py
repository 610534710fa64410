"""What must be kept beside a journal to show a pane's screen as it was.

A past screen is a *snapshot* plus the output and the screen changes (resizes and the like) after it. The first
snapshot is the blank screen, so a pane that prints little stores only its changes. Later ones leave out nearly all of
the history, to stay small. Only a resize, or leaving the alternate screen after one, brings rows back from the history,
so each of those is then followed by a snapshot of its own.
"""

from __future__ import annotations

import binascii
import time
import zlib
from typing import TYPE_CHECKING, Any

from shimux_core.base.limits import KIB, MIB
from shimux_core.base.records import NamedTuple

if TYPE_CHECKING:
    from shimux_core.base.store import Store, Table
    from shimux_core.screen.protocol import Screen
    from shimux_core.terminal import Output, Terminal

BLANK, SNAPSHOT, UNKNOWN = "blank", "snapshot", "unknown"
STARTS = (BLANK, SNAPSHOT, UNKNOWN)
"""The kinds of step that need no earlier one."""

_OUTPUT_BETWEEN_SNAPSHOTS = MIB
_OUTPUT_ON_SLOW_ENGINES = 256 * KIB
_CHANGES_BETWEEN_SNAPSHOTS = 32
_LARGEST_SCREEN = 500_000
"""In cells. The snapshot of a larger one would hold up the server."""
_STEPS_KEPT = 1000
_BYTES_KEPT = 2 * MIB


class Step(NamedTuple):
    """Something other than output that decided what the screen showed. It is stored as a list."""

    offset: int
    at: float
    cols: int
    rows: int
    kind: str
    """One of `STARTS`, or the name of a screen change."""
    arguments: list[int]
    packed: str = ""
    """A snapshot's checkpoint."""


class StoredLog:
    """One terminal's rows in a stored table, oldest first. Adding or dropping one stores only that."""

    def __init__(self, rows: Table[Any], firsts: Table[int], terminal_id: int) -> None:
        """`firsts` has the number of each terminal's oldest row."""
        self._rows, self._firsts = rows, firsts
        self._key = str(terminal_id)
        self.first = self.end = self._firsts.get(self._key, 0)
        while f"{self._key}:{self.end}" in self._rows:
            self.end += 1

    def __len__(self) -> int:
        return self.end - self.first

    def __getitem__(self, number: int) -> Any:
        return self._rows[f"{self._key}:{number}"]

    def __setitem__(self, number: int, row: Any) -> None:
        if self.first <= number < self.end:
            self._rows[f"{self._key}:{number}"] = row

    def rows(self) -> list[Any]:
        return [self[number] for number in range(self.first, self.end)]

    def append(self, row: Any) -> int:
        self.end += 1
        self[self.end - 1] = row
        return self.end - 1

    def drop(self, count: int) -> None:
        for number in range(self.first, self.first + count):
            del self._rows[f"{self._key}:{number}"]
        self.first = self._firsts[self._key] = self.first + count

    def forget(self) -> None:
        self.drop(len(self))
        del self._firsts[self._key]


class ScreenLog:
    """Records one terminal's steps."""

    def __init__(self, terminal: Terminal, store: Store, *, is_new: bool) -> None:
        self._terminal = terminal
        self._log = StoredLog(store.table("past screens", Any), store.table("past screens first", int), terminal.id)
        self.steps = [Step(*row) for row in self._log.rows()]
        self._due = 0
        self._hidden_as_of: tuple[bool, int, int] | None = None
        """Set while the main screen is hidden and may still have to be fitted to a new size."""
        if is_new:
            self._add(BLANK, [terminal.screen.history_limit])
            self._plan_next(0)
        elif not terminal.exit:
            self._recover()
        self._subscriptions = [
            terminal.output.subscribe(self._on_output),
            terminal.replay.changes.subscribe(self._on_change),
        ]

    def forget(self) -> None:
        for unsubscribe in self._subscriptions:
            unsubscribe()
        self._log.forget()

    def _recover(self) -> None:
        terminal = self._terminal
        # An earlier release kept no steps, and a server may be killed before it has stored one.
        is_current = self.steps and (self.steps[-1].cols, self.steps[-1].rows) == terminal.size
        if not is_current or (terminal.notes.get("isolated") and self.steps[-1].offset < terminal.offset):
            self._snapshot()
        self._plan_next(self.steps[self._last_start()].offset)
        self._follow_hidden_screen()

    def _on_output(self, _: Output) -> None:
        if self._hidden_as_of and self._hidden_as_of != _history_state(self._terminal.screen):
            if self.steps[self._last_start()].kind != BLANK:
                self._snapshot()
            self._follow_hidden_screen()
        if self._terminal.offset >= self._due:
            self._snapshot()

    def _on_change(self, change: tuple[str, tuple[int, ...]]) -> None:
        name, arguments = change
        start = self._last_start()
        lacks_history = name == "resize" and start >= 0 and self.steps[start].kind != BLANK
        if name == "fault" or start < 0 or lacks_history or len(self.steps) - start > _CHANGES_BETWEEN_SNAPSHOTS:
            self._snapshot()
        else:
            self._add(name, list(arguments))
        if name == "resize":
            self._follow_hidden_screen()

    def _follow_hidden_screen(self) -> None:
        screen = self._terminal.screen
        self._hidden_as_of = _history_state(screen) if screen.modes.alternate_screen else None

    def _last_start(self) -> int:
        return next((n for n in reversed(range(len(self.steps))) if self.steps[n].kind in STARTS), -1)

    def _plan_next(self, offset: int) -> None:
        is_fast = self._terminal.screen.shares_history
        self._due = offset + (_OUTPUT_BETWEEN_SNAPSHOTS if is_fast else _OUTPUT_ON_SLOW_ENGINES)

    def _snapshot(self) -> None:
        screen = self._terminal.screen
        self._plan_next(self._terminal.offset)
        if screen.cols * screen.rows > _LARGEST_SCREEN:
            self._add(UNKNOWN, [])
        else:
            self._add(SNAPSHOT, [], pack(screen))
        self._drop_old()

    def _add(self, kind: str, arguments: list[int], packed: str = "") -> None:
        self.steps.append(Step(self._terminal.offset, time.time(), *self._terminal.size, kind, arguments, packed))
        self._log.append(self.steps[-1])

    def _drop_old(self) -> None:
        start, size, keep = self._terminal.journal.start, 0, len(self.steps) - 1
        for number in reversed(range(len(self.steps))):
            step = self.steps[number]
            size += len(step.packed)
            if step.offset < start or size > _BYTES_KEPT or len(self.steps) - number > _STEPS_KEPT:
                break
            if step.kind in STARTS:
                keep = number
        if keep:
            self.steps = self.steps[keep:]
            self._log.drop(keep)


def _history_state(screen: Screen) -> tuple[bool, int, int]:
    return screen.modes.alternate_screen, screen.history_size, screen.scrolled


def pack(screen: Screen) -> str:
    """Its checkpoint as text, with one screenful of the history."""
    short = screen.copy()
    short.set_history_limit(min(screen.history_limit, screen.rows))
    short.set_history_limit(screen.history_limit)
    return binascii.b2a_base64(zlib.compress(short.checkpoint(), 1), newline=False).decode()


def unpack(packed: str) -> bytes:
    return zlib.decompress(binascii.a2b_base64(packed))
