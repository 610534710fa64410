"""Adding a pane to a layout and taking one out."""

from shimux_core.model.layout.cell import MAX_DEPTH, Axis, Cell, Trim
from shimux_core.model.layout.resize import Resizer


def split(
    root: Cell,
    pane: int,
    new_pane: int,
    axis: Axis,
    trim: Trim,
    *,
    size: int | None = None,
    before: bool = False,
    full: bool = False,
) -> Cell | None:
    """A new layout in which `new_pane` has part of the pane's cell, or with `full` of the whole; None if no room."""
    root = root.copy()
    path = [root] if full else root.path_to(pane)
    cell = path[-1]
    total = cell.size(axis)
    if axis is Axis.HORIZONTAL:
        needed = 2 + (trim.scrollbar or 1)
    else:
        needed = 3 + (trim.status != "off" and (full or cell in trim.status_cells(root)))
    if total < needed:
        return None

    if size is None:
        size = total // 2 if before else (total - 1) // 2
    elif before and size >= total:
        size = 1  # As in tmux, although a pane that goes after gets all there is.
    size = max(1, min(size, total - 2))
    kept, added = Cell(0, 0), Cell(cell.cols, cell.rows, pane=new_pane)
    kept.become(cell)
    kept.set_size(axis, total - 1 - size)
    added.set_size(axis, size)
    Resizer(kept, trim).scale(kept, kept.cols, kept.rows)
    if not kept.consistent():
        return None

    pieces = kept.children if kept.axis is axis else [kept]
    pieces = [added, *pieces] if before else [*pieces, added]
    if len(path) > 1 and path[-2].axis is axis:
        at = path[-2].children.index(cell)
        path[-2].children[at : at + 1] = pieces
    else:
        cell.pane, cell.axis, cell.children = None, axis, pieces
    root.place()
    return root if root.depth() <= MAX_DEPTH else None


def remove(root: Cell, pane: int) -> None:
    """Gives the pane's cell to the neighbour before it, or after it if it is first. The only pane's cell stays."""
    *ancestors, cell = root.path_to(pane)
    if not ancestors:
        return
    parent = ancestors[-1]
    assert parent.axis is not None
    at = parent.children.index(cell)
    del parent.children[at]
    Resizer(root, Trim()).stretch(parent.children[max(0, at - 1)], parent.axis, cell.size(parent.axis) + 1)
    if len(parent.children) == 1:
        parent.become(parent.children[0])
    root.place()
