"""Panes, and their places in windows."""

from __future__ import annotations

from contextlib import nullcontext

from shimux.tmux_commands import filtering, floating, new_panes
from shimux.tmux_commands.windows import destination, index_for
from shimux.tmux_engine import sizes, spawn
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.names import default_window_name
from shimux.tmux_lang.numbers import parse_in_range
from shimux.tmux_lang.quoting import visible
from shimux_core.model import Axis, Pane, Placement, Program, Target, geometry, pane_layout, window_links
from shimux_core.model import floating as floats
from shimux_core.model.entities import Modal

_PLACE_FORMAT = "#{session_name}:#{window_index}.#{pane_index}"
_DIRECTION_FLAGS = {"L": "left", "R": "right", "U": "up", "D": "down"}


def split_window(call: CommandCall) -> Waiting | None:
    placement = _placement(call)
    new_panes.check_flags(call)
    program, select, lines = _program(call), not call.has("d"), call.get("B") or ""
    return _finish(call, floats.split(call.world, call.session, call.pane, program, placement, select, lines))


def new_pane(call: CommandCall) -> Waiting | None:
    world, window = call.world, call.window
    if call.has("M") and not call.mouse:
        return None
    if call.has("L"):
        if call.has("O"):
            raise TmuxError("modal pane must be floating")
        if call.pane.floating:
            raise TmuxError("can't split a floating pane")
        return split_window(call)
    if call.has("O") and window.modal_pane:
        raise TmuxError("window already has a modal pane")
    new_panes.check_flags(call)
    modal = Modal(call.has("C"), call.has("D"), call.has("K")) if call.has("O") else None
    place = floating.place_for(call, window, floats.border_for(window, call.get("B") or ""))
    pane = world.float_pane(call.session, _program(call), place, call.has("A"), modal)
    floats.insert(world, pane, call.pane, place, Placement(before=call.has("b"), full=call.has("f")), not call.has("d"))
    waiting = _finish(call, pane)
    if call.has("M") and call.mouse:
        floating.draw_out(call, call.mouse, pane)
    return waiting


def _program(call: CommandCall) -> Program:
    cwd = spawn.start_directory(call, call.session)
    empty = call.has("E") or call.args == [""] or (call.has("I") and not call.args)
    return (spawn.empty_program if empty else spawn.new_program)(call, call.session, cwd)


def _finish(call: CommandCall, pane: Pane) -> Waiting | None:
    world, link = call.world, call.target.link
    spawn.close_on_exit_if_a_persons(call, pane)
    new_panes.apply_flags(call, pane)
    if call.has("Z"):
        pane_layout.zoom(world, link.window.active)
        pane.unplaced = not (pane.visible or pane.floating)
        pane_layout.place_panes(world, link.window)
    call.after_hook, call.hook_target = "after-split-window", Target(link, pane)
    if not call.has("d"):
        call.set_current(Target(link, pane))
    if call.has("P"):
        call.print(call.expand(call.template(_PLACE_FORMAT), target=Target(link, pane)))
    spawn.hide_cursor_if_empty(pane)
    return new_panes.follow(call, pane)


def _placement(call: CommandCall) -> Placement:
    axis = Axis.HORIZONTAL if call.has("h") else Axis.VERTICAL
    area = call.window if call.has("f") else call.pane
    whole = area.cols if axis is Axis.HORIZONTAL else area.rows
    size = None
    if (length := call.get("l")) is not None:
        size = sizes.cells_or_percentage(call.expand(length), whole, "size")
    elif (percentage := call.get("p")) is not None:
        size = whole * parse_in_range(call.expand(percentage), 0, 100, "size {}") // 100
    return Placement(axis, size, call.has("b"), call.has("f"))


def join_pane(call: CommandCall) -> None:
    world, pane, link = call.world, call.source.pane, call.target.link
    pane_layout.unzoom(world, link.window)
    pane_layout.unzoom(world, pane.window)
    if pane is call.pane and pane.floating and not pane.modal:
        floats.tile(world, pane)
        if not call.has("d"):
            pane_layout.select_pane(world, pane)
        return
    if pane is call.pane:
        raise TmuxError("source and target panes must be different")
    _refuse_modal(pane)
    with pane_layout.joining(world, pane, call.pane, _placement(call)):
        if not call.has("d"):
            pane_layout.select_pane(world, pane)
            window_links.select_window(world, link)
            call.set_current(Target.of_link(link))


def move_pane(call: CommandCall) -> None:
    (floating.move if any(map(call.has, "zDLMPRUXY")) else join_pane)(call)


def _refuse_modal(*panes: Pane) -> None:
    if any(pane.modal for pane in panes):
        raise TmuxError("pane is modal")


def break_pane(call: CommandCall) -> None:
    _refuse_modal(call.source.pane)
    if call.has("W"):
        floating.lift(call)
        return
    world, (source, pane), slot = call.world, call.source, destination(call)
    index, name = index_for(call, slot), call.get("n")
    pane_layout.unzoom(world, pane.window)
    alone = len(pane.window.panes) == 1
    if alone:
        link = window_links.link_window(world, source, slot.session, index)
    else:
        link = world.break_pane(
            pane,
            slot.session,
            index,
            visible(name) if name is not None else default_window_name(pane.command, pane.shell),
        )
    if not call.has("d"):
        window_links.select_window(world, link)
        if not alone:
            call.set_current(Target(link, pane))
    if name is not None:
        if alone:
            world.rename_window(link.window, visible(name))
        link.window.options.set("automatic-rename", False)
    if alone:
        window_links.unlink(world, source)
    if call.has("P"):
        call.print(call.expand(call.template(_PLACE_FORMAT), target=Target(link, pane)))


def kill_pane(call: CommandCall) -> None:
    filtering.check_filter(call)
    if call.has("a") or call.pane not in call.window.shown_floats:
        pane_layout.unzoom(call.world, call.window)
    chosen = [Target(call.target.link, pane) for pane in call.window.panes if (pane is call.pane) != call.has("a")]
    for target in filtering.passing(call, chosen):
        call.world.kill_pane(target.pane)


def respawn_pane(call: CommandCall) -> None:
    if call.pane.terminal.running and not call.has("k"):
        place = f"{call.session.name}:{call.target.link.index}.{call.pane.index}"
        raise TmuxError(f"respawn pane failed: pane {place} still active")
    spawn.respawn(call, call.pane)


def swap_pane(call: CommandCall) -> None:
    world, source, target = call.world, call.source.pane, call.pane
    if call.has("D") or call.has("U"):
        if target.floating:
            with pane_layout.unzoomed(world, target.window, call.has("Z")):
                raise TmuxError(f"cannot swap {'down' if call.has('D') else 'up'} on floating pane")
        panes = target.window.tiled
        source = panes[(panes.index(target) + (1 if call.has("D") else -1)) % len(panes)]
    _refuse_modal(source, target)
    with (
        pane_layout.unzoomed(world, target.window, call.has("Z")),
        pane_layout.unzoomed(world, source.window, call.has("Z")),
    ):
        if source is not target:
            pane_layout.swap_panes(world, source, target, follow=not call.has("d"))


def rotate_window(call: CommandCall) -> None:
    with pane_layout.unzoomed(call.world, call.window, call.has("Z")):
        pane_layout.rotate(call.world, call.window, down=call.has("D"))
    call.set_current(Target.of_link(call.target.link))


def last_pane(call: CommandCall) -> None:
    window = call.window
    others = [pane for pane in window.panes if pane is not window.active]
    pane = next(iter(window.previous_panes), others[0] if len(others) == 1 else None)
    if pane is None:
        raise TmuxError("no last pane")
    if not _switch_input(call, pane):
        _activate(call, pane)


def select_pane(call: CommandCall) -> None:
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
        with pane_layout.unzoomed(world, pane.window, keep=True):
            found = geometry.neighbour(pane, direction)
        if found is None:
            return
        pane = found
    if _switch_input(call, pane):
        return
    if (title := call.get("T")) is not None:
        if (title := call.expand(title)).isprintable():
            world.give_title(pane, title)
    elif pane is not pane.window.active or _has_own_active_pane(call):
        _activate(call, pane)
        call.after_hook = "after-select-pane"


def _switch_input(call: CommandCall, pane: Pane) -> bool:
    asked = call.has("e") or call.has("d")
    if asked:
        pane.input_off = not call.has("e")
    return asked


def _activate(call: CommandCall, pane: Pane) -> None:
    window = pane.window
    if window.modal_pane:
        return
    stays = window.shown_floats and pane.visible
    with nullcontext() if stays else pane_layout.unzoomed(call.world, window, call.has("Z")):
        if call.client and _has_own_active_pane(call):
            call.client.choose_pane(pane)
        else:
            pane_layout.select_pane(call.world, pane)
    call.set_current(Target(call.target.link, pane))


def _has_own_active_pane(call: CommandCall) -> bool:
    return call.client is not None and "active-pane" in call.client.flags
