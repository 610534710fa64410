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
    *ancestors, cell = path = root.path_to(pane)
    if not ancestors:
        return
    if cell.tiled:
        _give_room(path, forwards=False)
    parent = ancestors[-1]
    parent.children.remove(cell)
    if len(parent.children) == 1:
        parent.children[0].cols, parent.children[0].rows = parent.cols, parent.rows
        parent.become(parent.children[0])
    root.place()


def add_float(root: Cell, beside: int, pane: int) -> None:
    """Gives a new floating pane its turn after another pane's."""
    if not root.children:
        root.become(Cell(root.cols, root.rows, axis=Axis.VERTICAL, children=[root.copy()]))
    *_, parent, cell = root.path_to(beside)
    parent.children.insert(parent.children.index(cell) + 1, float_cell(pane))


def float_cell(pane: int) -> Cell:
    return Cell(0, 0, pane=pane, floating=True)


def lift(root: Cell, pane: int) -> None:
    """Makes a pane float. Its room goes to the neighbour after it, or before it if it is last."""
    path = root.path_to(pane)
    _give_room(path, forwards=True)
    path[-1].floating = True
    root.place()


def tile(root: Cell, pane: int, trim: Trim) -> Cell | None:
    """A new layout in which a floating pane has half the room of the neighbour that `lift` gave its own to."""
    root = root.copy()
    path = root.path_to(pane)
    cols, rows = root.cols, root.rows
    if found := _neighbour(path, forwards=True):
        giver, axis = found
        resizer, total = Resizer(root, trim), giver.size(axis)
        if total < 3 or resizer.slack(giver, axis) <= total // 2:
            return None
        cols, rows = (total // 2, giver.rows) if axis is Axis.HORIZONTAL else (giver.cols, total // 2)
        resizer.stretch(giver, axis, -1 - total // 2)
    for cell in [cell for cell in path if not cell.tiled]:
        cell.cols, cell.rows, cell.floating = cols, rows, False
    root.place()
    return root


def _give_room(path: list[Cell], forwards: bool) -> None:
    if found := _neighbour(path, forwards):
        taker, axis = found
        Resizer(path[0], Trim()).stretch(taker, axis, path[-1].size(axis) + 1)


def _neighbour(path: list[Cell], forwards: bool) -> tuple[Cell, Axis] | None:
    """The nearest cell that takes room, in the innermost branch that has another, and that branch's axis."""
    for parent, cell in zip(path[-2::-1], path[::-1], strict=False):
        at = parent.children.index(cell)
        later, earlier = parent.children[at + 1 :], parent.children[:at][::-1]
        for other in later + earlier if forwards else earlier + later:
            if other.tiled and parent.axis:
                return other, parent.axis
    return None
