"""tmux 3.8's layout strings: JSON that also says which pane is active, and which were before it."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model.layout.cell import MAX_DEPTH, Axis, Cell
from shimux_core.model.layout.split import remove

_VERSION = 2
_MAX_OFFSET = 10_000
_AXES = {"h": Axis.HORIZONTAL, "v": Axis.VERTICAL}
_TYPE_NAMES = {int: "a number", str: "a string", bool: "a boolean", dict: "an object", list: "an array"}

_Object = dict[str, Any]


class SavedLayout(NamedTuple):
    """A layout with the ids of the active pane and of the previous ones, most recent first."""

    root: Cell
    active: int | None
    previous: list[int]
    floats: Sequence[Cell] = ()
    """From the front."""


def dump(saved: SavedLayout, panes: Sequence[int]) -> str:
    places = {cell.pane: cell for cell in saved.floats}

    def describe(cell: Cell) -> _Object:
        cell = places[cell.pane] if cell.floating else cell
        kind = cell.axis.value[0] if cell.axis else "p"
        fields: _Object = {"t": kind, "w": cell.cols, "h": cell.rows, "x": cell.x, "y": cell.y}
        if cell.pane is None:
            return fields | {"c": list(map(describe, cell.children))}
        if cell.pane == saved.active:
            fields["a"] = True
        elif cell.pane in saved.previous:
            fields["l"] = saved.previous.index(cell.pane)
        depth = {"z": saved.floats.index(cell)} if cell in saved.floats else {}
        return fields | {"i": panes.index(cell.pane), **depth, "I": f"%{cell.pane}"}

    return json.dumps({"V": _VERSION, "L": describe(saved.root)}, separators=(",", ":"))


def parse(text: str, panes: Sequence[int], size: tuple[int, int]) -> SavedLayout:
    """The panes fill the cells in the order of the cells' indexes. Spare cells are dropped from the end of the text.

    `size` is for a layout in which all panes float.
    """
    try:
        top = json.loads(text)
    except (ValueError, RecursionError):
        raise _invalid("invalid layout") from None
    if _field(top, "V", int) != _VERSION:
        raise _invalid("version mismatch")
    leaves: dict[int, tuple[Cell, _Object]] = {}
    root = _read_cell(_field(top, "L", dict), leaves, 1)
    if sum("a" in fields and _field(fields, "a", bool) for _, fields in leaves.values()) > 1:
        raise _invalid("more than one active pane")
    if len(leaves) < len(panes):
        raise _invalid(f"have {len(panes)} panes but need {len(leaves)}")
    for index, (cell, fields) in leaves.items():
        cell.pane, cell.floating = index, "z" in fields
    _mend(root, size)
    for spare in reversed(list(leaves)[len(panes) :]):
        remove(root, spare)
        del leaves[spare]
    owners = dict(zip(sorted(leaves), panes, strict=True))
    for cell in root.leaves(floating=True):
        cell.pane = owners[cell.pane or 0]
    root.place()
    used = {pane: leaves[index][1] for index, pane in owners.items()}
    depths = {pane: _field(fields, "z", int) for pane, fields in used.items() if "z" in fields}
    floats = [_float_place(pane, used[pane]) for pane in sorted(depths, key=depths.__getitem__)]
    ranks = {pane: _field(fields, "l", int) for pane, fields in used.items() if "l" in fields}
    active = next((pane for pane, fields in used.items() if fields.get("a")), None)
    return SavedLayout(root, active, sorted(ranks, key=ranks.__getitem__), floats)


def _float_place(pane: int, fields: _Object) -> Cell:
    return Cell(fields["w"], fields["h"], _offset(fields, "x"), _offset(fields, "y"), pane)


def _offset(fields: _Object, key: str) -> int:
    if abs(value := _field(fields, key, int)) > _MAX_OFFSET:
        raise _invalid(f"invalid {key}-offset {value}")
    return int(value)


def _mend(root: Cell, size: tuple[int, int]) -> None:
    """As in the older form, the outermost cell's size comes from what is in it."""
    if not root.tiled:
        root.cols, root.rows = size
    root.fit_to_tiles()
    if not root.consistent():
        raise _invalid("size mismatch after applying layout")


def _read_cell(fields: _Object, leaves: dict[int, tuple[Cell, _Object]], depth: int) -> Cell:
    if depth > MAX_DEPTH or not isinstance(fields, dict):
        raise _invalid("invalid layout")
    kind = _field(fields, "t", str)
    if kind != "p" and kind not in _AXES:
        raise _invalid(f'unknown cell type "{kind}"')
    cell = Cell(_field(fields, "w", int), _field(fields, "h", int), pane=0 if kind == "p" else None)
    for what, size in (("width", cell.cols), ("height", cell.rows)):
        if size < 1:
            raise _invalid(f"invalid {what} {size}")
    if kind != "p":
        cell.axis = _AXES[kind]
        cell.children = [_read_cell(child, leaves, depth + 1) for child in _field(fields, "c", list)]
        if len(cell.children) < 2:
            raise _invalid("nodes must have more than one child")
    elif leaves.setdefault(_field(fields, "i", int), (cell, fields))[0] is not cell:
        raise _invalid("duplicate pane index")
    return cell


def _field(fields: _Object, key: str, kind: type) -> Any:
    if key not in fields:
        raise _invalid(f'key "{key}" not found')
    if type(fields[key]) is not kind:
        raise _invalid(f'key "{key}" expected {_TYPE_NAMES[kind]}')
    return fields[key]


def _invalid(message: str) -> ShimuxError:
    return ShimuxError(ErrorCode.LAYOUT, message)
