"""One pty with its program, screen and journal."""

import asyncio
import itertools
import os
import termios
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from shimux_core.base import limits, platform, process_settings
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper.protocol import Message
from shimux_core.screen import make_screen
from shimux_core.screen.protocol import Event, Screen
from shimux_core.screen.requests import MAX_TEXT
from shimux_core.terminal.canonical import line_after
from shimux_core.terminal.description import TerminalDescription
from shimux_core.terminal.holds import JournalHold, JournalHolds
from shimux_core.terminal.journal import Journal
from shimux_core.terminal.link import KeeperLink
from shimux_core.terminal.noted_events import NotedEvents
from shimux_core.terminal.screen_replay import ScreenReplay
from shimux_core.terminal.values import Exit, Launch, LineMode, Output, check_size

if TYPE_CHECKING:
    from shimux_core.terminal.terminals import Terminals

_CATCH_UP_SECONDS = 5.0
_INJECT_CHUNK = 1 << 16


class Terminal:
    """One terminal in the server: its program, screen, journal and input.

    Its broadcasts are live only: what a server replays after a restart is not announced again.
    """

    def __init__(self, link: KeeperLink, terminal_id: int, terminals: "Terminals") -> None:
        self.id = terminal_id
        self.pid = 0
        """The pid of its latest program; 0 if it never had one."""
        self.tty = ""
        self.tag = 0
        """The `process_tag` that identifies that program's descendants."""
        self.journal = Journal(lambda: int(link.request("describe", terminal_id)["ticks"]))
        self.exit: Exit | None = None
        """Set once the program is reaped and the screen has all its output."""
        self.last_output_at = 0.0
        """Unix time; that of the terminal's creation until there is output."""
        self.notes: Mapping[str, Any] = {}
        """What `note` had stored when the keeper last described this terminal."""
        self.paused = False
        self.released = False
        self.outlasts_commit = False
        """The keeper keeps it for a loop turn after `release`, so that a crash cannot lose its exit."""

        self.output: Broadcast[Output] = Broadcast()
        """Each chunk of output, after the screen has taken it."""
        self.events: Broadcast[Event] = Broadcast()
        """The screen's events, except replies, which go to the program."""
        self.ended: Broadcast[Exit] = Broadcast()
        self.changed: Broadcast[None] = Broadcast()
        """The screen changed other than by output."""

        self.replay = ScreenReplay(link, terminal_id, self.journal, self._load_screen)
        self.journal.before_read = self._open_journal
        self.holds = JournalHolds(self.journal, self._note_holds, self._holds_changed)
        self._link = link
        self._terminals = terminals
        self._unloaded_size = (1, 1)
        self._pty = -1
        self._coming_exit: Exit | None = None
        self._announcing = False
        self._injected: list[range] = []
        """The offsets of what was injected and is not fed yet."""
        self._noted_events = NotedEvents(self.note)
        self._maybe_queued = 0
        self._line_begun = 0
        self._printed_before_turn: int | None = None
        """Set while it is the loop turn in which the program was started or given input."""
        self._tokens = itertools.count(1)
        self._deliveries: dict[int, asyncio.Future[int]] = {}

    @property
    def screen(self) -> Screen:
        """The current screen. Do not keep it: it is replaced after a fault in the engine, or unloaded after the end."""
        if self.exit and not self.released:
            self._terminals.ended.screen_used(self)
        return self.replay.screen

    def _keep_screen(self) -> None:
        """Loads it now, since it cannot be rebuilt in the middle of taking output."""
        if not self.replay.loaded:
            self._load_screen()

    def _load_screen(self) -> None:
        if self.released:
            self.replay.screen = make_screen(*self.size, 0)
        else:
            self._link.spin_guard.allow_longest()
            self.replay.recover(self.describe())

    @property
    def size(self) -> tuple[int, int]:
        """The screen's columns and rows, without loading it."""
        return (self.replay.screen.cols, self.replay.screen.rows) if self.replay.loaded else self._unloaded_size

    @property
    def offset(self) -> int:
        """The bytes that the screen has taken: `journal.end`."""
        return self.journal.end

    @property
    def running(self) -> bool:
        """Whether it has a program that is not reaped yet. Unlike `exit`, this does not wait for the screen."""
        return self._pty >= 0

    def hold(self, offset: int, key: str | None = None) -> JournalHold:
        """Keeps the output from `offset` on readable, by making the program wait if need be.

        An offset that is no longer retained becomes `journal.start`. A hold with a key outlives this server, for the
        reader to take again under the same key.
        """
        self._open_journal()
        return self.holds.add(offset, key)

    def note(self, key: str, value: object) -> None:
        """Leaves a value with the keeper for later servers. Unlike the store, this is in order with `write`."""
        if not self.released:
            self._link.send("note", self.id, key, value)

    def _note_holds(self, places: dict[str, int], since: dict[str, float]) -> None:
        # A server that makes way for another releases its holds, but their readers will be back.
        if not self._link.leaving:
            self.note("awaited", since)
            self.note("holds", places)

    def _holds_changed(self) -> None:
        if self.behind:
            self._terminals.schedule(self)
        elif self.released and not self.holds:
            self._close_files()
            self.journal.end = self.journal.written = 0

    def write(self, data: bytes) -> None:
        """Queues input in the keeper: in order and, once this returns, exactly once. An ended program gets none."""
        if data and self.running:
            self._line_begun = 0
            self._queue(data, 0)

    def write_checked(self, data: bytes, begun: int) -> None:
        """As `write`, for input of which `check_lines` has just returned `begun`."""
        self.write(data)
        self._line_begun = begun

    def write_keys(self, data: bytes) -> None:
        """What a person typed."""
        self.write(data)

    async def deliver(self, data: bytes, timeout: float) -> int:
        """Writes input and waits for the pty to take it. Returns how much it took; the rest is withdrawn.

        Raises ShimuxError, having sent nothing, if the kernel would cut a line of it.
        """
        if not (data and self.running):
            return 0
        begun = self.check_lines(data)
        token = next(self._tokens)
        self._queue(data, token)
        self._line_begun = begun
        self._deliveries[token] = asyncio.get_running_loop().create_future()
        delivery = self._deliveries[token]
        try:
            await asyncio.wait([delivery], timeout=timeout)
        finally:
            if not delivery.done():
                taken = int(self._link.request("withdraw", self.id, token))
                if not delivery.done():
                    self._deliveries.pop(token).set_result(taken)
        return delivery.result()

    def check_lines(self, data: bytes) -> int:
        """Raises ShimuxError if the kernel would cut a line of this input. Returns the length of its last line."""
        return line_after(self._line_begun, data) if self.line_mode().canonical else 0

    def _queue(self, data: bytes, token: int) -> None:
        if self._maybe_queued + len(data) > limits.QUEUED_INPUT_BYTES:
            self._maybe_queued = self.unread_input()
        if self._maybe_queued + len(data) > limits.QUEUED_INPUT_BYTES:
            raise ShimuxError(
                ErrorCode.INPUT_LIMIT,
                f"more than {limits.QUEUED_INPUT_BYTES // limits.MIB} MiB of input would be waiting for the program "
                "to read it; nothing was sent",
            )
        self._maybe_queued += len(data)
        self._note_cause()
        self._link.send("write", self.id, data, token)

    def line_mode(self) -> LineMode:
        """The pty's canonical and echo flags; both false when there is no program."""
        flags = 0
        if self.running:
            with suppress(termios.error):
                flags = termios.tcgetattr(self._pty)[3]
        return LineMode(bool(flags & termios.ICANON), bool(flags & termios.ECHO))

    def unread_input(self) -> int:
        """The bytes that wait for the program to read them, not counting an unfinished line in canonical mode."""
        return int(self._link.request("queued", self.id)) if self.running else 0

    def is_being_read(self) -> bool | None:
        """Whether a process is blocked in reading the terminal, as opposed to polling it. None if that is not known."""
        if not (platform.HAS_TTY_READ_LOCK and self.running):
            return None
        # A reader holds a lock of the line discipline while it sleeps, so even a read of nothing would block.
        try:
            fd = os.open(self.tty, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
            try:
                os.read(fd, 0)
            finally:
                os.close(fd)
        except OSError as error:
            return isinstance(error, BlockingIOError) or None
        return False

    def foreground_pid(self) -> int | None:
        """The leader of the foreground process group; None when there is no program."""
        if self.running:
            with suppress(OSError):
                return os.tcgetpgrp(self._pty) or None
        return None

    def printed_so_far(self) -> int:
        """The offset after all that the program has written, less what this loop turn may have made it write."""
        if self._printed_before_turn is not None:
            return self._printed_before_turn
        if self.running:
            self._link.request("drain", self.id)
        return self.journal.written

    def _note_cause(self) -> None:
        if self._printed_before_turn is None:
            self._printed_before_turn = self.journal.written
            asyncio.get_running_loop().call_soon(setattr, self, "_printed_before_turn", None)

    async def catch_up(self) -> None:
        """Returns when the screen shows all that the program had written when this was called. The wait is bounded."""
        if self.running:
            self._link.request("drain", self.id)
        goal = self.journal.written
        deadline = time.monotonic() + _CATCH_UP_SECONDS
        while self.offset < goal and self.behind and time.monotonic() < deadline:
            await asyncio.sleep(0)  # The loop is not idle: each of its turns feeds a slice.

    def resize(self, cols: int, rows: int, by_way_of: tuple[int, int] | None = None) -> None:
        """As tmux, the screen first takes the size `by_way_of`, which can move rows. The program is not told of it."""
        if by_way_of and by_way_of not in (self.size, (cols, rows)) and self._can_detour(cols, rows):
            check_size(cols, rows)
            self._change("resize", *by_way_of)
        if (cols, rows) != self.size:
            check_size(cols, rows)
            self._change("resize", cols, rows)
            self._link.send("resize", self.id, cols, rows)

    def _can_detour(self, cols: int, rows: int) -> bool:
        """A lower screen drops the rows below the cursor, which a program draws again only if its size has changed."""
        screen = self.screen
        if not screen.rules.as_tmux:
            return False
        if (cols, rows) != self.size:
            return True
        below = screen.cursor.y + 1
        return not screen.modes.alternate_screen and (below == rows or not screen.text(below).strip())

    def clear_history(self) -> None:
        self._change("clear_history")

    def reset(self) -> None:
        self._change("reset")

    def set_history_limit(self, limit: int) -> None:
        limit = min(limit, limits.MAX_HISTORY_ROWS)
        if limit != self.screen.history_limit:
            self._change("set_history_limit", limit)
            self._link.send("note", self.id, "history_limit", limit)

    def set_options(self, alternate_screen: bool, scroll_on_clear: bool) -> None:
        if (alternate_screen, scroll_on_clear) != self.screen.options:
            self._change("set_options", alternate_screen, scroll_on_clear)

    def give_title(self, title: str) -> None:
        self.replay.apply_screen_change("give_title", *map(ord, title[:MAX_TEXT]))

    def _change(self, name: str, *arguments: int) -> None:
        self.replay.apply_screen_change(name, *arguments)
        self.changed.emit(None)

    def pause(self) -> None:
        """Stops reading output, so that the program waits once the pty is full. Its exit is still reported."""
        self.paused = True
        self._link.send("pause", self.id, True)

    def resume(self) -> None:
        self.paused = False
        self._link.send("pause", self.id, False)

    def inject(self, data: bytes) -> None:
        """Adds bytes to the journal and the screen, as if the program had printed them."""
        self._keep_screen()
        for start in range(0, len(data), _INJECT_CHUNK):
            chunk = data[start : start + _INJECT_CHUNK]
            self._link.request("inject", self.id, chunk)
            self._injected.append(range(self.journal.written - len(chunk), self.journal.written))
            self._feed_all()

    def respawn(self, launch: Launch) -> None:
        """Starts a program on a new pty, with the same screen and journal.

        One that still runs is hung up on, and its end is not announced. If this raises, nothing has changed.
        """
        self._keep_screen()
        self.start(launch)
        self._terminals.ended.forget(self)
        self.exit = self._coming_exit = None
        self._line_begun = 0
        self._feed_all()
        self.describe()
        self._terminals.started.emit((self, launch))

    def release(self) -> None:
        """Hangs up on the program and forgets everything.

        The screen stays readable until this object is dropped, and the journal until its last hold is released.
        """
        if self.released:
            return
        self.released = True
        self._terminals.forget(self)
        self.close_pty()
        self.journal.written = self.journal.end
        self._holds_changed()
        if self.outlasts_commit:
            asyncio.get_running_loop().call_soon(self._link.send, "release", self.id)
        else:
            self._link.send("release", self.id)
        for token in list(self._deliveries):
            self._deliveries.pop(token).set_result(0)

    # The rest is for `Terminals`.

    def start(self, launch: Launch) -> None:
        program = os.fsencode(launch.find_program()) if launch.argv else b""
        argv = [os.fsencode(word) for word in launch.argv]
        env = {os.fsencode(name): os.fsencode(value) for name, value in launch.env.items() if name and "=" not in name}
        line = process_settings.with_characters(launch.settings, launch.characters)
        if launch.ignores_terminal_stops and self._link.version >= 2:
            line = process_settings.ignoring_terminal_stops(line)
        settings = [line] if line and argv else []
        if settings and self._link.version < 2:
            argv = process_settings.through_interpreter(settings.pop(), program, argv, env)
            program = argv[0]
        self._note_cause()
        self._link.request("start", self.id, program, argv, os.fsencode(launch.cwd), env, *settings)

    def take_over(self) -> TerminalDescription:
        """Goes on from where the last server was, but for the screen."""
        description = self.describe(unpack=self._link.version < 2)
        self.journal.end = description["fed"]
        self._unloaded_size = (description["cols"], description["rows"])
        return description

    def describe(self, *, unpack: bool = True) -> TerminalDescription:
        """Takes the terminal's files and facts from the keeper."""
        self._close_files()
        answer, fds = self._link.request_with_fds("describe", self.id, *([] if unpack else [False]))
        description: TerminalDescription = answer
        self._close_files()
        self.journal.fd, self._pty = (*fds, -1, -1)[:2]
        if len(fds) < (2 if description["running"] else unpack):
            raise ShimuxError(ErrorCode.NO_DESCRIPTORS, "the server has no file descriptor left; raise `ulimit -n`")
        self.pid, self.tty, self.tag = description["pid"], description["tty"], description["tag"]
        self.paused, self.notes = description["paused"], description["notes"]
        self.last_output_at = description["last_output_at"]
        self._maybe_queued = description["queued"]
        self.journal.written = max(self.journal.written, description["end"])
        if description["exit"] and description["announced"]:
            self.exit = Exit(*description["exit"])
        elif description["exit"]:
            self._coming_exit = Exit(*description["exit"])
        if self._coming_exit or self.exit:
            self.close_pty()
        if self.exit and fds:
            self._terminals.ended.journal_used(self)
        if self.journal.end < self.journal.written or self._coming_exit:
            self._terminals.schedule(self)
        return description

    def take_notice(self, notice: Message) -> None:
        match notice:
            case ("output", _, end):
                self.journal.written = max(self.journal.written, end)
                self._terminals.schedule(self)
            case ("exit", _, code, signal, at):
                self._coming_exit = Exit(code, signal, at)
                self.close_pty()
                self._terminals.schedule(self)
            case ("delivered", _, token, count) if token in self._deliveries:
                self._deliveries.pop(token).set_result(count)
            case ("moved", _):
                self.describe()

    @property
    def behind(self) -> bool:
        """Whether `step` has something to do."""
        if self.released:
            return False
        return not self.holds.stall() if self.journal.end < self.journal.written else self._coming_exit is not None

    def step(self) -> None:
        """Feeds one chunk, or announces the end when none is left."""
        if self.journal.end < self.journal.written:
            if not self.holds.stall():
                self._feed_chunk()
        elif self._coming_exit:
            self.exit, self._coming_exit = self._coming_exit, None
            self._link.send("announced", self.id)
            self._terminals.ended.journal_used(self)
            self.ended.emit(self.exit)

    def _feed_chunk(self) -> None:
        offset = self.journal.end
        own = self._injected[0] if self._injected else range(self.journal.written, self.journal.written)
        with self._link.together():
            data, events = self.replay.step(own.stop if offset in own else own.start, self._terminals.answer_clipboard)
            self._noted_events.add(self.journal.end, events)
        if self._injected and self.journal.end == own.stop:
            del self._injected[0]
        self.last_output_at = time.time()
        self._announcing = True
        self.output.emit(Output(data, offset, offset in own))
        for event in events:
            self.events.emit(event)
        self._announcing = False
        self._noted_events.announced(self.journal.end)

    def _feed_all(self) -> None:
        # Feeding from inside a subscriber would show the other subscribers the chunks out of order.
        while self.journal.end < self.journal.written and not self._announcing:
            self._feed_chunk()
        self.holds.break_overtaken()

    def _open_journal(self) -> None:
        if self.released:
            return
        if self.journal.fd < 0:
            self.describe()
        elif self.exit:
            self._terminals.ended.journal_used(self)

    def close_journal(self) -> None:
        """Has the keeper close it too, until it is next read."""
        self._close_files()
        if self._link.version >= 2:
            self._link.send("pack", self.id)

    def unload(self) -> None:
        self._unloaded_size = self.size
        self.replay.unload()
        self.close_journal()

    def close_pty(self) -> None:
        if self._pty >= 0:
            os.close(self._pty)
            self._pty = -1

    def _close_files(self) -> None:
        self.close_pty()
        if self.journal.fd >= 0:
            os.close(self.journal.fd)
            self.journal.fd = -1
