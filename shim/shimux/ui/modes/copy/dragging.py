"""Selecting and scrolling with the mouse."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from shimux.state.mouse_event import MouseEvent
from shimux.ui.draw.scrollbar import scrollbar_of
from shimux.ui.modes.copy import motions

if TYPE_CHECKING:
    from shimux.ui.modes.copy.mode import ReadingMode

_SCROLL_SECONDS = 0.05


class Drag:
    """A mouse selection in progress. While it rests on the first or the last row, the view keeps scrolling."""

    def __init__(self, mode: ReadingMode, cell: tuple[int, int]) -> None:
        self._mode = mode
        self._timer: asyncio.TimerHandle | None = None
        self._over = False
        reader = mode.reader
        reader.x, reader.y = cell
        first, last = reader.core
        # A drag from inside a double or triple click's selection goes on by words or lines.
        if reader.unit == "char" or not (reader.selection and first <= reader.cursor <= last):
            reader.unit = "char"
            reader.begin_selection()

    def update(self, event: MouseEvent) -> None:
        self._stop_scrolling()
        reader = self._mode.reader
        if self._over or (cell := self._mode.cell_under(event)) is None:
            return
        moved = cell != (reader.x, reader.y)
        changed_row = cell[1] != reader.y
        reader.x, reader.y = cell
        self._show()
        if changed_row or not moved:
            self._scroll()

    def release(self, _: MouseEvent | None = None) -> None:
        self._over = True
        self._stop_scrolling()

    def _scroll(self) -> None:
        reader = self._mode.reader
        step = -1 if reader.y == 0 else 1 if reader.y == reader.page.rows - 1 else 0
        if step and 0 <= reader.scroll - step <= reader.page.history:
            motions.vertical(reader, step)
            self._timer = asyncio.get_running_loop().call_later(_SCROLL_SECONDS, self._scroll)
            self._show()

    def _show(self) -> None:
        self._mode.reader.stretch_selection()
        self._mode.redraw()

    def _stop_scrolling(self) -> None:
        if self._timer:
            self._timer.cancel()


def follow_slider(mode: ReadingMode, event: MouseEvent) -> None:
    """Scrolls so that the scrollbar's slider is under the mouse where it was grabbed. A selection stays as it is."""
    pane, reader = mode.pane, mode.reader
    if bar := scrollbar_of(pane):
        y = max(0, min(event.at[1] - pane.y - (event.slider_offset or 0), pane.rows - bar.slider_rows))
        motions.move_view(reader, y * (reader.page.last + 1) // pane.rows - reader.top)
        if reader.selection:
            reader.selection.moving = None
        mode.redraw()
        if mode.exit_at_bottom and reader.scroll == 0:
            mode.leave()
