"""Follows lines that were typed while a program was busy to the prompts that take them.

Such a prompt closes the earlier command, so it is no answer. A shell with hooks says which line each command ran.
Elsewhere a line editor shows the line once more, behind the prompt at which it was last typed to. A line that the busy
command reads itself does neither.
"""

from __future__ import annotations

import asyncio
import re
from typing import TYPE_CHECKING

from shimux_core.activity import prompts
from shimux_core.activity.blocking import blocking_of
from shimux_core.activity.foreground import SETTLE
from shimux_core.activity.questions import awaits_input
from shimux_core.transcript.converters import plain_text
from shimux_core.transcript.pages import SLICE
from shimux_core.waits.editors import EDITOR_BYTES, PASTE_OFF, PASTE_ON, TAIL, drawn_text, letters

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.activity.inputs import LastInput
    from shimux_core.shells.tracker import ShellCommand

_RECOGNISED = 16
"""A longer line is known by so many of its first letters, since an editor may break it into rows."""
_RECORDED = 1000
"""The hooks cut a command's line to this length."""
_LINES_FOLLOWED = 256
_BETWEEN_ROWS = r"[\s.:\\]"
"""What an editor puts where it breaks a line: a backslash, or a prompt of dots."""


class TypedAhead:
    """An input that ends in Enter, and was sent while no prompt showed."""

    def __init__(self, activity: Activity, since: LastInput) -> None:
        self._activity, self._since = activity, since
        start = since.burst.rfind("\n", 0, len(since.burst) - since.fresh) + 1
        self.lines = [line for line in since.burst[start:].split("\n") if line.strip()]
        self._echo_ends: list[int] = []
        """For each line that an editor has shown behind its prompt, the offset after that."""
        self._prompt = prompts.like(letters(since.last_prompt))
        self._offset = since.offset
        self._plain = plain_text(activity.terminal.screen.cols)

    @classmethod
    def of(cls, activity: Activity, since: LastInput) -> TypedAhead | None:
        at_prompt = since.echoer == "shell" or (since.echoer == "program" and since.column > 0)
        return None if at_prompt or since.on_alternate or since.submitted_at != since.offset else cls(activity, since)

    @property
    def command(self) -> ShellCommand | None:
        """The command that a shell with hooks has made of the first line."""
        commands = self._commands_since() if self.lines else []
        known = [command for command in commands if command.line is not None and self._begins(command.line)]
        return next(iter(known or [command for command in commands if command.line is None]), None)

    def _commands_since(self) -> list[ShellCommand]:
        shell, found = self._activity.shell, []
        index = shell.state.next_index - 1
        while (command := shell.command(index)) and command.output_start > self._since.offset:
            found.append(command)
            index -= 1
        return found[::-1]

    def _begins(self, recorded: str) -> bool:
        """Whether the input begins that command, which may go on over its other lines, or be recorded only in part."""
        command, first = letters(recorded), letters(self.lines[0])
        if len(recorded) >= _RECORDED and first.startswith(command):
            return True
        return command.startswith(first) if len(self.lines) > 1 else command == first

    async def handed_over(self) -> list[int]:
        """For each line that an editor has taken so far, the offset at which it had finished drawing it."""
        await self._follow()
        return [self._end_of_drawing(end, line) for end, line in zip(self._echo_ends, self.lines, strict=False)]

    def _end_of_drawing(self, end: int, line: str) -> int:
        """An editor may draw more rows, or the whole line again, before it turns bracketed paste off."""
        drawing, found, _ = self._output_from(end).partition(PASTE_OFF)
        if not found or PASTE_ON in drawing:
            return end
        drawn, typed = (re.sub(_BETWEEN_ROWS, "", text) for text in (drawn_text(self._activity, drawing), line))
        # The last row may hold less than a tail.
        return end + len(drawing) if typed.endswith(drawn[-TAIL:]) else end

    def _output_from(self, offset: int) -> bytes:
        journal = self._activity.journal
        return journal.read(offset, EDITOR_BYTES) if offset >= journal.start else b""

    async def _follow(self) -> None:
        end = self._activity.journal.end
        while self._offset < end and (echo := self._next_echo()):
            journal = self._activity.journal
            self._offset = max(self._offset, journal.start)
            if not (data := journal.read(self._offset, SLICE)):
                return
            before = self._plain.copy()
            if echo.search(_lines_of_letters(self._plain.feed(data))):
                self._plain, size = before, 0
                for line in re.findall(rb"[^\n]*\n|[^\n]+", data):
                    size += len(line)
                    if echo.search(_lines_of_letters(self._plain.feed(line))):
                        self._echo_ends.append(self._offset + size)
                        break
                data = data[:size]
            self._offset += len(data)
            if self._offset < end:
                await asyncio.sleep(0)

    def _next_echo(self) -> re.Pattern[str] | None:
        if not self._prompt or len(self._echo_ends) >= min(len(self.lines), _LINES_FOLLOWED):
            return None
        line = letters(self.lines[len(self._echo_ends)])
        return re.compile(f"(?m)^{self._prompt}{re.escape(line[:_RECOGNISED])}{'$' * (len(line) < _RECOGNISED)}")

    async def has_reached_a_prompt(self) -> bool:
        """Whether a prompt has come since the input, so that another may be expected to close its answer."""
        state = self._activity.shell.state
        if state.phase not in ("unmarked", "running") and state.phase_offset > self._since.offset:
            return True
        await self._follow()
        return bool(self._echo_ends) or bool(self._prompt and re.match(self._prompt, letters(self._plain.open_line)))

    async def place_after(self, text: str, line: str, cursor: int) -> int | None:
        """Where output counts again after a match of that text, which ends at the cursor and is in that line.

        That is the cursor itself unless the match is in a prompt that takes the input, and None until this is known.
        """
        terminal = self._activity.terminal
        between_commands = self._is_between_commands(cursor)
        if not (between_commands or self._is_in_prompt(text, line)):
            return cursor
        # In this order: what the program printed on taking the input is then there to be found.
        taken = not terminal.running or (not terminal.unread_input() and await self._is_done_reading(between_commands))
        await terminal.catch_up()
        if first := self.command:
            ends = [
                one.output_start for one in self._commands_since() if 0 <= one.index - first.index < len(self.lines)
            ]
        else:
            ends = await self.handed_over()
        return next((end for end in ends if end > cursor), cursor if taken else None)

    async def _is_done_reading(self, hooked: bool) -> bool:
        activity = self._activity
        if hooked:
            return activity.shell.state.phase not in ("prompting", "prompt") or await awaits_input(activity)
        if activity.terminal.line_mode().canonical:
            return True
        await self._follow()
        if 0 < len(self.lines) == len(self._echo_ends):
            pastes = activity.terminal.screen.modes.bracketed_paste
            if not pastes or PASTE_OFF in self._output_from(self._echo_ends[-1]):
                return True
        return activity.quiet_for >= SETTLE and (
            not blocking_of(activity.terminal).works or await awaits_input(activity)
        )

    def _is_between_commands(self, cursor: int) -> bool:
        shell = self._activity.shell
        if shell.state.phase in ("unmarked", "starting"):
            return False
        index = shell.state.next_index - 1
        while (command := shell.command(index)) and command.output_start > cursor:
            index -= 1
        return command is not None and command.output_end is not None and command.output_end < cursor

    def _is_in_prompt(self, text: str, line: str) -> bool:
        shown = re.match(self._prompt, letters(line)) if self._prompt else None
        return shown is not None and letters(text.rpartition("\n")[2]) in shown[0]


def _lines_of_letters(text: str) -> str:
    return "\n".join(map(letters, text.split("\n")))
