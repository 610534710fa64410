"""Runs one operation in the server, the same way for every front end."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from shimux.operations.context import OperationContext
from shimux.operations.declare import Effect
from shimux.operations.errors import public_error
from shimux.operations.registry import AnyOperation
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError


async def perform(operation: AnyOperation, context: OperationContext, request: Any, begin: Callable[[], None]) -> Any:
    """The result, once its effects are stored. `begin` tells the caller that the request must not be sent again."""
    operation.check(request)
    changes = operation.effect is not Effect.READ
    try:
        if changes and context.resume_state is None and not operation.repeatable:
            begin()
        if context.connection.has_left():
            raise asyncio.CancelledError
        result = operation.handler(context, request)
        if isinstance(result, Awaitable):
            with context.connection.signs_of_life():
                result = await result
        if changes and not context.server.stopping:
            context.server.commit()
    except ShimuxError as error:
        raise public_error(error) from None
    except Exception as error:
        logging.exception("%s failed", operation.name)
        raise ShimuxError(
            ErrorCode.INTERNAL, f"internal error ({type(error).__name__}); see `shimux server log`"
        ) from None
    return result
