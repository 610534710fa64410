"""A native command line in the client: when no server runs, or the verb is one that runs there."""

import os

from shimux.api.caller import BlockingCaller, answer_without_server, complete, current_directory
from shimux.cli.invocation import CommandLine, encoded, failure, parse
from shimux.client.flags import native_socket
from shimux.client.request import forward, write_all
from shimux.operations.declare import CliOutput
from shimux_core.base.errors import ShimuxError
from shimux_core.base.sockets import NoServer


def main(argv: list[str]) -> int:
    line = CommandLine.split(argv)
    try:
        output = _run(line, argv)
    except ShimuxError as error:
        output = failure(error, line.as_json)
    _print(output)
    return output.status


def _print(output: CliOutput) -> None:
    write_all(1, encoded(output.out))
    write_all(2, encoded(output.err))


def _run(line: CommandLine, argv: list[str]) -> CliOutput:
    if line.values("--host"):
        from shimux.cli import remote

        return remote.run(line)
    invocation = parse(line, current_directory())
    operation = invocation.operation
    options = {name.removeprefix("--"): value for name, value in line.options}
    socket_path = native_socket(os.environ, options.get("socket"), options.get("instance"))
    if operation.receipt:
        caller = BlockingCaller(socket_path)
        result = complete(
            caller.perform(operation, invocation.request, consume=lambda got: _print(invocation.cli_output(got)))
        )
        return CliOutput(status=invocation.cli_output(result).status)
    if operation.local:
        return invocation.cli_output(BlockingCaller(socket_path).call(operation, invocation.request))
    try:
        return CliOutput(status=forward(argv, socket_path, start=operation.starts_server))
    except NoServer:
        return invocation.cli_output(answer_without_server(operation, invocation.request, socket_path))
