"""What the record keeps of a running session.

Nothing that was typed is kept, so a shell is its directory and not the command that it is running.
"""

from __future__ import annotations

import dataclasses
import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from shimux.agents.config import load_kinds
from shimux.agents.kinds import BUILT_IN, Kind
from shimux.agents.saved import SavedAgent
from shimux.restore import agent_options, secrets
from shimux.restore.records import SavedPane, SavedSession, SavedWindow
from shimux.state.policy import RUN_MARK
from shimux.state.waiting import is_waiting
from shimux_core.activity.foreground import foreground_shell
from shimux_core.base.errors import ShimuxError
from shimux_core.model import Link, Pane, Session
from shimux_core.model.layout import text
from shimux_core.terminal import processes

if TYPE_CHECKING:
    from shimux.agents.runtime import Agents
    from shimux.state.server_state import ServerState

_FOLLOW_SECONDS = 10.0
"""No event tells of a change of directory. So long after a pane's last output, it is looked for often."""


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
    """Makes saved sessions. It asks the system only about panes that have printed or run a job."""

    def __init__(self, server: ServerState, agents: Callable[[], Agents | None]) -> None:
        self._server, self._agents = server, agents
        self._programs: dict[Pane, _Program] = {}

    def forget(self, pane: Pane) -> None:
        self._programs.pop(pane, None)

    @property
    def may_change_silently(self) -> bool:
        return any(program.in_job and _printed_lately(pane) for pane, program in self._programs.items())

    @property
    def has_jobs(self) -> bool:
        """After a silent job, a shell may change its directory and begin the next without printing."""
        return any(program.in_job and pane.terminal.running for pane, program in self._programs.items())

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
            found = _secrets_of(pane) if pane.command else {}
            command = secrets.withhold(pane.command, found)
            program = self._programs[pane] = _Program(pane.terminal.pid, pane.launch.cwd, command, found)
        return program

    def _pane(self, pane: Pane, session: Session, thorough: bool) -> SavedPane:
        program, (agent, left_out) = self._program(pane), self._agent(pane)
        is_default = not session.native and pane.command == [session.options.text("default-command")]
        command = [] if agent or is_default else program.command
        shell_line = len(command) == 1 and pane.launch.argv[1:2] == ["-c"]
        may_have_moved = thorough or program.in_job or program.offset != pane.terminal.offset
        if may_have_moved and pane.terminal.running and (not command or is_shell(command)):
            self._follow(pane, program, agent is not None)
        ended = pane.dead or (agent is not None and is_waiting(pane))
        remain = pane.options.local.get("remain-on-exit") or pane.window.options.local.get("remain-on-exit") or ""
        place = [(cell := pane.cell).cols, cell.rows, cell.x, cell.y] if pane.floating else []
        return SavedPane(
            *(pane.id, program.directory, command, shell_line, ended, pane.label, str(remain), agent, place),
            left_out=left_out,
            given=self._given(pane, session, agent is not None),
            unset=pane.launch.unset,
        )

    def _given(self, pane: Pane, session: Session, is_agent: bool) -> list[str]:
        """The variables that it was started with, and that `restore` cannot set again."""
        launch, agents = pane.launch, self._agents()
        # These are taken from whoever makes the session, and so from whoever restores it.
        updated = self._server.world.session_options.array("update-environment") if session.variables else []
        names = [name for name in session.variables if name in launch.env and not _matches(name, updated)]
        agent = agents.tracker.in_pane(pane) if agents and is_agent else None
        of_kind = agent.kind.env if agent else {}
        return sorted(
            name
            for name in {*launch.given, *names}
            if not name.startswith("SHIMUX_") and (name not in of_kind or of_kind[name] != launch.env.get(name))
        )

    def _follow(self, pane: Pane, program: _Program, is_agent: bool) -> None:
        terminal = pane.terminal
        pid = terminal.foreground_pid() or terminal.pid
        program.offset, program.in_job = terminal.offset, pid != terminal.pid
        if program.in_job and not is_agent and not foreground_shell(self._server.activity.of(terminal)):
            pid = terminal.pid
        if directory := processes.cwd(pid):
            program.directory = directory if os.path.isdir(directory) else directory.removesuffix(" (deleted)")

    def _agent(self, pane: Pane) -> tuple[SavedAgent | None, list[str]]:
        """With the names of the options that it has lost."""
        if (agents := self._agents()) is None:
            return None, []
        found, saved = agents.tracker.in_pane(pane), agents.saved(pane)
        # One that was started by hand and cannot be resumed is like any other command of that pane.
        if not (found and saved and (found.spawned or saved.conversation)):
            return None, []
        launch = pane.launch
        args, left_out = agent_options.without_free_text(found.kind, saved.args, launch.cwd)
        args = secrets.withhold(args, secrets.found_in(args, launch.env, launch.cwd) if args else {})
        return dataclasses.replace(saved, args=args), left_out


def without_commands(saved: SavedSession) -> SavedSession:
    """For `commands = false`: no word of any command is left, not even in the name that `run` made of it."""

    def bare(pane: SavedPane) -> SavedPane:
        agent = pane.agent and dataclasses.replace(pane.agent, args=[])
        left_out = ["its options"] if pane.left_out or agent != pane.agent else []
        command = pane.command if is_shell(pane.command) else []
        shell_line = pane.shell_line and bool(command)
        return dataclasses.replace(pane, command=command, shell_line=shell_line, agent=agent, left_out=left_out)

    windows = [dataclasses.replace(window, panes=list(map(bare, window.panes))) for window in saved.windows]
    name = f"session-{saved.id}" if saved.made_by_run else saved.name
    return dataclasses.replace(saved, name=name, windows=windows, made_by_run=False)


def _secrets_of(pane: Pane) -> dict[str, str]:
    launch = pane.launch
    kinds: list[Kind] = list(BUILT_IN)
    with suppress(ShimuxError):
        kinds[:0] = load_kinds(launch.env, launch.cwd).values()
    prompts = agent_options.prompts_in(pane.command, kinds, launch.cwd)
    return dict.fromkeys(prompts, "") | secrets.found_in(pane.command, launch.env, launch.cwd)


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def is_shell(command: list[str]) -> bool:
    """Whether it only starts an interactive shell."""
    shell = r"(/[\w./+-]*/)?(ba|z|fi|da|a|k|mk|t?c)?sh( (-[ilf]+|--(login|norc|noprofile|no-config|no-rcs)))*"
    return re.fullmatch(shell, " ".join(command)) is not None


def _printed_lately(pane: Pane) -> bool:
    return time.time() - pane.terminal.last_output_at < _FOLLOW_SECONDS
