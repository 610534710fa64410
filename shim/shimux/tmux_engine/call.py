"""The call object that a command's handler receives."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from shimux.tmux_formats import FormatContext, Value
from shimux.tmux_lang.command_table import TargetSpec
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.numbers import parse_in_range
from shimux.tmux_lang.syntax import Commands, Statement, Word, fill_template
from shimux_core.keys import Key
from shimux_core.model import targets
from shimux_core.model.entities import Pane, Session, Window
from shimux_core.model.targets import Origin, Target, TargetError

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.mouse_event import MouseEvent
    from shimux.tmux_engine.queue import Queue, QueueState


class CommandCall:
    """One run of one command. Its handler fails by raising TmuxError, or any ShimuxError."""

    def __init__(self, queue: Queue, statement: Statement, state: QueueState) -> None:
        self.queue, self.statement, self.state = queue, statement, state
        self.tmux = queue.tmux
        self.server, self.world = queue.tmux.server, queue.tmux.world
        self.caller = queue.caller
        self.connection = queue.caller.connection
        self.command = statement.command
        self.args = [str(arg) for arg in statement.args]
        """Commands in braces are here as their text; `commands` gives them parsed."""
        self.found: Target | None = None
        """The resolved `-t`. For an optional target that was not found, the nearest match or None."""
        self.found_source: Target | None = None
        self.target_error: TargetError | None = None
        """Why an optional target was not found exactly."""
        self.after_hook: str | None = "after-" + self.command.name
        """Fired on success, if there is such a hook. A handler may name another, or none."""
        self.hook_target: Target | None = None
        """The hook's target, if it differs from the command's."""
        self.failed = False
        self.token: object = None
        """From the caller's `command_started`."""

    # Flags and arguments

    def has(self, flag: str) -> bool:
        return flag in self.statement.flags

    def count(self, flag: str) -> int:
        return len(self.get_all(flag))

    def get(self, flag: str) -> str | None:
        """The last value given."""
        values = self.statement.flags.get(flag)
        return values[-1] if values else None

    def get_all(self, flag: str) -> list[str]:
        return self.statement.flags.get(flag, [])

    def template(self, default: str) -> str:
        """The format of `-F`, which may be empty."""
        return default if (given := self.get("F")) is None else given

    def number(self, flag: str, least: int, most: int, what: str) -> int | None:
        """Fails with "WHAT invalid", "WHAT too small" or "WHAT too large"."""
        text = self.get(flag)
        return None if text is None else parse_in_range(text, least, most, what + " {}")

    def commands(self, word: int | Word, answers: Sequence[str] = ()) -> Commands:
        """The argument at that position, or the given text, as commands; with `answers` in place of `%%` and `%1`."""
        word = self.statement.args[word] if isinstance(word, int) else word
        if isinstance(word, Commands):
            return word.filled(answers) if answers else word
        return self.tmux.parse(fill_template(word, answers), self.found, self.statement.file, self.statement.line)

    def stored_commands(self, word: Word) -> Commands:
        """As `commands`, for a binding or a hook. As in tmux, these do not remember the file that they came from."""
        return word if isinstance(word, Commands) else self.tmux.parse(word, self.found)

    # Targets

    def resolve_targets(self) -> None:
        """Resolves what the command's declaration asks for."""
        command = self.command
        if command.client and not command.client.endswith("?"):
            _ = self.target_client
        if command.source:
            self.found_source = self._resolve(self.get("s"), command.source)
        if command.target:
            self.found = self._resolve(self.get("t"), command.target)

    def _resolve(self, text: str | None, spec: TargetSpec) -> Target | None:
        try:
            return targets.resolve(self.world, text, spec.kind, self.origin, default_marked=spec.marked and not text)
        except TargetError as error:
            if not spec.optional:
                raise
            self.target_error = error.with_traceback(None)
            return error.partial

    def reached(self, kind: targets.Kind) -> Target | None:
        """`found`, if the search for an optional target got as far as a thing of that kind."""
        return self.target_error.reached(kind) if self.target_error else self.found

    @property
    def origin(self) -> Origin:
        """For a handler that resolves a target by its own rules."""
        current = self.state.current
        if current is None or not current.valid:
            current = self.caller.current(self.world)
        mouse = self.state.mouse
        shown = self.client.target if self.client and self.client.session else None
        return Origin(current, mouse.target if mouse else None, self.tmux.session_of_client, shown)

    @property
    def current(self) -> Target | None:
        """The default target, used without `-t`."""
        current = self.origin.current
        return current if current and not current.session.ended else targets.most_recent(self.world)

    def set_current(self, target: Target) -> None:
        """Makes it what the following commands mean, and what this command's after-hook is aimed at."""
        self.state.current = self.hook_target = target

    @property
    def target(self) -> Target:
        return _required(self.found)

    @property
    def source(self) -> Target:
        return _required(self.found_source)

    @property
    def session(self) -> Session:
        return self.target.session

    @property
    def window(self) -> Window:
        return self.target.window

    @property
    def pane(self) -> Pane:
        return self.target.pane

    # Clients

    @property
    def client(self) -> Client | None:
        """The attached client that gave the command."""
        return self.caller.client

    @property
    def caller_name(self) -> str | None:
        """None for a hook or the configuration."""
        return self.client.name if self.client else f"client-{self.connection.hello.pid}" if self.connection else None

    @property
    def found_client(self) -> Client | None:
        """The client named by `-t` or `-c`; else the calling one; else the likeliest one."""
        if self.command.client and (name := self.get(self.command.client[0])) is not None:
            return self.server.clients.find(name.removesuffix(":"))
        if self.client or not self.tmux.best_client(None):
            return self.client
        current = self.caller.current(self.world) or targets.most_recent(self.world)
        return self.tmux.best_client(current.session if current else None)

    @property
    def target_client(self) -> Client:
        if client := self.found_client:
            return client
        name = self.get(self.command.client[:1])
        raise TmuxError("no current client" if name is None else f"can't find client: {name.removesuffix(':')}")

    @property
    def mouse(self) -> MouseEvent | None:
        """The mouse event that the command is bound to, or None."""
        return self.state.mouse

    @property
    def key(self) -> Key | None:
        """The key that the command is bound to, or None."""
        return self.state.key

    # Output and effects

    def print(self, line: str) -> None:
        self.caller.print(line)

    def write(self, data: bytes) -> None:
        self.caller.write(data)

    def error(self, message: str) -> None:
        """Reports a failure and lets the handler go on."""
        self.failed = True
        self.queue.report(self.statement, message)

    def begin(self) -> None:
        """From here on the request must not be sent again. The queue calls it if the command `changes`."""
        self.queue.begin()

    def context(
        self,
        target: Target | None = None,
        client: Client | None = None,
        extra: Mapping[str, Value] | None = None,
        time: bool = False,
    ) -> FormatContext:
        """For expanding formats; by default about the command's own target and client."""
        variables = {"command": self.command.name, **self.state.variables, **(extra or {})}
        client = client or self.found_client
        context = FormatContext(self.tmux, target or self.found, client, self.state.mouse, variables, time)
        context.caller = self.caller
        return context

    def expand(
        self,
        template: str,
        target: Target | None = None,
        client: Client | None = None,
        extra: Mapping[str, Value] | None = None,
        time: bool = False,
    ) -> str:
        """With `time`, strftime's conversions are expanded too."""
        if "#" not in template and not time:
            return template
        return self.context(target, client, extra, time).expand(template)

    @property
    def cwd(self) -> str:
        """The directory that the command's relative paths start from."""
        return self.tmux.directory_of(self.caller, self.found.session if self.found else None)

    def path(self, name: str) -> str:
        if name.startswith("~/"):
            name = (self.tmux.server.home() or "") + name[1:]
        return os.path.join(self.cwd, name)

    def insert(self, commands: Commands, state: QueueState | None = None) -> None:
        """Has the commands run right after this one, whether it fails or not."""
        self.queue.insert(commands, state or self.state)

    async def run(self, commands: Commands | str) -> bool:
        """Runs the commands now, for the same caller. False if any failed."""
        return await self.queue.branch(self.commands(commands), self.state).finish()


def _required(target: Target | None) -> Target:
    if target is None:
        raise TmuxError("no current target")
    return target
