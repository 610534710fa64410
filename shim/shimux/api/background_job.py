"""The process behind one `bg`. It runs the command, writes LOG.exit, has the server wake the caller, and writes
LOG.wake. Being no part of the server, it does not notice one's death.

It reads its Job from stdin, and answers on stdout with the command's pid or an error.
"""

import fcntl
import json
import os
import shlex
import signal
import stat
import subprocess
import sys
from contextlib import closing, suppress
from typing import NoReturn

from shimux.api.caller import BlockingCaller
from shimux.operations.agents.background import Job, WakeRequest, wake
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.text import escape_controls
from shimux_core.terminal import Launch

_SHOWN_COMMAND = 200
_OUTCOMES = {
    "queued": "queued: the agent is not yet idle at its prompt",
    "typed": "delivered: typed at the agent's prompt",
    "read": "delivered: read from the inbox",
    "shown": "delivered: shown as a notification, and left in the inbox",
    "buffered": "buffered: left in the inbox",
    "gone": "undelivered: the session is gone",
}


def main() -> None:
    job = codec.from_json(Job, json.load(sys.stdin))
    if os.fork():
        return
    # Whatever ends a session signals the command too, and its status is still to be recorded.
    signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        lock, process = _start(job)
    except ShimuxError as error:
        _answer({"code": error.code, "message": error.message})
        return
    _answer(process.pid)
    code = process.wait()
    status = 128 - code if code < 0 else code
    with suppress(OSError):
        # If the disk is full, the wake-up still reports the status.
        _write(f"{job.log}.exit", str(status))
    mine = _exit_file(job)
    os.close(lock)

    def record(outcome: str) -> None:
        # A later job may have taken the log over.
        with suppress(OSError):
            if _exit_file(job) == mine:
                _write(f"{job.log}.wake", outcome)

    signal.signal(signal.SIGTERM, _give_up)
    request = WakeRequest(id=os.urandom(8).hex(), line=_line(job, status))
    try:
        with closing(BlockingCaller(job.socket, job.env)) as caller:
            while request.known in ("posted", "queued"):
                request.known = caller.call(wake, request)
                record(_OUTCOMES[request.known])
    except ShimuxError as error:
        record(f"undelivered: {error.message}")


def _start(job: Job) -> tuple[int, "subprocess.Popen[bytes]"]:
    """The lock has a descriptor of its own, so that what the command leaves running does not hold it."""
    try:
        output = os.open(job.log, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK, 0o666)
        if not stat.S_ISREG(os.fstat(output).st_mode):
            raise ShimuxError(ErrorCode.IO, f"the log must be a regular file: {job.log}")
        if not os.access(directory := os.path.dirname(job.log), os.W_OK):
            raise ShimuxError(ErrorCode.IO, f"cannot write the .exit and .wake files in {directory}")
        os.set_blocking(output, True)
        fcntl.flock(lock := os.open(job.log, os.O_WRONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
        for ending in ("exit", "wake"):
            with suppress(FileNotFoundError):
                os.unlink(f"{job.log}.{ending}")
    except BlockingIOError:
        raise ShimuxError(
            ErrorCode.BUSY, f"another bg command is still writing to {job.log}; choose another log"
        ) from None
    except OSError as error:
        raise ShimuxError(ErrorCode.IO, f"cannot write {error.filename or job.log}: {error.strerror}") from None
    try:
        return lock, subprocess.Popen(
            job.command,
            executable=Launch(job.command, job.cwd, job.env).find_program(),
            cwd=job.cwd,
            env=job.env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
        )
    except OSError as error:
        raise ShimuxError(ErrorCode.CANNOT_RUN, f"cannot run {job.command[0]}: {error.strerror}") from None


def _answer(value: object) -> None:
    """Then lets go of the caller, which reads until its pipes close."""
    with suppress(BrokenPipeError):
        os.write(1, json.dumps(value).encode())
    nowhere = os.open(os.devnull, os.O_RDWR)
    for fd in (0, 1, 2):
        os.dup2(nowhere, fd)


def _line(job: Job, status: int) -> str:
    command = shlex.join(job.command)
    if len(command) > _SHOWN_COMMAND:
        command = command[:_SHOWN_COMMAND] + "..."
    return escape_controls(f"BG DONE exit={status} log={shlex.quote(job.log)} cmd={command}")


def _write(path: str, line: str) -> None:
    """Whoever finds the file finds it whole."""
    with open(temporary := f"{path}.{os.getpid()}", "x", errors="surrogateescape") as file:
        file.write(line + "\n")
    os.replace(temporary, path)


def _exit_file(job: Job) -> tuple[int, int] | None:
    with suppress(OSError):
        facts = os.stat(f"{job.log}.exit")
        return facts.st_ino, facts.st_mtime_ns
    return None


def _give_up(*_: object) -> NoReturn:
    raise ShimuxError(ErrorCode.EXITED, "the session was ended")


if __name__ == "__main__":
    main()
