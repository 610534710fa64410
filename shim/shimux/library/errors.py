"""A wait that was not met, as an exception."""

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError


class WaitError(ShimuxError):
    """The program ended, asked a question or printed a failure before what was waited for. `code` is the outcome."""

    def __init__(
        self, code: ErrorCode, reason: str, screen: str, exit_code: int | None = None, output: str = ""
    ) -> None:
        super().__init__(code, f"{reason}\n{framed(screen)}")
        self.screen = screen
        self.exit_code = exit_code
        self.output = output
        """For `exec`, and with `print="new"`: the output so far."""


class WaitTimeout(WaitError, TimeoutError):
    """The time ran out. The program goes on."""


def framed(screen: str) -> str:
    return f"--- screen ---\n{screen}\n--------------"
