"""Running commands in order.

A queue runs commands without touching the event loop until a handler has to wait; only that queue is then held up.
What a command inserts (the branch of an `if-shell`, a sourced file, its after-hook) runs before the next command.
Each time a queue stops, the hooks of the events that it caused get their turn.
"""

from __future__ import annotations

import asyncio
import logging
import time
from collections import deque
from collections.abc import Coroutine, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

from shimux.client.flags import TmuxFlags
from shimux.state.caller import CommandCaller
from shimux.tmux_engine import sizes
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.callers import HookCaller, ScriptCaller
from shimux.tmux_formats import Value
from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.syntax import Commands, Statement
from shimux_core.base.errors import ShimuxError
from shimux_core.keys import Key
from shimux_core.model.targets import Target

if TYPE_CHECKING:
    from shimux.state.mouse_event import MouseEvent
    from shimux.tmux_engine.runtime import Tmux

Waiting = Coroutine[Any, Any, None]

_MAX_LOGGED_COMMAND = 1000
_TURN_SECONDS = 0.05
"""After this long, inserted commands let the rest of the server have a turn. A command line's own never do."""


class QueueState:
    """The state shared by the commands of one list."""

    __slots__ = ("current", "files", "in_hook", "key", "mouse", "variables")

    def __init__(
        self,
        current: Target | None = None,
        mouse: MouseEvent | None = None,
        key: Key | None = None,
        variables: Mapping[str, Value] | None = None,
        in_hook: bool = False,
        files: int = 0,
    ) -> None:
        self.current, self.mouse, self.key = current, mouse, key
        self.variables = variables or {}
        self.in_hook = in_hook
        """Commands in a hook fire no hooks."""
        self.files = files
        """How many `source-file`s deep this is."""

    def in_file(self, path: str, target: Target | None = None) -> QueueState:
        variables = {**self.variables, "current_file": path}
        return QueueState(target or self.current, self.mouse, self.key, variables, self.in_hook, self.files + 1)


class _Group:
    """The commands of one line that have not run yet."""

    __slots__ = ("depth", "state", "statements")

    def __init__(self, statements: list[Statement], state: QueueState, depth: int) -> None:
        self.statements, self.state, self.depth = deque(statements), state, depth


class Queue:
    """Runs one caller's commands in order, resolving their targets and firing their hooks."""

    def __init__(self, tmux: Tmux, caller: CommandCaller, parent: Queue | None = None) -> None:
        self.tmux, self.caller = tmux, caller
        self.succeeded = True
        self.repeatable = True
        """Nothing that ran so far would do harm if it ran again."""
        self._groups: deque[_Group] = deque()
        self._inserted: list[_Group] = []
        self._base_depth: int = parent._depth + 1 if parent else 0
        self._depth: int = self._base_depth
        self._root: Queue = parent._root if parent else self
        self._inserted_count = 0
        self._unfinished: str | None = None

    def append(self, commands: Commands, state: QueueState) -> Queue:
        self._groups.extend(_Group(group, state, self._base_depth) for group in commands.groups)
        return self

    def insert(self, commands: Commands, state: QueueState) -> None:
        self._admit(commands)
        self._inserted += [_Group(group, state, self._depth + 1) for group in commands.groups]

    def branch(self, commands: Commands, state: QueueState, caller: CommandCaller | None = None) -> Queue:
        """Another queue, which counts as nested in this one."""
        self._admit(commands)
        self.begin()
        return Queue(self.tmux, caller or self.caller, self).append(commands, state)

    def _admit(self, commands: Commands) -> None:
        self._root._inserted_count += sum(map(len, commands.groups))
        if self._depth >= limits.NESTED_COMMANDS:
            raise self.abandon(f"too many nested commands (limit {limits.NESTED_COMMANDS})")
        if self._root._inserted_count > limits.INSERTED_COMMANDS:
            raise self.abandon(f"too many commands (limit {limits.INSERTED_COMMANDS})")

    def abandon(self, message: str) -> TmuxError:
        """Drops all that was inserted: commands that start themselves twice would otherwise go on for ages."""
        self._inserted.clear()
        self._groups = deque(group for group in self._groups if group.depth == self._base_depth)
        return TmuxError(message)

    def drop_the_rest(self) -> None:
        self._inserted.clear()
        self._groups.clear()

    def begin(self) -> None:
        if self.repeatable:
            self.repeatable = False
            if self.caller.connection and not self.caller.client:
                self.caller.connection.begin()

    def resume_from(self, statement: Statement) -> bool:
        """Asks a script, should the server be lost, to go on from this command. False if that cannot be done."""
        caller = self.caller
        simple = self._depth == 0 and len(self._groups) == 1 and not caller.status
        if not (simple and isinstance(caller, ScriptCaller) and not caller.client):
            self.begin()
            return False
        words = Commands([[statement, *self._groups[0].statements]]).words()
        caller.connection.resume_with(TmuxFlags(caller.connection.hello.argv).words + words)
        self.repeatable = True
        return True

    def report(self, statement: Statement, message: str) -> None:
        self.succeeded = False
        if self.caller.connection or self.caller.client:
            self.caller.error(message)
        elif statement.file:
            self.tmux.config.add_error(f"{statement.file}:{statement.line}: {message}")
        else:
            self.tmux.server.messages.add(message)

    def advance(self) -> Waiting | None:
        """Runs commands until there are no more, or one must wait; then await the result and call this again."""
        turn_ends = time.monotonic() + _TURN_SECONDS
        while self._groups:
            group = self._groups[0]
            if not group.statements:
                self._groups.popleft()
            elif time.monotonic() > turn_ends and self._depth:
                return asyncio.sleep(0)
            elif (connection := self.caller.connection) and not self.caller.client and connection.is_far_behind:
                return connection.drain()
            elif waiting := self._start(group):
                return waiting
        return None

    async def finish(self, waiting: Waiting | None = None) -> bool:
        """Runs all the commands. False if any failed."""
        waiting = waiting or self.advance()
        try:
            while waiting:
                self.tmux.queue_stopped()
                await waiting
                waiting = self.advance()
        finally:
            if self._unfinished and not (waiting and self.tmux.server.stopping):
                self.tmux.unfinished.end(self._unfinished)
        self.tmux.queue_stopped()
        return self.succeeded

    def _note_waiting(self, call: CommandCall) -> None:
        """A script or control client hears of a lost server itself, and a hook is noted as a whole."""
        caller = self.caller
        if isinstance(caller, HookCaller) or "C" in caller.flags or (caller.connection and not caller.client):
            return
        place = f" at {call.statement.file}:{call.statement.line}" if call.statement.file else ""
        what = f"{call.command.name}{place} and any commands after it"
        self._unfinished = self.tmux.unfinished.begin(what, self._unfinished)

    def _start(self, group: _Group) -> Waiting | None:
        self.tmux.server.keeper.spin_guard.progressed()
        self._depth = group.depth
        call = CommandCall(self, group.statements.popleft(), group.state)
        if not self.tmux.config.loading:
            _log(call)
        call.token = self.caller.command_started(call.statement, call.state.in_hook)
        try:
            call.resolve_targets()
            if call.command.mutates:
                self.begin()
            if waiting := self.tmux.handler(call.command)(call):
                self._note_waiting(call)
                return self._wait(waiting, call, group)
        except Exception as error:
            _fail(call, error)
        self._conclude(call, group)
        return None

    async def _wait(self, waiting: Waiting, call: CommandCall, group: _Group) -> None:
        try:
            await waiting
        except Exception as error:
            _fail(call, error)
        self._conclude(call, group)

    def _conclude(self, call: CommandCall, group: _Group) -> None:
        try:
            self.tmux.world.settle()
        except Exception as error:
            _fail(call, error)
        if call.failed:
            group.statements.clear()
        if not call.state.in_hook:
            try:
                sizes.retry_after(call)
                self.tmux.hooks.follow(call)
            except Exception as error:
                _fail(call, error)
        self.caller.command_finished(call.token, not call.failed)
        if self._inserted:
            self._groups.extendleft(reversed(self._inserted))
            self._inserted.clear()


def _fail(call: CommandCall, error: Exception) -> None:
    if isinstance(error, ShimuxError):
        call.error(error.message)
    else:
        logging.error("%s failed", call.command.name, exc_info=error)
        call.error(f"{call.command.name}: internal error ({type(error).__name__}); see `shimux server log`")


def _log(call: CommandCall) -> None:
    who = call.caller_name
    size = sum(map(len, chain(call.args, *call.statement.flags.values())))
    command = call.statement if size <= _MAX_LOGGED_COMMAND else f"{call.command.name} ..."
    call.server.messages.add(f"{who} command: " if who else "command: ", command)
