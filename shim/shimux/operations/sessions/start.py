"""Starting programs: in a new session, again in the same one, or beside another."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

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
from shimux.operations.output.wait import (
    WAIT_ERRORS,
    Plan,
    WaitFields,
    WaitOptions,
    activity_of,
    plan_wait,
    resumed_wait,
    screen_text,
    show_wait,
    wait_after,
)
from shimux.operations.sessions import in_place, launch, reuse
from shimux.operations.sessions.manage import grace_option
from shimux.operations.summaries import SessionInfo, session_info
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux_core.model import Pane, Session

AGENT_VARIABLES = ("AI_AGENT", "CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX", "GEMINI_CLI", "CURSOR_AGENT")
"""A caller with one of these is a coding agent, even if it has a terminal."""
_KEPT_MATCHES = 8
START_ERRORS = (
    ErrorCode.NO_SUCH_PROGRAM,
    ErrorCode.NO_SUCH_DIRECTORY,
    ErrorCode.CANNOT_RUN,
    ErrorCode.TERMINAL_LIMIT,
    ErrorCode.NO_PTYS,
    ErrorCode.NO_DESCRIPTORS,
)


def is_agent(env: Mapping[str, str]) -> bool:
    return any(env.get(name) for name in AGENT_VARIABLES)


@dataclass(kw_only=True)
class StartOptions(WaitOptions):
    """The options that `new` and `run` share."""

    name: str | None = option("the session's name", "-n")
    size: str = option("columns and rows", default=launch.DEFAULT_SIZE, metavar="CxR")
    env: dict[str, str] = option("a variable on top of your environment; may be repeated", default={})
    unset: list[str] = option("a variable of yours to leave out; may be repeated", default=[], metavar="NAME")

    def leave_out_unset(self, context: OperationContext) -> None:
        launch.check_variables(dict.fromkeys(self.unset, ""))
        context.env = {name: value for name, value in context.env.items() if name not in self.unset}
        context.unset = self.unset


@dataclass(kw_only=True)
class Started(WaitFields, SessionInfo):
    """The session in which a program was started, and how the wait after that ended."""

    reused: bool = documented_field("the command was running already, in this session", default=False)


def show_started(request: WaitOptions, started: Started) -> CliOutput:
    if started.outcome is None:
        return CliOutput(started.name + "\n")
    shown = show_wait(started)
    # The screen takes the name's place on stdout, and a caller who gave no name still has to learn it.
    return shown if getattr(request, "name", "") is not None else shown._replace(err=_advice(started) + shown.err)


def _advice(started: Started) -> str:
    name = shlex.quote(started.name)
    verb = "already running" if started.reused else "started"
    return f"{verb} in session {name}; see it with `shimux capture {name}` or `shimux read {name}`\n"


@dataclass(kw_only=True)
class NewRequest(StartOptions):
    cwd: str | None = argument("where it starts; by default, here", default=None, metavar="DIR", complete="directory")
    clean: bool = switch("the shell reads no start-up files")


@operation(
    "new",
    Group.SESSIONS,
    Effect.WRITE,
    errors=(*START_ERRORS, *WAIT_ERRORS, ErrorCode.DUPLICATE),
    scope=Scope.STARTS,
    show=show_started,
    starts_server=True,
)
async def new(context: OperationContext, request: NewRequest) -> Started:
    """Start a shell in a new session, detached, and print its name.

    The shell is $SHELL, with your environment. Without -n the session is named after its directory.
    """
    plan = plan_wait(request)
    if resumed := await resumed_start(context, plan):
        return resumed
    directory = launch.existing_directory(context, request.cwd)
    name = request.name
    if name is None:
        name = launch.free_name(context.world, launch.kebab(os.path.basename(directory)))
    request.leave_out_unset(context)
    session = launch.create_session(context, name, [], directory, request.env, request.size, request.clean)
    return await report_start(context, session, session.active_pane, plan)


@dataclass(kw_only=True)
class RunRequest(StartOptions):
    command: list[str] = argument("the program and its arguments, after --; no shell reads them", metavar="CMD")
    cwd: str | None = option("where it starts; by default, here", metavar="DIR", complete="directory")
    detach: bool = switch("return at once, even for a person at a terminal", "-d")


@dataclass(kw_only=True)
class Ran(Started):
    """The result of `run`."""

    left_by: str | None = documented_field("after attaching: ended, killed or detached", default=None)
    crashed: str | None = documented_field("the session that keeps the last run, if that failed", default=None)


def _show_ran(request: RunRequest, ran: Ran) -> CliOutput:
    if ran.left_by == "in_place":
        return CliOutput()
    if ran.left_by == "detached":
        return CliOutput(err=f"[detached; `shimux attach {shlex.quote(ran.name)}` goes back]\n")
    if ran.left_by:
        return CliOutput(
            err="[killed]\n" * (ran.left_by == "killed"), status=1 if ran.exit_code is None else ran.exit_code
        )
    shown = show_started(request, ran)
    if request.wait_exit and ran.met:
        return shown._replace(status=ran.exit_code or 0)
    return shown._replace(err=_advice(ran)) if ran.outcome is None else shown


@dataclass
class _Attending:
    attended_pane: int | None = None


@operation(
    "run",
    Group.SESSIONS,
    Effect.WRITE,
    errors=(*START_ERRORS, *WAIT_ERRORS, ErrorCode.DUPLICATE),
    scope=Scope.STARTS,
    attaches=lambda request, env: not request.detach and not is_agent(env),
    show=_show_ran,
    starts_server=True,
)
async def run(context: OperationContext, request: RunRequest) -> Ran:
    """Run a command in a session; `shimux -- CMD` is short for it.

    A person at a terminal is attached, and gets the command's exit status. A script or a coding agent gets the
    session's name at once. Without -n the session is named after the directory and the command.

    Run again, it uses the session in which the same command already runs in the same directory, and replaces one
    in which it has ended; after a failure that one is kept as NAME-ID. With --wait-exit the exit status is the
    command's. Called by a session's own program, such as a script or `npm run`, it runs the command in that session.
    """
    if (attending := context.resumed(_Attending)) and attending.attended_pane is not None:
        return await _attend(context, context.pane(f"%{attending.attended_pane}"))
    plan = plan_wait(request)
    if resumed := await resumed_start(context, plan):
        return Ran(**vars(resumed))
    if not request.command:
        raise ShimuxError(ErrorCode.USAGE, "the command is empty")
    directory = launch.existing_directory(context, request.cwd)
    launch.parse_size(request.size)
    launch.check_variables(request.env)
    in_foreground = not request.detach and plan is None
    host = in_place.pane_of_caller(context) if in_foreground else None
    if host and request.name not in (None, host.window.sessions[0].name):
        host = None
    request.leave_out_unset(context)
    if host and reuse.running(context, request, directory) is None:
        in_place.become(context, host, request.command, directory, request.env, request.unset)
        return Ran(**vars(session_info(host.window.sessions[0], host)), left_by="in_place")
    attends = in_foreground and context.has_terminal and (host is not None or not is_agent(context.env))
    if attends:
        await context.connection.describe_terminal()
    reused = reuse.running(context, request, directory)
    pane, crashed = (reused, None) if reused else reuse.start(context, request, directory)
    if crashed:
        context.tell(f"the last run failed; `shimux read {shlex.quote(crashed)} --all` has its output")
    if attends:
        return await _attend(context, pane)
    return Ran(**vars(await _wait_for_run(context, pane, plan, bool(reused))), crashed=crashed)


async def _wait_for_run(context: OperationContext, pane: Pane, plan: Plan | None, reused: bool) -> Started:
    """A reused program that said it was ready still is, whatever has been typed or printed since."""
    from shimux.state.session_cleanup import Match

    session, pid, cleanup = pane.window.sessions[0], pane.terminal.pid, context.server.cleanup
    if plan is None or plan.kind != "for" or plan.tuning.screen:
        return await report_start(context, session, pane, plan, reused)
    key = repr((plan.texts, plan.tuning.fail_on, plan.tuning.regex, plan.tuning.ignore_case))
    if reused:
        plan.start = "program"
        if pane.terminal.journal.start and (known := cleanup.record_of(pane).matched.get(key)):
            screen = "" if plan.tuning.print == "none" else screen_text(activity_of(context, pane))
            return _after_wait(
                session, pane, WaitFields(met=True, outcome="matched", screen=screen, **vars(known)), True
            )
    started = await report_start(context, session, pane, plan, reused)
    if started.met and pane.terminal.pid == pid:
        record, match = cleanup.record_of(pane), Match(started.matched_line, started.index, started.groups)
        record.matched = dict([*record.matched.items(), (key, match)][-_KEPT_MATCHES:])
        cleanup.keep_record(pane, record)
    return started


async def _attend(context: OperationContext, pane: Pane) -> Ran:
    from shimux.ui.native_client import attach_person

    session = pane.window.sessions[0]
    context.resume_from(_Attending(pane.id))
    left_by = await attach_person(context.tmux, context.connection, context.env, session, inline=True)
    return Ran(**vars(session_info(session, pane)), left_by=left_by)


@dataclass(kw_only=True)
class RestartRequest(WaitOptions):
    target: str = argument("a session's full name or id, or a pane (%3, dev:1.0)", complete="target", is_target=True)
    grace: float = grace_option()


@dataclass
class _Restarting:
    restarted_pane: int | None = None
    old_pid: int = 0


@operation(
    "restart",
    Group.SESSIONS,
    Effect.DESTRUCTIVE,
    errors=(*TARGET_ERRORS, *START_ERRORS, *WAIT_ERRORS, ErrorCode.OWN_SESSION, ErrorCode.CANNOT_KILL),
    show=show_started,
)
async def restart(context: OperationContext, request: RestartRequest) -> Started:
    """End a session's processes as `kill` does, then start its program again.

    The command, directory and environment are the same, and earlier output stays readable. A wait sees only what the
    new program prints. A name must be given in full.
    """
    import asyncio

    plan, state = plan_wait(request), context.resumed(_Restarting)
    if state and state.restarted_pane is None and (resumed := await resumed_start(context, plan)):
        return resumed
    session, pane, _ = context.resolve(f"%{state.restarted_pane}" if state else request.target, name_prefix=False)
    if pane is context.own_pane() and request.target != ".":
        raise ShimuxError(
            ErrorCode.OWN_SESSION, f"you are running in {request.target}; to restart it, `shimux restart .`"
        )
    if state is None or state.old_pid == pane.terminal.pid:
        pane.launch.find_program()
        context.resume_from(_Restarting(pane.id, pane.terminal.pid))
        await asyncio.shield(context.server.spawn(_start_again(context, session, pane, request.grace)))
    return await report_start(context, session, pane, plan)


async def _start_again(context: OperationContext, session: Session, pane: Pane, grace: float) -> None:
    from shimux_core.model.launch import Program, own_tmux_directory
    from shimux_core.terminal.processes import end_tree

    old = pane.launch
    # Marked as dealt with, so that the old program's end neither closes the pane nor fires hooks.
    pane.dead = True
    context.server.commit()
    try:
        await end_tree(pane.terminal, spare=[context.connection.hello.pid], grace=grace)
        if not pane.alive:
            raise ShimuxError(ErrorCode.NOT_FOUND, f"{session.name} was killed while it was being restarted")
        tmux_directory = own_tmux_directory(old.env, old.cwd)
        same = Program(lambda *_: old, pane.command, pane.shell, pane.start_path, tmux_directory)
        context.world.respawn_pane(session, pane, same, screen_to_history=True)
    finally:
        pane.dead = pane.terminal.exit is not None


@dataclass(kw_only=True)
class SplitRequest(WaitOptions):
    target: str = target_argument()
    command: list[str] = argument("the program and its arguments; by default your shell", default=[], metavar="CMD")
    right: bool = switch("put the new pane on the right, not below")
    window: bool = switch("put it in a new window of the session, as a tab")
    cwd: str | None = option("where it starts; by default, here", metavar="DIR", complete="directory")
    env: dict[str, str] = option("a variable on top of your environment; may be repeated", default={})


def _show_split(request: SplitRequest, started: Started) -> CliOutput:
    if started.outcome is None:
        return CliOutput(started.pane + "\n")
    shown = show_wait(started)
    return shown._replace(err=f"started in pane {started.pane}\n{shown.err}")


@operation(
    "split",
    Group.SESSIONS,
    Effect.WRITE,
    errors=(*TARGET_ERRORS, *START_ERRORS, *WAIT_ERRORS, ErrorCode.NO_SPACE),
    show=_show_split,
)
async def split(context: OperationContext, request: SplitRequest) -> Started:
    """Start a program in a new pane beside another, and print the pane's target.

    The session's name goes on meaning the pane that it meant before, until `focus` changes that.
    """
    from shimux_core.model import Axis, Placement, floating

    plan = plan_wait(request)
    if resumed := await resumed_start(context, plan):
        return resumed
    if request.window and request.right:
        raise ShimuxError(ErrorCode.USAGE, "give either --right or --window")
    session, beside, _ = context.resolve(request.target)
    what = launch.program(context, request.command, launch.existing_directory(context, request.cwd), request.env)
    if request.window:
        old, name = beside.window, os.path.basename(request.command[0] if request.command else what.shell)
        window = context.world.create_window(session, what, old.cols, old.rows, name=name, select=False).window
        window.asked_cols, window.asked_rows, pane = old.asked_cols, old.asked_rows, window.active
    else:
        placement = Placement(Axis.HORIZONTAL if request.right else Axis.VERTICAL)
        pane = floating.split(context.world, session, beside, what, placement, select=False)
    return await report_start(context, session, pane, plan)


async def report_start(
    context: OperationContext, session: Session, pane: Pane, plan: Plan | None, reused: bool = False
) -> Started:
    if plan is None:
        return Started(**vars(session_info(session, pane)), reused=reused)
    return _after_wait(session, pane, await wait_after(context, pane, plan, done=reused), reused)


async def resumed_start(context: OperationContext, plan: Plan | None) -> Started | None:
    if (resumed := resumed_wait(context)) is None:
        return None
    return _after_wait(resumed.pane.window.sessions[0], resumed.pane, await resumed.finish(plan), resumed.done)


def _after_wait(session: Session, pane: Pane, waited: WaitFields, reused: bool) -> Started:
    return Started(**vars(session_info(session, pane)) | vars(waited), reused=reused)
