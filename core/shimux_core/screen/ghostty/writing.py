"""Feeds the library so that it draws as tmux does, where that can be had without a Python call for each sequence."""

import re

from shimux_core.screen.ghostty.binding import Terminal
from shimux_core.screen.grid import INSERT
from shimux_core.screen.standins import TAB_END, TAB_START

_KEPT_TAB = f"{TAB_START}\x1b[D\t\x1b[D{TAB_END}".encode()
# With reverse wrap-around, a backspace leaves a pending wrap in place and climbs into a wrapped row.
_BACKSPACE = b"\x1b[?45h\b\x1b[?45l"
_ERASE_LINE = b"\x1b[K"
# Not after `CSI 0 m`, which those two never write and full-screen programs write on every row.
_ERASE_AFTER_COLOR = rb"\x1b\[K(?<=m\x1b\[K)(?<!\[0m\x1b\[K)"
_MOVEMENT = rb"\x1b(?!\[[0-9;:]*+[mK]|\(B)"
_CANCEL = b"\x18"


class Writer:
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._after_color = True

    def write(self, data: bytes, keep_tabs: bool) -> None:
        if b"\b" in data:
            data = data.replace(b"\b", _BACKSPACE)
        if keep_tabs and b"\t" in data:
            self._write_with_tabs(data)
        else:
            self._write(data)
        if self._terminal.in_sequence():
            self._terminal.write(_CANCEL)

    def _write(self, data: bytes) -> None:
        """grep and gcc erase the line after each change of colour. At the margin that must not cost a character."""
        terminal = self._terminal
        before = b"m" if self._after_color else b""
        if data:
            self._after_color = data.endswith(b"m") and not data.endswith(b"[0m")
        if b"K" not in data:
            terminal.write(data)
            return
        # With what came just before, so that it does not matter where a chunk was cut.
        first, *parts = re.split(_ERASE_AFTER_COLOR, before + data)
        first = first[len(before) :]
        terminal.write(first)
        for part in parts:
            terminal.write(part if terminal.pending_wrap() else _ERASE_LINE + part)

    def _write_with_tabs(self, data: bytes) -> None:
        """Lines that flow onto blank rows are rewritten in bulk; elsewhere each tab needs a look at the cells."""
        cols, rows = self._terminal.size()
        first, newline, rest = data.partition(b"\r\n")
        self._write_tab_by_tab(first + newline, cols)
        if b"\t" not in rest:
            self._write(rest)
            return
        lines = rest.split(b"\r\n")
        if not (_flows(rest, len(lines) - 1) and self._is_clear_ahead(cols, rows)):
            self._write_tab_by_tab(rest, cols)
            return
        # Bytes are never fewer than columns, so a tab that lies before the last column by this count truly does.
        doubtful = [
            index
            for index, line in enumerate(lines)
            if b"\t" in line and len(line[: line.rindex(b"\t")].expandtabs()) >= cols - 1
        ]
        start = 0
        for index in doubtful:
            self._write(b"\r\n".join([*lines[start:index], b""]).replace(b"\t", _KEPT_TAB))
            self._write_tab_by_tab(lines[index], cols)
            lines[index], start = b"", index
        self._write(b"\r\n".join(lines[start:]).replace(b"\t", _KEPT_TAB))

    def _is_clear_ahead(self, cols: int, rows: int) -> bool:
        terminal = self._terminal
        written = terminal.text(terminal.cursor()[1], rows - 1, cols, join=False, trim=False)
        return not written and not terminal.mode(INSERT, ansi=True)

    def _write_tab_by_tab(self, data: bytes, cols: int) -> None:
        terminal = self._terminal
        first, *parts = data.split(b"\t")
        self._write(first)
        for part in parts:
            x, y, _ = terminal.cursor()
            keep = (
                x < cols - 1
                and terminal.is_blank(y, x, min(x // 8 * 8 + 8, cols - 1))
                and not terminal.mode(INSERT, ansi=True)
                and not terminal.in_sequence()
            )
            self._write((_KEPT_TAB if keep else b"\t") + part)


def _flows(data: bytes, line_ends: int) -> bool:
    """Whether the cursor only moves on, and to the start of the next row."""
    return (
        data.count(b"\r") - data.endswith(b"\r") == data.count(b"\n") == line_ends
        and b"\v" not in data
        and b"\f" not in data
        and not re.search(_MOVEMENT, data)
    )
