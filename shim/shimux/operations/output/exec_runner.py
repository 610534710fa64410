"""The work of `exec` and `commands`, in the server."""

import os
import shlex
import time
from dataclasses import dataclass
from typing import Any

from shimux.operations.context import OperationContext
from shimux.operations.output.exec import CommandInfo, ExecRequest, ExecResult
from shimux.operations.output.wait import activity_of, resumed_pane, screen_text
from shimux_core.activity import Activity
from shimux_core.base import codec, wire
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.execute.output import ScriptOutput
from shimux_core.execute.script import Execution, follow_script, last_script, output_of
from shimux_core.execute.start import Typed, await_prompt, check_script, type_script
from shimux_core.shells.tracker import ShellCommand

_POSITION = "exec"
"""Among a pane's positions: how far its output has been given out."""
_ONE_ANSWER_BYTES = wire.MAX_PAYLOAD_BYTES // 2
_JSON_PART_BYTES = 1 << 20


@dataclass
class _Progress:
    pane: int
    deadline: float
    typed: Any
    cursor: int = 0
    """The caller has the output before this."""
    hold: str | None = None
    dropped_bytes: int = 0


async def run_script(context: OperationContext, request: ExecRequest) -> ExecResult:
    context.joins_parts = True
    if progress := context.resumed(_Progress):
        activity = activity_of(context, resumed_pane(context, progress.pane))
        return await _follow(context, request, activity, codec.from_json(Typed, progress.typed), progress)
    deadline = time.time() + request.timeout
    script = await _script(context, request)
    pane = context.pane(request.target)
    activity = activity_of(context, pane)
    try:
        if request.resume:
            await activity.terminal.catch_up()
            typed = last_script(activity)
        else:
            await await_prompt(activity, deadline, assume_shell=request.assume_shell)
            if not script:
                return ExecResult(output="", exit_code=0, duration_ms=0, outcome="finished")
            typed = type_script(activity, script, no_stdin=request.no_stdin)
        cursor = max(typed.offset, activity.positions.get(_POSITION, 0))
        progress = _Progress(pane.id, deadline, typed, cursor, f"exec-{os.urandom(6).hex()}")
        return await _follow(context, request, activity, typed, progress)
    except ShimuxError as error:
        if error.code not in (ErrorCode.BUSY, ErrorCode.TYPING, ErrorCode.EXITED):
            raise
        raise ShimuxError.relayed(error.code, f"{error.message}\n--- screen ---\n{screen_text(activity)}") from None


async def _script(context: OperationContext, request: ExecRequest) -> str:
    if [request.command is not None, request.stdin, request.resume].count(True) != 1:
        raise ShimuxError(ErrorCode.USAGE, "give one of COMMAND, --stdin and --resume")
    if request.command is None:
        return "" if request.resume else check_script((await context.read_stdin()).decode(errors="surrogateescape"))
    return check_script(" ".join(map(_quoted, [request.command, *request.words])) if request.words else request.command)


def _quoted(word: str) -> str:
    """The same word in fish, where a backslash escapes inside quotes too, and in zsh, which expands a leading `=`.
    A CR LF is parted, so that it is not taken for the end of a script's line."""
    quoted = f"'{word}'" if shlex.quote(word) == word and word[0] in "=%" else shlex.quote(word)
    return quoted.replace("\\", "'\"\\\\\"'").replace("\r\n", "\r'\"\"'\n")


async def _follow(
    context: OperationContext, request: ExecRequest, activity: Activity, typed: Typed, progress: _Progress
) -> ExecResult:
    is_api = context.connection.hello.face == "api"
    # A command line's stdout takes any bytes, and JSON does not.
    errors = "surrogateescape" if context.takes_stream and not is_api else "replace"
    gathered, dropped_before = bytearray(), progress.dropped_bytes

    async def deliver(data: bytes, cursor: int) -> None:
        # An unfinished last line goes with the result, so that a message after it can start on a new one.
        is_part = context.takes_stream and not gathered and (data.endswith(b"\n") or not output.stopped)
        if not (context.takes_stream or is_api) and len(gathered) > _JSON_PART_BYTES:
            data = bytes(gathered) + data
            gathered.clear()
            is_part = True
        if is_part:
            progress.cursor, progress.dropped_bytes = cursor, dropped_before + output.dropped_bytes
            piece = ExecResult(output=data.decode(errors=errors), exit_code=None, duration_ms=0, outcome="finished")
            await context.emit(piece, resume=progress)
            activity.positions |= {_POSITION: cursor}
            return
        gathered.extend(data)
        if is_api and len(gathered) > _ONE_ANSWER_BYTES:
            raise ShimuxError(
                ErrorCode.LIMIT,
                f"the output is over the {_ONE_ANSWER_BYTES >> 20} MiB of one answer; the command goes on, and `read` "
                "gives its output in pages",
            )

    with activity.terminal.hold(progress.cursor, progress.hold) as hold:
        context.resume_from(progress)
        output = ScriptOutput(activity, typed.index, progress.cursor, hold, deliver)
        execution = await follow_script(
            activity,
            typed,
            output,
            progress.deadline,
            promptly=context.takes_stream,
            keep_waiting=request.keep_waiting,
            interrupt=request.on_timeout == "interrupt",
        )
    activity.positions |= {_POSITION: output.cursor}
    command = execution.command
    return ExecResult(
        output=gathered.decode(errors=errors),
        exit_code=execution.exit_code,
        duration_ms=round(execution.duration * 1000),
        outcome=execution.outcome,
        index=command.index if command else None,
        cursor=command.output_start if command else typed.offset,
        dropped_bytes=dropped_before + output.dropped_bytes,
        screen=None if execution.outcome == "finished" else screen_text(activity),
        message=_message(request, execution),
    )


def _message(request: ExecRequest, execution: Execution) -> str | None:
    if execution.outcome == "timeout":
        ended = execution.command and execution.command.ended_at is not None
        fate = "goes on, and `exec --resume` gets the rest"
        if request.on_timeout == "interrupt":
            fate = "was interrupted" if ended else f"got Ctrl-C, but {fate}"
        return f"timed out after {request.timeout:g}s; the command {fate}"
    if execution.question:
        return f"the command {execution.question.advice}; then `exec --resume` gets the rest"
    return {
        "finished": None if execution.exit_code is not None else "the command ended, but its status is not known",
        "syntax_error": "the command does not parse, so none of it ran",
        "incomplete": "the command is incomplete (an unclosed quote, block or here-document), so none of it ran",
        "exited": "the shell has ended",
    }.get(execution.outcome)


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
