"""Connections between panes and shell commands, for `pipe-pane`.

The keeper holds a copy of our end of each socket, so a command sees no end of input when the server is replaced. The
store holds an offset up to which output has surely been sent; the next server starts there, and `pipe_relay` leaves
out what the command has had. What a command types comes through `pipe_input_relay`, to the same end.
"""

from __future__ import annotations

import asyncio
import logging
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, MutableMapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from shimux.state.server_state import ServerState
from shimux.tmux_engine import pipe_input_relay, pipe_relay
from shimux.tmux_lang.errors import TmuxError
from shimux_core.base.errors import ShimuxError
from shimux_core.model import Event, EventName, Pane
from shimux_core.shells.marks import find_script_mark
from shimux_core.terminal import KeeperLink, Terminal
from shimux_core.terminal.values import Output

_CHUNK = 1 << 16
_MARK_BYTES = 1 << 14
_UNSTORED_BYTES = 1 << 18
_TYPED = "piped"
"""The terminal's note of how much of its pipe's input has been typed."""


@dataclass
class PipeProgress:
    """The stored state of one pipe, from which the next server resumes it."""

    offset: int | None
    """The output before it has been sent; None if the command gets no output."""
    types: bool
    """The command's output is typed into the pane."""
    holding: bool = False
    """Version 0.1 paused the pane for the command's sake."""
    injected: dict[int, int] = field(default_factory=dict)
    """The ends, by their starts, of the ranges after `offset` that the program did not print."""
    pid: int | None = None


class Pipes:
    """The open `pipe-pane` connections, at most one for each pane."""

    def __init__(self, server: ServerState) -> None:
        self._server = server
        self._progress: MutableMapping[str, PipeProgress] = server.store.table("pipes", PipeProgress)
        self._open: dict[Pane, ExitStack] = {}
        server.world.events.subscribe(self._notice)
        server.shutting_down.subscribe(lambda _: [self.close(pane) for pane in list(self._open)])

    def recover(self) -> None:
        server = self._server
        for key, progress in list(self._progress.items()):
            pane, fd = server.world.panes.get(int(key)), server.keeper.held(f"pipe {key}")
            if pane and progress.holding:
                progress.holding = False
                pane.terminal.resume()
            if pane and fd is not None:
                self._connect(pane, socket.socket(fileno=fd), progress)
            else:
                self._forget(key)

    def is_open(self, pane: Pane) -> bool:
        return pane in self._open

    def pid(self, pane: Pane) -> int | None:
        return self._progress[str(pane.id)].pid if pane in self._open else None

    def open(self, pane: Pane, command: str, env: dict[str, str], cwd: str, types: bool, reads: bool) -> None:
        # A server that died while it opened a pipe may have left a relay.
        self._forget(str(pane.id))
        offset = pane.terminal.printed_so_far() if reads else None
        try:
            ours, theirs = socket.socketpair()
            with theirs:
                stdin, stdout = (theirs.fileno() if used else subprocess.DEVNULL for used in (reads, types))
                pid = _start_detached(["/bin/sh", "-c", command], stdin, stdout, cwd, env)
            self._connect(pane, ours, PipeProgress(offset, types, pid=pid))
        except OSError as error:
            raise TmuxError(f"fork error: {error.strerror}") from None

    def close(self, pane: Pane) -> bool:
        """The command still gets the output so far. False if there was no pipe."""
        if pipe := self._open.pop(pane, None):
            pipe.close()
        return pipe is not None

    def _connect(self, pane: Pane, channel: socket.socket, progress: PipeProgress) -> None:
        key, loop = str(pane.id), asyncio.get_running_loop()

        def save() -> None:
            self._progress[key] = progress

        with ExitStack() as pipe:
            pipe.callback(self._forget, key)
            pipe.enter_context(channel).setblocking(False)
            self._server.keeper.hold(f"pipe {key}", channel.fileno())
            if progress.types:
                source, typed = self._input_relay(pane, channel)
                typist = _Typist(self._server.keeper, pane.terminal, pipe.enter_context(source), typed)
                loop.add_reader(source, self._read, pane, typist.type_next)
            else:
                loop.add_reader(source := channel, self._read, pane, lambda: bool(channel.recv(_CHUNK)))
            pipe.callback(loop.remove_reader, source)
            if progress.offset is not None:
                relay = pipe.enter_context(self._relay(key, channel))
                feed = _Feed(pane.terminal, relay, progress, save, lambda cause: self._fail(pane, cause))
                pipe.callback(feed.finish)
            save()
            self._open[pane] = pipe.pop_all()

    def _relay(self, key: str, channel: socket.socket) -> socket.socket:
        keeper = self._server.keeper
        if (fd := keeper.held(f"pipe relay {key}")) is not None:
            return socket.socket(fileno=fd)
        ours, theirs = socket.socketpair()
        with theirs:
            argv = [sys.executable, "-ISB", pipe_relay.__file__]
            _start_detached(argv, theirs.fileno(), channel.fileno(), "/", None)
        keeper.hold(f"pipe relay {key}", ours.fileno())
        return ours

    def _input_relay(self, pane: Pane, channel: socket.socket) -> tuple[socket.socket, int]:
        """Also how much of its output has been typed."""
        keeper = self._server.keeper
        if (fd := keeper.held(f"pipe input {pane.id}")) is not None:
            return socket.socket(fileno=fd), pane.terminal.notes.get(_TYPED, 0)
        ours, theirs = socket.socketpair()
        with theirs:
            pane.terminal.note(_TYPED, 0)
            argv = [sys.executable, "-ISB", pipe_input_relay.__file__]
            _start_detached(argv, channel.fileno(), theirs.fileno(), "/", None)
        keeper.hold(f"pipe input {pane.id}", ours.fileno())
        return ours, 0

    def _read(self, pane: Pane, take: Callable[[], bool]) -> None:
        """`take` is false once the command has ended."""
        try:
            if not take():
                self.close(pane)
        except BlockingIOError:
            pass
        except OSError:
            self.close(pane)
        except ShimuxError as error:
            self._fail(pane, error.message)

    def _fail(self, pane: Pane, cause: str) -> None:
        message = f"pipe-pane of %{pane.id} was closed: {cause}"
        logging.warning("%s", message)
        self._server.messages.add(message)
        self.close(pane)

    def _forget(self, key: str) -> None:
        self._progress.pop(key, None)
        for name in ("pipe", "pipe relay", "pipe input"):
            self._server.keeper.drop(f"{name} {key}")

    def _notice(self, event: Event) -> None:
        if event.name == EventName.PANE_CLOSED and event.pane:
            self.close(event.pane)


def _start_detached(argv: list[str], stdin: int, stdout: int, cwd: str, env: dict[str, str] | None) -> int | None:
    """The outer shell leaves at once, so the program is no child of a server that may be replaced."""
    argv = ["/bin/sh", "-c", 'exec 3<&0; "$@" <&3 3<&- 2>/dev/null & echo $! >&2', "sh", *argv]
    told = subprocess.run(
        argv, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, cwd=cwd, env=env, start_new_session=True
    ).stderr.strip()
    return int(told) if told.isdigit() else None


class _Typist:
    """Types an input relay's records into a terminal."""

    def __init__(self, keeper: KeeperLink, terminal: Terminal, relay: socket.socket, typed: int) -> None:
        self._keeper, self._terminal, self._relay, self._typed = keeper, terminal, relay, typed
        relay.setblocking(False)

    def type_next(self) -> bool:
        head = pipe_input_relay.RECORD
        waiting = self._relay.recv(head.size + pipe_input_relay.LARGEST, socket.MSG_PEEK)
        if len(waiting) >= head.size:
            position, size = head.unpack_from(waiting)
            if len(data := waiting[head.size : head.size + size]) == size:
                if position >= self._typed:
                    self._typed = position + size
                    with self._keeper.together():
                        self._terminal.write(data)
                        self._terminal.note(_TYPED, self._typed)
                self._relay.recv(head.size + size)
        return bool(waiting)


class _Feed:
    """Sends a terminal's journal to a relay as fast as that takes it."""

    def __init__(
        self,
        terminal: Terminal,
        relay: socket.socket,
        progress: PipeProgress,
        save: Callable[[], None],
        fail: Callable[[str], None],
    ) -> None:
        self._journal, self._relay, self._progress = terminal.journal, relay, progress
        self._save, self._fail = save, fail
        self._loop = asyncio.get_running_loop()
        self._stream, theirs = socket.socketpair()
        with theirs:
            self._pass(theirs.fileno())
        self._stream.setblocking(False)
        self._hold = terminal.hold(progress.offset or 0)
        self._hold.broke.subscribe(lambda error: fail(error.message))
        self._next = self._hold.offset
        self._unsent = b""
        self._unsubscribe = terminal.output.subscribe(self._take)
        self._loop.add_writer(self._stream, self._write)

    def finish(self) -> None:
        """Hands the rest over in a file, since the journal or the server may be about to go."""
        self._unsubscribe()
        self._loop.remove_writer(self._stream)
        self._stream.close()
        self._hold.release()
        self._next = max(self._hold.offset, self._journal.start)
        if self._next < self._journal.end:
            with tempfile.TemporaryFile() as rest:
                rest.writelines(iter(self._record, b""))
                rest.seek(0)
                self._pass(rest.fileno())

    def _pass(self, source: int) -> None:
        # If the relay has gone, writing to the stream finds that out.
        with suppress(ConnectionError):
            socket.send_fds(self._relay, [b"\0"], [source])

    def _take(self, output: Output) -> None:
        if output.injected:
            self._progress.injected[output.offset] = output.offset + len(output.data)
            self._save()
        if not self._unsent:
            self._write()

    def _record(self) -> bytes:
        """The next one, or nothing at the end of the journal."""
        injected = self._progress.injected
        while True:
            while self._next in injected:
                self._next = injected[self._next]
            offset = self._next
            size = min([_CHUNK, *(start - offset for start in injected if start > offset)])
            data = self._journal.read(offset, size)
            # The marks that `exec` prints are left out, also one that ends after this chunk.
            end = offset + len(data)
            ahead = min(_MARK_BYTES, self._journal.written - end) if b"\x1b" in data else 0
            mark = find_script_mark(data + self._journal.read_ahead(end, ahead))
            if not mark or mark[0]:
                break
            self._next += mark[1]
        data = data[: mark[0]] if mark else data
        self._next += len(data)
        return data and pipe_relay.RECORD.pack(offset, len(data)) + data

    def _write(self) -> None:
        try:
            self._unsent = self._unsent or self._record()
            self._unsent = self._unsent[self._stream.send(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._fail("its command no longer reads")
            return
        if not self._unsent:
            self._sent(self._next)
        if self._unsent or self._next < self._journal.end:
            self._loop.add_writer(self._stream, self._write)
        else:
            self._loop.remove_writer(self._stream)

    def _sent(self, offset: int) -> None:
        self._hold.advance(offset)
        progress = self._progress
        if progress.injected or offset - (progress.offset or 0) >= _UNSTORED_BYTES:
            progress.offset = offset
            progress.injected = {start: end for start, end in progress.injected.items() if end > offset}
            self._save()
