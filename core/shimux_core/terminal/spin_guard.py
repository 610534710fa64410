"""Ending a server that computes without end, so that the keeper starts another.

No handler may hold the loop for long, so processor time without a turn of the loop is the measure. The kernel counts it
and sends SIGPROF, which is fatal. That works inside native code, on macOS and under any keeper, and a suspend or a wait
for a processor adds nothing to it.
"""

import faulthandler
import signal
import time
from collections.abc import Callable

from shimux_core.base import limits

_RENEWAL_SECONDS = 1.0


class SpinGuard:
    """Inactive until the loop first turns."""

    def __init__(self) -> None:
        self.screens_seconds: Callable[[], float] = lambda: 0.0
        """The most that one step over every screen, such as a resize, could take."""
        self._renew_after = float("inf")
        self._seconds = self._cpu_at_turn = 0.0

    def loop_turned(self) -> None:
        if not self._seconds:
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            faulthandler.register(signal.SIGPROF, chain=True)  # The log gets the place.
        self._cpu_at_turn = time.process_time()
        self._seconds = limits.SPINNING_SERVER_SECONDS + self.screens_seconds()
        self._renew()

    def progressed(self) -> None:
        """A long handler has finished a step. This puts the end off, up to `COMPUTING_SERVER_SECONDS` in all."""
        if time.monotonic() > self._renew_after:
            self._renew()

    def allow_longest(self) -> None:
        """For work whose size is not known, until the loop turns again."""
        if self._seconds:
            self._seconds = limits.COMPUTING_SERVER_SECONDS
            self._renew()

    def _renew(self) -> None:
        self._renew_after = time.monotonic() + _RENEWAL_SECONDS
        left = limits.COMPUTING_SERVER_SECONDS - (time.process_time() - self._cpu_at_turn)
        if left > 0:
            signal.setitimer(signal.ITIMER_PROF, min(self._seconds, left))
