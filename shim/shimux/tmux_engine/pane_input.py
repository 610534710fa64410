"""Typing into a pane, as `select-pane -d` and `synchronize-panes` allow."""

from shimux.state.server_state import ServerState
from shimux_core.input.pane_input import PaneInput
from shimux_core.model import Pane


def receivers(pane: Pane) -> list[Pane]:
    """The panes whose programs get what is typed into this one."""
    if pane.input_off or not pane.terminal.running:
        return []
    if not pane.options.flag("synchronize-panes"):
        return [pane]
    return [pane, *(other for other in pane.window.panes if other is not pane and _joins_in(other))]


def _joins_in(pane: Pane) -> bool:
    return pane.visible and not pane.modes and not pane.input_off and pane.options.flag("synchronize-panes")


def input_of(server: ServerState, pane: Pane) -> PaneInput:
    return PaneInput.of(pane, server.world.server_options, server.activity)
