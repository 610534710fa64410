"""Reaching the keeper from a client when no server answers. It is done by signals, which every keeper takes."""

import os
import signal
import time
from contextlib import closing, suppress

import psutil

from shimux_core.base import sockets
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper.start import requested_log_path, trouble_path

_NAMES = ("shimux", "tmux", "python", "Python")
"""With a title or without one."""
_LOG_SECONDS = 3.0
_END_SECONDS = 10.0


def kill_server(socket_path: str) -> None:
    """The keeper then starts another."""
    with suppress(psutil.Error, sockets.NoServer):
        keeper = _find_keeper(socket_path)
        # Every program has a session of its own, so only the server shares the keeper's.
        for child in keeper.children():
            with suppress(psutil.Error, OSError):
                if os.getsid(child.pid) == os.getsid(keeper.pid):
                    child.kill()


def end_keeper(socket_path: str) -> bool:
    """Hangs up on every program. Returns whether there was a keeper."""
    try:
        _find_keeper(socket_path).terminate()
    except (psutil.NoSuchProcess, sockets.NoServer):
        return False
    deadline = time.monotonic() + _END_SECONDS
    with suppress(sockets.NoServer):
        while time.monotonic() < deadline:
            sockets.connect(socket_path).close()
            time.sleep(0.02)
    return True


def read_log(socket_path: str) -> bytes:
    path = requested_log_path(socket_path)
    with suppress(FileNotFoundError):
        os.unlink(path)
    _find_keeper(socket_path).send_signal(signal.SIGUSR2)
    deadline = time.monotonic() + _LOG_SECONDS
    while time.monotonic() < deadline:
        with suppress(FileNotFoundError), open(path, "rb") as file:
            os.unlink(path)
            return file.read()
        time.sleep(0.01)
    with suppress(FileNotFoundError), open(trouble_path(socket_path), "rb") as file:
        return file.read()
    raise ShimuxError(
        "old_keeper",
        "the server does not answer, and a keeper of version 0.1 gives its log only to a server; "
        "run `shimux server restart` first",
    )


def _find_keeper(socket_path: str) -> psutil.Process:
    """The eldest of the processes that hold the listening socket, which was bound under a name of its own."""
    with closing(sockets.connect(socket_path)) as peer:
        name = os.path.basename(peer.getpeername())
    holders = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            candidate = process.uids().effective == os.geteuid() and process.name().startswith(_NAMES)
            if candidate and any(str(one.laddr).endswith(name) for one in process.net_connections("unix")):
                holders[process.pid] = (process, process.ppid())
    for process, parent in holders.values():
        if parent not in holders:
            return process
    raise ShimuxError("not_found", f"the server does not answer, and the keeper of {socket_path} is not visible here")
