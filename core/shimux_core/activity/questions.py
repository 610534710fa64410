"""Tells whether a pane's program waits for somebody to type, and for what.

The less is known of what the program is blocked on, the more its screen must look like a question:

    stuck in a read of the terminal     any open line; nothing at all, if it reads whole lines
    reading it, or polling it raw       a label such as `name: `, a REPL's prompt, a full screen
    polling it, or behind ssh           only a plain question, a password prompt, a menu or a pager's prompt
    doing neither                       nothing, whatever it has printed

A program that takes single keys and shows no question is listening for shortcuts. One that serves a port must ask
plainly.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from shimux_core.activity import prompts
from shimux_core.activity.blocking import Blocking, blocking_of, leader_awaits_keys, passes_bytes_on, serves
from shimux_core.activity.foreground import at_prompt, foreground_name, foreground_shell, unhooked_shell
from shimux_core.base.records import NamedTuple

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.screen.protocol import Screen

Kind = Literal["password", "question", "choice", "pager", "editor", "full_screen", "prompt", "input", "continuation"]

SILENCE = 0.7
"""Seconds for which a program must have been quiet before anything but a password counts as asked."""

_SHORTEST_KNOWN = 3
_ANSWER = "answer with `type TARGET TEXT --enter`"
_ADVICE: dict[Kind, str] = {
    "password": f"asks for a password; {_ANSWER}",
    "question": f"asks a question; {_ANSWER}",
    "choice": "offers a choice; answer with `press TARGET down enter` or the like",
    "pager": "shows a pager; `press TARGET q` leaves it",
    "full_screen": "shows a full screen and waits for keys; `press` sends them",
    "prompt": f"shows a prompt of its own; {_ANSWER}, or leave with `press TARGET ctrl+d`",
    "input": f"reads standard input; {_ANSWER}, or end the input with `press TARGET ctrl+d`",
    "continuation": f"asks for the rest of a command; {_ANSWER}, or discard it with `press TARGET ctrl+c`",
}
_PAGERS = ("less", "more", "most")
_EDITORS = {
    r"n?vim?|view|vim\..*|hx|kak": "send TARGET Escape :q! Enter",
    "nano|pico": "press TARGET ctrl+x",
    "emacs.*|mg": "press TARGET ctrl+x ctrl+c",
    "micro": "press TARGET ctrl+q",
}


class Question(NamedTuple):
    """What a program waits to be given."""

    kind: Kind
    way_out: str = ""
    """The call that leaves an editor."""

    @property
    def advice(self) -> str:
        """Completes a sentence that begins with "the program"."""
        return f"has opened an editor; `{self.way_out}` leaves it" if self.way_out else _ADVICE[self.kind]


def question_of(activity: Activity) -> Question | None:
    """What the program waits for at this instant. A shell at its prompt asks nothing."""
    terminal = activity.terminal
    if not terminal.running or terminal.paused or activity.shell.state.phase in ("prompt", "continuation"):
        return None
    question = Question("password") if activity.asks_for_secret else _question_shown(activity)
    return question if question and not terminal.unread_input() else None


async def awaits_input(activity: Activity) -> bool:
    """Whether the program has printed all that it will before it is given more, so that its open line is complete."""
    if activity.shell.state.phase in ("prompt", "continuation"):
        return not activity.awaits_shell and (not activity.last_input.typed_ahead or await shell_is_idle(activity))
    terminal = activity.terminal
    if not terminal.running or terminal.unread_input():
        return False
    blocking, offset = blocking_of(terminal), terminal.offset
    if not (blocking.stuck or (blocking.may_read and _invites_input(activity))):
        return False
    await terminal.catch_up()
    return terminal.offset == offset


async def shell_is_idle(activity: Activity) -> bool:
    """Whether a shell that has shown its prompt is not about to run a line that was typed ahead of it."""
    terminal, offset = activity.terminal, activity.shell.state.phase_offset
    if terminal.unread_input() or (foreground_shell(activity) and not leader_awaits_keys(terminal)):
        return False
    await terminal.catch_up()
    return activity.shell.state.phase_offset == offset


def _invites_input(activity: Activity) -> bool:
    """The prompt that was last typed at counts whatever it looks like, and also behind an unfinished line."""
    screen, known = activity.terminal.screen, activity.last_input.prompt.strip()
    if (look := look_at_cursor(screen)) != "text":
        return look != "nothing"
    rows, cursor_row = _rows_near_cursor(screen)
    return len(known) >= _SHORTEST_KNOWN and prompts.before_prompt(rows[cursor_row], known) is not None


def look_at_cursor(screen: Screen) -> prompts.Look:
    return prompts.look_of(*_rows_near_cursor(screen), screen.cursor.x)


def _rows_near_cursor(screen: Screen) -> tuple[list[str], int]:
    """Those rows, and which of them has the cursor."""
    y = screen.cursor.y
    rows = screen.text(max(y - prompts.MENU_ROWS, 0), y, join=True).split("\n")
    below = screen.text(y + 1, screen.rows - 1).rstrip("\n") if y + 1 < screen.rows else ""
    return rows + (below.split("\n") if below else []), len(rows) - 1


def _question_shown(activity: Activity) -> Question | None:
    terminal, last = activity.terminal, activity.last_input
    screen = terminal.screen
    if activity.quiet_for < SILENCE or activity.has_draft or at_prompt(activity):
        return None
    blocking = blocking_of(terminal)
    # What was on the screen before the last input has had its answer.
    if not blocking.may_read or not (blocking.stuck or terminal.offset > last.offset):
        return None
    rows, cursor_row = _rows_near_cursor(screen)
    look = prompts.look_of(rows, cursor_row, screen.cursor.x)
    raw = not terminal.line_mode().canonical
    programs = blocking.programs or (foreground_name(activity),)
    if raw and screen.modes.alternate_screen and not blocking.works and (editor := _editor(programs, rows, look)):
        return editor
    if raw and (look == "pager" or (not blocking.works and any(name in _PAGERS for name in programs))):
        return Question("pager")
    if raw and screen.modes.alternate_screen:
        return None if blocking.works else Question("full_screen")
    typed = last.burst.rpartition("\n")[2].strip()
    if typed and rows[cursor_row].rstrip().endswith(typed):
        return None  # The caller is still writing its answer.
    if look == "nothing" and blocking.stuck and prompts.asks_in_line_above(rows, cursor_row):
        look = "question"
    if look == "text" and raw and _is_fish_reading(activity, blocking):
        look = "question"
    kind = _kind(activity, look, blocking, raw)
    return Question(kind) if kind else None


def _is_fish_reading(activity: Activity, blocking: Blocking) -> bool:
    """fish's `read` uses the line editor, which polls, and which alone turns bracketed paste on."""
    editing = blocking.programs == ("fish",) and activity.terminal.screen.modes.bracketed_paste
    return editing and not blocking.works and not unhooked_shell(activity)


def _kind(activity: Activity, look: prompts.Look, blocking: Blocking, raw: bool) -> Kind | None:
    if look == "password" or look == "question":
        return look
    if look == "choice" and raw:
        return look
    if (look == "nothing" and (raw or not blocking.stuck)) or serves(blocking):
        return None
    # fish keeps some background jobs in its own process group.
    listens = blocking.reads or (raw and (not blocking.works or foreground_shell(activity) is not None))
    if look == "prompt":
        return "prompt" if listens and not unhooked_shell(activity) else None
    if look == "field":
        return "question" if blocking.reads or (listens and not passes_bytes_on(activity.terminal)) else None
    if not blocking.stuck or (look == "text" and unhooked_shell(activity)):
        return None
    return "input" if look == "nothing" else "question"


def _editor(programs: tuple[str, ...], rows: list[str], look: prompts.Look) -> Question | None:
    # less, too, fills the rows after a file's end with tildes.
    shown = None if look == "pager" or any(name in _PAGERS for name in programs) else prompts.editor_shown(rows)
    for name in (*programs, shown or ""):
        for names, way_out in _EDITORS.items():
            if re.fullmatch(names, name):
                return Question("editor", way_out)
    return None
