"""What a wait can be for."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING, Literal, NamedTuple

from shimux_core.activity.foreground import SETTLE, HookProbe, unhooked_at_prompt, unhooked_shell
from shimux_core.activity.questions import Question
from shimux_core.waits.search import OutputSearch, line_of

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.activity.inputs import LastInput
    from shimux_core.waits.pattern import Pattern

Outcome = Literal["matched", "idle", "exited", "finished", "needs_input", "timeout"]


class WaitOutcome(NamedTuple):
    """How a wait ended, and whether its condition was met."""

    met: bool
    outcome: Outcome
    exit_code: int | None = None
    line: str | None = None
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


class _OnOutput(Condition):
    """A REPL or a full-screen program may print at any time, and so may an editor that the caller is working in."""

    def is_held_up_by(self, question: Question) -> bool:
        if question.kind == "editor":
            return not self.activity.last_input.on_alternate
        return question.kind not in ("full_screen", "prompt", "input")


class Printed(_OnOutput):
    """Met when the output since an input matches a pattern, not counting the input's echo."""

    def __init__(self, activity: Activity, pattern: Pattern, since: LastInput) -> None:
        super().__init__(activity)
        self._search = OutputSearch(activity, pattern, since)

    async def check(self) -> WaitOutcome | None:
        line = await self._search.advance()
        self.due = self._search.due
        return None if line is None else WaitOutcome(True, "matched", line=line)

    def note_input(self, _: object) -> None:
        self._search.note_input()


class OnScreen(_OnOutput):
    """Met when the visible screen matches a pattern or, with `gone`, when it does not."""

    reads_screen = True

    def __init__(self, activity: Activity, pattern: Pattern, *, gone: bool = False) -> None:
        super().__init__(activity)
        self._pattern, self._gone = pattern, gone

    async def check(self) -> WaitOutcome | None:
        # Lines come without trailing blanks, but a prompt such as ">>> " is searched for with its own.
        text = self.activity.terminal.screen.text(join=True)
        spans = await self._pattern.find(text)
        if not spans and self._pattern.may_end_in_space:
            text = text.replace("\n", " \n") + " "
            spans = await self._pattern.find(text)
        if self._gone:
            return None if spans else WaitOutcome(True, "matched")
        return WaitOutcome(True, "matched", line=line_of(text, spans[0])) if spans else None


class Idle(Condition):
    """Met when the pane has been quiet for a given time."""

    reads_screen = True

    def __init__(self, activity: Activity, quiet: float) -> None:
        super().__init__(activity)
        self._quiet = quiet

    async def check(self) -> WaitOutcome | None:
        activity = self.activity
        remaining = self._quiet - activity.quiet_for
        self.due = time.time() + remaining if remaining > 0 else math.inf
        if remaining > 0 or activity.terminal.exit:
            return None
        if activity.asks_for_secret:
            return WaitOutcome(False, "needs_input", question=Question("password"))
        return WaitOutcome(True, "idle")

    def is_held_up_by(self, question: Question) -> bool:
        return question.kind == "password"


class Exited(Condition):
    """Met when the pane's program has ended."""

    async def check(self) -> WaitOutcome | None:
        ending = self.activity.terminal.exit
        return WaitOutcome(True, "exited", ending.status) if ending else None

    def is_held_up_by(self, question: Question) -> bool:
        # A program that was told to quit may take its time, and one that filters its input is fed by somebody.
        if question.kind == "full_screen":
            return not self.activity.last_input.on_alternate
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
        if not at_prompt(activity):
            return None
        command = shell.command(shell.state.next_index - 1)
        submitted = last.submitted_at or 0
        if command and command.output_end is not None and command.output_end >= submitted:
            return WaitOutcome(True, "finished", command.exit_code)
        return WaitOutcome(True, "finished")


def at_prompt(activity: Activity) -> bool:
    """Whether the pane's shell asks for a command. It may take SETTLE seconds of silence to tell."""
    state = activity.shell.state
    if state.phase != "prompt":
        return unhooked_at_prompt(activity) and unhooked_shell(activity) is not None
    if activity.awaits_shell:
        return False
    if not activity.last_input.typed_ahead:
        return True
    # The shell may be about to run another line.
    return time.time() - state.phase_at >= SETTLE and not activity.terminal.unread_input()
