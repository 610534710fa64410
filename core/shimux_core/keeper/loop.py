"""The keeper's event loop. asyncio would double its memory, and with that the time of every fork."""

from __future__ import annotations

import os
import selectors
import signal
import time

from shimux_core.base.limits import LOG_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Action = Callable[[], object]


class Log:
    """The most recent log lines of the keeper and its servers."""

    def __init__(self) -> None:
        self.text = bytearray()

    def add(self, data: bytes) -> None:
        self.text += data
        if len(self.text) > LOG_BYTES:
            del self.text[: self.text.find(b"\n", -LOG_BYTES) + 1 or -LOG_BYTES]

    def say(self, message: str) -> None:
        self.add(os.fsencode(f"{time.strftime('%Y-%m-%d %H:%M:%S')} keeper {os.getpid()}: {message}\n"))

    def fault(self, error: BaseException) -> None:
        trace = error.__traceback__
        places = []
        while trace:
            places.append(f"{trace.tb_frame.f_code.co_name}:{trace.tb_lineno}")
            trace = trace.tb_next
        self.say(f"{type(error).__name__} {getattr(error, 'strerror', '')} in {' > '.join(places)}")


class Loop:
    """A small event loop for descriptors, timers and signals."""

    def __init__(self) -> None:
        self.log = Log()
        self._selector = selectors.DefaultSelector()
        self._watched: dict[int, tuple[Action | None, Action | None]] = {}
        self._timers: dict[Action, float] = {}
        self._signalled: dict[Action, None] = {}
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
        self.watch(reader, lambda: os.read(reader, 4096))

    def watch(self, fd: int, readable: Action | None = None, writable: Action | None = None) -> None:
        """Replaces what is done when the descriptor is ready. Call it with no action before closing one."""
        actions = (readable, writable)
        before = self._watched.get(fd, (None, None))
        if actions == before:
            return
        events = (selectors.EVENT_READ if readable else 0) | (selectors.EVENT_WRITE if writable else 0)
        if not events:
            del self._watched[fd]
            self._selector.unregister(fd)
            return
        (self._selector.modify if fd in self._watched else self._selector.register)(fd, events)
        self._watched[fd] = actions

    def after(self, seconds: float, action: Action) -> None:
        """Does nothing if that action is already waiting."""
        self._timers.setdefault(action, time.monotonic() + seconds)

    def cancel(self, action: Action) -> None:
        self._timers.pop(action, None)

    def on_signal(self, number: int, action: Action) -> None:
        signal.signal(number, lambda *_: self._signalled.setdefault(action))

    def turn(self) -> None:
        timeout = max(0.0, min(self._timers.values()) - time.monotonic()) if self._timers else None
        for key, events in self._selector.select(0 if self._signalled else timeout):
            # An earlier action of this turn may have changed what is watched.
            for side, event in enumerate((selectors.EVENT_READ, selectors.EVENT_WRITE)):
                if events & event and (action := self._watched.get(key.fd, (None, None))[side]):
                    self.run(action)
        while self._signalled:
            self.run(self._signalled.popitem()[0])
        if self._timers:
            now = time.monotonic()
            for action in [action for action, due in self._timers.items() if due <= now]:
                if self._timers.pop(action, None):
                    self.run(action)

    def run(self, action: Action) -> None:
        """Runs an action and logs any exception, because a crash of the keeper would end every program."""
        try:
            action()
        except Exception as error:
            self.log.fault(error)
