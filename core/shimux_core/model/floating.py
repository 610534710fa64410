"""Panes that float above a window's layout: where they go, and how they leave and join the layout."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model import pane_layout
from shimux_core.model.entities import FormerTile, Pane, Session, Window
from shimux_core.model.events import EventName
from shimux_core.model.launch import Program
from shimux_core.model.layout.cell import Axis, Cell
from shimux_core.model.pane_layout import Placement

if TYPE_CHECKING:
    from shimux_core.model.world import World

_STEP_X, _STEP_Y = 4, 2
"""Between cascaded panes, and from the window's edges."""


def cascade(window: Window, cols: int, rows: int) -> tuple[int, int]:
    """The position after the last that was used. Each coordinate starts again when the pane would stick out."""
    x, y = window.cascade if window.shown_floats else (0, 0)
    x, y = x + _STEP_X, y + _STEP_Y
    return x if x + cols < window.cols else _STEP_X, y if y + rows < window.rows else _STEP_Y


def split(world: World, session: Session, beside: Pane, program: Program, placement: Placement, select: bool) -> Pane:
    """As `World.split_pane`, but beside a floating pane the new one floats too."""
    if not beside.floating:
        return world.split_pane(session, beside, program, placement, select)
    kept, added = _plan_beside(beside, placement)
    pane = world.float_pane(session, program, added, over_zoom=False, modal=None)
    pane_layout.move_float(world, beside, kept)
    insert(world, pane, beside, added, placement, select)
    return pane


def _plan_beside(pane: Pane, placement: Placement) -> tuple[Cell, Cell]:
    """The places of a floating pane and of a new one next to it. If both do not fit, they share what room there is."""
    window, axis, gap = pane.window, placement.axis, 2 * pane.border
    kept, added, across = pane.cell.copy(), pane.cell.copy(), axis is Axis.HORIZONTAL
    low, high = (_STEP_X, window.cols - _STEP_X) if across else (_STEP_Y, window.rows - _STEP_Y)
    start, size = kept.x if across else kept.y, kept.size(axis)
    first, last = (start - gap - size, start + size) if placement.before else (start, start + 2 * size + gap)
    if first < low if placement.before else last > high:
        first, last = max(first, low), min(last, high)
        size = (last - first - gap) // 2
    if size < 1:
        raise ShimuxError(ErrorCode.NO_SPACE, "no space for new pane")
    for cell, at in zip((added, kept) if placement.before else (kept, added), (first, first + size + gap), strict=True):
        cell.set_size(axis, size)
        cell.x, cell.y = (at, cell.y) if across else (cell.x, at)
    return kept, added


def insert(world: World, pane: Pane, beside: Pane, place: Cell, placement: Placement, select: bool) -> None:
    """Puts a new pane in front of the others."""
    window = beside.window
    if not pane.over_zoom:
        pane_layout.unzoom(world, window)
    window.panes.insert(pane_layout.position_for(beside, placement) if placement.before else len(window.panes), pane)
    pane.enter(window)
    _add(pane, place)
    pane_layout.place_panes(world, window)
    world.emit(EventName.PANE_CREATED, window=window, pane=pane)
    if select or pane.modal:
        pane_layout.select_pane(world, pane)
    world.emit(EventName.WINDOW_LAYOUT_CHANGED, window=window)


def _add(pane: Pane, place: Cell) -> None:
    place.pane = pane.id
    pane.window.floats = [*pane.window.floats, place]
    pane_layout.restack(pane, 0)


def lift(world: World, pane: Pane, place: Cell) -> None:
    """Makes a tiled pane float."""
    layout = pane.window.layout
    *ancestors, cell = layout.path_to(pane.id)
    if ancestors and (axis := (parent := ancestors[-1]).axis):
        at = parent.children.index(cell)
        sibling = parent.children[at - 1 if at else 1]
        leaf = list(sibling.leaves())[-1 if at else 0]
        assert leaf.pane is not None
        full = parent is layout and sibling is not leaf and at in (0, len(parent.children) - 1)
        pane.former_tile = FormerTile(leaf.pane, axis, not at, full)
    pane_layout.vacate(layout, pane)
    _add(pane, place)
    pane_layout.layout_changed(world, pane.window)


def tile(world: World, pane: Pane) -> None:
    """Puts a floating pane where it was in the layout, or else below the nearest tiled pane before it."""
    window, former = pane.window, pane.former_tile
    tiled = window.tiled
    beside = next((other for other in tiled if former and other.id == former.beside), None)
    if former and beside:
        plan = pane_layout.plan_split(beside, Placement(former.axis, None, former.before, former.full))
    elif earlier := [other for other in tiled if other.index < pane.index]:
        plan = pane_layout.plan_split(earlier[-1], Placement())
    elif tiled:
        plan = pane_layout.plan_split(tiled[0], Placement(before=True))
    else:
        plan = Cell(window.cols, window.rows, pane=pane_layout.UNASSIGNED)
    if plan is None:
        raise ShimuxError(ErrorCode.NO_SPACE, "no space for pane")
    pane_layout.vacate(plan, pane)
    plan.path_to(pane_layout.UNASSIGNED)[-1].pane = pane.id
    window.layout = plan
    pane_layout.layout_changed(world, window)
