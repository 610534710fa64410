"""`signal`."""

import os
import signal
from dataclasses import dataclass

from shimux.operations.context import OperationContext
from shimux.operations.declare import TARGET_ERRORS, Effect, Group, argument, documented_field, operation, switch
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError


@dataclass(kw_only=True)
class SignalRequest:
    target: str = argument("a session's full name or id, or a pane (%3, dev:1.0)", complete="target", is_target=True)
    name: str = argument("the signal, such as HUP, SIGUSR1 or 15")
    leader: bool = switch("signal only the job's first process, and not its workers")


@dataclass
class Signalled:
    """The result of `signal`."""

    signal: str = documented_field("its name, such as SIGHUP")
    pid: int = documented_field("the first process of the job that got it")


@operation(
    "signal", Group.SESSIONS, Effect.DESTRUCTIVE, errors=(*TARGET_ERRORS, ErrorCode.EXITED, ErrorCode.CANNOT_KILL)
)
def send_signal(context: OperationContext, request: SignalRequest) -> Signalled:
    """Send a signal to what runs in a session's foreground.

    As with Ctrl-C, every process of that job gets it: the program, or in a shell the running command. A session's
    name must be given in full.
    """
    which = _named(request.name)
    pane = context.resolve(request.target, name_prefix=False).pane
    terminal = pane.terminal
    ended = ShimuxError(ErrorCode.EXITED, f"the program in {request.target} has ended")
    if not terminal.running:
        raise ended
    job = terminal.foreground_pid() or terminal.pid
    if job == terminal.pid and which in (signal.SIGHUP, signal.SIGTERM, signal.SIGKILL):
        context.server.cleanup.ending_on_purpose.emit(pane)
    try:
        (os.kill if request.leader else os.killpg)(job, which)
    except ProcessLookupError:
        raise ended from None
    except PermissionError:
        raise ShimuxError(ErrorCode.CANNOT_KILL, f"process {job} is another user's; `press` can send ctrl+c") from None
    return Signalled(which.name, job)


def _named(name: str) -> signal.Signals:
    try:
        return (
            signal.Signals(int(name)) if name.isdecimal() else signal.Signals["SIG" + name.upper().removeprefix("SIG")]
        )
    except (KeyError, ValueError):
        known = ", ".join(one.name.removeprefix("SIG") for one in signal.Signals)
        raise ShimuxError(ErrorCode.USAGE, f"{name!r} is not a signal; there are: {known}") from None
