"""The text under the mouse, for the `mouse_` format variables."""

import re

from shimux.state.mouse_event import MouseEvent
from shimux.state.pane_mode import mode_of
from shimux.tty.lines import cut, width_of
from shimux_core.screen.protocol import Row


def text_under(event: MouseEvent, kind: str) -> str | None:
    """`kind` is word, line or hyperlink."""
    if event.target is None or event.status_line is not None or not (cell := event.in_pane(event.target.pane)):
        return None
    x, y = cell
    if mode := mode_of(event.target.pane):
        return mode.text_at(kind, x, y)
    rows = event.target.pane.terminal.screen.styled_rows()
    if kind == "line":
        return rows[y].text.rstrip(" ")
    if kind == "hyperlink":
        return next((run.style.link for run in cut(rows[y].runs, x, x + 1)), None)
    return _word_at(rows, x, y, event.client.options.text("word-separators"))


def _word_at(rows: list[Row], x: int, y: int, separators: str) -> str | None:
    """It goes on across wrapped rows."""
    if x >= width_of(rows[y].runs):
        return None
    first = last = y
    while first and rows[first - 1].wrapped:
        first -= 1
    while rows[last].wrapped and last + 1 < len(rows):
        last += 1
    at = sum(len(row.text) for row in rows[first:y]) + len(Row(cut(rows[y].runs, 0, x)).text)
    words = re.finditer(f"[^ {re.escape(separators)}]+", "".join(row.text for row in rows[first : last + 1]))
    return next((word[0] for word in words if word.start() <= at < word.end()), None)
