"""What a wait can be for."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING, Literal, NamedTuple

from shimux_core.activity.foreground import SETTLE, HookProbe, at_prompt, script_has_ended
from shimux_core.activity.questions import Question, awaits_input, shell_is_idle
from shimux_core.waits.ahead import TypedAhead
from shimux_core.waits.answer import answer_to
from shimux_core.waits.on_screen import text_to_search
from shimux_core.waits.painted import prompts_below
from shimux_core.waits.search import Match, OutputSearch, line_is_complete, line_recheck
from shimux_core.waits.starts import from_cursor

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.activity.inputs import LastInput
    from shimux_core.terminal.holds import JournalHold
    from shimux_core.waits.pattern import Pattern, Span

Outcome = Literal["matched", "idle", "exited", "finished", "listening", "failed", "needs_input", "timeout"]


class WaitOutcome(NamedTuple):
    """How a wait ended, and whether its condition was met."""

    met: bool
    outcome: Outcome
    exit_code: int | None = None
    match: Match | None = None
    question: Question | None = None


class Condition:
    """Base of the things that a wait can be for. `check` gives an outcome, or None to go on waiting."""

    reads_screen = False
    """If true, the condition is not checked during a synchronized update."""
    due = math.inf
    """When to check again even if nothing happens."""

    def __init__(self, activity: Activity) -> None:
        self.activity = activity

    async def check(self) -> WaitOutcome | None:
        raise NotImplementedError

    def note_input(self, _: object) -> None:
        """Called as input is sent during the wait."""

    def is_held_up_by(self, question: Question) -> bool:
        """Whether the condition cannot be expected to come true before that is answered."""
        return True


class OnProgress(Condition):
    """Base of the waits for what a program does while it runs.

    A REPL or a full-screen program may get there with no more input, and so may an editor that the caller works in.
    """

    def is_held_up_by(self, question: Question) -> bool:
        if question.kind == "editor":
            return not self.activity.last_input.on_alternate
        return question.kind not in ("full_screen", "prompt", "input")


class Printed(OnProgress):
    """Met when the output since an input matches a pattern, not counting the input's echo."""

    def __init__(self, activity: Activity, pattern: Pattern, since: LastInput, hold: JournalHold | None) -> None:
        super().__init__(activity)
        self._pattern, self._hold = pattern, hold
        self._search = OutputSearch(activity, pattern, since, hold)
        self._ahead = TypedAhead.of(activity, since)
        self._doubtful: Match | None = None
        """A match in a prompt that may be about to take the input."""

    async def check(self) -> WaitOutcome | None:
        while match := self._doubtful or await self._search.advance():
            ahead = self._ahead
            place = await ahead.place_after(match.text, match.line, match.cursor) if ahead else match.cursor
            if place == match.cursor:
                return WaitOutcome(True, "matched", match=match)
            if place is None:
                self._doubtful, self.due = match, line_recheck(self.activity)
                return None
            self._doubtful = None
            self._search = OutputSearch(self.activity, self._pattern, from_cursor(self.activity, place), self._hold)
        self.due = self._search.due
        return None

    def note_input(self, _: object) -> None:
        self._search.note_input()


class OnScreen(OnProgress):
    """Met when the visible screen matches a pattern."""

    reads_screen = True

    def __init__(self, activity: Activity, pattern: Pattern) -> None:
        super().__init__(activity)
        self._pattern = pattern

    async def check(self) -> WaitOutcome | None:
        activity, offset = self.activity, self.activity.journal.end
        self.due = math.inf
        text, open_end = text_to_search(activity.terminal.screen)
        found = await _find_on_screen(self._pattern, text, open_end=open_end)
        if (
            not found
            and open_end
            and self._pattern.tests_line_end
            and (found := await _find_on_screen(self._pattern, text))
        ):
            self.due = line_recheck(activity)
            found = found if await line_is_complete(activity, offset) else None
        return WaitOutcome(True, "matched", match=Match.of(*found, offset)) if found else None


class Gone(OnProgress):
    """Met when the visible screen does not match a pattern.

    After an input, text that has not been seen may be yet to come. It then counts as gone once the program has
    answered and is quiet, or waits for more input.
    """

    reads_screen = True

    def __init__(self, activity: Activity, pattern: Pattern, after: LastInput | None, quiet: float) -> None:
        super().__init__(activity)
        self._pattern, self._after, self._quiet = pattern, after, quiet
        self._screen_before = activity.screens.get(after.offset, "") if after else ""

    async def check(self) -> WaitOutcome | None:
        self.due = math.inf
        if await _find_on_screen(self._pattern, self.activity.terminal.screen.text(join=True)):
            self._after = None
            return None
        if self._after and not await self._has_reacted(self._after):
            self.due = line_recheck(self.activity)
            return None
        return WaitOutcome(True, "matched")

    async def _has_reacted(self, after: LastInput) -> bool:
        activity = self.activity
        if activity.terminal.exit or activity.released or await _find_on_screen(self._pattern, self._screen_before):
            return True
        if activity.quiet_for < SETTLE:
            return False
        if await _asks_again(activity, after):
            return True
        if activity.quiet_for < self._quiet:
            return False
        if activity.terminal.screen.modes.alternate_screen:
            return activity.terminal.offset > after.offset
        return bool((await answer_to(activity, after)).text)


class Answered(Condition):
    """Met when the program wants more input after one.

    If no prompt showed for that, and none has taken it since, silence will do once the program has read it.
    """

    def __init__(self, activity: Activity, since: LastInput, quiet: float) -> None:
        super().__init__(activity)
        self._since, self._quiet = since, quiet
        self._ahead = TypedAhead.of(activity, since)
        self._command = CommandFinished(activity)
        self._unread_at = 0.0

    async def check(self) -> WaitOutcome | None:
        activity, since = self.activity, self._since
        self.due = line_recheck(activity)
        if ending := activity.terminal.exit:
            return WaitOutcome(True, "exited", ending.status)
        if self._ahead and self._ahead.command:
            outcome = await self._command.check()
            self.due = self._command.due
            return outcome
        if activity.quiet_for >= SETTLE and await _asks_again(activity, since):
            return WaitOutcome(True, "finished")
        prompted = since.column > 0 and not since.on_alternate and since.submitted_at == since.offset
        if prompted or activity.quiet_for < self._quiet or await self._may_yet_answer():
            return None
        return WaitOutcome(True, "idle")

    async def _may_yet_answer(self) -> bool:
        activity = self.activity
        if not self._ahead:
            return False
        terminal, since = activity.terminal, self._since
        # The kernel takes input in with a delay, and has done so when it echoes it.
        on_its_way = since.echoer == "terminal" and terminal.offset == since.offset and terminal.line_mode()[1]
        if on_its_way or terminal.unread_input():
            self._unread_at = math.inf
            return True
        # The silence counts from when the input was first seen to be read.
        self._unread_at = min(self._unread_at, time.time())
        await terminal.catch_up()
        quiet_for = min(activity.quiet_for, time.time() - self._unread_at)
        return quiet_for < self._quiet or await self._ahead.has_reached_a_prompt()


class Unless(Condition):
    """Another condition, which fails if a pattern is printed first."""

    def __init__(self, wanted: Condition, failure: Printed) -> None:
        super().__init__(wanted.activity)
        self._wanted, self._failure = wanted, failure
        self.reads_screen = wanted.reads_screen

    async def check(self) -> WaitOutcome | None:
        # In this order, so that all output before the wanted event has been searched.
        outcome, failure = await self._wanted.check(), await self._failure.check()
        self.due = min(self._wanted.due, self._failure.due)
        return (
            WaitOutcome(False, "failed", outcome.exit_code if outcome else None, failure.match) if failure else outcome
        )

    def note_input(self, _: object) -> None:
        self._failure.note_input(None)

    def is_held_up_by(self, question: Question) -> bool:
        return self._wanted.is_held_up_by(question)


async def _find_on_screen(pattern: Pattern, text: str, *, open_end: bool = False) -> tuple[str, Span] | None:
    spans = await pattern.find(text, open_end=open_end)
    if not spans and pattern.may_end_in_space:
        # Lines come without trailing blanks, but a prompt such as ">>> " is searched for with its own.
        text = text.replace("\n", " \n") + " "
        spans = await pattern.find(text, open_end=open_end)
    return (text, spans[0]) if spans else None


async def _asks_again(activity: Activity, since: LastInput) -> bool:
    """A line editor also shows its prompt while it has yet to act on the Enter."""
    terminal = activity.terminal
    if since.submitted_at == since.offset and since.echoer == "program" and since.column:
        start = max(since.offset, terminal.journal.start)
        if b"\n" not in terminal.journal.read(start, 1 << 16) and not prompts_below(activity, since):
            return False
    return await awaits_input(activity)


class Idle(Condition):
    """Met when the pane has been quiet for a given time, and asks for no password.

    With `keep_waiting` a password must be asked for on the screen, since otherwise nobody would come to answer.
    """

    reads_screen = True

    def __init__(self, activity: Activity, quiet: float, *, keep_waiting: bool = False) -> None:
        super().__init__(activity)
        self._quiet, self._keep_waiting = quiet, keep_waiting

    async def check(self) -> WaitOutcome | None:
        activity = self.activity
        remaining = self._quiet - activity.quiet_for
        self.due = time.time() + remaining if remaining > 0 else math.inf
        if remaining > 0 or activity.terminal.exit:
            return None
        if activity.asks_for_secret and (not self._keep_waiting or activity.shows_request):
            return WaitOutcome(False, "needs_input", question=Question("password"))
        return WaitOutcome(True, "idle")

    def is_held_up_by(self, question: Question) -> bool:
        return question.kind == "password"


class Exited(Condition):
    """Met when the pane's program has ended."""

    def __init__(self, activity: Activity, *, after_input: bool = False) -> None:
        super().__init__(activity)
        self._after_input = after_input

    async def check(self) -> WaitOutcome | None:
        ending = self.activity.terminal.exit
        return WaitOutcome(True, "exited", ending.status) if ending else None

    def is_held_up_by(self, question: Question) -> bool:
        last = self.activity.last_input
        if question.kind == "full_screen":
            return not last.on_alternate  # One that was told to quit may take its time.
        if question.kind in ("editor", "prompt") and not self._after_input:
            # Whoever has been typing there will end it.
            return not (last.on_alternate or last.echoer == "program")
        return question.kind != "input"


class CommandFinished(Condition):
    """Met when the shell is back at its prompt and has no input left to read."""

    def __init__(self, activity: Activity) -> None:
        super().__init__(activity)
        self._hook_probe = HookProbe(activity)

    async def check(self) -> WaitOutcome | None:
        activity = self.activity
        shell, last = activity.shell, activity.last_input
        if activity.terminal.exit:
            return None
        self.due = self._hook_probe.check()
        if (
            shell.state.phase == "continuation"
            and activity.quiet_for >= SETTLE
            and not activity.terminal.unread_input()
        ):
            return WaitOutcome(False, "needs_input", question=Question("continuation"))
        if not (at_prompt(activity) or script_has_ended(activity)):
            return None
        if last.typed_ahead and shell.state.phase == "prompt" and not await shell_is_idle(activity):
            self.due = line_recheck(activity)
            return None
        command = shell.command(shell.state.next_index - 1)
        submitted = last.submitted_at or 0
        if command and command.output_end is not None and command.output_end >= submitted:
            return WaitOutcome(True, "finished", command.exit_code)
        return WaitOutcome(True, "finished")
