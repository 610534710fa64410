"""`remain-on-exit-format`: the line drawn on a pane whose program has ended."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.state.policy import policy_of
from shimux_core.model import Event, EventName, Target

if TYPE_CHECKING:
    from shimux.tmux_engine.runtime import Tmux


def announce_death(tmux: Tmux, event: Event) -> None:
    pane = event.pane
    if event.name != EventName.PANE_DIED or pane is None or policy_of(pane.window).keeps_ended_panes:
        return
    notice = ""
    if template := pane.options.text("remain-on-exit-format"):
        from shimux.tty.markup import ansi_line

        line = ansi_line(tmux.expand(template, Target.of_pane(pane)), pane.cols)
        # CAN ends any escape sequence that the program left open.
        notice = f"\x18\x1b[m\x1b[r\x1b[{pane.rows}H\n{line}\x1b[m\r"
    pane.terminal.inject(f"{notice}\x1b[?25l".encode(errors="surrogateescape"))
