"""Calls operations from a client process, also if the server is replaced during a call.

When the connection is lost, what the server last said decides, as in `client.request`:

    nothing   The call has had no effect, or is repeatable. Send it again.
    begun     It may have had an effect. Fail with "outcome unknown".
    resume    Send it again with this state as `resumed`; the handler continues from there. This cancels `begun`.

A resumed call never starts a server where no keeper runs, since its sessions are gone. An operation with a receipt
(reading mail) takes a second call, made once the result has been consumed, so a client that dies sooner loses nothing.

The exchange is written once, as a coroutine. `BlockingCaller` never suspends in it, so it runs there without an
event loop. Calls made one after another share one kept connection; each concurrent call borrows another.
"""

import contextlib
import json
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar

from shimux.client.connection import (
    HUNG_SECONDS,
    ServerConnection,
    ServerLost,
    connect,
    gave_up,
    hello,
    require_healthy_keeper,
)
from shimux.operations.context import LocalContext
from shimux.operations.declare import Effect, Operation
from shimux_core.base import codec, wire
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.sockets import NoServer

Q = TypeVar("Q")
R = TypeVar("R")

_MAX_ATTEMPTS = 10
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextlib.contextmanager
def time_limit(seconds: object) -> Iterator[None]:
    """For one timeout over several calls: once it has passed, each of them gives up on a silent server."""
    token = _deadline.set(time.monotonic() + seconds if isinstance(seconds, int | float) else _deadline.get())
    try:
        yield
    finally:
        _deadline.reset(token)


def complete(coroutine: Coroutine[Any, Any, R]) -> R:
    """Runs a coroutine that never suspends."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        result: R = end.value
        return result
    raise RuntimeError("a blocking call tried to suspend")


def current_directory() -> str:
    """Empty if it no longer exists."""
    try:
        return os.getcwd()
    except OSError:
        return ""


class ApiCaller(ABC):
    """Performs operations on one server, with this process's directory and `env` as they are at each call."""

    def __init__(self, socket_path: str, env: Mapping[str, str] = os.environ) -> None:
        self.socket_path = os.path.abspath(socket_path)
        self.env = env
        self._idle: list[ServerConnection] = []
        self._pid = os.getpid()

    @abstractmethod
    async def _run_blocking(self, work: Callable[[], R]) -> R:
        """Runs work that may block for long; in a thread, if there is an event loop."""

    @abstractmethod
    async def _receive(self, connection: ServerConnection) -> tuple[int, bytes]: ...

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    async def perform(
        self,
        operation: Operation[Q, R],
        request: Q,
        on_partial: Callable[[R], object] | None = None,
        consume: Callable[[R], object] = lambda _: None,
    ) -> R:
        """`consume` gets the result of an operation that has a receipt, before the receipt is given."""
        if operation.local:
            return await self._run_blocking(lambda: self._perform_here(operation, request))
        try:
            return await self._call_server(operation, request, on_partial, consume)
        except ShimuxError as error:
            if error.code not in (ErrorCode.TIMEOUT, ErrorCode.CANNOT_START):
                raise
            cause = error
        from shimux.api import unanswered

        result: R = await self._run_blocking(lambda: unanswered.through_keeper(operation, self.socket_path, cause))
        return result

    async def _call_server(
        self,
        operation: Operation[Q, R],
        request: Q,
        on_partial: Callable[[R], object] | None,
        consume: Callable[[R], object],
    ) -> R:
        began, deadline = time.monotonic(), _deadline.get()

        def gives_up(seconds: int) -> bool:
            from shimux.api import unanswered

            if seconds >= HUNG_SECONDS and deadline is not None and time.monotonic() >= deadline:
                return True
            return unanswered.gives_up(operation, request, self.socket_path, began, seconds, fresh=_is_fresh(message))

        message = {"call": operation.name, "request": request, "cwd": current_directory(), "streams": bool(on_partial)}
        if operation.effect is not Effect.READ:
            message["env"] = dict(self.env)
        attempts = 0
        while attempts < _MAX_ATTEMPTS:
            resumed = message.get("resumed")
            try:
                connection = await self._borrow(gives_up, start=operation.starts_server and "resumed" not in message)
            except NoServer:
                if "resumed" in message:
                    raise ServerLost("the server has stopped") from None
                result: R = answer_without_server(operation, request, self.socket_path)
                consume(result)
                return result
            connection.watch_silence(gives_up)
            try:
                answer = await self._exchange(connection, operation, message, on_partial)
            except BaseException as error:
                connection.close()
                if not isinstance(error, ServerLost):
                    raise
                self.close()
                if connection.given_up:
                    raise gave_up(begun=not _is_fresh(message)) from None
                if message.pop("begun", False):
                    break
                require_healthy_keeper(self.socket_path)
                # A long call may outlive any number of servers, so long as each takes it up.
                attempts = attempts + 1 if message.get("resumed") is resumed else 0
                continue
            try:
                if "error" in answer:
                    raise ShimuxError.relayed(**answer["error"])
                result = codec.from_json(operation.result_type, answer["result"])
                if operation.receipt:
                    consume(result)
                    self._give_receipt(operation.receipt(request, result))
                return result
            finally:
                connection.close() if connection.given_up else self._idle.append(connection)
        raise ShimuxError(ErrorCode.OUTCOME_UNKNOWN, "the server was lost during the call, so its outcome is unknown")

    def _give_receipt(self, receipt: tuple[Operation[Any, Any], Any] | None) -> None:
        """Blocks, and never fails: the caller must not lose a result that the server may count as consumed."""
        if receipt:
            with (
                contextlib.closing(BlockingCaller(self.socket_path, self.env)) as caller,
                contextlib.suppress(ShimuxError),
            ):
                caller.call(*receipt)

    def _perform_here(self, operation: Operation[Q, R], request: Q) -> R:
        operation.check(request)
        with contextlib.closing(BlockingCaller(self.socket_path, self.env)) as caller:
            result: R = operation.handler(LocalContext(current_directory(), self.env, caller), request)
            return result

    async def _borrow(self, gives_up: Callable[[int], bool], *, start: bool) -> ServerConnection:
        if self._pid != os.getpid():
            # After a fork the connections are the parent's.
            self._pid = os.getpid()
            self.close()
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        greeting = hello("api", [], env=self.env)
        return await self._run_blocking(lambda: connect(self.socket_path, greeting, start=start, gives_up=gives_up))

    async def _exchange(
        self,
        connection: ServerConnection,
        operation: Operation[Q, R],
        message: dict[str, Any],
        on_partial: Callable[[R], object] | None,
    ) -> dict[str, Any]:
        connection.send(wire.MESSAGE, codec.dumps(message).encode())
        while True:
            kind, payload = await self._receive(connection)
            if kind == wire.ALIVE:
                continue
            if kind != wire.MESSAGE:
                raise ShimuxError(ErrorCode.PROTOCOL, payload.decode(errors="replace").strip())
            answer: dict[str, Any] = json.loads(payload)
            if "resume" in answer:
                message.update(resumed=answer["resume"], begun=False)
            if "begun" in answer:
                message["begun"] = True
            elif "partial" in answer and on_partial:
                on_partial(codec.from_json(operation.result_type, answer["partial"]))
            elif "resume" not in answer:
                return answer


class BlockingCaller(ApiCaller):
    """A caller that needs no event loop."""

    def call(self, operation: Operation[Q, R], request: Q) -> R:
        return complete(self.perform(operation, request))

    async def _run_blocking(self, work: Callable[[], R]) -> R:
        return work()

    async def _receive(self, connection: ServerConnection) -> tuple[int, bytes]:
        return connection.receive()


class AsyncioCaller(ApiCaller):
    """A caller whose calls wait in the running event loop."""

    async def _run_blocking(self, work: Callable[[], R]) -> R:
        import asyncio

        return await asyncio.to_thread(work)

    async def _receive(self, connection: ServerConnection) -> tuple[int, bytes]:
        import asyncio

        loop = asyncio.get_running_loop()
        while not (frame := connection.decoder.next_frame()):
            readable = asyncio.Event()
            loop.add_reader(connection.peer, readable.set)
            try:
                async with asyncio.timeout(1):
                    await readable.wait()
            except TimeoutError:
                if not readable.is_set():
                    connection.count_silent_second()
                    continue
            finally:
                loop.remove_reader(connection.peer)
            connection.fill()
        return frame


def _is_fresh(message: dict[str, Any]) -> bool:
    return "resumed" not in message and not message.get("begun")


def answer_without_server(operation: Operation[Q, R], request: Q, socket_path: str) -> R:
    if operation.without_server:
        return operation.without_server(request)
    if target := next(iter(operation.targets(request)), None):
        raise ShimuxError(ErrorCode.NOT_FOUND, f"no session {target!r}: there are none; start one with `shimux new`")
    raise ShimuxError(ErrorCode.NO_SERVER, f"no server is running on {socket_path}; `shimux new` starts one")
