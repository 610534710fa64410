"""`bg`: a detached command that wakes its caller when it is done."""

from __future__ import annotations

import json
import time
from dataclasses import dataclass

from shimux.agents.message import BG, Message
from shimux.client.connection import python_command
from shimux.operations.context import LocalContext, OperationContext
from shimux.operations.declare import CliOutput, Effect, Group, argument, documented_field, local_operation, operation
from shimux.operations.server import lifecycle
from shimux.operations.sessions.start import START_ERRORS
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.text import escape_controls


@dataclass(kw_only=True)
class BgRequest:
    log: str = argument("the file that its output is appended to", complete="file")
    command: list[str] = argument("the program and its arguments, after --; no shell reads them", metavar="CMD")


@dataclass(kw_only=True)
class Backgrounded:
    """The result of `bg`: the command's pid and its files."""

    pid: int = documented_field("of the command, which leads its own process group")
    log: str
    exit_file: str = documented_field("will hold the exit status; 128+n if signal n ended the command")
    wake_file: str = documented_field("will say what became of the wake-up")


@dataclass(kw_only=True)
class Job:
    """What `bg` gives the process that runs the command."""

    command: list[str]
    log: str
    cwd: str
    env: dict[str, str]
    socket: str


def _show(_: BgRequest, job: Backgrounded) -> CliOutput:
    return CliOutput(escape_controls(f"started pid {job.pid}; output in {job.log}") + "\n")


@local_operation("bg", Group.AGENTS, Effect.WRITE, errors=(*START_ERRORS, ErrorCode.IO, ErrorCode.BUSY), show=_show)
def bg(context: LocalContext, request: BgRequest) -> Backgrounded:
    """Run a command detached, and wake your session once when it is done: `bg test.log -- make test`.

    Output is appended to LOG, and the exit status is written to LOG.exit. An agent then gets the line
    `BG DONE exit=N log=... cmd=...` typed at its prompt, as soon as it is idle. Any other session gets it as a
    notification and in its inbox. LOG.wake says which happened. Killing the session ends the command.
    """
    import subprocess

    from shimux_core.terminal import Launch

    if not request.command:
        raise ShimuxError(ErrorCode.USAGE, "the command is empty")
    try:
        context.call(lifecycle.status, lifecycle.StatusRequest(target="."))
    except ShimuxError as error:
        if error.code not in (ErrorCode.USAGE, ErrorCode.NOT_FOUND):
            raise
        raise ShimuxError(
            ErrorCode.USAGE, "bg wakes the session that calls it, and this is none; use `shimux run`"
        ) from None
    log, cwd = context.path(request.log.removeprefix("./")), context.path("")
    Launch(request.command, cwd, dict(context.env)).find_program()
    job = Job(command=request.command, log=log, cwd=cwd, env=dict(context.env), socket=context.socket_path)
    # Started from here and not by the server, so that the command has its caller's limits, umask and sandbox.
    started = subprocess.run(
        [*python_command(), "-m", "shimux.api.background_job"],
        input=codec.dumps(job).encode(),
        capture_output=True,
        start_new_session=True,
        cwd="/",
    )
    if not started.stdout:
        raise ShimuxError(
            ErrorCode.CANNOT_RUN, f"the job did not start: {started.stderr.decode(errors='replace').strip()}"
        )
    if isinstance(answer := json.loads(started.stdout), dict):
        raise ShimuxError.relayed(**answer)
    return Backgrounded(pid=answer, log=log, exit_file=f"{log}.exit", wake_file=f"{log}.wake")


@dataclass(kw_only=True)
class WakeRequest:
    id: str
    line: str
    known: str = "posted"


@operation("bg-wake", Group.INTERNAL, Effect.WRITE, repeatable=True)
async def wake(context: OperationContext, request: WakeRequest) -> str:
    """Posts a wake-up to the caller's pane, unless that was done, and returns its status when that is not `known`."""
    mail = context.agents.mail
    if mail.status(request.id) is None:
        if request.known != "posted" or (pane := context.own_pane()) is None or context.server.cleanup.was_killed(pane):
            return "gone"
        session = context.session(".")
        message = Message(
            id=request.id,
            inbox=session.uid,
            sender=BG,
            sender_id=BG,
            body=request.line,
            sent_at=time.time(),
            wakes=pane.id,
        )
        mail.post(message, session.name)
    while (status := mail.status(request.id)) == request.known:
        await mail.next_change()
    return status or "gone"
