"""Shell commands that run without a pane: `run-shell`, `if-shell` and `#()`."""

from __future__ import annotations

import asyncio
import os
import subprocess
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress

from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_engine.spawn import session_environment
from shimux.tmux_lang.errors import TmuxError
from shimux_core.base.errors import ShimuxError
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


def _lasting(tmux: Tmux) -> MutableMapping[str, str]:
    return tmux.server.store.table("tmux-shells", str)


def recover(tmux: Tmux) -> None:
    """The last server's commands run to their ends. Those who waited for them have been told, so output is dropped.

    They are never signalled: they are not this server's children, so their pids may by now be another program's.
    """
    for key in list(_lasting(tmux)):
        if (output := tmux.server.keeper.held(f"shell {key}")) is None:
            _let_go(tmux, key)
        else:
            tmux.server.spawn(_outlast(tmux, key, output))


async def _outlast(tmux: Tmux, key: str, output: int) -> None:
    try:
        await _read(output, None)
    finally:
        _let_go(tmux, key)


def _let_go(tmux: Tmux, key: str) -> None:
    if not tmux.server.stopping:
        tmux.server.keeper.drop(f"shell {key}")
        del _lasting(tmux)[key]


async def _read(
    output: int, take: Callable[[bytes], Awaitable[None]] | None, outlives: Callable[[], bool] = bool
) -> None:
    """Closes the descriptor. A command that `outlives` the server is left a reader, so that it can go on printing."""
    reader, loop = asyncio.StreamReader(), asyncio.get_running_loop()
    pipe, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(output, "rb", 0))
    try:
        while data := await reader.read(_CHUNK):
            if take:
                await take(data)
    except asyncio.CancelledError:
        if outlives() and not pipe.is_closing():
            pipe.pause_reading()
            with suppress(OSError):
                os.set_blocking(output, True)
                null = subprocess.DEVNULL
                subprocess.Popen(["/bin/cat"], stdin=output, stdout=null, stderr=null, start_new_session=True)
        raise
    finally:
        pipe.close()


class Shell:
    """A command whose output this server reads. Await `finish`, which reaps it.

    With `lasting`, the keeper holds the output's pipe too, so that the loss of the server does not break it.
    """

    def __init__(
        self,
        tmux: Tmux,
        command: str,
        session: Session | None,
        cwd: str,
        errors: bool = False,
        stdin: int = subprocess.DEVNULL,
        lasting: bool = True,
    ) -> None:
        self._tmux, self._key = tmux, os.urandom(8).hex() if lasting else None
        self._is_last = tmux.server.stop_cause is not None
        """The server is stopping. As in tmux, nobody reads the command's output and nothing runs after it."""
        stderr = subprocess.STDOUT if errors else subprocess.DEVNULL
        try:
            self._output, theirs = os.pipe()
        except OSError as error:
            raise TmuxError(f"failed to run command: {error.strerror}") from None
        try:
            if self._key:
                _lasting(tmux)[self._key] = command
                with suppress(ShimuxError):
                    tmux.server.commit()
                tmux.server.keeper.hold(f"shell {self._key}", self._output)
            stdout = subprocess.DEVNULL if self._is_last else theirs
            self._process = start_shell(tmux, [command], session, cwd, stdin, stdout, stderr)
        except BaseException:
            os.close(self._output)
            self._let_go()
            raise
        finally:
            os.close(theirs)
        self.pid = self._process.pid
        tmux.shells[self.pid] = command
        if self._key:
            tmux.awaited_shells.add(self.pid)

    def _let_go(self) -> None:
        if self._key:
            _let_go(self._tmux, self._key)

    async def finish(self, take: Callable[[bytes], Awaitable[None]] | None = None) -> int:
        """Waits for the end of its output and for its exit. Gives its exit code, or minus its signal."""
        try:
            if self._is_last:
                await asyncio.Event().wait()
            await _read(self._output, take, lambda: bool(self._key and self._tmux.server.stop_cause))
            return await exit_of(self._process)
        finally:
            self._tmux.awaited_shells.discard(self.pid)
            del self._tmux.shells[self.pid]
            self._let_go()
