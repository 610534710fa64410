"""What a format is about, and the limits on expanding it."""

from __future__ import annotations

from collections.abc import Mapping
from time import process_time
from typing import TYPE_CHECKING, Protocol

from shimux.state.buffers import Buffer
from shimux.state.caller import CommandCaller
from shimux.state.pane_reports import PaneReports
from shimux.state.server_state import ServerState
from shimux.state.tmux_life import TmuxLife
from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.format_syntax import too_deep
from shimux_core.model import Link, Pane, Session, Target, Window, World
from shimux_core.server import Connection

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.mouse_event import MouseEvent

Value = str | int | bool | None
"""What a variable may give. None means that it does not apply."""


def is_true(text: str | None) -> bool:
    return bool(text) and text != "0"


class FormatHost(Protocol):
    """What formats need from the command engine above them."""

    server: ServerState
    life: TmuxLife
    reports: PaneReports

    @property
    def config_files(self) -> list[str]: ...
    def is_piped(self, pane: Pane) -> bool: ...
    def pipe_pid(self, pane: Pane) -> int | None: ...
    def job_output(self, context: FormatContext, command: str) -> str: ...


class FormatContext:
    """The subjects of one expansion, and what it has spent of the limits."""

    server: ServerState
    world: World
    client: Client | None
    loop_last: bool

    def __init__(
        self,
        host: FormatHost,
        target: Target | None = None,
        client: Client | None = None,
        mouse: MouseEvent | None = None,
        extra: Mapping[str, Value] | None = None,
        time: bool = False,
    ) -> None:
        self.host, self.server, self.world = host, host.server, host.server.world
        self.client, self.mouse = client, mouse
        self.extra = {} if extra is None else extra
        self.time = time
        """strftime's conversions are expanded too."""
        self.jobs = True
        """`#()` is allowed."""
        self.buffer: Buffer | None = None
        """If None, the buffer variables describe the top buffer."""
        self.caller: CommandCaller | None = None
        self.script: Connection | None = None
        """A `tmux` process that is not attached, for the client variables to describe if there is no `client`."""
        self.loop_last = False
        self.depth = self._steps = self._size = 0
        self._patterns_since: float | None = None
        if target is None and client and client.session:
            self.focus(client.target, "")
        else:
            self.focus(target)

    def focus(self, target: Target | None, kind: str = "pane") -> FormatContext:
        """`kind` is what the format describes, for `session_format`, `window_format` and `pane_format`."""
        self.target = target
        self.kind = kind if target else ""
        self.link: Link | None = target.link if target else None
        self.pane: Pane | None = target.pane if target else None
        self.window: Window | None = target.link.window if target else None
        self.session: Session | None = target.link.session if target else None
        return self

    def expand(self, template: str) -> str:
        """Raises TmuxError if the format goes over a limit."""
        from shimux.tmux_formats.compiler import compile_format

        if not self.depth:
            self._steps = self._size = 0
            self._patterns_since = None
        if self.depth >= limits.FORMAT_DEPTH:
            raise too_deep()
        self.depth += 1
        try:
            if "#" not in template and not self.time:
                return template if self.depth == 1 else self.spend(template)
            return self.spend(compile_format(template)(self))
        except RecursionError:
            raise too_deep() from None
        finally:
            self.depth -= 1

    def spend(self, text: str, times: int = 1) -> str:
        """Counts one step that is about to produce the text that many times over."""
        self._steps += 1
        if self._steps > limits.FORMAT_STEPS:
            raise TmuxError(f"format takes too many steps (limit {limits.FORMAT_STEPS})")
        self.handle(len(text) * times)
        return text

    def handle(self, characters: int) -> None:
        """Counts text that is about to be copied or read through."""
        self._size += characters
        if self._size > limits.FORMAT_SIZE:
            raise TmuxError(f"format too long (limit {limits.FORMAT_SIZE} characters)")

    def before_pattern(self) -> None:
        """Many patterns that each stay under their own limit could still stall the server."""
        now = process_time()
        self._patterns_since = self._patterns_since or now
        if now - self._patterns_since > limits.ALL_PATTERNS_SECONDS:
            raise TmuxError(f"format's patterns too slow (limit {limits.ALL_PATTERNS_SECONDS} s)")
