"""A pane's modes taken together."""

from typing import TypeVar

from shimux.state.pane_mode import PaneMode, mode_of
from shimux_core.model import Pane
from shimux_core.screen.protocol import Screen

M = TypeVar("M", bound=PaneMode)


def bring_back(pane: Pane, kind: type[M]) -> M | None:
    """Puts the pane's mode of that kind on show, if it has one: a pane is in each mode at most once."""
    mode = next((mode for mode in pane.modes if isinstance(mode, kind)), None)
    if mode and mode is not mode_of(pane):
        mode.enter()
    return mode


def leave_all(pane: Pane) -> None:
    while mode := mode_of(pane):
        mode.leave()


def mode_screen(pane: Pane) -> Screen:
    """For `capture-pane -M`: the text that copy mode or view mode reads; under other modes, the pane's own."""
    from shimux.ui.modes.copy.mode import ReadingMode

    mode = mode_of(pane)
    return mode.reader.page.screen if isinstance(mode, ReadingMode) else pane.terminal.screen
