"""The answer of a REPL that paints its rows by their position, as bpython does.

Its output has no line ends, and holds old rows again after a scroll, so only the screen tells what follows the input.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from shimux_core.activity import prompts
from shimux_core.waits.editors import EDITOR_BYTES, letters

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.activity.inputs import LastInput

_TO_A_ROW = re.compile(rb"\x1b\[\d+;\d+H")


def prompts_below(activity: Activity, since: LastInput) -> bool:
    """Whether the cursor is behind the same prompt as the input was, in a later row."""
    screen = activity.terminal.screen
    y = screen.cursor.y
    moved_on = since.row is not None and screen.scrolled + y > since.row
    return moved_on and prompts.before_prompt(screen.text(y, y), since.prompt) == ""


def rows_below(activity: Activity, since: LastInput) -> str | None:
    """What stands under the input, if the program paints and still shows the input where it was typed."""
    screen = activity.terminal.screen
    if since.row is None or not _paints(activity, since) or (top := since.row - screen.scrolled) < -screen.history_size:
        return None
    lines = screen.text(top, screen.rows - 1, join=True).rstrip().split("\n")
    rest = letters(since.prompt + since.burst)
    for number, line in enumerate(lines, 1):
        if not rest.startswith(letters(line)):
            break
        if not (rest := rest.removeprefix(letters(line))):
            return "\n".join(lines[number:])
    return None


def _paints(activity: Activity, since: LastInput) -> bool:
    """A program that asks for bracketed paste may keep a box for input, with more under it than the answer."""
    journal, modes = activity.journal, activity.terminal.screen.modes
    if not since.prompt or since.editor_pastes or modes.bracketed_paste or modes.alternate_screen:
        return False
    if since.submitted_at != since.offset or since.echo_from < journal.start:
        return False
    return _TO_A_ROW.search(journal.read(since.echo_from, EDITOR_BYTES).partition(b"\n")[0]) is not None
