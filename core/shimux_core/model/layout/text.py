"""Layout strings: a checksum, a comma, then cells as `COLSxROWS,X,Y` followed by `,PANE`, `{cells}` or `[cells]`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model.layout.cell import MAX_DEPTH, Axis, Cell
from shimux_core.model.layout.split import remove

_BRACKETS = {Axis.HORIZONTAL: ("{", "}"), Axis.VERTICAL: ("[", "]")}
_CELL = r"([0-9]{1,9})x([0-9]{1,9}),[0-9]+,[0-9]+(?:,[0-9]+(?![0-9x]))?"


@lru_cache(maxsize=16)
def checksum(body: str) -> int:
    """BSD's 16-bit sum: rotate right, then add. A listing asks for a window's with each of its panes."""
    total = 0
    for byte in body.encode(errors="surrogateescape"):
        total = ((total >> 1) + ((total & 1) << 15) + byte) & 0xFFFF
    return total


def dump(root: Cell) -> str:
    """It has no floating panes."""
    body = _dump_cell(root)
    return f"{checksum(body):04x},{body}"


def _dump_cell(cell: Cell) -> str:
    head = f"{cell.cols}x{cell.rows},{cell.x},{cell.y}"
    if cell.axis is None or not (tiles := cell.tiles):
        return head if cell.pane is None or cell.floating else f"{head},{cell.pane}"
    if len(tiles) == 1:
        return _dump_cell(tiles[0])
    opening, closing = _BRACKETS[cell.axis]
    return head + opening + ",".join(map(_dump_cell, tiles)) + closing


def parse(text: str, panes: Sequence[int]) -> Cell:
    """The layout for these panes, which fill its cells in order. Spare cells are dropped from the end."""
    head, _, body = text.partition(",")
    if head.lower() != f"{checksum(body):04x}":
        raise _invalid()
    root, end = _parse_cell(body, 0, 1)
    if end != len(body):
        raise _invalid()
    if not panes:
        return Cell(root.cols, root.rows)
    count = sum(1 for _ in root.leaves())
    if count < len(panes):
        raise ShimuxError(ErrorCode.LAYOUT, f"have {len(panes)} panes but need {count}")
    # Old releases of tmux wrote a wrong size for the outermost cell.
    root.fit_to_tiles()
    if not root.consistent():
        raise ShimuxError(ErrorCode.LAYOUT, "size mismatch after applying layout")

    for number, leaf in enumerate(root.leaves()):
        leaf.pane = number
    for number in reversed(range(len(panes), count)):
        remove(root, number)
    for pane, leaf in zip(panes, root.leaves(), strict=True):
        leaf.pane = pane
    root.place()
    return root


def _parse_cell(body: str, at: int, depth: int) -> tuple[Cell, int]:
    match = re.compile(_CELL).match(body, at)
    if match is None or depth > MAX_DEPTH:
        raise _invalid()
    cell, at = Cell(int(match[1]), int(match[2])), match.end()
    for axis, (opening, closing) in _BRACKETS.items():
        if body.startswith(opening, at):
            cell.axis = axis
            while not cell.children or body.startswith(",", at):
                child, at = _parse_cell(body, at + 1, depth + 1)
                cell.children.append(child)
            if not body.startswith(closing, at):
                raise _invalid()
            return cell if len(cell.children) > 1 else cell.children[0], at + 1
    return cell, at


def _invalid() -> ShimuxError:
    return ShimuxError(ErrorCode.LAYOUT, "invalid layout")
