"""Answers a kept connection, in the server."""

from __future__ import annotations

import asyncio
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shimux.operations import registry
from shimux.operations.context import Context
from shimux.operations.perform import perform
from shimux_core import codec
from shimux_core.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.daemon.server import Server
    from shimux_core.server import Connection


@dataclass
class _Message:
    id: int
    call: str = ""
    request: Any = None
    cwd: str | None = None
    env: dict[str, str] | None = None
    resumed: Any = None
    cancel: bool = False


@dataclass
class ApiContext(Context):
    call_id: int

    @property
    def has_terminal(self) -> bool:
        return False

    async def read_stdin(self) -> bytes:
        raise ShimuxError("usage", "only the command line has a standard input; pass the text itself")

    async def emit(self, partial_result: Any) -> None:
        self.send("partial", partial_result)
        await self.connection.drain()

    def tell(self, line: str) -> None:
        pass

    def resume_from(self, state: Any) -> None:
        self.send("resume", state)
        self.connection.flush()

    def begin(self) -> None:
        self.send("begun", True)
        self.connection.flush()

    def send(self, kind: str, value: Any) -> None:
        self.connection.send_message(codec.dumps({"id": self.call_id, kind: value}).encode())


async def serve(server: Server, connection: Connection) -> int:
    calls: dict[int, asyncio.Task[None]] = {}
    garbage: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def receive(data: bytes) -> None:
        try:
            message = codec.from_json(_Message, json.loads(data))
        except (ValueError, RecursionError, ShimuxError):
            if not garbage.done():
                garbage.set_result(None)
            return
        if message.cancel:
            if message.id in calls:
                calls[message.id].cancel()
        else:
            task = calls[message.id] = server.spawn(_answer(server, connection, message))
            task.add_done_callback(lambda _: calls.pop(message.id, None))

    connection.on_message(receive)
    try:
        await garbage
    finally:
        for task in calls.values():
            task.cancel()
    raise ShimuxError("protocol", "malformed message")


async def _answer(server: Server, connection: Connection, message: _Message) -> None:
    if server.stopping:
        return  # Unanswered and not begun, so the caller takes it to the next server.
    hello = connection.hello
    cwd = hello.cwd if message.cwd is None else message.cwd
    env = hello.env if message.env is None else message.env
    context = ApiContext(cwd, env, server, connection, message.resumed, message.id)
    try:
        operation = registry.find(message.call)
        if operation is None or operation.local:
            raise ShimuxError("usage", f"the server has no operation {message.call!r}")
        request = codec.from_json(operation.request_type, message.request, strict=True)
        context.send("result", await perform(operation, context, request, context.begin))
    except ShimuxError as error:
        context.send("error", {"code": error.code, "message": error.message})
    connection.flush()
