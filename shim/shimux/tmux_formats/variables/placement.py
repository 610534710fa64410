"""The format variables that say where a pane lies among the others."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from shimux.tmux_formats.context import Value
from shimux_core.model import Pane, Window, pane_layout, stacking


def _zoomed(pane: Pane) -> bool:
    return pane.window.zoomed_pane is pane


def _floats(pane: Pane) -> bool:
    return pane in pane.window.shown_floats


def _flags(pane: Pane) -> str:
    window = pane.window
    flags = "*" * (window.active is pane) + "-" * (pane in window.previous_panes[:1]) + "Z" * _zoomed(pane)
    return flags + "F" * _floats(pane) + "A" * pane.over_zoom + "O" * bool(pane.modal)


def _unzoomed_size(pane: Pane) -> tuple[int, int]:
    if pane.visible and not _zoomed(pane):
        return pane.cols, pane.rows
    layout, trim = pane.window.layout, pane_layout.trim_of(pane.window)
    cell = pane.cell
    bar = sum(pane_layout.scrollbar_size(pane)) if trim.scrollbar and pane_layout.shows_scrollbar(pane) else 0
    return max(1, cell.cols - bar), max(1, cell.rows - (cell in trim.status_cells(layout)))


def _if_manual(window: Window, size: int) -> Value:
    return size if window.options.text("window-size") == "manual" else None


OF_PANE: Mapping[str, Callable[[Pane], Value]] = {
    "pane_flags": _flags,
    "pane_floating_flag": _floats,
    "pane_modal_flag": lambda pane: bool(pane.modal),
    "pane_unzoomed_height": lambda pane: _unzoomed_size(pane)[1],
    "pane_unzoomed_width": lambda pane: _unzoomed_size(pane)[0],
    "pane_x": lambda pane: pane.x,
    "pane_y": lambda pane: pane.y,
    "pane_z": stacking.depth,
    "pane_zoomed_flag": _zoomed,
}

OF_WINDOW: Mapping[str, Callable[[Window], Value]] = {
    "window_manual_height": lambda window: _if_manual(window, window.asked_rows) or "",
    "window_manual_width": lambda window: _if_manual(window, window.asked_cols) or "",
    "window_modal_pane": lambda window: f"%{pane.id}" if (pane := window.modal_pane) else None,
}
