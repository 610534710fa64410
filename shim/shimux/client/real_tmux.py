"""Passing a real tmux the calls that are meant for its servers."""

import os

from shimux.client.process import become
from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import all_on_path, is_ours

_HANDED_OVER = "SHIMUX_HANDED_OVER"


def hand_over(argv: list[str], socket_path: str) -> int:
    """Gives a call that is meant for a real tmux's server to the first real tmux on PATH."""
    # A wrapper script named tmux may lead back here.
    tried = os.environ.get(_HANDED_OVER, "").split(os.pathsep)
    for candidate in all_on_path("tmux", os.environ):
        if candidate not in tried and not is_ours(candidate):
            os.environ[_HANDED_OVER] = os.pathsep.join([*filter(None, tried), candidate])
            become(candidate, ["tmux", "-S", socket_path, *argv])
    raise ShimuxError(
        "foreign_socket",
        f"{socket_path} belongs to a real tmux, and there is no real tmux on PATH to pass the call to; "
        "unset TMUX or choose another socket with -L to use shimux",
    )
