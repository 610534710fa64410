"""The values of the format variables of copy mode and view mode."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux.tmux_formats import Value

if TYPE_CHECKING:
    from shimux.ui.modes.copy.mode import ReadingMode
    from shimux.ui.modes.copy.reader import Reader


def _of_reader(read: Callable[[Reader], Value]) -> Callable[[ReadingMode], Value]:
    return lambda mode: read(mode.reader)


def _at_cursor(kind: str) -> Callable[[ReadingMode], Value]:
    return lambda mode: mode.text_of(kind, mode.reader.x, mode.reader.y)


VARIABLES: dict[str, Callable[[ReadingMode], Value]] = {
    "copy_cursor_hyperlink": _at_cursor("hyperlink"),
    "copy_cursor_line": _at_cursor("line"),
    "copy_cursor_word": _at_cursor("word"),
    "copy_cursor_x": _of_reader(lambda reader: reader.x),
    "copy_cursor_y": _of_reader(lambda reader: reader.y),
    "copy_line_numbers": lambda mode: mode.numbering != "off",
    "copy_position": lambda mode: mode.position[0],
    "copy_position_limit": lambda mode: mode.position[1],
    "refresh_active": lambda mode: mode.refreshing,
    "selection_mode": _of_reader(lambda reader: reader.unit),
    "pane_unseen_changes": lambda mode: mode.pane.terminal.offset != mode.offset_at_entry,
    "rectangle_toggle": _of_reader(lambda reader: reader.rectangle),
    "scroll_position": _of_reader(lambda reader: reader.scroll),
    "search_count": _of_reader(lambda reader: reader.match_count[0] if reader.match_count else None),
    "search_count_partial": _of_reader(lambda reader: reader.match_count[1] if reader.match_count else None),
    "search_match": _of_reader(lambda reader: match.text if (match := reader.current_match()) else ""),
    "search_present": _of_reader(lambda reader: reader.highlighted),
    "search_timed_out": _of_reader(lambda reader: bool(reader.search and reader.search.timed_out)),
    "selection_active": _of_reader(lambda reader: bool(reader.selection and reader.selection.moving)),
    "selection_end_x": _of_reader(lambda reader: reader.selection.end.x if reader.selection else None),
    "selection_end_y": _of_reader(lambda reader: reader.selection.end.row if reader.selection else None),
    "selection_present": _of_reader(lambda r: bool(r.selection and r.selection.start != r.selection.end)),
    "selection_start_x": _of_reader(lambda reader: reader.selection.start.x if reader.selection else None),
    "selection_start_y": _of_reader(lambda reader: reader.selection.start.row if reader.selection else None),
    "top_line_time": lambda mode: mode.top_line_time,
}
