"""What a client does when the server is silent or cannot start: give up at its timeout, or turn to the keeper."""

import os
import time
from typing import Any

from shimux.client.connection import HUNG_SECONDS
from shimux.operations.declare import Operation
from shimux_core.base import codec
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper import remote_control


def gives_up(
    operation: Operation[Any, Any], request: Any, socket_path: str, began: float, silent_seconds: int, *, fresh: bool
) -> bool:
    """Asked after each silent second of a call that `began` on the monotonic clock.

    A server that answers keeps the timeout itself, and says more about it.
    """
    if silent_seconds < HUNG_SECONDS:
        return False
    if operation.name in ("server.restart", "server.stop") and fresh and silent_seconds == HUNG_SECONDS:
        remote_control.kill_server(socket_path)
    timeout = 0 if operation.name == "server.log" else getattr(request, "timeout", None)
    return timeout is not None and time.monotonic() - began >= timeout


def through_keeper(operation: Operation[Any, Any], socket_path: str, error: ShimuxError) -> Any:
    """The result of an operation that no server has answered. Raises `error` unless the keeper can give one."""
    if operation.name == "server.log":
        text = os.fsdecode(remote_control.read_log(socket_path))
        return codec.from_json(operation.result_type, {"text": text})
    if operation.name == "server.stop":
        return codec.from_json(operation.result_type, {"stopped": remote_control.end_keeper(socket_path)})
    raise error
