"""Showing a board on a terminal and taking its keys, wherever the rows come from."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence

from shimux.operations.board.view import Board, Entry
from shimux.tty.decoder import Input
from shimux.tty.features import Features, terminfo_entry
from shimux.tty.modes import TerminalModes, transition, undo
from shimux.tty.painter import Painter
from shimux.tty.sgr_writer import SgrWriter
from shimux.tty.terminal_input import TerminalInput
from shimux_core.base import limits
from shimux_core.model.options import Options
from shimux_core.screen.widths import unmarked

_MODES = TerminalModes(alternate_screen=True, bracketed_paste=True)
RESTORE = undo(_MODES).encode()
_AGE_SECONDS = 60


async def features_of(env: Mapping[str, str], server_options: Options) -> Features:
    return Features({"clear": "", **await terminfo_entry(env)}, env, server_options)


class Display:
    """One stay of a board on a terminal, until the person chooses a row or leaves."""

    def __init__(
        self,
        board: Board,
        features: Features,
        server_options: Options,
        write: Callable[[bytes], object],
        size: Callable[[], tuple[int, int]],
        preview: Callable[[Entry], Sequence[str]],
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self.choice: asyncio.Future[Entry | None] = self._loop.create_future()
        self.input = TerminalInput(server_options, self._take)
        self._board, self._write, self._size, self._preview = board, write, size, preview
        self._painter = Painter(SgrWriter(features))
        self._timer: asyncio.TimerHandle | None = None

    def open(self) -> None:
        self._write(f"{transition(TerminalModes(), _MODES)}\x1b[?25l".encode())
        self.repaint()

    def repaint(self) -> None:
        self._painter.forget()
        self.draw()

    def draw(self) -> None:
        if self.choice.done():
            return
        cols, rows = self._size()
        cols, rows, chosen = min(cols, limits.MAX_COLS), min(rows, limits.MAX_ROWS), self._board.chosen
        lines = self._board.draw(cols, rows, self._preview(chosen) if chosen else [], time.time())
        if changes := unmarked(self._painter.paint(lines, cols)):
            self._write(f"\x1b[?2026h{changes}\x1b[?2026l".encode(errors="replace"))
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(_AGE_SECONDS, self.draw)

    def close(self) -> None:
        self.choice.cancel()
        self.input.stop()
        if self._timer:
            self._timer.cancel()

    def _take(self, inputs: list[Input]) -> None:
        if not self.choice.done():
            if action := self._board.take(inputs):
                self.choice.set_result(self._board.chosen if action == "attach" else None)
            self.draw()
