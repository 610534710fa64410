"""Calls operations from a client process, one at a time, across the loss of servers."""

import itertools
import json
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from shimux.client.line import Line, ServerLost, connect, hello, require_healthy_keeper
from shimux.operations.context import LocalContext
from shimux.operations.declare import Operation
from shimux_core import codec, wire
from shimux_core.errors import ShimuxError
from shimux_core.sockets import NoServer

Q = TypeVar("Q")
R = TypeVar("R")

_LOSSES_IN_A_ROW = 10


class ApiCaller:
    def __init__(self, socket_path: str, cwd: str, env: Mapping[str, str] = os.environ) -> None:
        self.socket_path = socket_path
        self._cwd, self._env = cwd, env
        self._line: Line | None = None
        self._ids = itertools.count(1)

    def call(self, operation: Operation[Q, R], request: Q, on_partial: Callable[[R], object] | None = None) -> R:
        if operation.local:
            operation.check(request)
            result: R = operation.handler(LocalContext(self._cwd, self._env, self), request)
            return result
        message = {"id": next(self._ids), "call": operation.name, "request": request}
        for _ in range(_LOSSES_IN_A_ROW):
            try:
                start = operation.starts_server and "resumed" not in message
                self._line = self._line or connect(
                    self.socket_path, hello("api", [], self._cwd, self._env), start=start
                )
            except NoServer:
                if "resumed" in message:
                    raise ServerLost("the server has stopped") from None
                return answer_without_server(operation, request, self.socket_path)
            try:
                return self._converse(self._line, operation, message, on_partial)
            except ServerLost:
                self.close()
                if message.pop("begun", False):
                    break
                require_healthy_keeper(self.socket_path)
        raise ShimuxError("outcome_unknown", "the server was lost during the call, so its outcome is unknown")

    def close(self) -> None:
        if self._line:
            self._line.close()
            self._line = None

    def _converse(
        self, line: Line, operation: Operation[Q, R], message: dict[str, Any], on_partial: Callable[[R], object] | None
    ) -> R:
        line.send(wire.MESSAGE, codec.dumps(message).encode())
        while True:
            kind, payload = line.receive()
            if kind != wire.MESSAGE:
                self.close()
                raise ShimuxError("protocol", payload.decode(errors="replace").strip())
            answer = json.loads(payload)
            if answer["id"] != message["id"]:
                continue
            if "result" in answer:
                return codec.from_json(operation.result_type, answer["result"])
            if "error" in answer:
                raise ShimuxError(**answer["error"])
            if "resume" in answer:
                message.update(resumed=answer["resume"], begun=False)
            elif "begun" in answer:
                message["begun"] = True
            elif on_partial:
                on_partial(codec.from_json(operation.result_type, answer["partial"]))


def answer_without_server(operation: Operation[Q, R], request: Q, socket_path: str) -> R:
    if operation.without_server:
        return operation.without_server(request)
    if target := getattr(request, "target", None) or next(iter(getattr(request, "targets", ())), None):
        raise ShimuxError("not_found", f"no session {target!r}: there are none; start one with `shimux new`")
    raise ShimuxError("no_server", f"no server is running on {socket_path}; `shimux new` starts one")
