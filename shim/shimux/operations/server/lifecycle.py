"""The server itself: its state, its log, and ending or replacing it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Literal

from shimux.operations.context import OperationContext
from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    Nothing,
    Scope,
    argument,
    documented_field,
    operation,
)
from shimux.operations.summaries import SessionInfo, Text, session_info, show_text, state_text, table
from shimux.restore.notice import Restorable, restorable
from shimux_core import __version__
from shimux_core.base.error_codes import ErrorCode

Doing = Literal["working", "idle", "needs_input", "exited"]


@dataclass(kw_only=True)
class StatusRequest:
    target: str | None = argument("one session or pane to report on", default=None, complete="target", is_target=True)


@dataclass(kw_only=True)
class SessionStatus(SessionInfo):
    """A session and what its program is doing."""

    activity: Doing


@dataclass(kw_only=True)
class Status:
    """The server and its sessions."""

    version: str
    engine: str
    socket: str
    server_pid: int
    keeper_pid: int
    old_keeper: bool = documented_field("whether the keeper is still that of version 0.1", default=False)
    started_at: float = documented_field("of the keeper, in Unix time")
    sessions: list[SessionStatus] = documented_field("all of them, or the target's")
    needs_input: list[str] = documented_field("the names of those among them that wait for a person's input")
    restorable: list[str] = documented_field("the names of the lost sessions that `restore` brings back", default=[])

    def keep_sessions(self, ids: set[str]) -> None:
        self.restorable = []
        self.sessions = [session for session in self.sessions if session.id in ids]
        self.needs_input = [session.name for session in self.sessions if session.activity == "needs_input"]


def _show_status(request: StatusRequest, status: Status) -> CliOutput:
    facts = [
        ("version", f"{status.version} ({status.engine})"),
        ("socket", status.socket),
        ("processes", f"server {status.server_pid}, keeper {status.keeper_pid}{' (0.1)' * status.old_keeper}"),
    ]
    if status.restorable:
        facts.append(("restore", Restorable(status.restorable).notice))
    rows = [
        (one.name, state_text(one), "" if one.activity == "exited" else one.activity.replace("_", " "), one.command)
        for one in status.sessions
    ]
    return CliOutput(table(facts) + "\n" + (table([("NAME", "STATE", "ACTIVITY", "COMMAND"), *rows]) if rows else ""))


@operation(
    "status",
    Group.SERVER,
    Effect.READ,
    errors=(*TARGET_ERRORS, ErrorCode.NO_SERVER),
    show=_show_status,
    scope=Scope.LISTS,
)
def status(context: OperationContext, request: StatusRequest) -> Status:
    """Report on the server, and on what each session is doing and which wait for input."""
    from shimux_core.screen import engine_name

    server = context.server
    if request.target is None:
        chosen = [(session, session.panes) for session in context.world.sessions.values()]
    else:
        chosen = [(context.session(request.target), [context.pane(request.target)])]
    sessions = []
    for session, panes in chosen:
        states = {context.agents.tracker.state(pane) for pane in panes}
        most_urgent: tuple[Doing, ...] = ("needs_input", "working", "idle", "exited")
        info = session_info(session, panes[0] if request.target else None)
        sessions.append(SessionStatus(**vars(info), activity=next(one for one in most_urgent if one in states)))
    return Status(
        version=__version__,
        engine=engine_name(),
        socket=server.socket_path,
        server_pid=os.getpid(),
        keeper_pid=server.keeper.pid,
        old_keeper=server.keeper.version < 2,
        started_at=server.keeper.started_at,
        sessions=sessions,
        needs_input=[session.name for session in sessions if session.activity == "needs_input"],
        restorable=restorable(server.socket_path, server).names,
    )


@dataclass
class Pong:
    """The result of `ping`."""

    version: str
    server_pid: int


@operation(
    "ping",
    Group.SERVER,
    Effect.READ,
    errors=(ErrorCode.NO_SERVER,),
    show=lambda *_: CliOutput("pong\n"),
    scope=Scope.NONE,
)
def ping(context: OperationContext, request: Nothing) -> Pong:
    """Check that a server answers. It starts none."""
    return Pong(__version__, os.getpid())


@dataclass
class Stopped:
    """The result of `server stop`."""

    stopped: bool = documented_field("false if no server was running")


@operation("server.stop", Group.SERVER, Effect.DESTRUCTIVE, without_server=lambda _: Stopped(False))
async def stop(context: OperationContext, request: Nothing) -> Stopped:
    """End every session as `kill` does, and then the server."""
    import asyncio

    server = context.server

    async def end_everything() -> None:
        try:
            await server.cleanup.kill(list(server.world.sessions.values()), spare=[context.connection.hello.pid])
        finally:
            server.stop()

    await asyncio.shield(server.spawn(end_everything()))
    return Stopped(True)


@dataclass
class _Restarting:
    pass


def _show_restarted(request: Nothing, pong: Pong) -> CliOutput:
    return CliOutput(f"server {pong.server_pid} is running version {pong.version}\n")


@operation("server.restart", Group.SERVER, Effect.WRITE, errors=(ErrorCode.NO_SERVER,), show=_show_restarted)
async def restart(context: OperationContext, request: Nothing) -> Pong:
    """Replace the server process. Every session, wait and attached client carries on."""
    import asyncio

    if context.resumed(_Restarting) is None:
        hello = context.connection.hello
        context.resume_from(_Restarting())
        # An older client must not bring its own installation back.
        context.server.restart(None if hello.is_older else hello.server_command)
        await asyncio.Event().wait()
    return Pong(__version__, os.getpid())


@operation("server.log", Group.SERVER, Effect.READ, errors=(ErrorCode.NO_SERVER,), show=show_text)
def log(context: OperationContext, request: Nothing) -> Text:
    """Print the server's log, which holds faults and nothing from any terminal."""
    return Text(context.server.keeper.read_log())
