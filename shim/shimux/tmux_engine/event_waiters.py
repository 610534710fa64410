"""Those who wait in `wait-for -E`.

Each is stored and sleeps on a channel of its own, so an event that comes while it reconnects to a new server wakes it.
"""

from __future__ import annotations

from dataclasses import field
from itertools import count
from typing import TYPE_CHECKING

from shimux.tmux_engine import payloads
from shimux.tmux_formats import is_true
from shimux_core.base.records import dataclass

if TYPE_CHECKING:
    from shimux.tmux_engine.call import CommandCall
    from shimux.tmux_engine.runtime import Tmux


@dataclass
class EventWaiter:
    """The stored state of one waiter."""

    event: str
    client: str
    condition: str | None = None
    verbose: bool = False
    woken: bool = False
    unprinted: list[str] = field(default_factory=list)


class EventWaiters:
    """The waiters, by the names of their channels."""

    def __init__(self, tmux: Tmux) -> None:
        self._tmux, self._channels = tmux, tmux.server.channels
        self._waiters = tmux.server.store.table("tmux-event-waiters", EventWaiter)
        self._calls: dict[str, CommandCall] = {}
        self._serials = count()

    def waiting_for(self, event: str) -> dict[str, EventWaiter]:
        if not self._waiters:
            return {}
        self._forget_gone()
        return {key: waiter for key, waiter in self._waiters.items() if waiter.event == event and not waiter.woken}

    async def wait(self, call: CommandCall, waiter: EventWaiter, pid: int | None) -> None:
        """`pid` is None for a waiter that does not outlive this server."""
        key = f"\0{pid or -next(self._serials)} {waiter.event}"
        if not (pid and key in self._waiters and self._channels.expects(key, pid)):
            self._channels.discard(key)
            self._waiters[key] = waiter
        self._calls[key] = call
        try:
            self._print(key)
            await self._channels.wait(key, pid, lock=False)
        finally:
            del self._calls[key]
            if not self._tmux.server.stopping:
                self._channels.discard(key)
                self._waiters.pop(key, None)

    def tell(self, event: str, payload: payloads.Payload) -> None:
        for key, waiter in self.waiting_for(event).items():
            keys = payloads.as_text(event, payload)
            if waiter.verbose:
                waiter.unprinted += [f"{name}={value}" for name, value in sorted(keys.items())]
                self._print(key)
            extra = {**keys, **payloads.names(payload)}
            if waiter.condition is None or is_true(self._tmux.expand(waiter.condition, extra=extra)):
                self.wake(key)

    def wake(self, key: str) -> None:
        waiter = self._waiters[key]
        waiter.woken = True
        self._waiters[key] = waiter
        self._channels.signal(key)

    def _forget_gone(self) -> None:
        """Drops those of an earlier server that will not come back."""
        for key in [key for key in self._waiters if key not in self._calls]:
            if not self._channels.expects(key, int(key[1:].partition(" ")[0])):
                self._channels.discard(key)
                del self._waiters[key]

    def _print(self, key: str) -> None:
        waiter = self._waiters[key]
        if waiter.unprinted and (call := self._calls.get(key)):
            call.print("\n".join(waiter.unprinted))
            waiter.unprinted = []
        self._waiters[key] = waiter
