"""The order in which a killed session's windows are announced as closed, which hooks and control clients see.

tmux's order depends on how the windows came and went. It is that of taking the root, again and again, from a
red-black tree that had the same insertions and removals.
"""

from __future__ import annotations

from collections.abc import Iterable


class _Node:
    """Sides are False for the left and True for the right."""

    __slots__ = ("children", "index", "parent", "red")

    def __init__(self, index: int, parent: _Node | None) -> None:
        self.index, self.red = index, True
        self.parent = parent or self
        self.children: list[_Node | None] = [None, None]

    @property
    def side(self) -> bool:
        return self.parent.children[True] is self

    def adopt(self, side: bool, child: _Node | None) -> None:
        self.children[side] = child
        if child:
            child.parent = self

    def rise(self) -> None:
        """Takes its parent's place."""
        parent, side = self.parent, self.side
        parent.parent.adopt(parent.side, self)
        parent.adopt(side, self.children[not side])
        self.adopt(not side, parent)


def _red(node: _Node | None) -> _Node | None:
    return node if node and node.red else None


class ClosingOrder:
    """A set of window indexes."""

    def __init__(self, indexes: Iterable[int] = ()) -> None:
        self._top = _Node(-1, None)
        """The root is its right child."""
        self._top.red = False
        for index in indexes:
            self.add(index)

    def add(self, index: int) -> None:
        parent = self._top
        while child := parent.children[index > parent.index]:
            parent = child
        parent.adopt(index > parent.index, node := _Node(index, parent))
        while (parent := node.parent).red:
            grandparent = parent.parent
            grandparent.red = True
            if uncle := _red(grandparent.children[not parent.side]):
                parent.red = uncle.red = False
                node = grandparent
                continue
            if node.side != parent.side:
                node.rise()
                parent = node
            parent.rise()
            parent.red = False
            return
        node.red = parent is not self._top

    def remove(self, index: int) -> None:
        node = self._top
        while node.index != index and (child := node.children[index > node.index]):
            node = child
        if node.children[False] and (successor := node.children[True]):
            while child := successor.children[False]:
                successor = child
            node.index, node = successor.index, successor
        parent, side, heir = node.parent, node.side, node.children[False] or node.children[True]
        parent.adopt(side, heir)
        if heir:
            heir.red = False
        elif not node.red:
            self._refill(parent, side)

    def _refill(self, parent: _Node, side: bool) -> None:
        """That side has one black node too few."""
        while parent is not self._top and (sibling := parent.children[not side]):
            if sibling.red:
                sibling.rise()
                sibling.red, parent.red = False, True
            elif far := _red(sibling.children[not side]):
                sibling.rise()
                sibling.red, parent.red, far.red = parent.red, False, False
                return
            elif near := _red(sibling.children[side]):
                near.rise()
                near.red, sibling.red = False, True
            else:
                sibling.red = True
                if parent.red:
                    parent.red = False
                    return
                parent, side = parent.parent, parent.side

    @property
    def first(self) -> int:
        """The index to close next; -1 if there is none."""
        return (self._top.children[True] or self._top).index
