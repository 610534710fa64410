"""run-shell and if-shell."""

import asyncio
import math
from contextlib import suppress

from shimux.state.caller import CommandCaller
from shimux.state.policy import policy_of
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.callers import HookCaller
from shimux.tmux_engine.queue import Queue, QueueState, Waiting
from shimux.tmux_engine.shell import Shell
from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.syntax import Word
from shimux_core.model import Pane
from shimux_core.model.targets import most_recent


def if_shell(call: CommandCall) -> Waiting | None:
    condition = call.expand(call.args[0])
    if not call.has("F"):
        return _background_or_wait(call, _test(call, condition))
    if (branch := _branch(call, condition[:1] not in ("", "0"))) is not None:
        call.insert(call.commands(branch))
    return None


def _branch(call: CommandCall, succeeded: bool) -> Word | None:
    branches = call.statement.args[1 if succeeded else 2 :]
    return branches[0] if branches else None


async def _test(call: CommandCall, command: str) -> None:
    shell = Shell(call.tmux, command, call.found.session if call.found else None, call.cwd)
    if (branch := _branch(call, await shell.finish() == 0)) is not None:
        _follow_with(call, branch)


def run_shell(call: CommandCall) -> Waiting | None:
    delay = _delay(call)
    if not call.args and not delay:
        return None
    word = call.statement.args[0] if call.args else None
    if not isinstance(word, str | None) and not call.has("C"):
        raise TmuxError('command run-shell: argument 1 must be "string"')
    return _background_or_wait(call, _run(call, delay, call.expand(word) if isinstance(word, str) else word))


def _delay(call: CommandCall) -> float:
    text = call.get("d") or "0"
    with suppress(ValueError):
        if math.isfinite(seconds := float(text)):
            return max(seconds, 0)
    raise TmuxError(f"invalid delay time: {text}")


async def _run(call: CommandCall, delay: float, word: Word | None) -> None:
    if delay:
        await asyncio.sleep(delay)
    if word is None:
        return
    if call.has("C"):
        _follow_with(call, word, nested=not delay)
        return
    session = call.found.session if call.found else None
    shell = Shell(call.tmux, str(word), session, call.path(call.get("c") or "").removesuffix("/") or "/", call.has("E"))
    output = _Output(call)
    code = await shell.finish(output.take)
    how = f"returned {code}" if code > 0 else f"terminated by signal {-code}"
    output.close(f"'{word}' {how}" if code else None)
    if code and not call.has("b") and not call.client:
        call.caller.status = code if code > 0 else 128 - code


class _Output:
    """A shell command's output: for the caller, or with `-b` or `-t` for a pane. A hook's or file's is dropped."""

    def __init__(self, call: CommandCall) -> None:
        self._call = call
        self._to_caller = not (call.has("b") or (call.has("t") and call.found))
        self._kept = bytearray()
        self._line_open = False

    async def take(self, data: bytes) -> None:
        self._line_open = not data.endswith(b"\n")
        if self._to_caller and self._call.connection and not self._call.client:
            self._call.write(data)
            await self._call.connection.drain()
        else:
            self._kept += data[: limits.SHELL_OUTPUT - len(self._kept)]

    def close(self, last_line: str | None) -> None:
        data = bytes(self._kept) + b"\n" * self._line_open
        if last_line:
            data += last_line.encode(errors="surrogateescape") + b"\n"
        if self._to_caller:
            if data and not isinstance(self._call.caller, HookCaller):
                self._call.write(data)
        elif data and (pane := self._pane()):
            self._call.tmux.show_in_pane(pane, data.decode(errors="surrogateescape").removesuffix("\n"))

    def _pane(self) -> Pane | None:
        call = self._call
        if call.has("t") and call.found and call.pane.alive:
            return call.pane
        target = most_recent(call.world)
        return target.pane if target and policy_of(target.session).shows_command_output else None


def _background_or_wait(call: CommandCall, work: Waiting) -> Waiting | None:
    """The work goes on if the caller goes away, as it does in tmux."""
    call.begin()
    if call.has("b"):
        call.server.spawn(_reporting(call, work))
        return None
    return _waiting(call, work)


async def _waiting(call: CommandCall, work: Waiting) -> None:
    await asyncio.shield(call.server.spawn(_reporting(call, work)))


async def _reporting(call: CommandCall, work: Waiting) -> None:
    """What goes wrong after the shell has run is reported, but does not stop the rest of the line."""
    try:
        await work
    except TmuxError as error:
        queue = Queue(call.tmux, _later_caller(call)) if call.has("b") else call.queue
        queue.report(call.statement, error.message)


def _later_caller(call: CommandCall) -> CommandCaller:
    """For what happens in the background, when a script that asked for it may be long gone."""
    client = call.found_client
    return client.caller if client else CommandCaller()


def _follow_with(call: CommandCall, word: Word, nested: bool = False) -> None:
    """Background commands that restart themselves after a wait are a timer; without a wait they are a loop."""
    commands = call.commands(word)
    if not call.has("b"):
        call.insert(commands)
    elif nested:
        call.tmux.start_queue(call.queue.branch(commands, QueueState(), _later_caller(call)))
    else:
        call.tmux.start_queue(Queue(call.tmux, _later_caller(call)).append(commands, QueueState()))
