"""Bringing back the sessions that a reboot or the keeper's death took."""

from __future__ import annotations

import shlex
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shimux.operations.context import OperationContext
from shimux.operations.declare import CliOutput, Effect, Group, argument, documented_field, operation, switch
from shimux.operations.summaries import table
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.text import escape_controls

if TYPE_CHECKING:
    from shimux.restore.lost import Lost, LostSession


@dataclass(kw_only=True)
class RestoreRequest:
    names: list[str] = argument("the names or ids of lost sessions; by default, all", default=[], metavar="NAME")
    run: bool = switch("run the commands too, without waiting for Enter")
    show: bool = switch("only show what there is to restore", "--list")
    forget: bool = switch("drop them from the record in place of restoring them")


@dataclass(kw_only=True)
class LostInfo:
    """A session that was lost."""

    id: str
    name: str
    saved_at: float = documented_field("Unix time")
    windows: int
    panes: int
    directory: str = documented_field("of its first pane")
    commands: list[str] = documented_field("those of its panes that are no shell; for an agent, its kind")


@dataclass(kw_only=True)
class Restored:
    """The result of `restore`."""

    sessions: list[LostInfo] = documented_field("those that were restored, listed or forgotten")
    waiting: list[str] = documented_field("the panes whose command waits for Enter", default=[])
    problems: list[str] = field(default_factory=list)


def _show(request: RestoreRequest, result: Restored) -> CliOutput:
    remarks = [f"shimux: {problem}" for problem in result.problems]
    if result.waiting:
        remarks.append(f"commands wait for Enter in {', '.join(result.waiting)}")
    if not (result.sessions or remarks):
        remarks.append("there is nothing to restore")
    out = "".join(escape_controls(one.name) + "\n" for one in result.sessions)
    if request.show and result.sessions:
        out = table([("NAME", "ID", "SAVED", "PANES", "DIRECTORY", "COMMANDS"), *map(_row, result.sessions)])
    return CliOutput(out, "".join(escape_controls(line) + "\n" for line in remarks), int(bool(result.problems)))


def _row(one: LostInfo) -> tuple[str, ...]:
    saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(one.saved_at))
    return one.name, one.id, saved, str(one.panes), one.directory, "; ".join(one.commands)


@operation(
    "restore",
    Group.SESSIONS,
    Effect.DESTRUCTIVE,
    errors=(ErrorCode.NOT_FOUND, ErrorCode.IO),
    show=_show,
    starts_server=True,
)
async def restore(context: OperationContext, request: RestoreRequest) -> Restored:
    """Bring back the sessions that were lost in a reboot, and print their names.

    They get your environment. Shells start in their directories and agents resume their conversations. Any other
    command is shown and waits for Enter. A session that cannot come back is reported and stays in the record.
    """
    import asyncio

    from shimux.operations.sessions.restoring import restore_all
    from shimux.restore import lost, records, settings

    if request.run + request.show + request.forget > 1:
        raise ShimuxError(ErrorCode.USAGE, "give only one of --run, --list and --forget")
    server = context.server
    found = lost.find(server.socket_path, server.keeper, [one.uid for one in context.world.sessions.values()])
    chosen = _choose(context, request, found)
    result = Restored(sessions=list(map(_info, chosen)))
    forgets_all = request.forget and not request.names
    if not forgets_all:
        result.problems += [f"{why}; it is kept until `shimux restore --forget`" for why in found.unreadable.values()]
    try:
        settings.load()
    except ShimuxError as error:
        result.problems.append(error.message)
    try:
        if request.forget:
            lost.drop(server.keeper, {one.saved.id for one in chosen})
            for path in found.unreadable if forgets_all else ():
                records.remove(path)
        elif not request.show:
            # Stopping halfway would leave restored sessions in the old record, to come back after they are killed.
            done = await asyncio.shield(server.spawn(restore_all(context, chosen, request.run, result)))
            result.sessions = list(map(_info, done))
    except OSError as error:
        raise ShimuxError(ErrorCode.IO, f"{error.filename}: {error.strerror}") from None
    return result


def _choose(context: OperationContext, request: RestoreRequest, found: Lost) -> list[LostSession]:
    known = {word for one in found.sessions for word in (one.saved.name, one.saved.id)}
    for name in request.names:
        is_back = context.world.session_named(name) or context.world.session_with_uid(name)
        if name not in known and (request.forget or not is_back):
            raise ShimuxError(ErrorCode.NOT_FOUND, f"no lost session is named {name!r}; see `shimux restore --list`")
    return [one for one in found.sessions if not request.names or {one.saved.name, one.saved.id} & {*request.names}]


def _info(lost: LostSession) -> LostInfo:
    from shimux.restore.secrets import shown

    saved = lost.saved
    commands = [
        pane.agent.kind if pane.agent else (" ".join if pane.shell_line else shlex.join)(shown(pane.command))
        for pane in saved.panes
    ]
    return LostInfo(
        id=saved.id,
        name=saved.name,
        saved_at=lost.saved_at,
        windows=len(saved.windows),
        panes=len(saved.panes),
        directory=saved.panes[0].directory,
        commands=list(filter(None, commands)),
    )
