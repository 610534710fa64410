"""Starting an agent again, in its conversation, after its process and its server are gone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shimux.agents.config import load_kinds
from shimux.agents.hooks import hook_arguments
from shimux.agents.saved import SavedAgent
from shimux.agents.tracker import AgentTracker, Spawned

if TYPE_CHECKING:
    from shimux.agents.kinds import Kind
    from shimux_core.model import Pane, Session


@dataclass(frozen=True)
class Resumption:
    """How to start a saved agent."""

    saved: SavedAgent
    kind: Kind
    argv: list[str]
    env: dict[str, str]
    """To add to the caller's."""

    def record(self, tracker: AgentTracker, pane: Pane, parent: Session | None) -> None:
        """Call once the pane runs `argv`. `parent` is the session that now stands for the saved one, if any does."""
        saved = self.saved
        uid, name = (parent.uid, parent.name) if parent else (saved.parent, saved.parent_name)
        tracker.record(pane, Spawned(self.kind, saved.model, uid, name, saved.args), saved.conversation)


def saved_agent(tracker: AgentTracker, pane: Pane) -> SavedAgent | None:
    """None if the pane holds no agent."""
    if (agent := tracker.in_pane(pane)) is None:
        return None
    if (origin := agent.spawned) is None:
        return SavedAgent(agent.kind.name, agent.conversation)
    return SavedAgent(agent.kind.name, agent.conversation, origin.model, origin.args, origin.parent, origin.parent_name)


def resumption(saved: SavedAgent, env: Mapping[str, str], cwd: str) -> Resumption | None:
    """None if its conversation is not known, or its kind is gone or has no `resume_args`. A bad config file raises."""
    kind = load_kinds(env, cwd).get(saved.kind)
    if kind is None or not kind.resume_args or saved.conversation is None:
        return None
    hooks = hook_arguments(kind, saved.args, {**env, **kind.env})
    argv = kind.argv(None, saved.model if kind.model_args else None, [*hooks, *saved.args], saved.conversation)
    return Resumption(saved, kind, argv, dict(kind.env))
