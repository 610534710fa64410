"""The server's work for `restore`: what each pane of a lost session runs now, and with which environment."""

from __future__ import annotations

import asyncio
import dataclasses
import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from shimux.agents import resume
from shimux.agents.config import load_kinds
from shimux.agents.saved import SavedAgent
from shimux.operations.context import OperationContext
from shimux.operations.sessions import launch
from shimux.operations.sessions.start import AGENT_VARIABLES
from shimux.restore import history, lost, secrets
from shimux.restore.lost import LostSession
from shimux.restore.rebuild import rebuild
from shimux.restore.records import SavedPane
from shimux.restore.snapshot import is_shell
from shimux.state import waiting
from shimux.tmux_engine import spawn
from shimux.tmux_engine.callers import ScriptCaller
from shimux.tmux_lang.names import default_window_name
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.text import escape_controls
from shimux_core.model import Pane, Program, Session
from shimux_core.model.environment import pick_variables
from shimux_core.model.launch import pane_environment, path_with_own_tmux
from shimux_core.terminal import Launch

if TYPE_CHECKING:
    from shimux.operations.sessions.restore import Restored


@dataclasses.dataclass
class _Plan:
    """How one pane starts."""

    directory: str
    command: list[str] = dataclasses.field(default_factory=list)
    shell_line: bool = False
    waits: bool = False
    remark: str = ""
    """Shown in the pane."""
    problem: str = ""
    agent: resume.Resumption | None = None
    given: list[str] = dataclasses.field(default_factory=list)
    unset: list[str] = dataclasses.field(default_factory=list)


async def restore_all(
    context: OperationContext, chosen: Sequence[LostSession], run: bool, result: Restored
) -> list[LostSession]:
    """Returns those that came back. `result` gets the problems and the panes that wait."""
    done, world = [], context.world
    with ExitStack() as stack:
        if not all(one.saved.native for one in chosen):
            stack.enter_context(context.tmux.life.call(context.connection))
            if not context.tmux.config.started:
                caller = ScriptCaller(context.connection, {})
                await context.tmux.config.start(caller, [])
        for one in chosen:
            # Another `restore` may be running too.
            if context.server.stopping or world.session_with_uid(one.saved.id):
                continue
            try:
                _restore_session(context, one, run, result)
                done.append(one)
            except ShimuxError as error:
                result.problems.append(f"{one.saved.name} was not restored: {error.message}")
            await asyncio.sleep(0)
    context.server.commit()
    recorder = context.parts.recorder()
    if recorder and await recorder.save():
        lost.drop(context.server.keeper, {one.saved.id for one in done} | {one.uid for one in world.sessions.values()})
    return done


def _restore_session(context: OperationContext, one: LostSession, run: bool, result: Restored) -> None:
    saved, world = one.saved, context.world
    if (holder := world.session_named(saved.name)) and not holder.ended:
        raise ShimuxError(ErrorCode.DUPLICATE, "the name is taken; rename that session, and restore again")
    if not any(os.path.isdir(pane.directory) for pane in saved.panes):
        raise ShimuxError(ErrorCode.NO_SUCH_DIRECTORY, f"no such directory: {saved.panes[0].directory}")
    plans = {pane.id: _with_what_is_missing(context, pane, _plan(context, pane, run)) for pane in saved.panes}
    session, panes = rebuild(context.server, saved, one.record)
    try:
        if not session.native:
            session.environment.update(pick_variables(context.env, world.session_options.array("update-environment")))
        for pane, was in panes:
            _start(context, session, pane, plans[was.id], history.as_output(one.record, was.id))
    except BaseException:
        world.kill_session(session)
        raise
    for pane, was in panes:
        plan = plans[was.id]
        result.waiting += [f"%{pane.id}"] * plan.waits
        result.problems += [f"{saved.name}, pane %{pane.id}: {plan.problem}"] * bool(plan.problem)


def _plan(context: OperationContext, saved: SavedPane, run: bool) -> _Plan:
    words, directory, text = saved.command, saved.directory, _text(saved)
    if not os.path.isdir(directory):
        while not os.path.isdir(directory):
            directory = os.path.dirname(directory) or "/"
        # A command could do harm anywhere but in its own directory.
        return _shell_instead(directory, f"no such directory: {saved.directory}", text)
    if saved.agent:
        return _plan_agent(context, saved, saved.agent, run)
    if not words or is_shell(words):
        found = words and not saved.shell_line and _can_find(context, words, directory)
        return _Plan(directory, words if found or saved.shell_line else [], saved.shell_line)
    if (command := secrets.filled(words, context.env)) is None:
        return _shell_instead(directory, "its command may have held a secret or a prompt, which was not kept", text)
    if not saved.shell_line and not _can_find(context, command, directory):
        return _shell_instead(directory, f"no such program: {command[0]}", text)
    # A variable may have another value by now, so a command that was filled in is always shown first.
    waits = not run or saved.ended or secrets.has_gaps(words)
    return _Plan(directory, command, saved.shell_line, waits, f"This pane ran: {text}" * waits)


def _with_what_is_missing(context: OperationContext, saved: SavedPane, plan: _Plan) -> _Plan:
    """What lacks an option or the value of a variable is another command, and so is never run unseen."""
    absent = [name for name in saved.given if name not in context.env]
    present = [name for name in saved.given if name in context.env]
    lost = [*(saved.left_out if plan.agent else []), *(f"${name}" for name in absent)]
    problem = f"it was started with {', '.join(lost)}, which the record does not keep" * bool(lost)
    remarks = [
        plan.remark,
        f"Restored, but {problem}." * bool(problem),
        f"It was given its own {', '.join(present)}, and now has yours." * bool(present),
    ]
    runs = bool(plan.command) and not is_shell(plan.command)
    if runs and not plan.waits and (lost or present):
        remarks[0] = f"This pane ran: {saved.agent.kind if saved.agent else _text(saved)}"
    return dataclasses.replace(
        plan,
        waits=plan.waits or (runs and bool(lost or present)),
        remark="\n".join(escape_controls(one) for one in remarks if one),
        problem="; ".join(filter(None, [plan.problem, problem])),
        given=saved.given,
        unset=saved.unset,
    )


def _text(saved: SavedPane) -> str:
    return (" ".join if saved.shell_line else shlex.join)(secrets.shown(saved.command))


def _plan_agent(context: OperationContext, saved: SavedPane, agent: SavedAgent, run: bool) -> _Plan:
    text = agent.kind + (f", conversation {agent.conversation}" if agent.conversation else "")
    if (args := secrets.filled(agent.args, context.env)) is None:
        return _shell_instead(saved.directory, "its agent's options held a secret, which was not kept", text)
    whole = dataclasses.replace(agent, args=args)
    how, remark = resume.resumption(whole, context.env, context.cwd), f"This pane ran: {text}"
    waits = saved.ended or secrets.has_gaps(agent.args)
    if how is None:
        if (kind := load_kinds(context.env, context.cwd).get(agent.kind)) is None:
            return _shell_instead(saved.directory, f"no kind of agent is named {agent.kind!r}", text)
        argv = kind.argv(None, agent.model if kind.model_args else None, args)
        how = resume.Resumption(dataclasses.replace(whole, conversation=None), kind, argv, dict(kind.env))
        waits, remark = waits or not run, f"{remark}. It cannot be resumed, and starts a new conversation."
    if not _can_find(context, how.argv, saved.directory, how.env):
        return _shell_instead(saved.directory, f"no such program: {how.argv[0]}", text)
    return _Plan(saved.directory, how.argv, waits=waits, remark=remark * waits, agent=how)


def _shell_instead(directory: str, problem: str, text: str) -> _Plan:
    problem += "; it has a shell" + f" in place of: {text}" * bool(text)
    return _Plan(directory, remark=f"Restored, but {problem}", problem=problem)


def _can_find(context: OperationContext, argv: list[str], directory: str, env: Mapping[str, str] | None = None) -> bool:
    try:
        Launch(argv, directory, {**context.env, **(env or {})}).find_program()
    except ShimuxError:
        return False
    return True


def _start(context: OperationContext, session: Session, pane: Pane, plan: _Plan, earlier_output: bytes) -> None:
    unset = {*plan.unset, *(AGENT_VARIABLES if plan.agent else ())}
    env = {name: value for name, value in context.env.items() if name not in unset}
    context = dataclasses.replace(context, env=env, unset=plan.unset)
    program = launch.program(context, plan.command, plan.directory, plan.agent.env if plan.agent else {})
    if not session.native:
        program = _as_tmux(context, session, program, plan)
    real = program.launch_for(session, pane.id)
    real = dataclasses.replace(real, given=[*real.given, *plan.given])
    if plan.shell_line:
        real = _through_shell(real, program.shell, plan.command)
    pane.terminal.inject(earlier_output + os.fsencode(plan.remark and plan.remark.replace("\n", "\r\n") + "\r\n"))
    first = waiting.after_enter(real) if plan.waits else real
    context.world.start_in_pane(session, pane, program._replace(launch_for=lambda *_: first))
    pane.launch = real
    if not pane.window.name and "automatic-rename" not in pane.window.options.local:
        name = default_window_name(program.command, program.shell)
        context.world.rename_window(pane.window, name, automatic=True)
    if plan.agent:
        plan.agent.record(context.agents.tracker, pane, context.world.session_with_uid(plan.agent.saved.parent))


def _as_tmux(context: OperationContext, session: Session, native: Program, plan: _Plan) -> Program:
    """With tmux's shell and terminal variables."""
    shell = spawn.default_shell(context.tmux, session)
    default = [] if plan.command else [line for line in [session.options.text("default-command")] if line]
    ours = spawn.tmux_directory(context.server, None) or native.tmux_directory

    def launch_for(session: Session, pane_id: int) -> Launch:
        own, theirs = native.launch_for(session, pane_id), spawn.session_environment(context.tmux, session)
        env = theirs | own.env | {name: theirs[name] for name in ("TERM", "COLORTERM", "TMUX")}
        env |= {"SHELL": shell, "PWD": own.cwd, "PATH": path_with_own_tmux(env["PATH"], ours)}
        own = dataclasses.replace(
            own, env=pane_environment(env, context.server.keeper, session, pane_id, for_tmux=True)
        )
        return own if plan.command else _through_shell(own, shell, default)

    return Program(launch_for, plan.command or default, shell, tmux_directory=ours)


def _through_shell(base: Launch, shell: str, line: list[str]) -> Launch:
    """With no line, a login shell."""
    name = os.path.basename(shell)
    return dataclasses.replace(base, argv=[name, "-c", *line] if line else [f"-{name}"], executable=shell)
