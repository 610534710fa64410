"""Searches the output since an input for a pattern, once through, leaving out the echo.

The journal is read in order, cut at each of the shell's marks and at each further input. Text is made plain as it
comes, and only what is new, with as much before it as a match can span, is searched.
"""

from __future__ import annotations

import asyncio
import copy
import math
import re
import time
from collections import Counter, deque
from typing import TYPE_CHECKING

from shimux_core.activity.foreground import SETTLE, foreground_name
from shimux_core.shells.marks import Mark, MarkScanner
from shimux_core.transcript.pages import SLICE
from shimux_core.transcript.plain import PlainText
from shimux_core.waits.echo import Echo, NextPrompt, ends_in_prompt, is_pythons

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.activity.inputs import LastInput
    from shimux_core.waits.pattern import Pattern, Span

_MAX_MATCHES = 100_000
_MAX_LINE_SHOWN = 1000
_MAX_DEFERRED_PIECES = 256
_TYPED_AHEAD_SECONDS = 0.3


class OutputSearch:
    """An incremental search of one pane's output since an input."""

    def __init__(self, activity: Activity, pattern: Pattern, since: LastInput) -> None:
        self._activity, self._pattern, self._since = activity, pattern, since
        self._offset = since.echo_from
        self._plain = PlainText(activity.terminal.screen.cols, since.column, keep_overwritten=True)
        self._marks = MarkScanner(activity.shell.state.token, self._offset)
        self._echo = Echo()
        self._next_prompt: NextPrompt | None = None
        self._settles_at = math.inf
        self._inputs = deque([since])
        self._last_input_at = since.at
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
        self.note_input()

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
            self._inputs.append(copy.copy(last))

    async def advance(self) -> str | None:
        """Takes in all output so far. Returns the line that matches, if there is one."""
        activity = self._activity
        if not self._prepared:
            self._prepared = True
            await self._learn(self._since, self._since.burst)
            await self._learn_prompt(self._since)
        self._settles_at = math.inf
        end, allowance = activity.journal.end, SLICE
        while True:
            while self._inputs and self._inputs[0].offset <= self._offset:
                await self._take_input(self._inputs.popleft())
            journal = activity.journal
            if self._offset < journal.start:
                self._offset = self._marks.offset = journal.start
                self._deferred, self._at_prompt = None, False
                continue
            limit = min(self._inputs[0].offset, journal.end) if self._inputs else journal.end
            if self._offset >= min(limit, end):
                return await self._search_rest()
            data = journal.read(self._offset, min(limit - self._offset, SLICE))
            if (line := await self._take_output(data)) is not None:
                return line
            if (allowance := allowance - len(data)) <= 0:
                # Each turn takes more than arrived during the last, so the journal never runs away from the search.
                reached = journal.end
                await asyncio.sleep(0)
                allowance = SLICE + activity.journal.end - reached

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
            self._next_prompt = NextPrompt([line.strip() for line in typed.burst[:-1].split("\n")])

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

    async def _take_input(self, typed: LastInput) -> None:
        if self._begun:
            await self._learn(typed, typed.burst[len(typed.burst) - typed.fresh :] if typed.fresh else "")
        else:
            self._begun, self._before = True, self._plain.open_line
            self._plain.forget_open_line()
        if self._at_prompt and typed.submitted_at == typed.offset:
            self._deferred, self._deferred_for_typeahead = self._deferred or deque(maxlen=_MAX_DEFERRED_PIECES), False

    async def _take_output(self, data: bytes) -> str | None:
        base, position = self._offset, 0
        self._offset += len(data)
        self._plain.cols = self._activity.terminal.screen.cols
        if self._marks.token != self._activity.shell.state.token:
            self._marks = MarkScanner(self._activity.shell.state.token, base)
        for mark in self._marks.feed(data):
            piece, position = data[position : mark.end - base], mark.end - base
            if (line := await self._take_text(self._plain.feed(piece))) is not None:
                return line
            if (line := await self._take_mark(mark)) is not None:
                return line
        return await self._take_text(self._plain.feed(data[position:]))

    async def _take_mark(self, mark: Mark) -> str | None:
        deferred, self._deferred = self._deferred, None
        line = None
        if mark.kind == "C":
            self._plain.forget_open_line()
            self._before = ""
        elif deferred:
            line = await self._take_text("".join(deferred))
        self._at_prompt = mark.kind in ("prompt", "continuation")
        if self._at_prompt and self._echo and self._begun:
            self._deferred, self._deferred_for_typeahead = deque(maxlen=_MAX_DEFERRED_PIECES), True
            self._deferred_at = time.time()
        return line

    async def _take_text(self, text: str) -> str | None:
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
            text = re.sub(r"[^\r\n]+", lambda line: "" if prompt.is_echo(line[0]) else line[0], text)
            window = self._searched + text.replace("\r", "\n")
            spans = await self._search(window)
        if self._echo and (spans or self._before):
            window = self._searched + self._without_echo(text)
            spans = await self._search(window)
        if "\n" in text:
            self._before = ""
        self._searched = window[-self._reach - 1 :]
        return line_of(window, spans[0]) if spans else None

    async def _search(self, window: str) -> list[Span]:
        # The first character is there so that ^ and \b know what came before.
        spans = await self._pattern.find(window, int(len(self._searched) > self._reach))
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

    async def _search_rest(self) -> str | None:
        """Searches the open line, which may yet change, and the screen of a full-screen program."""
        activity = self._activity
        if self._deferred is not None and (activity.terminal.exit or self.due <= time.time()):
            deferred, self._deferred = self._deferred, None
            if (line := await self._take_text("".join(deferred))) is not None:
                return line
        if self._deferred is not None or not self._begun or (self._at_prompt and activity.has_draft):
            return None
        if line := self._plain.open_line:
            window = self._searched + (self._hide(line, final=False) if self._echo else line)
            if (spans := await self._search(window)) and not self._may_be_typed_on(line):
                return line_of(window, spans[0])
        return await self._search_screen() if activity.terminal.screen.modes.alternate_screen else None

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

    async def _search_screen(self) -> str | None:
        """Searches the screen, since a full-screen program writes only changed cells and so may split the text."""
        if self._since.on_alternate and self._screen_before is None:
            return None
        before, now = self._screen_before or "", self._activity.terminal.screen.text(join=True)
        if self._echo:
            now = "\n".join([self._echo.hide_behind_prompts(line) for line in now.split("\n")])
        if not (spans := await self._pattern.find(now, most=_MAX_MATCHES)):
            return None
        old = Counter(before[start:end] for start, end in await self._pattern.find(before, most=_MAX_MATCHES))
        for span in spans:
            old[now[span.start : span.end]] -= 1
            if old[now[span.start : span.end]] < 0:
                return line_of(now, span)
        return None


def line_of(text: str, span: Span) -> str:
    start = max(text.rfind("\n", 0, span.start) + 1, span.start - _MAX_LINE_SHOWN)
    end = text.find("\n", max(span.end - 1, span.start))
    return text[start : min(len(text) if end < 0 else end, span.end + _MAX_LINE_SHOWN)].rstrip()
