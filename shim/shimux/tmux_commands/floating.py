"""The flags that place, move and resize floating panes, and doing so with the mouse."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.sizes import adjustment, cells_or_percentage
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.numbers import parse_in_range
from shimux_core.model import Axis, Pane, Window, floating, pane_layout, stacking
from shimux_core.model.layout.cell import Cell
from shimux_core.terminal.values import check_size

if TYPE_CHECKING:
    from shimux.state.mouse_event import MouseEvent

_FAR = 10_000
_STEPS = {"L": (-1, 0), "R": (1, 0), "U": (0, -1), "D": (0, 1)}
_QUARTERS = {
    "top-left": (0, 0),
    "top-centre": (2, 0),
    "top-right": (4, 0),
    "centre-left": (0, 2),
    "centre": (2, 2),
    "centre-right": (4, 2),
    "bottom-left": (0, 4),
    "bottom-centre": (2, 4),
    "bottom-right": (4, 4),
    "top-left-centre": (1, 1),
    "top-right-centre": (3, 1),
    "bottom-left-centre": (1, 3),
    "bottom-right-centre": (3, 3),
}
"""How many quarters of the window across and down each named position is."""


def _cells(call: CommandCall, flag: str, whole: int, low: int, high: int) -> int | None:
    if (text := call.get(flag)) is None:
        return None
    if (text := call.expand(text)).endswith("%"):
        return cells_or_percentage(text, whole, "position", most=1000)
    return parse_in_range(text, low, high, "position {}")


def _position(call: CommandCall, window: Window, border: int) -> list[int | None]:
    """`-X` and `-Y` say where the border's corner goes."""
    given = (_cells(call, flag, whole, -_FAR, whole) for flag, whole in (("X", window.cols), ("Y", window.rows)))
    return [None if at is None else at + border for at in given]


def place_for(call: CommandCall, window: Window, border: int, former: Cell | None = None) -> Cell:
    """From `-x`, `-y`, `-X` and `-Y`."""
    place = former.copy() if former else Cell(max(1, window.cols // 2), max(1, window.rows // 4))
    for flag, axis, what in (("x", Axis.HORIZONTAL, "width"), ("y", Axis.VERTICAL, "height")):
        if (size := _cells(call, flag, window.layout.size(axis), 0, _FAR)) is not None:
            if size <= 2 * border:
                raise TmuxError(f"invalid {what}")
            place.set_size(axis, size - 2 * border)
    check_size(place.cols, place.rows)
    x, y = _position(call, window, border)
    if not former:
        place.x, place.y = floating.cascade(window, place.cols, place.rows, border)
        last = window.cascade if window.shown_floats else (0, 0)
        window.cascade = (place.x if x is None else last[0], place.y if y is None else last[1])
    place.x, place.y = place.x if x is None else x, place.y if y is None else y
    return place


def lift(call: CommandCall) -> None:
    """`break-pane -W`."""
    pane = call.source.pane
    if pane in pane.window.shown_floats:
        raise TmuxError("pane is already floating")
    if pane.window.zoomed:
        raise TmuxError("can't float a pane while window is zoomed")
    try:
        place = place_for(call, pane.window, floating.border_for(pane.window, ""), pane.former_float)
    except TmuxError as error:
        raise TmuxError(f"failed to float pane: {error.message}") from None
    floating.lift(call.world, pane, place)
    if not call.has("d"):
        pane_layout.select_pane(call.world, pane)


def _amount(call: CommandCall, flag: str, default: int = 1) -> int:
    return parse_in_range(text, -_FAR, _FAR, "adjustment {}") if (text := call.get(flag)) else default


def move(call: CommandCall) -> None:
    """`move-pane` with a flag that only floating panes have."""
    pane, window = call.pane, call.window
    if call.has("M"):
        if (event := call.mouse) and event.target and event.target.pane in event.target.window.shown_floats:
            drag(call, event, event.target.pane, moving=True)
        return
    if pane not in window.shown_floats:
        raise TmuxError("pane is not floating")
    place, name = pane.cell.copy(), call.get("P")
    if name in _QUARTERS:
        across, down = _QUARTERS[name]
        place.x = _aligned(across, place.cols, window.cols, pane.border)
        place.y = _aligned(down, place.rows, window.rows, pane.border)
    elif name is not None:
        _restack(pane, name)
    elif (z := call.get("z")) is not None:
        stacking.restack(pane, parse_in_range(z, 0, 2**32 - 1, "z-index {}"))
    else:
        x, y = _position(call, window, pane.border)
        place.x, place.y = place.x if x is None else x, place.y if y is None else y
        for flag in filter(call.has, _STEPS):
            place.x += _STEPS[flag][0] * _amount(call, flag)
            place.y += _STEPS[flag][1] * _amount(call, flag)
    pane_layout.move_float(call.world, pane, place)


def _aligned(quarters: int, size: int, whole: int, border: int) -> int:
    named = {0: border, 2: (whole - size) // 2, 4: whole - size - border}
    return named.get(quarters, whole * quarters // 4 - size // 2)


def _restack(pane: Pane, position: str) -> None:
    if position in ("front", "back"):
        stacking.restack(pane, 0 if position == "front" else len(pane.window.panes))
    elif (way := position.removesuffix("-loop")) in ("forward", "backward"):
        stacking.step(pane, forward=way == "forward", loop=way != position)
    else:
        raise TmuxError(f"unknown position: {position}")


def resize(call: CommandCall) -> None:
    """`resize-pane`. A direction names the border that moves outwards."""
    pane, place = call.pane, call.pane.cell.copy()
    for flag, axis, what in (("x", Axis.HORIZONTAL, "width"), ("y", Axis.VERTICAL, "height")):
        if (text := call.get(flag)) is not None:
            if (size := cells_or_percentage(text, call.window.layout.size(axis), what)) < 1:
                raise TmuxError(f"{what} too small")
            place.set_size(axis, size - 2 * pane.border if size > 2 else size)
    for flag in filter(call.has, _STEPS):
        (across, down), amount = _STEPS[flag], _amount(call, flag, adjustment(call))
        place.cols, place.rows = place.cols + abs(across) * amount, place.rows + abs(down) * amount
        place.x, place.y = place.x + min(0, across) * amount, place.y + min(0, down) * amount
        if not (0 < place.cols <= _FAR and 0 < place.rows <= _FAR):
            raise TmuxError("adjustment change is too big or too small")
    pane_layout.move_float(call.world, pane, place)


def drag(call: CommandCall, event: MouseEvent, pane: Pane, moving: bool = False) -> None:
    """The top border moves the pane. The other borders and the corners resize it."""
    start, (x, y) = pane.cell.copy(), event.last
    left, right, top, bottom = x < start.x, x >= start.x + start.cols, y < start.y, y >= start.y + start.rows

    def place_at(to_x: int, to_y: int) -> Cell:
        across, down = to_x - x, to_y - y
        if moving or (top and not (left or right)):
            return Cell(start.cols, start.rows, start.x + across, start.y + down)
        cols, rows = max(1, start.cols + across * (right - left)), max(1, start.rows + down * (bottom - top))
        return Cell(cols, rows, start.x + left * (start.cols - cols), start.y + top * (start.rows - rows))

    pane_layout.select_pane(call.world, pane)
    _follow(call, event, pane, place_at)


def draw_out(call: CommandCall, event: MouseEvent, pane: Pane) -> None:
    """`new-pane -M`: its corners are where the drag began and where the mouse is."""
    (x, y), border = event.last, pane.border

    def place_at(to_x: int, to_y: int) -> Cell:
        cols, rows = (max(1, abs(span) + 1 - 2 * border) for span in (to_x - x, to_y - y))
        return Cell(cols, rows, min(x, to_x) + border, min(y, to_y) + border)

    _follow(call, event, pane, place_at)


def _follow(call: CommandCall, event: MouseEvent, pane: Pane, place_at: Callable[[int, int], Cell]) -> None:
    def update(now: MouseEvent) -> None:
        if pane.alive and pane.floating:
            pane_layout.move_float(call.world, pane, place_at(*now.at))

    event.client.start_drag(update)
