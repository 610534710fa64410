"""Windows, and their places in sessions."""

from __future__ import annotations

from shimux.tmux_commands import filtering
from shimux.tmux_engine import sizes, spawn
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.names import default_window_name
from shimux.tmux_lang.numbers import parse_in_range
from shimux.tmux_lang.quoting import visible
from shimux_core.model import Link, Session, Target, TargetError, pane_layout, targets, window_links


def destination(call: CommandCall) -> targets.Slot:
    return targets.resolve_slot(call.world, call.get("t"), call.origin)


def index_for(call: CommandCall, slot: targets.Slot) -> int | None:
    """The index that `-t` named, or with `-a` or `-b` one that is freed beside it."""
    if call.has("a") or call.has("b"):
        return window_links.make_room(call.world, slot.link or slot.session.current, before=call.has("b"))
    return slot.index


def new_window(call: CommandCall) -> None:
    world, slot = call.world, destination(call)
    session = slot.session
    asked_name = call.get("n")
    name = None if asked_name is None else call.expand(asked_name, target=Target.of_session(session))
    if call.has("S") and slot.index is not None and (there := session.link_at(slot.index)) and not _makes_way(call):
        call.after_hook = None
        if not call.has("d"):
            window_links.select_window(world, there)
        return
    if call.has("E") and call.args not in ([], [""]):
        raise TmuxError("command cannot be given for empty pane")
    by_name = call.has("S") and name is not None and slot.index is None
    if by_name and (same := _named(session, name, call)):
        call.after_hook = None
        if not call.has("d"):
            window_links.select_window(world, same)
        return

    index = index_for(call, slot) if slot.link and not by_name else slot.index
    if index is not None and session.link_at(index) and not call.has("k"):
        raise TmuxError(f"create window failed: index {index} in use")
    make = spawn.empty_program if call.has("E") else spawn.new_program
    program = make(call, session, spawn.start_directory(call, session))
    cols, rows = sizes.size_for_window(call, session)
    title = default_window_name(program.command, program.shell) if name is None else name
    link = world.create_window(session, program, cols, rows, name=title, index=index, select=not call.has("d"))
    spawn.close_on_exit_if_a_persons(call, link.window.active)
    spawn.hide_cursor_if_empty(link.window.active)
    if name is not None:
        link.window.options.set("automatic-rename", False)
    created = Target.of_link(link)
    call.hook_target = created
    if session.current is link:
        call.set_current(created)
    if call.has("P"):
        call.print(call.expand(call.template("#{session_name}:#{window_index}.#{pane_index}"), target=created))


def _makes_way(call: CommandCall) -> bool:
    return any(map(call.has, "abk"))


def _named(session: Session, name: str | None, call: CommandCall) -> Link | None:
    links = [link for link in session.links if link.window.name == name]
    if len(links) > 1:
        raise TmuxError(f"multiple windows named {call.get('n')}")
    return links[0] if links else None


def kill_window(call: CommandCall) -> None:
    world, session, window = call.world, call.session, call.window
    filtering.check_filter(call)
    if not call.has("a"):
        world.kill_window(window)
    elif len(session.links) > 1:
        doomed = list(filtering.passing(call, map(Target.of_link, session.links)))
        others = dict.fromkeys(target.window for target in doomed if target.window is not window)
        # Killing a window takes all its links, so a second link to the target takes the target too.
        twice = sum(link.window is window for link in session.links) > 1 and any(t.window is window for t in doomed)
        with world.holding_events():
            for other in [*others, window] if twice else others:
                world.kill_window(other, renumber=False)
        for other_session in world.visible_sessions():
            window_links.renumber_if_asked(world, other_session)


def unlink_window(call: CommandCall) -> None:
    group = call.session.group
    if not call.has("k") and len(call.window.links) == (len(group.sessions) if group else 1):
        raise TmuxError("window only linked to one session")
    window_links.unlink(call.world, call.target.link)


def link_window(call: CommandCall) -> None:
    _link(call, move=False)


def move_window(call: CommandCall) -> None:
    world = call.world
    if call.has("r"):
        try:
            window_links.renumber(world, targets.resolve(world, call.get("t"), "session", call.origin).session)
        except TargetError:
            # tmux gives up the rest of the line without a word.
            call.failed = True
        return
    _link(call, move=True)


def _link(call: CommandCall, move: bool) -> None:
    world, source, slot = call.world, call.source.link, destination(call)
    with world.holding_events():
        link = window_links.link_window(world, source, slot.session, index_for(call, slot), call.has("k"))
        if not call.has("d"):
            window_links.select_window(world, link)
        if move:
            window_links.unlink(world, source)
    if not call.has("s"):
        window_links.renumber_if_asked(world, source.session, whole_group=False)


def swap_window(call: CommandCall) -> None:
    window_links.swap_windows(call.world, call.source.link, call.target.link, select=call.has("d"))


def rename_window(call: CommandCall) -> None:
    call.world.rename_window(call.window, visible(call.expand(call.args[0])))


def select_window(call: CommandCall) -> None:
    if call.has("n"):
        next_window(call)
    elif call.has("p"):
        previous_window(call)
    elif call.has("l"):
        last_window(call)
    elif call.target.link is call.session.current:
        # Aimed at the current window of another session, it does not make that session the default target.
        before, is_elsewhere = call.state.current, call.current and call.current.session is not call.session
        last_window(call) if call.has("T") else _go_to(call, call.target.link, "")
        if is_elsewhere:
            call.state.current = before
    else:
        _go_to(call, call.target.link, "")


def next_window(call: CommandCall) -> None:
    _go_to(call, window_links.adjacent(call.session, 1, call.has("a")), "next")


def previous_window(call: CommandCall) -> None:
    _go_to(call, window_links.adjacent(call.session, -1, call.has("a")), "previous")


def last_window(call: CommandCall) -> None:
    _go_to(call, next(iter(call.session.previous_links), None), "last")


def _go_to(call: CommandCall, link: Link | None, which: str) -> None:
    if link is None:
        raise TmuxError(f"no {which} window")
    window_links.select_window(call.world, link)
    call.set_current(Target.of_link(link))
    call.after_hook = "after-select-window"


def resize_window(call: CommandCall) -> None:
    window, step = call.window, sizes.adjustment(call)
    width, height = call.get("x"), call.get("y")
    cols = window.cols if width is None else parse_in_range(width, 1, pane_layout.MAX_SIZE, "width {}")
    rows = window.rows if height is None else parse_in_range(height, 1, pane_layout.MAX_SIZE, "height {}")
    if call.has("L"):
        cols -= step if step <= cols else 0
    elif call.has("R"):
        cols += step
    elif call.has("U"):
        rows -= step if step <= rows else 0
    elif call.has("D"):
        rows += step
    if call.has("A") or call.has("a"):
        cols, rows = sizes.size_for_window(call, call.session, window, "largest" if call.has("A") else "smallest")
    call.server.clients.resize_by_hand(window, cols, rows)
    window.options.set("window-size", "manual")


def respawn_window(call: CommandCall) -> None:
    world, window = call.world, call.window
    if not call.has("k") and any(pane.terminal.running for pane in window.panes):
        raise TmuxError(f"respawn window failed: window {call.session.name}:{call.target.link.index} still active")
    world.kill_other_panes(window.panes[0])
    spawn.respawn(call, window.active)
    window_links.select_window(world, call.target.link)
    window_links.synchronize(world, call.session)
