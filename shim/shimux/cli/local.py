"""A native command line in the client: when no server runs, or the verb is one that runs there."""

import _socket
import os

from shimux.api.caller import BlockingCaller, answer_without_server, complete, current_directory
from shimux.cli.invocation import CommandLine, encoded, failure, parse
from shimux.cli.resuming import first_words
from shimux.client.flags import native_socket
from shimux.client.request import FRESH, Request, write_all
from shimux.operations.declare import CliOutput
from shimux_core.base.errors import ShimuxError
from shimux_core.base.sockets import NoServer


def main(argv: list[str], early: _socket.socket | None = None) -> int:
    """For `early`, see `Request`."""
    line = CommandLine.split(argv)
    try:
        output = _run(line, argv, early)
    except ShimuxError as error:
        output = failure(error, line.as_json)
    _print(output)
    return output.status


def gives_up(request: Request, silent_seconds: int) -> bool:
    """Whether a command line that is with a silent server should stop waiting."""
    from shimux.api import unanswered

    line = CommandLine.split(first_words(request.argv))
    try:
        invocation = parse(line, current_directory())
    except ShimuxError:
        return request.state == FRESH
    if invocation.operation.in_client:
        return True
    return unanswered.gives_up(
        invocation.operation,
        invocation.request,
        request.socket_path,
        request.began,
        silent_seconds,
        fresh=request.state == FRESH,
    )


def conclude_unanswered(request: Request, error: ShimuxError) -> int:
    """Ends a command line that no server has answered, and returns its exit status."""
    from shimux.api import unanswered

    line = CommandLine.split(first_words(request.argv))
    try:
        invocation = parse(line, current_directory())
        if invocation.operation.in_client and request.state == FRESH:
            return main(request.argv)
        output = invocation.cli_output(unanswered.through_keeper(invocation.operation, request.socket_path, error))
    except ShimuxError as cause:
        output = failure(cause, line.as_json, request.argv)
    _print(output)
    return output.status


def _print(output: CliOutput) -> None:
    write_all(1, encoded(output.out))
    write_all(2, encoded(output.err))


def _run(line: CommandLine, argv: list[str], early: _socket.socket | None) -> CliOutput:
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
    request = Request("shimux", argv, socket_path, early)
    request.gives_up = gives_up
    try:
        return CliOutput(status=request.run(start=operation.starts_server))
    except NoServer:
        if operation.name in ("ls", "status", "attach") and not getattr(invocation.request, "names", False):
            from shimux.restore.notice import restorable

            if notice := restorable(os.path.abspath(socket_path)).notice:
                _print(CliOutput(err=notice + "\n"))
        return invocation.cli_output(answer_without_server(operation, invocation.request, socket_path))
