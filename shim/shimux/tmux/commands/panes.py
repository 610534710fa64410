"""Panes, and their places in windows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.tmux import pane_input, sizes, spawning
from shimux.tmux.commands.windows import destination, index_for
from shimux.tmux.errors import TmuxError
from shimux.tmux.numbers import parse_in_range
from shimux.tmux.quoting import visible
from shimux_core.model import Axis, Pane, Placement, Target, geometry, linking, tiling

if TYPE_CHECKING:
    from shimux.tmux.call import Call
    from shimux.tmux.queue import Waiting

_PLACE_FORMAT = "#{session_name}:#{window_index}.#{pane_index}"
_HIDE_CURSOR = b"\x1b[?25l"
_DIRECTION_FLAGS = {"L": "left", "R": "right", "U": "up", "D": "down"}


def split_window(call: Call) -> Waiting | None:
    world, session, link = call.world, call.session, call.target.link
    placement = _placement(call)
    cwd = spawning.start_directory(call, session)
    empty = call.args == [""] or (call.has("I") and not call.args)
    program = (spawning.empty_program if empty else spawning.new_program)(call, session, cwd)
    pane = world.split_pane(session, call.pane, program, placement, select=not call.has("d"))
    spawning.close_on_exit_if_a_persons(call, pane)
    if call.has("Z"):
        tiling.zoom(world, link.window.active)
        pane.unplaced = not pane.visible
        tiling.place_panes(world, link.window)
    call.hook_target = Target(link, pane)
    if not call.has("d"):
        call.set_current(Target(link, pane))
    if call.has("P"):
        call.print(call.expand(call.template(_PLACE_FORMAT), target=Target(link, pane)))
    if empty:
        pane.terminal.inject(_HIDE_CURSOR)
    return pane_input.show_stdin(call, pane) if empty and call.has("I") else None


def _placement(call: Call) -> Placement:
    axis = Axis.HORIZONTAL if call.has("h") else Axis.VERTICAL
    area = call.window if call.has("f") else call.pane
    whole = area.cols if axis is Axis.HORIZONTAL else area.rows
    size = None
    if (length := call.get("l")) is not None:
        size = sizes.cells_or_percentage(call.expand(length), whole, "size")
    elif (percentage := call.get("p")) is not None:
        size = whole * parse_in_range(call.expand(percentage), 0, 100, "size {}") // 100
    return Placement(axis, size, call.has("b"), call.has("f"))


def join_pane(call: Call) -> None:
    world, pane, link = call.world, call.source.pane, call.target.link
    tiling.unzoom(world, link.window)
    tiling.unzoom(world, pane.window)
    if pane is call.pane:
        raise TmuxError("source and target panes must be different")
    with tiling.joining(world, pane, call.pane, _placement(call)):
        if not call.has("d"):
            tiling.select_pane(world, pane)
            linking.select_window(world, link)
            call.set_current(Target.of_link(link))


move_pane = join_pane


def break_pane(call: Call) -> None:
    world, (source, pane), slot = call.world, call.source, destination(call)
    index, name = index_for(call, slot), call.get("n")
    tiling.unzoom(world, pane.window)
    alone = len(pane.window.panes) == 1
    if alone:
        link = linking.link_window(world, source, slot.session, index)
        if name is not None:
            world.rename_window(link.window, visible(name))
    else:
        link = world.break_pane(
            pane, slot.session, index, visible(name) if name is not None else spawning.default_window_name(pane)
        )
    if not call.has("d"):
        linking.select_window(world, link)
        if not alone:
            call.set_current(Target(link, pane))
    if name is not None:
        link.window.options.set("automatic-rename", False)
    if alone:
        linking.unlink(world, source)
    if call.has("P"):
        call.print(call.expand(call.template(_PLACE_FORMAT), target=Target(link, pane)))


def kill_pane(call: Call) -> None:
    tiling.unzoom(call.world, call.window)
    for pane in [pane for pane in call.window.panes if (pane is call.pane) != call.has("a")]:
        call.world.kill_pane(pane)


def respawn_pane(call: Call) -> None:
    if call.pane.terminal.running and not call.has("k"):
        place = f"{call.session.name}:{call.target.link.index}.{call.pane.index}"
        raise TmuxError(f"respawn pane failed: pane {place} still active")
    spawning.respawn(call, call.pane)


def swap_pane(call: Call) -> None:
    world, source, target = call.world, call.source.pane, call.pane
    if call.has("D") or call.has("U"):
        panes = target.window.panes
        source = panes[(panes.index(target) + (1 if call.has("D") else -1)) % len(panes)]
    with tiling.unzoomed(world, target.window, call.has("Z")), tiling.unzoomed(world, source.window, call.has("Z")):
        if source is not target:
            tiling.swap_panes(world, source, target, follow=not call.has("d"))


def rotate_window(call: Call) -> None:
    with tiling.unzoomed(call.world, call.window, call.has("Z")):
        tiling.rotate(call.world, call.window, down=call.has("D"))
    call.set_current(Target.of_link(call.target.link))


def last_pane(call: Call) -> None:
    window = call.window
    others = [pane for pane in window.panes if pane is not window.active]
    pane = next(iter(window.previous_panes), others[0] if len(others) == 1 else None)
    if pane is None:
        raise TmuxError("no last pane")
    if not _switch_input(call, pane):
        _activate(call, pane)


def select_pane(call: Call) -> None:
    world, pane = call.world, call.pane
    call.after_hook = None
    if call.has("l"):
        last_pane(call)
        return
    if call.has("m") or call.has("M"):
        if call.has("M") or world.marked == call.target:
            world.mark(None)
        elif pane.visible or not call.has("m"):
            world.mark(call.target)
        return
    if (style := call.get("P")) is not None:
        pane.options.set("window-style", style)
        pane.options.set("window-active-style", style)
    if call.has("g"):
        call.print(pane.options.text("window-style"))
        return
    if direction := next((direction for flag, direction in _DIRECTION_FLAGS.items() if call.has(flag)), None):
        with tiling.unzoomed(world, pane.window, keep=True):
            found = geometry.neighbour(pane, direction)
        if found is None:
            return
        pane = found
    if _switch_input(call, pane):
        return
    if (title := call.get("T")) is not None:
        if (title := call.expand(title)).isprintable():
            world.set_title(pane, title)
    elif pane is not pane.window.active or _has_own_active_pane(call):
        _activate(call, pane)
        call.after_hook = "after-select-pane"


def _switch_input(call: Call, pane: Pane) -> bool:
    asked = call.has("e") or call.has("d")
    if asked:
        pane.input_off = not call.has("e")
    return asked


def _activate(call: Call, pane: Pane) -> None:
    with tiling.unzoomed(call.world, pane.window, call.has("Z")):
        if call.client and _has_own_active_pane(call):
            call.client.choose_pane(pane)
        else:
            tiling.select_pane(call.world, pane)
    call.set_current(Target(call.target.link, pane))


def _has_own_active_pane(call: Call) -> bool:
    return call.client is not None and "active-pane" in call.client.flags
