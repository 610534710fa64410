"""Plain lines for output that is given out whole, so that a display of several rows leaves only its last state."""

from shimux_core.transcript.plain import PlainText


class RedrawnText(PlainText):
    """A `PlainText` that also follows the cursor up into recent lines.

    Holds back a screenful of lines, into which a relative move can go up. Any other jump makes them final.
    """

    def __init__(self, cols: int, rows: int) -> None:
        super().__init__(cols)
        self._rows = rows
        self._final: list[str] = []
        self._above = ""
        self._below: list[str] = []
        """The rows under the open line, the nearest last."""

    def feed(self, data: bytes) -> str:
        finished = super().feed(data)
        text = self._above + finished
        lines = text.rsplit("\n", self._rows) if text.endswith("\n") else [text]
        cut = len(text) if len(lines) == 1 else len(lines[0]) + 1 if len(lines) > self._rows else 0
        finished, self._final, self._above = "".join([*self._final, text[:cut]]), [], text[cut:]
        return finished

    def rest(self) -> str:
        if any(self._below):
            self._leave_line()
        return "".join([*self._final, self._above, self.open_line])

    def _print(self, text: str) -> None:
        while self._below and "\n" in text:
            line, _, text = text.partition("\n")
            self._write(line)
            self._end_line()
        super()._print(text)

    def _end_line(self) -> None:
        self._below = self._uncovered()
        super()._end_line()
        if self._below:
            self._open(self._below.pop())

    def _leave_line(self) -> None:
        below, self._below = "\n".join(reversed(self._uncovered())).rstrip("\n"), []
        if below:
            self._end_line()
            self._out.append(below + "\n")
        super()._leave_line()
        self._settle()

    def _settle(self) -> None:
        self._final += [self._above, *self._out]
        self._above, self._out = "", []

    def _apply_csi(self, parameters: str, final: str) -> None:
        if final == "J" and parameters in ("", "0"):
            self._below = []
        elif final in ("L", "M", "S", "T", "r") or (final == "u" and not parameters):
            # Rows have moved, or the cursor has, in a way that is not followed.
            if self._below:
                self._leave_line()
            self._settle()
        super()._apply_csi(parameters, final)

    def _change_row(self, start: int, rows: int, place: int) -> None:
        row = start // self.cols + rows
        if 0 <= row * self.cols < len(self._cells):
            return super()._change_row(start, rows, place)
        self._above, self._out = "".join([self._above, *self._out]), []
        reached, above, below = self._cut_into_rows(self._cells), self._above, self._uncovered()
        while row < 0 and above.endswith("\n") and len(reached) + len(below) < self._rows:
            above, newline, line = above[:-1].rpartition("\n")
            above += newline
            self._column = 0
            earlier = self._cut_into_rows(self._split(line))
            reached, row = earlier + reached, row + len(earlier)
        reached += reversed(below)
        if not 0 <= row < len(reached):
            self._leave_line()
        else:
            self._above = above + "".join([text + "\n" for text in reached[:row]])
            self._below = reached[:row:-1]
            self._open(reached[row])
        self._row = None
        return self._move(place)

    def _uncovered(self) -> list[str]:
        """The rows below, without those that the open line has taken by wrapping."""
        if self._below:
            self._spread()
        covered = (len(self._cells) - 1) // self.cols
        return self._below[:-covered] if covered > 0 else self._below

    def _cut_into_rows(self, cells: list[str]) -> list[str]:
        return ["".join(cells[at : at + self.cols]).rstrip(" ") for at in range(0, len(cells) or 1, self.cols)]

    def _open(self, row: str) -> None:
        self._column = 0
        self._cells, self._tail = self._split(row), ""
