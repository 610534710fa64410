"""Windows in sessions: indexes, the current window, and keeping the sessions of a group alike."""

from __future__ import annotations

import time
from bisect import insort
from typing import TYPE_CHECKING, Any

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model.closing_order import ClosingOrder
from shimux_core.model.entities import Group, Link, Session, Window
from shimux_core.model.events import EventName

if TYPE_CHECKING:
    from shimux_core.model.world import World

MAX_INDEX = 2**31 - 1


def free_index(session: Session) -> int:
    """The first unused index from `base-index` up, wrapping round."""
    used = {link.index for link in session.links}
    index = session.options.number("base-index")
    while index in used:
        index = index + 1 if index < MAX_INDEX else 0
    return index


def make_room(world: World, link: Link, before: bool) -> int:
    """Frees the index of the link, or the one after it, by moving windows up. Returns that index.

    The rest of a group follows when a window is attached there.
    """
    session = link.session
    index = end = link.index + (not before)
    while session.link_at(end):
        end += 1
    if end > MAX_INDEX:
        raise ShimuxError(ErrorCode.INDEX, f"index in use: {min(index, MAX_INDEX)}")
    for other in reversed(session.links):
        if index <= other.index < end:
            session.closing_order.remove(other.index)
            other.index += 1
            session.closing_order.add(other.index)
    if end != index:
        world.emit(EventName.WINDOWS_REORDERED, session)
    return index


def _switch_details(old: Link | None, new: Link) -> dict[str, Any]:
    before = {"old_window": old.window, "old_window_index": old.index} if old else {}
    return {**before, "new_window": new.window, "new_window_index": new.index}


def select_window(world: World, link: Link) -> bool:
    """False if it was current already."""
    session, old = link.session, link.session.current_link
    if link is old:
        return False
    others = [other for other in session.previous_links if other is not link]
    session.previous_links = [old, *others] if old else others
    session.current_link = link
    world.check_focus(*(shown.window.active for shown in (old, link) if shown and shown.window.panes))
    world.alerts.clear(link.window)
    link.window.touched_at = time.time()
    world.alerts.activity(link.window)
    world.emit(EventName.SESSION_WINDOW_CHANGED, session, **_switch_details(old, link))
    return True


def adjacent(session: Session, step: int, alerted: bool = False) -> Link | None:
    """The next window (step 1) or the previous (-1), wrapping round; with `alerted`, only one that has an alert."""
    at = session.links.index(session.current)
    others = (session.links[at + 1 :] + session.links[:at])[::step]
    return next((link for link in others if link.alerted or not alerted), None)


def attach(world: World, session: Session, window: Window, index: int | None = None, select: bool = False) -> Link:
    """Links the window at that index, which must be free, or else at the first free one."""
    if index is not None and session.link_at(index):
        raise ShimuxError(ErrorCode.INDEX, f"index in use: {index}")
    link = _add_link(world, session, window, free_index(session) if index is None else index)
    if select:
        select_window(world, link)
    world.emit(EventName.WINDOW_LINKED, session, window)
    synchronize(world, session)
    return link


def attach_over(world: World, old: Link, window: Window, select: bool = False) -> Link:
    """Links the window in the place of another. If that one was current, this is, with no event for that."""
    session, was_current = old.session, old.session.current_link is old
    world.emit(EventName.WINDOW_UNLINKED, session, old.window, window_index=old.index)
    _drop_link(world, old)
    link = _add_link(world, session, window, old.index)
    if was_current:
        session.current_link = link
        world.check_focus(window.active)
    elif select:
        select_window(world, link)
    world.emit(EventName.WINDOW_LINKED, session, window)
    synchronize(world, session)
    world.close_if_unlinked(old.window)
    return link


def _link_over(world: World, old: Link, window: Window) -> Link:
    """As `attach_over`, but the window is announced as current too."""
    session, was_current = old.session, old.session.current_link is old
    with world.holding_events():
        world.emit(EventName.WINDOW_UNLINKED, session, old.window, window_index=old.index)
        _drop_link(world, old)
        link = _add_link(world, session, window, old.index)
        world.emit(EventName.WINDOW_LINKED, session, window)
        synchronize(world, session)
        if was_current:
            select_window(world, link)
        world.close_if_unlinked(old.window)
    return link


def link_window(world: World, source: Link, session: Session, index: int | None, replace: bool = False) -> Link:
    if source.session is not session and session.group is not None and source.session.group is session.group:
        raise ShimuxError(ErrorCode.GROUPED, "sessions are grouped")
    old = None if index is None else session.link_at(index)
    if old and old.window is source.window:
        raise ShimuxError(ErrorCode.INDEX, f"same index: {index}")
    link = _link_over(world, old, source.window) if old and replace else attach(world, session, source.window, index)
    world.move_mark(source, link)
    return link


def unlink(world: World, link: Link) -> None:
    """A window left in no session closes, and so does a session left with no window, with its whole group."""
    session, window = link.session, link.window
    if len(session.links) == 1:
        world.emit(EventName.WINDOW_UNLINKED, session, window, window_index=link.index)
        world.kill_sessions(session.group.sessions if session.group else [session], announce=False)
        return
    if session.current_link is link:
        _leave_current(world, session)
    world.alerts.clear(window)
    world.emit(EventName.WINDOW_UNLINKED, session, window, window_index=link.index)
    _drop_link(world, link)
    synchronize(world, session)
    world.close_if_unlinked(window)


def unlink_all(world: World, session: Session, announce: bool) -> None:
    """For a session that is closing."""
    while link := session.link_at(session.closing_order.first):
        if announce:
            world.emit(EventName.WINDOW_UNLINKED, session, link.window, window_index=link.index)
        _drop_link(world, link)
        world.close_if_unlinked(link.window)


def swap_windows(world: World, one: Link, other: Link, select: bool = False) -> bool:
    """Exchanges the windows behind two links. False if they are one window.

    `select` makes `other` current, and `one` too if it is in another session.
    """
    if one.session is not other.session and one.session.group is not None and one.session.group is other.session.group:
        raise ShimuxError(ErrorCode.GROUPED, "can't move window, sessions are grouped")
    if one.window is other.window:
        return False
    for link, window in ((other, one.window), (one, other.window)):
        link.window.links.remove(link)
        link.window = window
        window.links.append(link)
    world.move_mark(one, other)
    if select:
        select_window(world, other)
        if one.session is not other.session:
            select_window(world, one)
    for session in dict.fromkeys((one.session, other.session)):
        synchronize(world, session)
        world.emit(EventName.WINDOWS_REORDERED, session)
    return True


def renumber(world: World, session: Session) -> None:
    """Closes the gaps between its indexes. The rest of its group follows at the next change to the windows."""
    base = min(session.options.number("base-index"), MAX_INDEX + 1 - len(session.links))
    for index, link in enumerate(session.links, base):
        if link.index != index:
            link.index = index
    session.closing_order = ClosingOrder(link.index for link in session.links)
    world.emit(EventName.WINDOWS_REORDERED, session)


def renumber_if_asked(world: World, session: Session, whole_group: bool = True) -> None:
    if session.alive and session.options.flag("renumber-windows"):
        for member in session.group.sessions if session.group and whole_group else [session]:
            renumber(world, member)


def join_group(world: World, session: Session, group: Group) -> None:
    """A session that has no windows yet gets those of the group."""
    group.sessions = [*group.sessions, session]
    session.group = group
    world.emit(EventName.SESSION_ADDED_TO_GROUP, session, group=group.name, group_size=len(group.sessions))
    if not session.links:
        _mirror(world, group.sessions[0], session)


def leave_group(world: World, session: Session) -> None:
    if (group := session.group) is not None:
        world.emit(EventName.SESSION_REMOVED_FROM_GROUP, session, group=group.name, group_size=len(group.sessions))
        group.sessions = [member for member in group.sessions if member is not session]
        session.group = None
        if not group.sessions:
            del world.groups[group.name]
            world.store.remove(group)


def synchronize(world: World, source: Session) -> None:
    """Gives the other sessions of its group the same windows at the same indexes."""
    for session in source.group.sessions if source.group else ():
        if session is not source:
            _mirror(world, source, session)


def _mirror(world: World, source: Session, session: Session) -> None:
    """The session's current and previous windows stay with their indexes. As in tmux, a mark made in it is lost."""
    if (marked := world.globals.marked_link) and marked.session is session:
        world.mark(None)
    if session.current_link and source.link_at(session.current.index) is None:
        _leave_current(world, session)
    had = {link.window: None for link in session.links}
    current = session.current_link
    for link in [link for link in session.links if source.link_at(link.index) is None]:
        _drop_link(world, link)
    for model in source.links:
        link = session.link_at(model.index) or _add_link(world, session, model.window, model.index)
        link.window.links.remove(link)
        model.window.links.append(link)
        link.window, link.bell, link.activity, link.silence = model.window, model.bell, model.activity, model.silence
        world.emit(EventName.WINDOW_LINKED, session, model.window)
    session.closing_order = ClosingOrder(link.index for link in session.links)
    if current is None or not current.alive:
        session.current_link = session.link_at(source.current.index) if source.current_link else session.links[0]
        session.previous_links = [link for link in session.previous_links if link is not session.current_link]
    for window in had:
        if session.link_to(window) is None:
            world.emit(EventName.WINDOW_UNLINKED, session, window)


def _leave_current(world: World, session: Session) -> None:
    if link := next(iter(session.previous_links), None) or adjacent(session, -1):
        select_window(world, link)


def _add_link(world: World, session: Session, window: Window, index: int) -> Link:
    link = world.store.add(Link(world.next_number("link"), index, window, session=session))
    insort(session.links, link, key=lambda other: other.index)
    session.closing_order.add(index)
    session.touch()
    window.links.append(link)
    return link


def _drop_link(world: World, link: Link) -> None:
    session = link.session
    session.links.remove(link)
    session.closing_order.remove(link.index)
    session.previous_links = [other for other in session.previous_links if other is not link]
    if session.current_link is link:
        session.current_link = None
    link.window.links.remove(link)
    link.alive = False
    world.store.remove(link)
