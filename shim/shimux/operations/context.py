"""What a handler knows of its caller."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from shimux.agents.ancestry import pane_that_started
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.agents.runtime import Agents
    from shimux.operations.declare import Operation
    from shimux.operations.targets import Found
    from shimux.restore.recorder import Recorder
    from shimux.state.server_state import ServerState
    from shimux.tmux_engine.runtime import Tmux
    from shimux_core.model import Pane, Session, World
    from shimux_core.server import Connection

Q = TypeVar("Q")
R = TypeVar("R")
S = TypeVar("S")


class ServerParts(Protocol):
    """What the daemon hands to the native front ends. `tmux` and `agents` make their part on first use."""

    state: ServerState

    def tmux(self) -> Tmux: ...
    def agents(self) -> Agents: ...
    def recorder(self) -> Recorder | None: ...


@dataclass
class CallerInfo:
    """The directory and environment of whoever made a call."""

    cwd: str
    env: Mapping[str, str]

    def path(self, given: str) -> str:
        """A path as the caller means it."""
        if "\0" in given:
            raise ShimuxError(ErrorCode.USAGE, "a path cannot contain a NUL byte")
        if not os.path.isabs(given) and not self.cwd:
            raise ShimuxError(ErrorCode.NO_DIRECTORY, "your working directory no longer exists; cd to another")
        return os.path.join(self.cwd, given) if given not in ("", ".") else self.cwd


@dataclass
class OperationContext(CallerInfo, ABC):
    """One call of an operation in the server. The handler's task is cancelled if the caller goes away."""

    parts: ServerParts
    connection: Connection
    resume_state: Any
    unset: Sequence[str] = field(default=(), kw_only=True)
    """The variables that the caller asked to have left out of `env`."""
    joins_parts: bool = field(default=False, kw_only=True)
    """For `--json`: what is emitted is one answer, in which only the text of the result's first field goes on."""

    @property
    def server(self) -> ServerState:
        return self.parts.state

    @property
    def tmux(self) -> Tmux:
        return self.parts.tmux()

    @property
    def agents(self) -> Agents:
        return self.parts.agents()

    @property
    def world(self) -> World:
        return self.server.world

    @property
    @abstractmethod
    def has_terminal(self) -> bool:
        """Whether this is a command line with a terminal on stdin and stdout, which `connection` can take over."""

    @property
    @abstractmethod
    def takes_stream(self) -> bool:
        """Whether the caller would rather have parts of a result, by `emit`, than one whole."""

    @abstractmethod
    async def read_stdin(self) -> bytes: ...

    @abstractmethod
    async def emit(self, partial_result: Any, resume: Any = None) -> None:
        """Hands over part of a stream of results (`read --follow`), and waits while the caller is slow.

        `resume` is a state for `resume_from`. The caller gets both or neither, so no part is lost or repeated.
        """

    @abstractmethod
    def tell(self, line: str) -> None:
        """A remark for whoever is at the command line, on stderr, now. Other callers do not get it."""

    @abstractmethod
    def resume_from(self, state: Any) -> None:
        """If the server dies from here on, the handler is called again with the same request, and `resumed` gives
        it `state`, a dataclass. Without this, a call that only reads is repeated from the start and any other fails
        with "outcome unknown"."""

    def resumed(self, state_type: type[S]) -> S | None:
        return None if self.resume_state is None else codec.from_json(state_type, self.resume_state)

    def resolve(self, target: str | None, *, name_prefix: bool = True) -> Found:
        """What TARGET names. Without `name_prefix`, a session's name must be given in full."""
        from shimux.operations import targets

        return targets.resolve(self, target, name_prefix=name_prefix)

    def pane(self, target: str | None) -> Pane:
        """The pane that TARGET names; for None or ".", the caller's own."""
        return self.resolve(target).pane

    def session(self, target: str | None) -> Session:
        return self.resolve(target).session

    def own_pane(self) -> Pane | None:
        """The pane that the caller runs in, if it is one of this server's."""
        if "SHIMUX_SESSION" not in self.env:
            # Some agents give their MCP servers and hooks almost no environment.
            return pane_that_started(self.connection.peer_pid, self.world.panes.values())
        number = self.env.get("SHIMUX_PANE", "").removeprefix("%")
        pane = self.world.panes.get(int(number)) if number.isdecimal() else None
        # Pane numbers recur from server to server; session ids do not.
        uid = self.env.get("SHIMUX_SESSION")
        return pane if pane and uid and pane.launch.env.get("SHIMUX_SESSION") == uid else None


class OperationCaller(Protocol):
    """What a local operation needs to call other operations."""

    socket_path: str

    def call(self, operation: Operation[Q, R], request: Q) -> R: ...


@dataclass
class LocalContext(CallerInfo):
    """One call of an operation in the caller's own process."""

    caller: OperationCaller

    @property
    def socket_path(self) -> str:
        return self.caller.socket_path

    def call(self, operation: Operation[Q, R], request: Q) -> R:
        """Calls another operation, wherever that runs."""
        return self.caller.call(operation, request)
