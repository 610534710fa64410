"""Gives the screens of panes made as tmux the server's options, and tmux's patience with a sequence that never ends."""

import asyncio

from shimux_core.base import limits
from shimux_core.model import Event, EventName, OptionChange, Pane, World
from shimux_core.screen import tmux_widths
from shimux_core.screen.protocol import Tuning

TUNING_OPTIONS = ("codepoint-widths", "input-buffer-size", "variation-selector-always-wide")
_BEHIND_SECONDS = 0.1


class ScreenOptions:
    """Follows the options, and the output of all panes."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._open_strings: dict[Pane, tuple[int, asyncio.TimerHandle]] = {}
        self._read_options()
        world.events.subscribe(self._on_event)
        world.option_changed.subscribe(self._on_option)
        world.pane_output.subscribe(self._on_output)

    def _on_event(self, event: Event) -> None:
        if event.name == EventName.PANE_CREATED and event.pane:
            self._tune(event.pane)

    def _tune(self, pane: Pane) -> None:
        terminal, tuning = pane.terminal, self._read_options()
        if pane.alive and not terminal.exit and terminal.screen.rules.as_tmux and terminal.screen.tuning != tuning:
            terminal.replay.apply_screen_change("set_tuning", tuning.max_string, tuning.selector_widens, *tuning.widths)

    def _read_options(self) -> Tuning:
        """In tmux, `input-buffer-size` counts as the power of two at or below it."""
        options = self._world.server_options
        return Tuning(
            1 << (options.number("input-buffer-size").bit_length() - 1),
            options.flag("variation-selector-always-wide"),
            tmux_widths.choose(options.array("codepoint-widths")),
        )

    def _on_option(self, change: OptionChange) -> None:
        if change.name in TUNING_OPTIONS:
            self._read_options()
            for pane in self._world.panes.values():
                self._tune(pane)

    def _on_output(self, pane: Pane) -> None:
        """Binary junk may begin a string sequence, which must not swallow all that follows."""
        string = pane.terminal.screen.open_string
        if pane in self._open_strings and self._open_strings[pane][0] != string:
            self._open_strings.pop(pane)[1].cancel()
        if string and pane not in self._open_strings:
            self._abandon_later(pane, string, limits.OPEN_STRING_SECONDS)

    def _abandon_later(self, pane: Pane, string: int, seconds: float) -> None:
        self._open_strings[pane] = (string, asyncio.get_running_loop().call_later(seconds, self._abandon, pane))

    def _abandon(self, pane: Pane) -> None:
        terminal, (string, _) = pane.terminal, self._open_strings.pop(pane)
        if terminal.released or terminal.exit:
            return
        if terminal.offset < terminal.journal.written:  # Its end may have been written in time.
            self._abandon_later(pane, string, _BEHIND_SECONDS)
        else:
            terminal.replay.apply_screen_change("abandon_string")
