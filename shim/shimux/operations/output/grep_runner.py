"""Carries out `grep`, in the server."""

import asyncio
import functools
import shlex
from bisect import bisect_left

from shimux.operations.context import OperationContext
from shimux.operations.output.grep import GrepMatch, GrepRequest, GrepResult
from shimux_core.activity import Activity
from shimux_core.model import Pane, Session
from shimux_core.shells.tracker import ShellCommand
from shimux_core.transcript.lines import Line, last_matches
from shimux_core.waits.pattern import Pattern, compile_pattern

_LONGEST_LINE = 2000
_LONGEST_COMMAND = 500
"""It is repeated in every match."""
_LINES_IN_A_TURN = 500


async def search(context: OperationContext, request: GrepRequest, panes: dict[Pane, Session]) -> GrepResult:
    pattern = compile_pattern(request.pattern, is_regex=not request.fixed_strings, ignore_case=request.ignore_case)
    # These hold at the ends of a line that is alone, and so cannot be tried on many lines at once.
    alone = not request.fixed_strings and any(part in request.pattern for part in (r"\A", r"\Z", r"\z", "(?!", "(?<!"))
    test = functools.partial(_matching_lines, pattern, alone)
    matches: list[GrepMatch] = []
    dropped = 0
    for pane, session in panes.items():
        await pane.terminal.catch_up()
        if pane.terminal.released:
            continue
        activity = context.server.activity.of(pane.terminal)
        lines = await last_matches(activity, test, request.limit + 1)
        if activity.released:
            continue
        dropped += activity.journal.start
        if lines:
            matches += await _described(activity, pane, session.name, pattern, lines)
            matches = sorted(matches, key=lambda match: match.time or 0)[-request.limit - 1 :]
    return GrepResult(matches=matches[-request.limit :], more=len(matches) > request.limit, dropped_bytes=dropped)


async def _matching_lines(pattern: Pattern, alone: bool, text: str) -> set[str]:
    if not alone and not await pattern.find(text):
        return set()
    wanted = set()
    for number, line in enumerate(set(text.split("\n")[:-1]), 1):
        if await pattern.find(line):
            wanted.add(line)
        if not number % _LINES_IN_A_TURN:
            await asyncio.sleep(0)
    return wanted


async def _described(activity: Activity, pane: Pane, name: str, pattern: Pattern, lines: list[Line]) -> list[GrepMatch]:
    timeline, commands = activity.terminal.journal.timeline(), activity.shell.commands()
    program = None if activity.shell.state.name else shlex.join(pane.launch.argv) or None
    matches = []
    for number, (text, cursor, _) in enumerate(lines, 1):
        if len(text) > _LONGEST_LINE:
            start = max((await pattern.find(text))[0].start - _LONGEST_LINE // 2, 0)
            text = "…" * bool(start) + text[start : start + _LONGEST_LINE] + "…" * (start + _LONGEST_LINE < len(text))
        command = _command_at(commands, cursor)
        source = command.line if command else program if cursor > activity.last_input.program_from else None
        matches.append(
            GrepMatch(
                session=name,
                pane=f"%{pane.id}",
                time=timeline.span_of(cursor - 1)[0],
                line=text,
                command=source and source[:_LONGEST_COMMAND] + "…" * (len(source) > _LONGEST_COMMAND),
                cursor=cursor,
            )
        )
        if not number % _LINES_IN_A_TURN:
            await asyncio.sleep(0)
    return matches


def _command_at(commands: list[ShellCommand], cursor: int) -> ShellCommand | None:
    if number := bisect_left(commands, cursor, key=lambda command: command.output_start):
        command = commands[number - 1]
        if command.output_end is None or cursor <= command.output_end:
            return command
    return None
