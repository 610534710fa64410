"""When rows went into panes' histories, for `#{top_line_time}`."""

import asyncio
import time
from bisect import bisect_right
from weakref import WeakKeyDictionary

from shimux_core.model import Pane, World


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
                    del samples[: bisect_right(samples, scrolled - screen.history_size, key=lambda sample: sample[0])]


def time_of(samples: list[tuple[int, int]], rows_back: int) -> int:
    """For the row that far up in the history. 0 for a visible row, or one from before this server."""
    at = bisect_right(samples, samples[-1][0] - rows_back, key=lambda sample: sample[0])
    return samples[at][1] if at < len(samples) else 0
