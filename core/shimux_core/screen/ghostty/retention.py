"""How much history the library keeps.

It drops history a page at a time, so it is given spare pages beyond the limit, and readers clip. It can be limited by
rows or by bytes. Only rows are safe to choose in advance, since a page grows with its styles and hyperlinks. But at
the row limit it frees each old page and faults in a new one, which triples the cost of plain output, while at the byte
limit it recycles one page for each that it needs. So once the history is full, a byte limit is set just at the size
that it has then.
"""

from shimux_core.screen.ghostty.binding import GhosttyTerminal

_CELLS_IN_A_PAGE = 47_000
"""A little more than there are, counting one cell for each row's own record."""
_BYTES_IN_A_PAGE = 8 * _CELLS_IN_A_PAGE
"""A little less than the smallest page takes."""
_MAX_GROWTH = 32


class Retention:
    """Sets the library's scrollback limits so that it keeps at least the wanted rows of history."""

    def __init__(self, terminal: GhosttyTerminal) -> None:
        self._terminal = terminal
        self._page_rows = self._full = 0
        self._recycling = False

    def keep(self, rows: int, cols: int) -> None:
        """To be called again whenever the history shrinks or is rewrapped."""
        self._page_rows = _CELLS_IN_A_PAGE // (cols + 1) + 1
        # Finding the size costs one page, and recycling keeps up to one fewer than there are now.
        self._full, self._recycling = rows + 2 * self._page_rows, False
        self._terminal.limit_history_bytes(None)
        self._terminal.limit_history_rows(self._full + self._page_rows)

    def after_output(self) -> None:
        if self._recycling or (size := self._terminal.history_size()) < self._full:
            return
        self._recycling = True
        # The library does not tell its size in bytes, but lowering the limit by less than a page drops at most one.
        pages = (size + self._terminal.size()[1]) // self._page_rows + 2
        for steps in range(pages * _MAX_GROWTH, 0, -1):
            self._terminal.limit_history_bytes(steps * _BYTES_IN_A_PAGE)
            if self._terminal.history_size() < size:
                return
