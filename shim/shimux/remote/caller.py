"""Operations on another machine, each through one `shimux api call` there."""

import dataclasses
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from shimux.api.caller import ApiCaller, AsyncioCaller, BlockingCaller, current_directory
from shimux.operations.context import CallerInfo
from shimux.operations.declare import Operation
from shimux.remote.call import SshCall
from shimux.remote.ssh import check_destination
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

Q = TypeVar("Q")
R = TypeVar("R")


def server_options(socket: str | None, instance: str | None) -> list[str]:
    chosen = {"--socket": socket, "--instance": instance}
    return [word for name, value in chosen.items() if value is not None for word in (name, value)]


class _RemoteCaller(ApiCaller):
    def __init__(self, host: str, options: Sequence[str], env: Mapping[str, str]) -> None:
        """`options` choose the server there. `env` is only ssh's."""
        super().__init__("/", env)
        check_destination(host)
        self.socket_path = " ".join([host, *options])
        self._host, self._options = host, options

    async def perform(
        self,
        operation: Operation[Q, R],
        request: Q,
        on_partial: Callable[[R], object] | None = None,
        consume: Callable[[R], object] = lambda _: None,
    ) -> R:
        # Any other operation gives all its output in the result.
        if on_partial and getattr(request, "follow", False):
            raise ShimuxError(ErrorCode.USAGE, "output from another machine cannot be followed; wait, then read")
        if output_file := operation.output_file:
            result: R = await self._typed(operation, output_file.without_file(request))
            output_file.save(CallerInfo(current_directory(), self.env), request, result)
        else:
            result = await self._typed(operation, request)
        consume(result)
        return result

    async def _typed(self, operation: Operation[Any, Any], request: Any) -> Any:
        # Defaults are left out, so that another release there need not know every field.
        defaults = {field.name: field.default for field in dataclasses.fields(request)}
        fields = {name: value for name, value in codec.fields_of(request).items() if value != defaults[name]}
        words = [*self._options, "--json", "api", "call", operation.name, "-"]
        call, out, err = SshCall(self._host, words, self.env, codec.dumps(fields).encode()), bytearray(), bytearray()
        try:
            status = await self._run_blocking(lambda: call.run(out.extend, err.extend))
        finally:
            call.abandon()
        try:
            answer = json.loads(out)
            if status:
                raise ShimuxError.relayed(answer["error"]["code"], answer["error"]["message"])
            return codec.from_json(operation.result_type, answer)
        except (ValueError, LookupError, TypeError, codec.Mismatch) as error:
            said = err.decode(errors="replace").strip() or error
            raise ShimuxError(ErrorCode.PROTOCOL, f"cannot understand the shimux on {self._host}: {said}") from None


class BlockingRemoteCaller(_RemoteCaller, BlockingCaller):
    """A caller for another machine that needs no event loop."""


class AsyncioRemoteCaller(_RemoteCaller, AsyncioCaller):
    """A caller for another machine that runs ssh in a thread."""
