"""Noticing a server that hangs.

A server sends something at least every `ALIVE_SECONDS`. Its silence counts only as far as it had the chance to speak:
not while the keeper itself was held up, as by a suspend, and not while the server waited for a processor or a disk.
One that computes without end is normally ended sooner, by `terminal.spin_guard`.
"""

from __future__ import annotations

import time

from shimux_core.base import platform
from shimux_core.base.limits import COMPUTING_SERVER_SECONDS, HUNG_SERVER_SECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from shimux_core.keeper.loop import Loop
    from shimux_core.keeper.server_link import ServerLink

_TICK_SECONDS = 2.0


class Watchdog:
    """Watches one server, and calls `hung` with the reason."""

    def __init__(self, pid: int, link: ServerLink, loop: Loop, hung: Callable[[str], None]) -> None:
        self.stopped = False
        """The server is stopped by a signal."""
        self.spun = False
        """The server was found computing without end."""
        self._pid, self._link, self._loop, self._hung = pid, link, loop, hung
        self._idle = self._computing = self._ticked_at = 0.0
        self._cpu_seconds: float | None = None
        self._running = False
        self.start()

    def start(self) -> None:
        if not self._running:
            self._running = True
            self._ticked_at = time.monotonic()
            self._loop.after(_TICK_SECONDS, self._tick)

    def stop(self) -> None:
        self._running = False
        self._loop.cancel(self._tick)

    def _tick(self) -> None:
        self._running = False
        if self._link.heard:
            self._link.heard = False
            self._idle = self._computing = 0.0
            self._cpu_seconds = None
        elif time.monotonic() - self._ticked_at < 2 * _TICK_SECONDS:
            self._count_silence()
        if self._idle >= HUNG_SERVER_SECONDS:
            self._hung(f"has not run for {self._idle:.0f} s")
        elif self._computing >= COMPUTING_SERVER_SECONDS:
            self.spun = True
            self._hung(f"has computed for {self._computing:.0f} s without a pause")
        else:
            self.start()

    def _count_silence(self) -> None:
        scheduling = platform.scheduling(self._pid)
        if self.stopped or (scheduling and not scheduling[0]):
            self._idle += _TICK_SECONDS
        elif scheduling is None:
            self._computing += _TICK_SECONDS
        else:
            self._computing += scheduling[1] - (self._cpu_seconds or scheduling[1])
            self._cpu_seconds = scheduling[1]
