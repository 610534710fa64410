"""Which error codes callers of operations see, beyond those that each operation declares."""

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

COMMON_ERRORS = (
    ErrorCode.USAGE,
    ErrorCode.NO_SERVER,
    ErrorCode.OUTCOME_UNKNOWN,
    ErrorCode.INTERNAL,
    ErrorCode.LIMIT,
    ErrorCode.NO_DIRECTORY,
    ErrorCode.SOCKET,
    ErrorCode.FOREIGN_SOCKET,
    ErrorCode.CANNOT_START,
    ErrorCode.PROTOCOL,
    ErrorCode.SERVER_LOST,
    ErrorCode.STORAGE,
    ErrorCode.OLD_KEEPER,
    ErrorCode.UPGRADE,
)
"""Any call can meet these: they come from the request, or from reaching the server."""

PUBLIC_CODE: dict[str, ErrorCode] = {
    ErrorCode.BAD_ARGUMENT: ErrorCode.USAGE,
    ErrorCode.BAD_SIZE: ErrorCode.USAGE,
    ErrorCode.NO_SUCH_PANE: ErrorCode.NOT_FOUND,
    ErrorCode.KEEPER_GONE: ErrorCode.SERVER_LOST,
    ErrorCode.SERVER_ENDING: ErrorCode.SERVER_LOST,
    ErrorCode.JOURNAL_FULL: ErrorCode.LIMIT,
    ErrorCode.BAD_CHECKPOINT: ErrorCode.INTERNAL,
    ErrorCode.ENGINE_FAULT: ErrorCode.INTERNAL,
}
"""The code that a caller gets for one that only the server's own layers use."""


def public_error(error: ShimuxError) -> ShimuxError:
    return ShimuxError(PUBLIC_CODE[error.code], error.message) if error.code in PUBLIC_CODE else error
