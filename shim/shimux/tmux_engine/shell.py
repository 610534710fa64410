"""Shell commands that run without a pane: `run-shell`, `if-shell` and `#()`."""

from __future__ import annotations

import asyncio
import os
import subprocess
from collections.abc import Awaitable, Callable

from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_engine.spawn import session_environment
from shimux.tmux_lang.errors import TmuxError
from shimux_core.model.entities import Session

_CHUNK = 65536
_MAX_PAUSE = 0.05


def start_shell(
    tmux: Tmux, words: list[str], session: Session | None, cwd: str, stdin: int, stdout: int, stderr: int
) -> subprocess.Popen[bytes]:
    """Starts `sh -c WORDS` in a session of its own."""
    env = session_environment(tmux, session, terminal=not tmux.config.loading)
    if tmux.config.loading:
        env.pop("TERM", None)
    cwd = next(
        path for path in (cwd, tmux.server.home(), "/") if path and os.path.isdir(path) and os.access(path, os.X_OK)
    )
    try:
        return subprocess.Popen(
            ["sh", "-c", *words],
            executable="/bin/sh",
            bufsize=0,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=cwd,
            env=env | {"PWD": cwd},
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise TmuxError(f"failed to run command: {getattr(error, 'strerror', error)}") from None


async def exit_of(process: subprocess.Popen[bytes]) -> int:
    """The exit all but always comes with the end of the output; only a command that closed it early is polled."""
    pause = 0.0005
    while (code := process.poll()) is None:
        await asyncio.sleep(pause)
        pause = min(2 * pause, _MAX_PAUSE)
    return code


class Shell:
    """A command whose output this server reads. Await `finish`, which reaps it."""

    def __init__(
        self,
        tmux: Tmux,
        command: str,
        session: Session | None,
        cwd: str,
        errors: bool = False,
        stdin: int = subprocess.DEVNULL,
    ) -> None:
        stderr = subprocess.STDOUT if errors else subprocess.DEVNULL
        self._process = start_shell(tmux, [command], session, cwd, stdin, subprocess.PIPE, stderr)
        self.pid = self._process.pid
        self._running = tmux.shells
        self._running[self.pid] = command

    async def finish(self, take: Callable[[bytes], Awaitable[None]] | None = None) -> int:
        """Waits for the end of its output and for its exit. Gives its exit code, or minus its signal."""
        reader = asyncio.StreamReader()
        loop = asyncio.get_running_loop()
        pipe, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), self._process.stdout)
        try:
            while data := await reader.read(_CHUNK):
                if take:
                    await take(data)
            return await exit_of(self._process)
        finally:
            del self._running[self.pid]
            pipe.close()
