"""What signals do to a tmux client that has no terminal to put right. The launcher does the same."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
else:
    import _signal

_TAKEN = (_signal.SIGTERM, _signal.SIGHUP, _signal.SIGINT, _signal.SIGQUIT, _signal.SIGTSTP)


def take_as_tmux(*, for_server: bool = False) -> None:
    """TERM and HUP end it with status 0, and a terminal's keys do nothing. A server ends on INT in place of HUP."""
    ending = (_signal.SIGTERM, _signal.SIGINT if for_server else _signal.SIGHUP)
    # Caught, not ignored, because the programs that it runs would inherit that.
    for number in _TAKEN:
        _signal.signal(number, _leave if number in ending else _stay)
    # These are for the server, and people send them to every process called tmux.
    for number in (_signal.SIGUSR1, _signal.SIGUSR2):
        _signal.signal(number, _signal.SIG_IGN)
    # With `stty tostop`, it would stop a client that prints from the background.
    _signal.signal(_signal.SIGTTOU, _signal.SIG_IGN)
    # The launcher holds them back until here.
    _signal.pthread_sigmask(_signal.SIG_UNBLOCK, _TAKEN)


def _leave(*_: object) -> None:
    os._exit(0)


def _stay(*_: object) -> None:
    pass
