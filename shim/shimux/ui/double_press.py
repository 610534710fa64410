"""The double Ctrl-C and double Ctrl-X of a session made by `run`."""

import asyncio
from collections.abc import Callable, Mapping

from shimux.tty.decoder import Input, Press
from shimux_core.keys import Key

DOUBLE_PRESS_SECONDS = 0.4


class DoublePress:
    """Detects a key pressed twice quickly. The first press is held back, since Ctrl-C would end the program."""

    def __init__(self, actions: Mapping[Key, Callable[[], object]], pass_on: Callable[[list[Input]], None]) -> None:
        self._actions, self._pass_on = actions, pass_on
        self._held: tuple[Press, asyncio.TimerHandle] | None = None

    def take(self, typed: Input, active: bool) -> None:
        key = typed.key if isinstance(typed, Press) else None
        if key and self._held and key == self._held[0].key:
            self.drop()
            self._actions[key]()
            return
        self._release()
        if isinstance(typed, Press) and active and typed.key in self._actions:
            self._held = (typed, asyncio.get_running_loop().call_later(DOUBLE_PRESS_SECONDS, self._release))
        else:
            self._pass_on([typed])

    def drop(self) -> None:
        if self._held:
            self._held[1].cancel()
            self._held = None

    def _release(self) -> None:
        if held := self._held:
            self.drop()
            self._pass_on([held[0]])
