"""Answers a kept connection, in the server."""

from __future__ import annotations

import asyncio
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shimux.operations import registry
from shimux.operations.context import OperationContext, ServerParts
from shimux.operations.encoding import json_bytes
from shimux.operations.perform import perform
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux_core.server import Connection


@dataclass
class _Call:
    call: str
    request: Any
    cwd: str
    env: dict[str, str] | None = None
    streams: bool = False
    resumed: Any = None


@dataclass
class ApiContext(OperationContext):
    """The context of a call made in JSON, by the library or MCP."""

    streams: bool

    @property
    def has_terminal(self) -> bool:
        return False

    @property
    def takes_stream(self) -> bool:
        return self.streams

    async def read_stdin(self) -> bytes:
        raise ShimuxError(ErrorCode.USAGE, "only the command line has a standard input; pass the text itself")

    async def emit(self, partial_result: Any, resume: Any = None) -> None:
        if not self.streams:
            raise ShimuxError(
                ErrorCode.USAGE, "this caller takes one result, not a stream; wait, then read from a cursor"
            )
        if resume is None or self.connection.hello.is_older:
            _send(self.connection, "partial", partial_result)
            if resume is not None:
                self.resume_from(resume)
        else:
            _send(self.connection, "partial", partial_result, resume=resume)
        await self.connection.drain()

    def tell(self, line: str) -> None:
        pass

    def resume_from(self, state: Any) -> None:
        _send(self.connection, "resume", state)


async def serve(parts: ServerParts, connection: Connection) -> int:
    messages: asyncio.Queue[bytes] = asyncio.Queue(1)

    def receive(message: bytes) -> None:
        connection.hang_up() if messages.full() else messages.put_nowait(message)

    connection.on_message(receive)
    # A call that is left unanswered and not begun goes to the next server.
    while (message := await messages.get()) and not parts.state.stopping:
        try:
            connection.send_message(await json_bytes(await _answer(parts, connection, message), b'{"result":', b"}"))
            connection.flush()
        except ShimuxError as error:
            _send(connection, "error", {"code": error.code, "message": error.message})
    connection.hang_up()
    return 1


async def _answer(parts: ServerParts, connection: Connection, message: bytes) -> Any:
    try:
        call = codec.from_json(_Call, json.loads(message))
    except (ValueError, RecursionError):
        raise ShimuxError(ErrorCode.USAGE, "the message is not JSON") from None
    operation = registry.find(call.call)
    if operation is None or operation.local:
        raise ShimuxError(ErrorCode.USAGE, f"the server has no operation {call.call!r}")
    request = codec.from_json(operation.request_type, call.request, strict=True)
    env = connection.hello.env if call.env is None else call.env
    context = ApiContext(call.cwd, env, parts, connection, call.resumed, call.streams)
    if call.resumed is not None:
        context.resume_from(call.resumed)
    return await perform(operation, context, request, lambda: _send(connection, "begun", True))


def _send(connection: Connection, kind: str, value: Any, **more: Any) -> None:
    connection.send_message(codec.dumps({kind: value, **more}).encode())
    connection.flush()
