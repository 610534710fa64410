"""Calls operations from a client process, across the loss of servers.

The conversation is written once, as a coroutine. `BlockingCaller` never suspends in it, so it runs there without an
event loop. Calls made one after another share one kept connection; each concurrent call borrows another.
"""

import contextlib
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, TypeVar

from shimux.client.connection import ServerConnection, ServerLost, connect, hello, require_healthy_keeper
from shimux.operations.context import LocalContext
from shimux.operations.declare import Effect, Operation
from shimux_core.base import codec, wire
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.sockets import NoServer

Q = TypeVar("Q")
R = TypeVar("R")

_LOSSES_IN_A_ROW = 10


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
    """Each call has this process's directory, and `env`, as they are at that moment."""

    def __init__(self, socket_path: str, env: Mapping[str, str] = os.environ) -> None:
        self.socket_path = os.path.abspath(socket_path)
        self.env = env
        self._idle: list[ServerConnection] = []
        self._pid = os.getpid()

    @abstractmethod
    async def _slowly(self, work: Callable[[], R]) -> R:
        """Does what may block for long."""

    @abstractmethod
    async def _receive(self, line: ServerConnection) -> tuple[int, bytes]: ...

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
        hand_on: Callable[[R], object] = lambda _: None,
    ) -> R:
        """`hand_on` gets the result of an operation that has a receipt, before the receipt is given."""
        if operation.local:
            return await self._slowly(lambda: self._perform_here(operation, request))
        message = {"call": operation.name, "request": request, "cwd": current_directory(), "streams": bool(on_partial)}
        if operation.effect is not Effect.READ:
            message["env"] = dict(self.env)
        for _ in range(_LOSSES_IN_A_ROW):
            try:
                line = await self._borrow(start=operation.starts_server and "resumed" not in message)
            except NoServer:
                if "resumed" in message:
                    raise ServerLost("the server has stopped") from None
                result: R = answer_without_server(operation, request, self.socket_path)
                hand_on(result)
                return result
            try:
                answer = await self._converse(line, operation, message, on_partial)
            except BaseException as error:
                line.close()
                if not isinstance(error, ServerLost):
                    raise
                self.close()
                if message.pop("begun", False):
                    break
                require_healthy_keeper(self.socket_path)
                continue
            try:
                if "error" in answer:
                    raise ShimuxError.relayed(**answer["error"])
                result = codec.from_json(operation.result_type, answer["result"])
                if operation.receipt:
                    hand_on(result)
                    self._give_receipt(operation.receipt(request, result))
                return result
            finally:
                self._idle.append(line)
        raise ShimuxError(ErrorCode.OUTCOME_UNKNOWN, "the server was lost during the call, so its outcome is unknown")

    def _give_receipt(self, receipt: tuple[Operation[Any, Any], Any] | None) -> None:
        """Blocks, and never fails: the caller must not lose a result that the server may count as handed on."""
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

    async def _borrow(self, *, start: bool) -> ServerConnection:
        if self._pid != os.getpid():
            # After a fork the connections are the parent's.
            self._pid = os.getpid()
            self.close()
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        return await self._slowly(lambda: connect(self.socket_path, hello("api", [], env=self.env), start=start))

    async def _converse(
        self,
        line: ServerConnection,
        operation: Operation[Q, R],
        message: dict[str, Any],
        on_partial: Callable[[R], object] | None,
    ) -> dict[str, Any]:
        line.send(wire.MESSAGE, codec.dumps(message).encode())
        while True:
            kind, payload = await self._receive(line)
            if kind != wire.MESSAGE:
                raise ShimuxError(ErrorCode.PROTOCOL, payload.decode(errors="replace").strip())
            answer: dict[str, Any] = json.loads(payload)
            if "resume" in answer:
                message.update(resumed=answer["resume"], begun=False)
            elif "begun" in answer:
                message["begun"] = True
            elif "partial" in answer and on_partial:
                on_partial(codec.from_json(operation.result_type, answer["partial"]))
            else:
                return answer


class BlockingCaller(ApiCaller):
    def call(self, operation: Operation[Q, R], request: Q) -> R:
        return complete(self.perform(operation, request))

    async def _slowly(self, work: Callable[[], R]) -> R:
        return work()

    async def _receive(self, line: ServerConnection) -> tuple[int, bytes]:
        return line.receive()


class AsyncioCaller(ApiCaller):
    async def _slowly(self, work: Callable[[], R]) -> R:
        import asyncio

        return await asyncio.to_thread(work)

    async def _receive(self, line: ServerConnection) -> tuple[int, bytes]:
        import asyncio

        loop = asyncio.get_running_loop()
        while not (frame := line.decoder.next_frame()):
            readable = asyncio.Event()
            loop.add_reader(line.peer, readable.set)
            try:
                await readable.wait()
            finally:
                loop.remove_reader(line.peer)
            line.fill()
        return frame


def answer_without_server(operation: Operation[Q, R], request: Q, socket_path: str) -> R:
    if operation.without_server:
        return operation.without_server(request)
    if target := next(iter(operation.targets(request)), None):
        raise ShimuxError(ErrorCode.NOT_FOUND, f"no session {target!r}: there are none; start one with `shimux new`")
    raise ShimuxError(ErrorCode.NO_SERVER, f"no server is running on {socket_path}; `shimux new` starts one")
