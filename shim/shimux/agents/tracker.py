"""Which panes hold agents, who started them, and what their screens say they are doing."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from shimux.agents.config import config_path, load_kinds
from shimux.agents.kinds import BUILT_IN, Kind
from shimux_core.activity.activity import QUIET
from shimux_core.activity.foreground import unhooked_shell
from shimux_core.activity.watch import Watch
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.errors import ShimuxError
from shimux_core.model import EventName
from shimux_core.screen.protocol import Attr, Row, Run
from shimux_core.terminal import processes

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState
    from shimux_core.activity import Activity, State
    from shimux_core.model import Event, Pane, Session

_DRAFT_SECONDS = 2.0
"""A person's keys that have left the prompt empty for this long were no draft: they answered a question, say."""
_PROMPT_ROWS = 4
_RECOGNISED_TAIL = 20
_GLANCE_SECONDS = 0.1
_MATCH_SECONDS = 0.1
_CONFIG_SECONDS = 1.0


@dataclass
class Spawned:
    """The stored record of how `agent spawn` started a session."""

    kind: Kind
    model: str | None
    parent: str | None
    """The id of the session that spawned it; None if that was done from outside any."""
    parent_name: str | None
    args: list[str] = field(default_factory=list)


@dataclass
class Agent:
    """A coding agent in a pane, and what its screen says that it is doing."""

    pane: Pane
    activity: Activity
    kind: Kind
    spawned: Spawned | None = None
    """None for one that was started some other way, such as by hand in a shell."""
    conversation: str | None = None

    @property
    def state(self) -> State:
        if self.activity.terminal.exit:
            return "exited"
        if self.asks:
            return "needs_input"
        # One that has printed nothing yet is still starting.
        busy = not self.activity.terminal.offset or self.activity.quiet_for < QUIET or self.shows_work
        return "working" if busy else "idle"

    @property
    def asks(self) -> bool:
        return self.activity.asks_for_secret or self._shows(self.kind.asking)

    @property
    def shows_work(self) -> bool:
        return self._shows(self.kind.working)

    @property
    def has_keyboard(self) -> bool:
        """False once it has ended or made way for a shell, where a typed line would be run."""
        activity = self.activity
        if not activity.terminal.running or activity.shell.state.phase not in ("unmarked", "running"):
            return False
        if self.spawned:
            return unhooked_shell(activity) is None
        return self.kind.runs_as(_foreground(activity))

    def takes_enter_after(self, text: str) -> bool:
        """Enter would submit that text, not answer a question or run a command. The text may read like a question."""
        if not self.has_keyboard or self.activity.hides_input:
            return False
        return not self.asks or (_found(self.kind.asking, text) and self.shows_before_cursor(text))

    def shows_before_cursor(self, text: str) -> bool:
        screen = self.activity.terminal.screen
        tail = "".join(text.split())[-_RECOGNISED_TAIL:]
        return "".join(screen.text(0, screen.cursor.y).split()).endswith(tail)

    @property
    def at_prompt(self) -> bool:
        """Its empty prompt has the cursor, so that what is typed becomes the whole of a message to it."""
        terminal = self.activity.terminal
        if terminal.paused or self.may_have_draft or not self.shows_empty_prompt:
            return False
        return self.has_keyboard and not (self.asks or terminal.unread_input())

    @property
    def shows_empty_prompt(self) -> bool:
        import regex

        terminal = self.activity.terminal
        if self.kind.ready is None or self.activity.released:
            return False
        y = terminal.screen.cursor.y
        rows = "\n".join(map(_without_placeholder, terminal.screen.styled_rows(y, y + _PROMPT_ROWS)))
        try:
            found = regex.match(f"(?:{self.kind.ready})$", rows, regex.MULTILINE, timeout=_MATCH_SECONDS)
        except TimeoutError:
            return False
        return found is not None

    @property
    def may_have_draft(self) -> bool:
        """A person's latest keys may be yet to show."""
        return self.activity.has_draft and time.time() - self.activity.last_input.person_at < _DRAFT_SECONDS

    async def may_have_changed(self, *others: Broadcast[Any], deadline: float = math.inf) -> None:
        """Returns when it is worth looking at again, on one of the other events, or at the deadline."""
        activity = self.activity
        if activity.quiet_for < QUIET:
            # Limit the rate, or each chunk of a busy agent's output would cost a scan of its screen.
            await asyncio.sleep(min(_GLANCE_SECONDS, deadline - time.time()))
            return
        with Watch(activity, *others) as watch:
            # No event fires when a program reads its input or the foreground changes silently, so poll.
            await watch.pause(deadline, time.time() + QUIET)

    def _shows(self, pattern: str | None) -> bool:
        return _found(pattern, self.activity.terminal.screen.text().rstrip("\n"))


def _found(pattern: str | None, text: str) -> bool:
    import regex

    try:
        return pattern is not None and regex.search(pattern, text, regex.MULTILINE, timeout=_MATCH_SECONDS) is not None
    except TimeoutError:
        # In doubt, nothing may be typed.
        return True


def _without_placeholder(row: Row) -> str:
    """A hint in an empty prompt is dim, but for its first cell if the program draws its own cursor there."""
    kept = []
    for run, following in zip(row.runs, (*row.runs[1:], None), strict=False):
        # Some programs draw their borders dim too.
        is_hint = _is_dim(run) and any(char.isalnum() for char in run.text)
        is_cursor = len(run.text) == 1 and run.style.attrs & Attr.REVERSE
        kept.append(" " * len(run.text) if is_hint or (is_cursor and following and _is_dim(following)) else run.text)
    return "".join(kept).rstrip()


def _is_dim(run: Run) -> bool:
    return bool(run.style.attrs & Attr.DIM)


def _foreground(activity: Activity) -> list[str]:
    pid = activity.terminal.foreground_pid()
    return processes.command_line(pid) if pid else []


class AgentTracker:
    """Finds the agents in panes, whether spawned or started by hand."""

    def __init__(self, server: ServerState) -> None:
        self.changed: Broadcast[Pane] = Broadcast()
        """An agent was recorded, or its conversation has become known."""
        self._server = server
        self._conversations = server.store.table("conversations", str)
        self._spawned = server.store.table("agents", Spawned)
        self._kinds: dict[str, list[Kind]] = {}
        self._kinds_read_at = 0.0
        server.world.events.subscribe(self._observe)

    def record(self, pane: Pane, spawned: Spawned, conversation: str | None = None) -> None:
        self._spawned[str(pane.id)] = spawned
        if conversation:
            self._conversations[str(pane.id)] = conversation
        self.changed.emit(pane)

    def in_pane(self, pane: Pane) -> Agent | None:
        if spawned := self._spawned.get(str(pane.id)):
            return Agent(
                pane,
                self._server.activity.of(pane.terminal),
                spawned.kind,
                spawned,
                self._conversations.get(str(pane.id)),
            )
        if not pane.alive or not pane.terminal.running:
            return None
        activity = self._server.activity.of(pane.terminal)
        argv = _foreground(activity)
        kind = next((kind for kind in self._kinds_for(pane.launch.env, pane.launch.cwd) if kind.runs_as(argv)), None)
        return Agent(pane, activity, kind) if kind else None

    def in_session(self, session: Session) -> Agent | None:
        """The one that it was made for, or else the first."""
        agents = [agent for pane in session.panes if (agent := self.in_pane(pane))]
        return min(agents, key=lambda agent: (agent.pane.dead, agent.spawned is None), default=None)

    def origin(self, session: Session) -> Spawned | None:
        return next((found for pane in session.panes if (found := self._spawned.get(str(pane.id)))), None)

    def state(self, pane: Pane) -> State:
        """Of any pane."""
        agent = self.in_pane(pane)
        return agent.state if agent else self._server.activity.of(pane.terminal).state

    def _kinds_for(self, env: Mapping[str, str], cwd: str) -> list[Kind]:
        """A listing of many panes reads the file once. Its faults are for `agent spawn` and `agent kinds` to report."""
        if time.monotonic() - self._kinds_read_at > _CONFIG_SECONDS:
            self._kinds, self._kinds_read_at = {}, time.monotonic()
        if (path := config_path(env, cwd)) not in self._kinds:
            try:
                kinds = list(load_kinds(env, cwd).values())
            except ShimuxError:
                kinds = list(BUILT_IN)
            self._kinds[path] = sorted(kinds, key=lambda kind: -len(kind.command))
        return self._kinds[path]

    def _observe(self, event: Event) -> None:
        if event.name not in (EventName.PANE_CLOSED, EventName.PANE_RESPAWNED) or not event.pane:
            return
        spawned = self._spawned.get(key := str(event.pane.id))
        self._conversations.pop(key, None)
        if spawned and (
            not event.pane.alive or event.pane.command[: len(spawned.kind.command)] != spawned.kind.command
        ):
            del self._spawned[key]
