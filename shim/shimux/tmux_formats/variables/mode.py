"""The format variables of a pane's mode, which gives their values."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from shimux.state.pane_mode import mode_of
from shimux.tmux_formats.context import Value
from shimux_core.model import Pane

_NAMES = (
    "copy_cursor_hyperlink",
    "copy_cursor_line",
    "copy_cursor_word",
    "copy_cursor_x",
    "copy_cursor_y",
    "copy_line_numbers",
    "copy_position",
    "copy_position_limit",
    "pane_unseen_changes",
    "rectangle_toggle",
    "refresh_active",
    "scroll_position",
    "search_count",
    "search_count_partial",
    "search_match",
    "search_present",
    "search_timed_out",
    "selection_active",
    "selection_end_x",
    "selection_end_y",
    "selection_mode",
    "selection_present",
    "selection_start_x",
    "selection_start_y",
    "top_line_time",
)


def _asking_mode(name: str) -> Callable[[Pane], Value]:
    outside_modes = False if name == "pane_unseen_changes" else None
    return lambda pane: mode.variable(name) if (mode := mode_of(pane)) else outside_modes


OF_PANE: Mapping[str, Callable[[Pane], Value]] = {name: _asking_mode(name) for name in _NAMES}
