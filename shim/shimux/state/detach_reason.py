"""Why a client ends. Apart from `client`, which a server does not load until a client attaches."""

from shimux_core.base.records import NamedTuple


class DetachReason(NamedTuple):
    """Why a client ends, and what its process is to do then."""

    reason: str
    """In tmux's words: `detached (from session x)`, `exited`, `server exited`..."""
    status: int = 0
    hang_up: bool = False
    """The client's parent is to get SIGHUP."""
    command: tuple[str, ...] = ()
    """The program that replaces the client's process (`detach-client -E`)."""
