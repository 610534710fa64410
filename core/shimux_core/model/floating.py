"""Panes that float above a window's layout: where they go, and how they leave and join the layout."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model import pane_layout, stacking
from shimux_core.model.entities import Pane, Session, Window
from shimux_core.model.events import EventName
from shimux_core.model.launch import Program
from shimux_core.model.layout import split as tree
from shimux_core.model.layout.cell import Axis, Cell
from shimux_core.model.pane_layout import Placement

if TYPE_CHECKING:
    from shimux_core.model.world import World

_STEP_X, _STEP_Y = 4, 2
"""Between cascaded panes, and from the window's edges."""


def cascade(window: Window, cols: int, rows: int, border: int) -> tuple[int, int]:
    """The position after the last that was used. Each coordinate starts again when the pane would stick out."""
    x, y = window.cascade if window.shown_floats else (0, 0)
    x, y = x + _STEP_X, y + _STEP_Y
    return x if x + cols + border <= window.cols else _STEP_X, y if y + rows + border <= window.rows else _STEP_Y


def border_for(window: Window, lines: str) -> int:
    """How thick a new pane's border will be with that `pane-border-lines`, or else with its window's."""
    return int((lines or window.options.text("pane-border-lines")) != "none")


def split(
    world: World, session: Session, beside: Pane, program: Program, placement: Placement, select: bool, lines: str = ""
) -> Pane:
    """As `World.split_pane`, but beside a floating pane the new one floats too, with those border lines."""
    window = beside.window
    keeps_zoom = beside.visible and window.active in window.shown_floats
    if not beside.floating:
        with pane_layout.unzoomed(world, window, keep=True) if keeps_zoom else nullcontext():
            return world.split_pane(session, beside, program, placement, select)
    with pane_layout.unzoomed(world, window, keeps_zoom):
        kept, added = _plan_beside(window, beside.cell, placement, border_for(window, lines))
        pane = world.float_pane(session, program, added, over_zoom=False, modal=None)
        pane_layout.move_float(world, beside, kept)
        insert(world, pane, beside, added, placement, select)
    return pane


def _plan_beside(window: Window, place: Cell, placement: Placement, border: int) -> tuple[Cell, Cell]:
    """The places of a floating pane and of a new one next to it. If both do not fit, they share what room there is."""
    left, top = _STEP_X - 1 + border, _STEP_Y - 1 + border
    area = Cell(window.cols - 2 * left, window.rows - 2 * top, left, top)
    kept = place.copy()
    kept.x = min(max(kept.x, left), left + area.cols - kept.cols)
    kept.y = min(max(kept.y, top), top + area.rows - kept.rows)
    axis, before, gap = placement.axis, placement.before, 2 * border
    start, size, low = kept.start(axis), kept.size(axis), area.start(axis)
    high = low + area.size(axis)
    first, last = (low, start + size) if before else (start, high)
    room = last - first - gap
    if room < 2 * size:
        sizes = room - room // 2, room // 2
    elif placement.full:
        sizes = (room - size, size) if before else (size, room - size)
    else:
        sizes, first = (size, size), start - gap - size if before else start
    added = area if placement.full else kept.copy()
    for cell, at, length in zip(
        (added, kept) if before else (kept, added), (first, first + sizes[0] + gap), sizes, strict=True
    ):
        cell.set_size(axis, length)
        cell.x, cell.y = (at, cell.y) if axis is Axis.HORIZONTAL else (cell.x, at)
    if min(*sizes, added.cols, added.rows) < 1:
        raise ShimuxError(ErrorCode.NO_SPACE, "no space for new pane")
    return kept, added


def insert(world: World, pane: Pane, beside: Pane, place: Cell, placement: Placement, select: bool) -> None:
    """Puts a new pane in front of the others."""
    window = beside.window
    at = pane_layout.position_for(beside, placement) if placement.before else len(window.panes)
    with nullcontext() if pane.over_zoom else pane_layout.unzoomed(world, window, window.active in window.shown_floats):
        window.panes.insert(at, pane)
        pane.enter(window)
        tree.add_float(window.layout, beside.id, pane.id)
        _add(pane, place)
        pane_layout.place_panes(world, window)
        world.emit(EventName.PANE_CREATED, window=window, pane=pane)
        if select or pane.modal:
            pane_layout.select_pane(world, pane)
        world.emit(EventName.WINDOW_LAYOUT_CHANGED, window=window)


def _add(pane: Pane, place: Cell) -> None:
    place.pane = pane.id
    window = pane.window
    window.floats, window.stack = [place, *window.floats], [each for each in window.stack if each != pane.id]
    stacking.restack(pane, 0)


def lift(world: World, pane: Pane, place: Cell) -> None:
    """Makes a tiled pane float."""
    tree.lift(pane.window.layout, pane.id)
    _add(pane, place)
    pane_layout.layout_changed(world, pane.window)


def tile(world: World, pane: Pane) -> None:
    """Puts a floating pane in the layout, in the turn that it has there."""
    window = pane.window
    if (plan := tree.tile(window.layout, pane.id, pane_layout.trim_of(window))) is None:
        raise ShimuxError(ErrorCode.NO_SPACE, "no space for new pane")
    pane_layout.drop_float(pane)
    window.layout = plan
    stacking.put_before(pane, None)
    pane_layout.layout_changed(world, window)
