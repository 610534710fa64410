"""run-shell and if-shell."""

import asyncio
import math
import time
from contextlib import suppress
from functools import partial

from shimux.state.caller import CommandCaller
from shimux.tmux_engine import background_jobs
from shimux.tmux_engine.background_jobs import Job
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.callers import HookCaller
from shimux.tmux_engine.queue import Queue, QueueState, Waiting
from shimux.tmux_engine.shell import Shell
from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.syntax import Word


def if_shell(call: CommandCall) -> Waiting | None:
    condition = call.expand(call.args[0])
    if call.has("b") and not call.has("F"):
        job = _job(call, condition)
        job.branches = call.args[1:]
        background_jobs.start(call.tmux, job, partial(_follow_in_background, call))
    elif not call.has("F"):
        return _wait(call, _test(call, condition))
    elif (branch := _branch(call, condition[:1] not in ("", "0"))) is not None:
        call.insert(call.commands(branch))
    return None


def _branch(call: CommandCall, succeeded: bool) -> Word | None:
    branches = call.statement.args[1 if succeeded else 2 :]
    return branches[0] if branches else None


async def _test(call: CommandCall, command: str) -> None:
    shell = Shell(call.tmux, command, call.found.session if call.found else None, call.cwd)
    if (branch := _branch(call, await shell.finish() == 0)) is not None:
        call.insert(call.commands(branch))


def run_shell(call: CommandCall) -> Waiting | None:
    delay = _delay(call)
    if not call.args and not delay:
        return None
    word = call.statement.args[0] if call.args else None
    if not isinstance(word, str | None) and not call.has("C"):
        raise TmuxError('command run-shell: argument 1 must be "string"')
    arguments = {} if call.has("C") else {str(position): arg for position, arg in enumerate(call.args) if position}
    word = call.expand(word, extra=arguments) if isinstance(word, str) else word
    if not call.has("b"):
        return _wait(call, _run(call, delay, word))
    if word is None:
        return None
    job = _job(call, str(word))
    job.due = time.time() + delay
    if call.has("C"):
        job.command, job.branches = None, [str(word)]
    background_jobs.start(call.tmux, job, partial(_follow_in_background, call, word=word, nested=not delay))
    return None


def _job(call: CommandCall, command: str) -> Job:
    call.begin()
    session, pane = (call.session.id, call.pane.id if call.has("t") else None) if call.found else (None, None)
    return Job(command, _directory(call), session, pane, call.has("E"))


def _directory(call: CommandCall) -> str:
    return call.path(call.expand(call.get("c") or "")).removesuffix("/") or "/"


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
        call.insert(call.commands(word))
        return
    session = call.found.session if call.found else None
    shell = Shell(call.tmux, str(word), session, _directory(call), call.has("E"))
    output = _Output(call)
    code = await shell.finish(output.take)
    output.close(background_jobs.describe_failure(str(word), code))
    if code and not call.client:
        call.caller.status = code if code > 0 else 128 - code


class _Output:
    """A shell command's output: for the caller, or with `-t` for a pane. A hook's or file's is dropped."""

    def __init__(self, call: CommandCall) -> None:
        self._call = call
        self._to_caller = not (call.has("t") and call.found)
        self._kept = bytearray()
        self._line_open = False

    async def take(self, data: bytes) -> None:
        self._line_open = not data.endswith(b"\n")
        if self._to_caller and self._call.connection and not self._call.client:
            self._call.write(data)
            await self._call.connection.drain()
        else:
            self._kept += data[: limits.SHELL_OUTPUT - len(self._kept)]

    def close(self, last_line: bytes) -> None:
        data = bytes(self._kept) + b"\n" * self._line_open + last_line
        if self._to_caller:
            if data and not isinstance(self._call.caller, HookCaller):
                self._call.write(data)
        else:
            background_jobs.show_output(self._call.tmux, self._call.pane.id, data)


def _wait(call: CommandCall, work: Waiting) -> Waiting:
    call.begin()
    return _shielded(call, work)


async def _shielded(call: CommandCall, work: Waiting) -> None:
    """As in tmux, the work goes on if the caller goes away, and if the server stops, the shell alone does."""
    task = call.server.spawn(_reporting(call, work))
    unsubscribe = call.server.shutting_down.subscribe(lambda _: task.cancel())
    task.add_done_callback(lambda _: unsubscribe())
    if call.server.stop_cause:
        asyncio.get_running_loop().call_soon(task.cancel)  # After its first step, which starts the shell.
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        if not (task.cancelled() and call.server.stop_cause):
            raise
        call.queue.drop_the_rest()


async def _reporting(call: CommandCall, work: Waiting) -> None:
    """What goes wrong after the shell has run is reported, but does not stop the rest of the line."""
    try:
        await work
    except TmuxError as error:
        call.queue.report(call.statement, error.message)


def _follow_in_background(call: CommandCall, succeeded: bool, word: Word | None = None, nested: bool = False) -> None:
    """Background commands that restart themselves after a wait are a timer; without a wait they are a loop."""
    # A script that asked for them may be long gone.
    caller = client.caller if (client := call.found_client) else CommandCaller()
    queue = Queue(call.tmux, caller)
    if word is None and (word := _branch(call, succeeded)) is None:
        return
    try:
        commands, state = call.commands(word), QueueState()
        call.tmux.start_queue(call.queue.branch(commands, state, caller) if nested else queue.append(commands, state))
    except TmuxError as error:
        queue.report(call.statement, error.message)
