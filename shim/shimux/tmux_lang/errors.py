"""Failures in tmux's words."""

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError


class TmuxError(ShimuxError):
    """A command failed. Scripts match on the message, so it is spelled as tmux spells it."""

    def __init__(self, message: str) -> None:
        super().__init__(ErrorCode.TMUX, message)
