"""When a client's next frame is made."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from shimux_core.server import Connection

_FRAME_SECONDS = 1 / 60
_SHARE_OF_TIME = 0.25
"""Of the server's time, the most that painting one client may take while output floods in."""
_PROMPT_FRAMES = 2
"""After a key, this many frames are not put off: one for what the key changed here, and one for its echo."""


class FrameRate:
    """A frame after a quiet spell is made at once; in a stream of changes, they are gathered into fewer frames.

    None is made while the client has not taken the last. It then gets the latest state, whatever it has missed.
    """

    def __init__(self, connection: Connection, paint: Callable[[], None]) -> None:
        self._connection, self._paint = connection, paint
        self._loop = asyncio.get_running_loop()
        self._due: asyncio.Handle | None = None
        self._draining: asyncio.Task[None] | None = None
        self._not_before = 0.0
        self._prompt_frames = 0
        self._stopped = False

    def request(self) -> None:
        if self._due or self._draining or self._stopped:
            return
        if self._prompt_frames or self._loop.time() >= self._not_before:
            self._due = self._loop.call_soon(self._run)
        else:
            self._due = self._loop.call_at(self._not_before, self._run)

    def expect_echo(self) -> None:
        self._prompt_frames = _PROMPT_FRAMES
        if isinstance(self._due, asyncio.TimerHandle):
            self._due.cancel()
            self._due = None
            self.request()

    def stop(self) -> None:
        self._stopped = True
        if self._due:
            self._due.cancel()
        if self._draining:
            self._draining.cancel()

    def _run(self) -> None:
        self._due = None
        if self._connection.buffered:
            self._connection.flush()
        if self._connection.buffered:
            self._draining = self._loop.create_task(self._wait_for_client())
            return
        began = self._loop.time()
        self._prompt_frames = max(0, self._prompt_frames - 1)
        self._not_before = began + _FRAME_SECONDS
        self._paint()
        self._not_before = max(self._not_before, began + (self._loop.time() - began) / _SHARE_OF_TIME)

    async def _wait_for_client(self) -> None:
        await self._connection.drain()
        self._draining = None
        if not self._connection.closed:
            self.request()
