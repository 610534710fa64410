"""The keeper's entry. `launch` has put its descriptors in place and started the first server."""

import array  # noqa: F401 (newer Pythons import it only when a descriptor is first sent)
import gc
import os
import signal
import socket
import stat
from contextlib import suppress

from shimux_core.base.process_title import KEEPER_TITLE, take_title
from shimux_core.keeper import launch
from shimux_core.keeper.keeper import Keeper
from shimux_core.keeper.start import lock_path


def main(arguments: list[str]) -> None:
    socket_path, server_pid, *command = arguments
    for fd in range(launch.LINK_FD, launch.LOG_WRITER_FD + 1):
        os.set_inheritable(fd, False)
    starter = socket.socket(fileno=launch.STARTER_FD)
    recovery = socket.socket(fileno=launch.RECOVERY_FD) if stat.S_ISSOCK(os.fstat(launch.RECOVERY_FD).st_mode) else None
    take_title(KEEPER_TITLE)
    keeper = None
    try:
        if starter.recv(1):
            keeper = Keeper(socket_path, int(server_pid), [os.fsencode(word) for word in command], starter, recovery)
    except Exception as error:
        cause = getattr(error, "strerror", None)
        with suppress(OSError):
            os.unlink(lock_path(socket_path))
        with suppress(OSError):
            starter.sendall(b"-" + os.fsencode(f"{socket_path}: {cause}" if cause else str(error)))
    if keeper:
        gc.freeze()
        keeper.run()
    elif int(server_pid):
        os.kill(int(server_pid), signal.SIGKILL)
        os.waitpid(int(server_pid), 0)
    os._exit(0)
