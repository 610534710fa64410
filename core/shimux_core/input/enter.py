"""The pause between text and its Enter, and what the screen then tells of how the program took the text."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING

from shimux_core.activity.blocking import blocking_of
from shimux_core.activity.prompts import offers_yes_or_no
from shimux_core.screen.widths import text_width

if TYPE_CHECKING:
    from shimux_core.activity import Activity

GAP_SECONDS = 0.16
"""Programs take an Enter that follows text sooner for part of a paste, and a key that follows Escape sooner for Alt."""
RECHECK = 0.005
_READ_SECONDS = 2.0
_DRAWN_SECONDS = 0.03
_TAIL = 12
_SHORTEST_SCATTERED = 3


async def until_read(activity: Activity, deadline: float) -> None:
    """A pause must count from when the program read the last write; a busy one would get both in one read."""
    until = min(time.time() + _READ_SECONDS, deadline)
    await asyncio.sleep(RECHECK)
    while activity.terminal.unread_input() and time.time() < until:
        await asyncio.sleep(RECHECK)


async def until_at_rest(activity: Activity, deadline: float) -> None:
    """Gemini CLI counts a paste as over only some time after it has drawn it, which a busy machine puts off."""
    terminal, until = activity.terminal, min(time.time() + _READ_SECONDS, deadline)
    await asyncio.sleep(GAP_SECONDS)
    await terminal.catch_up()
    while (
        terminal.running and time.time() < until and (activity.quiet_for < GAP_SECONDS or blocking_of(terminal).works)
    ):
        await asyncio.sleep(_DRAWN_SECONDS)
        await terminal.catch_up()


async def until_drawn(activity: Activity, at_least: float, deadline: float) -> bool:
    """Gives a line editor time to draw the text that it has read. Returns whether it has."""
    terminal, began = activity.terminal, time.time()
    await asyncio.sleep(at_least)
    while True:
        await terminal.catch_up()
        shown, waited = text_is_at_cursor(activity), time.time() - began
        if shown and (activity.quiet_for >= _DRAWN_SECONDS or waited >= GAP_SECONDS):
            return True
        out_of_time = waited >= _READ_SECONDS or time.time() >= deadline
        if waited >= GAP_SECONDS and (out_of_time or not terminal.running or not _computes(activity)):
            return shown or text_is_among_output(activity)
        await asyncio.sleep(2 * RECHECK)


def confirmation_row(activity: Activity) -> int | None:
    """Names the cursor's row, if that asks for yes or no and the program takes single keys."""
    screen = activity.terminal.screen
    y = screen.cursor.y
    asks = not activity.terminal.line_mode().canonical and offers_yes_or_no(screen.text(max(y - 1, 0), y, join=True))
    return screen.scrolled + y if asks and screen.cursor.x else None


def _computes(activity: Activity) -> bool:
    return activity.terminal.offset == activity.last_input.offset and blocking_of(activity.terminal).works


def text_is_at_cursor(activity: Activity) -> bool:
    terminal, last = activity.terminal, activity.last_input
    screen = terminal.screen
    line = last.burst.rstrip().rpartition("\n")[2]
    tail = "".join(line.split())[-_TAIL:]
    if not tail or terminal.offset == last.echo_from or terminal.line_mode().canonical:
        return False
    x, y = screen.cursor.x + screen.cursor.pending_wrap, screen.cursor.y
    row = screen.text(y, y)
    while text_width(row) > x:
        row = row[:-1]
    row = "".join(row.split())
    if row.endswith(tail) or not (last.pasted_lines or last.column + text_width(line) >= screen.cols - 1):
        return row.endswith(tail)
    # Between two rows an editor may put a backslash or a prompt of its own.
    above = "".join(screen.text(max(y - 1, 0), max(y - 1, 0)).split()).removesuffix("\\")
    return any(above.endswith(tail[:cut]) and row.endswith(tail[cut:]) for cut in range(1, len(tail) + 1))


def text_is_among_output(activity: Activity) -> bool:
    """Whether the screen has gained the text, perhaps in pieces, though other output has moved the cursor from it."""
    terminal, last = activity.terminal, activity.last_input
    before = activity.screens.get(last.echo_from)
    letters = "".join(last.burst.rstrip().rpartition("\n")[2].split())
    if before is None or len(letters) < _SHORTEST_SCATTERED or last.echoer != "program" or last.on_alternate:
        return False
    screen = terminal.screen
    rows = screen.text(-min(screen.history_size, screen.rows), screen.rows - 1, join=True).split("\n")
    old = set(before.split("\n"))
    gained = iter("".join([row for row in rows if row not in old]))
    return all(letter in gained for letter in letters)
