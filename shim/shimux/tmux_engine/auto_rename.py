"""`automatic-rename`: naming windows after what runs in them."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING
from weakref import WeakSet

from shimux.tmux_lang.quoting import visible
from shimux_core.model import Event, EventName, OptionChange, Pane, Target, Window

if TYPE_CHECKING:
    from shimux.tmux_engine.runtime import Tmux

_RENAME_INTERVAL = 0.5
_SETTLING_TIME = 0.05
"""A shell echoes the end of a command line just before it starts the command."""

_RENAMING_EVENTS = (
    EventName.WINDOW_PANE_CHANGED,
    EventName.PANE_DIED,
    EventName.PANE_RESPAWNED,
    EventName.PANE_MODE_CHANGED,
    EventName.PANE_TITLE_CHANGED,
)


class AutoRename:
    """Renames a window soon after anything that may have changed its foreground program."""

    def __init__(self, tmux: Tmux) -> None:
        self._tmux, self._world = tmux, tmux.world
        self._pending: dict[Window, None] = {}
        self._seen: WeakSet[Window] = WeakSet()
        self._renamed_at = asyncio.get_running_loop().time()
        self._world.events.subscribe(self._notice)
        self._world.option_changed.subscribe(self._notice_option)
        self._world.pane_output.subscribe(self._notice_output)

    def _notice(self, event: Event) -> None:
        if event.name in _RENAMING_EVENTS and (window := event.window or (event.pane and event.pane.window)):
            self._rename_soon(window)

    def _notice_option(self, change: OptionChange) -> None:
        """The caller's next command already sees the new name, as in tmux."""
        if change.name.startswith("automatic-rename"):
            windows = [change.owner] if isinstance(change.owner, Window) else list(self._world.windows.values())
            asyncio.get_running_loop().call_soon(self._rename, windows)

    def _notice_output(self, pane: Pane) -> None:
        if pane.window not in self._pending and pane.window.active is pane:
            self._rename_soon(pane.window)

    def _rename_soon(self, window: Window) -> None:
        """Asking the system what runs in a pane is slow, so one timer serves all the pending windows."""
        if not window.options.get("automatic-rename"):
            return
        loop = asyncio.get_running_loop()
        if window not in self._seen:
            # As in tmux, the interval does not hold up a window's first name.
            self._seen.add(window)
            loop.call_soon(self._rename, [window])
        if not self._pending:
            loop.call_at(max(loop.time() + _SETTLING_TIME, self._renamed_at + _RENAME_INTERVAL), self._rename_pending)
        self._pending[window] = None

    def _rename_pending(self) -> None:
        windows, self._pending = list(self._pending), {}
        self._renamed_at = asyncio.get_running_loop().time()
        self._rename(windows)

    def _rename(self, windows: list[Window]) -> None:
        for window in windows:
            if window.alive and window.options.flag("automatic-rename"):
                template = window.options.text("automatic-rename-format")
                if (name := visible(self._tmux.expand(template, Target.of_window(window)))) != window.name:
                    self._world.rename_window(window, name, automatic=True)
