"""How the client process ends: by a signal, or by becoming another program."""

import os
import signal

from shimux_core.base.errors import ShimuxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def become(program: str, argv: list[str]) -> "NoReturn":
    # Python ignores the first two and a tmux client the others, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGUSR1, signal.SIGUSR2, signal.SIGTTOU):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(program, argv)
    except OSError as error:
        raise ShimuxError("not_found", f"cannot run {program}: {error.strerror}") from None


def die_by(number: int) -> "NoReturn":
    """Ends as the signal would have ended a program without handlers, which is what a shell looks for."""
    signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
    os._exit(128 + number)
