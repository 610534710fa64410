"""Making and ending sessions, windows and panes."""

from __future__ import annotations

import dataclasses
import os
import time
from collections.abc import Callable, Iterable, Mapping

from shimux_core.base.broadcast import Broadcast
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.store import Store
from shimux_core.model import native as native_contract
from shimux_core.model import pane_layout, window_links
from shimux_core.model.alerts import Alerts
from shimux_core.model.entities import Group, Link, Modal, Pane, Session, Window
from shimux_core.model.environment import Variable
from shimux_core.model.events import Event, EventName
from shimux_core.model.launch import Program, kept_by_respawn, reset_sequence
from shimux_core.model.layout.cell import Cell
from shimux_core.model.options import OptionValue
from shimux_core.model.pane_events import PaneFollower
from shimux_core.model.registry import OptionDefaults, Registry
from shimux_core.screen import protocol
from shimux_core.shells import with_hooks
from shimux_core.terminal import Launch, Terminal, Terminals

_OUT_OF_TERMINALS = (ErrorCode.TERMINAL_LIMIT, ErrorCode.NO_DESCRIPTORS, ErrorCode.NO_PTYS)
"""On these, the native session that ended first makes way."""


class World(Registry):
    """All sessions, windows and panes. A change that fails raises ShimuxError and leaves nothing behind."""

    def __init__(self, store: Store, terminals: Terminals, option_defaults: OptionDefaults) -> None:
        super().__init__(store, option_defaults)
        self.terminals = terminals
        self.alerts = Alerts(self)
        self.pane_output: Broadcast[Pane] = Broadcast()
        """A pane's screen has taken in more output."""
        self.pane_events: Broadcast[tuple[Pane, protocol.Event]] = Broadcast()
        """What a pane's program asked of its terminal: to set the clipboard, to notify, and so on."""
        self.unsettled: dict[Pane, None] = {}
        self._unzoomed_sizes: dict[Pane, tuple[int, int]] = {}
        """The sizes that panes had when their zoom ended, which the same command may have changed again."""
        self.unexpanded: dict[Pane, None] = {}
        """Panes whose scrollbar's style has formats, which cannot be expanded in the middle of a change."""
        self.expand_for_pane: Callable[[str, Pane], str] | None = None
        """Expands formats, once the part that knows them has loaded."""
        self.events.subscribe(self._note_unzoom)
        self._pane_follower = PaneFollower(self)
        self._lost: list[Pane] = []
        self._popups: list[Terminal] = []
        self._restore()

    def reconcile(self) -> None:
        """Deals with the exits and events that no server has acted on. Call it once the observers have subscribed."""
        while self._lost:
            if (pane := self._lost.pop()).alive:
                self.kill_pane(pane)
        while self._popups:
            self._rehouse(self._popups.pop())
        for pane in list(self.panes.values()):
            self._pane_follower.catch_up(pane)
            if pane.terminal.exit is None:
                pane.dead = False
            else:
                self._pane_follower.program_ended(pane)

    def _note_unzoom(self, event: Event) -> None:
        if event.name == EventName.WINDOW_UNZOOMED and event.window:
            resized = (pane for pane in event.window.panes if pane in self.unsettled)
            self._unzoomed_sizes.update({pane: (pane.cols, pane.rows) for pane in resized})

    def settle(self) -> None:
        """Gives terminals their panes' sizes. Put off until now, so that a program sees one resize per command."""
        if self.unexpanded:
            pane_layout.expand_scrollbar_styles(self)
        while self.unsettled:
            pane, _ = self.unsettled.popitem()
            by_way_of = self._unzoomed_sizes.pop(pane, None)
            if pane.alive:
                old, new = pane.terminal.size, (pane.cols, pane.rows)
                pane.terminal.resize(*new, by_way_of)
                if old != new:
                    self.emit(EventName.PANE_RESIZED, None, pane.window, pane, **pane_layout.size_change(old, new))

    def create_session(
        self,
        name: str | None,
        program: Program,
        cols: int,
        rows: int,
        *,
        cwd: str,
        window_name: str = "",
        native: bool = False,
        options: Mapping[str, OptionValue] | None = None,
        variables: Mapping[str, Variable] | None = None,
        group: str | None = None,
        uid: str | None = None,
        characters: Mapping[int, int] | None = None,
    ) -> Session:
        """With no name it is named after its id. `group` names a new group, of which it is the first member."""
        prefix = group and group.replace(":", "_").replace(".", "_")
        session = self._draft_session(name, prefix, cwd, native, options, variables)
        session.uid, session.characters = uid or session.uid, dict(characters or {})
        pane = self._spawn(session, program, cols, rows)
        with self.holding_events():
            self._admit(session)
            session.current_link = window_links.attach(self, session, self._wrap(pane, window_name, cols, rows, native))
            self.alerts.activity(session.current.window)
            if group is not None:
                window_links.join_group(self, session, self._create_group(group))
            self.emit(EventName.SESSION_CREATED, session)
        return session

    def create_grouped_session(
        self,
        name: str | None,
        peer: Session,
        *,
        cwd: str,
        options: Mapping[str, OptionValue] | None = None,
        variables: Mapping[str, Variable] | None = None,
        uid: str | None = None,
    ) -> Session:
        """A session that shares its windows with `peer`."""
        group = peer.group or self.groups.get(peer.name)
        session = self._draft_session(name, group.name if group else peer.name, cwd, False, options, variables)
        session.uid = uid or session.uid
        with self.holding_events():
            self._admit(session)
            group = group or self._create_group(peer.name)
            if peer.group is None:
                window_links.join_group(self, peer, group)
            # tmux makes a window at the base index first and then drops it. Ids, events and the last window show that.
            dropped = dataclasses.replace(peer.current.window, id=self.next_number("window"))
            dropped.alive = False
            self.next_number("pane")
            self.emit(EventName.WINDOW_LINKED, session, dropped, window_index=session.options.number("base-index"))
            window_links.join_group(self, session, group)
            self.emit(EventName.WINDOW_UNLINKED, session, dropped)
            session.current_link = session.link_at(session.options.number("base-index"))
            window_links.select_window(self, session.links[0])
            self.emit(EventName.SESSION_CREATED, session)
        return session

    def create_window(
        self,
        session: Session,
        program: Program,
        cols: int,
        rows: int,
        *,
        name: str = "",
        index: int | None = None,
        select: bool = True,
    ) -> Link:
        """It takes the place of any window at that index."""
        old = None if index is None else session.link_at(index)
        pane = self._spawn(session, program, cols, rows)
        with self.holding_events():
            window = self._wrap(pane, name, cols, rows, session.native)
            if old:
                link = window_links.attach_over(self, old, window, select)
            else:
                link = window_links.attach(self, session, window, index, select)
            self.alerts.activity(window)
        return link

    def split_pane(
        self, session: Session, beside: Pane, program: Program, placement: pane_layout.Placement, select: bool = True
    ) -> Pane:
        return self._split(beside, placement, select, lambda cell: self._spawn(session, program, cell.cols, cell.rows))

    def float_pane(self, session: Session, program: Program, place: Cell, over_zoom: bool, modal: Modal | None) -> Pane:
        """A new pane for `floating.insert`."""
        pane = self._spawn(session, program, place.cols, place.rows)
        pane.over_zoom, pane.modal = over_zoom or modal is not None, modal
        return pane

    def adopt_terminal(
        self, beside: Pane, terminal: Terminal, launch: Launch, placement: pane_layout.Placement
    ) -> Pane:
        """Makes a pane of a terminal that is in none, such as a popup's."""
        native = beside.window.native
        pane = self._split(beside, placement, True, lambda _: self._create_pane(terminal, launch, launch.cwd, native))
        self.unsettled[pane] = None
        return pane

    def spawn_popup(self, session: Session | None, launch: Launch, cols: int, rows: int) -> Terminal:
        """A terminal that is in no pane. If it outlives this server, the next gives it a window in the session."""
        terminal = self.terminals.spawn(launch, cols, rows, 0)
        terminal.note("popup", (session.id if session else None, launch.argv, launch.cwd, launch.env))
        return terminal

    def _rehouse(self, popup: Terminal) -> None:
        session_id, argv, cwd, env = popup.notes["popup"]
        if (session := self.sessions.get(session_id)) is None:
            popup.release()
            return
        popup.set_history_limit(session.options.number("history-limit"))
        pane, shown = self._create_pane(popup, Launch(argv, cwd, env), cwd, session.native), session.current.window
        with self.holding_events():
            window = self._wrap(pane, "", shown.cols, shown.rows, session.native)
            window_links.attach(self, session, window, None, True)
        self.unsettled[pane] = None
        self.settle()

    def _split(
        self, beside: Pane, placement: pane_layout.Placement, select: bool, make: Callable[[Cell], Pane]
    ) -> Pane:
        window = beside.window
        pane_layout.unzoom(self, window)
        if (plan := pane_layout.plan_split(beside, placement)) is None:
            raise ShimuxError(ErrorCode.NO_SPACE, "no space for new pane")
        pane = make(plan.path_to(pane_layout.UNASSIGNED)[-1])
        pane_layout.insert_pane(self, window, pane, plan, pane_layout.position_for(beside, placement))
        self.emit(EventName.PANE_CREATED, window=window, pane=pane)
        if select:
            pane_layout.select_pane(self, pane)
        self.emit(EventName.WINDOW_LAYOUT_CHANGED, window=window)
        return pane

    def break_pane(self, pane: Pane, session: Session, index: int | None, name: str) -> Link:
        """Moves a pane that is not alone in its window to a new window."""
        if index is not None and session.link_at(index):
            raise ShimuxError(ErrorCode.INDEX, f"index in use: {index}")
        old = pane.window
        with self.holding_events():
            pane_layout.take_out(self, pane, for_new_window=True)
            window = self._create_window(pane, name, old.cols, old.rows, session.native)
            self.emit(EventName.WINDOW_RENAMED, window=window)
            link = window_links.attach(self, session, window, index)
            pane_layout.announce_move(self, pane, old)
        return link

    def respawn_pane(self, session: Session, pane: Pane, program: Program, *, screen_to_history: bool) -> None:
        """Runs a program in the pane's terminal, which is reset first. One that still runs there is hung up on."""
        launch = program.launch_for(session, pane.id)
        self.settle()
        kept = b"" if screen_to_history else kept_by_respawn(pane.terminal.screen)
        pane.terminal.inject(reset_sequence(screen_to_history) + kept)
        self._start(session, pane, program, launch)

    def start_in_pane(self, session: Session, pane: Pane, program: Program) -> None:
        """Gives an empty pane its program, below what its screen shows."""
        self._start(session, pane, program, program.launch_for(session, pane.id))

    def _start(self, session: Session, pane: Pane, program: Program, launch: Launch) -> None:
        pane.terminal.respawn(_integrated(launch, program, session))
        pane.launch, pane.start_path, pane.dead = launch, program.start_path or launch.cwd, False
        pane.command, pane.shell = list(program.command), program.shell
        self.emit(EventName.PANE_RESPAWNED, window=pane.window, pane=pane)

    def rename_session(self, session: Session, name: str) -> None:
        if name != session.name:
            self._claim_name(name)
            self._by_name[name] = self._by_name.pop(session.name)
            old, session.name = session.name, name
            self.emit(EventName.SESSION_RENAMED, session, old_name=old, new_name=name)

    def rename_window(self, window: Window, name: str, automatic: bool = False) -> None:
        """A name that is not automatic turns `automatic-rename` off for the window."""
        old, window.name = window.name, name
        if not automatic:
            window.options.set("automatic-rename", False)
        self.emit(EventName.WINDOW_RENAMED, window=window, old_name=old, new_name=name)

    def give_title(self, pane: Pane, title: str) -> None:
        """For a command. A program that saves the title and sets its own then brings this one back."""
        pane.terminal.give_title(title)
        self.set_title(pane, title)

    def set_title(self, pane: Pane, title: str) -> None:
        pane.title = title
        self.emit(EventName.PANE_TITLE_CHANGED, window=pane.window, pane=pane, new_title=title)

    def kill_session(self, session: Session) -> None:
        """Hangs up on its programs, unless their windows are in another session too."""
        self.kill_sessions([session])

    def kill_sessions(self, sessions: Iterable[Session], announce: bool = True) -> None:
        """`announce` is whether each of their windows is reported as unlinked."""
        with self.holding_events():
            for session in [session for session in sessions if session.alive]:
                session.alive = False
                del self.sessions[session.id], self._by_name[session.name], self._by_use[session]
                self.store.remove(session)
                self.emit(EventName.SESSION_CLOSED, session)
                window_links.leave_group(self, session)
                window_links.unlink_all(self, session, announce)

    def kill_window(self, window: Window, renumber: bool = True) -> None:
        sessions = sorted(window.sessions, key=lambda session: session.name)
        with self.holding_events():
            pane_layout.unzoom(self, window)
            for session in sessions:
                for link in [link for link in session.links if link.window is window]:
                    window_links.unlink(self, link)
            for session in sessions if renumber else ():
                window_links.renumber_if_asked(self, session)

    def kill_pane(self, pane: Pane) -> None:
        window = pane.window
        if len(window.panes) == 1:
            self.kill_window(window)
            return
        with self.holding_events():
            pane_layout.take_out(self, pane)
        self._close_pane(pane)
        pane_layout.hold_manual_size(self, window)

    def kill_other_panes(self, kept: Pane) -> None:
        """For `respawn-window`, which announces no change of layout or active pane."""
        others = [pane for pane in kept.window.panes if pane is not kept]
        pane_layout.keep_only(self, kept)
        for pane in others:
            self._close_pane(pane)
        self.check_focus(kept)
        pane_layout.hold_manual_size(self, kept.window)

    def close_if_unlinked(self, window: Window) -> None:
        if window.alive and not window.links:
            window.alive = False
            del self.windows[window.id]
            self.store.remove(window)
            self.alerts.watch_silence(window)
            for pane in window.panes:
                self._close_pane(pane)
            self.emit(EventName.WINDOW_CLOSED, window=window)

    def _draft_session(
        self,
        name: str | None,
        group: str | None,
        cwd: str,
        native: bool,
        options: Mapping[str, OptionValue] | None,
        variables: Mapping[str, Variable] | None,
    ) -> Session:
        number = self.counters.session
        if name is None:
            prefix = "" if group is None else f"{group}-"
            first = 0 if native else self.counters.first_session
            while f"{prefix}{number - first}" in self._by_name:
                number += 1
            name = f"{prefix}{number - first}"
        elif (holder := self._by_name.get(name)) and not holder.ended:
            raise _duplicate(name)
        while (uid := os.urandom(4).hex()).isdigit() or any(uid == other.uid for other in self.sessions.values()):
            pass
        now = time.time()
        values = {**(native_contract.SESSION_OPTIONS if native else {}), **(options or {})}
        session = Session(
            number, uid, name, cwd, now, now, native, option_values=values, variables=dict(variables or {})
        )
        self._open_scopes(session)
        return session

    def _admit(self, session: Session) -> None:
        self._claim_name(session.name)
        self.counters.session = session.id + 1
        self._register_session(self.store.add(session))

    def _claim_name(self, name: str) -> None:
        """An ended session gives up its name, and keeps its output under another."""
        if holder := self._by_name.get(name):
            if not holder.ended:
                raise _duplicate(name)
            self.rename_session(holder, f"{name}-{holder.uid}")

    def _create_group(self, name: str) -> Group:
        group = self.groups[name] = self.store.add(Group(self.next_number("group"), name))
        return group

    def _spawn(self, session: Session, program: Program, cols: int, rows: int) -> Pane:
        """The pane is not in a window yet."""
        launch = program.launch_for(session, self.counters.pane)
        history = session.options.number("history-limit")
        while True:
            try:
                terminal = self.terminals.spawn(_integrated(launch, program, session), cols, rows, history)
                break
            except ShimuxError as error:
                ended = [one for one in self.sessions.values() if one.ended and one is not session and not one.attached]
                if error.code not in _OUT_OF_TERMINALS or not ended:
                    raise
                self.kill_session(min(ended, key=lambda one: one.ended_at))
        pane = self._create_pane(terminal, launch, program.start_path or launch.cwd, session.native)
        pane.command, pane.shell = list(program.command), program.shell
        return pane

    def _create_pane(self, terminal: Terminal, launch: Launch, start_path: str, native: bool) -> Pane:
        pane = Pane(self.next_number("pane"), terminal.id, launch, start_path)
        pane.title, pane.terminal = os.uname().nodename, terminal
        pane.set_rules(native, self.server_options.text("extended-keys") != "off")
        self._register_pane(self.store.add(pane))
        self._pane_follower.follow(pane)
        return pane

    def _wrap(self, pane: Pane, name: str, cols: int, rows: int, native: bool) -> Window:
        """The first window of a new pane."""
        window = self._create_window(pane, name, cols, rows, native)
        pane.active_order = self.next_number("active_order")
        self.emit(EventName.PANE_CREATED, window=window, pane=pane)
        return window

    def _create_window(self, pane: Pane, name: str, cols: int, rows: int, native: bool) -> Window:
        window = Window(
            self.next_number("window"), name, cols, rows, cols, rows, Cell(cols, rows, pane=pane.id), [pane], pane
        )
        window.touched_at = time.time()
        window.option_values.update(native_contract.WINDOW_OPTIONS if native else {})
        self._register_window(self.store.add(window))
        pane_layout.place_panes(self, window)
        self.alerts.watch_silence(window)
        self.emit(EventName.WINDOW_CREATED, window=window)
        return window

    def _close_pane(self, pane: Pane) -> None:
        pane.alive = False
        del self.panes[pane.id]
        self.store.remove(pane)
        self.unmark(pane)
        self._pane_follower.forget(pane)
        for _ in pane.modes:
            self.emit(EventName.PANE_MODE_CHANGED, window=pane.window, pane=pane)
        self.events.emit(Event(EventName.PANE_CLOSED, window=pane.window, pane=pane))
        pane.terminal.release()

    def _restore(self) -> None:
        """Rebuilds what the store leaves out, and squares the result with the terminals that the keeper holds."""
        terminals = {terminal.id: terminal for terminal in self.terminals}
        for pane in self.store.all(Pane):
            if (terminal := terminals.pop(pane.terminal_id, None)) is None:
                # The last server released it and died before storing that. A blank stands in until the pane is closed.
                terminal = self.terminals.spawn(Launch([], "/", {}), 1, 1, 0)
                self._lost.append(pane)
            pane.terminal = terminal
            self._register_pane(pane)
            self._pane_follower.follow(pane)
        for terminal in terminals.values():
            if terminal.running and "popup" in terminal.notes:
                self._popups.append(terminal)
            else:
                terminal.release()
        for window in self.store.all(Window):
            self._register_window(window)
            printed = [pane.terminal.last_output_at for pane in window.panes if pane.terminal.offset]
            window.output_at = max(printed, default=0.0)
            pane_layout.place_panes(self, window)
            self.alerts.watch_silence(window)
        for session in self.store.all(Session):
            self._open_scopes(session)
            self._register_session(session)
            for link in session.links:
                link.session = session
                session.closing_order.add(link.index)
        for link in self.store.all(Link):
            link.window.links.append(link)
        for group in self.groups.values():
            for session in group.sessions:
                session.group = group
        self._by_use = dict.fromkeys(sorted(self._by_use, key=lambda session: session.activity_at))


def _integrated(launch: Launch, program: Program, session: Session) -> Launch:
    """The shell of a pane made as tmux is left as it is, unless the user asks."""
    marks = session.native or session.options.text("@shimux-shell-integration") == "on"
    return with_hooks(launch, program.tmux_directory, marks=marks)


def _duplicate(name: str) -> ShimuxError:
    return ShimuxError(ErrorCode.DUPLICATE, f"duplicate session: {name}")
