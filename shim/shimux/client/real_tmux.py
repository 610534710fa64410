"""Telling a real tmux from ours, and passing it the calls that are meant for its servers."""

import os

from shimux.client.process import become
from shimux_core.errors import ShimuxError

_HANDED_OVER = "SHIMUX_HANDED_OVER"


def is_ours(executable: str) -> bool:
    return os.path.basename(os.path.realpath(executable)) == "shimux"


def hand_over(argv: list[str], socket_path: str) -> int:
    """Gives a call that is meant for a real tmux's server to the first real tmux on PATH."""
    # A wrapper script named tmux may lead back here.
    tried = os.environ.get(_HANDED_OVER, "").split(os.pathsep)
    for directory in os.get_exec_path():
        candidate = os.path.join(directory or ".", "tmux")
        usable = os.path.isfile(candidate) and os.access(candidate, os.X_OK)
        if usable and candidate not in tried and not is_ours(candidate):
            os.environ[_HANDED_OVER] = os.pathsep.join([*filter(None, tried), candidate])
            become(candidate, ["tmux", "-S", socket_path, *argv])
    raise ShimuxError(
        "foreign_socket",
        f"{socket_path} belongs to a real tmux, and there is no real tmux on PATH to pass the call to; "
        "unset TMUX or choose another socket with -L to use shimux",
    )
