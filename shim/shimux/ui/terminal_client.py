"""A client that is a person's terminal."""

from __future__ import annotations

import asyncio
import base64
import time
from contextlib import suppress

from shimux.state.detach_reason import DetachReason
from shimux.state.theme import theme_of
from shimux.tmux_engine.runtime import Tmux
from shimux.tty.decoder import UNKNOWN, Input, Press, Report
from shimux.tty.features import Features
from shimux.tty.frame_rate import FrameRate
from shimux.tty.lines import mask_controls
from shimux.tty.modes import TerminalModes, transition, undo
from shimux.tty.painter import Painter
from shimux.tty.sgr_writer import SgrWriter
from shimux.tty.terminal_input import TerminalInput
from shimux.ui.client import KeyboardClient
from shimux.ui.draw.desired_modes import desired_modes, progress_of
from shimux.ui.draw.pane_view import SYNCHRONIZED_SECONDS
from shimux.ui.draw.scene import Scene
from shimux.ui.input.receipts import Receipts
from shimux.ui.queries import TerminalQueries
from shimux_core.base import limits
from shimux_core.base.errors import ShimuxError
from shimux_core.model import EventName, Pane
from shimux_core.screen.widths import unmarked
from shimux_core.server import Connection

_BACKLOG_BYTES = 4 << 20
"""Bells, clipboards and passthrough cannot be made again from state; past this backlog they are dropped."""


class TerminalClient(KeyboardClient):
    """Paints frames on the terminal and decodes what it sends."""

    features: Features

    def __init__(self, tmux: Tmux, connection: Connection, features: Features) -> None:
        """The connection's terminal must have been described."""
        super().__init__(tmux, connection)
        self.features = features
        self._sgr_writer = SgrWriter(features, lambda: theme_of(self))
        self._scene, self._painter = Scene(self), Painter(self._sgr_writer)
        self._frame_rate = FrameRate(connection, self._paint)
        self._input = TerminalInput(self.world.server_options, self._take)
        self._terminal_modes = TerminalModes()
        self._cursor = ""
        self._title: str | None = None
        self._title_is_stale = self._is_stale = True
        self._modes_basis: object = None
        self.queries = TerminalQueries(self)
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._is_open = False
        self._clears = self.world.server_options.flag("clear-on-attach")
        self._measure()

    async def open(self) -> None:
        """Takes over the terminal. A client can have a session before this, and is then not painted yet."""
        restore = undo(self._terminal_modes).encode()
        receipts = Receipts(self)
        earlier = receipts.recorded
        receipts.confirm()
        await self.connection.open_terminal(self._input.feed, self._resized, restore, self._continued)
        self.keyboard.count_with(receipts)
        self._input.begin(earlier.pasting and not earlier.covered)
        self.connection.on_message(self._drop_backlog if earlier.covered else self._feed_backlog)
        self._is_open = True
        self._resized(self.cols, self.rows)

    async def run(self) -> DetachReason:
        """Until it is detached or its session ends; then gives the terminal back."""
        try:
            detach = await self.ended
        finally:
            self.close()
        await self.queries.answered()
        self.connection.close_terminal()
        return detach

    def close(self) -> None:
        self._frame_rate.stop()
        self._input.stop()
        for timer in self._timers.values():
            timer.cancel()
        super().close()

    # Input

    def _take(self, inputs: list[Input]) -> None:
        typed = [
            Press(UNKNOWN, found.data) if isinstance(found, Report) and not self.queries.take(found) else found
            for found in inputs
        ]
        if typed and self.session:
            self._frame_rate.expect_echo()
            self._take_typed(typed)

    def _feed_backlog(self, data: bytes) -> None:
        with self.keyboard.burst.ignored():
            self._input.feed(data)

    def _drop_backlog(self, data: bytes) -> None:
        """Keys meant for a prompt or a mode that has ended with its server could do harm in a shell."""
        self.keyboard.take([Report("dropped", "", data)])
        self.show_message("A server restart closed the prompt or mode; the last keys were dropped", 0)

    def _take_typed(self, typed: list[Input]) -> None:
        self.keyboard.take(typed)

    def _measure(self) -> None:
        if terminal := self.connection.terminal:
            self.tty = terminal.name
            self.cols = min(terminal.cols, limits.MAX_COLS)
            self.rows = min(terminal.rows, limits.MAX_ROWS, limits.MAX_CELLS // self.cols)
            self.cell_size = (terminal.width_pixels // terminal.cols, terminal.height_pixels // terminal.rows)

    def _resized(self, cols: int, rows: int) -> None:
        before = (self.cols, self.rows)
        self._measure()
        if self.session and before != (self.cols, self.rows):
            self.notify(EventName.CLIENT_RESIZED)
            self.server.clients.note_activity(self)
            self.server.clients.resize_windows()
            if self.overlay:
                self.overlay.resized()
        self.repaint()

    # Lending the terminal

    def suspend(self) -> None:
        if not self.suspended:
            self.suspended = True
            self.connection.suspend()

    def lock(self) -> None:
        if not self.suspended and (command := self.options.text("lock-command")):
            self.suspended = True
            self.server.spawn(self._run_lock(command))

    async def _run_lock(self, command: str) -> None:
        with suppress(ShimuxError):
            await self.connection.run_in_terminal(command)

    def _continued(self) -> None:
        self.suspended, self._terminal_modes = False, TerminalModes()
        if self.session:
            self.server.clients.note_activity(self)
            self.server.clients.resize_windows()
        self.repaint()

    # Output

    def redraw(self) -> None:
        self._scene.invalidate()
        self._title_is_stale = self._is_stale = True
        self._frame_rate.request()

    def redraw_panes(self) -> None:
        self._frame_rate.request()

    def repaint(self) -> None:
        self._sgr_writer.refresh()
        self._painter.forget()
        self._cursor = ""
        self.redraw()

    def bell(self) -> None:
        if "bel" not in self.features.withheld:
            self.send_sequence(b"\a")

    def set_clipboard(self, data: bytes) -> None:
        if "clipboard" in self.features:
            self.send_sequence(b"\x1b]52;c;%b\a" % base64.b64encode(data))

    def request_clipboard(self, pane: Pane | None = None, terminator: bytes = b"\x1b\\") -> None:
        self.queries.ask_for_clipboard(pane, terminator)

    def notify_desktop(self, title: str, body: str) -> None:
        text = mask_controls(f"{title}: {body}" if title else body)
        # Terminals take a leading number for a command of ConEmu's.
        self.send_sequence(f"\x1b]9;{' ' * text[:1].isdigit()}{text}\a".encode())

    def pass_through(self, data: bytes) -> None:
        self.queries.program_may_ask = True
        self.send_sequence(data)

    def send_sequence(self, data: bytes) -> None:
        """Writes what is no part of a frame."""
        if self.session and self._is_open and not self.suspended and self.connection.buffered < _BACKLOG_BYTES:
            self.written += len(data)
            self.connection.out(data)

    def _write(self, text: str) -> None:
        data = text.encode(errors="replace")
        self.written += len(data)
        self.connection.out(data)

    def _paint(self) -> None:
        if self.session and self.session.alive and self._is_open and not self.suspended:
            self.server.clients.settle()
            if self._is_stale and self._sgr_writer.theme_changed():
                self._painter.forget()
            self._paint_frame()
            self.connection.flush()
            if self._is_stale:
                self._is_stale = False
                self._start_timers()
                self.keyboard.record()

    def _paint_frame(self) -> None:
        frame = self._scene.compose()
        self._follow_modes()
        cursor = f"\x1b[{frame.cursor.y + 1};{frame.cursor.x + 1}H"
        self._show(unmarked(self._painter.paint(frame.lines, self.cols)), cursor, frame.cursor.visible)
        if frame.incomplete:
            self._redraw_after("synchronized", SYNCHRONIZED_SECONDS)

    def _show(self, changes: str, placing: str, visible: bool) -> None:
        """The cursor is hidden while it jumps about, for terminals without synchronized updates."""
        withheld = self.features.withheld
        hide = "" if "civis" in withheld else "\x1b[?25l"
        cursor = placing + ("\x1b[?25h" if visible else hide)
        if changes:
            update = f"{hide if len(changes) > 256 else ''}{changes}{cursor}"
            self._write(update if "Sync" in withheld else f"\x1b[?2026h{update}\x1b[?2026l")
        elif cursor != self._cursor:
            self._write(cursor)
        self._cursor = cursor

    def _desired_modes(self) -> TerminalModes:
        if self._title_is_stale:
            template = self.options.text("set-titles-string") if self.options.flag("set-titles") else None
            self._title = template and self.expand(template, self.target, time=True)
            self._title_is_stale = False
        desired = desired_modes(self, self._title)
        return desired if self._clears else desired._replace(alternate_screen=False, drawn_over=True)

    def _follow_modes(self) -> None:
        """Between calls to `redraw`, only what programs have set can call for other modes."""
        pane = self.active_pane
        screen, shown = pane.terminal.screen, [other.terminal.screen.modes for other in pane.window.panes]
        basis = (shown, screen.cursor.style, screen.colors, screen.title, screen.working_directory, progress_of(self))
        if self._is_stale or self.overlay or basis != self._modes_basis:
            self._modes_basis = basis
            self._set_modes(self._desired_modes())

    def _set_modes(self, desired: TerminalModes) -> None:
        if desired != self._terminal_modes:
            self.connection.set_restore(undo(desired).encode())
            if desired.drawn_over and not self._terminal_modes.drawn_over and not self._clears:
                # What the terminal shows is scrolled into its history.
                self._write(f"\x1b[{self.rows}H" + "\n" * self.rows)
            self._write(transition(self._terminal_modes, desired))
            self._terminal_modes = desired

    # Timers

    def _start_timers(self) -> None:
        if self.status_lines and (interval := self.options.number("status-interval")):
            self._redraw_after(f"status {interval}", interval - time.time() % interval)
        if self.policy.locks_when_idle and (idle := self.options.number("lock-after-time")):
            assert self.session is not None
            if (left := self.session.activity_at + idle - time.time()) > 0:
                self._redraw_after(f"lock {idle}", left)
            else:
                self.lock()

    def _redraw_after(self, purpose: str, seconds: float) -> None:
        def expire() -> None:
            del self._timers[purpose]
            self.redraw()

        if purpose not in self._timers:
            self._timers[purpose] = asyncio.get_running_loop().call_later(seconds, expire)
