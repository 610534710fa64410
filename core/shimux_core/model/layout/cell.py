"""The layout tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field
from enum import Enum

from shimux_core.base.records import NamedTuple, dataclass

# Far beyond what splitting gives in any real window, and well within Python's recursion limit.
MAX_DEPTH = 50


class Axis(Enum):
    """The direction in which a cell lays out its children."""

    HORIZONTAL = "horizontal"
    """Left to right."""
    VERTICAL = "vertical"
    """Top to bottom."""

    @property
    def across(self) -> Axis:
        return Axis.VERTICAL if self is Axis.HORIZONTAL else Axis.HORIZONTAL


@dataclass(eq=False)
class Cell:
    """A leaf holds a pane. A branch lays its children along `axis`, with a one-cell border between neighbours."""

    cols: int
    rows: int
    x: int = 0
    y: int = 0
    pane: int | None = None
    axis: Axis | None = None
    children: list[Cell] = field(default_factory=list)

    def size(self, axis: Axis) -> int:
        return self.cols if axis is Axis.HORIZONTAL else self.rows

    def set_size(self, axis: Axis, size: int) -> None:
        if axis is Axis.HORIZONTAL:
            self.cols = size
        else:
            self.rows = size

    def leaves(self) -> Iterator[Cell]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()

    def path_to(self, pane: int) -> list[Cell]:
        """The cells from this one down to the pane's leaf; empty if it is not here."""
        if self.pane == pane:
            return [self]
        for child in self.children:
            if path := child.path_to(pane):
                return [self, *path]
        return []

    def edge_leaves(self, last: bool) -> Iterator[Cell]:
        """The leaves along the top edge, or along the bottom edge if `last`."""
        if not self.children:
            yield self
        elif self.axis is Axis.VERTICAL:
            yield from self.children[-1 if last else 0].edge_leaves(last)
        else:
            for child in self.children:
                yield from child.edge_leaves(last)

    def place(self, x: int = 0, y: int = 0) -> None:
        """Derives every position from the sizes."""
        self.x, self.y = x, y
        for child in self.children:
            child.place(x, y)
            if self.axis is Axis.HORIZONTAL:
                x += child.cols + 1
            else:
                y += child.rows + 1

    def consistent(self) -> bool:
        """Whether children fill their parents exactly, all the way down, and no cell is empty."""
        axis = self.axis
        if axis is None:
            return self.cols > 0 and self.rows > 0
        return sum(child.size(axis) + 1 for child in self.children) - 1 == self.size(axis) and all(
            child.size(axis.across) == self.size(axis.across) and child.consistent() for child in self.children
        )

    def depth(self) -> int:
        return 1 + max((child.depth() for child in self.children), default=0)

    def become(self, other: Cell) -> None:
        """Takes over the other's content, so that references to this cell (the root's, above all) stay good."""
        self.cols, self.rows, self.pane = other.cols, other.rows, other.pane
        self.axis, self.children = other.axis, other.children

    def copy(self) -> Cell:
        children = [child.copy() for child in self.children]
        return Cell(self.cols, self.rows, self.x, self.y, self.pane, self.axis, children)


class Trim(NamedTuple):
    """What a window's decorations take from its cells."""

    status: str = "off"
    """`pane-border-status`: cells along the "top" or "bottom" edge give a row to it."""
    scrollbar: int = 0
    """Columns that every cell keeps for a scrollbar."""

    def status_cells(self, root: Cell) -> set[Cell]:
        return set() if self.status == "off" else set(root.edge_leaves(last=self.status == "bottom"))
