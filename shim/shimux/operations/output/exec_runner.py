"""The work of `exec` and `commands`, in the server."""

import shlex
import time
from dataclasses import dataclass
from typing import Any

from shimux.operations.context import OperationContext
from shimux.operations.output.exec import CommandInfo, ExecRequest, ExecResult
from shimux.operations.output.wait import activity_of, resumed_pane, screen_text
from shimux_core.activity import Activity
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.execute.script import (
    Execution,
    Typed,
    await_prompt,
    check_script,
    output_of,
    type_script,
    wait_for_script,
)
from shimux_core.shells.tracker import ShellCommand


@dataclass
class _Progress:
    pane: int
    deadline: float
    typed: Any


async def run_script(context: OperationContext, request: ExecRequest) -> ExecResult:
    if progress := context.resumed(_Progress):
        activity = activity_of(context, resumed_pane(context, progress.pane))
        typed: Typed = codec.from_json(Typed, progress.typed)
    else:
        deadline = time.time() + request.timeout
        script = await _script(context, request)
        pane = context.pane(request.target)
        activity = activity_of(context, pane)
        try:
            await await_prompt(activity, deadline, assume_shell=request.assume_shell)
        except ShimuxError as error:
            raise ShimuxError.relayed(error.code, f"{error.message}\n--- screen ---\n{screen_text(activity)}") from None
        if not script:
            return ExecResult(output="", exit_code=0, duration_ms=0, outcome="finished")
        typed = type_script(activity, script)
        progress = _Progress(pane.id, deadline, typed)
    context.resume_from(progress)
    return _exec_result(activity, request, await wait_for_script(activity, typed, progress.deadline))


async def _script(context: OperationContext, request: ExecRequest) -> str:
    if (request.command is None) != request.stdin:
        raise ShimuxError(ErrorCode.USAGE, "give either COMMAND or --stdin")
    if request.command is None:
        return check_script((await context.read_stdin()).decode(errors="surrogateescape"))
    return check_script(shlex.join([request.command, *request.words]) if request.words else request.command)


def _exec_result(activity: Activity, request: ExecRequest, execution: Execution) -> ExecResult:
    message = {
        "finished": None if execution.exit_code is not None else "the command ended, but its status is not known",
        "syntax_error": None if execution.output.text else "the shell refused the command",
        "incomplete": "the command is incomplete (an unclosed quote, block or here-document) and was discarded",
        "exited": "the shell has ended",
        "needs_input": "the command asks for a password; answer with `type TARGET TEXT --enter`, then `wait --command`",
        "timeout": f"timed out after {request.timeout:g}s; the command goes on, and `wait --command` waits for it",
    }[execution.outcome]
    return ExecResult(
        output=execution.output.text,
        exit_code=execution.exit_code,
        duration_ms=round(execution.duration * 1000),
        outcome=execution.outcome,
        index=execution.index,
        cursor=execution.cursor,
        dropped_bytes=execution.output.dropped_bytes,
        screen=None if execution.outcome == "finished" else screen_text(activity),
        message=message,
    )


async def command_info(activity: Activity, command: ShellCommand, with_output: bool) -> CommandInfo:
    info = CommandInfo(
        index=command.index,
        command=command.line,
        exit_code=command.exit_code,
        started_at=command.started_at,
        ended_at=command.ended_at,
        cwd=command.cwd,
        cursor=command.output_start,
    )
    if with_output:
        page = await output_of(activity, command)
        info.output, info.dropped_bytes = page.text, page.dropped_bytes
    return info
