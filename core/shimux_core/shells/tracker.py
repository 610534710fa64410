"""Follows a pane's shell by its marks, and keeps a record of its commands.

The hooks print OSC 133 marks that carry a secret token, and each mark moves the shell to a phase:

    starting      the start-up files run; only a shell launched with hooks begins here
    prompt        after a `prompt` mark: the line editor reads a command
    continuation  after a `continuation` mark: it asks for the rest of one
    running       after `C`, which opens a command; `end` notes where its output stops
    prompting     after `D`, which closes the command with its status, until the next prompt
    unmarked      no hooks: another program, hooks that could not be installed, or a shell that lost them

A `prompt` mark also closes an open command, with no status. Prompts are numbered, so that a mark which is printed
again (by a redrawn prompt, or `cat` of a log) is ignored.

`exec` needs no hooks. Its scripts print a `C` and a `D` with the field `guest`, which open and close a command and
leave the phase alone. The line that starts one is not recorded.

The state is stored whenever a mark changes it, together with that mark's place in the journal. After a recovery the
journal is scanned from there, so a mark counts exactly once however the server went down.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from shimux_core.base.records import dataclass
from shimux_core.shells.marks import Mark, MarkScanner

if TYPE_CHECKING:
    from collections.abc import Callable, MutableMapping

    from shimux_core.base.store import Store
    from shimux_core.terminal import Output, Terminal

COMMANDS_KEPT = 1000
COMMAND_TEXT_KEPT = 4096

Phase = Literal["starting", "prompt", "continuation", "running", "prompting", "unmarked"]


@dataclass
class ShellCommand:
    """One command that a shell ran. Its output is a range of the journal."""

    index: int
    line: str | None
    cwd: str | None
    started_at: float
    output_start: int
    output_end: int | None = None
    ended_at: float | None = None
    exit_code: int | None = None
    refused: bool = False
    """It is a script of `exec` that did not parse."""


@dataclass
class ShellState:
    """What is stored about a pane's shell, as of the journal offset `scanned`."""

    name: str
    token: str
    started_at: float
    scanned: int
    phase: Phase
    phase_offset: int
    phase_at: float = 0.0
    serial: int = 0
    next_index: int = 0
    running: int | None = None
    guest: int | None = None
    """The open script of `exec`. The name is stored, and is in the marks of running scripts."""
    announced: str | None = None
    """The text of the next command, when it is we who type it."""
    announced_to: int | None = None
    """The process that had the terminal then."""
    announced_image: str = ""
    """Differs once that process has replaced its program."""
    held: str | None = None
    """The file with the code of the script that has not started yet."""
    last_script: int | None = None
    outer_script: int | None = None
    """The script that started the shell which now has the terminal."""
    stops_by_sigint: bool = False
    """The open script has no trap for SIGURG, the usual signal to leave out the rest."""
    end_offset: int = 0
    end_status: int | None = None
    """Of the last `D`, also when no command ran."""


class ShellTracker:
    """Moves one pane's `ShellState` from phase to phase, and opens and closes its commands."""

    def __init__(self, terminal: Terminal, store: Store) -> None:
        self._terminal, self._key = terminal, str(terminal.id)
        self._states: MutableMapping[str, ShellState] = store.table("shells", ShellState)
        self._commands: MutableMapping[str, ShellCommand] = store.table("commands", ShellCommand)
        self._subscriptions: list[Callable[[], None]] = []
        self.state = self._states.get(self._key) or ShellState("", "", 0.0, 0, "unmarked", 0)
        self._scanner = MarkScanner("", 0)

    def start(self, name: str, token: str) -> None:
        """A new program runs in the pane: a shell with hooks that use this token, or, without a name, anything else."""
        self._close_all(self._terminal.offset, time.time(), None)
        self._stop()
        self._drop_held()
        offset = self._terminal.offset
        phase: Phase = "starting" if name else "unmarked"
        self.state = ShellState(name, token, time.time(), offset, phase, offset, next_index=self.state.next_index)
        self._save()
        self.follow()

    def follow(self) -> None:
        """Scans what the journal holds beyond the stored state, then goes on with live output."""
        terminal = self._terminal
        if not self.state.token:
            return
        self._scanner = scanner = MarkScanner(self.state.token, max(self.state.scanned, terminal.journal.start))
        while (size := min(terminal.offset - scanner.offset, 1 << 20)) > 0:
            if not (data := terminal.journal.read(scanner.offset, size)):
                break
            for mark in scanner.feed(data):
                self._take(mark, terminal.journal.time_at(mark.start))
        scanner.offset = terminal.offset
        self._subscriptions = [terminal.output.subscribe(self._on_output), terminal.ended.subscribe(self._on_end)]
        if terminal.exit:
            self._on_end(None)

    def forget(self) -> None:
        """Takes the pane out of the store. Whoever still waits on it can read its commands."""
        self._stop()
        self._on_end(None)
        self._drop_held()
        keys = [f"{self._key}:{command.index}" for command in self.commands()]
        self._commands = {key: self._commands.pop(key) for key in keys}
        self._states.pop(self._key, None)
        self._states = {}

    def command(self, index: int | None) -> ShellCommand | None:
        return self._commands.get(f"{self._key}:{index}")

    def commands(self) -> list[ShellCommand]:
        indexes = range(max(self.state.next_index - COMMANDS_KEPT, 0), self.state.next_index)
        return [command for index in indexes if (command := self.command(index))]

    def next_tag(self) -> str:
        """What the marks of the next script must carry."""
        if not self.state.token:
            self.state.token, self.state.scanned = os.urandom(6).hex(), self._terminal.offset
            self.follow()
        return f"{self.state.token}.{self.state.next_index}"

    def announce(self, script: str, held: str, image: str) -> None:
        """Says that the line which runs this script is about to be typed. The file `held` is removed when it starts."""
        self._drop_held()
        state = self.state
        state.announced, state.held, state.last_script = script[:COMMAND_TEXT_KEPT], held, state.next_index
        state.announced_to, state.announced_image = self._terminal.foreground_pid(), image
        self._save()

    def withdraw(self) -> None:
        """The announced script did not start, and now never will."""
        self._drop_held()
        self.state.announced = self.state.last_script = None
        self._save()

    def abandon_script(self, offset: int, status: int | None, *, nested: bool = False) -> None:
        """A shell is at its prompt, though the script printed no `D`. If `nested`, it will when that shell ends."""
        self._close(self.state.guest, offset, time.time(), status)
        if nested:
            self.state.outer_script = self.state.guest
        self.state.guest = None
        self._save()

    def abandon_hooks(self) -> None:
        """The shell lost them, or replaced itself with one that has none. A later `prompt` mark is believed again."""
        self._close_all(self._terminal.offset, time.time(), None)
        self.state.phase = "unmarked"
        self._save()

    def _drop_held(self) -> None:
        if self.state.held:
            with suppress(OSError):
                os.unlink(self.state.held)
            self.state.held = None

    def _send_held(self, path: str) -> None:
        # Without the file, the empty line still ends the shell's reading.
        data = b"\n"
        with suppress(OSError), open(path, "rb") as file:
            data = file.read()
        self._terminal.write(data)
        self._drop_held()

    def _stop(self) -> None:
        while self._subscriptions:
            self._subscriptions.pop()()

    def _save(self) -> None:
        self._states[self._key] = self.state

    def _on_output(self, output: Output) -> None:
        for mark in self._scanner.feed(output.data):
            self._take(mark, time.time())

    def _on_end(self, _: object) -> None:
        if ending := self._terminal.exit:
            self._close_all(self._terminal.offset, ending.at, ending.status)
            self._drop_held()
            self._save()

    def _take(self, mark: Mark, now: float) -> None:
        state = self.state
        if "guest" in mark.fields:
            self._take_script(mark, now)
        elif self._is_stray(mark):
            return
        elif mark.kind == "C":
            # Each command of a pasted script prints one; the first starts the record.
            if state.running is None and state.announced is None:
                state.running = self._open(mark, now, self._line_of(mark))
            self._enter("running", mark)
        elif mark.kind == "end":
            if (command := self.command(state.running)) and command.output_end is None:
                command.output_end = mark.start
                self._commands[f"{self._key}:{command.index}"] = command
        elif mark.kind == "D":
            self._close_all(mark.start, now, mark.status)
            state.end_offset, state.end_status = mark.start, mark.status
            self._enter("prompting", mark)
        elif mark.kind == "prompt":
            self._close_all(mark.start, now, None)
            state.serial = mark.serial or state.serial
            self._enter("prompt", mark)
        elif mark.kind == "continuation":
            self._enter("continuation", mark)
        elif mark.kind == "unmarked" and state.phase == "starting":
            self._enter("unmarked", mark)
        state.scanned = mark.end
        self._save()

    def _is_stray(self, mark: Mark) -> bool:
        """A replay of an earlier mark, or one from hooks that could be installed only in part."""
        state = self.state
        if mark.kind == "prompt":
            return mark.serial is not None and mark.serial <= state.serial
        return state.phase == "unmarked" or (mark.serial is not None and mark.serial < state.serial)

    def _take_script(self, mark: Mark, now: float) -> None:
        """The serial of these marks is the index of their command."""
        state = self.state
        if mark.kind == "ready" and mark.serial == state.next_index:
            self._send_held(state.held or "")
        elif mark.kind == "C" and mark.serial == state.next_index:
            self._close(state.guest, mark.start, now, None)
            state.guest = self._open(mark, now, state.announced)
            state.announced, state.stops_by_sigint = None, mark.fields.get("stop") == "INT"
            self._drop_held()
        elif mark.kind == "D" and mark.serial is not None and mark.serial in (state.guest, state.outer_script):
            if mark.serial == state.outer_script:
                state.outer_script = None
            if command := self.command(state.guest):
                command.refused = "refused" in mark.fields
            self._close(state.guest, mark.start, now, mark.status)
            state.guest = None

    def _enter(self, phase: Phase, mark: Mark) -> None:
        self.state.phase, self.state.phase_offset, self.state.phase_at = phase, mark.end, time.time()

    def _line_of(self, mark: Mark) -> str | None:
        line = mark.text("line")
        if line and "unsure" in mark.fields:
            # bash gave its last history entry: this command if it was a repeat, an older one if it was kept out.
            journal = self._terminal.journal
            start = max(self.state.phase_offset, journal.start, mark.start - 8192)
            echo = journal.read(start, mark.start - start) if start < mark.start else b""
            return line if line.encode(errors="surrogateescape") in echo else None
        return line or None

    def _open(self, mark: Mark, now: float, line: str | None) -> int:
        state, index = self.state, self.state.next_index
        self._commands[f"{self._key}:{index}"] = ShellCommand(index, line, mark.text("cwd"), now, mark.end)
        self._commands.pop(f"{self._key}:{index - COMMANDS_KEPT}", None)
        state.next_index = index + 1
        return index

    def _close(self, index: int | None, offset: int, now: float, status: int | None) -> None:
        if command := self.command(index):
            command.ended_at, command.exit_code = max(now, command.started_at), status
            if command.output_end is None:
                command.output_end = offset
            self._commands[f"{self._key}:{index}"] = command

    def _close_all(self, offset: int, now: float, status: int | None) -> None:
        self._close(self.state.guest, offset, now, status)
        self._close(self.state.running, offset, now, status)
        self.state.guest = self.state.running = None
