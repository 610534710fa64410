"""What an input produced: the output after it, without its echo and without the prompt that closes it."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING

from shimux_core.activity import prompts
from shimux_core.activity.questions import look_at_cursor
from shimux_core.transcript.pages import TranscriptPage, read_plain
from shimux_core.waits.ahead import TypedAhead
from shimux_core.waits.echo import ends_in_prompt, without_echoed_lines
from shimux_core.waits.editors import EDITOR_BYTES, PASTE_OFF, PASTE_ON, TAIL, drawn_text, letters
from shimux_core.waits.painted import rows_below

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.activity.inputs import LastInput

EDITOR_SECONDS = 0.15
"""The silence after which a line editor is taken not to be going to say that it has finished."""
_SLOWEST_EDITOR_SECONDS = 3.0
_FRESH_ROW = rb"\x1b\[\d+m(?:[%#~]|\xe2\x8f\x8e|\xc2\xb6)(?:\x1b\(B|\x1b\[\d*m|\x0f)+ +\r[^\r\n]{0,3} \r"
"""Before a prompt, zsh and fish print a sign for an unfinished line, and erase it if it stands at a row's start."""
_MOVES_IN_ROW = re.compile(rb"(?:[\r\x08]|\x1b\[\d*[CDG])*")
_ERASE = b"\x1b[K"
_PROMPT_BYTES, _PROMPT_ROWS = 8192, 4


def editor_end(activity: Activity, since: LastInput) -> int | None:
    """Where a line editor had finished drawing the submitted text once more, or None if that is not yet known.

    An editor turns bracketed paste off when it hands the line over. A program that leaves it on is known by printing
    more lines than the text takes, or by a silence.
    """
    journal, enter = activity.journal, since.drawn_at if since.drawn_rows else since.offset
    if not (since.drawn_rows and since.editor_pastes) or since.on_alternate or enter < journal.start:
        return enter
    data = journal.read(enter, EDITOR_BYTES)
    drawing, found, rest = data.partition(PASTE_OFF)
    if found and b"\n" not in drawing:
        if size := _reprinted(activity, since, rest):
            return enter + len(drawing + found) + size
        if size is None and len(data) < EDITOR_BYTES and not (activity.terminal.exit or activity.released):
            return None
    lines = [line for line in drawn_text(activity, drawing).split("\n") if line.strip()]
    drawn, tail = letters("".join(lines)), letters(since.burst)[-TAIL:]
    # The whole of a tall prompt may be drawn again, or a shorter one in its place.
    if found and tail and drawn.endswith(tail) and len(lines) <= since.drawn_rows + _PROMPT_ROWS:
        return enter + len(drawing)
    if len(lines) > since.drawn_rows or len(drawing) == EDITOR_BYTES:
        return enter
    if not found:
        over = activity.terminal.exit or activity.released or (data and activity.quiet_for >= EDITOR_SECONDS)
        return enter if over or _overdue(since, data) else None
    is_echo = since.drawn_rows > 1 or not drawn or tail in drawn
    return enter + len(drawing) if is_echo else enter


def _reprinted(activity: Activity, since: LastInput, data: bytes) -> int | None:
    """How much of the output erases the input's row and prints the text there again, or None if it may yet do so.

    rlwrap hands a line over in this way: the copy is the echo of the terminal that it has given its program.
    """
    after_moves = _MOVES_IN_ROW.sub(b"", data, count=1)
    if not after_moves.startswith(_ERASE):
        return None if _ERASE.startswith(after_moves) else 0
    typed, shown, size = letters(since.burst), "", 0
    for line in data.split(b"\n"):
        shown, size = shown + letters(drawn_text(activity, line)), size + len(line) + 1
        if not typed.startswith(shown):
            return 0
        if shown == typed and size <= len(data):
            return size
    return 0 if shown and _overdue(since, data) else None


def _overdue(since: LastInput, data: bytes) -> bool:
    """A program that shows a spinner is never silent."""
    return bool(data) and time.time() - since.at >= _SLOWEST_EDITOR_SECONDS


async def answer_to(activity: Activity, since: LastInput) -> TranscriptPage:
    if since.echoer == "shell" and (page := await _commands_output(activity, since.offset)):
        return page
    if (ahead := TypedAhead.of(activity, since)) and (page := await _answer_to_typed_ahead(activity, since, ahead)):
        return page
    if (rows := rows_below(activity, since)) is not None:
        return TranscriptPage(without_prompt(activity, rows, since.prompt), activity.journal.end, 0)
    start = editor_end(activity, since) or since.offset
    end, closing = activity.journal.end, _closing_prompt_start(activity, since, start)
    page = await read_plain(activity, start, max(start, closing or end), continues=False)
    if start == since.offset:
        page.text = _without_echo(page.text, since)
    if closing:
        page.text, page.next_cursor = page.text + "\n", end
    page.text = without_prompt(activity, page.text, since.prompt or _plain_prompt(activity, since))
    return page


async def _answer_to_typed_ahead(activity: Activity, since: LastInput, ahead: TypedAhead) -> TranscriptPage | None:
    """The output from where a prompt took the input, if one did. What came before is the earlier command's."""
    if command := ahead.command:
        return await _commands_output(activity, command.output_start)
    if not (starts := await ahead.handed_over()):
        return None
    end = activity.journal.end
    page = await read_plain(activity, starts[0], _start_of_prompt(activity, since, starts[-1]) or end, continues=False)
    text = without_echoed_lines(f"{ahead.lines[0]}\n{page.text}", ahead.lines)
    page.text, page.next_cursor = without_prompt(activity, text, since.last_prompt), end
    return page


def _start_of_prompt(activity: Activity, since: LastInput, lowest: int) -> int | None:
    """Where an editor began to draw the prompt that the cursor is at, if that comes first and a toolbar may follow."""
    screen, end = activity.terminal.screen, activity.journal.end
    start, _ = _last_prompt(activity, lowest, end)
    if start is None or prompts.before_prompt(screen.text(screen.cursor.y, screen.cursor.y), since.last_prompt) != "":
        return None
    drawn = drawn_text(activity, activity.journal.read(start, end - start))
    return start if re.match(prompts.like(since.last_prompt), drawn.lstrip()) else None


def _plain_prompt(activity: Activity, since: LastInput) -> str:
    """The prompt at which the input was typed, of a program that has no line editor."""
    if since.echoer != "terminal" or not since.column:
        return ""
    row = activity.screens.get(since.echo_from, "").rstrip().rpartition("\n")[2]
    return row if ends_in_prompt(row + " ") else ""


def _closing_prompt_start(activity: Activity, since: LastInput, lowest: int) -> int | None:
    """Where a line editor's closing prompt begins, if it has as many rows as the one at which the input was typed."""
    screen = activity.terminal.screen
    if since.on_alternate or not (activity.terminal.running and screen.modes.bracketed_paste and screen.cursor.x):
        return None
    # Otherwise a job has printed behind it.
    x, y = screen.cursor.x, screen.cursor.y
    if x != since.column and not ends_in_prompt(screen.text(y, y).ljust(x)[:x]):
        return None
    start, rows = _last_prompt(activity, lowest, activity.journal.end)
    return start if rows < _PROMPT_ROWS and rows == _last_prompt(activity, 0, since.echo_from)[1] else None


def _last_prompt(activity: Activity, lowest: int, end: int) -> tuple[int | None, int]:
    """Where a line editor last began a prompt, and how many different rows it has finished since."""
    start = max(lowest, activity.journal.start, end - _PROMPT_BYTES)
    data = activity.journal.read(start, max(end - start, 0))
    # zsh turns bracketed paste on only after its prompt.
    for sign in (_FRESH_ROW, re.escape(PASTE_ON)):
        if (found := list(re.finditer(sign, data))) and PASTE_OFF not in (drawing := data[found[-1].end() :]):
            finished = drawn_text(activity, drawing).split("\n")[:-1]
            return start + found[-1].start(), len({letters(row) for row in finished} - {""})
    return None, 0


def without_prompt(activity: Activity, text: str, known: str = "") -> str:
    """Whole lines, without blank ones around them. `known` is the prompt as it showed before."""
    lines, _, last = text.rpartition("\n")
    if activity.terminal.running and (output := prompts.before_prompt(last, known)) is not None:
        last = output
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
        return _without_block(text.partition("\n")[2], since)
    typed = since.burst[-since.fresh :].removesuffix("\n").split("\n")
    return _without_block(without_echoed_lines(text, typed), since)


def _without_block(text: str, since: LastInput) -> str:
    """An editor may draw a block's lines more than once, each behind a prompt that differs in its last character."""
    typed, stem = {line.strip() for line in since.burst.split("\n")} | {""}, since.prompt.strip()[:-1]
    if len(typed) < 3 or not stem:
        return text
    row = re.compile(rf" *(?:{prompts.like(stem)}\S|\.\.\.:?) (.*)\n")
    position = 0
    while (found := row.match(text, position)) and found[1].strip() in typed:
        position = found.end()
    return text[position:]
