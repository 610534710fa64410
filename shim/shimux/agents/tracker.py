"""Which panes hold agents, who started them, and what they report and show."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from shimux.agents.ancestry import job_of
from shimux.agents.config import config_path, load_kinds
from shimux.agents.evidence import Report, Verdict, judge
from shimux.agents.kinds import BUILT_IN, UNKNOWN, Kind
from shimux_core.activity.activity import QUIET
from shimux_core.activity.blocking import blocking_of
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
_REACTION_SECONDS = 2.0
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
    """A coding agent in a pane, and what it reports and shows."""

    pane: Pane
    activity: Activity
    kind: Kind
    spawned: Spawned | None = None
    """None for one that was started some other way, such as by hand in a shell."""
    conversation: str | None = None
    report: Report | None = None

    @property
    def verdict(self) -> Verdict:
        return judge(self)

    @property
    def state(self) -> State:
        return self.verdict.state

    @property
    def asks(self) -> bool:
        return self.state == "needs_input"

    @property
    def shows_question(self) -> bool:
        return self.activity.asks_for_secret or self._shows(self.kind.asking)

    @property
    def title_state(self) -> State | None:
        kind, title = self.kind, self.activity.terminal.screen.title or ""
        patterns: dict[State, str | None]
        patterns = {"needs_input": kind.title_asking, "working": kind.title_working, "idle": kind.title_idle}
        return next((state for state, pattern in patterns.items() if _found(pattern, title)), None)

    @property
    def input_at(self) -> float:
        return max(self.activity.last_input.at, self.activity.last_input.person_at)

    @property
    def has_reacted(self) -> bool:
        """Until then the screen may show a question that the last input has answered."""
        activity = self.activity
        has_drawn = activity.terminal.offset > activity.last_input.offset and activity.quiet_for >= QUIET
        return has_drawn or time.time() - self.input_at >= _REACTION_SECONDS

    @property
    def reads_keys(self) -> bool:
        """Its processes wait for the keyboard, and none of them is busy."""
        if not self.activity.terminal.running:
            return False
        blocking = blocking_of(self.activity.terminal)
        return blocking.may_read and not blocking.works

    @property
    def awaits_prompt(self) -> bool:
        if self.kind.ready and not self.activity.has_draft:
            return self.shows_empty_prompt and blocking_of(self.activity.terminal).may_read
        return self.reads_keys

    def without_footer(self, text: str) -> str:
        import regex

        with suppress(TimeoutError):
            if found := self.kind.footer and regex.search(self.kind.footer, text, regex.M, timeout=_MATCH_SECONDS):
                return text[: found.start()]
        return text

    @property
    def shows_work(self) -> bool:
        return self._shows(self.kind.working)

    @property
    def has_keyboard(self) -> bool:
        """False once it has ended or made way for a shell, where a typed line would be run."""
        activity = self.activity
        if not activity.terminal.running or activity.shell.state.phase not in ("unmarked", "running"):
            return False
        if self.spawned or self.kind is UNKNOWN:
            return unhooked_shell(activity) is None
        return any(map(self.kind.runs_as, _foreground(activity)))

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


def _foreground(activity: Activity) -> list[list[str]]:
    """The command lines of the foreground job, outermost first: the agent may be behind a script, npx or uv."""
    pid = activity.terminal.foreground_pid()
    return [processes.command_line(one) for one in job_of(pid)] if pid else []


class AgentTracker:
    """Finds the agents in panes, whether spawned or started by hand."""

    def __init__(self, server: ServerState) -> None:
        self.changed: Broadcast[Pane] = Broadcast()
        """An agent was recorded, or has reported."""
        self._server = server
        self._conversations = server.store.table("conversations", str)
        self._reports = server.store.table("agent-reports", Report)
        self._spawned = server.store.table("agents", Spawned)
        self._kinds: dict[str, list[Kind]] = {}
        self._kinds_read_at = 0.0
        server.world.events.subscribe(self._observe)

    def record(self, pane: Pane, spawned: Spawned, conversation: str | None = None) -> None:
        self._spawned[str(pane.id)] = spawned
        if conversation:
            self._conversations[str(pane.id)] = conversation
        self.changed.emit(pane)

    def take_report(self, pane: Pane, report: Report | None, conversation: str | None) -> None:
        key, last = str(pane.id), self._reports.get(str(pane.id))
        # A call that is repeated after a server's death may have been overtaken.
        if report and not (last and last.at >= report.at):
            known = last and last.foreground == report.foreground and (last.reports_idle or last.state == "idle")
            self._reports[key] = replace(report, reports_idle=bool(known))
        if conversation:
            self._conversations[key] = conversation
        self.changed.emit(pane)

    def forget_reports(self, pane: Pane) -> None:
        self._reports.pop(str(pane.id), None)
        self._conversations.pop(str(pane.id), None)

    def in_pane(self, pane: Pane) -> Agent | None:
        key = str(pane.id)
        conversation, report = self._conversations.get(key), self._reports.get(key)
        if spawned := self._spawned.get(key):
            return Agent(pane, self._server.activity.of(pane.terminal), spawned.kind, spawned, conversation, report)
        if not pane.alive or not pane.terminal.running:
            return None
        activity = self._server.activity.of(pane.terminal)
        if report and (report.foreground != pane.terminal.foreground_pid() or activity.shell.state.phase == "prompt"):
            conversation = report = None
        kinds = self._kinds_for(pane.launch.env, pane.launch.cwd)
        found = (kind for argv in _foreground(activity) for kind in kinds if kind.runs_as(argv))
        kind = next(found, UNKNOWN if report else None)
        return Agent(pane, activity, kind, None, conversation, report) if kind else None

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
        self.forget_reports(event.pane)
        if spawned and (
            not event.pane.alive or event.pane.command[: len(spawned.kind.command)] != spawned.kind.command
        ):
            del self._spawned[key]
