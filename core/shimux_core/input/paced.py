"""Types into a pane at the pace that programs need, and says how much arrived."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple

from shimux_core.activity.watch import Watch
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.input.pane_input import KeyEncoding, PaneInput
from shimux_core.keys import Key, Mouse, key_name
from shimux_core.keys.paste import PASTE_START
from shimux_core.terminal.canonical import line_after

if TYPE_CHECKING:
    from shimux_core.activity import Activity

FIRST_PROMPT_SECONDS = 5.0
"""For how long after its start a shell's input is held back for its first prompt: start-up files may flush it."""
GAP_SECONDS = 0.16
"""Programs take an Enter that follows text sooner for part of a paste, and a key that follows Escape sooner for Alt."""
_NEXT_PROMPT_SECONDS = 0.5
_READ_SECONDS = 2.0
_MODE_SECONDS = 0.5
_RECHECK = 0.005
_ESCAPE = Key("\x1b")


class Paste(NamedTuple):
    """Text that is bracketed if the program asked for that."""

    data: bytes


class Submit(NamedTuple):
    """An Enter that cannot be taken for part of the text before it."""


Piece = bytes | Key | Mouse | Paste | Submit


class Delivery(NamedTuple):
    """How many bytes of an input the terminal took."""

    delivered: int
    total: int
    refused: bool = False
    """Nothing was sent, because a person is typing."""

    @property
    def complete(self) -> bool:
        return not self.refused and self.delivered == self.total


class _Write(NamedTuple):
    data: bytearray
    after_gap: bool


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
            await _gap(activity, deadline)
            await terminal.catch_up()
            if not (terminal.running and may_enter()):
                return "typed"
            terminal.write(bytes(_encode(activity, pane_input, [Submit()])[0].data))
    return "submitted"


async def type_into(
    activity: Activity, pane_input: PaneInput, pieces: Sequence[Piece], deadline: float, *, unless_typing: bool = False
) -> Delivery:
    """Nothing is sent if this raises. What the program has not taken by the deadline is withdrawn."""
    terminal = activity.terminal
    async with _keyboard(activity, deadline):
        if activity.shell.state.phase == "running":
            await terminal.catch_up()
        await shell_settled(activity, deadline)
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
        if data:
            activity.script_typed(data)
        return Delivery(await _write(activity, writes, deadline), len(data))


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


async def shell_settled(activity: Activity, deadline: float) -> None:
    """Waits, within bounds, while a shell is about to change the terminal's mode, which can lose or garble input."""
    terminal, shell = activity.terminal, activity.shell
    soon = time.time() + _NEXT_PROMPT_SECONDS
    with Watch(activity) as watch:
        while terminal.running:
            phase = shell.state.phase
            if phase == "starting":
                until, recheck = shell.state.started_at + FIRST_PROMPT_SECONDS, False
                # A start-up file asks for a passphrase, or has started another shell that now shows its prompt.
                if activity.hides_input or terminal.screen.modes.bracketed_paste:
                    until = min(until, terminal.last_output_at + 2 * _NEXT_PROMPT_SECONDS)
            elif phase == "unmarked" and terminal.offset == shell.state.phase_offset:
                # The start-up files are done, and the prompt comes next.
                until, recheck = shell.state.phase_at + _NEXT_PROMPT_SECONDS, False
            elif activity.awaits_shell:
                until, recheck = activity.last_input.at + _NEXT_PROMPT_SECONDS, False
            elif phase == "prompting" or (phase == "prompt" and terminal.line_mode().canonical):
                until, recheck = min(soon, terminal.last_output_at + _NEXT_PROMPT_SECONDS), True
            else:
                return
            if time.time() >= min(until, deadline):
                return
            await watch.pause(until, deadline, time.time() + 4 * _RECHECK if recheck else until)


async def _lines_fit(activity: Activity, data: bytes, deadline: float) -> None:
    """A program that has only just started gets a moment to leave canonical mode, in which long lines are cut."""
    until = min(time.time() + _MODE_SECONDS, deadline)
    while True:
        try:
            activity.terminal.check_lines(data)
        except ShimuxError:
            if time.time() >= until:
                raise
            await asyncio.sleep(10 * _RECHECK)
        else:
            return


def _encode(activity: Activity, pane_input: PaneInput, pieces: Sequence[Piece]) -> list[_Write]:
    terminal = activity.terminal
    reads_lines = activity.shell.state.phase in ("prompt", "continuation") or terminal.line_mode().canonical
    writes = [_Write(bytearray(), False)]
    after_escape = False
    for piece in pieces:
        if writes[-1].data and (after_escape or (isinstance(piece, Submit) and not reads_lines)):
            writes.append(_Write(bytearray(), True))
        if isinstance(piece, Paste):
            # The kernel would hand the brackets to the program as text.
            plain = not piece.data or terminal.line_mode().canonical
            data: bytes | None = piece.data if plain else pane_input.encode_paste(piece.data)
        elif isinstance(piece, bytes):
            data = piece
        elif isinstance(piece, Mouse):
            data = pane_input.encode_mouse(piece)
        else:
            key = piece if isinstance(piece, Key) else Key("\r")
            if (data := pane_input.encode_key(key)) is None:
                raise ShimuxError(ErrorCode.UNSUPPORTED_KEY, f"{key_name(key)} cannot be encoded for this program")
        writes[-1].data.extend(data or b"")
        after_escape = isinstance(piece, Key) and piece == _ESCAPE
    return writes


async def _write(activity: Activity, writes: list[_Write], deadline: float) -> int:
    terminal, delivered = activity.terminal, 0
    for data, after_gap in writes:
        if after_gap:
            await _gap(activity, deadline)
        taken = await terminal.deliver(bytes(data), max(deadline - time.time(), GAP_SECONDS))
        delivered += taken
        if taken < len(data):
            break
        if data.endswith(b"\x1b"):
            activity.escape_at = time.time()
    return delivered


async def _gap(activity: Activity, deadline: float) -> None:
    """Counts from when the program read the last write; a busy one would otherwise get both in one read."""
    until = min(time.time() + _READ_SECONDS, deadline)
    await asyncio.sleep(_RECHECK)
    while activity.terminal.unread_input() and time.time() < until:
        await asyncio.sleep(_RECHECK)
    await asyncio.sleep(GAP_SECONDS)
