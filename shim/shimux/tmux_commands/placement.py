"""Where `-x` and `-y` put a menu or a popup."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from shimux.tmux_engine.call import CommandCall

if TYPE_CHECKING:
    from shimux.state.client import Client

_X_NAMES = {
    "L": "last_x",
    "C": "centre_x",
    "R": "pane_right",
    "P": "pane_left",
    "M": "mouse_centre_x",
    "W": "window_status_line_x",
}
_Y_NAMES = {
    "L": "last_y",
    "C": "centre_y",
    "P": "pane_bottom",
    "M": "mouse_top",
    "S": "status_line_y",
    "W": "window_status_line_y",
}


def place(call: CommandCall, client: Client, width: int, height: int) -> tuple[int, int]:
    """The top left cell. `-y` names the row below the box."""
    variables = {f"popup_{name}": value for name, value in _landmarks(call, client, width, height).items()}

    def read(flag: str, names: dict[str, str]) -> int:
        text = call.get(flag)
        text = "C" if text is None else text
        template = f"#{{popup_{names[text]}}}" if text in names else text
        number = re.match(r"\s*[-+]?[0-9]{1,18}", call.expand(template, client=client, extra=variables))
        return int(number[0]) if number else 0

    x, y = read("x", _X_NAMES), read("y", _Y_NAMES) - height
    return max(0, min(x, client.cols - width)), max(0, min(y, client.rows - height))


def _landmarks(call: CommandCall, client: Client, width: int, height: int) -> dict[str, int]:
    pane, view, rows, lines = call.pane, client.viewport, client.rows, client.status_lines

    def within(bottom: int) -> int:
        return bottom if bottom < rows else rows - height

    marks = {
        "width": width,
        "height": height,
        "centre_x": max(0, (client.cols - 1) // 2 - width // 2),
        "centre_y": within((rows - 1) // 2 + height // 2),
        "pane_top": within(view.top + pane.y - view.y + height),
        "pane_bottom": view.top + pane.y + pane.rows - view.y,
        "pane_left": pane.x - view.x,
        "pane_right": max(0, pane.x + pane.cols - view.x - width),
    }
    marks["last_x"], marks["last_y"] = client.last_menu or (marks["centre_x"], marks["centre_y"])
    if call.mouse:
        x, y = call.mouse.report.x, call.mouse.report.y
        marks |= {"mouse_x": x, "mouse_y": y, "mouse_centre_x": max(0, x - width // 2)}
        marks |= {"mouse_centre_y": min(y - height // 2, rows - height)}
        marks |= {"mouse_top": min(y + height, rows - 1), "mouse_bottom": max(0, y - height)}
    if lines:
        marks["status_line_y"] = lines + height if view.top else rows - lines
        name = f"window|{call.target.link.index}"
        ranges = ((line, span) for line, spans in enumerate(client.status_ranges) for span in spans)
        if found := next(((line, span) for line, span in ranges if span.name == name), None):
            marks["window_status_line_x"] = found[1].start
            marks["window_status_line_y"] = found[0] + (1 + height if view.top else rows - lines)
    return marks
