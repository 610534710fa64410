"""A real tmux beside shimux: finding its default server, and passing it the calls that are meant for its servers."""

import _socket
import os
from collections.abc import Mapping

from shimux.client.process import become
from shimux_core.base import sockets
from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import all_on_path, is_ours

_HANDED_OVER = "SHIMUX_HANDED_OVER"


def default_server(env: Mapping[str, str]) -> str | None:
    """The socket of a real tmux's default server, if one is running. Nothing is written to it, and this never waits."""
    path = os.path.join(os.path.dirname(sockets.labelled("other", env.get("TMUX_TMPDIR"))), "default")
    peer = _socket.socket(_socket.AF_UNIX)
    try:
        peer.setblocking(False)
        peer.connect(path)
        sockets.verified(peer, path)
    except sockets.ForeignSocket:
        return path
    except (OSError, ShimuxError):
        pass
    finally:
        peer.close()
    return None


def notice(env: Mapping[str, str]) -> str | None:
    """How to reach the sessions of a real tmux's default server, if one is running."""
    path = default_server(env)
    return (
        path and f"a real tmux has sessions on {path}; reach them with `tmux -L default ls` or `tmux -L default attach`"
    )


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
