"""Bringing a terminal from one frame to the next with little output. No I/O."""

from collections import Counter
from collections.abc import Sequence

from shimux.tty.lines import Line, blank, columns
from shimux.tty.sgr_writer import SgrWriter
from shimux_core.screen.protocol import PLAIN, Run

_ROWS_WORTH_SCROLLING = 3


class Painter:
    """Remembers the last frame, and writes only what differs in the next."""

    def __init__(self, sgr_writer: SgrWriter) -> None:
        self._sgr_writer = sgr_writer
        withheld = sgr_writer.features.withheld
        self._scrolls, self._erases = not withheld & {"csr", "il", "dl"}, not withheld & {"el", "ech"}
        self._shown: list[Line] = []
        self._cols = 0

    def forget(self) -> None:
        """The next frame is painted whole."""
        self._shown = []

    def paint(self, lines: Sequence[Line], cols: int) -> str:
        """Each line is exactly `cols` wide. The cursor is left anywhere."""
        parts = []
        if len(lines) != len(self._shown) or cols != self._cols:
            self._shown, self._cols = [blank(cols)] * len(lines), cols
            parts.append("\x1b[0m\x1b[r\x1b[H\x1b[J")
        changed = self._changed_rows(lines)
        may_scroll = self._scrolls and len(changed) >= _ROWS_WORTH_SCROLLING and not parts
        if may_scroll and (scrolling := self._scroll(lines, changed)):
            parts.append(scrolling)
            changed = self._changed_rows(lines)
        parts += [self._paint_row(y, self._shown[y], lines[y]) for y in changed]
        self._shown = list(lines)
        return "".join(parts)

    def _changed_rows(self, lines: Sequence[Line]) -> list[int]:
        return [y for y, (old, new) in enumerate(zip(self._shown, lines, strict=True)) if old is not new and old != new]

    def _scroll(self, lines: Sequence[Line], changed: list[int]) -> str:
        """Has the terminal move rows itself, if many of the changed ones have only moved."""
        was_at = {self._shown[y]: y for y in changed}
        moves = {y: was_at[lines[y]] - y for y in changed if lines[y] in was_at}
        if not moves:
            return ""
        shift, count = Counter(moves.values()).most_common(1)[0]
        rows = [y + step for y, move in moves.items() if move == shift for step in (0, shift)]
        top, bottom = min(rows), max(rows)
        if count < _ROWS_WORTH_SCROLLING or count * 3 < bottom - top - abs(shift):
            return ""
        region, fresh = self._shown[top : bottom + 1], [blank(self._cols)] * abs(shift)
        self._shown[top : bottom + 1] = region[shift:] + fresh if shift > 0 else fresh + region[:shift]
        return f"\x1b[{top + 1};{bottom + 1}r\x1b[{top + 1}H\x1b[{abs(shift)}{'M' if shift > 0 else 'L'}\x1b[r"

    def _paint_row(self, y: int, old: Line, new: Line) -> str:
        first, shorter = 0, min(len(old), len(new))
        while first < shorter and old[first] == new[first]:
            first += 1
        same_at_end = 0
        while same_at_end < shorter - first and old[-1 - same_at_end] == new[-1 - same_at_end]:
            same_at_end += 1
        runs = list(new[first : len(new) - same_at_end])
        if not runs:
            return ""
        x = sum([columns(run.text) for run in new[:first]])
        if first < len(old) and old[first].style == runs[0].style:
            kept = _shared_ascii(old[first].text, runs[0].text)
            runs[0], x = Run(runs[0].text[kept:], runs[0].style), x + kept
        if self._erases and (spaces := _strip_blank_end(runs)):
            # As a run, the erasing too starts in the right column after a character of disputed width.
            runs.append(Run(f"\x1b[{spaces}X" if same_at_end else "\x1b[K"))
        return f"\x1b[{y + 1};{x + 1}H{self._sgr_writer.write(runs, x)}"


def _shared_ascii(old: str, new: str) -> int:
    """The length of the common beginning, short of any character that the next could combine with."""
    shared = 0
    for before, now in zip(old, new, strict=False):
        if before != now:
            break
        shared += 1
    if not old[:shared].isascii():
        return 0
    return shared if old.isascii() and new.isascii() else max(0, shared - 1)


def _strip_blank_end(runs: list[Run]) -> int:
    """Removes the plain spaces at the end, which are cheaper to erase than to write, and counts them."""
    spaces = 0
    while runs and runs[-1].style == PLAIN:
        text = runs.pop().text
        kept = text.rstrip(" ")
        spaces += len(text) - len(kept)
        if kept:
            runs.append(Run(kept))
            break
    return spaces
