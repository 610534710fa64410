"""Answers one `shimux` process, in the server."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shimux.cli.invocation import CommandLine, Invocation, encoded, failure, parse
from shimux.cli.resuming import FINISHED, RESUME, RESUME_ANSWER
from shimux.operations.context import OperationContext, ServerParts
from shimux.operations.declare import CliOutput
from shimux.operations.encoding import json_bytes, text_bytes
from shimux.operations.perform import perform
from shimux_core.base import codec
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux_core.server import Connection


@dataclass
class CommandLineContext(OperationContext):
    """The context of a call made from the command line."""

    argv: list[str]
    invocation: Invocation
    resume_word: str

    @property
    def has_terminal(self) -> bool:
        return self.connection.hello.stdin_is_tty and self.connection.hello.stdout_is_tty

    @property
    def takes_stream(self) -> bool:
        return not self.invocation.as_json

    async def read_stdin(self) -> bytes:
        return await self.connection.read_stdin()

    async def emit(self, partial_result: Any, resume: Any = None) -> None:
        if self.joins_parts and self.invocation.as_json:
            name, text = next(iter(codec.fields_of(partial_result).items()))
            output = CliOutput(self.continued(codec.dumps({name: text}).encode()).removesuffix(b'"}'))
            self.resume_word = RESUME_ANSWER
        else:
            output = self.invocation.cli_output(partial_result)
        _send(self.connection, output, None if resume is None else self._resuming(resume))
        await self.connection.printed()

    def continued(self, answer: bytes) -> bytes:
        """The JSON of a result, less its opening if the caller has that."""
        return answer.partition(b':"')[2] if self.resume_word == RESUME_ANSWER else answer

    def tell(self, line: str) -> None:
        self.connection.err(encoded(line + "\n"))

    def resume_from(self, state: Any) -> None:
        self.connection.resume_with(self._resuming(state))

    def _resuming(self, state: Any) -> list[str]:
        return [self.resume_word, codec.dumps(state), *self.argv]


async def serve(parts: ServerParts, connection: Connection) -> int:
    hello = connection.hello
    argv, state, word = hello.argv, None, RESUME
    if argv[:1] == [FINISHED] and len(argv) == 2 and argv[1].isdecimal():
        return int(argv[1])
    if argv[:1] in ([RESUME], [RESUME_ANSWER]) and len(argv) > 2:
        argv, state, word = argv[2:], json.loads(argv[1]), argv[0]
    line, context = CommandLine.split(argv), None
    try:
        invocation = parse(line, hello.cwd)
        if invocation.operation.in_client or line.values("--host"):
            connection.run_locally()
            return 0
        context = CommandLineContext(hello.cwd, hello.env, parts, connection, state, argv, invocation, word)
        if state is not None:
            connection.resume_with(hello.argv)
        result = await perform(invocation.operation, context, invocation.request, connection.begin)
        output = invocation.operation.cli_output(invocation.request, result)
        if invocation.as_json:
            output = CliOutput(context.continued(await json_bytes(result, b"", b"\n")), "", output.status)
        else:
            output = CliOutput(await text_bytes(output.out), output.err, output.status)
    except ShimuxError as error:
        output = failure(error, line.as_json, [context.resume_word if context else word])
    _send(connection, output, [FINISHED, str(output.status)] if connection.resumable and output.out else None)
    return output.status


def _send(connection: Connection, output: CliOutput, resume: list[str] | None) -> None:
    if resume:
        connection.resume_with(resume, encoded(output.out))
    else:
        connection.out(encoded(output.out))
    connection.err(encoded(output.err))
