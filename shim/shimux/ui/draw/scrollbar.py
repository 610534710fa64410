"""Where a pane's scrollbar and its slider are."""

import asyncio
from typing import NamedTuple

from shimux.state.pane_mode import mode_of
from shimux.state.server_state import ServerState
from shimux_core.model import Pane, pane_layout


class Scrollbar(NamedTuple):
    """The geometry of a pane's scrollbar."""

    x: int
    """In the window."""
    width: int
    padding: int
    """The blank columns between it and the pane."""
    slider_y: int
    """In the pane."""
    slider_rows: int


_hiding: dict[Pane, asyncio.TimerHandle] = {}


def hides_itself(pane: Pane) -> bool:
    """Such a scrollbar lies over the pane."""
    return (
        pane.window.options.text("pane-scrollbars") == "auto-hide" and not pane.terminal.screen.modes.alternate_screen
    )


def reveal(server: ServerState, pane: Pane) -> None:
    """Shows a scrollbar that hides itself, for `pane-scrollbars-timeout`."""

    def hide() -> None:
        del _hiding[pane]
        pane.scrollbar_revealed = False
        server.clients.pane_changed(pane)

    if timer := _hiding.get(pane):
        timer.cancel()
    _hiding[pane] = asyncio.get_running_loop().call_later(pane.options.number("pane-scrollbars-timeout") / 1000, hide)
    pane.scrollbar_revealed = True
    server.clients.pane_changed(pane)


def scrollbar_of(pane: Pane) -> Scrollbar | None:
    """Also one that is hidden for the moment."""
    if not (pane_layout.shows_scrollbar(pane) or hides_itself(pane)):
        return None
    width, padding = pane_layout.scrollbar_size(pane)
    on_left = pane.window.options.text("pane-scrollbars-position") == "left"
    x = pane.x - padding - width if on_left else pane.x + pane.cols + padding
    if hides_itself(pane):
        width, padding = min(width, pane.cols), 0
        x = pane.x if on_left else pane.x + pane.cols - width
    mode = mode_of(pane)
    position = mode.scroll if mode else None
    history = position[1] if position else pane.terminal.screen.history_size
    total = history + pane.rows
    rows = pane.rows * pane.rows // total
    # In floating point, so that it rounds as tmux does.
    y = int((pane.rows + 1) * (position[0] / total)) if position else pane.rows - rows
    return Scrollbar(x, width, padding, min(y, pane.rows - 1), max(1, rows))
