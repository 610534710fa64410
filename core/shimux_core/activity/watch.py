"""Sleeping until something happens in a pane."""

from __future__ import annotations

import asyncio
import math
import time
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from collections.abc import Callable

    from shimux_core.activity import Activity
    from shimux_core.base.broadcast import Broadcast

FRAME_CAP = 1.0
"""Seconds for which an unfinished synchronized update may hold a wait back."""


async def whole_frame(activity: Activity) -> None:
    """Returns when the screen has all output so far, and shows no half of a synchronized update."""
    await activity.terminal.catch_up()
    with Watch(activity) as watch:
        await watch.whole_frame()


class Watch:
    """A subscription to a pane's events, for a loop that checks and then pauses. No event between pauses is missed.

    Times are Unix times, because a deadline must mean the same to the next server.
    """

    def __init__(self, activity: Activity, *others: Broadcast[Any]) -> None:
        self._activity, self._others = activity, others
        self._happened = False
        self._sleeper: asyncio.Future[None] | None = None
        self._subscriptions: list[Callable[[], None]] = []
        self._frame_began: float | None = None

    def __enter__(self) -> Self:
        terminal = self._activity.terminal
        sources = (terminal.output, terminal.ended, terminal.changed, self._activity.changed)
        self._subscriptions = [source.subscribe(self._wake) for source in sources]
        self._subscriptions += [source.subscribe(self._wake) for source in self._others]
        return self

    def __exit__(self, *_: object) -> None:
        for unsubscribe in self._subscriptions:
            unsubscribe()

    async def pause(self, *times: float) -> None:
        """Until the next event or the earliest of these times."""
        if self._happened:
            await asyncio.sleep(0)
        else:
            loop = asyncio.get_running_loop()
            self._sleeper = loop.create_future()
            until = min(times, default=math.inf)
            timer = loop.call_later(until - time.time(), self._wake, None) if until < math.inf else None
            try:
                await self._sleeper
            finally:
                if timer:
                    timer.cancel()
        self._happened = False

    def frame_due(self) -> float | None:
        """If the screen shows half a frame, the time at which to look at it regardless."""
        terminal, now = self._activity.terminal, time.time()
        if not terminal.screen.modes.synchronized or terminal.exit or self._activity.released:
            self._frame_began = None
            return None
        if self._frame_began is None:
            self._frame_began = min(now, terminal.last_output_at)
        return due if (due := self._frame_began + FRAME_CAP) > now else None

    async def whole_frame(self) -> None:
        while due := self.frame_due():
            await self.pause(due)

    def _wake(self, _: object) -> None:
        self._happened = True
        if self._sleeper and not self._sleeper.done():
            self._sleeper.set_result(None)
