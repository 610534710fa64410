"""An attached client that is a program reading control mode's text."""

from __future__ import annotations

import asyncio
import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from shimux.state.buffers import BufferChange
from shimux.state.detach_reason import DetachReason
from shimux.tmux_commands.control.notifications import notification
from shimux.tmux_commands.control.output_queue import OutputQueue
from shimux.tmux_commands.control.replies import ControlCaller
from shimux.tmux_commands.control.subscriptions import Subscriptions
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_lang.errors import TmuxError
from shimux.ui.client import KeyboardClient
from shimux_core.model import Event, EventName, Pane, Window
from shimux_core.server import Connection
from shimux_core.terminal import Output

TOO_FAR_BEHIND = DetachReason("too far behind", 1)
_LARGEST_SIZE = 10_000


class ControlClient(KeyboardClient):
    """Turns events and output into control mode's lines."""

    control = True

    def __init__(self, tmux: Tmux, connection: Connection, flags: Mapping[str, int | str]) -> None:
        super().__init__(tmux, connection)
        server = tmux.server
        self.output_queue = OutputQueue(server, self, lambda: self.end(TOO_FAR_BEHIND))
        numbers = itertools.count(1)
        self.replies = ControlCaller(connection, flags, numbers, self.output_queue.send)
        """Whom its own commands run for."""
        self.replies.unattached_client = self
        self.caller = ControlCaller(connection, flags, numbers, self._say_lines)
        self.caller.client = self
        self._subscriptions = Subscriptions(self, self.say)
        self._sized = False
        self._window_sizes: dict[int, tuple[int, int]] = {}
        self._switched_off: dict[Pane, int] = {}
        """With the offset at which that was done."""
        self._unsaid: list[Event | str] = []
        self._watched: dict[Pane, Callable[[], None]] = {}
        self._unsubscribes = [
            self.world.events.subscribe(self._on_event),
            server.buffers.changed.subscribe(self._on_buffer),
        ]
        for pane in self.world.panes.values():
            self._watch(pane)

    def size_for(self, window: Window | None) -> tuple[int, int] | None:
        """A control client does not affect window sizes until it sets its own."""
        own = self._window_sizes.get(window.id) if window else None
        return own or ((self.cols, self.rows) if self._sized else None)

    def show_message(self, text: str, delay: int | None = None, ignore_keys: bool = False, freeze: bool = True) -> None:
        self.server.messages.add(f"{self.name} message: {text}")
        self.replies.print(f"%message {text}")

    def show_config_errors(self, errors: Sequence[str]) -> None:
        for error in errors:
            self.say(f"%config-error {error}")

    def state_changed(self) -> None:
        self.replies.client = self
        if "no-output" in self.flags:
            self.output_queue.forget()

    def stop_listening(self) -> None:
        self.flush_notifications()
        self._subscriptions.close()
        for unsubscribe in (*self._unsubscribes, *self._watched.values()):
            unsubscribe()

    # Notifications

    def say(self, what: Event | str) -> None:
        """It is sent once the commands that are running have been answered."""
        if not self._unsaid:
            asyncio.get_running_loop().call_soon(self.flush_notifications)
        self._unsaid.append(what)

    def _say_lines(self, data: bytes) -> None:
        self.say(data.decode(errors="surrogateescape").removesuffix("\n"))

    def flush_notifications(self) -> None:
        unsaid, self._unsaid = self._unsaid, []
        lines = [what if isinstance(what, str) else notification(what, self, self.session) for what in unsaid]
        if text := "".join(line + "\n" for line in lines if line):
            self.output_queue.send(text.encode(errors="surrogateescape"))

    def _on_event(self, event: Event) -> None:
        if event.name == EventName.PANE_CREATED and event.pane:
            self._watch(event.pane)
        elif event.name == EventName.PANE_CLOSED and event.pane in self._watched:
            self._watched.pop(event.pane)()
            self._switched_off.pop(event.pane, None)
            self.output_queue.rescue(event.pane)
        else:
            self.say(event)

    def _on_buffer(self, change: BufferChange) -> None:
        self.say(f"%paste-buffer-{'deleted' if change.deleted else 'changed'} {change.name}")

    # Output

    def _watch(self, pane: Pane) -> None:
        self._watched[pane] = pane.terminal.output.subscribe(partial(self._on_output, pane))

    def _on_output(self, pane: Pane, output: Output) -> None:
        unwanted = output.injected or "no-output" in self.flags or pane in self._switched_off
        if not unwanted and self.session in pane.window.sessions:
            self.flush_notifications()
            self.output_queue.send_output(pane, output.offset, output.offset + len(output.data))

    # refresh-client

    def refresh_control(self, call: CommandCall) -> None:
        for report in call.get_all("r"):
            pane, sequence = self._pane_and_rest(report)
            if pane and re.fullmatch(r"\x1b\]1[01];[\w:/#]+(\a|\x1b\\)", sequence):
                # A report of a colour is also the sequence that sets it, which is then what the program is told.
                pane.terminal.inject(sequence.encode())
        for argument in call.get_all("A"):
            pane, state = self._pane_and_rest(argument)
            if pane:
                self._set_flow(pane, state)
        for argument in call.get_all("B"):
            self._subscriptions.change(argument)
        if (size := call.get("C")) is not None:
            self._set_size(size)

    def _pane_and_rest(self, argument: str) -> tuple[Pane | None, str]:
        match = re.fullmatch(r"(?s)%([0-9]{1,10}):(.*)", argument)
        return (self.world.panes.get(int(match[1])), match[2]) if match else (None, "")

    def _set_flow(self, pane: Pane, state: str) -> None:
        output_queue, terminal = self.output_queue, pane.terminal
        if state == "off":
            self._switched_off.setdefault(pane, terminal.offset)
        elif state == "on" and pane in self._switched_off:
            start = max(self._switched_off.pop(pane), terminal.journal.start)
            # tmux does not read a pane that all clients have switched off, so its only client misses nothing.
            if sum(session.attached for session in pane.window.sessions) == 1:
                asyncio.get_running_loop().call_soon(output_queue.send_output, pane, start, terminal.offset)
        elif state == "pause" and pane not in output_queue.paused:
            output_queue.paused.add(pane)
            output_queue.forget(pane)
            self.replies.print(f"%pause %{pane.id}")
        elif state == "continue" and pane in output_queue.paused:
            output_queue.paused.remove(pane)
            self.replies.print(f"%continue %{pane.id}")

    def _set_size(self, text: str) -> None:
        if cleared := re.fullmatch(r"@([0-9]{1,10}):?", text):
            self._window_sizes.pop(int(cleared[1]), None)
        elif match := re.match(r"(?:@([0-9]{1,10}):)?([0-9]{1,10})[x,]([0-9]{1,10})", text):
            size = int(match[2]), int(match[3])
            if min(size) < 1 or max(size) > _LARGEST_SIZE:
                raise TmuxError("size too small or too big")
            if match[1]:
                self._window_sizes[int(match[1])] = size
            else:
                (self.cols, self.rows), self._sized = size, True
        else:
            raise TmuxError("bad size argument")
        before = {link.window: (link.window.cols, link.window.rows) for link in self.target.session.links}
        self.server.clients.resize_windows(hidden_too=True)
        # A client learns what came of its request from the layouts, so it gets those that stayed the same too.
        for window, old_size in before.items():
            if old_size == (window.cols, window.rows) and self.size_for(window):
                self.say(Event(EventName.WINDOW_LAYOUT_CHANGED, window=window))
