"""The server's log. It goes to standard error, of which the keeper holds the last part in memory."""

import logging
import sys
import traceback
from types import TracebackType

_ExcInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class _Formatter(logging.Formatter):
    """Gives an exception's kind and place but not its message, which may quote what a terminal showed or was sent."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        if record.name == "asyncio":
            # The rest of asyncio's message has the reprs of callbacks and their arguments.
            record.message = record.message.partition("\n")[0].partition("(")[0]
        return super().formatMessage(record)

    def formatException(self, ei: _ExcInfo) -> str:
        return describe(ei[1]) if ei[1] else ""


def describe(error: BaseException) -> str:
    detail = ""
    if isinstance(error, OSError) and error.strerror:
        detail = f": {error.strerror}"
    elif isinstance(error, ImportError | NameError | AttributeError):
        detail = f": {error}"
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__ + detail


def configure() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s server %(process)d: %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    sys.excepthook = lambda kind, error, trace: logging.critical("crashed", exc_info=(kind, error, trace))
