"""One control client's connection, from its command line to `%exit`, with any servers that replace this one."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cache

import psutil

from shimux.client.connection import hello
from shimux.client.flags import TmuxFlags
from shimux.state.detach_reason import DetachReason
from shimux.tmux_commands.control.client import ControlClient
from shimux.tmux_commands.control.commands import CommandRunner
from shimux.tmux_commands.control.input_lines import InputLines
from shimux.tmux_commands.control.output_queue import Batch
from shimux.tmux_commands.control.stored import Origin, Progress, Stored
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_lang.startup import RESUME_CONTROL
from shimux_core.server import Connection
from shimux_core.server.channel import Channel
from shimux_core.server.hello import Hello, release

_ENTER, _LEAVE = b"\x1bP1000p", b"\x1b\\"
_UNSPOKEN_REASONS = ("detached", "exited", "server exited")
_FIRST_NUMBERED_RELEASE = (0, 2)
_ABSENCE_CHECK_SECONDS = 5.0


async def serve(tmux: Tmux, connection: Connection, flags: Mapping[str, int | str], words: Sequence[str]) -> int:
    session = _awaited(tmux).pop(connection.hello.pid, None)
    if words == RESUME_CONTROL:
        if session:
            return await session.serve(connection, None)
        connection.out(b"%exit server exited unexpectedly\n" + (_LEAVE if int(flags["C"]) > 1 else b""))
        return 1
    if session:
        session.discard()
    connection.begin()
    return await _Session(tmux, connection, flags).serve(connection, words)


def recover(tmux: Tmux) -> None:
    """Attaches the last server's clients at once, so that they miss nothing until their processes are back."""
    store = tmux.server.store
    tmux.server.stay_while(lambda: bool(_awaited(tmux)))
    for pid in map(int, list(store.table("control-clients", Progress))):
        stored = Stored(store, pid)
        if origin := stored.origins.get(stored.key):
            _awaited(tmux)[pid] = session = _Session(tmux, _absent_connection(pid, origin), origin.flags)
            session.recover(origin)
        else:
            stored.discard()


@cache
def _awaited(tmux: Tmux) -> dict[int, _Session]:
    return {}


def _absent_connection(pid: int, origin: Origin) -> Connection:
    """A closed one, which says who the client is."""
    channel = Channel(socket.socket(socket.AF_UNIX), asyncio.get_running_loop(), lambda: None)
    channel.close()
    request = Hello(hello("tmux", [], origin.cwd, origin.environment))
    request.pid = pid
    return Connection(channel, request)


class _Session:
    def __init__(self, tmux: Tmux, connection: Connection, flags: Mapping[str, int | str]) -> None:
        self._tmux, self._server, self._flags = tmux, tmux.server, flags
        self._stored = Stored(tmux.server.store, connection.hello.pid)
        self._progress = self._stored.progress
        self._client = ControlClient(tmux, connection, flags, self._stored)
        self._queue = self._client.output_queue
        self._lines = InputLines(self._stored)
        self._numbered = release(connection.hello.version) >= _FIRST_NUMBERED_RELEASE
        """The client speaks `client.numbered_stream`. An older one ends with the server."""
        self._written = asyncio.Event()
        self._writing = False
        self._absence = ExitStack()

    def recover(self, origin: Origin) -> None:
        client = self._client
        client.tty, client.replies.client = origin.tty, client
        self._absence.enter_context(self._tmux.life.call(client.connection))
        self._queue.recover()
        if self._progress.ending or not self._server.clients.reattach(client):
            client.end(self._progress.ending or DetachReason("exited"))
        client.state_changed()
        client.flush_notifications()
        asyncio.get_running_loop().call_later(_ABSENCE_CHECK_SECONDS, self._check_absence)

    def _check_absence(self) -> None:
        """A client notices the loss of its server only once its own reader has taken what it holds."""
        pid = self._client.pid
        if _awaited(self._tmux).get(pid) is not self:
            return
        if psutil.pid_exists(pid):
            asyncio.get_running_loop().call_later(_ABSENCE_CHECK_SECONDS, self._check_absence)
        else:
            _awaited(self._tmux).pop(pid).discard()
            self._tmux.queue_stopped()

    def discard(self) -> None:
        self._client.end(DetachReason("lost tty", 1))
        self._client.stop_listening()
        self._queue.discard()
        self._stored.discard()
        self._absence.close()

    async def serve(self, connection: Connection, words: Sequence[str] | None) -> int:
        """Without words, the client has come back."""
        client = self._client
        self._absence.close()
        client.connection = client.caller.connection = client.replies.connection = connection
        leave = _LEAVE if int(self._flags["C"]) > 1 else b""
        tasks: list[asyncio.Task[object]] = []
        try:
            await self._open(connection, words is None, leave)
            commands = CommandRunner(client, self._stored, self._lines, self._flush)
            tasks = [asyncio.create_task(self._write()), talking := asyncio.create_task(commands.run(words))]
            await asyncio.wait([talking, client.ended], return_when=asyncio.FIRST_COMPLETED)
            client.end(talking.result() if talking.done() else client.ended.result())
            talking.cancel()
            return await self._close(connection, client.ended.result(), leave)
        finally:
            for task in tasks:
                task.cancel()
            if not self._server.stopping:
                self.discard()

    async def _open(self, connection: Connection, returning: bool, leave: bytes) -> None:
        heard = asyncio.Event()

        def take_positions(answer: bytes) -> None:
            words = (word.partition("=") for word in answer.decode().split())
            positions = {name: int(position) for name, _, position in words}
            self._queue.skip_to(positions)
            self._lines.start_at(positions["input"])
            heard.set()

        if self._numbered:
            connection.on_message(take_positions)
            connection.send_message(b"")
        connection.stream_stdin(self._lines.feed, raw=bool(leave), farewell=b"%exit\n" + leave)
        if returning:
            await heard.wait()
            self._resume_later()
            return
        self._client.attached.subscribe(lambda _: self._resume_later())
        if leave:
            connection.out(_ENTER)
            self._client.tty = (await connection.describe_terminal()).name
        if not self._tmux.world.visible_sessions():
            self._client.show_startup_errors()

    def _resume_later(self) -> None:
        connection, stored = self._client.connection, self._stored
        if self._numbered:
            request = connection.hello
            stored.origins[stored.key] = Origin(dict(self._flags), request.cwd, request.env, self._client.tty)
            stored.save()
            connection.resume_with(TmuxFlags(request.argv).words + RESUME_CONTROL)

    async def _close(self, connection: Connection, detach: DetachReason, leave: bytes) -> int:
        client, progress = self._client, self._progress
        client.stop_listening()
        stopping = detach.reason == "server exited"
        if stopping:
            self._queue.forget()
        else:
            await self._flush()
        detach = progress.ending or detach
        reason = "" if detach.reason.startswith(_UNSPOKEN_REASONS) else " " + detach.reason
        if not progress.said_exit:
            progress.said_exit = True
            self._queue.send(f"%exit{reason}\n".encode())
        # A server that is stopping has only a few turns of its loop left.
        while stopping and self._queue.filled.is_set():
            self._send(self._queue.take())
        if not stopping:
            await self._flush()
            while "wait-exit" in client.flags and await self._lines.line():
                pass
        connection.out(leave)
        if detach.hang_up:
            connection.hang_up_parent()
        if detach.command:
            connection.exec_on_exit(list(detach.command))
        if detach.reason.startswith("detached"):
            return 0
        return max(detach.status if reason else 0, client.replies.status)

    async def _write(self) -> None:
        connection = self._client.connection
        while await self._queue.filled.wait():
            self._writing = True
            self._send(batch := self._queue.take())
            await connection.drain()
            # What a server sends as it leaves may go nowhere.
            if connection.closed or self._server.stopping:
                return
            self._queue.written(batch)
            self._writing = False
            self._written.set()
            await asyncio.sleep(0)

    def _send(self, batch: Batch) -> None:
        connection, data = self._client.connection, bytes(batch.data)
        self._client.written += len(data)
        positions = batch.positions | {"input": self._progress.taken}
        head = " ".join(f"{name}={position}" for name, position in positions.items()).encode()
        if self._numbered:
            connection.send_message(head + b"\n" + data)
        else:
            connection.out(data)

    async def _flush(self) -> None:
        while self._writing or self._queue.filled.is_set():
            self._written.clear()
            await self._written.wait()
