"""A tree with a cursor, whose folds and tags are kept when it is rebuilt."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class Node:
    """One item of a chooser's tree."""

    identity: Hashable
    subject: Any
    """What it stands for."""
    name: str
    describe: Callable[[], str]
    """The text after its name, with styles. Only asked for nodes that are in view."""
    children: list[Node] = field(default_factory=list)
    expanded: bool = True
    parent: Node | None = None

    def ancestry(self) -> Iterator[Node]:
        """Its parent, grandparent and so on."""
        node = self.parent
        while node:
            yield node
            node = node.parent


def walk(nodes: Iterable[Node], folded_too: bool = True) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.expanded or folded_too:
            yield from walk(node.children, folded_too)


class Tree:
    """A chooser's items, with the cursor, folds and tags."""

    def __init__(self) -> None:
        self.roots: list[Node] = []
        self.shown: list[Node] = []
        self.position = 0
        self.tags: set[Hashable] = set()

    @property
    def current(self) -> Node:
        return self.shown[self.position]

    def plant(self, roots: list[Node]) -> None:
        """Takes the place of the nodes that there were."""
        folds = {node.identity: node.expanded for node in walk(self.roots)}
        for node in walk(roots):
            node.expanded = folds.get(node.identity, node.expanded)
            for child in node.children:
                child.parent = node
        self.roots = roots
        self.tags &= {node.identity for node in walk(roots)}
        self._refold()

    def _refold(self) -> None:
        identity = self.current.identity if self.shown else None
        self.shown = list(walk(self.roots, folded_too=False))
        if not self.go_to(identity):
            self.move_to(self.position)

    def go_to(self, identity: Hashable) -> bool:
        """False if it is not on show."""
        position = next((at for at, node in enumerate(self.shown) if node.identity == identity), None)
        self.position = self.position if position is None else position
        return position is not None

    def reveal(self, identity: Hashable) -> None:
        for node in walk(self.roots):
            if node.identity == identity:
                self.fold(node.ancestry(), expanded=True)
                self.go_to(identity)

    def move_to(self, position: int) -> None:
        self.position = max(0, min(position, len(self.shown) - 1))

    def step(self, step: int) -> None:
        """Round the ends."""
        self.position = (self.position + step) % len(self.shown)

    def siblings(self, node: Node) -> list[Node]:
        return node.parent.children if node.parent else self.roots

    def is_flat(self, node: Node) -> bool:
        return not any(sibling.children for sibling in self.siblings(node))

    def fold(self, nodes: Iterable[Node], expanded: bool) -> None:
        for node in nodes:
            node.expanded = expanded
        self._refold()

    def collapse(self) -> None:
        """The current node, or else its parent."""
        node = self.current
        if target := node.parent if self.is_flat(node) or not node.expanded else node:
            self.go_to(target.identity)
            self.fold([target], expanded=False)
        else:
            self.move_to(self.position - 1)

    def expand(self) -> None:
        if self.is_flat(self.current) or self.current.expanded:
            self.move_to(self.position + 1)
        else:
            self.fold([self.current], expanded=True)

    def toggle_tag(self) -> None:
        """A node is never tagged together with one above or below it."""
        node = self.current
        self.tags -= {other.identity for other in (*node.ancestry(), *walk(node.children))}
        self.tags ^= {node.identity}

    def tagged(self) -> list[Node]:
        return [node for node in self.shown if node.identity in self.tags]

    def search(self, matches: Callable[[Node], bool], forward: bool) -> None:
        nodes = list(walk(self.roots))[:: 1 if forward else -1]
        at = nodes.index(self.current)
        if found := next(filter(matches, nodes[at + 1 :] + nodes[:at]), None):
            self.reveal(found.identity)
