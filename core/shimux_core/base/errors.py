"""The one kind of exception that is meant for the user."""


class ShimuxError(Exception):
    """A request that cannot be met. `code` is stable and meant for programs; the message names the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
