"""Searches the output since an input for a pattern, once through, leaving out the echo.

The journal is read in order, cut at each of the shell's marks and at each further input. Text is made plain as it
comes, and only what is new, with as much before it as a match can span, is searched.
"""

from __future__ import annotations

import asyncio
import dataclasses
import math
import re
import time
from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from shimux_core.activity.foreground import SETTLE, foreground_name
from shimux_core.activity.inputs import LastInput
from shimux_core.activity.questions import awaits_input
from shimux_core.shells.marks import Mark, MarkScanner
from shimux_core.transcript.converters import plain_text
from shimux_core.transcript.pages import SLICE
from shimux_core.transcript.places import bytes_up_to
from shimux_core.waits.answer import EDITOR_SECONDS, editor_end
from shimux_core.waits.echo import Echo, NextPrompt, ends_in_prompt, is_pythons
from shimux_core.waits.on_screen import new_match, patched_match, text_to_search
from shimux_core.waits.starts import inputs_after

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.terminal.holds import JournalHold
    from shimux_core.waits.pattern import Pattern, Span

_MAX_MATCHES = 100_000
_MAX_LINE_SHOWN = 1000
_MAX_DEFERRED_PIECES = 256
_TYPED_AHEAD_SECONDS = 0.3
_ENTER_SECONDS = 3.0
_MAX_REPLAY = 4 * SLICE


class Match(NamedTuple):
    """What a pattern matched, and where."""

    text: str
    line: str
    groups: tuple[str | None, ...]
    which: int
    cursor: int
    """The offset after it in the journal; for a match on the screen, the end of the output."""

    @classmethod
    def of(cls, text: str, span: Span, cursor: int) -> Match:
        start = max(text.rfind("\n", 0, span.start) + 1, span.start - _MAX_LINE_SHOWN)
        end = text.find("\n", max(span.end - 1, span.start))
        line = text[start : min(len(text) if end < 0 else end, span.end + _MAX_LINE_SHOWN)].rstrip()
        return cls(text[span.start : span.end], line, span.groups, span.which, cursor)


class OutputSearch:
    """An incremental search of one pane's output since an input. It moves `hold` on as it goes."""

    def __init__(self, activity: Activity, pattern: Pattern, since: LastInput, hold: JournalHold | None) -> None:
        self._activity, self._pattern, self._since, self._hold = activity, pattern, since, hold
        self._offset = since.echo_from
        self._plain = plain_text(activity.terminal.screen.cols, since.column, keep_overwritten=True)
        self._fed = self._offset
        self._replay_from = (self._fed, self._plain.copy())
        """A place before the text that is not yet searched, from which a match's offset is worked out."""
        self._marks = MarkScanner(activity.shell.state.token, self._offset)
        self._echo = Echo()
        self._next_prompt: NextPrompt | None = None
        self._settles_at = math.inf
        self._inputs = deque(inputs_after(activity, since))
        self._last_input_at = activity.last_input.at
        self._begins_at: int | None = None
        self._prepared = self._begun = False
        self._at_prompt = since.echoer == "shell"
        self._deferred: deque[str] | None = None
        """Unsearched output since a line was submitted at the prompt: all of it is echo if a command starts."""
        self._deferred_at = 0.0
        self._deferred_for_typeahead = False
        """Nothing was submitted at this prompt, but the shell may be about to read what was typed ahead."""
        self._before = ""
        """What the open line held when the search began: old, but perhaps the first half of an echo."""
        self._searched = ""
        self._reach = max(pattern.reach, _MAX_LINE_SHOWN)
        self._screen_before = activity.screens.get(since.offset)

    @property
    def due(self) -> float:
        """When to advance even if there is no new output."""
        if self._deferred is None or not self._deferred_for_typeahead:
            return self._settles_at
        return min(self._activity.terminal.last_output_at, self._deferred_at + 1) + _TYPED_AHEAD_SECONDS

    def note_input(self, _: object = None) -> None:
        """Call on each input that is sent during the search, whose echo must not match either."""
        last = self._activity.last_input
        if last.at != self._last_input_at:
            self._last_input_at = last.at
            self._inputs.append(dataclasses.replace(last))
        elif last.drawn_rows and self._inputs and (noted := self._inputs[-1]).at == last.at:
            self._inputs[-1] = dataclasses.replace(last, offset=noted.offset, submitted_at=noted.offset)

    async def advance(self) -> Match | None:
        """Takes in all output so far."""
        activity = self._activity
        self._settles_at = math.inf
        if not await self._prepare():
            self._settles_at = time.time() + EDITOR_SECONDS
            return None
        end, allowance = activity.journal.end, SLICE
        while True:
            while self._inputs and self._inputs[0].offset <= self._offset:
                if (end_of_drawing := self._end_of_drawing(self._inputs[0])) is None:
                    self._settles_at = time.time() + EDITOR_SECONDS
                    return None
                await self._take_input(self._inputs.popleft())
                if end_of_drawing > self._offset and (match := await self._skip_to(end_of_drawing)):
                    return match
            journal = activity.journal
            if self._hold and not activity.released:
                self._hold.check()
                self._hold.advance(self._replay_from[0])
            begins_at = journal.end if self._begun or self._begins_at is None else self._begins_at
            if self._offset < journal.start:
                self._offset = self._fed = self._marks.offset = journal.start
                self._deferred, self._at_prompt, self._replay_from = None, False, (self._fed, self._plain.copy())
                continue
            if not self._begun and self._offset >= begins_at:
                self._begin()
                continue
            limit = min(self._inputs[0].offset if self._inputs else journal.end, begins_at, journal.end)
            if self._offset >= min(limit, end):
                return await self._search_rest()
            data = journal.read(self._offset, min(limit - self._offset, SLICE))
            if match := await self._take_output(data):
                return match
            if (allowance := allowance - len(data)) <= 0:
                await asyncio.sleep(0)
                allowance = SLICE

    async def _prepare(self) -> bool:
        """Whether it is known where the search begins."""
        if self._begins_at is None:
            self._begins_at = editor_end(self._activity, self._since)
        if self._begins_at is not None and not self._prepared:
            self._prepared = True
            await self._learn(self._since, self._since.burst if self._begins_at == self._since.offset else "")
            await self._learn_prompt(self._since)
        return self._prepared

    def _begin(self) -> None:
        self._begun, self._before = True, self._plain.open_line
        self._forget_open_line()
        if self._deferred:
            self._deferred.clear()
        self._defer_if_submitted(self._since)

    def _forget_open_line(self) -> None:
        self._plain.forget_open_line()
        self._replay_from = (self._fed, self._plain.copy())

    async def _learn(self, typed: LastInput, fresh: str) -> None:
        self._echo.full_screen = typed.on_alternate
        self._echo.remember(lines := await self._matching_lines(f"{typed.earlier}\n{typed.burst}"))
        cols = self._activity.terminal.screen.cols
        if lines and is_pythons(typed.prompt):
            self._echo.remember_broken(lines, len(typed.prompt), cols)
        elif lines and typed.echoer == "terminal" and foreground_name(self._activity).startswith("python"):
            self._echo.remember_broken(lines, len(">>> "), cols)  # Typed ahead of its first prompt.
        if typed.echoer == "terminal" or (typed.echoer == "program" and typed.column and not typed.on_alternate):
            self._echo.expect(await self._matching_lines(fresh), anywhere=typed.echoer == "terminal")

    async def _learn_prompt(self, typed: LastInput) -> None:
        submitted = typed.submitted_at == typed.offset and typed.burst.endswith("\n")
        if submitted and ends_in_prompt(typed.prompt) and await self._pattern.find(typed.prompt):
            self._next_prompt = NextPrompt(
                [line.strip() for line in typed.burst[:-1].split("\n")], drawn=bool(typed.drawn_rows)
            )
            self._next_prompt.echoed = self._begins_at != typed.offset

    async def _matching_lines(self, typed: str) -> list[str]:
        """The typed lines that the pattern matches: only their echo could be mistaken for the answer."""
        typed = typed.encode(errors="surrogateescape").decode(errors="replace") + "\n"
        lines, done = [], 0
        for span in await self._pattern.find(typed, most=_MAX_MATCHES):
            if span.end > done or span.start >= done:
                start = max(typed.rfind("\n", 0, span.start) + 1, done)
                done = typed.find("\n", max(span.end - 1, span.start)) + 1 or len(typed)
                lines += typed[start:done].split("\n")
        return [stripped for line in lines if (stripped := line.strip())]

    def _end_of_drawing(self, typed: LastInput) -> int | None:
        """Where a line editor had drawn an input after the search's start: 0 if none did, None until that is known."""
        activity = self._activity
        if typed.drawn_rows:
            return editor_end(activity, typed)
        to_editor = typed.echoer == "program" and typed.submitted_at == typed.offset
        enter_is_due = activity.keyboard.locked() and typed.at == activity.last_input.at > time.time() - _ENTER_SECONDS
        return None if to_editor and enter_is_due and not activity.terminal.exit else 0

    async def _skip_to(self, offset: int) -> Match | None:
        """Leaves out a line editor's drawing of an input, but not the prompt that it had shown before."""
        window = self._searched + self._plain.open_line
        if self._begun and (spans := await self._search(window, open_end=False)):
            return self._match(window, spans[0], with_open_line=True)
        self._begun, self._begins_at = False, max(offset, self._begins_at or 0)
        return None

    async def _take_input(self, typed: LastInput) -> None:
        await self._learn(typed, typed.burst[len(typed.burst) - typed.fresh :] if typed.fresh else "")
        self._at_prompt |= typed.echoer == "shell" and not self._since.at
        self._defer_if_submitted(typed)

    def _defer_if_submitted(self, typed: LastInput) -> None:
        if self._at_prompt and typed.submitted_at == typed.offset:
            self._deferred, self._deferred_for_typeahead = self._deferred or deque(maxlen=_MAX_DEFERRED_PIECES), False

    async def _take_output(self, data: bytes) -> Match | None:
        base, position = self._offset, 0
        self._offset += len(data)
        self._plain.cols = self._activity.terminal.screen.cols
        if self._marks.token != self._activity.shell.state.token:
            self._marks = MarkScanner(self._activity.shell.state.token, base)
        for mark in self._marks.feed(data):
            piece, position = data[position : mark.end - base], mark.end - base
            if match := await self._take_piece(piece) or await self._take_mark(mark):
                return match
        return await self._take_piece(data[position:])

    async def _take_piece(self, data: bytes) -> Match | None:
        before = (self._fed, self._plain.copy())
        self._fed += len(data)
        text = self._plain.feed(data)
        match = await self._take_text(text)
        if (text and self._deferred is None) or self._fed - self._replay_from[0] > _MAX_REPLAY:
            self._replay_from = before
        return match

    async def _take_mark(self, mark: Mark) -> Match | None:
        deferred, self._deferred = self._deferred, None
        match = None
        if mark.kind == "C":
            self._forget_open_line()
            self._before = ""
        elif deferred:
            match = await self._take_text("".join(deferred))
        self._at_prompt = mark.kind in ("prompt", "continuation")
        if self._at_prompt and self._echo and self._begun:
            self._deferred, self._deferred_for_typeahead = deque(maxlen=_MAX_DEFERRED_PIECES), True
            self._deferred_at = time.time()
        return match

    async def _take_text(self, text: str) -> Match | None:
        if not text:
            return None
        if self._deferred is not None:
            if not self._deferred_for_typeahead or len(self._deferred) < _MAX_DEFERRED_PIECES - 1:
                self._deferred.append(text)
                return None
            # So much output at a prompt is a background job's.
            text, self._deferred = "".join([*self._deferred, text]), None
        if not self._begun:
            self._without_echo(text)
            return None
        if self._at_prompt and self._activity.has_draft:
            text = re.sub(r"[^\r\n]*\r", "", text) if "\r" in text else text
        if (prompt := self._next_prompt) and not prompt.echoed:
            before, self._before = self._before, ""
            rest = prompt.after_echo(before, text)
            self._without_echo(before + text.removesuffix(rest))
            text = rest
        window = self._searched + text.replace("\r", "\n")
        spans = await self._search(window)
        if prompt and spans:
            text = re.sub(r"[^\r\n]+", lambda line: " " * len(line[0]) if prompt.is_echo(line[0]) else line[0], text)
            window = self._searched + text.replace("\r", "\n")
            spans = await self._search(window)
        if self._echo and (spans or self._before):
            window = self._searched + self._without_echo(text)
            spans = await self._search(window)
        if "\n" in text:
            self._before = ""
        self._searched = window[-self._reach - 1 :]
        return self._match(window, spans[0], with_open_line=False) if spans else None

    def _match(self, window: str, span: Span, *, with_open_line: bool) -> Match:
        (offset, plain), journal = self._replay_from, self._activity.journal
        if offset < journal.start:
            return Match.of(window, span, self._fed)
        data = journal.read(offset, self._fed - offset)
        size = bytes_up_to(plain, data, len(window) - span.end, with_open_line=with_open_line)
        return Match.of(window, span, offset + size)

    async def _search(self, window: str, *, open_end: bool = True) -> list[Span]:
        # The first character is there so that ^ and \b know what came before.
        spans = await self._pattern.find(window, int(len(self._searched) > self._reach), open_end=open_end)
        # The line after the last newline has not begun, so it is no empty line.
        return [span for span in spans if span.start < len(window)]

    def _without_echo(self, text: str) -> str:
        lines = []
        for line, ending in re.findall(r"([^\r\n]*)([\r\n]|\Z)", text):
            lines += [self._hide(line, final=ending == "\n"), ending and "\n"]
            if ending == "\n":
                self._before = ""
        return "".join(lines)

    def _hide(self, line: str, *, final: bool) -> str:
        return self._echo.hide(self._before + line, final=final, at_prompt=self._at_prompt)[len(self._before) :]

    async def _search_rest(self) -> Match | None:
        """Searches the open line, which may yet change, and the screen."""
        activity = self._activity
        if self._deferred is not None and (activity.terminal.exit or self.due <= time.time()):
            deferred, self._deferred = self._deferred, None
            if match := await self._take_text("".join(deferred)):
                return match
        if self._deferred is not None or not self._begun or (self._at_prompt and activity.has_draft):
            return None
        if line := self._plain.open_line:
            window = self._searched + (self._hide(line, final=False) if self._echo else line)
            spans = await self._search(window)
            if not spans and self._pattern.tests_line_end and (at_end := await self._search(window, open_end=False)):
                self._settles_at = line_recheck(activity)
                spans = at_end if await line_is_complete(activity, self._offset) else []
            if spans and not self._may_be_typed_on(line):
                return self._match(window, spans[0], with_open_line=True)
        return await self._search_screen()

    def _may_be_typed_on(self, line: str) -> bool:
        """Whether the open line may be a prompt that is taking the input, and not the one that answers it."""
        prompt, since, terminal = self._next_prompt, self._since, self._activity.terminal
        if not prompt:
            return False
        if prompt.is_echo(line) or (not prompt.echoed and not ends_in_prompt(line.rstrip() + " ")):
            return True
        if terminal.exit or (prompt.echoed and since.burst[-since.fresh :].count("\n") == 1):
            return False
        remaining = SETTLE - self._activity.quiet_for
        if remaining <= 0 and not terminal.unread_input() and terminal.journal.written == self._offset:
            return False
        self._settles_at = time.time() + (remaining if remaining > 0 else SETTLE)
        return True

    async def _search_screen(self) -> Match | None:
        screen, before, patches = self._activity.terminal.screen, self._screen_before, self._plain.patches
        alternate, offset = screen.modes.alternate_screen, self._activity.journal.end
        # A line editor's prompt and echo are drawn in patches too.
        if not alternate and (not patches or self._echo or self._next_prompt or self._at_prompt):
            return None
        now, open_end = text_to_search(screen)
        if self._echo:
            now = "\n".join([self._echo.hide_behind_prompts(line) for line in now.split("\n")])
        if alternate and (before is not None or not self._since.on_alternate):
            span = await new_match(self._pattern, (self._since.on_alternate and before) or "", now)
        else:
            span = await patched_match(self._pattern, before or "", now, patches, screen.cols, open_end=open_end)
        return Match.of(now, span, offset) if span else None


async def line_is_complete(activity: Activity, offset: int) -> bool:
    """Whether the line that was open at that offset ends there, as a prompt or a program's last words do."""
    ended = activity.terminal.exit is not None or activity.released
    complete = ended or (activity.quiet_for >= SETTLE / 2 and await awaits_input(activity))
    return complete and activity.journal.end == offset


def line_recheck(activity: Activity) -> float:
    """No event fires when a program starts reading, so poll."""
    return time.time() + min(max(activity.quiet_for, SETTLE / 2), 0.5)
