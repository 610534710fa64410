"""Entering copy mode."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.tmux_engine.call import CommandCall
from shimux.ui.modes import stack
from shimux.ui.modes.copy import motions
from shimux.ui.modes.copy.dragging import follow_slider
from shimux.ui.modes.copy.mode import CopyMode

if TYPE_CHECKING:
    from shimux.state.mouse_event import MouseEvent


def copy_mode(call: CommandCall) -> None:
    pane = call.pane
    event: MouseEvent | None = call.mouse
    if call.has("q"):
        stack.leave_all(pane)
        return
    if call.has("M"):
        if not (event and event.target and event.target.valid):
            return
        pane = event.target.pane
    if (mode := stack.bring_back(pane, CopyMode)) is None:
        mode = CopyMode(call.tmux, pane, call.source.pane if call.has("s") else pane)
        mode.exit_at_bottom, mode.position_hidden = call.has("e"), call.has("H")
        mode.kills_pane = call.has("k")
        mode.numbers_shown = False if event else None  # They would move the text from under the pointer.
        mode.enter()
        if event and call.has("M"):
            mode.start_drag(event)
    elif event or mode.numbers_shown is False:
        mode.numbers_shown = False if event else None
        mode.redraw()
    for flag, step in (("u", -1), ("d", 1)):
        if call.has(flag):
            motions.page(mode.reader, step)
            mode.reader.stretch_selection()
            mode.redraw()
    if call.has("d") and call.has("e") and mode.reader.scroll == 0:
        mode.leave()
    elif event and call.has("S"):
        follow_slider(mode, event)
