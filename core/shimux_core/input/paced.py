"""Types into a pane at the pace that programs need, and says how much arrived."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple

from shimux_core.activity.blocking import leader_awaits_keys
from shimux_core.activity.foreground import is_making_prompt
from shimux_core.activity.watch import Watch
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.input.enter import (
    GAP_SECONDS,
    RECHECK,
    confirmation_row,
    text_is_among_output,
    text_is_at_cursor,
    until_at_rest,
    until_drawn,
    until_read,
)
from shimux_core.input.pane_input import KeyEncoding, PaneInput
from shimux_core.input.start_up import first_prompt
from shimux_core.keys import Key, Mouse, key_name
from shimux_core.keys.paste import PASTE_END, PASTE_START
from shimux_core.terminal.canonical import line_after

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.activity.questions import Question

FIRST_PROMPT_SECONDS = 5.0
"""For how long after its start a shell's input is held back for its first prompt: start-up files may flush it."""
_NEXT_PROMPT_SECONDS = 0.5
_MODE_SECONDS = 0.5
_ESCAPE, _ENTER = Key("\x1b"), Key("\r")


class Paste(NamedTuple):
    """Text that is bracketed if the program asked for that."""

    data: bytes


class Submit(NamedTuple):
    """An Enter that cannot be taken for part of the text before it."""


class Pause(NamedTuple):
    """Time between two pieces."""

    seconds: float


Piece = bytes | Key | Mouse | Paste | Submit | Pause


class Delivery(NamedTuple):
    """How many bytes of an input the terminal took."""

    delivered: int
    total: int
    refused: bool = False
    """Nothing was sent, because a person is typing."""
    starting: bool = False
    """Nothing was sent, because the shell's start-up files have not ended."""
    question: Question | None = None
    """What those wait for."""

    @property
    def complete(self) -> bool:
        return not (self.refused or self.starting) and self.delivered == self.total


class _Write(NamedTuple):
    data: bytearray
    after: Literal["nothing", "gap", "drawing"] | Pause = "nothing"


async def submit(
    activity: Activity, text: str, deadline: float, may_type: Callable[[], bool], may_enter: Callable[[], bool]
) -> Literal["refused", "typed", "submitted"]:
    """Types the text exactly, then Enter, each only if its test passes at the very moment.

    A person's keys in between are held back until after the Enter.
    """
    terminal = activity.terminal
    # Text and Enter are the same under every TERM.
    pane_input = PaneInput(terminal, KeyEncoding(), activity)
    pieces: list[Piece] = [Paste(text.encode(errors="surrogateescape"))]
    async with _keyboard(activity, deadline):
        await terminal.catch_up()
        [(data, _)] = _encode(activity, pane_input, pieces)
        terminal.check_lines(bytes(data))
        if not (terminal.running and may_type()):
            return "refused"
        activity.script_typed(bytes(data) + b"\r")
        with activity.holding_keys():
            if await terminal.deliver(bytes(data), max(deadline - time.time(), GAP_SECONDS)) < len(data):
                return "typed"
            await until_read(activity, deadline)
            await until_at_rest(activity, deadline)
            if not (terminal.running and may_enter()):
                return "typed"
            terminal.write(bytes(_encode(activity, pane_input, [Submit()])[0].data))
    return "submitted"


async def type_into(
    activity: Activity,
    pane_input: PaneInput,
    pieces: Sequence[Piece],
    deadline: float,
    *,
    unless_typing: bool = False,
    force: bool = False,
) -> Delivery:
    """Nothing is sent if this raises. What the program has not taken by the deadline is withdrawn.

    Without `force`, text for a new shell is kept from what its start-up files run.
    """
    terminal = activity.terminal
    is_text = any(isinstance(piece, bytes | Paste) for piece in pieces)
    if activity.shell.state.phase == "starting":
        # Before the keyboard is taken, so that another caller can answer meanwhile.
        guarded = is_text and not force
        latest = deadline if guarded else min(activity.shell.state.started_at + FIRST_PROMPT_SECONDS, deadline)
        if (ready := await first_prompt(activity, latest)) is not True and guarded:
            total = sum(len(write.data) for write in _encode(activity, pane_input, pieces))
            return Delivery(0, total, starting=True, question=ready or None)
    async with _keyboard(activity, deadline):
        if activity.shell.state.phase == "running":
            await terminal.catch_up()
        if activity.shell.state.phase != "starting":
            await shell_settled(activity, deadline, text=is_text)
        if any(isinstance(piece, Paste) for piece in pieces):
            await _shell_takes_pastes(activity, deadline)
        await _lines_fit(activity, b"".join([write.data for write in _encode(activity, pane_input, pieces)]), deadline)
        await terminal.catch_up()
        if not terminal.running:
            raise ShimuxError(ErrorCode.EXITED, "the program has ended, so nothing was sent; `restart` starts it again")
        writes = _encode(activity, pane_input, pieces)
        data = b"".join([write.data for write in writes])
        if activity.shell.state.phase == "prompt" and not data.startswith(PASTE_START):
            # The shell reads the first line itself, and what reads the others is not known yet.
            line_after(0, data.replace(b"\r", b"\n").partition(b"\n")[2])
        if unless_typing and activity.has_draft:
            return Delivery(0, len(data), refused=True)
        last = activity.last_input
        ends_a_line = data == b"\r" and last.echoer == "program" and not last.burst.endswith("\n")
        if data:
            activity.script_typed(data)
        if ends_a_line and (text_is_at_cursor(activity) or text_is_among_output(activity)):
            activity.text_was_drawn()
        return await _write(activity, writes, deadline)


@asynccontextmanager
async def _keyboard(activity: Activity, deadline: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(max(deadline - time.time(), GAP_SECONDS)):
            await activity.keyboard.acquire()
    except TimeoutError:
        raise ShimuxError(
            ErrorCode.TIMEOUT, "the program is still taking another caller's input; nothing was sent"
        ) from None
    try:
        await asyncio.sleep(min(activity.escape_at + GAP_SECONDS - time.time(), GAP_SECONDS))
        yield
    finally:
        activity.keyboard.release()


async def shell_settled(activity: Activity, deadline: float, *, text: bool) -> None:
    """Waits, within bounds, while a shell is about to change the terminal's mode, which can lose or garble input."""
    terminal, shell = activity.terminal, activity.shell
    began = time.time()
    soon = began + _NEXT_PROMPT_SECONDS
    with Watch(activity) as watch:
        while terminal.running:
            phase = shell.state.phase
            if phase == "starting":
                until, recheck = shell.state.started_at + FIRST_PROMPT_SECONDS, False
                # A start-up file asks for a passphrase, or has started another shell that now shows its prompt.
                if activity.hides_input or terminal.screen.modes.bracketed_paste:
                    until = min(until, terminal.last_output_at + 2 * _NEXT_PROMPT_SECONDS)
            elif text and is_making_prompt(activity):
                until, recheck = began + FIRST_PROMPT_SECONDS, True
            elif phase == "unmarked" and terminal.offset == shell.state.phase_offset:
                # The start-up files are done, and the prompt comes next.
                until, recheck = shell.state.phase_at + _NEXT_PROMPT_SECONDS, False
            elif activity.awaits_shell:
                until, recheck = activity.last_input.at + _NEXT_PROMPT_SECONDS, False
            elif phase == "prompting" or (phase == "prompt" and terminal.line_mode().canonical):
                until, recheck = min(soon, terminal.last_output_at + _NEXT_PROMPT_SECONDS), True
            elif phase == "prompt" and shell.state.name == "fish" and not terminal.screen.modes.bracketed_paste:
                # fish 4 first asks the terminal some questions. Until then each line of a paste would run.
                until, recheck = min(soon, terminal.last_output_at + _NEXT_PROMPT_SECONDS), False
            else:
                return
            if time.time() >= min(until, deadline):
                return
            await watch.pause(until, deadline, time.time() + 4 * RECHECK if recheck else until)


async def _shell_takes_pastes(activity: Activity, deadline: float) -> None:
    """A shell turns bracketed paste on only after it has marked its prompt. Until then each line of a paste would run.

    One that never turns it on is known by its waiting for keys.
    """
    terminal, shell = activity.terminal, activity.shell
    until = min(time.time() + FIRST_PROMPT_SECONDS, deadline)
    while terminal.running and shell.state.phase in ("prompting", "prompt") and time.time() < until:
        if terminal.screen.modes.bracketed_paste or activity.awaits_shell:
            return
        if time.time() - shell.state.phase_at >= _NEXT_PROMPT_SECONDS and leader_awaits_keys(terminal):
            return
        await asyncio.sleep(2 * RECHECK)


async def _lines_fit(activity: Activity, data: bytes, deadline: float) -> None:
    """A program that has only just started gets a moment to leave canonical mode, in which long lines are cut."""
    until = min(time.time() + _MODE_SECONDS, deadline)
    while True:
        try:
            activity.terminal.check_lines(data)
        except ShimuxError:
            if time.time() >= until:
                raise
            await asyncio.sleep(10 * RECHECK)
        else:
            return


def _encode(activity: Activity, pane_input: PaneInput, pieces: Sequence[Piece]) -> list[_Write]:
    terminal = activity.terminal
    reads_lines = activity.shell.state.phase in ("prompt", "continuation") or terminal.line_mode().canonical
    writes = [_Write(bytearray())]
    after_escape = False
    for number, piece in enumerate(pieces):
        if isinstance(piece, Pause):
            writes.append(_Write(bytearray(), piece))
            continue
        if writes[-1].data and (after_escape or (isinstance(piece, Submit) and not reads_lines)):
            writes.append(_Write(bytearray(), "gap"))
        elif number and number == len(pieces) - 1 and piece == _ENTER and not reads_lines:
            writes += [_Write(bytearray(), "drawing")] if isinstance(pieces[number - 1], bytes) else []
        if isinstance(piece, Paste):
            # The kernel would hand the brackets to the program as text.
            plain = not piece.data or terminal.line_mode().canonical
            data: bytes | None = piece.data if plain else pane_input.encode_paste(piece.data)
        elif isinstance(piece, bytes):
            data = piece
        elif isinstance(piece, Mouse):
            data = pane_input.encode_mouse(piece)
        else:
            key = piece if isinstance(piece, Key) else _ENTER
            if (data := pane_input.encode_key(key)) is None:
                raise ShimuxError(ErrorCode.UNSUPPORTED_KEY, f"{key_name(key)} cannot be encoded for this program")
        writes[-1].data.extend(data or b"")
        after_escape = isinstance(piece, Key) and piece == _ESCAPE
    return writes


async def _write(activity: Activity, writes: list[_Write], deadline: float) -> Delivery:
    terminal, delivered, total = activity.terminal, 0, sum(len(write.data) for write in writes)
    text = b"".join([write.data for write in writes[:-1]])
    submits_line = len(writes) > 1 and writes[-1].data == b"\r" and _is_one_line(text)
    asked_at = confirmation_row(activity) if submits_line and len(text) == 1 and writes[-1].after == "gap" else None
    for number, (data, after) in enumerate(writes, 1):
        if isinstance(after, Pause):
            await asyncio.sleep(after.seconds)
            if time.time() >= deadline:
                break
        elif after != "nothing":
            await until_read(activity, deadline)
            gap = GAP_SECONDS if after == "gap" else 0
            if not (submits_line and number == len(writes)):
                await asyncio.sleep(gap)
            elif (drawn := await until_drawn(activity, gap, deadline)) or asked_at is not None:
                if asked_at is not None and (not terminal.running or _cursor_row(activity) > asked_at):
                    # The key alone was the answer, and Enter would accept the default of the next question.
                    return Delivery(delivered, delivered)
                if drawn and asked_at is None:
                    activity.text_was_drawn()
        taken = await terminal.deliver(bytes(data), max(deadline - time.time(), GAP_SECONDS))
        delivered += taken
        if taken < len(data):
            break
        if data.endswith(b"\x1b"):
            activity.escape_at = time.time()
    return Delivery(delivered, total)


def _is_one_line(data: bytes) -> bool:
    """Whether a line editor runs nothing of it before an Enter."""
    return (data.startswith(PASTE_START) and data.endswith(PASTE_END)) or not (b"\r" in data or b"\n" in data)


def _cursor_row(activity: Activity) -> int:
    screen = activity.terminal.screen
    return screen.scrolled + screen.cursor.y
