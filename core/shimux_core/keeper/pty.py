"""A terminal as the keeper holds it: a pty, its journal, and how far the server has got with it.

Nothing is ever dropped. The pty is read only so far ahead of the screen, and never so far that the ring would lose
what the last checkpoint needs; beyond that the program waits.
"""

from __future__ import annotations

import fcntl
import os
import select
import signal
import struct
import termios
import time
from contextlib import suppress

from shimux_core.base.errors import ShimuxError
from shimux_core.base.limits import KIB
from shimux_core.keeper.input_queue import REPLY, InputQueue
from shimux_core.keeper.journal_file import JournalFile
from shimux_core.keeper.protocol import MAX_LEAD, RING_BYTES
from shimux_core.keeper.window_size import window_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from shimux_core.keeper.loop import Loop
    from shimux_core.keeper.programs import Program
    from shimux_core.keeper.protocol import Message

_FIRST_LEAD = 4 * KIB
_LEAD_WITHOUT_SERVER = 32
"""The factor by which the lead grows while no server runs, so that a restart does not block programs."""
_BATCH_BYTES = 64 * KIB
_PTY_BYTES = 72 * KIB
"""More than a pty can buffer, so reading this much takes all that was written before the read began."""
_STREAM_BYTES = 16 * KIB
_PAUSE_SECONDS = 0.001
"""So many bytes without such a pause are a stream. A pty gives it out in crumbs, too small to wake the server for."""
_RETRY_SECONDS = 1.0
_SUSPECT_CRASHES = 2
_SUSPECT_KILLS = 10
"""A kill from outside may hit at any moment; only a long run of them, as for lack of memory, points at a terminal."""


class Pty:
    """One terminal in the keeper: copies its program's output to the journal and queued input to the program."""

    def __init__(
        self,
        terminal_id: int,
        size: tuple[int, int],
        notes: dict[str, object],
        loop: Loop,
        notify: Callable[[Message], None],
        notify_soon: Callable[[Message], None],
    ) -> None:
        self.id = terminal_id
        self.notes = notes
        self.stop_signal = 0
        self.program: Program | None = None
        self.input = InputQueue()
        self.screen_changes: list[object] = []
        """Those since the last checkpoint. The protocol calls them marks."""
        self.checkpoint_slices = bytearray()
        """What has come of a checkpoint that is sent in slices."""
        self.announced = False
        # Servers that died with this terminal in their engine, since it last got further.
        self._crashes = self._kills = 0
        self._loop = loop
        self._notify, self._notify_soon = notify, notify_soon
        self._stream_from = 0
        self._identity = (0, "", 0)
        self._fed = 0
        self._lead = self._asked_lead = _FIRST_LEAD
        self._paused = False
        self._read_suspended = False
        self._exit: tuple[int | None, int | None, float] | None = None
        self._drain_to = 0
        """After the exit: the offset at which the pty is closed, unless its output ends sooner."""
        self._unstored = b""
        self._unstored_checkpoint: tuple[int, bytes, int] | None = None
        self.journal = JournalFile(*size, self._moved)

    def describe(self, unpack: bool = True) -> tuple[dict[str, object], list[int]]:
        journal = self.journal
        description = {
            **dict(zip(("pid", "tty", "tag"), self._identity, strict=True)),
            "running": self.program is not None,
            "exit": None if self.program else self._exit,
            "announced": self.announced,
            "paused": self._paused,
            "cols": journal.size[0],
            "rows": journal.size[1],
            "end": journal.end,
            "fed": self._fed,
            "ticks": journal.ticks,
            "last_output_at": journal.last_output_at,
            "checkpoint": journal.checkpoint,
            "marks": self.screen_changes,
            "notes": self.notes,
            "queued": self.input.size,
            "suspect": self._crashes >= _SUSPECT_CRASHES or self._kills >= _SUSPECT_KILLS,
        }
        if journal.packed and not unpack:
            return description, []
        return description, [journal.fd, self.program.master] if self.program else [journal.fd]

    def run(self, program: Program | None) -> None:
        """Takes a new program, hanging up on the present one, if any."""
        self._read(self.journal.end + _PTY_BYTES)
        self.hang_up()
        self.program = program
        self._identity = (program.pid, program.tty, program.tag) if program else (0, "", 0)
        self._exit = None
        self.announced = False
        self._watch()

    def hang_up(self) -> None:
        if self.program:
            self._loop.watch(self.program.master)
            self.program.hang_up()
            self.program = None
            self.input.drop(self._delivered)

    def close(self) -> None:
        self.hang_up()
        self._loop.cancel(self._try_again)
        self.journal.close()

    def reaped(self, status: int) -> None:
        code = os.waitstatus_to_exitcode(status)
        self._exit = (code, None, time.time()) if code >= 0 else (None, -code, time.time())
        # A child of the program may go on printing for ever.
        self._drain_to = self.journal.end + len(self._unstored) + _PTY_BYTES
        self._continue_reading()

    def fed(self, offset: int, lead: int, replies: bytes) -> None:
        self._fed = offset
        self._lead = self._asked_lead = min(lead, MAX_LEAD)
        self._crashes = self._kills = 0
        if replies:
            self.write(replies, REPLY)
        self._continue_reading()

    def checkpoint(self, offset: int, data: bytes, newer_changes: int = 0) -> None:
        self._unstored_checkpoint = (offset, data, len(self.screen_changes) - newer_changes)
        self.checkpoint_slices = bytearray()
        self._crashes = self._kills = 0
        if offset > self._fed:
            self._fed = offset  # The server skipped what its engine could not take.
        self._try_again()

    def blame(self, killed: bool) -> None:
        self._kills += killed
        self._crashes += not killed

    def server_ready(self) -> None:
        if self._fed == self.journal.end:
            self._kills = 0

    def server_left(self) -> None:
        self._lead = min(self._asked_lead * _LEAD_WITHOUT_SERVER, MAX_LEAD)
        self.input.forget_tokens()
        self._watch()

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self._watch()

    def drain(self) -> None:
        if not self._paused:
            self._read(min(self.journal.end, self._fed + self._lead) + _PTY_BYTES)
            self._watch()

    def inject(self, data: bytes) -> None:
        if self._unstored or self.journal.end + len(data) > self._bound():
            raise ShimuxError("journal_full", "the terminal's journal cannot take more output now")
        self.journal.append(data)
        self._notify(("output", self.id, self.journal.end))

    def resize(self, cols: int, rows: int) -> None:
        if (cols, rows) != self.journal.size:
            self.journal.size = (cols, rows)
            if self.program:
                fcntl.ioctl(self.program.master, termios.TIOCSWINSZ, window_size(cols, rows))
            with suppress(OSError):  # The next tick will have the size.
                self.journal.tick()

    def write(self, data: bytes, token: int) -> None:
        self.input.add(data, token)
        self._writable()

    def continue_if_unstoppable(self) -> None:
        """One that stopped for using the terminal from the background would only stop again."""
        if self.stop_signal in (signal.SIGSTOP, signal.SIGTSTP) and self.program and self.notes.get("unstoppable"):
            self.stop_signal = 0
            with suppress(OSError):
                os.killpg(self.program.pid, signal.SIGCONT)

    def withdraw(self, token: int) -> int:
        taken = self.input.withdraw(token)
        self._watch()
        return taken

    def unread_input(self) -> int:
        in_pty = 0
        if self.program:
            with suppress(OSError):
                # Linux passes what was written on to the reader's side later, and a poll waits for that.
                poller = select.poll()
                poller.register(self.program.slave, select.POLLIN)
                poller.poll(0)
                (in_pty,) = struct.unpack("i", fcntl.ioctl(self.program.slave, termios.FIONREAD, bytes(4)))
        return self.input.size + in_pty

    def _bound(self) -> int:
        return min(self._fed + 2 * MAX_LEAD, self.journal.checkpoint[0] + RING_BYTES)

    def _watch(self) -> None:
        if self.program:
            room = self.journal.end < min(self._fed + self._lead, self._bound())
            reading = room and not (self._paused or self._read_suspended or self._unstored)
            self._loop.watch(
                self.program.master, self._readable if reading else None, self._writable if self.input.size else None
            )

    def _continue_reading(self) -> None:
        if self.program and self._exit:
            exhausted = self._read(self._drain_to)
            if (exhausted or self.journal.end >= self._drain_to) and not self._unstored:
                self.hang_up()
                self._notify(("exit", self.id, *self._exit))
        self._watch()

    def _readable(self) -> None:
        self._read(min(self._fed + self._lead, self.journal.end + _BATCH_BYTES))
        self._continue_reading()

    def _read(self, until: int) -> bool:
        """Copies output into the journal, up to that offset. Returns whether the pty had no more."""
        if not self.program or self._unstored:
            return False
        room = min(until, self._bound()) - self.journal.end
        master = self.program.master
        chunks = []
        try:
            while room > 0 and (chunk := os.read(master, min(room, _BATCH_BYTES))):
                chunks.append(chunk)
                room -= len(chunk)
            closed = room > 0
        except BlockingIOError:
            closed = False
        except OSError:
            closed = True
        if closed and not self._exit:
            # Somebody revoked the slave, and the master would now be readable all the time with nothing to read.
            self._read_suspended = True
            self._loop.after(_RETRY_SECONDS, self._try_again)
        if chunks:
            self._unstored = b"".join(chunks)
            self._store()
        return room > 0

    def _store(self) -> None:
        try:
            if self._unstored_checkpoint:
                offset, data, covered = self._unstored_checkpoint
                self.journal.store_checkpoint(offset, data)
                del self.screen_changes[:covered]
                self._unstored_checkpoint = None
            if self._unstored:
                self._store_output()
        except OSError as error:
            self._loop.log.say(f"terminal {self.id} waits, since its journal cannot be written: {error.strerror}")
            self._loop.after(_RETRY_SECONDS, self._try_again)

    def _store_output(self) -> None:
        journal = self.journal
        start, before = journal.end, journal.last_output_at
        journal.append(self._unstored)
        self._unstored = b""
        if journal.last_output_at - before > _PAUSE_SECONDS:
            self._stream_from = start
        can_wait = start - self._stream_from >= _STREAM_BYTES and journal.end - self._fed < self._lead // 2
        (self._notify_soon if can_wait else self._notify)(("output", self.id, journal.end))

    def _try_again(self) -> None:
        self._read_suspended = False
        self._store()
        self._continue_reading()

    def _writable(self) -> None:
        if self.program:
            self.input.write_to(self.program.master, self._delivered)
            self._watch()
        else:
            self.input.drop(self._delivered)

    def _delivered(self, token: int, count: int) -> None:
        self._notify(("delivered", self.id, token, count))

    def _moved(self, error: OSError) -> None:
        self._loop.log.say(f"terminal {self.id}: its journal moved to memory: {error.strerror}")
        self._notify(("moved", self.id))
