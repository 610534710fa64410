"""Turns terminal output into plain, unwrapped lines. No I/O.

This is a terminal with one line and no memory: movement and erasure within the line are followed, so a progress bar
leaves its last state and an edited command reads as it was run, while a move to another row starts a new line. The
width matters because a carriage return goes to the start of the row, which in a wrapped line is not the line's.
Output without such controls never reaches the cell-by-cell code.

core/engine/transcript*.c is its twin, which `converters` prefers: a rule that changes here changes there too.
"""

import copy
import re
from collections import deque
from typing import Self

from shimux_core.screen.widths import cells
from shimux_core.transcript.decoder import OutputDecoder

_MAX_OPEN_LINE = 32 * 1024
_OVERWRITTEN_KEPT = 2048
_CONTEXT_KEPT = 64
"""Of a longer line than that, only what changed is given out again, with so many cells before it."""
_MAX_LETTER = 64
"""Bytes in one cell. Without a limit, each repeat of a combining mark would multiply its size."""
_PATCHES_KEPT = 256
_PADDING = [" "] * 4

# A string ends with its line at the latest, so that a stray byte in binary output cannot hide all that follows.
_STRING = r"\][^\x07\x1b\n]*\x07?|[PX^_k][^\x1b\n]*"
_INERT = re.compile(r"\x1b\[[0-9;:]*m")
_CONTROL = re.compile(rf"\x1b(?:\[([0-?]*)([ -/]*[@-~])|{_STRING}|[ -/]*[0-~])|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COMMAND_END = re.compile(r"\x1b\]133;(?:D[;\d]*;shimux=|S;.*;at=end)")
_PLAIN_BYTES = bytes([9, 10, *range(0x20, 0x7F)])

Patch = tuple[int, str]
"""A column and the text that was written there just after the cursor was moved, perhaps into older text."""


class PlainText:
    """An incremental converter from terminal output to plain lines."""

    def __init__(self, cols: int, column: int = 0, *, keep_overwritten: bool = False) -> None:
        """With `keep_overwritten`, text about to be overwritten is given out too, ended by a carriage return."""
        self.cols = cols
        self._keep_overwritten = keep_overwritten
        self._decoder = OutputDecoder()
        self._out: list[str] = []
        # The line is `_cells` and then `_tail`, which is not split into cells until the cursor moves.
        # An empty cell is the rest of a wide character or a tab, or text that came before we began.
        self._cells, self._tail = [""] * column, ""
        self._column = column
        self._just_wrote = False
        self._unsaved = self._went_back = False
        self._unsaved_from = 0
        self._row: int | None = None
        self.patches: deque[Patch] = deque(maxlen=_PATCHES_KEPT if keep_overwritten else 0)
        """The latest, with `keep_overwritten`."""
        self._moved = self._overwritten = False

    def copy(self) -> Self:
        """A converter in the same state, which keeps no patches."""
        twin = copy.copy(self)
        twin._decoder, twin._cells, twin._out = copy.copy(self._decoder), self._cells.copy(), []
        twin.patches = deque(maxlen=0)
        return twin

    @property
    def open_line(self) -> str:
        """The line that has no end yet."""
        return "".join(self._cells) + self._tail

    @property
    def pending_bytes(self) -> int:
        """How many of the last bytes begin a character or sequence that is not complete."""
        return self._decoder.pending_bytes

    def forget_open_line(self) -> None:
        """Keeps the cursor's place, but not the text so far."""
        self._spread()
        self._cells = [""] * len(self._cells)
        self._unsaved = False
        self.patches.clear()

    def feed(self, data: bytes) -> str:
        """Returns the text that can no longer change: whole lines, or the beginning of a very long one."""
        text = self._decoder.decode(data)
        if "\x1b" in text:
            text = _INERT.sub("", text)
        text = text.replace("\r\n", "\n")
        position = 0
        if not text.isascii() or text.encode().translate(None, _PLAIN_BYTES):
            for control in _CONTROL.finditer(text):
                if control.start() > position:
                    self._print(text[position : control.start()])
                self._apply_control(control)
                position = control.end()
        if position < len(text):
            self._print(text[position:])
        self._shorten()
        finished, self._out = "".join(self._out), []
        return finished

    def rest(self) -> str:
        """What `feed` has not returned, for when there is no more output."""
        return self.open_line

    def _print(self, text: str) -> None:
        first, newline, rest = text.partition("\n")
        self._write(first)
        if newline:
            self._end_line()
            cut = rest.rfind("\n") + 1
            self._out.append(rest[:cut])
            self._write(rest[cut:])
            self._row = None

    def _write(self, text: str) -> None:
        if not text:
            return
        if self._moved:
            self.patches.append((self._column, text))
        self._moved = False
        if overwrites := self._column < len(self._cells):
            self._went_back &= not self._strikes_over(text)
            self._save()
        self._unsaved_from = min(self._unsaved_from, self._column) if self._unsaved else self._column
        if overwrites:
            self._put(text)
            self._overwritten = True
        else:
            self._cells += " " * (self._column - len(self._cells))
            self._tail += text
        self._just_wrote = self._unsaved = True

    def _strikes_over(self, text: str) -> bool:
        """Whether it makes the last letter bold or underlined as a typewriter would, which loses no text."""
        return self._column == len(self._cells) - 1 and self._cells[-1] in ("_", text[0])

    def _spread(self) -> None:
        if self._tail:
            tail, self._tail = self._tail, ""
            self._put(tail)

    def _put(self, text: str) -> None:
        line, start = self._cells, self._column
        new = list(text) if text.isascii() and "\t" not in text else self._split(text)
        end = self._column = start + len(new)
        line[start:end] = new

    def _split(self, text: str) -> list[str]:
        new: list[str] = []
        for whole, width in cells(text):
            cluster = whole.encode()[:_MAX_LETTER].decode(errors="ignore") if len(whole) > 1 else whole
            place = (self._column + len(new)) % self.cols
            if cluster == "\t":
                width = max(min(8 - place % 8, self.cols - 1 - place), 1)
            elif width == 0 and new:
                new[-1] += cluster
                continue
            elif width == 2 and place == self.cols - 1:
                new.append("")
            new += [cluster, *[""] * (width - 1)]
        return new

    def _save(self) -> None:
        if self._keep_overwritten and self._unsaved and self._went_back:
            first = len(self._cells) - _OVERWRITTEN_KEPT
            first = max(first, self._unsaved_from - _CONTEXT_KEPT) if first > 0 else 0
            self._out.append("".join(self._cells[first:]) + "\r")
            self._unsaved = False
        self._went_back = False

    def _end_line(self) -> None:
        line = self.open_line
        # Blanks at the end of a redrawn line are there to cover older text.
        self._out.append((line.rstrip(" ") if self._overwritten else line) + "\n")
        self._cells, self._tail, self._column = [], "", 0
        self._just_wrote = self._unsaved = self._went_back = self._moved = self._overwritten = False

    def _leave_line(self) -> None:
        if self.open_line.strip():
            self._overwritten = self._overwritten or not self._tail
            self._end_line()
        self._cells, self._tail, self._column = [], "", 0
        self._just_wrote = self._overwritten = False

    def _shorten(self) -> None:
        if len(self._cells) + len(self._tail) <= _MAX_OPEN_LINE:
            return
        self._unsaved_from = 0
        if self._tail:
            line = self.open_line
            cut = max(len(line) // self.cols - 1, 0) * self.cols
            self._out.append(line[:cut])
            self._cells, self._tail, self._column = [], line[cut:], 0
        else:
            cut = max(self._column // self.cols - 1, 0) * self.cols
            self._out.append("".join(self._cells[:cut]))
            self._cells, self._column = self._cells[cut:], self._column - cut

    def _row_start(self) -> int:
        """After the last column of a row is written, the cursor is still in that row."""
        self._spread()
        return max(self._column - self._just_wrote, 0) // self.cols * self.cols

    def _move(self, column: int) -> None:
        self._went_back |= column < self._column
        self._column, self._just_wrote, self._moved = column, False, True

    def _apply_control(self, control: re.Match[str]) -> None:
        sequence = control[0]
        if sequence == "\r":
            self._return()
        elif sequence == "\b":
            start = self._row_start()
            self._move(max(self._column - 1, start))
        elif control[2]:
            self._apply_csi(control[1], control[2])
        elif sequence in ("\x0b", "\x0c", "\x1bD", "\x1bE"):
            self._end_line()
        elif sequence == "\x1bM":
            self._apply_csi("", "A")
        elif sequence in ("\x1bc", "\x1b8") or _COMMAND_END.match(sequence):
            self._leave_line()

    def _return(self) -> None:
        start = self._row_start()
        if (
            start
            and self._cells[start - len(_PADDING) : start] == _PADDING
            and not "".join(self._cells[start:]).strip()
        ):
            # Spaces that run over the edge are a shell's way of getting to a fresh row.
            self._leave_line()
        else:
            self._move(start)

    def _apply_csi(self, parameters: str, final: str) -> None:
        if parameters in ("?1049", "?1047", "?47"):
            return self._leave_line()
        numbers = parameters.split(";")
        if final not in "ABCDEFGHJKPX@`abdf" or len(parameters) > 12 or not all(n.isdigit() or not n for n in numbers):
            return None
        number = int(numbers[0] or 0)
        if final in "KJ" and not number and self._column >= len(self._cells):
            return None
        count, start = min(number or 1, self.cols), self._row_start()
        place = min(self._column - start, self.cols - 1)
        if final in "CaDG`":
            target = place + count if final in "Ca" else place - count if final == "D" else count - 1
            self._move(start + min(max(target, 0), self.cols - 1))
        elif final in "ABEF":
            self._change_row(start, -count if final in "AF" else count, place if final in "AB" else 0)
        elif final in "Hfd":
            column = place if final == "d" else min(int(numbers[1] or 1) if numbers[1:] else 1, self.cols) - 1
            if number != self._row:
                self._overwritten = True
                self._leave_line()
            self._row = number
            self._move(self._row_start() + max(column, 0))
        elif final == "b":
            self._write("".join(self._cells[self._column - 1 : self._column]) * count)
        elif final == "J" and number:
            self._leave_line()
        else:
            self._erase(final, number, count, start)
        return None

    def _change_row(self, start: int, rows: int, place: int) -> None:
        start += rows * self.cols
        if not 0 <= start < len(self._cells):
            self._leave_line()
            start, self._row = 0, None
        self._move(start + place)

    def _erase(self, final: str, mode: int, count: int, start: int) -> None:
        self._went_back = True
        self._overwritten |= bool(self._cells)
        self._save()
        line, column, row_end = self._cells, self._column, start + self.cols
        if final == "P":
            del line[column : column + count]
        elif final == "@":
            line[column:column] = " " * count
            # What is pushed this far from the cursor left the screen long ago.
            del line[column + _MAX_OPEN_LINE :]
        else:
            first = start if final == "K" and mode else column
            last = (
                column + count if final == "X" else len(line) if final == "J" else column + 1 if mode == 1 else row_end
            )
            line[first:last] = " " * (last - first) if last < len(line) else ""
