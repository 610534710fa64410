"""Running hooks: those that follow a command, and those of the model's events."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING

from shimux.tmux_engine import payloads
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.callers import HookCaller
from shimux.tmux_engine.due_hooks import DueHooks, Firing
from shimux.tmux_engine.event_waiters import EventWaiters
from shimux.tmux_engine.hook_scopes import key_of_scope, scope_with_key
from shimux.tmux_engine.payloads import Payload, Subjects
from shimux.tmux_engine.queue import Queue, QueueState, Waiting
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.options.table import OPTIONS, SCOPES
from shimux.tmux_lang.syntax import Commands
from shimux_core.model import Pane
from shimux_core.model.events import Event, EventName, OptionChange
from shimux_core.model.options import Options
from shimux_core.model.targets import Target, most_recent
from shimux_core.screen import protocol

if TYPE_CHECKING:
    from shimux.tmux_engine.runtime import Tmux

_CLIENT_HOOKS = (
    "active",
    "attached",
    "dark-theme",
    "detached",
    "focus-in",
    "focus-out",
    "light-theme",
    "resized",
    "session-changed",
)
_PANE_HOOKS = ("died", "exited", "focus-in", "focus-out", "mode-changed", "set-clipboard", "title-changed")
_CLOSING_HOOKS = ("session-closed", "window-unlinked", "window-closed")
_LEFT_EMPTY: dict[str, tuple[str, ...]] = {
    **{f"client-{name}": ("session", "window", "pane") for name in _CLIENT_HOOKS},
    **{f"pane-{name}": ("window",) for name in _PANE_HOOKS},
    "session-window-changed": ("window",),
    "window-pane-changed": ("pane",),
}
"""The keys for which these hooks have no variable, as in tmux 3.6a."""


class Hooks:
    """Runs the hooks. Events' hooks run one after another, so one that waits holds up the later ones, as in tmux."""

    def __init__(self, tmux: Tmux) -> None:
        self._tmux, self._world = tmux, tmux.world
        self._events = DueHooks(tmux.server)
        if self._events:
            asyncio.get_running_loop().call_soon(tmux.queue_stopped)
        self._running = False
        self._waiting = False
        world = tmux.world
        scopes = [world.session_options, world.window_options]
        scopes += [
            owner.options for owners in (world.sessions, world.windows, world.panes) for owner in owners.values()
        ]
        # Most hooks are never set, and then cost nothing.
        self._ever_set = {name for scope in scopes for name in scope.local}
        world.option_changed.subscribe(self._note_option)
        world.events.subscribe(self._note_event)
        world.pane_events.subscribe(self._note_request)
        tmux.reports.happened.subscribe(self._note_report)
        tmux.server.shutting_down.subscribe(self._note_shutdown)
        tmux.reports.is_heard = self.is_heard
        self.waiters = EventWaiters(tmux)
        self.of_users = tmux.server.store.table("tmux-user-hooks", bool)
        """The user options that were set as hooks. Only those run at `set-hook -E`."""
        self._fired = tmux.server.store.table("tmux-hooks-fired", list[int])
        """How often and when last, by scope and name."""
        self._unheard: dict[str, list[int]] = {}
        """The same for hooks that were never set, which are not worth storing."""

    def reset(self) -> None:
        self.of_users.clear()
        self._fired.clear()
        self._unheard.clear()

    def fired(self, scope: str, name: str) -> tuple[int, int | None]:
        unheard = self._unheard.get(name, [0, 0]) if scope in ("session", "window") else [0, 0]
        count, last = self._fired.get(f"{scope} {name}") or unheard
        return count, last or None

    def _count_unheard(self, name: str, times: int = 1) -> None:
        self._unheard[name] = [self._unheard.get(name, [0])[0] + times, int(time.time())]

    @property
    def busy(self) -> bool:
        return self._waiting or any(firing.name in self._ever_set for firing in self._events)

    def _note_option(self, change: OptionChange) -> None:
        self._ever_set.add(change.name)
        for firing in self._events:
            if firing.name == change.name:
                self._events.store(firing)

    def _note_event(self, event: Event) -> None:
        name = EventName.PANE_CREATED if event.name == EventName.PANE_RESPAWNED else event.name
        if self._tmux.server.stop_cause and name not in _CLOSING_HOOKS:
            return
        # A hook of tmux 3.6a runs even if it is set later on the line that caused the event.
        if name in OPTIONS and (not OPTIONS[name].added or self.wanted(name)):
            self.fire(name, Subjects.of(event), payloads.of_event(event))
        if self._fired and name in (EventName.PANE_CLOSED, EventName.WINDOW_CLOSED, EventName.SESSION_CLOSED):
            for key in [key for key in self._fired if scope_with_key(self._world, key.partition(" ")[0]) is None]:
                del self._fired[key]

    def _note_shutdown(self, _: None) -> None:
        # After a signal, tmux lasts long enough to run a hook only if it has a client to dismiss.
        if self._tmux.server.stop_cause == "signal" and self._tmux.life.callers:
            self.run_for_the_end()

    def run_for_the_end(self) -> None:
        """Closes the sessions of a server that is stopping, if a hook would notice."""
        if any(map(self.is_heard, _CLOSING_HOOKS)):
            made_as_tmux = [session for session in self._world.sessions.values() if not session.native]
            self._world.kill_sessions(sorted(made_as_tmux, key=lambda session: session.name))
            self.run_pending()

    def _note_request(self, sent: tuple[Pane, protocol.Event]) -> None:
        if isinstance(sent[1], protocol.Bell):
            self._note_report(("pane-bell", sent[0], 1))

    def _note_report(self, report: tuple[str, Pane, int]) -> None:
        name, pane, times = report
        if self.wanted(name, times):
            payload: Payload = {"window": pane.window, "pane": pane}
            if name.startswith("pane-command-"):
                payload |= payloads.of_command(pane, self._tmux.reports.of(pane))
            self.fire(name, Subjects(None, pane.window, pane), payload)

    def is_heard(self, name: str) -> bool:
        return name in self._ever_set or bool(self.waiters.waiting_for(name))

    def wanted(self, name: str, times: int = 1) -> bool:
        """Asked once for each event, or for so many that nobody hears."""
        if self.is_heard(name):
            return True
        self._count_unheard(name, times)
        return False

    def fire(self, name: str, subjects: Subjects, payload: Payload, scope: str | None = None) -> None:
        """Wakes those who wait for the event, and queues its hook."""
        self.waiters.tell(name, payload)
        if self._running or not (name in OPTIONS or scope or name in self.of_users):
            return
        if not self._events:
            asyncio.get_running_loop().call_soon(self._tmux.queue_stopped)
        variables = payloads.hook_variables(name, payload | dict.fromkeys(_LEFT_EMPTY.get(name, ())))
        self._events.add(firing := Firing(name, subjects, variables, scope))
        if name in self._ever_set:
            self._events.store(firing)

    def commands(self, name: str, target: Target | None, inherited: bool = True) -> list[Commands]:
        """Those of a hook that is about to run. A user option can serve as one."""
        scopes: list[Options] = [target.session.options, target.pane.options] if target else []
        if SCOPES.get(name) == "window":
            scopes = [target.pane.options, target.window.options] if target else []
        elif not target:
            scopes = [self._world.session_options]
        if name in OPTIONS and not OPTIONS[name].is_hook:
            return []
        for scope in scopes:
            while inherited and name not in scope.local and isinstance(scope.parent, Options):
                scope = scope.parent
            if name in scope.local:
                return self._take(name, scope, key_of_scope(self._world, scope, target))
        return []

    def _take(self, name: str, scope: Options, key: str) -> list[Commands]:
        from shimux.tmux_lang.parser import parse_stored

        self._fired[f"{key} {name}"] = [self.fired(key, name)[0] + 1, int(time.time())]
        return list(map(parse_stored, scope.array(name) if name in OPTIONS else [scope.text(name)]))

    def follow(self, call: CommandCall) -> None:
        """Inserts the command's after-hook, or `command-error`."""
        name = "command-error" if call.failed else call.after_hook
        if name is None or not self.wanted(name):
            return
        payload = payloads.of_statement(call.statement)
        self.waiters.tell(name, payload)
        target = next((t for t in (call.hook_target, call.found) if t and t.valid), None) or call.current
        state = QueueState(target, call.mouse, call.key, payloads.hook_variables(name, payload), True)
        for commands in self.commands(name, target):
            call.insert(commands, state)

    def run_pending(self) -> None:
        while self._events and not (self._running or self._waiting):
            firing = self._events.take()
            if firing.name not in self._ever_set:
                self._count_unheard(firing.name)
                continue
            queue = self._queue_for(firing)
            key = self._tmux.unfinished.begin(f"the hook {firing.name}")
            if waiting := self._advance(queue):
                self._waiting = True
                self._tmux.server.spawn(self._finish(queue, waiting, key))
            else:
                self._tmux.unfinished.end(key)

    def _advance(self, queue: Queue) -> Waiting | None:
        """Commands run by a hook fire no further hooks."""
        self._running = True
        try:
            return queue.advance()
        finally:
            self._running = False

    async def _finish(self, queue: Queue, waiting: Waiting | None, key: str) -> None:
        try:
            while waiting:
                await waiting
                waiting = self._advance(queue)
        finally:
            self._waiting = False
        self._tmux.unfinished.end(key)
        self._tmux.queue_stopped()

    def _queue_for(self, firing: Firing) -> Queue:
        name, key, inherited = firing.name, firing.scope, firing.inherited
        target = firing.subjects.target() if firing.subjects else None
        recent = most_recent(self._world)
        client = self._tmux.best_client(recent.session if recent else None)
        queue = Queue(self._tmux, HookCaller(client, self._tmux.unfinished.store))
        if target or inherited:
            target = target or recent
            state = QueueState(target, variables=firing.variables, in_hook=True)
            try:
                if key is None:
                    found = self.commands(name, target, inherited)
                else:
                    found = self._take(name, scope, key) if (scope := scope_with_key(self._world, key)) else []
                for commands in found:
                    queue.append(commands, state)
            except TmuxError as error:
                self._tmux.server.messages.add(f"{name}: {error.message}")
        return queue
