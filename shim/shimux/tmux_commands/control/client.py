"""An attached client that is a program reading control mode's text."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from shimux.state.buffers import BufferChange
from shimux.state.detach_reason import DetachReason
from shimux.tmux_commands.control.notifications import notification
from shimux.tmux_commands.control.output_queue import OutputQueue
from shimux.tmux_commands.control.replies import ControlCaller, LineCaller
from shimux.tmux_commands.control.stored import Stored
from shimux.tmux_commands.control.subscriptions import Subscriptions
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_lang.errors import TmuxError
from shimux.ui.client import KeyboardClient
from shimux_core.base.broadcast import Broadcast
from shimux_core.model import Event, EventName, Pane, Window
from shimux_core.screen.palette import BACKGROUND, FOREGROUND, parse_color
from shimux_core.server import Connection
from shimux_core.terminal import Output

TOO_FAR_BEHIND = DetachReason("too far behind", 1)
_LARGEST_SIZE = 10_000


class ControlClient(KeyboardClient):
    """Turns events and output into control mode's lines."""

    control = True

    def __init__(self, tmux: Tmux, connection: Connection, flags: Mapping[str, int | str], stored: Stored) -> None:
        super().__init__(tmux, connection)
        server = tmux.server
        self._stored, self._progress = stored, stored.progress
        self.output_queue = OutputQueue(self, stored, self._give_up)
        self.replies = LineCaller(connection, flags, server.store, self.output_queue.send, stored)
        """Whom its own commands run for."""
        self.replies.unattached_client = self
        self.caller = ControlCaller(connection, flags, server.store, self._say_lines)
        self.caller.client = self
        self.attached: Broadcast[None] = Broadcast()
        """It has got its first session."""
        self.flags, self.pause_after = set(self._progress.flags), self._progress.pause_after
        self.cols, self.rows = self._progress.size or (self.cols, self.rows)
        self._subscriptions = Subscriptions(self, stored, self._send_line)
        self._unsaid: list[Event | str] = [*self._progress.unsaid]
        self._unsaid_stored = len(self._unsaid)
        self._watched: dict[Pane, Callable[[], None]] = {}
        self._unsubscribes = [
            self.world.events.subscribe(self._on_event),
            server.buffers.changed.subscribe(self._on_buffer),
            server.clients.lost.subscribe(lambda name: self.say(f"%client-detached {name}")),
            server.store.committing.subscribe(self._store_unsaid),
            server.commands_ran.subscribe(self._after_commands),
            server.leaving.subscribe(lambda _: self.flush_notifications()),
        ]
        for pane in self.world.panes.values():
            self._watch(pane)
        in_modes = {pane.id for pane in self.world.panes.values() if pane.modes}
        self._unsaid += [f"%pane-mode-changed %{pane_id}" for pane_id in sorted(self._progress.in_modes - in_modes)]
        self._progress.in_modes = in_modes

    def size_for(self, window: Window | None) -> tuple[int, int] | None:
        """A control client does not affect window sizes until it sets one of its own."""
        return (window and self.size_limit(window)) or self._progress.size

    def size_limit(self, window: Window) -> tuple[int, int] | None:
        return self._progress.window_sizes.get(window.id)

    def limited_windows(self) -> list[Window]:
        return [window for key in self._progress.window_sizes if (window := self.world.windows.get(key))]

    def end(self, detach: DetachReason) -> None:
        if self.session and detach.reason == "server exited":
            # tmux closes its sessions one by one as it exits.
            self._unsaid += ["%sessions-changed"] * len(self.world.visible_sessions())
        super().end(detach)
        self._progress.ending = self._progress.ending or self.ended.result()
        self._stored.save()

    def _give_up(self) -> None:
        """Also for a client that has ended, and has yet to read what came before."""
        self._progress.ending = TOO_FAR_BEHIND
        self.end(TOO_FAR_BEHIND)

    def show_message(self, text: str, delay: int | None = None, ignore_keys: bool = False, freeze: bool = True) -> None:
        self.server.messages.add(f"{self.name} message: {text}")
        self.replies.print(f"%message {text}")

    def show_config_errors(self, errors: Sequence[str]) -> None:
        for error in errors:
            self.say(f"%config-error {error}")

    def show_startup_errors(self) -> None:
        for error in self.tmux.life.config.pop("errors", []):
            self.replies.print(f"%config-error {error}")

    def set_flags(self, text: str) -> None:
        super().set_flags(text)
        self._progress.flags, self._progress.pause_after = self.flags, self.pause_after
        self._stored.save()

    def state_changed(self) -> None:
        if self.replies.client is None:
            self.replies.client = self
            self.attached.emit(None)
            self.show_startup_errors()
        if "no-output" in self.flags:
            self.output_queue.forget()
            self._progress.missed.clear()
        self._follow_panes()

    def stop_listening(self) -> None:
        self.flush_notifications()
        self._subscriptions.close()
        self._follow_panes()
        for unsubscribe in (*self._unsubscribes, *self._watched.values()):
            unsubscribe()

    # Notifications

    def say(self, what: Event | str) -> None:
        """It is sent once the commands that are running have been answered."""
        if self.server.stop_cause and self.ended.done():
            return
        if not self._unsaid:
            asyncio.get_running_loop().call_soon(self.flush_notifications)
        self._unsaid.append(what)

    def _lines(self, unsaid: list[Event | str]) -> list[str]:
        lines = (what if isinstance(what, str) else notification(what, self, self.session) for what in unsaid)
        return [line for line in lines if line]

    def _store_unsaid(self, _: None) -> None:
        """A change that is stored before it is notified leaves its notification for the next server."""
        new, self._unsaid_stored = self._unsaid[self._unsaid_stored :], len(self._unsaid)
        if lines := self._lines(new):
            self._progress.unsaid += lines
            self._stored.save()

    def _say_lines(self, data: bytes) -> None:
        self.say(data.decode(errors="surrogateescape").removesuffix("\n"))

    def _send_line(self, line: str) -> None:
        self.output_queue.send(line.encode(errors="surrogateescape") + b"\n")

    def flush_notifications(self) -> None:
        if not self._unsaid:
            return
        unsaid, self._unsaid, self._unsaid_stored = self._unsaid, [], 0
        if self._progress.unsaid:
            self._progress.unsaid = []
            self._stored.save()
        if text := "".join(line + "\n" for line in self._lines(unsaid)):
            self.output_queue.send(text.encode(errors="surrogateescape"))
        self._follow_panes()

    def _after_commands(self, _: None) -> None:
        """So that notifications are stored in one commit with the changes that they describe."""
        if not self.replies.in_block:
            self.flush_notifications()

    def _on_event(self, event: Event) -> None:
        if event.name == EventName.PANE_CREATED and event.pane:
            self._watch(event.pane)
        elif event.name == EventName.PANE_CLOSED and event.pane in self._watched:
            self._watched.pop(event.pane)()
            self._progress.switched_off.discard(event.pane.id)
            self._progress.paused.discard(event.pane.id)
            self._progress.in_modes.discard(event.pane.id)
            self._progress.missed.pop(event.pane.id, None)
            self._progress.colors.pop(event.pane.id, None)
            self.output_queue.rescue(event.pane)
        else:
            if event.name == EventName.PANE_MODE_CHANGED and (pane := event.pane):
                (self._progress.in_modes.add if pane.modes and pane.alive else self._progress.in_modes.discard)(pane.id)
            self.say(event)

    def _on_buffer(self, change: BufferChange) -> None:
        self.say(f"%paste-buffer-{'deleted' if change.deleted else 'changed'} {change.name}")

    # Output

    def _lend_colors(self, pane: Pane) -> None:
        if colors := self._progress.colors.get(pane.id):
            pane.terminal.screen.set_default_colors(*colors)

    def _watch(self, pane: Pane) -> None:
        self._lend_colors(pane)
        self._watched[pane] = pane.terminal.output.subscribe(partial(self._on_output, pane))

    def _on_output(self, pane: Pane, output: Output) -> None:
        # What is injected comes from a command that is still running.
        if not output.injected:
            self.flush_notifications()
        self.output_queue.send_output(pane, output)

    def _follow_panes(self) -> None:
        progress, session = self._progress, self.session
        panes = session.panes if session and session.alive and "no-output" not in self.flags else []
        unwanted = progress.paused | progress.switched_off
        self.output_queue.follow(pane for pane in panes if pane.id not in unwanted)
        for pane_id in progress.switched_off:
            if pane := self.world.panes.get(pane_id):
                self._stop_if_unread(pane)

    def _stop_if_unread(self, pane: Pane) -> None:
        """As in tmux, a pane is not read while every attached client has switched it off."""
        off = [
            isinstance(other, ControlClient) and pane.id in other._progress.switched_off
            for other in self.server.clients
        ]
        if (stop := bool(off) and all(off)) != pane.terminal.paused:
            pane.terminal.pause() if stop else pane.terminal.resume()

    # refresh-client

    def refresh_control(self, call: CommandCall) -> None:
        for report in call.get_all("r"):
            pane, sequence = self._pane_and_rest(report)
            match = re.fullmatch(r"\x1b\]1([01]);([\w:/#, ]+)(?:\a|\x1b\\)", sequence)
            if pane and match and (color := parse_color(match[2])):
                foreground, background = self._progress.colors.get(pane.id, (FOREGROUND, BACKGROUND))
                self._progress.colors[pane.id] = (color, background) if match[1] == "0" else (foreground, color)
                self._lend_colors(pane)
        for argument in call.get_all("A"):
            pane, state = self._pane_and_rest(argument)
            if pane:
                self._set_flow(pane, state)
        for argument in call.get_all("B"):
            self._subscriptions.change(argument)
        if (size := call.get("C")) is not None:
            self._set_size(size)
        self._stored.save()

    def _pane_and_rest(self, argument: str) -> tuple[Pane | None, str]:
        match = re.fullmatch(r"(?s)%([0-9]{1,10}):(.*)", argument)
        return (self.world.panes.get(int(match[1])), match[2]) if match else (None, "")

    def _set_flow(self, pane: Pane, state: str) -> None:
        progress = self._progress
        if state in ("off", "pause") or (state == "continue" and pane.id in progress.paused):
            progress.missed.pop(pane.id, None)
        if state in ("on", "off"):
            (progress.switched_off.add if state == "off" else progress.switched_off.discard)(pane.id)
            self._stop_if_unread(pane)
        elif state == "pause" and pane.id not in progress.paused:
            self.output_queue.pause(pane.id)
            self.replies.print(f"%pause %{pane.id}")
        elif state == "continue" and pane.id in progress.paused:
            progress.paused.remove(pane.id)
            self.replies.print(f"%continue %{pane.id}")
        self._follow_panes()

    def _set_size(self, text: str) -> None:
        if cleared := re.fullmatch(r"@([0-9]{1,10}):?", text):
            if not self._progress.window_sizes.pop(int(cleared[1]), None):
                return
        elif match := re.match(r"(?:@([0-9]{1,10}):)?([0-9]{1,10})[x,]([0-9]{1,10})", text):
            size = int(match[2]), int(match[3])
            if min(size) < 1 or max(size) > _LARGEST_SIZE:
                raise TmuxError("size too small or too big")
            if match[1]:
                self._progress.window_sizes[int(match[1])] = size
            else:
                self.cols, self.rows = size
            self._progress.size = self.cols, self.rows
        else:
            raise TmuxError("bad size argument")
        self.server.clients.resize_windows(hidden_too=True)
