"""The one kind of exception that is meant for the user."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from shimux_core.base.error_codes import ErrorCode

    # The values of ErrorCode that the keeper and a client's hot path spell out. Importing `enum` would add half to
    # the time of a call, and the keeper's messages carry only plain strings.
    PlainCode = Literal[
        "cannot_run",
        "cannot_start",
        "foreign_socket",
        "io",
        "journal_full",
        "limit",
        "no_ptys",
        "no_server",
        "no_such_directory",
        "no_such_pane",
        "not_found",
        "old_keeper",
        "outcome_unknown",
        "output",
        "protocol",
        "server_ending",
        "server_lost",
        "socket",
        "terminal_limit",
        "usage",
    ]


class ShimuxError(Exception):
    """A request that cannot be met. `code` is stable and meant for programs; the message names the cause."""

    def __init__(self, code: "ErrorCode | PlainCode", message: str) -> None:
        super().__init__(message)
        self.code: str = str(code)
        self.message = message

    @staticmethod
    def relayed(code: str, message: str) -> "ShimuxError":
        """An error raised elsewhere. The other process may be of a version with codes that this one lacks."""
        return ShimuxError(code, message)  # type: ignore[arg-type]
