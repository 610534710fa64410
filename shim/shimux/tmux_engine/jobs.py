"""`#(command)`: the latest line of a shell command's output. A format never waits for it."""

from __future__ import annotations

import asyncio
import os
import signal
import time
from contextlib import suppress

from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_engine.shell import Shell
from shimux.tmux_formats.context import FormatContext
from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError

_FORGET_AFTER = 3600
_MAX_LINE = 65536


class _Job:
    def __init__(self) -> None:
        self.command: str | None = None
        self.line: str | None = None
        self.shell: Shell | None = None
        self.started = 0.0


class Jobs:
    """The `#()` commands of formats, with their last output.

    A command runs again, at most once a second, when a format asks for it and it is not running.
    """

    def __init__(self, tmux: Tmux) -> None:
        self._tmux = tmux
        self._jobs: dict[tuple[object, ...], _Job] = {}
        self._running = 0
        self._announced = 0.0
        self._announcement: asyncio.TimerHandle | None = None

    def output(self, context: FormatContext, template: str) -> str:
        # As in tmux, a job started by a script's format is private to it, so the script never sees output.
        owner = context.client.name if context.client else None
        if context.caller and not context.caller.client and context.caller.connection:
            owner = str(context.caller.connection.hello.pid)
        subject = {"window": context.window, "pane": context.pane}.get(context.kind)
        key = (owner, context.kind, subject and subject.id, template)
        now = time.time()
        job = self._jobs.pop(key) if key in self._jobs else _Job()
        self._jobs[key] = job
        command = _expand_plainly(context, template)
        if command != job.command or (not job.shell and int(now) != int(job.started)):
            self._start(job, command, context)
            self._forget_old(now)
        if job.line is None and now - job.started > 1:
            return f"<'{template}' not ready>"
        return _expand_plainly(context, job.line or "")

    def running(self) -> list[str]:
        return list(self._tmux.shells.values())

    def _start(self, job: _Job, command: str, context: FormatContext) -> None:
        if job.shell:
            with suppress(OSError):
                os.killpg(job.shell.pid, signal.SIGTERM)
        elif self._running >= limits.FORMAT_JOBS:
            raise TmuxError(f"too many #() commands running (limit {limits.FORMAT_JOBS})")
        caller = context.client.caller if context.client else context.caller
        directory = self._tmux.directory_of(caller, None) if caller else self._tmux.server.home() or "/"
        job.command, job.started = command, time.time()
        job.shell = Shell(self._tmux, command, None, directory, lasting=False)
        self._running += 1
        self._tmux.server.spawn(self._follow(job, job.shell))

    async def _follow(self, job: _Job, shell: Shell) -> None:
        partial, any_line = b"", False

        async def take(data: bytes) -> None:
            nonlocal partial, any_line
            *lines, partial = (partial + data).rsplit(b"\n", 2)
            partial = partial[:_MAX_LINE]
            if lines:
                any_line = True
                self._update(job, shell, lines[-1])

        try:
            await shell.finish(take)
            if partial or not any_line:
                self._update(job, shell, partial)
            # Only a command that keeps printing is held to one redraw a second.
            if self._announcement:
                self._announcement.cancel()
                self._announce()
        finally:
            self._running -= 1
            if job.shell is shell:
                job.shell = None

    def _update(self, job: _Job, shell: Shell, data: bytes) -> None:
        line = data.removesuffix(b"\r").decode(errors="surrogateescape")
        if job.shell is shell and line != job.line:
            first, job.line = job.line is None, line
            if first and self._announcement:
                self._announcement.cancel()
            if first or not self._announcement:
                loop = asyncio.get_running_loop()
                self._announcement = loop.call_at(0 if first else self._announced + 1, self._announce)

    def _announce(self) -> None:
        self._announced, self._announcement = asyncio.get_running_loop().time(), None
        self._tmux.server.clients.redraw_all()

    def _forget_old(self, now: float) -> None:
        """The jobs are in order of last use."""
        while True:
            key, job = next(iter(self._jobs.items()))
            if now - job.started < _FORGET_AFTER and len(self._jobs) <= 16 * limits.FORMAT_JOBS:
                return
            if job.shell:
                return
            del self._jobs[key]


def _expand_plainly(context: FormatContext, template: str) -> str:
    """A command's output must not start commands of its own."""
    before = context.jobs, context.time
    context.jobs = context.time = False
    try:
        return context.expand(template)
    finally:
        context.jobs, context.time = before
