"""A wait that was not met, as an exception."""

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError


class WaitError(ShimuxError):
    """The program ended, or asked for a password, before what was waited for. `code` is the outcome."""

    def __init__(self, code: ErrorCode, reason: str, screen: str, exit_code: int | None = None) -> None:
        super().__init__(code, f"{reason}\n{framed(screen)}")
        self.screen = screen
        self.exit_code = exit_code


class WaitTimeout(WaitError, TimeoutError):
    """The time ran out. The program goes on."""


def framed(screen: str) -> str:
    return f"--- screen ---\n{screen}\n--------------"
