"""Connections between panes and shell commands, for `pipe-pane`.

The keeper holds a copy of our end of each socket, and the store holds how far its command has been fed, so a command
sees neither an end of input nor a gap when the server is replaced.
"""

from __future__ import annotations

import asyncio
import os
import socket
import subprocess
import tempfile
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass

from shimux.state.server_state import ServerState
from shimux.tmux_lang.errors import TmuxError
from shimux_core.base import limits
from shimux_core.base.errors import ShimuxError
from shimux_core.model import Event, EventName, Pane
from shimux_core.terminal.values import Output

BACKLOG_BYTES = limits.JOURNAL_BYTES // 2
"""Output that a command may leave unread before its pane's program is made to wait."""

_CHUNK = 1 << 16


@dataclass
class PipeProgress:
    """The stored state of one pipe, from which the next server resumes it."""

    offset: int | None
    """Of the next byte for the command; None if it gets no output."""
    types: bool
    """The command's output is typed into the pane."""
    holding: bool = False
    """The pane is paused for the command's sake."""


class Pipes:
    """The open `pipe-pane` connections, at most one for each pane."""

    def __init__(self, server: ServerState) -> None:
        self._server = server
        self._progress: MutableMapping[str, PipeProgress] = server.store.table("pipes", PipeProgress)
        self._open: dict[Pane, _Pipe] = {}
        server.world.events.subscribe(self._notice)

    def recover(self) -> None:
        server = self._server
        for key, progress in list(self._progress.items()):
            pane, fd = server.world.panes.get(int(key)), server.keeper.held(f"pipe {key}")
            if pane and fd is not None:
                self._connect(pane, socket.socket(fileno=fd), progress)
            else:
                self._forget(key)

    def is_open(self, pane: Pane) -> bool:
        return pane in self._open

    def open(self, pane: Pane, command: str, env: dict[str, str], cwd: str, types: bool, reads: bool) -> None:
        try:
            ours, theirs = socket.socketpair()
            with theirs:
                stdin, stdout = (theirs.fileno() if used else subprocess.DEVNULL for used in (reads, types))
                _start_detached(command, stdin, stdout, cwd, env)
        except OSError as error:
            raise TmuxError(f"fork error: {error.strerror}") from None
        self._server.keeper.hold(f"pipe {pane.id}", ours.fileno())
        self._connect(pane, ours, PipeProgress(pane.terminal.offset if reads else None, types))

    def close(self, pane: Pane) -> bool:
        """The command still gets the output so far. False if there was no pipe."""
        if pipe := self._open.pop(pane, None):
            self._forget(str(pane.id))
            pipe.finish()
        return pipe is not None

    def _connect(self, pane: Pane, channel: socket.socket, progress: PipeProgress) -> None:
        def save() -> None:
            if self._open.get(pane) is pipe:
                self._progress[str(pane.id)] = progress

        pipe = self._open[pane] = _Pipe(pane, channel, progress, save, lambda: self.close(pane))
        save()

    def _forget(self, key: str) -> None:
        del self._progress[key]
        self._server.keeper.drop(f"pipe {key}")

    def _notice(self, event: Event) -> None:
        if event.name == EventName.PANE_CLOSED and event.pane:
            self.close(event.pane)


def _start_detached(command: str, stdin: int, stdout: int, cwd: str, env: dict[str, str]) -> None:
    """The outer shell leaves at once, so the command is no child of a server that may be replaced."""
    argv = ["/bin/sh", "-c", 'exec 3<&0; /bin/sh -c "$0" <&3 3<&- &', command]
    subprocess.run(
        argv, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL, cwd=cwd, env=env, start_new_session=True
    )


class _Pipe:
    def __init__(
        self,
        pane: Pane,
        channel: socket.socket,
        progress: PipeProgress,
        save: Callable[[], None],
        broken: Callable[[], object],
    ) -> None:
        self._terminal, self._channel, self._progress = pane.terminal, channel, progress
        self._save, self._broken = save, broken
        self._loop = asyncio.get_running_loop()
        self._backlog = bytearray()
        self._unsubscribe = self._terminal.output.subscribe(self._take)
        channel.setblocking(False)
        self._loop.add_reader(channel, self._read)
        if progress.offset is not None:
            journal = self._terminal.journal
            progress.offset = max(progress.offset, journal.start)
            while data := journal.read(progress.offset + len(self._backlog), _CHUNK):
                self._backlog += data
            self._loop.add_writer(channel, self._write)

    def finish(self) -> None:
        """Hands the command's unread input to a separate process, since the server may be about to exit."""
        self._unsubscribe()
        self._write()
        self._hold(False)
        self._loop.remove_reader(self._channel)
        self._loop.remove_writer(self._channel)
        with self._channel:
            if self._backlog:
                self._channel.setblocking(True)
                with tempfile.TemporaryFile() as rest:
                    rest.write(self._backlog)
                    rest.seek(0)
                    _start_detached("exec cat", rest.fileno(), self._channel.fileno(), "/", {"PATH": os.defpath})

    def _take(self, output: Output) -> None:
        if self._progress.offset is None:
            return
        if output.injected:
            self._progress.offset += len(output.data)
        else:
            self._backlog += output.data
        self._write()

    def _write(self) -> None:
        try:
            sent = self._channel.send(self._backlog) if self._backlog else 0
        except BlockingIOError:
            sent = 0
        except OSError:
            # The command has gone; reading will find that out.
            sent = len(self._backlog)
        del self._backlog[:sent]
        if self._backlog:
            self._loop.add_writer(self._channel, self._write)
        else:
            self._loop.remove_writer(self._channel)
        if self._progress.offset is not None:
            self._progress.offset += sent
            self._hold(len(self._backlog) > BACKLOG_BYTES)
            self._save()

    def _hold(self, holding: bool) -> None:
        if holding != self._progress.holding and not self._terminal.released:
            self._progress.holding = holding
            self._terminal.pause() if holding else self._terminal.resume()

    def _read(self) -> None:
        try:
            data = self._channel.recv(_CHUNK)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._broken()
            return
        try:
            self._terminal.write(data)
        except ShimuxError:
            # The program reads nothing, and its input queue is full.
            self._broken()
