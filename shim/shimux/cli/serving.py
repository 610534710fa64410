"""Answers one `shimux` process, in the server."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shimux.cli.invocation import CommandLine, Invocation, encoded, failure, parse
from shimux.operations.context import OperationContext, ServerParts
from shimux.operations.declare import CliOutput
from shimux.operations.perform import perform
from shimux_core.base import codec
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux_core.server import Connection

_RESUME = "--resume-from"
"""With a state as JSON, put before the command line of a call that goes on after the loss of a server."""


@dataclass
class CommandLineContext(OperationContext):
    """The context of a call made from the command line."""

    argv: list[str]
    invocation: Invocation

    @property
    def has_terminal(self) -> bool:
        return self.connection.hello.stdin_is_tty and self.connection.hello.stdout_is_tty

    async def read_stdin(self) -> bytes:
        return await self.connection.read_stdin()

    async def emit(self, partial_result: Any) -> None:
        _send(self.connection, self.invocation.cli_output(partial_result))
        await self.connection.drain()

    def tell(self, line: str) -> None:
        self.connection.err(encoded(line + "\n"))

    def resume_from(self, state: Any) -> None:
        self.connection.resume_with([_RESUME, codec.dumps(state), *self.argv])


async def serve(parts: ServerParts, connection: Connection) -> int:
    hello = connection.hello
    argv, state = hello.argv, None
    if argv[:1] == [_RESUME] and len(argv) > 2:
        argv, state = argv[2:], json.loads(argv[1])
    line = CommandLine.split(argv)
    try:
        invocation = parse(line, hello.cwd)
        if invocation.operation.in_client or line.values("--host"):
            connection.run_locally()
            return 0
        context = CommandLineContext(hello.cwd, hello.env, parts, connection, state, argv, invocation)
        if state is not None:
            connection.resume_with(hello.argv)
        output = invocation.cli_output(
            await perform(invocation.operation, context, invocation.request, connection.begin)
        )
    except ShimuxError as error:
        output = failure(error, line.as_json)
    _send(connection, output)
    return output.status


def _send(connection: Connection, output: CliOutput) -> None:
    connection.out(encoded(output.out))
    connection.err(encoded(output.err))
