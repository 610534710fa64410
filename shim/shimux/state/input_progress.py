"""How far each attached client's input has been acted on, so that a key counts exactly once across servers.

A client keeps what it sent until a server confirms it, by a MESSAGE frame that holds an offset. The first of these
comes before the terminal is opened, and the client answers with a MESSAGE that holds all that it has past that offset.

A key either changes the stored state or writes to a program. So its offset is kept in two places: in the store, where
it is committed together with that change, and in a terminal's notes, which reach the keeper in one piece with that
write. After a crash, the greater one counts.
"""

import asyncio
import time
from dataclasses import replace

from shimux_core.base.records import dataclass
from shimux_core.base.store import Store
from shimux_core.terminal import Terminal, Terminals

_NOTE = "typed"
_STORE_SECONDS = 1.0
"""Where a note will do, storing is put off, so that it delays no echo."""


@dataclass(frozen=True)
class InputProgress:
    """An offset in a client's input, and what the input before it has left unfinished."""

    offset: int = 0
    table: str | None = None
    """The key table for the next key, such as after the prefix."""
    pasting: bool = False
    covered: bool = False
    """Keys go to a prompt, an overlay or a mode, and not to a program."""


class InputLedger:
    """The progress of every client, by its pid."""

    def __init__(self, store: Store, terminals: Terminals) -> None:
        self._stored = stored = store.table("input-progress", InputProgress)
        self._terminals = terminals
        self._timer: asyncio.TimerHandle | None = None
        for terminal in terminals if stored else ():
            for key, fields in terminal.notes.get(_NOTE, {}).items():
                if key in stored and fields["offset"] > stored[key].offset:
                    stored[key] = replace(stored[key], **fields)
        self._latest = dict(stored)
        terminals.released.subscribe(self._keep_notes)

    def of(self, pid: int) -> InputProgress:
        """A new client counts from the present time, which is past any note about an earlier one with its pid."""
        if str(pid) not in self._latest:
            self.record(pid, InputProgress(time.time_ns()))
            self.store()
        return self._latest[str(pid)]

    def record(self, pid: int, progress: InputProgress) -> None:
        """Follow it with `note_in` or `store`."""
        self._latest[str(pid)] = progress

    def note_in(self, terminal: Terminal) -> None:
        """Call it inside `KeeperLink.together`, with the writes that the last `record` accounts for."""
        terminal.note(_NOTE, {key: vars(progress) for key, progress in self._latest.items()})
        self._timer = self._timer or asyncio.get_running_loop().call_later(_STORE_SECONDS, self.store)

    def store(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        for key, progress in self._latest.items():
            if self._stored.get(key) is not progress:
                self._stored[key] = progress

    def forget(self, pid: int) -> None:
        self._stored.pop(str(pid), None)
        self._latest.pop(str(pid), None)

    def _keep_notes(self, _: Terminal) -> None:
        """A terminal's notes go with it, before the store is next committed."""
        if self._latest and (other := next(iter(self._terminals), None)):
            self.note_in(other)
            self.store()
