"""The named layouts. One that cannot fit its panes comes out larger than asked."""

from collections.abc import Sequence

from shimux_core.base.records import NamedTuple
from shimux_core.model.layout.cell import Axis, Cell, Trim
from shimux_core.model.layout.resize import Resizer
from shimux_core.model.layout.split import float_cell

PRESETS = (
    "even-horizontal",
    "even-vertical",
    "main-horizontal",
    "main-horizontal-mirrored",
    "main-vertical",
    "main-vertical-mirrored",
    "tiled",
)


class Proportions(NamedTuple):
    """The options of the same names. Sizes are a number of cells or a percentage."""

    main_pane_width: str = "80"
    main_pane_height: str = "24"
    other_pane_width: str = "0"
    other_pane_height: str = "0"
    tiled_layout_max_columns: int = 0


def find_preset(word: str) -> str | None:
    """By name or unique prefix."""
    matches = [word] if word in PRESETS else [name for name in PRESETS if name.startswith(word)]
    return matches[0] if len(matches) == 1 else None


def arrange(name: str, panes: Sequence[int], cols: int, rows: int, proportions: Proportions, trim: Trim) -> Cell:
    """Lays out two or more panes."""
    if name == "tiled":
        root = _tiled(panes, cols, rows, proportions.tiled_layout_max_columns)
    else:
        axis = Axis.HORIZONTAL if "horizontal" in name else Axis.VERTICAL
        root = line = _line(panes if name.startswith("even") else panes[1:], axis, cols, rows)
        if name.startswith("main"):
            root = _with_main(panes[0], line, axis.across, proportions, mirrored=name.endswith("mirrored"))
        Resizer(root, trim).spread(line)
    root.place()
    return root


def add_floats(name: str, root: Cell, panes: Sequence[int]) -> None:
    """Gives their turns to those of a window's panes that `arrange` was not given."""
    tiled = {cell.pane for cell in root.leaves()}
    floats = [float_cell(pane) for pane in panes if pane not in tiled]
    line = next((cell for cell in root.children if cell.children), None) if name.startswith("main") else None
    (line or root).children += floats
    if line or name.startswith("even"):
        order: dict[int | None, int] = {pane: at for at, pane in enumerate(panes)}
        (line or root).children.sort(key=lambda cell: order[cell.pane])


def _line(panes: Sequence[int], axis: Axis, cols: int, rows: int) -> Cell:
    """Panes side by side along `axis`, the last having all the room to spare."""
    if len(panes) == 1:
        return Cell(cols, rows, pane=panes[0])
    line = Cell(cols, rows, axis=axis, children=[Cell(cols, rows, pane=pane) for pane in panes])
    _share(line, 1)
    return line


def _share(branch: Cell, each: int) -> None:
    """Gives every child that size along the branch, and the last one the rest."""
    assert branch.axis is not None
    taken = (each + 1) * (len(branch.children) - 1)
    branch.set_size(branch.axis, max(branch.size(branch.axis), taken + each))
    for child in branch.children:
        child.set_size(branch.axis, each)
    branch.children[-1].set_size(branch.axis, branch.size(branch.axis) - taken)


def _with_main(pane: int, others: Cell, axis: Axis, proportions: Proportions, mirrored: bool) -> Cell:
    room = others.size(axis) - 1
    if axis is Axis.HORIZONTAL:
        main, other = _cells(proportions.main_pane_width, room, 80), _cells(proportions.other_pane_width, room, 0)
    else:
        main, other = _cells(proportions.main_pane_height, room, 24), _cells(proportions.other_pane_height, room, 0)
    if other:
        main = max(main, room - other)
    main = max(1, min(main, room - 1))
    other = max(1, room - main)

    first = Cell(others.cols, others.rows, pane=pane)
    root = Cell(others.cols, others.rows, axis=axis, children=[others, first] if mirrored else [first, others])
    first.set_size(axis, main)
    for cell in (others, *others.children):
        cell.set_size(axis, other)
    root.set_size(axis, main + 1 + other)
    return root


def _cells(text: str, room: int, fallback: int) -> int:
    digits = text.removesuffix("%")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        return fallback
    size = int(digits) if digits == text else room * int(digits) // 100
    return size if size <= room else fallback


def _tiled(panes: Sequence[int], cols: int, rows: int, most_across: int) -> Cell:
    down = across = 1
    while down * across < len(panes):
        down += 1
        if down * across < len(panes) and (not most_across or across < most_across):
            across += 1
    width, height = max(1, (cols + 1) // across - 1), max(1, (rows + 1) // down - 1)
    cols = max(cols, (width + 1) * across - 1)
    lines = [_line(panes[at : at + across], Axis.HORIZONTAL, cols, height) for at in range(0, len(panes), across)]
    root = Cell(cols, rows, axis=Axis.VERTICAL, children=lines)
    _share(root, height)
    for line in lines:
        if line.children:
            _share(line, width)
        for cell in line.children:
            cell.rows = line.rows
    return root
