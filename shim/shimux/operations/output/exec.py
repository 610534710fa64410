"""A shell's commands: `exec` runs one, `commands` lists those that ran."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    argument,
    documented_field,
    operation,
    option,
    switch,
    target_argument,
)
from shimux.operations.output.wait import DEFAULT_TIMEOUT, activity_of
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext


@dataclass(kw_only=True)
class ExecRequest:
    target: str = target_argument()
    command: str | None = argument("a line or a whole script, as one argument", default=None, metavar="COMMAND")
    words: list[str] = argument(
        "with these, COMMAND is a program and they its exact arguments", default=[], metavar="ARG"
    )
    stdin: bool = switch("take the script from standard input")
    assume_shell: bool = switch("the program in the foreground (ssh, docker exec) shows a POSIX shell's prompt")
    no_stdin: bool = switch("give the command an empty standard input, not the terminal")
    resume: bool = switch("run nothing new: get the rest of the last command's output, then its status")
    timeout: float = option("stop waiting after this long", default=DEFAULT_TIMEOUT, duration=True, metavar="DURATION")
    on_timeout: Literal["continue", "interrupt"] = option(
        "whether the command then goes on, or gets Ctrl-C", default="continue"
    )
    keep_waiting: bool = switch("do not stop at a question: somebody else will answer it")


@dataclass(kw_only=True)
class ExecResult:
    """The output and exit status of a command that `exec` ran."""

    output: str = documented_field("what the command printed, as plain lines")
    exit_code: int | None = documented_field("its status; null if it is not known")
    duration_ms: int = documented_field("how long it ran")
    outcome: Literal["finished", "syntax_error", "incomplete", "exited", "needs_input", "timeout"] = documented_field(
        "after `syntax_error` and `incomplete` (an unclosed quote or the like) nothing ran; `exited`: the shell ended"
    )
    index: int | None = documented_field("its number in `commands`", default=None)
    cursor: int | None = documented_field("where its output starts, as `read --cursor` takes it", default=None)
    dropped_bytes: int = documented_field("output that left the journal while nobody was reading", default=0)
    screen: str | None = documented_field("the screen, if the command did not come to its end", default=None)
    message: str | None = documented_field("what happened then, in words", default=None)


def _show_exec(_: object, result: ExecResult) -> CliOutput:
    notes = [result.message] if result.message else []
    if result.dropped_bytes:
        notes.append(f"{result.dropped_bytes} bytes of the output are no longer retained")
    err = "".join([f"shimux: {note}\n" for note in notes])
    if result.screen and result.outcome in ("timeout", "needs_input"):
        err = f"--- screen ---\n{result.screen}\n{err}"
    if err and result.output and not result.output.endswith("\n"):
        err = "\n" + err
    status = result.exit_code
    if status is None or result.outcome == "timeout":
        status = {"timeout": 124, "needs_input": 3, "exited": 3, "finished": 1}.get(result.outcome, 2)
    return CliOutput(result.output, err, status or int(result.dropped_bytes > 0))


@operation(
    "exec",
    Group.OUTPUT,
    Effect.WRITE,
    errors=(
        *TARGET_ERRORS,
        ErrorCode.BUSY,
        ErrorCode.TYPING,
        ErrorCode.EXITED,
        ErrorCode.NO_COMMAND,
        ErrorCode.DROPPED,
    ),
    show=_show_exec,
)
async def execute(context: OperationContext, request: ExecRequest) -> ExecResult:
    """Run a command in a session's shell, print just its output, and exit with its status.

    The shell keeps its state: directory, variables, functions. If it is busy, nothing is typed. A script runs only if
    all of it parses, with no pager and outside the history. After a timeout (124) or at a question (3) it goes on, and
    `--resume` gets the rest.
    """
    from shimux.operations.output.exec_runner import run_script

    return await run_script(context, request)


@dataclass(kw_only=True)
class CommandsRequest:
    target: str | None = target_argument(optional=True)
    last: bool = switch("only the latest command")
    index: int | None = option("only this command; a negative number counts from the latest", metavar="N")
    output: bool = switch("include what each printed")


@dataclass(kw_only=True)
class CommandInfo:
    """One command that a shell has run."""

    index: int = documented_field("counts the pane's commands from 0")
    command: str | None = documented_field("null if the shell kept it out of its history")
    exit_code: int | None = documented_field("null while it runs, or if it is not known")
    started_at: float = documented_field("Unix time")
    ended_at: float | None = documented_field("null while it runs")
    cwd: str | None = documented_field("where it was started")
    cursor: int = documented_field("where its output starts, as `read --cursor` takes it")
    output: str | None = documented_field("on request", default=None)
    dropped_bytes: int = documented_field("output that the journal no longer holds", default=0)


def _show_commands(request: CommandsRequest, commands: list[CommandInfo]) -> CliOutput:
    dropped = sum(command.dropped_bytes for command in commands)
    err = f"shimux: {dropped} bytes of output are no longer retained\n" if dropped else ""
    if request.output and (request.last or request.index is not None):
        return CliOutput(commands[0].output or "", err)
    lines = []
    for command in commands:
        status = "running" if command.ended_at is None else "?" if command.exit_code is None else command.exit_code
        seconds = (command.ended_at or time.time()) - command.started_at
        text = "".join([c if c.isprintable() else repr(c)[1:-1] for c in command.command or "?"])
        lines.append(f"{command.index:>4}  {status:>7}  {seconds:>8.2f}s  {text}\n")
        if command.output:
            lines.append(command.output.removesuffix("\n") + "\n")
    return CliOutput("".join(lines), err)


@operation("commands", Group.OUTPUT, Effect.READ, errors=(*TARGET_ERRORS, ErrorCode.NO_COMMAND), show=_show_commands)
async def commands(context: OperationContext, request: CommandsRequest) -> list[CommandInfo]:
    """List the commands that a session's shell has run, with status and times, whoever typed them.

    bash, zsh and fish record all of them; other shells, and those of panes made as tmux, only those run by `exec`.
    """
    from shimux.operations.output.exec_runner import command_info

    if request.last and request.index is not None:
        raise ShimuxError(ErrorCode.USAGE, "give only one of --last and --index")
    activity = activity_of(context, context.pane(request.target))
    await activity.terminal.catch_up()
    chosen = activity.shell.commands()
    index = -1 if request.last else request.index
    if index is not None:
        command = activity.shell.command(index if index >= 0 else activity.shell.state.next_index + index)
        if command is None:
            known = f"those from {chosen[0].index} to {chosen[-1].index} are" if chosen else "none is"
            raise ShimuxError(ErrorCode.NO_COMMAND, f"there is no such command: {known} recorded for this pane")
        chosen = [command]
    return [await command_info(activity, command, request.output) for command in chosen]
