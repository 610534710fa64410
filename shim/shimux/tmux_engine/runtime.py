"""The tmux part of the server: the one path that commands take, and the state that only tmux commands use."""

from __future__ import annotations

import asyncio
import os
import signal
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from shimux.state.caller import CommandCaller
from shimux.state.color_answers import ColorAnswers
from shimux.state.pane_reports import PaneReports
from shimux.state.server_state import ServerState
from shimux.state.tmux_life import TmuxLife
from shimux.tmux_engine.auto_rename import AutoRename
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.config import Config
from shimux.tmux_engine.dead_pane_notice import announce_death
from shimux.tmux_engine.hooks import Hooks
from shimux.tmux_engine.parse_context import ServerParseContext
from shimux.tmux_engine.queue import Queue, QueueState, Waiting
from shimux.tmux_engine.unfinished import Unfinished
from shimux.tmux_formats import FormatContext, Value
from shimux.tmux_lang import limits
from shimux.tmux_lang.command_table import CommandSpec
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.syntax import Commands, parse_words
from shimux_core.base.errors import ShimuxError
from shimux_core.keys import Key
from shimux_core.model import Pane, Session, Target

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.mouse_event import MouseEvent
    from shimux.tmux_engine.jobs import Jobs
    from shimux.tmux_engine.monitors import Monitors
    from shimux.tmux_engine.pane_waiters import PaneWaiters
    from shimux.tmux_engine.pipes import Pipes

Handler = Callable[[CommandCall], Waiting | None]


class Tmux:
    """Parses and runs commands, and expands formats. The daemon makes one when something first needs it."""

    config: Config
    life: TmuxLife
    reports: PaneReports

    def __init__(
        self,
        server: ServerState,
        handler_for: Callable[[CommandSpec], Handler],
        show_in_pane: Callable[[Tmux, Pane, str], None],
    ) -> None:
        self.server, self.world = server, server.world
        self.handler = handler_for
        self.show_in_pane: Callable[[Pane, str], None] = partial(show_in_pane, self)
        """Shows text in the pane's view mode."""
        self.world.terminals.answer_color = ColorAnswers(self.world, self.expand)
        self.world.expand_for_pane = lambda template, pane: self.expand(template, Target.of_pane(pane))
        self.reports = PaneReports(server)
        self.unfinished = Unfinished(server)
        self.hooks = Hooks(self)
        self.life = TmuxLife(server, lambda: self.hooks.busy)
        self.config = Config(self)
        self.shells: dict[int, str] = {}
        """The running commands of `run-shell`, `if-shell` and `#()`, by process id."""
        self.awaited_shells: set[int] = set()
        """Those of `shells` that a command or branch waits for. As in tmux, they outlast the server's stop."""
        self._pipes: Pipes | None = None
        self.world.events.subscribe(partial(announce_death, self))
        AutoRename(self)
        if server.store.holds("pipes"):
            self.pipes.recover()
        if server.store.holds("tmux-monitors"):
            self.monitors.schedule()
        if server.store.holds("tmux-pane-waiters"):
            self.pane_waiters.forget_gone()
        self.life.ended.subscribe(lambda _: self.hooks.reset())
        server.stay_while(lambda: self.hooks.busy)
        server.shutting_down.subscribe(lambda _: self._end_shells())
        self.life.ended.subscribe(lambda _: self._end_shells())

    @property
    def pipes(self) -> Pipes:
        from shimux.tmux_engine.pipes import Pipes

        self._pipes = self._pipes or Pipes(self.server)
        return self._pipes

    @cached_property
    def jobs(self) -> Jobs:
        from shimux.tmux_engine.jobs import Jobs

        return Jobs(self)

    @cached_property
    def monitors(self) -> Monitors:
        from shimux.tmux_engine.monitors import Monitors

        return Monitors(self)

    @cached_property
    def pane_waiters(self) -> PaneWaiters:
        from shimux.tmux_engine.pane_waiters import PaneWaiters

        return PaneWaiters(self.server)

    def _end_shells(self) -> None:
        for pid in self.shells.keys() - self.awaited_shells:
            with suppress(OSError):
                os.killpg(pid, signal.SIGTERM)

    # What formats ask of their host

    @property
    def config_files(self) -> list[str]:
        return self.config.files

    def is_piped(self, pane: Pane) -> bool:
        return self._pipes is not None and self._pipes.is_open(pane)

    def pipe_pid(self, pane: Pane) -> int | None:
        return self._pipes.pid(pane) if self._pipes else None

    def job_output(self, context: FormatContext, command: str) -> str:
        return self.jobs.output(context, command)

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
        mouse: MouseEvent | None = None,
        key: Key | None = None,
        variables: Mapping[str, Value] | None = None,
    ) -> bool:
        """Errors, those of parsing too, go to the caller. False if there were any."""
        return await self._queue(commands, caller, QueueState(current, mouse, key, variables)).finish()

    def start(
        self,
        commands: Commands | str,
        caller: CommandCaller | None = None,
        current: Target | None = None,
        mouse: MouseEvent | None = None,
        key: Key | None = None,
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
        """Waits for the queue, which keeps running if the waiting task is cancelled."""
        if task := self.start_queue(queue):
            await asyncio.shield(task)

    def queue_stopped(self) -> None:
        self.hooks.run_pending()
        self.server.commands_ran.emit(None)

    # Services for handlers

    def expand(
        self,
        template: str,
        target: Target | None = None,
        client: Client | None = None,
        mouse: MouseEvent | None = None,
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
        return self.server.clients.best(session if session and session.attached else None)

    def session_of_client(self, name: str) -> Session | None:
        client = self.server.clients.find(name)
        return client.session if client else None

    def directory_of(self, caller: CommandCaller, session: Session | None) -> str:
        """Where a command's programs start and its relative paths lead, unless it says otherwise."""
        if not caller.client and (directory := caller.cwd or self.config.directory):
            return directory
        session = session or (caller.client.session if caller.client else None)
        return (session.cwd if session else self.server.home()) or os.sep
