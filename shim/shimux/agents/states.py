"""Follows the state of every agent, and announces each change.

A pane is looked at shortly after something has happened in it, and again until nothing can lapse. Then nothing runs.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from shimux.agents.evidence import THINKING_SECONDS, silence
from shimux_core.activity.activity import QUIET, State
from shimux_core.base.broadcast import Broadcast
from shimux_core.model import EventName

if TYPE_CHECKING:
    from shimux.agents.tracker import AgentTracker
    from shimux.agents.turns import Turns
    from shimux.state.server_state import ServerState
    from shimux_core.model import Event, Pane

_GLANCE_SECONDS = 0.2
_LIFE_EVENTS = (EventName.PANE_CREATED, EventName.PANE_RESPAWNED, EventName.PANE_DIED)


@dataclass(frozen=True)
class Status:
    """The stored state of the agent in a pane."""

    kind: str
    state: State
    since: float
    """Unix time."""


class StateChange(NamedTuple):
    """An agent has appeared (`before` is None), changed its state, or left its pane (`now` is None)."""

    pane: Pane
    now: Status | None
    before: Status | None


class AgentStates:
    """The last announced state of each agent. It is stored, so a new server announces only what is new."""

    def __init__(self, server: ServerState, tracker: AgentTracker, turns: Turns) -> None:
        self.changed: Broadcast[StateChange] = Broadcast()
        """What a subscriber stores is committed together with the change."""
        self._server, self._tracker, self._turns = server, tracker, turns
        self._statuses = server.store.table("agent-states", Status)
        self._due: dict[Pane, asyncio.TimerHandle] = {}
        server.world.pane_output.subscribe(self._look_soon)
        server.world.events.subscribe(self._observe)
        tracker.changed.subscribe(self._look_soon)
        for key in self._statuses.keys() - {str(number) for number in server.world.panes}:
            del self._statuses[key]
            turns.forget(int(key))
        for pane in server.world.panes.values():
            self._look_soon(pane)

    def of(self, pane: Pane) -> Status | None:
        """As last announced, which costs nothing. None if it holds no agent."""
        return self._statuses.get(str(pane.id))

    def look(self, pane: Pane) -> Status | None:
        """As it is now."""
        agent = self._tracker.in_pane(pane) if pane.alive else None
        before, now = self.of(pane), None
        if agent:
            verdict = agent.verdict
            self._turns.follow(agent, verdict, was_asking=before is not None and before.state == "needs_input")
            now = Status(agent.kind.name, verdict.state, time.time())
            may_lapse = verdict.state != "idle" or self._turns.of(pane).open is not None
            if verdict.state != "exited" and silence(agent) < QUIET + may_lapse * THINKING_SECONDS:
                self._look_soon(pane)
        if now and before and (now.kind, now.state) == (before.kind, before.state):
            return before
        if now:
            self._statuses[str(pane.id)] = now
        elif before:
            del self._statuses[str(pane.id)]
            self._tracker.forget_reports(pane)
            self._turns.forget(pane.id)
        if now or before:
            self.changed.emit(StateChange(pane, now, before))
        return now

    async def next_change(self, panes: Collection[int], deadline: float) -> None:
        """Returns when the state of one of these panes changes or its turn ends, or at the deadline."""
        happened = asyncio.Event()
        subscriptions = [
            self.changed.subscribe(lambda change: happened.set() if change.pane.id in panes else None),
            self._turns.ended.subscribe(lambda pane: happened.set() if pane.id in panes else None),
        ]
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(happened.wait(), deadline - time.time())
        finally:
            for unsubscribe in subscriptions:
                unsubscribe()

    def _look_soon(self, pane: Pane) -> None:
        if pane not in self._due:
            delay = _GLANCE_SECONDS if self.of(pane) else QUIET
            self._due[pane] = asyncio.get_running_loop().call_later(delay, self._look_now, pane)

    def _look_now(self, pane: Pane) -> None:
        del self._due[pane]
        if not self._server.stopping:
            self.look(pane)

    def _observe(self, event: Event) -> None:
        if event.pane and event.name == EventName.PANE_CLOSED:
            self.look(event.pane)
        elif event.pane and event.name in _LIFE_EVENTS:
            if event.name == EventName.PANE_RESPAWNED:
                self._turns.forget(event.pane.id)
            self._look_soon(event.pane)
