"""Layouts and the sizes of panes."""

from __future__ import annotations

from shimux.tmux_commands import floating
from shimux.tmux_engine import sizes
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.numbers import parse_in_range
from shimux_core.base.errors import ShimuxError
from shimux_core.model import Axis, EventName, Window, json_layout, pane_layout
from shimux_core.model.layout import text
from shimux_core.model.layout.presets import PRESETS, find_preset

_STEPS = {"L": (Axis.HORIZONTAL, -1), "R": (Axis.HORIZONTAL, 1), "U": (Axis.VERTICAL, -1), "D": (Axis.VERTICAL, 1)}


def select_layout(call: CommandCall) -> None:
    _change_layout(call, 1 if call.has("n") else -1 if call.has("p") else 0)


def next_layout(call: CommandCall) -> None:
    _change_layout(call, 1)


def previous_layout(call: CommandCall) -> None:
    _change_layout(call, -1)


def _change_layout(call: CommandCall, step: int) -> None:
    world, window = call.world, call.window
    pane_layout.unzoom(world, window)
    before = json_layout.dump(window) if window.floats else text.dump(window.layout)
    applies = step or call.args or call.has("E") or (window.old_layout if call.has("o") else window.preset)
    if step:
        pane_layout.apply_preset(world, window, _preset_after(window, step))
    elif call.has("E"):
        pane_layout.spread(world, call.pane)
    elif call.has("o"):
        _apply_string(call, call.args[0] if call.args else window.old_layout)
    elif preset := find_preset(call.args[0]) if call.args else window.preset:
        pane_layout.apply_preset(world, window, preset)
    elif call.args:
        _apply_string(call, call.args[0])
    window.old_layout = before
    if applies:
        world.emit(EventName.WINDOW_LAYOUT_CHANGED, window=window)


def _preset_after(window: Window, step: int) -> str:
    if window.preset is None:
        return PRESETS[0 if step > 0 else -1]
    return PRESETS[(PRESETS.index(window.preset) + step) % len(PRESETS)]


def _apply_string(call: CommandCall, layout: str | None) -> None:
    try:
        if layout and layout.lstrip().startswith("{"):
            json_layout.apply(call.world, call.window, layout)
        elif layout is not None:
            pane_layout.apply_layout_string(call.world, call.window, layout)
    except ShimuxError as error:
        raise TmuxError(f"{error.message}: {layout}") from None


def resize_pane(call: CommandCall) -> None:
    world, pane, window = call.world, call.pane, call.window
    if call.has("T"):
        _trim_below_cursor(call)
    elif call.has("M"):
        if (mouse := call.mouse) and mouse.target:
            dragged = mouse.target.window
            if mouse.target.pane in dragged.shown_floats:
                floating.drag(call, mouse, mouse.target.pane)
            else:
                mouse.client.start_drag(lambda event: pane_layout.drag_border(world, dragged, event.last, event.at))
    elif call.has("Z"):
        keeps_focus = window.active.floating and window.active.over_zoom
        pane_layout.unzoom(world, window) if window.zoomed else pane_layout.zoom(world, pane, select=not keeps_focus)
    else:
        if pane not in window.shown_floats:
            pane_layout.unzoom(world, window)
        (floating.resize if pane.floating else _resize)(call)


def _resize(call: CommandCall) -> None:
    world, pane, window = call.world, call.pane, call.window
    amount = sizes.adjustment(call)
    if (width := call.get("x")) is not None:
        pane_layout.resize_pane_to(world, pane, Axis.HORIZONTAL, sizes.cells_or_percentage(width, window.cols, "width"))
    if (height := call.get("y")) is not None:
        rows = sizes.cells_or_percentage(height, window.rows, "height")
        status = window.options.text("pane-border-status")
        rows += (status == "top" and pane.y == 1) or (status == "bottom" and pane.y + pane.rows == window.rows - 1)
        pane_layout.resize_pane_to(world, pane, Axis.VERTICAL, rows)
    flags = [flag for flag in _STEPS if call.has(flag)]
    # Only in tmux 3.8's form, where a flag has its own amount, do several directions count.
    for flag in flags if any(map(call.get, flags)) else flags[:1]:
        axis, sign = _STEPS[flag]
        own = parse_in_range(given, -(2**31), 2**31 - 1, "adjustment {}") if (given := call.get(flag)) else amount
        pane_layout.resize_pane(world, pane, axis, sign * own)


def _trim_below_cursor(call: CommandCall) -> None:
    """Shrinking the screen drops the rows below the cursor, and growing it again draws on the history."""
    terminal = call.pane.terminal
    screen = terminal.screen
    cols, rows = screen.cols, screen.rows
    count = min(rows - 1 - screen.cursor.y, screen.history_size)
    if count > 0 and not call.pane.modes:
        terminal.inject(b"\x1b7\x1b[%d;1H\x1b[J\x1b8" % (rows - count + 1))
        terminal.resize(cols, rows - count)
        terminal.resize(cols, rows)
