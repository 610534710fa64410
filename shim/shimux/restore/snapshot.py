"""What the record keeps of a running session.

Nothing that was typed is kept, so a shell is its directory and not the command that it is running.
"""

from __future__ import annotations

import dataclasses
import os
import re
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux.restore import secrets
from shimux.restore.records import SavedAgent, SavedPane, SavedSession, SavedWindow
from shimux.state.policy import RUN_MARK
from shimux_core.activity.foreground import foreground_shell
from shimux_core.model import Link, Pane, Session
from shimux_core.model.layout import text
from shimux_core.terminal import processes

if TYPE_CHECKING:
    from shimux.agents.runtime import Agents
    from shimux.state.server_state import ServerState

_FOLLOW_SECONDS = 10.0
"""No event tells of a change of directory. So long after a pane's last output, it is still looked for."""


@dataclasses.dataclass
class _Program:
    """What is known of a pane's present program."""

    pid: int
    directory: str
    command: list[str]
    secrets: dict[str, str]
    offset: int = -1
    in_job: bool = False


class Snapshots:
    """Makes saved sessions. It asks the system only about panes that have printed lately."""

    def __init__(self, server: ServerState, agents: Callable[[], Agents | None]) -> None:
        self._server, self._agents = server, agents
        self._programs: dict[Pane, _Program] = {}

    def forget(self, pane: Pane) -> None:
        self._programs.pop(pane, None)

    @property
    def may_change_silently(self) -> bool:
        return any(program.in_job and _printed_lately(pane) for pane, program in self._programs.items())

    def of(self, session: Session, thorough: bool = False) -> SavedSession | None:
        """None for one that has ended or is being killed."""
        if not session.alive or session.ended:
            return None
        windows = [window for link in session.links if (window := self._window(link, thorough)).panes]
        if not windows:
            return None
        by_run = bool(session.options.local.get(RUN_MARK))
        return SavedSession(
            session.uid,
            self._name_without_secrets(session) if by_run else session.name,
            session.cwd,
            session.native,
            windows,
            session.current.index,
            session.group.name if session.group else None,
            by_run,
        )

    def _name_without_secrets(self, session: Session) -> str:
        """`run` names a session after its command, in lower case and cut short."""
        name = session.name
        for secret in self._program(session.panes[0]).secrets:
            words = "-".join(re.findall(r"[^\W_]+", secret.lower()))
            # It may be joined to a flag, and a number may follow what is left of it.
            stem = re.sub(r"-\d{1,3}$", "", name)
            for at in range(len(name) - 3 if words else 0):
                if any(len(rest := one[at:]) > 3 and words.startswith(rest[: len(words)]) for one in (name, stem)):
                    name = f"{name[:at].rstrip('-') or 'session'}-{session.uid}"
                    break
        return name

    def _window(self, link: Link, thorough: bool) -> SavedWindow:
        window, world = link.window, self._server.world
        cells = (*window.layout.leaves(), *reversed(window.floats))
        panes = [world.panes[cell.pane] for cell in cells if cell.pane is not None]
        return SavedWindow(
            window.id,
            link.index,
            window.name if window.options.local.get("automatic-rename") is False else None,
            text.dump(window.layout),
            *((window.asked_cols, window.asked_rows) if link.session.native else (window.cols, window.rows)),
            [self._pane(pane, link.session, thorough) for pane in panes if not self._server.cleanup.was_killed(pane)],
            window.active.id,
            window.zoomed,
        )

    def _program(self, pane: Pane) -> _Program:
        program = self._programs.get(pane)
        if program is None or program.pid != pane.terminal.pid:
            found = secrets.found_in(pane.command, pane.launch.env) if pane.command else {}
            command = secrets.withhold(pane.command, found)
            program = self._programs[pane] = _Program(pane.terminal.pid, pane.launch.cwd, command, found)
        return program

    def _pane(self, pane: Pane, session: Session, thorough: bool) -> SavedPane:
        program, agent = self._program(pane), self._agent(pane)
        is_default = not session.native and pane.command == [session.options.text("default-command")]
        command = [] if agent or is_default else program.command
        shell_line = len(command) == 1 and pane.launch.argv[1:2] == ["-c"]
        if pane.terminal.running and (not command or is_shell(command)):
            changed = program.offset != pane.terminal.offset or (program.in_job and _printed_lately(pane))
            if thorough or changed:
                self._follow(pane, program, agent is not None)
        remain = pane.options.local.get("remain-on-exit") or pane.window.options.local.get("remain-on-exit") or ""
        place = [(cell := pane.cell).cols, cell.rows, cell.x, cell.y] if pane.floating else []
        return SavedPane(
            pane.id, program.directory, command, shell_line, pane.dead, pane.label, str(remain), agent, place
        )

    def _follow(self, pane: Pane, program: _Program, is_agent: bool) -> None:
        terminal = pane.terminal
        pid = terminal.foreground_pid() or terminal.pid
        program.offset, program.in_job = terminal.offset, pid != terminal.pid
        if program.in_job and not is_agent and not foreground_shell(self._server.activity.of(terminal)):
            pid = terminal.pid
        if directory := processes.cwd(pid):
            program.directory = directory if os.path.isdir(directory) else directory.removesuffix(" (deleted)")

    def _agent(self, pane: Pane) -> SavedAgent | None:
        if (agents := self._agents()) is None:
            return None
        found, saved = agents.tracker.in_pane(pane), agents.saved(pane)
        # One that was started by hand and cannot be resumed is like any other command of that pane.
        if not (found and saved and (found.spawned or saved.conversation)):
            return None
        args = secrets.withhold(saved.args, secrets.found_in(saved.args, pane.launch.env) if saved.args else {})
        return SavedAgent(saved.kind, saved.conversation, saved.model, args, saved.parent, saved.parent_name)


def is_shell(command: list[str]) -> bool:
    """Whether it only starts an interactive shell."""
    shell = r"(/[\w./+-]*/)?(ba|z|fi|da|a|k|mk|t?c)?sh( (-[ilf]+|--(login|norc|noprofile|no-config|no-rcs)))*"
    return re.fullmatch(shell, " ".join(command)) is not None


def _printed_lately(pane: Pane) -> bool:
    return time.time() - pane.terminal.last_output_at < _FOLLOW_SECONDS
