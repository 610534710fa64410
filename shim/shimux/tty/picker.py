"""Choosing one of a list in the caller's terminal."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from shimux.tty.decoder import Input, Press, Text
from shimux.tty.lines import fit, mask_controls
from shimux.tty.modes import TerminalModes, transition, undo
from shimux.tty.terminal_input import TerminalInput
from shimux_core.keys import key_name
from shimux_core.model.options import Options
from shimux_core.screen.protocol import PLAIN, Attr, Run, Style
from shimux_core.screen.sgr import format_runs
from shimux_core.server import Connection

_MODES = TerminalModes(alternate_screen=True)
_HINT = "Up and Down choose, typing narrows, Enter attaches, Escape leaves"
_STEPS = {"Up": -1, "C-p": -1, "BTab": -1, "Down": 1, "C-n": 1, "Tab": 1, "PPage": -10, "NPage": 10}


async def pick(connection: Connection, server_options: Options, heading: str, entries: Sequence[str]) -> int | None:
    """The position of the chosen entry; None if the person chose none."""
    picker = _Picker(connection, heading, entries)
    reader = TerminalInput(server_options, picker.take)
    await connection.open_terminal(reader.feed, lambda *_: picker.draw(), undo(_MODES).encode(), picker.open)
    picker.open()
    try:
        chosen = await picker.chosen
    finally:
        reader.stop()
    connection.close_terminal()
    return chosen


class _Picker:
    def __init__(self, connection: Connection, heading: str, entries: Sequence[str]) -> None:
        self.chosen: asyncio.Future[int | None] = asyncio.get_running_loop().create_future()
        self._connection, self._heading, self._entries = connection, heading, entries
        self._filter, self._position = "", 0

    @property
    def _matching(self) -> list[int]:
        return [index for index, entry in enumerate(self._entries) if self._filter.casefold() in entry.casefold()]

    def open(self) -> None:
        self._connection.out(transition(TerminalModes(), _MODES).encode())
        self.draw()

    def take(self, inputs: list[Input]) -> None:
        for found in inputs:
            if isinstance(found, Text):
                self._narrow(self._filter + found.data.decode())
            elif isinstance(found, Press) and not self.chosen.done():
                self._press(key_name(found.key))
        if not self.chosen.done():
            self.draw()

    def _press(self, name: str) -> None:
        matching = self._matching
        if name in ("Escape", "C-c", "C-d", "C-g"):
            self.chosen.set_result(None)
        elif name in ("Enter", "C-j") and matching:
            self.chosen.set_result(matching[self._position])
        elif name in _STEPS:
            self._position = max(0, min(self._position + _STEPS[name], len(matching) - 1))
        elif name in ("BSpace", "C-h", "C-u"):
            self._narrow("" if name == "C-u" else self._filter[:-1])
        elif len(name) == 1:
            self._narrow(self._filter + name)

    def _narrow(self, text: str) -> None:
        self._filter, self._position = text, 0

    def draw(self) -> None:
        terminal = self._connection.terminal
        assert terminal is not None
        room = max(1, terminal.rows - 3)
        first = max(0, self._position - room + 1)
        rows = [(_HINT, Style(attrs=Attr.DIM)), (f"> {self._filter}", PLAIN), (self._heading, Style(attrs=Attr.BOLD))]
        for position, index in enumerate(self._matching[first : first + room], first):
            rows.append((self._entries[index], Style(attrs=Attr.REVERSE) if position == self._position else PLAIN))
        rows += [("", PLAIN)] * (terminal.rows - len(rows))
        lines = [format_runs(fit((Run(mask_controls(text), style),), terminal.cols, style)) for text, style in rows]
        text = "".join(f"\x1b[{y}H{line}" for y, line in enumerate(lines[-terminal.rows :], 1))
        self._connection.out(f"\x1b[?2026h{text}\x1b[2;{len(self._filter) + 3}H\x1b[?2026l".encode())
