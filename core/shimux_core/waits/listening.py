"""The wait for a port. It has a module of its own because psutil is slow to load."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from shimux_core.activity.ports import listens
from shimux_core.waits.conditions import OnProgress, WaitOutcome

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.terminal import Terminal

_POLL = 0.05
_IDLE_SHARE = 10
"""The pause between two looks is at least so many times as long as a look."""


class Listening(OnProgress):
    """Met when a process that was started in one of the terminals listens on a TCP port."""

    def __init__(self, activity: Activity, port: int, terminals: Callable[[], Iterable[Terminal]]) -> None:
        super().__init__(activity)
        self._port, self._terminals = port, terminals
        self.due = 0.0

    async def check(self) -> WaitOutcome | None:
        if (began := time.time()) < self.due and not self.activity.terminal.exit:
            return None
        terminals = list(self._terminals())
        leaders, tags = {one.pid for one in terminals if one.running}, {one.tag for one in terminals if one.tag}
        if await asyncio.to_thread(listens, self._port, leaders, tags):
            return WaitOutcome(True, "listening")
        self.due = time.time() + min(max(_POLL, _IDLE_SHARE * (time.time() - began)), 1)
        return None
