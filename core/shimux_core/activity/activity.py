"""One record for each pane of who typed what into it, and when."""

from __future__ import annotations

import asyncio
import dataclasses
import os
import re
import signal
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Literal

from shimux_core.activity.events import EventLog
from shimux_core.activity.foreground import program_image
from shimux_core.activity.inputs import Draft, Echoer, LastInput
from shimux_core.activity.past import ScreenLog
from shimux_core.activity.questions import look_at_cursor, question_of
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.limits import JOURNAL_BYTES
from shimux_core.shells.hooks import SHELL_VARIABLE, TOKEN_VARIABLE
from shimux_core.shells.tracker import ShellTracker

if TYPE_CHECKING:
    from shimux_core.base.store import Store, Table
    from shimux_core.terminal import Launch, Terminal, Terminals
    from shimux_core.terminal.journal import Journal

State = Literal["exited", "needs_input", "working", "idle"]

QUIET = 0.5
"""Seconds without output or input after which a pane counts as idle."""
_INPUTS_KEPT = 64
_SCREENS_KEPT = 8
_QUESTION = r"(?i)[:：?>]\s*$|pass(?:word|phrase)"


class JournalTail:
    """The end of a released pane's journal. A tmux pane is released at its exit, before waits have read it."""

    def __init__(self, journal: Journal, size: int) -> None:
        self.start, self.end = max(journal.start, journal.end - size), journal.end
        self._data = journal.read(self.start, self.end - self.start) if self.start < self.end else b""

    def read(self, offset: int, size: int) -> bytes:
        return self._data[offset - self.start : offset - self.start + size]


class Activities:
    """Every pane's `Activity`. Make it before any pane starts, so that it follows each shell from its first byte."""

    def __init__(self, store: Store, terminals: Terminals) -> None:
        self._store = store
        self._activities: dict[int, Activity] = {}
        self._screen_logs: dict[int, ScreenLog] = {}
        for terminal in terminals:
            self.of(terminal).shell.follow()
        terminals.started.subscribe(self._on_start)
        terminals.released.subscribe(self._on_release)

    def of(self, terminal: Terminal) -> Activity:
        if (activity := self._activities.get(terminal.id)) is None:
            if terminal.released:
                raise ShimuxError(ErrorCode.NOT_FOUND, "the pane is gone")
            activity = self._activities[terminal.id] = Activity(terminal, self._store, self._screen_log(terminal))
        return activity

    def _screen_log(self, terminal: Terminal, *, is_new: bool = False) -> ScreenLog:
        if terminal.id not in self._screen_logs:
            self._screen_logs[terminal.id] = ScreenLog(terminal, self._store, is_new=is_new)
        return self._screen_logs[terminal.id]

    def _on_start(self, started: tuple[Terminal, Launch]) -> None:
        terminal, launch = started
        self._screen_log(terminal, is_new=True)
        # A program that is no shell needs no record until somebody types into it.
        if TOKEN_VARIABLE in launch.env or terminal.offset or terminal.id in self._activities:
            self.of(terminal).start(launch)

    def _on_release(self, terminal: Terminal) -> None:
        if activity := self._activities.pop(terminal.id, None):
            activity.release()
        if screen_log := self._screen_logs.pop(terminal.id, None):
            screen_log.forget()


class Activity:
    """One pane's last input, half-typed line and shell state, from which waits tell what it is doing."""

    def __init__(self, terminal: Terminal, store: Store, screen_log: ScreenLog) -> None:
        self.terminal = terminal
        self.screen_log = screen_log
        self.events = EventLog(terminal, store)
        self.journal: Journal | JournalTail = terminal.journal
        self.shell = ShellTracker(terminal, store)
        self.changed: Broadcast[None] = Broadcast()
        """Input was reported, a new program started, or the pane was released."""
        self.released = False
        self.keyboard = asyncio.Lock()
        """Held by a script for the whole of an input that takes several writes."""
        self.earlier_inputs: deque[LastInput] = deque(maxlen=_INPUTS_KEPT)
        """The bursts before the last input's, for a wait that starts before their echo. Not stored."""
        self.screens: dict[int, str] = {}
        """What the screen showed at some offsets from which a wait may start, to tell what is new on it. Not stored."""
        self.escape_at = 0.0
        self._key = str(terminal.id)
        self._store = store
        self._inputs: Table[LastInput] = store.table("inputs", LastInput)
        self.last_input = self._inputs.get(self._key) or LastInput()
        self._draft = Draft(unknown=self.last_input.draft)
        self._draft_is_keystrokes = False
        self._held_keys: bytearray | None = None

    @property
    def positions(self) -> dict[str, int]:
        """Named places in the journal: marks and readers' cursors. Assign it to change it."""
        return self._positions.get(self._key, {})

    @positions.setter
    def positions(self, positions: dict[str, int]) -> None:
        if not self.released:
            self._positions[self._key] = positions
            if self.terminal.offset in positions.values():
                self.remember_screen()

    def remember_screen(self) -> None:
        self.screens.pop(self.terminal.offset, None)
        self.screens[self.terminal.offset] = self.terminal.screen.text(join=True)
        if len(self.screens) > _SCREENS_KEPT:
            del self.screens[next(iter(self.screens))]

    @property
    def _positions(self) -> Table[dict[str, int]]:
        return self._store.table("positions", dict[str, int])

    def script_typed(self, data: bytes) -> None:
        """Call just before writing what a script types or pastes. Waits look only at output from here on."""
        self._follow_interrupt(data)
        self._note(data.decode(errors="surrogateescape"))
        # The line that starts a script of `exec` is recorded as that command.
        if self.shell.state.announced is None:
            self.events.typed(data, hidden=self.last_input.echoer == "nobody")
        if self._draft and data.endswith((b"\r", b"\n", b"\x03", b"\x15")):
            self._draft = Draft()
        self._save()

    def text_was_drawn(self) -> None:
        """Call just before the Enter of a script's text that a line editor shows. Nothing drawn so far will match."""
        screen = self.terminal.screen
        self.last_input.note_drawn(self.terminal.offset, screen.cols, screen.modes.bracketed_paste)
        self.remember_screen()
        self._save()

    def person_types(self, data: bytes) -> None:
        """Gives the program a person's keys or paste."""
        if self._held_keys is not None:
            self._held_keys += data
        else:
            self._follow_interrupt(data)
            self._follow_draft(data)
            self.terminal.write_keys(data)

    def _follow_interrupt(self, data: bytes) -> None:
        # To a line editor or a full-screen program, Ctrl-C is a key like any other.
        if b"\x03" in data and self.terminal.line_mode().canonical:
            self.stop_script()

    def stop_script(self) -> None:
        """Has the shell leave out the rest of `exec`'s script, once the program in the foreground has ended."""
        state = self.shell.state
        shell = state.announced_to
        if state.guest is None or not shell or self.terminal.foreground_pid() in (None, shell):
            return
        if program_image(shell) == state.announced_image:
            with suppress(OSError):
                os.kill(shell, signal.SIGINT if state.stops_by_sigint else signal.SIGURG)

    @property
    def holds_keys(self) -> bool:
        return self._held_keys is not None

    @contextmanager
    def holding_keys(self) -> Iterator[None]:
        """What a person types meanwhile reaches the program afterwards."""
        held = self._held_keys = bytearray()
        try:
            yield
        finally:
            self._held_keys = None
            if held and not self.released:
                self.person_types(bytes(held))

    def _follow_draft(self, data: bytes) -> None:
        had_draft = self.has_draft
        if not had_draft:
            self._draft = Draft()
        submitted = self._draft.feed(data.decode(errors="surrogateescape"))
        self.last_input.person_at = time.time()
        if b"\x03" in data:
            self.last_input.interrupted_at = self.terminal.offset
        if submitted is not None:
            self._note(submitted + "\r", already_shown=True)
            self.events.add("input", "… <Enter>", "by a person")
        elif self._draft and not had_draft:
            self._draft_is_keystrokes = self._echoer() == "program"
            self.last_input.draft_on_alternate = self.terminal.screen.modes.alternate_screen
            self.last_input.draft_serial = self.shell.state.serial
        if submitted is not None or bool(self._draft) != self.last_input.draft:
            self._save()

    @property
    def has_draft(self) -> bool:
        """Whether a person has typed something and not yet submitted or erased it."""
        last = self.last_input
        if not self._draft or self.terminal.exit:
            return False
        # Keys for a program that has since ended, such as the q that closed a pager, are nobody's draft.
        if last.draft_on_alternate and not self.terminal.screen.modes.alternate_screen:
            return False
        return not (self._draft_is_keystrokes and last.draft_serial != self.shell.state.serial)

    @property
    def hides_input(self) -> bool:
        """The terminal reads whole lines without showing them. Line editors switch off both."""
        if self.terminal.exit or self.released:
            return False
        canonical, echo = self.terminal.line_mode()
        return canonical and not echo and self.shell.state.announced is None

    @property
    def asks_for_secret(self) -> bool:
        """Input is hidden, and wanted: a program may also turn echo off just to keep its display tidy."""
        terminal = self.terminal
        if not self.hides_input:
            return False
        if terminal.is_being_read() is not False:
            return True
        # A program that waits in select or poll is known only by its question.
        cursor = terminal.screen.cursor
        fresh = cursor.x > 0 and terminal.offset > self.last_input.offset
        return fresh and re.search(_QUESTION, terminal.screen.text(cursor.y, cursor.y)) is not None

    @property
    def shows_request(self) -> bool:
        """The last row before the cursor is unfinished, or reads like a question."""
        screen = self.terminal.screen
        last_row = screen.text(0, screen.cursor.y).rstrip().rpartition("\n")[2]
        return screen.cursor.x > 0 or re.search(_QUESTION, last_row) is not None

    @property
    def awaits_shell(self) -> bool:
        """A line was submitted at the prompt, and the shell has not yet said what became of it."""
        last, shell = self.last_input, self.shell.state
        return shell.phase == "prompt" and last.submitted_at is not None and last.submitted_at >= shell.phase_offset

    @property
    def quiet_for(self) -> float:
        last = self.last_input
        return time.time() - max(self.terminal.last_output_at, last.at, last.person_at, self.shell.state.started_at)

    @property
    def state(self) -> State:
        """For listings: `needs_input` at a question, `idle` at a shell's prompt or when all is quiet."""
        if self.terminal.exit:
            return "exited"
        if self.asks_for_secret or self._holds_up_its_caller():
            return "needs_input"
        if self.shell.state.phase == "prompt":
            return "working" if self.awaits_shell else "idle"
        return "idle" if self.quiet_for >= QUIET else "working"

    def _holds_up_its_caller(self) -> bool:
        """A REPL or a full-screen program does so only if a command has led to it, and nobody has typed there yet."""
        if (question := question_of(self)) is None:
            return False
        if question.kind not in ("full_screen", "prompt", "input") or self.shell.state.phase == "starting":
            return True
        state = self.shell.state
        command = self.shell.command(state.running if state.guest is None else state.guest)
        return command is not None and self.last_input.offset < command.output_start

    def start(self, launch: Launch) -> None:
        self.shell.start(launch.env.get(SHELL_VARIABLE, ""), launch.env.get(TOKEN_VARIABLE, ""))
        self._draft, offset = Draft(), self.terminal.offset
        if offset or self._key in self._inputs:
            self.last_input = LastInput(offset=offset, echo_from=offset, program_from=offset)
            self.remember_screen()
            self._save()
        self.changed.emit(None)

    def release(self) -> None:
        self.released = True
        self.journal = JournalTail(self.terminal.journal, JOURNAL_BYTES if self.changed else 0)
        self.shell.forget()
        self.events.forget()
        self._inputs.pop(self._key, None)
        self._positions.pop(self._key, None)
        self.changed.emit(None)

    def _note(self, text: str, *, already_shown: bool = False) -> None:
        terminal, last = self.terminal, self.last_input
        screen = terminal.screen
        before = dataclasses.replace(last, whole_text="")
        last.on_alternate = screen.modes.alternate_screen
        cursor, echoer = screen.cursor, self._echoer()
        if last.on_alternate or echoer != "shell":
            self.remember_screen()
        last.note(text, terminal.offset, cursor.x, echoer, already_shown=already_shown)
        if before.text and last.echo_from != before.echo_from:
            self.earlier_inputs.append(before)
        if echoer == "shell":
            last.last_prompt = ""
        if last.echoer != "program" or last.on_alternate or not last.column:
            last.prompt, last.row = "", None
        elif last.echo_from == last.offset:
            last.prompt = screen.text(cursor.y, cursor.y).rstrip() + " "
            last.row = screen.scrolled + cursor.y
            if look_at_cursor(screen) == "prompt":
                last.last_prompt = last.prompt

    def _echoer(self) -> Echoer:
        if self.shell.state.phase in ("prompt", "continuation"):
            return "shell"
        if self.terminal.exit:
            return "nobody"
        canonical, echo = self.terminal.line_mode()
        return "terminal" if echo else "nobody" if canonical else "program"

    def _save(self) -> None:
        self.last_input.draft = bool(self._draft)
        self._inputs[self._key] = self.last_input
        self.changed.emit(None)
