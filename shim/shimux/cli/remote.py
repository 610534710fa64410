"""A command line with `--host`. The other machine reads it; here it is read only to learn what it needs of ours."""

import os
import re
import shlex
import signal
from collections.abc import Callable
from typing import NoReturn

from shimux.api.caller import BlockingCaller
from shimux.cli.invocation import CommandLine, Invocation, encoded, json_line, parse
from shimux.client.flags import native_socket
from shimux.client.request import Terminated, write_all
from shimux.operations.declare import CliOutput
from shimux.remote import verbs
from shimux.remote.call import Input, SshCall
from shimux.remote.caller import BlockingRemoteCaller, server_options
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

_ALTERNATE_SCREEN, _BRACKETED_PASTE = b"1049", b"2004"
_MODE = re.compile(rb"\x1b\[\?(1049|2004)([hl])")


def run(line: CommandLine) -> CliOutput:
    hosts, chosen = line.values("--host"), dict(line.options)
    socket, instance = chosen.get("--socket"), chosen.get("--instance")
    options = server_options(socket, instance)
    if len(hosts) > 1 or hosts == [verbs.HERE]:
        return (_show_board if line.words[:1] == ["attach"] else _list_hosts)(line, socket, instance)
    try:
        invocation = parse(line, None)
    except ShimuxError:
        # The remote shimux may still accept it: it can name a remote file, or a verb of another release.
        invocation = None
    if invocation and invocation.operation.output_file:
        caller = BlockingRemoteCaller(hosts[0], options, os.environ)
        return invocation.cli_output(caller.call(invocation.operation, invocation.request))
    return CliOutput(status=_pass_on(hosts[0], options, ["--json"] * line.as_json + line.words, _input(invocation)))


def _show_board(line: CommandLine, socket: str | None, instance: str | None) -> CliOutput:
    from shimux.cli import board

    invocation = parse(line, None)
    if invocation.operation.name != "attach" or invocation.request.target is not None:
        raise _one_host_only()
    board.run(line.values("--host"), socket, instance, read_only=invocation.request.read_only)
    return CliOutput()


def _one_host_only() -> ShimuxError:
    message = f"only `ls` takes several hosts, or {verbs.HERE} for this machine, and `attach` without a target"
    return ShimuxError(ErrorCode.USAGE, message)


def _list_hosts(line: CommandLine, socket: str | None, instance: str | None) -> CliOutput:
    invocation = parse(line, None) if line.words[:1] == ["ls"] else None
    if invocation is None or invocation.operation.name != "ls":
        raise _one_host_only()
    request = verbs.HostsRequest(
        **vars(invocation.request), hosts=line.values("--host"), socket=socket, instance=instance
    )
    gathered = BlockingCaller(native_socket(os.environ, socket, instance)).call(verbs.ls, request)
    output = verbs.ls.cli_output(request, gathered)
    # `ls --json` is an array however many hosts there are.
    return (
        CliOutput(json_line(gathered.sessions), output.err * output.status, output.status) if line.as_json else output
    )


def _input(invocation: Invocation | None) -> Input:
    """ssh reads its stdin whether or not anything there does, so it gets ours only if the verb needs it."""
    if invocation:
        operation, request = invocation.operation, invocation.request
        if operation.reads_stdin(request):
            return "stdin"
        if not (operation.attaches and operation.attaches(request, os.environ)):
            return b""
    return "terminal" if os.isatty(0) and os.isatty(1) else b""


def _pass_on(host: str, options: list[str], words: list[str], input: Input) -> int:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminated)

    def readdressed(message: bytes) -> bytes:
        """A command that a message suggests must reach the same server when it is typed here."""
        return message.replace(b"`shimux ", encoded(f"`shimux {shlex.join(['--host', host, *options])} "))

    call = SshCall(host, [*options, *words], os.environ, input)
    borrowed = _BorrowedTerminal(readdressed)
    try:
        return call.run(borrowed.show if input == "terminal" else _print, lambda data: write_all(2, readdressed(data)))
    except BaseException:
        borrowed.give_back()
        raise


def _terminated(number: int, _: object) -> NoReturn:
    raise Terminated(number)


def _print(data: bytes) -> None:
    try:
        write_all(1, data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ShimuxError(ErrorCode.OUTPUT, f"cannot write the output: {error.strerror}") from None


class _BorrowedTerminal:
    """Follows whether the remote client has the terminal, which it shows by turning bracketed paste on."""

    def __init__(self, rewrite_message: Callable[[bytes], bytes]) -> None:
        self._rewrite_message = rewrite_message
        self._tail = b""
        self._modes: dict[bytes, bool] = {}

    def show(self, data: bytes) -> None:
        seen = self._tail + data
        self._tail = seen[-8:]
        self._modes |= {mode: letter == b"h" for mode, letter in _MODE.findall(seen)}
        if not self._modes.get(_BRACKETED_PASTE):
            drawing, escape, message = data.rpartition(b"\x1b")
            data = drawing + escape + self._rewrite_message(message)
        _print(data)

    def give_back(self) -> None:
        """A client that is cut off cannot undo the modes that it set."""
        from shimux.tty.modes import TerminalModes, undo

        if any(self._modes.values()) and os.isatty(1):
            alternate = self._modes.get(_ALTERNATE_SCREEN, False)
            likely = TerminalModes(
                alternate, theme_events=True, extended_keys=True, kitty_keyboard=True, cursor_style=1
            )
            write_all(1, (undo(likely) + "\r\n" * (not alternate)).encode())
