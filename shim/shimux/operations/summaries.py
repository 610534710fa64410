"""Sessions and panes as callers see them, and tables of them for people."""

from __future__ import annotations

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from shimux.operations.declare import CliOutput, documented_field
from shimux_core.base import codec
from shimux_core.base.text import escape_controls

if TYPE_CHECKING:
    from shimux_core.model import Pane, Session

State = Literal["running", "paused", "exited"]


@dataclass
class Text:
    """A result that is only text."""

    text: str


def show_text(request: object, result: Text) -> CliOutput:
    return CliOutput(result.text)


def show_json(request: object, result: object) -> CliOutput:
    return CliOutput(json.dumps(codec.to_json(result), indent=2) + "\n")


@dataclass(kw_only=True)
class PaneInfo:
    """A pane and its program."""

    pane: str = documented_field("the pane as a target, such as %3")
    state: State
    pid: int
    command: str = documented_field("what was started, quoted as for a shell")
    cwd: str = documented_field("the program's working directory; where it started, once it has ended")
    exit_code: int | None = documented_field("null while it runs; 128+n if signal n ended it")
    cols: int
    rows: int
    label: str = documented_field("as `label` set it", default="")


@dataclass(kw_only=True)
class _Named:
    id: str
    name: str


@dataclass(kw_only=True)
class SessionInfo(PaneInfo, _Named):
    """A session, with the facts of its active pane."""

    attached: int = documented_field("how many clients are attached")
    created_at: float = documented_field("Unix time")


def pane_info(pane: Pane) -> PaneInfo:
    from shimux_core.terminal import processes

    terminal = pane.terminal
    # A one-word command given to `tmux` is a shell line already.
    is_shell_line = len(pane.command) == 1 and pane.launch.argv[1:2] == ["-c"]
    return PaneInfo(
        pane=f"%{pane.id}",
        state="exited" if terminal.exit else "paused" if terminal.paused else "running",
        pid=terminal.pid,
        command=pane.command[0] if is_shell_line else shlex.join(pane.command) or pane.shell,
        cwd=(processes.cwd(terminal.pid) if terminal.running else None) or pane.launch.cwd,
        exit_code=terminal.exit.status if terminal.exit else None,
        cols=pane.cols,
        rows=pane.rows,
        label=pane.label,
    )


def session_info(session: Session, pane: Pane | None = None) -> SessionInfo:
    """With the facts of `pane`; by default the active one, or one that still runs if that has ended."""
    if pane is None:
        pane = next((pane for pane in (session.active_pane, *session.panes) if not pane.dead), session.active_pane)
    return SessionInfo(
        id=session.uid,
        name=session.name,
        attached=session.attached,
        created_at=session.created_at,
        **vars(pane_info(pane)),
    )


def state_text(info: PaneInfo) -> str:
    return f"exited {info.exit_code}" if info.state == "exited" else info.state


def table(rows: Sequence[Sequence[str]]) -> str:
    from shimux_core.screen.widths import text_width

    cells = [[escape_controls(cell) for cell in row] for row in rows]
    widths = [max(map(text_width, column)) for column in zip(*cells, strict=True)]
    padded = (
        [cell + " " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells
    )
    return "".join("  ".join(row).rstrip() + "\n" for row in padded)
