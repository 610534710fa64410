"""The format variables of the mouse event that a command is bound to."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux.tmux_formats.context import Value

if TYPE_CHECKING:
    from shimux.state.mouse_event import MouseEvent


def _text_under(event: MouseEvent, kind: str) -> str | None:
    from shimux.state.mouse_text import text_under

    return text_under(event, kind)


def _coordinate(event: MouseEvent, axis: int) -> int | None:
    if event.status_line is not None:
        return (event.report.x, event.status_line)[axis]
    cell = event.in_pane(event.target.pane) if event.target else None
    return cell[axis] if cell else None


OF_MOUSE: dict[str, Callable[[MouseEvent], Value]] = {
    "mouse_hyperlink": lambda event: _text_under(event, "hyperlink"),
    "mouse_line": lambda event: _text_under(event, "line"),
    "mouse_pane": lambda event: f"%{event.target.pane.id}" if event.target else None,
    "mouse_status_line": lambda event: event.status_line,
    "mouse_status_range": lambda event: event.status_range,
    "mouse_word": lambda event: _text_under(event, "word"),
    "mouse_x": lambda event: _coordinate(event, 0),
    "mouse_y": lambda event: _coordinate(event, 1),
}
