"""Listing, changing and ending sessions."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shimux.operations.context import OperationContext
from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    Scope,
    argument,
    documented_field,
    operation,
    option,
    switch,
    target_argument,
)
from shimux.operations.sessions.launch import check_name, parse_size
from shimux.operations.summaries import (
    PaneInfo,
    SessionInfo,
    pane_info,
    session_info,
    state_text,
    table,
)
from shimux.projects import registry
from shimux.restore.notice import restorable
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.limits import KILL_GRACE_SECONDS
from shimux_core.base.text import escape_controls

if TYPE_CHECKING:
    from shimux_core.model import Link, Session

_LIST_ERRORS = (ErrorCode.NOT_FOUND, ErrorCode.DAMAGED_REGISTRY, ErrorCode.NEWER_REGISTRY, ErrorCode.IO)
WORKTREE_VARIABLE = "SHIMUX_WORKTREE"
"""In the shell that `repo worktree-create --spawn-session` starts: the worktree's path."""
NO_SESSIONS = "no sessions; start one with `shimux new` or `shimux run -- CMD`\n"


@dataclass(kw_only=True)
class TreeRequest:
    by_project: bool = switch("group them by project (see `repo add`)", "-p")
    project: str | None = option("only those of one project, given by name or directory", complete="directory")


@dataclass(kw_only=True)
class ListRequest(TreeRequest):
    names: bool = switch("print only the names, one a line", "-q")


@dataclass(kw_only=True)
class Listed(SessionInfo):
    """One row of `ls`."""

    project: str | None = documented_field("with by_project or project: the project that it is in", default=None)


def _listed(context: OperationContext, request: TreeRequest) -> list[tuple[Session, Listed]]:
    found = [(session, Listed(**vars(session_info(session)))) for session in context.world.sessions.values()]
    if not request.by_project and request.project is None:
        return found
    projects = registry.load(context.env)
    owners = registry.Owners(projects)
    for session, listed in found:
        listed.project = owners.of(listed.cwd) or owners.of(session.cwd)
    if request.project is not None:
        wanted = registry.find(projects, request.project, context.path(request.project))
        return [pair for pair in found if pair[1].project == wanted.name]
    return sorted(found, key=lambda pair: (pair[1].project is None, pair[1].project or ""))


def _none(request: TreeRequest) -> list[Any]:
    """With no server there are no sessions, but a project's name can still be mistyped. Runs in the caller."""
    if request.project is not None:
        registry.find(registry.load(os.environ), request.project, request.project)
    return []


def list_rows(request: ListRequest, sessions: Sequence[Listed]) -> list[tuple[str, ...]]:
    """With a heading first."""
    rows: list[tuple[str, ...]] = [("PROJECT", "NAME", "ID", "STATE", "PID", "SIZE", "DIRECTORY", "COMMAND")]
    for one in sessions:
        size = f"{one.cols}x{one.rows}"
        rows.append((one.project or "-", one.name, one.id, state_text(one), str(one.pid), size, one.cwd, one.command))
    if any(one.label for one in sessions):
        labels = ["LABEL", *(one.label or "-" for one in sessions)]
        rows = [(*row[:-2], label, *row[-2:]) for row, label in zip(rows, labels, strict=True)]
    return [row if request.by_project else row[1:] for row in rows]


def _show_list(request: ListRequest, sessions: list[Listed]) -> CliOutput:
    if request.names:
        return CliOutput("".join(f"{session.name}\n" for session in sessions))
    return CliOutput(table(list_rows(request, sessions))) if sessions else CliOutput(err=NO_SESSIONS)


@operation(
    "ls", Group.SESSIONS, Effect.READ, errors=_LIST_ERRORS, show=_show_list, without_server=_none, scope=Scope.LISTS
)
def ls(context: OperationContext, request: ListRequest) -> list[Listed]:
    """List the sessions, oldest first.

    A session whose program has ended stays, with its screen, output and status, until it is killed or for 24 hours.

    `ls --host A --host B` lists the sessions of several machines, with . for this one.
    """
    if not request.names and (notice := restorable(context.server.socket_path, context.server).notice):
        context.tell(notice)
    return [listed for _, listed in _listed(context, request)]


@dataclass(kw_only=True)
class PlacedPane(PaneInfo):
    """A pane and its place in its window."""

    x: int = documented_field("its first column, from 0", default=0)
    y: int = documented_field("its first row, from 0", default=0)
    active: bool = documented_field("it is its window's active pane", default=False)
    focused: bool = documented_field("it is the active pane of the active window, and gets the keys", default=False)


@dataclass(kw_only=True)
class WindowTree:
    """A window and its panes."""

    index: int
    name: str
    panes: list[PlacedPane]
    cols: int = 0
    rows: int = 0
    active: bool = documented_field("it is the window that its session shows", default=False)
    zoomed: bool = documented_field("its active pane fills it, and hides the others", default=False)


@dataclass(kw_only=True)
class SessionTree(Listed):
    """A session and its windows."""

    windows: list[WindowTree]
    worktree: str | None = documented_field("the worktree that `--spawn-session` started it for", default=None)


def _show_tree(request: TreeRequest, sessions: list[SessionTree]) -> CliOutput:
    lines = []
    for project, members in itertools.groupby(sessions, lambda session: session.project):
        lines += [project or "(no project)"] * request.by_project
        lines += ["  " * request.by_project + line for session in members for line in _branches(session)]
    return CliOutput("".join(escape_controls(line) + "\n" for line in lines), "" if sessions else NO_SESSIONS)


def _branches(session: SessionTree) -> Iterator[str]:
    yield f"{session.name}  {session.id}  {state_text(session)}"
    several = sum(len(window.panes) for window in session.windows) > 1
    for window in session.windows:
        last = window is session.windows[-1]
        yield f"{'└' if last else '├'}─ {window.index}: {window.name}"
        for pane in window.panes:
            branch = f"{' ' if last else '│'}  {'└' if pane is window.panes[-1] else '├'}─"
            place = f"{pane.cols}x{pane.rows}" + f"+{pane.x}+{pane.y}" * (len(window.panes) > 1)
            facts = [pane.pane, state_text(pane), place, pane.cwd, pane.command]
            facts += [f"[{pane.label}]"] * bool(pane.label) + ["(focused)"] * (pane.focused and several)
            yield f"{branch} {'  '.join(facts)}"


@operation(
    "tree", Group.SESSIONS, Effect.READ, errors=_LIST_ERRORS, show=_show_tree, without_server=_none, scope=Scope.LISTS
)
def tree(context: OperationContext, request: TreeRequest) -> list[SessionTree]:
    """List the sessions with their windows and panes: where each is (COLSxROWS+X+Y), and which has the focus."""
    return [
        SessionTree(
            **vars(listed),
            windows=[_window_tree(link) for link in session.links],
            worktree=session.panes[0].launch.env.get(WORKTREE_VARIABLE),
        )
        for session, listed in _listed(context, request)
    ]


def _window_tree(link: Link) -> WindowTree:
    window, shown = link.window, link is link.session.current
    panes = [
        PlacedPane(**vars(pane_info(pane)), x=pane.x, y=pane.y, active=active, focused=active and shown)
        for pane in window.panes
        for active in [pane is window.active]
    ]
    return WindowTree(
        index=link.index,
        name=window.name,
        panes=panes,
        cols=window.cols,
        rows=window.rows,
        active=shown,
        zoomed=window.zoomed,
    )


def grace_option() -> Any:
    return option("the time that processes get between TERM and KILL", default=KILL_GRACE_SECONDS, duration=True)


@dataclass(kw_only=True)
class KillRequest:
    targets: list[str] = argument(
        "a session's full name or id, a pane (%3, dev:1.0), or . for your own session",
        default=[],
        metavar="TARGET",
        complete="target",
        is_target=True,
    )
    ended: bool = switch("all the sessions whose programs have ended, in place of a list")
    grace: float = grace_option()


@dataclass
class Killed:
    """The result of `kill`."""

    killed: list[str] = documented_field("the names of the sessions, and the panes, that were ended")


@dataclass
class _Killing:
    sessions: list[int]
    panes: list[int]
    killed: list[str]


def _check_kill(request: KillRequest) -> None:
    if bool(request.targets) == request.ended:
        raise ShimuxError(ErrorCode.USAGE, "give either TARGET or --ended")


def _kill_nothing(request: KillRequest) -> Killed:
    _check_kill(request)
    if request.targets:
        raise ShimuxError(
            ErrorCode.NOT_FOUND, f"no session {request.targets[0]!r}: there are none; start one with `shimux new`"
        )
    return Killed([])


@operation(
    "kill",
    Group.SESSIONS,
    Effect.DESTRUCTIVE,
    errors=(*TARGET_ERRORS, ErrorCode.OWN_SESSION, ErrorCode.CANNOT_KILL),
    without_server=_kill_nothing,
)
async def kill(context: OperationContext, request: KillRequest) -> Killed:
    """End sessions with every process they started, and return when those are gone.

    Processes get TERM, then KILL after --grace; those that left by nohup or setsid too. If any target is wrong,
    nothing is ended. A name must be given in full, and your own session only as `.`.
    """
    world = context.world
    plan = context.resumed(_Killing) or _plan_kill(context, request)
    context.resume_from(plan)
    await context.server.cleanup.kill(
        [world.sessions[number] for number in plan.sessions if number in world.sessions],
        [world.panes[number] for number in plan.panes if number in world.panes],
        spare=[context.connection.hello.pid],
        grace=request.grace,
    )
    return Killed(plan.killed)


def _plan_kill(context: OperationContext, request: KillRequest) -> _Killing:
    _check_kill(request)
    if request.ended:
        # A pane that is being restarted counts as dead while its program still runs.
        ended = [
            one for one in context.world.sessions.values() if one.ended and all(p.terminal.exit for p in one.panes)
        ]
        return _Killing([one.id for one in ended], [], [one.name for one in ended])
    plan, own = _Killing([], [], []), context.own_pane()
    for target in request.targets:
        session, pane, names_pane = context.resolve(target, name_prefix=False)
        if target != "." and own in ([pane] if names_pane else session.panes):
            raise ShimuxError(
                ErrorCode.OWN_SESSION, f"you are running in {target}; to end your own session, `shimux kill .`"
            )
        numbers, number = (plan.panes, pane.id) if names_pane else (plan.sessions, session.id)
        if number not in numbers:
            numbers.append(number)
            plan.killed.append(f"%{pane.id}" if names_pane else session.name)
    return plan


@dataclass(kw_only=True)
class RenameRequest:
    target: str = target_argument()
    name: str = argument("the new name")


@operation("rename", Group.SESSIONS, Effect.WRITE, errors=(*TARGET_ERRORS, ErrorCode.DUPLICATE))
def rename(context: OperationContext, request: RenameRequest) -> SessionInfo:
    """Give a session another name."""
    check_name(request.name)
    session = context.session(request.target)
    context.world.rename_session(session, request.name)
    return session_info(session)


@dataclass(kw_only=True)
class ResizeRequest:
    target: str = target_argument()
    size: str = argument("columns and rows, such as 120x36", metavar="CxR")


@operation("resize", Group.SESSIONS, Effect.WRITE, errors=TARGET_ERRORS)
def resize(context: OperationContext, request: ResizeRequest) -> SessionInfo:
    """Resize a session's window, or one pane among several.

    A person who attaches may change the size; it comes back when they detach.
    """
    from shimux_core.model import Axis, pane_layout

    cols, rows = parse_size(request.size)
    session, pane, names_pane = context.resolve(request.target)
    if names_pane and len(pane.window.panes) > 1:
        pane_layout.unzoom(context.world, pane.window)
        pane_layout.resize_pane_to(context.world, pane, Axis.HORIZONTAL, cols)
        pane_layout.resize_pane_to(context.world, pane, Axis.VERTICAL, rows)
    else:
        pane_layout.resize_window(context.world, pane.window, cols, rows, asked=True)
    return session_info(session, pane)


@dataclass(kw_only=True)
class TargetRequest:
    target: str = target_argument()


@operation("pause", Group.SESSIONS, Effect.WRITE, errors=TARGET_ERRORS)
def pause(context: OperationContext, request: TargetRequest) -> SessionInfo:
    """Stop reading a session's output. None is lost: the program waits once its terminal is full."""
    return _set_paused(context, request.target, True)


@operation("resume", Group.SESSIONS, Effect.WRITE, errors=TARGET_ERRORS)
def resume(context: OperationContext, request: TargetRequest) -> SessionInfo:
    """Read a paused session's output again."""
    return _set_paused(context, request.target, False)


def _set_paused(context: OperationContext, target: str, paused: bool) -> SessionInfo:
    session, pane, names_pane = context.resolve(target)
    for each in [pane] if names_pane else session.panes:
        each.terminal.pause() if paused else each.terminal.resume()
    return session_info(session, pane)
