"""How `run` treats earlier runs of the same command in the same directory."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from shimux.operations.sessions import in_place, launch
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext
    from shimux.operations.sessions.start import RunRequest
    from shimux_core.model import Pane, Session

_NO_FAILURE = (0, 130)
"""The statuses of a program that finished, or was stopped with Ctrl-C."""


def _earlier_runs(context: OperationContext, request: RunRequest, directory: str) -> list[Session]:
    from shimux.state.policy import RUN_MARK

    return [
        session
        for session in context.world.sessions.values()
        if request.name in (None, session.name) and session.cwd == directory
        if session.panes[0].command == request.command
        if session.options.get(RUN_MARK) and not context.server.cleanup.was_killed(session.panes[0])
    ]


def running(context: OperationContext, request: RunRequest, directory: str) -> Pane | None:
    """The pane in which the command runs already."""
    from shimux.state.waiting import is_waiting

    found: list[tuple[Pane, Mapping[str, str]]] = [
        (one.panes[0], one.panes[0].launch.env)
        for one in _earlier_runs(context, request, directory)
        if not one.ended and not is_waiting(one.panes[0])
    ]
    for pane in context.world.panes.values():
        env = in_place.environment_of(context, pane, request.command, directory)
        if env is not None and request.name in (None, pane.window.sessions[0].name):
            found += [(pane, env)] * (not context.server.cleanup.was_killed(pane))
    if not found:
        return None
    pane, env = found[0]
    if differing := [variable for variable, value in request.env.items() if env.get(variable) != value]:
        raise ShimuxError(
            ErrorCode.DUPLICATE,
            f"the command already runs in {pane.window.sessions[0].name!r} with another {differing[0]}; "
            "kill that session, or name a second one with -n",
        )
    return pane


def start(context: OperationContext, request: RunRequest, directory: str) -> tuple[Pane, str | None]:
    """The new pane, and the name under which the last run is kept if it failed."""
    from shimux.state.policy import RUN_MARK
    from shimux.state.waiting import is_waiting

    world, name = context.world, request.name
    # One that has given up its name was dealt with by an earlier `run`.
    earlier = [one for one in _earlier_runs(context, request, directory) if not one.name.endswith(f"-{one.uid}")]
    last = earlier[-1] if earlier else None
    if last and is_waiting(last.panes[0]):
        program = launch.program(context, request.command, directory, request.env)
        world.respawn_pane(last, last.panes[0], program, screen_to_history=True)
        return last.panes[0], None
    if name is None:
        words = (os.path.basename(directory), os.path.basename(request.command[0]), *request.command[1:])
        name = last.name if last else launch.free_name(world, launch.kebab(*words))
    session = launch.create_session(context, name, request.command, directory, request.env, request.size)
    session.options.set(RUN_MARK, "1")
    if last and all(pane.terminal.exit and pane.terminal.exit.status in _NO_FAILURE for pane in last.panes):
        world.kill_session(last)
    return session.panes[0], last.name if last and last.alive else None
