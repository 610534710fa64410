"""The keeper's entry. `launch` has put its descriptors in place and started the first server."""

import array  # noqa: F401 (newer Pythons import it only when a descriptor is first sent)
import gc
import os
import signal
import socket
from contextlib import suppress

from shimux_core.base.process_title import KEEPER_TITLE, take_title
from shimux_core.keeper import launch
from shimux_core.keeper.keeper import Keeper
from shimux_core.keeper.start import lock_path


def main(arguments: list[str]) -> None:
    socket_path, *command, server_pid = arguments
    for fd in range(launch.LINK_FD, launch.LOG_WRITER_FD + 1):
        os.set_inheritable(fd, False)
    starter = socket.socket(fileno=launch.STARTER_FD)
    take_title(KEEPER_TITLE)
    keeper = None
    try:
        go_ahead, fds, _, _ = socket.recv_fds(starter, 1, 1)
        recovery = socket.socket(fileno=fds[0]) if fds else None
        if recovery:
            recovery.set_inheritable(False)
        if go_ahead:
            keeper = Keeper(socket_path, int(server_pid), [os.fsencode(word) for word in command], starter, recovery)
    except Exception as error:
        cause = getattr(error, "strerror", None)
        with suppress(OSError):
            os.unlink(lock_path(socket_path))
        with suppress(OSError):
            starter.sendall(b"-" + os.fsencode(f"{socket_path}: {cause}" if cause else str(error)))
    if keeper:
        gc.freeze()
        os._exit(keeper.run())
    if int(server_pid):
        os.kill(int(server_pid), signal.SIGKILL)
        os.waitpid(int(server_pid), 0)
    os._exit(0 if signal.sigpending() else 1)
