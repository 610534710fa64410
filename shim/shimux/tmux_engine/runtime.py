"""The tmux part of the server: the one path that commands take, and the state that only tmux commands use."""

from __future__ import annotations

import asyncio
import os
import signal
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from shimux.state.messages import Messages
from shimux.tmux_commands.serving import serve
from shimux.tmux_engine.auto_rename import Upkeep
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.caller import CommandCaller
from shimux.tmux_engine.config import Config
from shimux.tmux_engine.hooks import Hooks
from shimux.tmux_engine.parse_context import ServerParseContext
from shimux.tmux_engine.queue import Queue, QueueState, Waiting
from shimux.tmux_formats import FormatContext, Value
from shimux.tmux_lang import limits
from shimux.tmux_lang.command_table import CommandSpec
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.syntax import Commands, parse_words
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.daemon.server import Server
    from shimux.state.bindings import Bindings
    from shimux.state.buffers import Buffers
    from shimux.state.client import Client
    from shimux.state.wait_channels import WaitChannels
    from shimux.tmux_engine.jobs import Jobs
    from shimux_core.model import OptionChange, Pane, Session, Target
    from shimux_core.server import Connection

Handler = Callable[[CommandCall], Waiting | None]

_ENFORCED_BY_CLIENTS = ("destroy-unattached", "exit-unattached", "set-clipboard")
"""Once one of these is set, the part that acts on it is needed even if nobody ever attaches."""


class Tmux:
    config: Config
    upkeep: Upkeep

    def __init__(self, server: Server) -> None:
        self.server, self.world = server, server.world
        self.option_changed: Broadcast[str] = Broadcast()
        """The name of an option that was set or unset, in any scope."""
        self.command_done: Broadcast[None] = Broadcast()
        """Commands or hooks have run, so anything on show may be out of date."""
        self.job_updated: Broadcast[None] = Broadcast()
        """A `#()` in some format has new output."""
        self.messages = Messages(self.world.server_options)
        self.hooks = Hooks(self)
        self.config = Config(self)
        self.upkeep = Upkeep(server)
        self.shells: dict[int, str] = {}
        """The running commands of `run-shell`, `if-shell` and `#()`, by process id."""
        self._handlers: dict[str, Handler] = {}
        self.world.option_changed.subscribe(self._notice_option)
        scopes = [self.world.server_options, self.world.session_options]
        scopes += [session.options for session in self.world.sessions.values()]
        if any(name in scope.local for scope in scopes for name in _ENFORCED_BY_CLIENTS):
            asyncio.get_running_loop().call_soon(lambda: server.clients)

    def _notice_option(self, change: OptionChange) -> None:
        if change.name in _ENFORCED_BY_CLIENTS:
            _ = self.server.clients
        self.option_changed.emit(change.name)

    @cached_property
    def bindings(self) -> Bindings:
        from shimux.state.bindings import Bindings

        return Bindings(self.server.store)

    @cached_property
    def buffers(self) -> Buffers:
        from shimux.state.buffers import Buffers

        return Buffers(self.server.store, self.world.server_options)

    @cached_property
    def channels(self) -> WaitChannels:
        from shimux.state.wait_channels import WaitChannels

        return WaitChannels(self.server.store, lambda: self.server.stopping)

    @cached_property
    def jobs(self) -> Jobs:
        from shimux.tmux_engine.jobs import Jobs

        return Jobs(self)

    @property
    def busy(self) -> bool:
        """A hook has yet to finish, so an empty server should not end yet. `command_done` follows when it has."""
        return self.hooks.busy

    def shut_down(self) -> None:
        """Ends the shell commands that are still running."""
        for pid in self.shells:
            with suppress(OSError):
                os.killpg(pid, signal.SIGTERM)

    async def serve(self, connection: Connection) -> int:
        return await serve(self, connection)

    # Parsing. Each of these raises TmuxError.

    def parse(self, text: str, target: Target | None = None, file: str | None = None, line: int = 1) -> Commands:
        """Commands given as one string, which count as one line: a failure skips all that follow."""
        from shimux.tmux_lang.parser import parse

        return parse(text, ServerParseContext(self, target, file), file=file, line=line, one_group=True)

    def parse_file(
        self,
        path: str,
        content: bytes,
        target: Target | None = None,
        assigns: bool = True,
        echo: Callable[[str], None] | None = None,
    ) -> Commands:
        from shimux.tmux_lang.parser import parse

        if len(content) > limits.FILE_SIZE:
            raise TmuxError(f"{path}: file too large (limit {limits.FILE_SIZE} bytes)")
        if b"\0" in content:
            raise TmuxError(f"{path}: contains NUL bytes; save it as UTF-8 text")
        text = content.decode("utf-8-sig", "surrogateescape")
        # Among other lines a lone CR is text, such as a key to send.
        text = text if "\n" in text else text.replace("\r", "\n")
        return parse(text, ServerParseContext(self, target, path, assigns), file=path, echo=echo)

    def parse_command_line(self, words: Sequence[str]) -> Commands:
        """No words mean `default-client-command`."""
        if words:
            return parse_words(words, ServerParseContext(self).alias)
        from shimux.tmux_lang.parser import parse_stored

        return parse_stored(self.world.server_options.text("default-client-command"))

    # Running

    async def run(
        self,
        commands: Commands | str,
        caller: CommandCaller | None = None,
        current: Target | None = None,
        mouse: Any = None,
        key: Any = None,
        variables: Mapping[str, Value] | None = None,
    ) -> bool:
        """Errors, those of parsing too, go to the caller. False if there were any."""
        return await self._queue(commands, caller, QueueState(current, mouse, key, variables)).finish()

    def start(
        self,
        commands: Commands | str,
        caller: CommandCaller | None = None,
        current: Target | None = None,
        mouse: Any = None,
        key: Any = None,
        variables: Mapping[str, Value] | None = None,
    ) -> asyncio.Task[Any] | None:
        """As `run`, but at once. If a command has to wait, the rest goes on in the task that is returned."""
        return self.start_queue(self._queue(commands, caller, QueueState(current, mouse, key, variables)))

    def _queue(self, commands: Commands | str, caller: CommandCaller | None, state: QueueState) -> Queue:
        queue = Queue(self, caller or CommandCaller())
        try:
            queue.append(self.parse(commands, state.current) if isinstance(commands, str) else commands, state)
        except TmuxError as error:
            queue.succeeded = False
            queue.caller.error(error.message)
        return queue

    def start_queue(self, queue: Queue) -> asyncio.Task[Any] | None:
        if waiting := queue.advance():
            return self.server.spawn(queue.finish(waiting))
        self.queue_stopped()
        return None

    async def finish_regardless(self, queue: Queue) -> None:
        """Waits for the queue, which goes on even if the one who waits goes away."""
        if task := self.start_queue(queue):
            await asyncio.shield(task)

    def queue_stopped(self) -> None:
        self.hooks.run_pending()
        self.command_done.emit(None)

    def handler(self, command: CommandSpec) -> Handler:
        if command.name not in self._handlers:
            module = import_module(f"shimux.tmux_commands.{command.module}")
            self._handlers[command.name] = getattr(module, command.name.replace("-", "_"))
        return self._handlers[command.name]

    # Services for handlers

    def expand(
        self,
        template: str,
        target: Target | None = None,
        client: Client | None = None,
        mouse: Any = None,
        extra: Mapping[str, Value] | None = None,
        time: bool = False,
    ) -> str:
        """For formats outside commands, which cannot fail: one that is over a limit expands to the reason."""
        try:
            return FormatContext(self, target, client, mouse, extra, time).expand(template)
        except ShimuxError as error:
            return f"<{error.message}>"

    def best_client(self, session: Session | None) -> Client | None:
        """The most recently active client of the session, or of any session if it has none."""
        if not self.server.has_clients:
            return None
        return self.server.clients.best(session if session and session.attached else None)

    def session_of_client(self, name: str) -> Session | None:
        client = self.server.clients.find(name) if self.server.has_clients else None
        return client.session if client else None

    def home(self) -> str | None:
        return ServerParseContext(self).home("")

    def directory_of(self, caller: CommandCaller, session: Session | None) -> str:
        """Where a command's programs start and its relative paths lead, unless it says otherwise."""
        if not caller.client and (directory := caller.cwd or self.config.directory):
            return directory
        session = session or (caller.client.session if caller.client else None)
        return (session.cwd if session else self.home()) or os.sep

    def show_in_pane(self, pane: Pane, text: str) -> None:
        from shimux.ui.modes.view import show

        show(self.server, pane, text)
