"""Changing the sizes of cells. Every function here leaves the tree consistent and placed."""

from shimux_core.model.layout.cell import Axis, Cell, Trim


class Resizer:
    """Resizes one tree, whose shape must not change meanwhile."""

    def __init__(self, root: Cell, trim: Trim) -> None:
        self._root = root
        self._scrollbar = trim.scrollbar
        self._with_status = trim.status_cells(root)

    def slack(self, cell: Cell, axis: Axis) -> int:
        """By how much the cell can shrink."""
        if not cell.tiles:
            decoration = self._scrollbar if axis is Axis.HORIZONTAL else cell in self._with_status
            return max(0, cell.size(axis) - 1 - decoration)
        slacks = (self.slack(child, axis) for child in cell.tiles)
        return sum(slacks) if cell.axis is axis else min(slacks)

    def stretch(self, cell: Cell, axis: Axis, change: int, in_turns: bool = True) -> None:
        """Changes one cell and its content, but not its neighbours.

        The children of the outermost branch along the axis take turns, a cell at a time. Further in, the first child
        takes all it can, as if every turn began anew.
        """
        cell.set_size(axis, cell.size(axis) + change)
        if cell.axis is not axis:
            for child in cell.tiles:
                self.stretch(child, axis, change, in_turns)
            return
        limits = [change if change >= 0 else self.slack(child, axis) for child in cell.tiles]
        shares = (_deal if in_turns else _fill)(abs(change), limits)
        for child, share in zip(cell.tiles, shares, strict=True):
            self.stretch(child, axis, share if change >= 0 else -share, in_turns=False)

    def fit(self, cols: int, rows: int) -> None:
        """Brings the whole layout as near to this size as its panes allow."""
        for axis, size in ((Axis.HORIZONTAL, cols), (Axis.VERTICAL, rows)):
            self.stretch(self._root, axis, max(size - self._root.size(axis), -self.slack(self._root, axis)))
        self._root.place()

    def resize_pane(self, pane: int, axis: Axis, change: int) -> bool:
        """Moves the pane's right or bottom border, or the other one if it is the last. False if it has neither."""
        if (found := self._enclosing(pane, axis)) is None:
            return False
        parent, at = found
        self.move_border(parent, min(at, len(parent.tiles) - 2), change)
        return True

    def resize_pane_to(self, pane: int, axis: Axis, size: int) -> bool:
        if (found := self._enclosing(pane, axis)) is None:
            return False
        parent, at = found
        change = size - parent.tiles[at].size(axis)
        return self.resize_pane(pane, axis, -change if at == len(parent.tiles) - 1 else change)

    def move_border(self, parent: Cell, at: int, change: int, borrow: bool = True) -> None:
        """Moves the border after child `at`. With `borrow`, it grows backwards once the later ones are spent."""
        axis, cells = parent.axis, parent.tiles
        assert axis is not None
        if change > 0:
            taker, givers = cells[at], cells[at + 1 :] + (cells[:at][::-1] if borrow else [])
        else:
            taker, givers = cells[at + 1], cells[: at + 1][::-1]
        wanted = abs(change)
        for giver in givers:
            amount = min(wanted, self.slack(giver, axis))
            self.stretch(taker, axis, amount)
            self.stretch(giver, axis, -amount)
            wanted -= amount
        self._root.place()

    def spread(self, parent: Cell) -> bool:
        """Gives the children equal sizes, the first ones taking what is left over. False if nothing changed."""
        axis, cells = parent.axis, parent.tiles
        if axis is None or len(cells) < 2:
            return False
        extras = [axis is Axis.VERTICAL and self._has_status(cell) for cell in cells]
        each, left_over = divmod(parent.size(axis) - (len(cells) - 1) - sum(extras), len(cells))
        changes = [each + extras[at] + (at < left_over) - cell.size(axis) for at, cell in enumerate(cells)]
        if each < 1 or any(-change > self.slack(cell, axis) for cell, change in zip(cells, changes, strict=True)):
            return False
        for cell, change in zip(cells, changes, strict=True):
            self.stretch(cell, axis, change)
        self._root.place()
        return any(changes)

    def spread_around(self, pane: int) -> bool:
        """Spreads the innermost uneven branch that holds the pane."""
        return any(self.spread(parent) for parent in reversed(self._root.path_to(pane)))

    def scale(self, cell: Cell, cols: int, rows: int) -> None:
        """Resizes a cell keeping its proportions. The result may hold cells that are too small: check it."""
        cell.cols, cell.rows = cols, rows
        axis = cell.axis
        if axis is None or not (tiles := cell.tiles):
            return
        before = sum(child.size(axis) + 1 for child in tiles) - 1
        remaining = cell.size(axis)
        for later, child in zip(reversed(range(len(tiles))), tiles, strict=True):
            size = remaining
            if later:
                size = child.size(axis) * cell.size(axis) // before
                kept_back = max(2 * later, child.size(axis) - self.slack(child, axis))
                if kept_back <= remaining:
                    size = min(size, remaining - kept_back)
                size = max(size, 1)
            remaining -= size + 1
            self.scale(child, *((size, rows) if axis is Axis.HORIZONTAL else (cols, size)))

    def _has_status(self, cell: Cell) -> bool:
        return any(leaf in self._with_status for leaf in cell.leaves())

    def _enclosing(self, pane: int, axis: Axis) -> tuple[Cell, int] | None:
        """The innermost branch along `axis` that holds the pane, and which child does."""
        path = self._root.path_to(pane)
        for parent, child in zip(path[-2::-1], path[::-1], strict=False):
            if parent.axis is axis:
                return (parent, tiles.index(child)) if len(tiles := parent.tiles) > 1 else None
        return None


def _deal(amount: int, limits: list[int]) -> list[int]:
    """Deals `amount` out in rounds, one to each in turn, passing over those at their limit."""
    shares = [0] * len(limits)
    while amount and (takers := [at for at, limit in enumerate(limits) if shares[at] < limit]):
        rounds = max(1, min(amount // len(takers), *(limits[at] - shares[at] for at in takers)))
        for at in takers[:amount]:
            shares[at] += rounds
            amount -= rounds
    return shares


def _fill(amount: int, limits: list[int]) -> list[int]:
    """Gives each in order as much of `amount` as its limit allows."""
    shares = []
    for limit in limits:
        shares.append(min(amount, limit))
        amount -= shares[-1]
    return shares
