"""Running hooks: those that follow a command, and those of the model's events."""

from __future__ import annotations

import asyncio
from collections import deque
from typing import TYPE_CHECKING, cast

from shimux.state.policy import policy_of
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.callers import HookCaller
from shimux.tmux_engine.queue import Queue, QueueState, Waiting
from shimux.tmux_formats import Value
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.options.table import OPTIONS, SCOPES
from shimux.tmux_lang.syntax import Commands, Statement
from shimux_core.model.events import Event, OptionChange
from shimux_core.model.options import Options
from shimux_core.model.targets import Target, most_recent

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.tmux_engine.runtime import Tmux


class Hooks:
    """Runs the hooks. Events' hooks run one after another, so one that waits holds up the later ones, as in tmux."""

    def __init__(self, tmux: Tmux) -> None:
        self._tmux, self._world = tmux, tmux.world
        self._events: deque[tuple[Event, dict[str, Value]]] = deque()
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

    @property
    def busy(self) -> bool:
        return self._waiting or any(event.name in self._ever_set for event, _ in self._events)

    def _note_option(self, change: OptionChange) -> None:
        self._ever_set.add(change.name)

    def _note_event(self, event: Event) -> None:
        if event.name in OPTIONS and not self._running:
            if not self._events:
                asyncio.get_running_loop().call_soon(self._tmux.queue_stopped)
            self._events.append((event, _describe_event(event)))

    def commands(self, name: str, target: Target | None, inherited: bool = True) -> list[Commands]:
        """A user option can serve as a hook, for `set-hook -R`."""
        from shimux.tmux_lang.parser import parse_stored

        world = self._world
        scopes: list[Options] = [target.session.options, target.pane.options] if target else [world.session_options]
        if SCOPES.get(name) == "window":
            scopes = [target.pane.options, target.window.options] if target else []
        if name in OPTIONS and not OPTIONS[name].is_hook:
            return []
        for scope in scopes:
            value = scope.get(name) if inherited else scope.local.get(name)
            if value is not None:
                texts = [value[index] for index in sorted(value)] if isinstance(value, dict) else [str(value)]
                return [parse_stored(text) for text in texts]
        return []

    def follow(self, call: CommandCall) -> None:
        """Inserts the command's after-hook, or `command-error`."""
        name = "command-error" if call.failed else call.after_hook
        if name is None or name not in self._ever_set:
            return
        target = next((t for t in (call.hook_target, call.found) if t and t.valid), None) or call.current
        state = QueueState(target, call.mouse, call.key, {"hook": name, **_describe_arguments(call.statement)}, True)
        for commands in self.commands(name, target):
            call.insert(commands, state)

    def run_pending(self) -> None:
        while self._events and not (self._running or self._waiting):
            event, variables = self._events.popleft()
            if event.name not in self._ever_set:
                continue
            queue = self._queue_for(event, variables)
            if waiting := self._advance(queue):
                self._waiting = True
                self._tmux.server.spawn(self._finish(queue, waiting))

    def _advance(self, queue: Queue) -> Waiting | None:
        """Commands run by a hook fire no further hooks."""
        self._running = True
        try:
            return queue.advance()
        finally:
            self._running = False

    async def _finish(self, queue: Queue, waiting: Waiting | None) -> None:
        try:
            while waiting:
                await waiting
                waiting = self._advance(queue)
        finally:
            self._waiting = False
        self._tmux.queue_stopped()

    def _queue_for(self, event: Event, variables: dict[str, Value]) -> Queue:
        target = _target_of(event)
        subject = event.session or event.window
        inherited = subject is None or policy_of(subject).global_hooks or event.client is not None
        recent = most_recent(self._world)
        queue = Queue(self._tmux, HookCaller(self._tmux.best_client(recent.session if recent else None)))
        if target or inherited:
            target = target or recent
            state = QueueState(target, variables=variables, in_hook=True)
            try:
                for commands in self.commands(event.name, target, inherited):
                    queue.append(commands, state)
            except TmuxError as error:
                self._tmux.server.messages.add(f"{event.name}: {error.message}")
        return queue


def _target_of(event: Event) -> Target | None:
    """None if the event's subject no longer exists."""
    session, window, pane = event.session, event.window, event.pane
    if event.client is not None and not session:
        session = cast("Client", event.client).session
    if any(subject and not subject.alive for subject in (session, window, pane)):
        return None
    if pane:
        return Target.of_pane(pane)
    if session and window:
        return Target.of_link(link) if (link := session.link_to(window)) else None
    if window:
        return Target.of_window(window)
    return Target.of_session(session) if session else None


def _describe_event(event: Event) -> dict[str, Value]:
    variables: dict[str, Value] = {"hook": event.name}
    if event.client is not None:
        variables["hook_client"] = cast("Client", event.client).name
    if event.session:
        variables |= {"hook_session": f"${event.session.id}", "hook_session_name": event.session.name}
    if event.pane:
        variables["hook_pane"] = f"%{event.pane.id}"
    elif event.window:
        variables |= {"hook_window": f"@{event.window.id}", "hook_window_name": event.window.name}
    return variables


def _describe_arguments(statement: Statement) -> dict[str, Value]:
    variables: dict[str, Value] = {"hook_arguments": str(statement).partition(" ")[2]}
    variables |= {f"hook_argument_{position}": str(arg) for position, arg in enumerate(statement.args)}
    for flag, values in statement.flags.items():
        if flag + ":" in statement.command.flags:
            variables[f"hook_flag_{flag}"] = values[-1]
            variables |= {f"hook_flag_{flag}_{position}": value for position, value in enumerate(values)}
        else:
            variables[f"hook_flag_{flag}"] = "1"
    return variables
