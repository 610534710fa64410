"""Feeding a decoder from a terminal, with the timer that tells a lone Escape from the start of a sequence."""

import asyncio
from collections.abc import Callable

from shimux.tty.decoder import Input, InputDecoder
from shimux_core.keys import Key
from shimux_core.model.options import Options

_CUT_SEQUENCE_SECONDS = 0.5


class TerminalInput:
    """Decodes a terminal's input, and flushes an incomplete sequence after a timeout."""

    def __init__(self, server_options: Options, take: Callable[[list[Input]], None]) -> None:
        self._options, self._take = server_options, take
        self._decoder = InputDecoder()
        self._timer: asyncio.TimerHandle | None = None

    def begin(self, pasting: bool) -> None:
        """The input that an earlier server took may have ended inside a paste."""
        self._decoder = InputDecoder(pasting)

    def feed(self, data: bytes) -> None:
        self.stop()
        keys = self._options.get("user-keys")
        named = keys.items() if isinstance(keys, dict) else ()
        self._decoder.user_keys = {text.encode(errors="surrogateescape"): Key(f"User{n}") for n, text in named if text}
        inputs = self._decoder.feed(data)
        if self._decoder.waiting:
            delay = max(1, self._options.number("escape-time")) / 1000
            delay = delay if self._decoder.ambiguous else max(delay, _CUT_SEQUENCE_SECONDS)
            self._timer = asyncio.get_running_loop().call_later(delay, lambda: self._take(self._decoder.expire()))
        self._take(inputs)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
