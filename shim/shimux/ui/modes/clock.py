"""The clock."""

from __future__ import annotations

import asyncio
import time

from shimux.state.client import Client
from shimux.state.mouse_event import MouseEvent
from shimux.state.overlay import Patch
from shimux.state.pane_mode import PaneMode
from shimux.tmux_engine.runtime import Tmux
from shimux.tty.lines import Line, blank, splice
from shimux.ui.draw.option_styles import color_option
from shimux.ui.modes.glyphs import GLYPH_COLS, GLYPH_ROWS, large
from shimux_core.keys import Key
from shimux_core.model import Pane, Target
from shimux_core.screen.protocol import Color, Run, Style


def clock_text(now: time.struct_time, style: str) -> str:
    rest = f":{now.tm_min:02}" + (f":{now.tm_sec:02}" if style.endswith("seconds") else "")
    if style.startswith("24"):
        return f"{now.tm_hour:02}{rest}"
    return f"{now.tm_hour % 12 or 12:2}{rest} {'PM' if now.tm_hour >= 12 else 'AM'}"


def clock_face(text: str, cols: int, rows: int, color: Color) -> list[Line]:
    if cols >= GLYPH_COLS * len(text) and rows > GLYPH_ROWS:
        patches = list(large(text, cols // 2 - GLYPH_COLS // 2 * len(text), rows // 2 - 3, color))
    else:
        patches = [Patch(cols // 2 - len(text) // 2, rows // 2, (Run(text, Style(color)),))] * (cols >= len(text))
    lines = [blank(cols)] * rows
    for x, y, patch in patches:
        lines[y] = splice(lines[y], x, patch)
    return lines


class ClockMode(PaneMode):
    """The mode of `clock-mode`."""

    name = "clock-mode"
    _timer: asyncio.TimerHandle | None = None

    def __init__(self, tmux: Tmux, pane: Pane) -> None:
        super().__init__(tmux.server, pane)
        self._tmux = tmux

    def lines(self) -> list[Line]:
        """The timer runs only while a client draws the clock."""
        pane, now = self.pane, time.time()
        style = pane.options.text("clock-mode-style")
        period = 1 if style.endswith("seconds") else 60
        self.closed()
        self._timer = asyncio.get_running_loop().call_later(period - now % period, self.redraw)
        color = color_option(self._tmux.expand, "clock-mode-colour", Target.of_pane(pane))
        return clock_face(clock_text(time.localtime(now), style), pane.cols, pane.rows, color)

    def key(self, key: Key, client: Client | None, mouse: MouseEvent | None = None) -> None:
        if client:
            self.leave()

    def before_paste(self) -> None:
        self.leave()

    def closed(self) -> None:
        if self._timer:
            self._timer.cancel()
