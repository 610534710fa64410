"""The channels of `wait-for`.

A waiter is known by its process id, and the store says who waits and who has been let go. So a waiter that comes back
after a server restart finds a signal that was sent meanwhile, or just before the crash, and a lock it had been given.
"""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import field

from shimux.tmux_lang.errors import TmuxError
from shimux_core.base.records import dataclass
from shimux_core.base.store import Store, Table

_NOBODY = 0
_GONE = -1
"""Holds the place of a waiter that was killed. As in tmux, the next signal or the lock still goes to it."""
_REMEMBER_SECONDS = 5.0
"""Long enough for the answer to have reached a waiter that was let go."""


@dataclass
class WaitChannel:
    """The stored state of one `wait-for` channel."""

    signalled: bool = False
    locked: bool = False
    waiters: list[int] = field(default_factory=list)
    lockers: list[int] = field(default_factory=list)
    released: list[int] = field(default_factory=list)


class WaitChannels:
    """The `wait-for` channels, by name."""

    def __init__(self, store: Store, stopping: Callable[[], bool]) -> None:
        self._stopping = stopping
        self._channels: Table[WaitChannel] = store.table("tmux-channels", WaitChannel)
        self._futures: dict[tuple[str, int], list[asyncio.Future[None]]] = {}
        self._labels: dict[asyncio.Future[None], tuple[str, int, str]] = {}
        """The channel, process id and client name of each waiter."""
        self._absent = {
            (name, pid)
            for name, channel in self._channels.items()
            for pid in (*channel.waiters, *channel.lockers, *channel.released)
            if pid != _GONE
        }
        """The waiters that an earlier server stored and that have not reconnected yet."""

    def signal(self, name: str) -> None:
        channel = self._open(name)
        waiters, channel.waiters = channel.waiters, []
        # A second signal takes back the first, as in tmux.
        channel.signalled = not waiters and not channel.signalled
        for pid in waiters:
            self._release(name, channel, pid)
        self._save(name, channel)

    def unlock(self, name: str) -> None:
        channel = self._open(name)
        if not channel.locked:
            raise TmuxError(f"channel {name} not locked")
        channel.locked = bool(channel.lockers)
        if channel.lockers:
            self._release(name, channel, channel.lockers.pop(0))
        self._save(name, channel)

    async def wait(self, name: str, pid: int | None, lock: bool, client: str = "") -> None:
        """Waits for a signal or for the lock. `pid` is None for a waiter that does not outlive this server."""
        channel, pid = self._open(name), pid or _NOBODY
        line = channel.lockers if lock else channel.waiters
        returning = (name, pid) in self._absent
        self._absent.discard((name, pid))
        if returning and pid in channel.released:
            self._forget_later(name, pid)
            return
        future = asyncio.get_running_loop().create_future()
        self._futures.setdefault((name, pid), []).append(future)
        if lock and not channel.locked:
            channel.locked = True
            self._release(name, channel, pid)
        elif not lock and channel.signalled:
            channel.signalled = False
            self._release(name, channel, pid)
        elif not (returning and pid in line):
            line.append(pid)
        self._save(name, channel)
        self._labels[future] = name, pid, client
        try:
            await future
        except asyncio.CancelledError:
            if not self._stopping():
                self._withdraw(name, pid, future, lock)
            raise
        finally:
            del self._labels[future]

    def clients(self, name: str) -> list[str]:
        """Those that wait for a signal or the lock, the earliest first."""
        return [
            client for future, (channel, _, client) in self._labels.items() if channel == name and not future.done()
        ]

    def wake(self, name: str, client: str) -> None:
        """Lets one waiter go, without a signal or the lock."""
        for future, (known, pid, label) in list(self._labels.items()):
            if (known, label) == (name, client) and not future.done():
                channel = self._open(name)
                (channel.waiters if pid in channel.waiters else channel.lockers).remove(pid)
                self._take_future(name, pid, future)
                self._futures.setdefault((name, pid), []).insert(0, future)
                self._release(name, channel, pid)
                self._save(name, channel)
                return

    def release_all(self) -> None:
        """Lets every waiter go, since no signal can come any more."""
        for name, _, client in list(self._labels.values()):
            self.wake(name, client)

    def expects(self, name: str, pid: int) -> bool:
        """Whether the process waited under an earlier server, and may yet come back."""
        return (name, pid) in self._absent and is_alive(pid)

    def discard(self, name: str) -> None:
        self._channels.pop(name, None)

    def reset(self) -> None:
        self._channels.clear()
        self._absent.clear()

    def _withdraw(self, name: str, pid: int, future: asyncio.Future[None], lock: bool) -> None:
        if future in self._futures.get((name, pid), ()):
            self._take_future(name, pid, future)
            channel = self._open(name)
            line = channel.lockers if lock else channel.waiters
            line[line.index(pid)] = _GONE
            self._save(name, channel)

    def _take_future(self, name: str, pid: int, future: asyncio.Future[None]) -> None:
        self._futures[name, pid].remove(future)
        if not self._futures[name, pid]:
            del self._futures[name, pid]

    def _release(self, name: str, channel: WaitChannel, pid: int) -> None:
        if pid == _GONE:
            return
        channel.released.append(pid)
        if futures := self._futures.get((name, pid)):
            future = futures[0]
            self._take_future(name, pid, future)
            with suppress(asyncio.InvalidStateError):
                future.set_result(None)
            self._forget_later(name, pid)

    def _forget_later(self, name: str, pid: int) -> None:
        def forget() -> None:
            channel = self._open(name)
            if pid in channel.released:
                channel.released.remove(pid)
                self._save(name, channel)

        asyncio.get_running_loop().call_later(_REMEMBER_SECONDS, forget)

    def _open(self, name: str) -> WaitChannel:
        """Notes the waiters whose process ended while it was disconnected."""
        channel = self._channels.get(name) or WaitChannel()
        for pid in [pid for known, pid in self._absent if known == name and not is_alive(pid)]:
            self._absent.remove((name, pid))
            channel.released = [other for other in channel.released if other != pid]
            for line in (channel.waiters, channel.lockers):
                line[:] = [_GONE if other == pid else other for other in line]
        return channel

    def _save(self, name: str, channel: WaitChannel) -> None:
        if channel == WaitChannel():
            self._channels.pop(name, None)
        else:
            self._channels[name] = channel


def is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return pid != _NOBODY
