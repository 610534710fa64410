"""Ended terminals hold no descriptor and no screen, except for a moment after they are used."""

import asyncio
from collections import OrderedDict
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shimux_core.terminal.terminal import Terminal

_OPEN_JOURNALS = 4
_IDLE_SECONDS = 2.0


class EndedTerminals:
    """Closes the journals and unloads the screens of ended terminals that nobody is using."""

    def __init__(self) -> None:
        self._open: OrderedDict[Terminal, None] = OrderedDict()
        self._used: set[Terminal] = set()
        self._idle: set[Terminal] = set()
        self._sweeping = False

    def screen_used(self, terminal: "Terminal") -> None:
        self._used.add(terminal)
        if not self._sweeping:
            self._sweeping = True
            asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._sweep)

    def journal_used(self, terminal: "Terminal") -> None:
        self.screen_used(terminal)
        if terminal in self._open:
            self._open.move_to_end(terminal)
            return
        for oldest in [other for other in self._open if not other.holds][: -_OPEN_JOURNALS + 1]:
            del self._open[oldest]
            oldest.close_journal()
        self._open[terminal] = None

    def forget(self, terminal: "Terminal") -> None:
        """It was released, or has a program again."""
        self._open.pop(terminal, None)
        self._used.discard(terminal)
        self._idle.discard(terminal)

    def _sweep(self) -> None:
        idle, self._idle, self._used = self._idle - self._used, self._used, set()
        for terminal in self._idle:
            # A large checkpoint goes in slices now, where `unload` would store it at once.
            terminal.replay.budget.keep_replay_short()
            terminal.replay.settle()
        for terminal in idle:
            if terminal.holds:
                self._idle.add(terminal)
            else:
                self._open.pop(terminal, None)
                terminal.unload()
        self._sweeping = bool(self._idle)
        if self._sweeping:
            asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._sweep)
