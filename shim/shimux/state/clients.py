"""The attached clients: keeping their list, and telling them what changed."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast

from shimux.state import detach_rules, forwarded_events
from shimux.state.detach_reason import DetachReason
from shimux.state.input_progress import InputLedger
from shimux.state.pane_prompts import PanePrompts
from shimux.state.policy import policy_of
from shimux.state.scroll_times import ScrollTimes
from shimux.state.window_sizes import WindowSizes
from shimux_core.base.broadcast import Broadcast
from shimux_core.model import Event, EventName, OptionChange, Pane, Session, Window, pane_layout
from shimux_core.server import Connection

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.server_state import ServerState

_RETURN_SECONDS = 5.0
"""How long after a recovery the clients of the last server have to come back."""
_LATE_RETURN_SECONDS = 120.0
"""How much longer their typed keys are accounted for, since a server that is slow to start keeps them waiting."""


@dataclass
class Attachment:
    """The stored state from which a client reattaches after the server is replaced."""

    session: int
    created_at: float
    last_session: int | None = None
    flags: list[str] = field(default_factory=list)
    name: str = ""


class Clients:
    """The attached clients. Iterates over those that have a session, oldest first."""

    def __init__(self, server: ServerState) -> None:
        self._server, self._world = server, server.world
        self._clients: list[Client] = []
        self.arrived: Broadcast[Client] = Broadcast()
        """A client has attached, or has come back after a restart."""
        self.lost: Broadcast[str] = Broadcast()
        """The name of a client of the last server that has not come back."""
        self._sizes = WindowSizes(server.world, self._clients)
        self.size_for = self._sizes.size_for
        self._stored = server.store.table("clients", Attachment)
        self._awaited = set(self._stored)
        self.input = InputLedger(server.store, server.world.terminals)
        self.scroll_times = ScrollTimes(server.world)
        self.pane_prompts = PanePrompts(self.redraw_all)
        self._focused: set[Pane] = set()
        self._settling: asyncio.Handle | None = None
        self._is_listening = False
        self._world.events.subscribe(self._before_hooks)
        self._world.focus_checks.subscribe(lambda check: self._check_focus(*check))
        self._world.option_changed.subscribe(self._on_option)
        self._world.terminals.answer_clipboard = forwarded_events.ClipboardAnswers(server)
        self._world.pane_events.subscribe(lambda sent: forwarded_events.forward(server, *sent))
        server.connection_closed.subscribe(self._on_connection_closed)
        server.commands_ran.subscribe(self._after_commands)
        server.shutting_down.subscribe(lambda _: self._end_all())
        self._checks_unattached = detach_rules.rules_apply(self._world)
        if self._awaited:
            asyncio.get_running_loop().call_later(_RETURN_SECONDS, self._stop_waiting)

    def __iter__(self) -> Iterator[Client]:
        return iter(self._clients.copy())

    def of(self, session: Session) -> list[Client]:
        return [client for client in self._clients if client.session is session]

    def find(self, name: str) -> Client | None:
        """By name or terminal, with or without `/dev/`."""
        return next((client for client in self._clients if client.name in (name, f"/dev/{name}")), None)

    def best(self, session: Session | None) -> Client | None:
        """The most recently active client, of the session if one is given."""
        return max(self.of(session) if session else self._clients, key=lambda client: client.activity_at, default=None)

    def move(self, client: Client, session: Session, quietly: bool = False) -> None:
        """`quietly` fires no hooks."""
        old, left = client.session, _window_of(client)
        if client.ended.done():
            return
        if old is None:
            self._listen()
            self._clients.append(client)
        elif old is not session:
            client.last_session = old
            self._check_unattached()
        client.session = session
        if left and not quietly:
            # Before the counts change: in tmux a window that both sessions show loses the focus and gets it back.
            self._check_focus(left.active, always=True)
        if old:
            old.attached -= 1
        session.attached += 1
        self._world.note_use(session)
        client.activity_at = session.last_attached_at = time.time()
        self.lend_colors(client)
        self._world.alerts.clear(session.current.window)
        self.store(client)
        self._sizes.apply_limits(client)
        if old is None:
            self.arrived.emit(client)
        if quietly:
            self._focused.add(client.active_pane)
        else:
            self._check_focus(session.current.window.active, always=True)
            if old is None and client.connection.hello.face != "tmux":
                client.notify(EventName.CLIENT_CREATED)
            client.notify(EventName.CLIENT_SESSION_CHANGED)
            if old is None:
                client.notify(EventName.CLIENT_ATTACHED)
        # As in tmux, a control client hears of the switch before the windows take its size.
        self._settle_soon() if client.control else self.resize_windows()
        if old is None and not quietly and not client.control:
            client.notify(EventName.CLIENT_RESIZED)

    def reattach(self, client: Client) -> Session | None:
        """Attaches a client of the last server as it was. None if it is not one, or its session has gone."""
        key = str(client.pid)
        stored = self._stored.get(key) if key in self._awaited else None
        self._awaited.discard(key)
        if stored is None or (session := self._world.sessions.get(stored.session)) is None:
            return None
        client.created_at, client.flags = stored.created_at, set(stored.flags)
        client.last_session = None if stored.last_session is None else self._world.sessions.get(stored.last_session)
        self.move(client, session, quietly=True)
        client.state_changed()  # A client that no server takes up gives up after so many tries.
        return session

    def is_awaited(self, pid: int) -> bool:
        return str(pid) in self._awaited

    def remove(self, client: Client) -> None:
        if client.session is None:
            return
        self._clients.remove(client)
        client.session.attached -= 1
        left, client.session = _window_of(client), None
        # A server that is being replaced leaves the record for the next. Its handlers are cancelled, and with them
        # the future that they await.
        if (client.ended.done() and not client.ended.cancelled()) or not self._server.stopping:
            self._stored.pop(str(client.pid), None)
            self.input.forget(client.pid)
            self._sizes.apply_limits(client)
            if left:
                self._check_focus(left.active, always=False)
            client.notify(EventName.CLIENT_DETACHED)
            # A `tmux` process has these two hooks whether or not it attaches: see `ClientHooks`.
            if client.connection.hello.face != "tmux":
                client.notify(EventName.CLIENT_CLOSED)
            self.resize_windows()

    def changed(self, client: Client) -> None:
        """Call it when a client may have gained or lost the focus."""
        self.store(client)
        if window := _window_of(client):
            self._check_focus(window.active, always=False)

    def store(self, client: Client) -> None:
        """Call it when a client has other flags."""
        if client.session:
            last = client.last_session
            flags = sorted(client.flags)
            record = Attachment(client.session.id, client.created_at, last.id if last else None, flags, client.name)
            if self._stored.get(str(client.pid)) != record:
                self._stored[str(client.pid)] = record
                client.state_changed()
            self._settle_soon()

    def note_activity(self, client: Client) -> None:
        assert client.session is not None
        window = client.session.current.window
        was_latest = len(self._clients) == 1 or self._sizes.latest(window) is client
        client.activity_at = time.time()
        self._world.note_use(client.session)
        if not was_latest:
            client.notify(EventName.CLIENT_ACTIVE)
            self.resize_windows()

    def lend_colors(self, client: Client, panes: Iterable[Pane] | None = None) -> None:
        """Lets programs that ask learn the colours of the person's terminal, and so choose a light or a dark theme."""
        if client.colors and client.session:
            for pane in panes or client.session.panes:
                pane.terminal.screen.set_default_colors(*client.colors)

    def resize_windows(self, hidden_too: bool = False) -> None:
        """Gives the windows on show the sizes that the clients call for. Others follow when they are shown."""
        self._sizes.apply(hidden_too)
        self._settle_soon()

    def retry_sizes(self, if_changed: bool = False) -> None:
        """Tries again to shrink the windows whose panes needed more room than their clients have."""
        if self._clients and (self._settling or not if_changed):
            self._sizes.try_again()
            self._settle_soon()

    def resize_by_hand(self, window: Window, cols: int, rows: int) -> None:
        pane_layout.resize_window(self._world, window, *self._sizes.within_limits(window, cols, rows), True, True)

    def settle(self) -> None:
        """Brings sizes and clients up to date with the changes so far. It is put off to gather them."""
        if self._settling is None:
            return
        self._settling.cancel()
        try:
            self._sizes.apply()
        finally:
            self._settling = None
        self.redraw_all()

    def pane_changed(self, pane: Pane) -> None:
        window = pane.window
        for client in self._clients:
            if _window_of(client) is window:
                client.redraw_panes()

    def _end_all(self) -> None:
        for client in self:
            client.end(DetachReason("server exited", 1))

    def _listen(self) -> None:
        """Subscribes when the first client attaches: output costs less until then, and hooks get events first."""
        if not self._is_listening:
            self._is_listening = True
            self._world.events.subscribe(self._on_event)
            self._world.pane_output.subscribe(self.pane_changed)

    def _before_hooks(self, event: Event) -> None:
        """As in tmux, clients leave a session, and panes lose the focus, before the cause is announced."""
        if event.name == EventName.SESSION_CLOSED and event.session:
            detach_rules.leave_closed_session(self._world, event.session, self.of(event.session))
        elif event.name == EventName.CLIENT_FOCUS_OUT:
            self.changed(cast("Client", event.client))

    def _on_event(self, event: Event) -> None:
        if event.name == EventName.SESSION_CLOSED and event.session:
            for client in self.of(event.session):
                client.end(DetachReason("exited"))
        elif event.name.startswith("alert-") and event.session and event.window:
            forwarded_events.alert(event.name.removeprefix("alert-"), event.window, self.of(event.session))
        elif event.name == EventName.PANE_CREATED and event.pane and event.window:
            for client in self._clients:
                if client.session in event.window.sessions:
                    self.lend_colors(client, [event.pane])
        elif event.name == EventName.CLIENT_FOCUS_IN:
            self.changed(cast("Client", event.client))
        elif event.name == EventName.PANE_CLOSED and event.pane:
            self._focused.discard(event.pane)
            self.pane_prompts.close(event.pane)
        elif event.name == EventName.PANE_EXITED and event.window and len(event.window.panes) == 1:
            self.retry_sizes()
        if self._clients:
            self._settle_soon()

    def _on_option(self, change: OptionChange) -> None:
        if change.name in detach_rules.OPTIONS:
            self._checks_unattached = detach_rules.rules_apply(self._world)
        if self._clients:
            self._settle_soon()

    def _after_commands(self, _: None) -> None:
        for client in self._clients:
            client.redraw_panes()

    def _on_connection_closed(self, connection: Connection) -> None:
        if self._server.stopping:
            return
        for client in self:
            if client.connection is connection:
                client.end(DetachReason("lost tty", 1))
        self._check_unattached()

    def _check_unattached(self) -> None:
        """Applies `destroy-unattached` and `exit-unattached`. As in tmux, only after a client leaves."""
        if self._checks_unattached and not self._awaited and not self._server.stopping:
            asyncio.get_running_loop().call_soon(detach_rules.end_unattached, self._server)

    def _settle_soon(self) -> None:
        self._settling = self._settling or asyncio.get_running_loop().call_soon(self.settle)

    def redraw_all(self) -> None:
        for client in self._clients:
            client.redraw()

    def _check_focus(self, pane: Pane, always: bool) -> None:
        window = pane.window
        viewers = [client for client in self._clients if client.session and client.session.attached]
        watched = any(client.focused and not client.overlay and _window_of(client) is window for client in viewers)
        focused = watched and pane is window.active
        if focused == (pane in self._focused) or not pane.alive:
            return
        if always or policy_of(window).always_reports_focus or self._world.server_options.flag("focus-events"):
            (self._focused.add if focused else self._focused.remove)(pane)
            if pane.terminal.screen.modes.focus_events:
                pane.terminal.write(b"\x1b[I" if focused else b"\x1b[O")
            self._world.emit(EventName.PANE_FOCUS_IN if focused else EventName.PANE_FOCUS_OUT, None, window, pane)

    def _stop_waiting(self) -> None:
        for key in self._awaited:
            if (record := self._stored.pop(key, None)) and record.name:
                self.lost.emit(record.name)
            asyncio.get_running_loop().call_later(_LATE_RETURN_SECONDS, self._forget_input, int(key))
        self._awaited.clear()
        self._check_unattached()

    def _forget_input(self, pid: int) -> None:
        if all(client.pid != pid for client in self._clients):
            self.input.forget(pid)


def _window_of(client: Client) -> Window | None:
    link = client.session.current_link if client.session else None
    return link.window if link else None
