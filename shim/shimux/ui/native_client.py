"""Attaching a person by a native verb: no status line for one pane, fixed keys, and an end when the programs end."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from typing import Literal

from shimux.state.detach_reason import DetachReason
from shimux.state.policy import NATIVE_CLIENT, RUN_MARK, policy_of
from shimux.tmux_engine.runtime import Tmux
from shimux.tty.decoder import Input
from shimux.tty.features import Features, terminfo_entry
from shimux.tty.inline import InlinePainter, InlineProgress
from shimux.tty.modes import TerminalModes
from shimux.ui.double_press import DoublePress
from shimux.ui.draw import status
from shimux.ui.draw.desired_modes import native_modes
from shimux.ui.draw.pane_view import SYNCHRONIZED_SECONDS, FrameHold
from shimux.ui.terminal_client import TerminalClient
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.keys import Key, Mod
from shimux_core.model import Event, EventName, Pane, Session, Window
from shimux_core.screen.widths import unmarked
from shimux_core.server import Connection

Outcome = Literal["detached", "ended", "killed"]


async def attach_person(
    tmux: Tmux,
    connection: Connection,
    env: Mapping[str, str],
    session: Session,
    *,
    inline: bool = False,
    read_only: bool = False,
    stay_if_ended: bool = False,
) -> Outcome:
    """Returns when the person has their terminal back.

    With `inline` the output appears below their prompt and stays there; otherwise it takes the alternate screen.
    """
    server = tmux.server
    terminal = connection.terminal or await connection.describe_terminal()
    if any(pane.terminal.tty == terminal.name and pane.terminal.running for pane in session.panes):
        raise ShimuxError(ErrorCode.NESTED, f"this terminal is inside {session.name!r} itself; attach from another one")
    # An unsuitable terminal is no reason not to run a command, so it is taken for a plain one.
    terminfo = {"clear": "", **await terminfo_entry(env)}
    features = Features(terminfo, env, server.world.server_options)
    features.add("title hyperlinks" if "bpaste" in features else "")
    if not session.alive:
        return "killed"
    client = NativeClient(tmux, connection, features, session, inline)
    client.flags = {"read-only", "ignore-size"} if read_only else set()
    try:
        if not server.clients.reattach(client):
            client.switch(session)
        await client.open()
        client.begin(stay_if_ended)
        await client.run()
    finally:
        client.close()
    return client.outcome


class NativeClient(TerminalClient):
    """A terminal attached by `attach`, `run` or `open`."""

    policy = NATIVE_CLIENT

    def __init__(self, tmux: Tmux, connection: Connection, features: Features, session: Session, inline: bool) -> None:
        super().__init__(tmux, connection, features)
        self.outcome: Outcome = "detached"
        self._own_session, self._own_pane = session, session.active_pane
        self._wants_inline = inline
        self._inline: InlinePainter | None = None
        self._progress = tmux.server.store.table("inline-clients", InlineProgress)
        self._hold = FrameHold()
        self._in_full_screen = False
        actions = {Key("c", Mod.CTRL): self.detach, Key("x", Mod.CTRL): self._kill}
        self._double_press = DoublePress(actions, self.keyboard.take)
        self._unsubscribe = self.world.events.subscribe(self._on_event)

    def begin(self, stay_if_ended: bool) -> None:
        if self._wants_inline:
            advice = f"see `shimux read {shlex.quote(self._own_session.name)} --all`"
            earlier = self._progress.get(str(self.pid)) if self.server.recovered else None
            self._inline = InlinePainter(self._sgr_writer, self._own_pane.terminal.screen, advice, earlier)
        else:
            self.queries.ask()
        if self.ended.done():
            self._leave_output()
        elif self._is_over() and stay_if_ended:
            self.show_message("The program has ended. Ctrl-b [ scrolls back, Ctrl-b d leaves.", 0, freeze=False)
        elif self._is_over():
            self.end(DetachReason("exited"))

    @property
    def status_lines(self) -> int:
        links = self.session.links if self.session else []
        return super().status_lines if len(links) > 1 or (links and len(links[0].window.panes) > 1) else 0

    def size_for(self, window: Window | None) -> tuple[int, int] | None:
        return None if self.read_only else super().size_for(window)

    # Ending

    def _on_event(self, event: Event) -> None:
        if event.name in (EventName.PANE_DIED, EventName.PANE_CLOSED) and self._is_open and self._is_over():
            self.end(DetachReason("exited"))

    def _is_over(self) -> bool:
        return self.session is not None and self.session.alive and self.session.ended

    def _kill(self) -> None:
        self.server.spawn(self.server.cleanup.kill([self._own_session]))

    def end(self, detach: DetachReason) -> None:
        if not self.ended.done():
            pane = self._own_pane
            killed = (
                self.server.cleanup.was_killed(pane)
                if policy_of(self._own_session).keeps_ended_panes
                else not pane.terminal.exit
            )
            if not detach.reason.startswith("detached"):
                self.outcome = "killed" if killed or detach.status else "ended"
            self._leave_output()
        super().end(detach)

    def _leave_output(self) -> None:
        """Before the pane gets its old size back, which would rewrap it."""
        screen = self._own_pane.terminal.screen
        if self._inline and not self.suspended:
            self._set_modes(TerminalModes())
            if not screen.modes.alternate_screen:
                self._write(self._inline.finish(screen, fresh_line=self.outcome != "ended"))
            self._inline = None

    def close(self) -> None:
        self._unsubscribe()
        self._double_press.drop()
        if not self.server.stopping:
            self._progress.pop(str(self.pid), None)
        super().close()

    # Input

    def _take_typed(self, typed: list[Input]) -> None:
        if self.read_only or self.session is not self._own_session or not self.options.get(RUN_MARK):
            self.keyboard.take(typed)
            return
        for each in typed:
            if self.session:
                self._double_press.take(each, self._is_plain(self.active_pane) and self.key_table == "root")

    def _is_plain(self, pane: Pane) -> bool:
        return not (pane.modes or self.overlay or self.prompt or pane.terminal.screen.modes.alternate_screen)

    # Output

    def _desired_modes(self) -> TerminalModes:
        return native_modes(self, self._in_full_screen)

    def _continued(self) -> None:
        if self._inline:
            # A shell has written to the terminal meanwhile, so the pane begins anew at the cursor.
            self._inline.start_here()
        super()._continued()

    def _paint_frame(self) -> None:
        pane = self.active_pane
        alone = pane is self._own_pane and (pane.cols, pane.rows) == (self.cols, self.rows)
        inline = self._inline if alone and self._is_plain(pane) else None
        if self._in_full_screen != (inline is None):
            self._in_full_screen = inline is None
            self._painter.forget()
            self._modes_basis = None
            self._cursor = ""
        if inline is None:
            super()._paint_frame()
        elif self._hold.holds(pane):
            self._redraw_after("synchronized", SYNCHRONIZED_SECONDS)
        else:
            self._paint_inline(inline, pane)

    def _paint_inline(self, inline: InlinePainter, pane: Pane) -> None:
        screen = pane.terminal.screen
        self._set_modes(self._desired_modes())
        changes = inline.paint(
            screen, status.draw_message(self, self.message.text, self.cols) if self.message else None
        )
        if self._progress.get(str(self.pid)) != inline.progress:
            self._progress[str(self.pid)] = inline.progress
        self._show(unmarked(changes), f"\x1b[{screen.cursor.x + 1}G", screen.cursor.visible)
        if inline.behind(screen):
            self.redraw_panes()
