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
    """A leaf holds a pane. A branch lays its tiles along `axis`, with a one-cell border between neighbours."""

    cols: int
    rows: int
    x: int = 0
    y: int = 0
    pane: int | None = None
    axis: Axis | None = None
    children: list[Cell] = field(default_factory=list)
    floating: bool = False
    """A leaf that takes no room, and only keeps a floating pane's turn among the others."""

    @property
    def tiled(self) -> bool:
        """Whether it takes room. The root has the window's size even if it does not."""
        return any(child.tiled for child in self.children) if self.children else not self.floating

    @property
    def tiles(self) -> list[Cell]:
        return [child for child in self.children if child.tiled]

    def size(self, axis: Axis) -> int:
        return self.cols if axis is Axis.HORIZONTAL else self.rows

    def start(self, axis: Axis) -> int:
        return self.x if axis is Axis.HORIZONTAL else self.y

    def set_size(self, axis: Axis, size: int) -> None:
        if axis is Axis.HORIZONTAL:
            self.cols = size
        else:
            self.rows = size

    def leaves(self, floating: bool = False) -> Iterator[Cell]:
        """With `floating`, those of floating panes too."""
        if not self.children and (floating or not self.floating):
            yield self
        for child in self.children:
            yield from child.leaves(floating)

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
        if not (tiles := self.tiles):
            yield self
        elif self.axis is Axis.VERTICAL:
            yield from tiles[-1 if last else 0].edge_leaves(last)
        else:
            for child in tiles:
                yield from child.edge_leaves(last)

    def place(self, x: int = 0, y: int = 0) -> None:
        """Derives every position from the sizes."""
        self.x, self.y = x, y
        for child in self.tiles:
            child.place(x, y)
            if self.axis is Axis.HORIZONTAL:
                x += child.cols + 1
            else:
                y += child.rows + 1

    def fit_to_tiles(self) -> None:
        if self.axis and (tiles := self.tiles):
            self.set_size(self.axis, sum(child.size(self.axis) + 1 for child in tiles) - 1)
            self.set_size(self.axis.across, tiles[-1].size(self.axis.across))

    def consistent(self) -> bool:
        """Whether children fill their parents exactly, all the way down, and no cell is empty."""
        axis, tiles = self.axis, self.tiles
        if axis is None or not tiles:
            return self.cols > 0 and self.rows > 0
        return sum(child.size(axis) + 1 for child in tiles) - 1 == self.size(axis) and all(
            child.size(axis.across) == self.size(axis.across) and child.consistent() for child in tiles
        )

    def depth(self) -> int:
        return 1 + max((child.depth() for child in self.children), default=0)

    def become(self, other: Cell) -> None:
        """Takes over the other's content, so that references to this cell (the root's, above all) stay good."""
        self.cols, self.rows, self.pane = other.cols, other.rows, other.pane
        self.axis, self.children, self.floating = other.axis, other.children, other.floating

    def copy(self) -> Cell:
        children = [child.copy() for child in self.children]
        return Cell(self.cols, self.rows, self.x, self.y, self.pane, self.axis, children, self.floating)


class Trim(NamedTuple):
    """What a window's decorations take from its cells."""

    status: str = "off"
    """`pane-border-status`: cells along the "top" or "bottom" edge give a row to it."""
    scrollbar: int = 0
    """Columns that every cell keeps for a scrollbar."""

    def status_cells(self, root: Cell) -> set[Cell]:
        return set() if self.status == "off" else set(root.edge_leaves(last=self.status == "bottom"))
