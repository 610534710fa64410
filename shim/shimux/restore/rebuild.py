"""Making a saved session's windows and layouts again, with panes that have no program yet."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from shimux.restore.records import SavedPane, SavedSession, SavedWindow
from shimux.state.policy import RUN_MARK
from shimux_core.model import Pane, Placement, Program, Session, Window, floating, pane_layout, window_links
from shimux_core.model.layout.cell import Cell
from shimux_core.terminal import Launch

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState

_BLANK = Program(lambda *_: Launch([], "/", {}))
_ROWS_FOR_A_PANE = 2


def rebuild(server: ServerState, saved: SavedSession, record: str) -> tuple[Session, list[tuple[Pane, SavedPane]]]:
    """The session and its new panes. A window that came back with another session is shared with that one again.

    If it raises, nothing is left.
    """
    world, known = server.world, server.store.table("restored-windows", int)
    keys = {one.id: f"{os.path.basename(record)}:{one.id}" for one in saved.windows}

    def existing(window: SavedWindow) -> Window | None:
        return world.windows.get(known.get(keys[window.id], -1))

    first, panes = saved.windows[0], []
    shared = existing(first)
    peers = [one for one in shared.sessions if one.group and one.group.name == saved.group] if shared else []
    if peers:
        session = world.create_grouped_session(saved.name, peers[0], cwd=saved.directory, uid=saved.id)
    else:
        group = None if saved.group in world.groups else saved.group
        session = world.create_session(
            saved.name, _BLANK, *_roomy(first), cwd=saved.directory, native=saved.native, group=group, uid=saved.id
        )
    try:
        if not peers:
            session.current.index = first.index
        for window in [] if peers else saved.windows:
            if (shared := existing(window)) and window is first:
                window_links.attach_over(world, session.current, shared)
            elif shared:
                window_links.attach(world, session, shared, window.index)
            else:
                link = session.current
                if window is not first:
                    link = world.create_window(session, _BLANK, *_roomy(window), index=window.index, select=False)
                panes += _arrange(server, session, link.window, window)
                known[keys[window.id]] = link.window.id
        window_links.select_window(world, session.link_at(saved.current) or session.current)
        if saved.made_by_run:
            session.options.set(RUN_MARK, "1")
        world.settle()
    except BaseException:
        world.kill_session(session)
        raise
    return session, panes


def _roomy(saved: SavedWindow) -> tuple[int, int]:
    """A size at which every pane fits below the first, until the layout is applied."""
    return saved.cols, saved.rows + (_ROWS_FOR_A_PANE + 2) * (len(saved.panes) - 1)


def _arrange(server: ServerState, session: Session, window: Window, saved: SavedWindow) -> list[tuple[Pane, SavedPane]]:
    world = server.world
    for _ in saved.panes[1:]:
        world.split_pane(session, window.panes[0], _BLANK, Placement(size=_ROWS_FOR_A_PANE), select=False)
    floats = [(pane, one.floating) for pane, one in zip(window.panes, saved.panes, strict=True) if one.floating]
    for pane, place in floats:
        floating.lift(world, pane, Cell(place[0], place[1], place[2], place[3]))
    pane_layout.apply_layout_string(world, window, saved.layout)
    pane_layout.resize_window(world, window, saved.cols, saved.rows, asked=True)
    if saved.name is not None:
        world.rename_window(window, saved.name)
    pairs = list(zip(window.panes, saved.panes, strict=True))
    for pane, one in pairs:
        pane.label = one.label
        if one.remain_on_exit and one.remain_on_exit != pane.options.text("remain-on-exit"):
            pane.options.set("remain-on-exit", one.remain_on_exit)
        if one.id == saved.active:
            pane_layout.select_pane(world, pane)
    if saved.zoomed and len(pairs) > 1:
        pane_layout.zoom(world, window.active)
    return pairs
