"""What `--read-only` and `--own-sessions` let through. Every call of every tool passes here."""

import os
from contextlib import closing
from typing import Any, TypeVar, cast

from shimux.api.caller import ApiCaller, BlockingCaller
from shimux.operations.declare import Effect, Operation, Scope
from shimux.operations.output import grep, read, wait
from shimux.operations.registry import AnyOperation
from shimux.operations.server import lifecycle
from shimux.operations.sessions import launch, manage
from shimux.restore.notice import restorable
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

Q = TypeVar("Q")
R = TypeVar("R")


class Access:
    """Checks each call against the MCP server's options, then performs it."""

    def __init__(self, caller: ApiCaller, *, read_only: bool = False, own_sessions: bool = False) -> None:
        self.read_only = read_only
        self._caller = caller
        self._own: set[str] | None = set() if own_sessions else None
        self._readers = f"read-only-{os.urandom(4).hex()}"

    def allows(self, operation: AnyOperation) -> bool:
        if self.read_only and operation.effect is not Effect.READ:
            return False
        return self._own is None or operation.effective_scope is not Scope.ANY

    async def call(self, operation: Operation[Q, R], request: Q, *, changes_nothing: bool = False) -> R:
        """`changes_nothing` vouches for a request of an operation that could change something."""
        if operation.name == "mcp.serve":
            raise ShimuxError(ErrorCode.FORBIDDEN, "this is an MCP server already, and its standard input is taken")
        if not (changes_nothing or self.allows(operation)):
            option = "--read-only" if self.read_only else "--own-sessions"
            raise ShimuxError(
                ErrorCode.FORBIDDEN, f"{operation.name} is not allowed: this server was started with {option}"
            )
        if self.read_only:
            self._keep_places_apart(request)
        if self._own is None:
            return await self._caller.perform(operation, request)
        if operation.scope is Scope.STARTS:
            return await self._start(self._own, operation, request)
        if isinstance(request, manage.KillRequest) and request.ended and not request.targets:
            request.targets = [one.id for one in self._sessions() if one.id in self._own and one.state == "exited"]
            request.ended = False
            if not request.targets:
                return cast(R, manage.Killed([]))
        if isinstance(request, grep.GrepRequest) and not request.targets:
            request.targets = [one.id for one in self._sessions() if one.id in self._own]
            if not request.targets:
                return cast(R, grep.GrepResult(matches=[]))
        lists = operation.scope is Scope.LISTS
        for target in operation.targets(request):
            # Left out, it means every session to a listing, and the caller's own pane to any other verb.
            if target is not None or not lists:
                await self._require_own(self._own, target or ".")
        result = await self._caller.perform(operation, request)
        if lists:
            _keep_own(self._own, result)
        return result

    def _keep_places_apart(self, request: object) -> None:
        """Moving a reader that others use would take output from them."""
        if isinstance(request, read.ReadRequest):
            moves = request.reader is not None or read.start_is_readers(request)
        elif isinstance(request, wait.WaitRequest):
            moves = request.next
        else:
            return
        if moves and request.reader != "":
            request.reader = f"{self._readers}:{request.reader or read.DEFAULT_NAME}"

    async def lost_sessions(self) -> list[str]:
        """The names of those that `restore` brings back, if that is allowed."""
        if self.read_only or self._own is not None:
            return []
        try:
            return (await self._caller.perform(lifecycle.status, lifecycle.StatusRequest())).restorable
        except ShimuxError as error:
            if error.code != ErrorCode.NO_SERVER:
                raise
            return restorable(os.path.abspath(self._caller.socket_path)).names

    async def _start(self, own: set[str], operation: Operation[Any, R], request: Any) -> R:
        """`run` may hand back or replace a session by its name, so the name has to be a new one or one's own."""
        if request.name is None:
            program = os.path.basename(getattr(request, "command", ["shell"])[0])
            request.name = f"{launch.kebab(program)}-{os.urandom(3).hex()}"
        if any(one.name == request.name and one.id not in own for one in self._sessions()):
            raise ShimuxError(ErrorCode.DUPLICATE, f"the name {request.name!r} is taken; choose another")
        try:
            return await self._caller.perform(operation, request)
        finally:
            # Also when the call was cancelled in its wait: the program runs on.
            own.update(one.id for one in self._sessions() if one.name == request.name)

    def _sessions(self) -> list[manage.Listed]:
        """Blocks, because a cancelled task cannot wait."""
        with closing(BlockingCaller(self._caller.socket_path)) as caller:
            return caller.call(manage.ls, manage.ListRequest())

    async def _require_own(self, own: set[str], target: str) -> None:
        try:
            [found] = (await self._caller.perform(lifecycle.status, lifecycle.StatusRequest(target=target))).sessions
        except ShimuxError as error:
            # Replace the message, which may name sessions that this server must not reveal.
            if error.code not in (ErrorCode.NOT_FOUND, ErrorCode.AMBIGUOUS):
                raise
        else:
            if found.id in own:
                return
        raise ShimuxError(ErrorCode.NOT_FOUND, f"{target!r} is not the full name of a session that this server started")


def _keep_own(own: set[str], listing: Any) -> None:
    if isinstance(listing, list):
        listing[:] = [session for session in listing if session.id in own]
    else:
        listing.keep_sessions(own)
