"""A window's layout as tmux 3.8 saves it, with its floating panes and the active one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux_core.model import pane_layout, stacking
from shimux_core.model.entities import Window
from shimux_core.model.layout import json_text, split
from shimux_core.terminal.values import check_size

if TYPE_CHECKING:
    from shimux_core.model.world import World


def dump(window: Window, visible: bool = False) -> str:
    root, floats = window.layout, window.floats
    if visible and (zoomed := window.zoomed_pane):
        root, floats = window.visible_layout, [pane.cell for pane in window.shown_floats]
        for pane in window.panes:
            if pane in window.shown_floats:
                split.add_float(root, zoomed.id, pane.id)
    saved = json_text.SavedLayout(root, window.active.id, [pane.id for pane in window.previous_panes], floats)
    return json_text.dump(saved, [pane.id for pane in window.panes])


def apply(world: World, window: Window, text: str) -> None:
    saved = json_text.parse(text, [pane.id for pane in window.panes], (window.cols, window.rows))
    for cell in (saved.root, *saved.floats):
        check_size(cell.cols, cell.rows)
    floating = [cell.pane for cell in saved.floats]
    window.stack = [pane.id for pane in stacking.stack_of(window) if pane.id not in floating]
    window.floats = list(saved.floats)
    if not window.active.floating:
        window.active.modal = None
    pane_layout.apply_layout(world, window, saved.root)
    if saved.active is not None:
        pane_layout.select_pane(world, world.panes[saved.active], to_front=False)
    window.previous_panes = [world.panes[each] for each in saved.previous if each != window.active.id]
