"""What `--read-only` and `--own-sessions` let through. Every call of every tool passes here."""

import dataclasses
import os
from contextlib import closing
from typing import Any, TypeVar

from shimux.api.caller import ApiCaller, BlockingCaller
from shimux.operations.declare import Effect, Operation
from shimux.operations.registry import AnyOperation
from shimux.operations.server import lifecycle
from shimux.operations.sessions import launch, manage
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

Q = TypeVar("Q")
R = TypeVar("R")

_START_SESSIONS = ("new", "run")
_TOUCH_NO_SESSION = ("ping", "version", "help", "skill", "api.list", "api.describe")
_LIST_SESSIONS = ("ls", "tree", "status")


class Access:
    """Checks each call against the MCP server's options, then performs it."""

    def __init__(self, caller: ApiCaller, *, read_only: bool = False, own_sessions: bool = False) -> None:
        self.read_only = read_only
        self._caller = caller
        self._own: set[str] | None = set() if own_sessions else None

    def allows(self, operation: AnyOperation) -> bool:
        if self.read_only and operation.effect is not Effect.READ:
            return False
        if self._own is None or operation.name in (*_START_SESSIONS, *_TOUCH_NO_SESSION, *_LIST_SESSIONS):
            return True
        return any(field.name in ("target", "targets") for field in dataclasses.fields(operation.request_type))

    async def call(self, operation: Operation[Q, R], request: Q, *, changes_nothing: bool = False) -> R:
        """`changes_nothing` vouches for a request of an operation that could change something."""
        if operation.name == "mcp.serve":
            raise ShimuxError(ErrorCode.FORBIDDEN, "this is an MCP server already, and its standard input is taken")
        if not (changes_nothing or self.allows(operation)):
            option = "--read-only" if self.read_only else "--own-sessions"
            raise ShimuxError(
                ErrorCode.FORBIDDEN, f"{operation.name} is not allowed: this server was started with {option}"
            )
        if self._own is None:
            return await self._caller.perform(operation, request)
        if operation.name in _START_SESSIONS:
            return await self._start(self._own, operation, request)
        if hasattr(request, "target") and (request.target is not None or operation.name != "status"):
            await self._require_own(self._own, request.target or ".")
        for target in getattr(request, "targets", ()):
            await self._require_own(self._own, target)
        result: R = _narrowed(self._own, operation, await self._caller.perform(operation, request))
        return result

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
            # Its message may name other sessions.
            if error.code not in (ErrorCode.NOT_FOUND, ErrorCode.AMBIGUOUS):
                raise
        else:
            if found.id in own:
                return
        raise ShimuxError(ErrorCode.NOT_FOUND, f"{target!r} is not the full name of a session that this server started")


def _narrowed(own: set[str], operation: AnyOperation, result: Any) -> Any:
    if operation.name == "status":
        result.sessions = [session for session in result.sessions if session.id in own]
        result.needs_input = [session.name for session in result.sessions if session.activity == "needs_input"]
    elif operation.name in _LIST_SESSIONS:
        return [session for session in result if session.id in own]
    return result
