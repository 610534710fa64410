"""What an input produced: the output after it, without its echo and without the prompt that closes it."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING

from shimux_core.activity.questions import look_at_cursor
from shimux_core.transcript.converters import redrawn_text
from shimux_core.transcript.pages import TranscriptPage, read_plain
from shimux_core.waits.echo import without_echoed_lines

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.activity.inputs import LastInput

EDITOR_SECONDS = 0.15
"""The silence after which a line editor is taken not to be going to say that it has finished."""
_SLOWEST_EDITOR_SECONDS = 3.0
_PASTE_OFF = b"\x1b[?2004l"
_EDITOR_BYTES = 64 * 1024
_TAIL = 12


def editor_end(activity: Activity, since: LastInput) -> int | None:
    """Where a line editor had finished drawing the submitted text once more, or None if that is not yet known.

    An editor turns bracketed paste off when it hands the line over. A program that leaves it on is known by printing
    more lines than the text takes, or by a silence.
    """
    journal, enter = activity.journal, since.drawn_at if since.drawn_rows else since.offset
    if not (since.drawn_rows and since.editor_pastes) or since.on_alternate or enter < journal.start:
        return enter
    data = journal.read(enter, _EDITOR_BYTES)
    drawing, found, _ = data.partition(_PASTE_OFF)
    plain = redrawn_text(activity.terminal.screen.cols, activity.terminal.screen.rows)
    lines = [line for line in (plain.feed(drawing) + plain.rest()).split("\n") if line.strip()]
    if len(lines) > since.drawn_rows or len(drawing) == _EDITOR_BYTES:
        return enter
    if not found:
        over = activity.terminal.exit or activity.released or (data and activity.quiet_for >= EDITOR_SECONDS)
        return enter if over or _overdue(since, data) else None
    drawn = _letters("".join(lines))
    is_echo = since.drawn_rows > 1 or not drawn or _letters(since.burst)[-_TAIL:] in drawn
    return enter + len(drawing) if is_echo else enter


def _overdue(since: LastInput, data: bytes) -> bool:
    """A program that shows a spinner is never silent."""
    return bool(data) and time.time() - since.at >= _SLOWEST_EDITOR_SECONDS


async def answer_to(activity: Activity, since: LastInput) -> TranscriptPage:
    if since.echoer == "shell" and (page := await _commands_output(activity, since.offset)):
        return page
    start = editor_end(activity, since) or since.offset
    page = await read_plain(activity, start, activity.journal.end, continues=False)
    if start == since.offset:
        page.text = _without_echo(page.text, since)
    page.text = without_prompt(activity, page.text, since.prompt)
    return page


def without_prompt(activity: Activity, text: str, known: str = "") -> str:
    """Whole lines, without blank ones around them. `known` is the prompt as it showed before."""
    lines, _, last = text.rpartition("\n")
    last, known = last.rstrip(), known.rstrip()
    if activity.terminal.running and known and last.endswith(known):
        last = last.removesuffix(known)
    elif activity.terminal.running and (
        activity.shell.state.phase == "prompt" or look_at_cursor(activity.terminal.screen) == "prompt"
    ):
        last = ""
    text = re.sub(r"\A(?: *\n)+", "", f"{lines}\n{last}").rstrip()
    return text and text + "\n"


async def _commands_output(activity: Activity, offset: int) -> TranscriptPage | None:
    commands = [command for command in activity.shell.commands() if command.output_start >= offset]
    whole = TranscriptPage("", activity.journal.end, 0)
    for command in commands:
        end = whole.next_cursor if command.output_end is None else command.output_end
        page = await read_plain(activity, command.output_start, end, continues=False)
        whole.text += page.text
        whole.dropped_bytes += page.dropped_bytes
    return whole if commands else None


def _without_echo(text: str, since: LastInput) -> str:
    shows_text = since.echoer in ("terminal", "shell") or (since.echoer == "program" and since.column > 0)
    if not shows_text or not since.fresh:
        return text
    if since.drawn_rows:
        return text.partition("\n")[2]
    return without_echoed_lines(text, since.burst[-since.fresh :].removesuffix("\n").split("\n"))


def _letters(text: str) -> str:
    return "".join(text.split())
