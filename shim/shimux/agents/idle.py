"""The condition behind `--wait-idle`."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from shimux_core.activity.activity import QUIET
from shimux_core.waits.conditions import Idle, WaitOutcome

if TYPE_CHECKING:
    from shimux.agents.tracker import Agent
    from shimux_core.activity import Activity


class IdleUnlessWorking(Idle):
    """Met when the pane has been quiet for a given time, and holds no agent that is working."""

    def __init__(
        self, activity: Activity, quiet: float, find_agent: Callable[[], Agent | None], *, keep_waiting: bool
    ) -> None:
        super().__init__(activity, quiet, keep_waiting=keep_waiting)
        self._find_agent = find_agent

    async def check(self) -> WaitOutcome | None:
        outcome = await super().check()
        if outcome and outcome.met and (agent := self._find_agent()) and agent.state == "working":
            self.due = time.time() + QUIET / 2
            return None
        return outcome
