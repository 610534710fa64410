"""Typing into a pane, as `select-pane -d` and `synchronize-panes` allow."""

import asyncio
import time
from collections.abc import Callable

from shimux.state.server_state import ServerState
from shimux.tmux_engine.queue import Waiting
from shimux_core.input.pane_input import PaneInput
from shimux_core.model import Pane

_MODE_SECONDS = 5.0
_POLL_SECONDS = 0.01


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


def type_whole(texts: list[tuple[PaneInput, bytes]], then: Callable[[], None] = lambda: None) -> Waiting | None:
    """Types at once, unless the kernel would cut a line: then its program gets a while to leave canonical mode."""

    def is_early() -> bool:
        return any(pane_input.is_early(data) for pane_input, data in texts)

    def write() -> None:
        for pane_input, data in texts:
            pane_input.text(data)
        then()

    async def write_later() -> None:
        deadline = time.monotonic() + _MODE_SECONDS
        while is_early() and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)  # No event tells of a change of mode.
        write()

    if is_early():
        return write_later()
    write()
    return None
