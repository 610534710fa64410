"""When rows went into panes' histories, for `#{top_line_time}`."""

import asyncio
import time
from bisect import bisect_left
from weakref import WeakKeyDictionary

from shimux_core.model import Pane, World
from shimux_core.screen.protocol import Screen


class ScrollTimes:
    """Notes each pane's `Screen.scrolled` at the end of every second in which it printed."""

    def __init__(self, world: World) -> None:
        self._samples: WeakKeyDictionary[Pane, list[tuple[int, int]]] = WeakKeyDictionary()
        """A count, and the second in which it was reached."""
        self._printing: set[Pane] = set()
        self._second = 0
        for pane in world.panes.values():
            self._samples[pane] = [(pane.terminal.screen.scrolled, 0)] if pane.terminal.running else []
        world.pane_output.subscribe(self._on_output)

    def of(self, pane: Pane) -> list[tuple[int, int]]:
        """For `time_of`."""
        return [*self._samples.get(pane, ()), (pane.terminal.screen.scrolled, int(pane.terminal.last_output_at))]

    def _on_output(self, pane: Pane) -> None:
        if not self._printing:
            self._second = int(now := time.time())
            asyncio.get_running_loop().call_later(1 - now % 1, self._sample)
        self._printing.add(pane)

    def _sample(self) -> None:
        printing, self._printing = self._printing, set()
        for pane in printing:
            if pane.alive:
                screen, samples = pane.terminal.screen, self._samples.setdefault(pane, [])
                if (scrolled := screen.scrolled) > (samples[-1][0] if samples else 0):
                    samples.append((scrolled, self._second))
                    oldest = screen.scroll_number(-screen.history_size) if screen.history_size else scrolled
                    del samples[: bisect_left(samples, oldest, key=lambda sample: sample[0])]


def time_of(samples: list[tuple[int, int]], screen: Screen, y: int) -> int:
    """For a row of the pane's screen or of a copy. 0 if it never scrolled away, or did so before this server."""
    number = screen.scroll_number(y)
    at = bisect_left(samples, number, key=lambda sample: sample[0])
    return samples[at][1] if number and at < len(samples) else 0
