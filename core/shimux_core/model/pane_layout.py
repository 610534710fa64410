"""Panes in windows: their order, the active one, zoom, and the layout that gives them their sizes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from shimux_core.base import limits
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.records import NamedTuple
from shimux_core.model import stacking
from shimux_core.model.entities import Pane, Window
from shimux_core.model.events import EventName
from shimux_core.model.layout import presets, split, text
from shimux_core.model.layout.cell import Axis, Cell, Trim
from shimux_core.model.layout.resize import Resizer
from shimux_core.terminal.values import check_size

if TYPE_CHECKING:
    from shimux_core.model.world import World

MAX_SIZE = min(limits.MAX_COLS, limits.MAX_ROWS)
"""Of a window, in either direction."""

UNASSIGNED = -1


class Placement(NamedTuple):
    """Where a pane goes, relative to the one that makes room for it."""

    axis: Axis = Axis.VERTICAL
    size: int | None = None
    """Half, if None."""
    before: bool = False
    full: bool = False
    """Along a whole side of the window."""


def trim_of(window: Window) -> Trim:
    always = window.options.text("pane-scrollbars") == "on"
    return Trim(tiled_status(window), sum(scrollbar_size(window.active)) if always else 0)


def tiled_status(window: Window) -> str:
    """`pane-border-status`, as it applies to the panes that do not float."""
    status = window.options.text("pane-border-status")
    return status if status in ("top", "bottom") else "off"


def shown_status(window: Window) -> str:
    """The same for the panes on show. A zoomed picture of the whole window needs every row."""
    pane = window.zoomed_pane
    return "off" if pane and pane.modes and pane.modes[0].name == "panes-mode" else tiled_status(window)


def scrollbar_size(pane: Pane) -> tuple[int, int]:
    """Its width and its padding, in columns."""
    style = pane.options.text("pane-scrollbars-style")
    sizes = dict(re.findall(r"\b(width|pad)=([0-9]{1,4})", pane.scrollbar_style if "#{" in style else style))
    return max(1, int(sizes.get("width", 1))), int(sizes.get("pad", 0))


def expand_scrollbar_styles(world: World) -> None:
    panes, world.unexpanded = world.unexpanded, {}
    for pane in panes:
        if world.expand_for_pane and pane.alive and pane.window.links:
            style = world.expand_for_pane(pane.options.text("pane-scrollbars-style"), pane)
            if style != pane.scrollbar_style:
                pane.scrollbar_style = style
                place_visible_panes(world, pane.window)
    world.unexpanded.clear()


def shows_scrollbar(pane: Pane) -> bool:
    setting = pane.window.options.text("pane-scrollbars")
    if setting == "modal":
        return bool(pane.modes) and pane.modes[0].name in ("copy-mode", "view-mode")
    return setting == "on" and (bool(pane.modes) or not pane.terminal.screen.modes.alternate_screen)


def place_panes(world: World, window: Window) -> None:
    """Gives every pane its place and size from the layout. Call it after changing that."""
    _place(world, window, window.panes)


def place_visible_panes(world: World, window: Window) -> None:
    """Call it when a scrollbar or status line may have changed. As in tmux, panes behind a zoom wait for its end."""
    _place(world, window, [pane for pane in window.panes if pane.visible])


def _place(world: World, window: Window, panes: list[Pane]) -> None:
    trim = Trim(tiled_status(window))
    on_left = window.options.text("pane-scrollbars-position") == "left"
    places: dict[int | None, tuple[Cell, bool]] = {cell.pane: (cell, False) for cell in window.floats}
    for root in dict.fromkeys((window.layout, window.visible_layout)):
        with_status = (trim if root is window.layout else Trim(shown_status(window))).status_cells(root)
        places.update({cell.pane: (cell, cell in with_status) for cell in root.leaves()})
    for pane in panes:
        cell, has_status = places[pane.id]
        if "#{" in pane.options.text("pane-scrollbars-style"):
            world.unexpanded[pane] = None
        cols = max(1, cell.cols - sum(scrollbar_size(pane))) if shows_scrollbar(pane) else cell.cols
        rows = max(1, cell.rows - has_status)
        pane.x = cell.x + (cell.cols - cols if on_left else 0)
        pane.y = cell.y + (has_status and trim.status == "top")
        if pane.unplaced:
            pane.x, pane.y, cols, rows = 0, 0, window.cols, window.rows
        if (cols, rows) != (pane.cols, pane.rows):
            pane.cols, pane.rows = cols, rows
            world.unsettled[pane] = None


def layout_changed(world: World, window: Window) -> None:
    """Call it after changing `window.layout` in place."""
    _rearrange(world, window)
    world.emit(EventName.WINDOW_LAYOUT_CHANGED, window=window)


def _rearrange(world: World, window: Window) -> None:
    window.touch()
    for pane in window.panes:
        if pane.unplaced:
            pane.unplaced = False
    place_panes(world, window)


def select_pane(world: World, pane: Pane, to_front: bool = True) -> bool:
    """False if it was active already, or a modal pane is. A window whose zoom hides the pane is unzoomed first."""
    window, old = pane.window, pane.window.active
    if pane is old or (old.modal and old.window is window):
        return False
    if pane.visible:
        window.zoomed_under = window.zoomed_pane
    else:
        unzoom(world, window)
    if pane.floating and to_front:
        stacking.restack(pane, 0)
    others = [other for other in window.previous_panes if other is not pane]
    window.previous_panes = [old, *others] if old.window is window else others
    window.active = pane
    pane.active_order = world.next_number("active_order")
    world.check_focus(old, pane)
    world.emit(EventName.WINDOW_PANE_CHANGED, window=window, old_pane=old, new_pane=pane)
    return True


def zoom(world: World, pane: Pane, select: bool = True) -> None:
    window = pane.window
    if not window.zoomed and len(window.panes) > 1:
        if select:
            select_pane(world, pane)
        window.zoomed, window.zoomed_under = True, None if pane is window.active else pane
        layout_changed(world, window)
        world.emit(EventName.WINDOW_ZOOMED, window=window)


def unzoom(world: World, window: Window) -> None:
    if pane := window.zoomed_pane:
        if pane.floating:
            stacking.restack(pane, 0 if pane is window.active else len(window.floats))
        window.zoomed, window.zoomed_under = False, None
        layout_changed(world, window)
        world.emit(EventName.WINDOW_UNZOOMED, window=window)


@contextmanager
def unzoomed(world: World, window: Window, keep: bool) -> Iterator[None]:
    """With `keep`, a window that was zoomed is zoomed again afterwards, on the pane that is then active."""
    again, under = keep and window.zoomed, window.zoomed_under
    unzoom(world, window)
    try:
        yield
    finally:
        if again and window.alive:
            active = window.active
            stays = under in window.panes and active.over_zoom and active.floating
            zoom(world, under if under and stays else active, select=False)


def resize_window(
    world: World, window: Window, cols: int, rows: int, asked: bool = False, always: bool = False
) -> None:
    """The window stays large enough for its panes. `asked` makes this the size that `restore_size` goes back to.

    With `always`, the resize is announced even if it changes nothing.
    """
    cols, rows = max(1, min(cols, MAX_SIZE)), max(1, min(rows, MAX_SIZE))
    check_size(cols, rows)
    if asked:
        window.asked_cols, window.asked_rows = cols, rows
    layout, old = window.layout, (window.cols, window.rows)
    if not always and (cols, rows) == (window.cols, window.rows) == (layout.cols, layout.rows):
        return
    with unzoomed(world, window, keep=True):
        Resizer(layout, trim_of(window)).fit(cols, rows)
        window.cols, window.rows = layout.cols, layout.rows
        for pane in window.shown_floats if always or old != (window.cols, window.rows) else ():
            _keep_inside(pane)
    layout_changed(world, window)
    world.emit(EventName.WINDOW_RESIZED, None, window, None, **size_change(old, (window.cols, window.rows)))


def _keep_inside(pane: Pane) -> None:
    window, cell, border = pane.window, pane.cell, pane.border
    cell.cols = max(1, min(cell.cols, window.cols - 2 * border))
    cell.rows = max(1, min(cell.rows, window.rows - 2 * border))
    last_x, last_y = window.cols - cell.cols - border, window.rows - cell.rows - border
    # As in tmux, one that is wholly beyond the top or the left comes back at the other side.
    cell.x = last_x if cell.x + cell.cols + border < 0 else min(cell.x, last_x)
    cell.y = last_y if cell.y + cell.rows + border < 0 else min(cell.y, last_y)


def size_change(old: tuple[int, int], new: tuple[int, int]) -> dict[str, int]:
    """The details of a resize's event."""
    return {"old_width": old[0], "old_height": old[1], "width": new[0], "height": new[1]}


def announce_move(world: World, pane: Pane, old: Window) -> None:
    if pane.window is not old:
        index = old.links[0].index if old.links else None
        world.emit(EventName.PANE_MOVED, None, pane.window, pane, old_window=old, old_window_index=index)


def restore_size(world: World, window: Window) -> None:
    resize_window(world, window, window.asked_cols, window.asked_rows)


def hold_manual_size(world: World, window: Window) -> None:
    """A window sized by hand goes back to that size as soon as its panes allow."""
    if window.alive and window.options.text("window-size") == "manual":
        restore_size(world, window)


def resize_pane(world: World, pane: Pane, axis: Axis, change: int) -> None:
    """Moves a border of the pane right or down, or left or up if `change` is negative."""
    if pane.floating:
        resize_pane_to(world, pane, axis, pane.cell.size(axis) + change)
    elif Resizer(pane.window.layout, trim_of(pane.window)).resize_pane(pane.id, axis, change):
        layout_changed(world, pane.window)


def resize_pane_to(world: World, pane: Pane, axis: Axis, size: int) -> None:
    if pane.floating:
        resized = pane.cell.copy()
        resized.set_size(axis, size)
        move_float(world, pane, resized)
    elif Resizer(pane.window.layout, trim_of(pane.window)).resize_pane_to(pane.id, axis, size):
        layout_changed(world, pane.window)


def move_float(world: World, pane: Pane, place: Cell) -> None:
    check_size(place.cols, place.rows)
    cell = pane.cell
    cell.cols, cell.rows, cell.x, cell.y = place.cols, place.rows, place.x, place.y
    layout_changed(world, pane.window)


def drag_border(world: World, window: Window, start: tuple[int, int], end: tuple[int, int]) -> None:
    """Moves the borders that meet at `start` towards `end`; both are (x, y) in the window."""
    resizer, moves = Resizer(window.layout, trim_of(window)), []
    pending = [window.layout]
    while pending:
        parent = pending.pop()
        pending += parent.children
        for at, cell in enumerate(parent.children[:-1]):
            if parent.axis is Axis.HORIZONTAL:
                if start[0] == cell.x + cell.cols and cell.y - 1 <= start[1] <= cell.y + cell.rows:
                    moves.append((parent, at, end[0] - start[0]))
            elif start[1] == cell.y + cell.rows and cell.x - 1 <= start[0] <= cell.x + cell.cols:
                moves.append((parent, at, end[1] - start[1]))
    for parent, at, change in moves:
        resizer.move_border(parent, at, change, borrow=False)
    if any(change for _, _, change in moves):
        layout_changed(world, window)


def spread(world: World, pane: Pane) -> None:
    if Resizer(pane.window.layout, trim_of(pane.window)).spread_around(pane.id):
        _rearrange(world, pane.window)


def apply_preset(world: World, window: Window, name: str) -> None:
    window.preset = name
    if len(window.tiled) > 1:
        options = window.options
        proportions = presets.Proportions(
            options.text("main-pane-width"),
            options.text("main-pane-height"),
            options.text("other-pane-width"),
            options.text("other-pane-height"),
            options.number("tiled-layout-max-columns"),
        )
        ids = [pane.id for pane in window.tiled]
        root = presets.arrange(name, ids, window.cols, window.rows, proportions, trim_of(window))
        presets.add_floats(name, root, [pane.id for pane in window.panes])
        _replace_layout(window, root)
        layout_changed(world, window)
        hold_manual_size(world, window)


def apply_layout_string(world: World, window: Window, layout: str) -> None:
    """The window takes the layout's size."""
    root = text.parse(layout, [pane.id for pane in window.tiled])
    if not window.tiled:
        root.axis, root.children = window.layout.axis, window.layout.children
        root.pane, root.floating = window.layout.pane, window.layout.floating
    elif window.floats:
        root = root if root.children else Cell(root.cols, root.rows, axis=Axis.VERTICAL, children=[root])
        root.children += [split.float_cell(pane.id) for pane in window.panes if pane.floating]
    apply_layout(world, window, root)


def apply_layout(world: World, window: Window, root: Cell) -> None:
    check_size(root.cols, root.rows)
    for pane in window.panes:
        pane.former_float = None
    _replace_layout(window, root)
    hold_manual_size(world, window)
    layout_changed(world, window)


def _replace_layout(window: Window, root: Cell) -> None:
    window.layout, window.cols, window.rows = root, root.cols, root.rows


def plan_split(beside: Pane, placement: Placement) -> Cell | None:
    """The layout with room made for one more pane, for `insert_pane`; None if there is no room. Changes nothing."""
    axis, size, before, full = placement
    window = beside.window
    if beside.floating:
        raise ShimuxError(ErrorCode.NO_SPACE, "can't split a floating pane")
    return split.split(window.layout, beside.id, UNASSIGNED, axis, trim_of(window), size=size, before=before, full=full)


def position_for(beside: Pane, placement: Placement) -> int:
    """Where among the window's panes a new one goes."""
    if placement.full:
        return 0 if placement.before else len(beside.window.panes)
    return beside.window.panes.index(beside) + (not placement.before)


def insert_pane(world: World, window: Window, pane: Pane, plan: Cell, position: int) -> None:
    plan.path_to(UNASSIGNED)[-1].pane = pane.id
    window.layout = plan
    window.panes.insert(position, pane)
    pane.enter(window)
    stacking.put_before(pane, None)
    place_panes(world, window)


def take_out(world: World, pane: Pane, for_new_window: bool = False) -> None:
    """Removes a pane from a window that has others. The window is then unzoomed, unless the pane was above that."""
    window = pane.window
    if pane not in window.shown_floats or len(window.panes) == 2:
        unzoom(world, window)
    # tmux announces the layout before the new active pane, except for `break-pane`.
    with world.holding_events():
        if not for_new_window:
            world.emit(EventName.WINDOW_LAYOUT_CHANGED, window=window)
        vacate(window.layout, pane)
        _forget(world, pane)
        (layout_changed if for_new_window else _rearrange)(world, window)


def vacate(layout: Cell, pane: Pane) -> None:
    """Gives up the pane's place in that layout of its window."""
    if pane.floating:
        drop_float(pane)
    pane.former_float = None
    split.remove(layout, pane.id)


def drop_float(pane: Pane) -> None:
    pane.former_float, pane.modal = pane.cell, None
    pane.window.floats = [cell for cell in pane.window.floats if cell.pane != pane.id]


def keep_only(world: World, pane: Pane) -> None:
    """Gives a pane its whole window, without a word. The caller closes the others."""
    window = pane.window
    window.panes, window.previous_panes, window.active, window.zoomed = [pane], [], pane, False
    window.layout, window.floats = Cell(window.cols, window.rows, pane=pane.id), []
    window.zoomed_under = pane.modal = None
    _rearrange(world, window)


@contextmanager
def joining(world: World, pane: Pane, beside: Pane, placement: Placement) -> Iterator[None]:
    """Moves a pane next to another. A window that it leaves empty is closed after the block."""
    source, window = pane.window, beside.window
    unzoom(world, window)
    unzoom(world, source)
    if (plan := plan_split(beside, placement)) is None:
        raise ShimuxError(ErrorCode.NO_SPACE, "create pane failed: pane too small")
    emptied = len(source.panes) == 1
    # The closing window has no pane to show, so nobody may look at it until it is gone.
    with world.holding_events():
        if source is window:
            world.emit(EventName.WINDOW_LAYOUT_CHANGED, window=source)
            vacate(plan, pane)
            _forget(world, pane)
        elif emptied:
            world.emit(EventName.WINDOW_LAYOUT_CHANGED, window=source)
            source.panes, pane.modal = [], None
            world.unmark(pane)
        else:
            take_out(world, pane)
        insert_pane(world, window, pane, plan, window.panes.index(beside) + (not placement.before))
        (stacking.put_before if placement.before else stacking.put_behind)(pane, beside)
        announce_move(world, pane, source)
        yield
        if emptied:
            world.kill_window(source)
        else:
            world.emit(EventName.WINDOW_LAYOUT_CHANGED, window=source)
    world.emit(EventName.WINDOW_LAYOUT_CHANGED, window=window)


def swap_panes(world: World, source: Pane, target: Pane, follow: bool) -> None:
    """Both windows must be unzoomed. Without `follow`, the active place in each window stays the same."""
    source_window, target_window = source.window, target.window
    successor = {source: target, target: source}
    stacks = {window: stacking.stack_of(window) for window in (source_window, target_window)}
    _hand_over_cells(successor)
    source_at, target_at = source_window.panes.index(source), target_window.panes.index(target)
    source_window.panes[source_at], target_window.panes[target_at] = target, source
    target.enter(source_window)
    source.enter(target_window)
    for window, stack in stacks.items():
        stacking.set_stack(window, [successor.get(pane, pane) for pane in stack])

    with world.holding_events():
        announce_move(world, source, source_window)
        announce_move(world, target, target_window)
        if follow or source_window.active is source:
            select_pane(world, target, to_front=False)
        if (follow and source_window is not target_window) or (not follow and target_window.active is target):
            select_pane(world, source, to_front=False)
        for window in dict.fromkeys((source_window, target_window)):
            window.previous_panes = [pane for pane in window.previous_panes if pane.window is window]
            layout_changed(world, window)


def rotate(world: World, window: Window, down: bool) -> None:
    """Moves every pane on to its neighbour's place. The active place stays the same."""
    old, at = [pane for pane in window.panes if not pane.modal], window.panes.index(window.active)
    new = old[-1:] + old[:-1] if down else old[1:] + old[:1]
    successor, stack = dict(zip(old, new, strict=True)), stacking.stack_of(window)
    _hand_over_cells(successor)
    window.panes = [successor.get(pane, pane) for pane in window.panes]
    stacking.set_stack(window, stack)
    place_panes(world, window)
    select_pane(world, window.panes[at], to_front=False)


def _hand_over_cells(successors: dict[Pane, Pane]) -> None:
    for pane, place in [(now, was.former_float) for was, now in successors.items()]:
        pane.former_float = place
    ids = {was.id: now.id for was, now in successors.items()}
    for window in dict.fromkeys(pane.window for pane in successors):
        for cell in (*window.floats, *window.layout.leaves(floating=True)):
            if cell.pane in ids:
                cell.pane = ids[cell.pane]


def _forget(world: World, pane: Pane) -> None:
    window = pane.window
    world.unmark(pane)
    at = window.panes.index(pane)
    del window.panes[at]
    previous = [other for other in window.previous_panes if other is not pane]
    lost_active = window.active is pane
    if lost_active and window.zoomed_under:
        window.active = window.zoomed_under
        previous = [other for other in previous if other is not window.active]
    elif lost_active:
        window.active = previous.pop(0) if previous else window.panes[max(0, at - 1)]
    window.previous_panes = previous
    if lost_active:
        world.emit(EventName.WINDOW_PANE_CHANGED, window=window, old_pane=pane, new_pane=window.active)
        world.check_focus(window.active, always=True)
