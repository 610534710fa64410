"""The order of a window's panes from front to back.

It decides which floating pane covers which. Tiled panes have places in it too, which they keep when they are rotated
into a floating cell, and which `pane_z` shows.
"""

from shimux_core.model.entities import Pane, Window


def stack_of(window: Window) -> list[Pane]:
    """Of the panes that `window.stack` lacks, the floating ones are in front and the others behind."""
    places = {pane_id: at for at, pane_id in enumerate(window.stack)}
    panes = sorted(window.panes, key=lambda pane: places.get(pane.id, -1 if pane.floating else len(places)))
    floats = (pane for cell in window.floats for pane in panes if pane.id == cell.pane)
    return [next(floats) if pane.floating else pane for pane in panes]


def set_stack(window: Window, panes: list[Pane]) -> None:
    window.stack = [pane.id for pane in panes]
    window.floats = [pane.cell for pane in panes if pane.floating]


def put_before(pane: Pane, other: Pane | None) -> None:
    """At the very back, if there is no other."""
    panes = [each for each in stack_of(pane.window) if each is not pane]
    panes.insert(panes.index(other) if other else len(panes), pane)
    set_stack(pane.window, panes)


def put_behind(pane: Pane, other: Pane) -> None:
    panes = [each for each in stack_of(pane.window) if each is not pane]
    panes.insert(panes.index(other) + 1, pane)
    set_stack(pane.window, panes)


def restack(pane: Pane, z: int) -> None:
    """Moves a floating pane to that distance from the front. A modal pane stays in front."""
    others = [each for each in stack_of(pane.window) if each is not pane]
    z = 0 if pane.modal else max(z, pane.window.modal_pane is not None)
    behind = [each for at, each in enumerate(others) if at >= z or not each.floating]
    put_before(pane, behind[0] if behind else None)


def step(pane: Pane, forward: bool, loop: bool) -> None:
    """Moves a floating pane past its neighbour, but never behind a tiled one. With `loop`, it goes round."""
    stack = stack_of(pane.window)
    at = stack.index(pane) + (-1 if forward else 1)
    neighbour = stack[at] if 0 <= at < len(stack) else None
    if pane.modal or (neighbour and neighbour.modal):
        return
    if neighbour and forward:
        put_before(pane, neighbour)
    elif neighbour and neighbour.floating:
        put_behind(pane, neighbour)
    elif loop:
        restack(pane, len(stack) if forward else 0)


def depth(pane: Pane) -> int:
    """How many floating panes on show are in front of it; one more if it is not among them."""
    shown, stack = pane.window.shown_floats, stack_of(pane.window)
    if pane is pane.window.zoomed_pane:
        return len(shown) + 1
    return sum(other in shown for other in stack[: stack.index(pane)]) + (pane not in shown)
