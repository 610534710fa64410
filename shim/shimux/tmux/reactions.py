"""What tmux does by itself: it names windows after their programs, and says so when a pane is dead."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from shimux.tmux.quoting import visible
from shimux_core.model.events import Event, OptionChange
from shimux_core.model.targets import Target

if TYPE_CHECKING:
    from shimux.tmux.runtime import Tmux
    from shimux_core.model.entities import Pane, Window

_RENAME_INTERVAL = 0.5
_SETTLING_TIME = 0.05
"""A shell prints the end of a command line just before it starts the command."""

_RENAMING_EVENTS = ("window-pane-changed", "pane-died", "pane-respawned", "pane-mode-changed", "pane-title-changed")


class Reactions:
    def __init__(self, tmux: Tmux) -> None:
        self._tmux = tmux
        self._unnamed: dict[Window, None] = {}
        self._scheduled = False
        self._renamed_at = 0.0
        tmux.world.pane_output.subscribe(self._took_output)
        tmux.world.events.subscribe(self._on_event)
        tmux.world.option_changed.subscribe(self._on_option)

    def _took_output(self, pane: Pane) -> None:
        if pane is pane.window.active:
            self._rename_soon(pane.window)

    def _on_event(self, event: Event) -> None:
        if event.name in _RENAMING_EVENTS and (window := event.window or (event.pane and event.pane.window)):
            self._rename_soon(window)
        if event.name == "pane-died" and event.pane:
            self._announce_death(event.pane)

    def _on_option(self, change: OptionChange) -> None:
        if change.name.startswith("automatic-rename"):
            world = self._tmux.world
            for window in world.windows.values() if change.owner is None else [change.owner]:
                if world.windows.get(window.id) is window:
                    self._rename_soon(world.windows[window.id])

    def _rename_soon(self, window: Window) -> None:
        if window in self._unnamed or not window.options.get("automatic-rename"):
            return
        self._unnamed[window] = None
        if not self._scheduled:
            self._scheduled = True
            loop = asyncio.get_running_loop()
            loop.call_at(max(loop.time() + _SETTLING_TIME, self._renamed_at + _RENAME_INTERVAL), self._rename)

    def _rename(self) -> None:
        windows, self._unnamed, self._scheduled = self._unnamed, {}, False
        self._renamed_at = asyncio.get_running_loop().time()
        for window in windows:
            if window.alive and window.options.get("automatic-rename"):
                name = self._tmux.expand(window.options.text("automatic-rename-format"), Target.of_window(window))
                if visible(name) != window.name:
                    self._tmux.world.rename_window(window, visible(name), automatic=True)

    def _announce_death(self, pane: Pane) -> None:
        if template := pane.options.text("remain-on-exit-format"):
            from shimux.tmux.styles import ansi_line

            rows, cols = pane.terminal.screen.rows, pane.terminal.screen.cols
            line = ansi_line(self._tmux.expand(template, Target.of_pane(pane)), cols)
            pane.terminal.inject(f"\x1b[r\x1b[m\x1b[{rows}H\n{line}\x1b[?25l".encode(errors="surrogateescape"))
