"""capture-pane and clear-history."""

import asyncio
import re
from collections.abc import Iterator

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.numbers import parse_integer
from shimux_core.screen.protocol import Screen

_LEAST_ROW, _MAX_ROW = -(2**31), 2**15 - 1


async def capture_pane(call: CommandCall) -> None:
    if call.has("R"):
        raise TmuxError("capture-pane -R is not supported: it dumps tmux's own grid; -F and -e describe rows and cells")
    pane = call.pane
    await pane.terminal.catch_up()
    screen = pane.terminal.screen
    if call.has("M") and pane.modes:
        from shimux.ui.modes.stack import mode_screen

        screen = mode_screen(pane)
    held = bytearray()
    for part in [_pending(call, screen)] if call.has("P") else _rows(call, screen):
        if held:
            # Between the slices of a long history, whole lines go out and other clients are served.
            if call.has("p") and (end := held.rfind(b"\n", 0, -1) + 1):
                call.write(bytes(held[:end]))
                del held[:end]
            await asyncio.sleep(0)
        held += part
    if call.has("p"):
        call.write(bytes(held if held.endswith(b"\n") else held + b"\n"))
    else:
        call.begin()
        await call.server.buffers.set_paced(call.get("b"), bytes(held))


async def clear_history(call: CommandCall) -> None:
    pane = call.pane
    await pane.terminal.catch_up()
    if pane.modes:
        from shimux.ui.modes.stack import leave_all

        leave_all(pane)
    if not pane.terminal.released:
        pane.terminal.clear_history()
        if call.has("H"):
            pane.terminal.replay.apply_screen_change("clear_links")
    screen = pane.terminal.screen
    if call.has("H") and any(run.style.link for row in screen.styled_rows(0, screen.rows - 1) for run in row.runs):
        raise TmuxError("history cleared; removing hyperlinks from the screen needs the compiled engine")


def _rows(call: CommandCall, screen: Screen) -> Iterator[bytes]:
    if call.has("a") and not screen.modes.alternate_screen:
        if call.has("q"):
            return iter([])
        raise TmuxError("no alternate screen")
    start = _row_number(call, "S", default=0, dash=_LEAST_ROW)
    end = _row_number(call, "E", default=_MAX_ROW, dash=_MAX_ROW)
    if any(map(call.has, "FHIL")):
        from shimux.tmux_commands.capture_labels import labelled_rows

        labelled = labelled_rows(call, screen, start, end)
        return map(_escaped, labelled) if call.has("C") else labelled
    slices = screen.capture_slices(
        start,
        end,
        join=call.has("J"),
        styles=call.has("e"),
        keep_spaces=call.has("N"),
        written_only=call.has("T"),
        saved=call.has("a"),
    )
    return map(_escaped, slices) if call.has("C") else slices


def _escaped(data: bytes) -> bytes:
    for character, escaped in ((b"\\", rb"\\"), (b"\x1b", rb"\033"), (b"\x0e", rb"\016"), (b"\x0f", rb"\017")):
        data = data.replace(character, escaped)
    return data


def _pending(call: CommandCall, screen: Screen) -> bytes:
    if call.has("C"):
        return re.sub(rb"[^ -\[\]-\x7f]", lambda match: b"\\%03o" % match[0][0], screen.pending)
    return screen.pending


def _row_number(call: CommandCall, flag: str, default: int, dash: int) -> int:
    """An invalid or out-of-range number means the default; it is not an error."""
    text = call.get(flag)
    if text is None or text == "-":
        return default if text is None else dash
    number = parse_integer(call.expand(text))
    return number if number is not None and _LEAST_ROW <= number <= _MAX_ROW else default
