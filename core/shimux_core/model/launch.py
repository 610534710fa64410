"""What both faces share when they start a program: its variables, our `tmux` on its PATH, and a reset terminal."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence

from shimux_core.base.programs import first_on_path, is_ours
from shimux_core.base.records import NamedTuple
from shimux_core.model.entities import Pane, Session
from shimux_core.screen.protocol import Screen
from shimux_core.terminal import KeeperLink, Launch

# Ends any open sequence, leaves the alternate screen, and undoes the margins and style that would affect erasing.
_TO_MAIN_SCREEN = b"\x18\x1b[?1049;6l\x1b[r\x1b[m"
_ERASE_INTO_HISTORY = b"\x1b[H\x1b[2J"
# Erasing in two parts, unlike erasing the whole, adds nothing to the history.
_ERASE = b"\x1b[1;2H\x1b[J\x1b[H\x1b[2K"
_FULL_RESET = b"\x1bc"


class Program(NamedTuple):
    """What to run in a pane."""

    launch_for: Callable[[Session, int], Launch]
    """Given the session, and the id that the pane will have."""
    command: Sequence[str] = ()
    """As the user gave it, for display; empty for a shell."""
    shell: str = ""
    start_path: str | None = None
    """The directory that was asked for, if that is not the launch's."""
    tmux_directory: str | None = None
    """Holds the `tmux` that is ours, for a shell to keep on its PATH."""


def reset_sequence(screen_to_history: bool) -> bytes:
    """Output that clears the screen and turns off every mode that a program left on."""
    return _TO_MAIN_SCREEN + (_ERASE_INTO_HISTORY if screen_to_history else _ERASE) + _FULL_RESET


def kept_by_respawn(screen: Screen) -> bytes:
    """Output that brings back, after `reset_sequence`, what tmux's respawn keeps: the colours and cursor shape."""
    colors = [
        b"\x1b]%d;#%b\x07" % (code, bytes(rgb).hex().encode()) for code, rgb in enumerate(screen.colors, 10) if rgb
    ]
    return b"".join(colors) + (b"\x1b[%d q" % screen.cursor.style if screen.cursor.style else b"")


def tmux_variable(keeper: KeeperLink, session: Session | None, spelling: str | None = None) -> str:
    """The value of TMUX. Outside native sessions it has that `spelling` of the socket's path."""
    path = spelling if spelling and not (session and session.native) else keeper.socket_path
    return f"{path},{keeper.pid},{session.id if session else -1}"


def pane_environment(
    env: Mapping[str, str], keeper: KeeperLink, session: Session, pane_id: int, *, for_tmux: bool
) -> dict[str, str]:
    """`env` with the variables by which `shimux`, and with `for_tmux` also `tmux`, finds this server and pane."""
    own = {**env, "SHIMUX_SOCKET": keeper.socket_path, "SHIMUX_SESSION": session.uid, "SHIMUX_PANE": f"%{pane_id}"}
    # It would win over SHIMUX_SOCKET.
    if own.get("SHIMUX_INSTANCE") != os.path.basename(keeper.socket_path):
        own.pop("SHIMUX_INSTANCE", None)
    if for_tmux:
        own.setdefault("TMUX", tmux_variable(keeper, session))
        own["TMUX_PANE"] = f"%{pane_id}"
    return own


def native_launch(session: Session, pane: Pane | None = None) -> Launch | None:
    """In a native session, the launch whose environment and settings a pane gets when a key or a tmux command starts
    it: that of `pane` if it is started again, else that of the session's oldest pane."""
    started = [one for one in (pane, *sorted(session.panes, key=lambda one: one.id)) if one and not one.empty]
    return started[0].launch if session.native and started else None


def own_tmux_directory(env: Mapping[str, str], cwd: str) -> str | None:
    """Where the first `tmux` on PATH is, if it is ours."""
    tmux = first_on_path("tmux", env, cwd)
    return os.path.dirname(tmux) if tmux and is_ours(tmux) else None


def path_with_own_tmux(search_path: str, tmux_directory: str | None) -> str:
    """The same PATH, unless `tmux` on it is another program, which could not talk to this server."""
    if tmux_directory is None:
        return search_path
    found, ours = first_on_path("tmux", {"PATH": search_path}), os.path.join(tmux_directory, "tmux")
    if found and (found == ours or os.path.realpath(found) == os.path.realpath(ours)):
        return search_path
    return tmux_directory + os.pathsep + search_path
