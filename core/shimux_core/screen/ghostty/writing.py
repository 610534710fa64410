"""Feeds the library so that it draws as tmux does, where that can be had without a Python call for each sequence."""

import re

from shimux_core.screen.ghostty.binding import GhosttyTerminal
from shimux_core.screen.grid import INSERT
from shimux_core.screen.placeholders import TAB_END, TAB_START

_KEPT_TAB = f"{TAB_START}\x1b[D\t\x1b[D{TAB_END}".encode()
# With reverse wrap-around, a backspace leaves a pending wrap in place and climbs into a wrapped row.
_BACKSPACE = b"\x1b[?45h\b\x1b[?45l"
_ERASE_LINE = b"\x1b[K"
# Not after `CSI 0 m`, which those two never write and full-screen programs write on every row.
_ERASE_AFTER_COLOR = rb"\x1b\[K(?<=m\x1b\[K)(?<!\[0m\x1b\[K)"
_MOVEMENT = rb"\x1b(?!\[[0-9;:]*+[mK]|\(B)"
_BACKGROUND = rb"\x1b\[(?:[0-9:]*+;)*?(?:4|10)[0-8][;:m]"
_CANCEL = b"\x18"


class Writer:
    """Writes output to the library, correcting it where it differs from tmux.

    Two things need a look at the cursor: a tab, which is kept only over blank cells, and the erasing that grep and gcc
    put after each change of color, which at the margin must not cost a character. In lines that flow onto blank rows
    and end before the margin, the outcome is known without looking.
    """

    def __init__(self, terminal: GhosttyTerminal) -> None:
        self._terminal = terminal
        self._after_color = False

    def write(self, data: bytes, keep_tabs: bool) -> None:
        terminal = self._terminal
        after_color, self._after_color = self._after_color, data.endswith(b"m") and not data.endswith(b"[0m")
        if after_color and data.startswith(_ERASE_LINE) and terminal.pending_wrap():
            data = data.removeprefix(_ERASE_LINE)
        if b"\b" in data:
            data = data.replace(b"\b", _BACKSPACE)
        has_tabs = b"\t" in data
        if has_tabs and not keep_tabs:
            self._write_erasing(data)
        elif has_tabs or (b"K" in data and re.search(_ERASE_AFTER_COLOR, data)):
            self._write_lines(data)
        else:
            terminal.write(data)
        if terminal.in_sequence():
            terminal.write(_CANCEL)

    def _write_lines(self, data: bytes) -> None:
        terminal = self._terminal
        cols = terminal.size()[0]
        first, newline, rest = data.partition(b"\r\n")
        self._write_tab_by_tab(first + newline, cols)
        lines = rest.split(b"\r\n")
        if not rest or not _flows(rest, len(lines) - 1) or (b"\t" in rest and not self._stays_blank(rest)):
            self._write_tab_by_tab(rest, cols)
            return
        start = 0
        for index, line in enumerate(lines):
            # Bytes are never fewer than columns, and each sequence has three or more that take none.
            if (len(line.expandtabs()) + 1 if b"\t" in line else len(line) - 3 * line.count(b"\x1b")) >= cols:
                terminal.write(b"\r\n".join([*lines[start:index], b""]).replace(b"\t", _KEPT_TAB))
                self._write_tab_by_tab(line, cols)
                lines[index], start = b"", index
        terminal.write(b"\r\n".join(lines[start:]).replace(b"\t", _KEPT_TAB))

    def _write_erasing(self, data: bytes) -> None:
        terminal = self._terminal
        first, *parts = re.split(_ERASE_AFTER_COLOR, data) if b"K" in data else [data]
        terminal.write(first)
        for part in parts:
            terminal.write(part if terminal.pending_wrap() else _ERASE_LINE + part)

    def _stays_blank(self, data: bytes) -> bool:
        """Whether the rows that this data will flow onto have no text and no background color."""
        terminal = self._terminal
        (cols, rows), y = terminal.size(), terminal.cursor()[1]
        return (
            not terminal.text(y, rows - 1, cols, join=False, trim=False)
            and all(terminal.is_blank(row, cols - 1, cols) for row in {y, rows - 1})
            and not terminal.mode(INSERT, ansi=True)
            and not re.search(_BACKGROUND, data)
        )

    def _write_tab_by_tab(self, data: bytes, cols: int) -> None:
        terminal = self._terminal
        first, *parts = data.split(b"\t")
        self._write_erasing(first)
        for part in parts:
            x, y, _ = terminal.cursor()
            keep = (
                x < cols - 1
                and terminal.is_blank(y, x, min(x // 8 * 8 + 8, cols - 1))
                and not terminal.mode(INSERT, ansi=True)
                and not terminal.in_sequence()
            )
            self._write_erasing((_KEPT_TAB if keep else b"\t") + part)


def _flows(data: bytes, line_ends: int) -> bool:
    """Whether the cursor only moves on, and to the start of the next row."""
    return (
        data.count(b"\r") - data.endswith(b"\r") == data.count(b"\n") == line_ends
        and b"\v" not in data
        and b"\f" not in data
        and not re.search(_MOVEMENT, data)
    )
