"""tmux 3.8's layout strings: JSON that also says which pane is active, and which were before it."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model.layout import text as old_text
from shimux_core.model.layout.cell import MAX_DEPTH, Axis, Cell
from shimux_core.model.layout.split import remove

_VERSION = 2
_AXES = {"h": Axis.HORIZONTAL, "v": Axis.VERTICAL}
_TYPE_NAMES = {int: "a number", str: "a string", bool: "a boolean", dict: "an object", list: "an array"}

_Object = dict[str, Any]


class SavedLayout(NamedTuple):
    """A layout with the ids of the active pane and of the previous ones, most recent first."""

    root: Cell
    active: int | None
    previous: list[int]


def dump(saved: SavedLayout, panes: Sequence[int]) -> str:
    def describe(cell: Cell) -> _Object:
        kind = cell.axis.value[0] if cell.axis else "p"
        fields: _Object = {"t": kind, "w": cell.cols, "h": cell.rows, "x": cell.x, "y": cell.y}
        if cell.pane is None:
            return fields | {"c": list(map(describe, cell.children))}
        if cell.pane == saved.active:
            fields["a"] = True
        elif cell.pane in saved.previous:
            fields["l"] = saved.previous.index(cell.pane)
        return fields | {"i": panes.index(cell.pane), "I": f"%{cell.pane}"}

    return json.dumps({"V": _VERSION, "L": describe(saved.root)}, separators=(",", ":"))


def parse(text: str, panes: Sequence[int]) -> SavedLayout:
    """The panes fill the cells in the order of the cells' indexes. Spare cells are dropped from the end."""
    try:
        top = json.loads(text)
    except (ValueError, RecursionError):
        raise _invalid("invalid layout") from None
    if _field(top, "V", int) != _VERSION:
        raise _invalid("version mismatch")
    leaves: dict[int, tuple[Cell, _Object]] = {}
    root = _read_cell(_field(top, "L", dict), leaves, 1)
    ordered = [leaves[index] for index in sorted(leaves)]
    if sum("a" in fields and _field(fields, "a", bool) for _, fields in ordered) > 1:
        raise _invalid("more than one active pane")
    if len(ordered) < len(panes):
        raise _invalid(f"have {len(panes)} panes but need {len(ordered)}")
    spares = range(len(panes) - len(ordered), 0)
    owners = {cell: pane for (cell, _), pane in zip(ordered, [*panes, *reversed(spares)], strict=True)}
    # The sizes are checked and mended as those of the older form are.
    root = old_text.parse(old_text.dump(root), [owners[cell] for cell in root.leaves()])
    for spare in spares:
        remove(root, spare)
    root.place()
    used = {pane: fields for pane, (_, fields) in zip(panes, ordered, strict=False)}
    ranks = {pane: _field(fields, "l", int) for pane, fields in used.items() if "l" in fields}
    active = next((pane for pane, fields in used.items() if fields.get("a")), None)
    return SavedLayout(root, active, sorted(ranks, key=ranks.__getitem__))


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
    elif "z" in fields:
        raise _invalid("floating panes in a layout are not supported")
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
