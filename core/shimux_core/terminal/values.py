"""What goes into a terminal and comes out of it."""

import os
from dataclasses import field

from shimux_core.base import limits
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import files_on_path, first_on_path
from shimux_core.base.records import NamedTuple, dataclass


@dataclass(frozen=True)
class Launch:
    """How to start a program. With an empty `argv` the terminal has none.

    `env` is the whole environment. The program is `executable`, or else `argv[0]`, looked up on the PATH of `env`.
    """

    argv: list[str]
    cwd: str
    env: dict[str, str]
    executable: str | None = None
    settings: str = ""
    """The umask, niceness and limits, as `process_settings` writes them; empty for the keeper's own."""
    given: list[str] = field(default_factory=list)
    """The variables of `env` that were set just for this program."""
    unset: list[str] = field(default_factory=list)
    """Those that were left out for it."""
    characters: dict[int, int] = field(default_factory=dict)
    """The terminal's `stty` characters by their places in termios; the system's where none is given."""
    ignores_terminal_stops: bool = False
    """It starts with SIGTTIN and SIGTTOU ignored, so a child in another process group is not stopped for using the
    terminal. Needs a keeper of version 2."""

    def find_program(self) -> str:
        """Its path. Raises ShimuxError if it or the directory is missing."""
        name = self.executable or self.argv[0]
        if any("\0" in text for text in (name, self.cwd, *self.argv, *self.env, *self.env.values())):
            raise ShimuxError(ErrorCode.BAD_ARGUMENT, "a command, directory or environment cannot hold a NUL character")
        if not os.path.isdir(self.cwd):
            raise ShimuxError(ErrorCode.NO_SUCH_DIRECTORY, f"no such directory: {self.cwd}")
        if path := first_on_path(name, self.env, self.cwd):
            return path
        if unusable := next(files_on_path(name, self.env, self.cwd), None):
            raise ShimuxError(ErrorCode.CANNOT_RUN, f"not executable: {unusable}")
        raise ShimuxError(ErrorCode.NO_SUCH_PROGRAM, f"no such program: {name}")


class Exit(NamedTuple):
    """How a program ended: with a `code` or by a `signal`, at a Unix time."""

    code: int | None
    signal: int | None
    at: float

    @property
    def status(self) -> int:
        """As a shell reports it."""
        return 128 + (self.signal or 0) if self.code is None else self.code


class Output(NamedTuple):
    """A piece of a terminal's output, with its place in the journal."""

    data: bytes
    offset: int
    """Of the first byte."""
    injected: bool
    """It is the server's own, not the program's."""


class LineMode(NamedTuple):
    """The pty's ICANON and ECHO flags."""

    canonical: bool
    echo: bool


def check_size(cols: int, rows: int) -> None:
    if not (1 <= cols <= limits.MAX_COLS and 1 <= rows <= limits.MAX_ROWS and cols * rows <= limits.MAX_CELLS):
        raise ShimuxError(
            ErrorCode.BAD_SIZE,
            f"size {cols}x{rows} is out of range: the limits are 1x1 and {limits.MAX_COLS}x{limits.MAX_ROWS}, "
            f"with at most {limits.MAX_CELLS} cells",
        )
