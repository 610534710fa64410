"""`run-shell -b` and `if-shell -b`: jobs that outlive the server which started them.

A job needs no server while it runs. A shell around it collects its output and its status in two files, and keeps a
pipe open until both are complete. The keeper holds all three, so whichever server sees the pipe close reports the job.
"""

from __future__ import annotations

import asyncio
import os
import signal
import subprocess
import time
from collections.abc import Callable, MutableMapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shimux.state.policy import policy_of
from shimux.tmux_engine.shell import exit_of, start_shell
from shimux.tmux_lang import limits
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper.descriptors import memory_file
from shimux_core.model.targets import most_recent

if TYPE_CHECKING:
    from shimux.tmux_engine.runtime import Tmux

_FILES = ("running", "output", "status")
_WRAPPER = """
echo >&2
{ (exec /bin/sh -c "$1" sh </dev/null 2>%s); echo $? >&2; } |
{ command -p head -c %d; command -p cat >/dev/null; } 2>/dev/null
exit
"""
_STATUS_BYTES = 4096


@dataclass
class Job:
    """The stored state of a job that waits for its time or runs."""

    command: str | None
    """None if there are only tmux commands to run."""
    cwd: str
    session: int | None
    pane: int | None
    """Where the output is shown; by default in the pane that was used last."""
    errors: bool = False
    """Standard error counts as output."""
    branches: list[str] = field(default_factory=list)
    """tmux commands for success and for failure, which take the place of showing the output."""
    due: float = 0.0
    pid: int | None = None


def start(tmux: Tmux, job: Job, follow: Callable[[bool], None]) -> None:
    """`follow` runs the branch for success or failure, if this server sees the job end."""
    key = os.urandom(8).hex()
    _table(tmux)[key] = job
    tmux.server.spawn(_run(tmux, key, job, follow))


def recover(tmux: Tmux) -> None:
    for key, job in _table(tmux).items():
        tmux.server.spawn(_run(tmux, key, job, None))


def describe_failure(command: str, code: int) -> bytes:
    """The line that follows a command's output; nothing if it succeeded."""
    how = f"returned {code}" if code > 0 else f"terminated by signal {-code}"
    return f"'{command}' {how}\n".encode(errors="surrogateescape") if code else b""


def show_output(tmux: Tmux, pane_id: int | None, data: bytes) -> None:
    pane = None if pane_id is None else tmux.world.panes.get(pane_id)
    if not pane and (target := most_recent(tmux.world)) and policy_of(target.session).shows_command_output:
        pane = target.pane
    if pane and data:
        tmux.show_in_pane(pane, data.decode(errors="surrogateescape").removesuffix("\n"))


def _table(tmux: Tmux) -> MutableMapping[str, Job]:
    return tmux.server.store.table("jobs", Job)


async def _run(tmux: Tmux, key: str, job: Job, follow: Callable[[bool], None] | None) -> None:
    if job.pid is None and job.due > time.time():
        await asyncio.sleep(job.due - time.time())
    lives_ended: list[None] = []
    unsubscribe = tmux.life.ended.subscribe(lives_ended.append)
    try:
        code, output = (0, b"") if job.command is None else await _outcome(tmux, key, job, job.command)
    except (ShimuxError, OSError) as error:
        tmux.server.messages.add(f"'{job.command}' failed: {error}")
        code, output = None, b""
    finally:
        unsubscribe()
    if tmux.server.stopping:
        return
    del _table(tmux)[key]
    if code is not None and not (job.branches and lives_ended):
        _report(tmux, job, code, output, follow)
    # The files must outlast the record, for a server that dies here.
    tmux.server.commit()
    for name in _FILES:
        tmux.server.keeper.drop(f"job {key} {name}")


def _report(tmux: Tmux, job: Job, code: int, output: bytes, follow: Callable[[bool], None] | None) -> None:
    if not job.branches:
        output += b"\n" if output and not output.endswith(b"\n") else b""
        show_output(tmux, job.pane, output + describe_failure(job.command or "", code))
    elif follow:
        follow(code == 0)
    elif branches := job.branches[bool(code) :]:
        tmux.start(branches[0])


async def _outcome(tmux: Tmux, key: str, job: Job, command: str) -> tuple[int, bytes]:
    """The exit code or minus the signal, and the output."""
    with ExitStack() as files:
        fds = [fd for name in _FILES if (fd := tmux.server.keeper.held(f"job {key} {name}")) is not None]
        for fd in fds:
            files.callback(os.close, fd)
        process = None
        if len(fds) < len(_FILES) or (job.pid is None and not await _has_begun(fds[0], fds[2])):
            process, fds = _launch(tmux, key, job, command, files)
        running, output, status = fds
        if job.pid:
            tmux.shells[job.pid] = command
            files.callback(tmux.shells.pop, job.pid, None)
            if job.branches:
                tmux.awaited_shells.add(job.pid)
                files.callback(tmux.awaited_shells.discard, job.pid)
        await _closed(running)
        killed = await exit_of(process) if process else 0
        code = _exit_code(os.pread(status, _STATUS_BYTES, 0), killed)
        return code, os.pread(output, os.fstat(output).st_size, 0)


async def _has_begun(running: int, status: int) -> bool:
    """For a job whose server was lost while starting it. The wrapper's first act is to write to the status file."""
    if not os.fstat(status).st_size:
        await _closed(running)
    return os.fstat(status).st_size > 0


def _launch(
    tmux: Tmux, key: str, job: Job, command: str, files: ExitStack
) -> tuple[subprocess.Popen[bytes], list[int]]:
    running, theirs = os.pipe()
    try:
        fds: list[int] = []
        for name in _FILES:
            fds.append(fd := memory_file() if fds else running)
            files.callback(os.close, fd)
            tmux.server.keeper.hold(f"job {key} {name}", fd)
        session = None if job.session is None else tmux.world.sessions.get(job.session)
        script = _WRAPPER % ("&1" if job.errors else "/dev/null", limits.SHELL_OUTPUT)
        process = start_shell(tmux, [script, "sh", command], session, job.cwd, theirs, *fds[1:])
    finally:
        os.close(theirs)
    job.pid = process.pid
    _table(tmux)[key] = job
    return process, fds


async def _closed(pipe: int) -> None:
    loop, closed = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(pipe, closed.set)
    try:
        await closed.wait()
    finally:
        loop.remove_reader(pipe)


def _exit_code(status: bytes, wrapper_code: int) -> int:
    """A shell gives 128 plus the number for a signal, as a command may itself, but then also names the signal."""
    with suppress(ValueError):
        *remark, number = status.split()
        return 128 - int(number) if remark and int(number) > 128 else int(number)
    return wrapper_code or -signal.SIGKILL
