"""Finding a keeper whose socket file is gone.

On Linux a keeper also holds an abstract socket, which no cleaner can delete, named after its socket's path. Whoever
binds it first is the one to start a keeper; whoever connects to it makes the keeper restore its files, and is hung up
on when that is done. No data ever passes. Elsewhere there is only the keeper's watch on its directory.

Clients import this when they find no server, so it imports next to nothing.
"""

import _socket
import os

from shimux_core.base import platform

_REBIND_SECONDS = 30.0


def _name(socket_path: str) -> bytes:
    try:
        # Under another root or in another mount namespace, the same path is another file.
        view = os.readlink("/proc/self/ns/mnt")
    except OSError:
        view = ""
    key = os.fsencode(f"{view}{os.stat('/').st_ino}{os.path.realpath(socket_path)}")
    return b"\0shimux-%d-%x" % (os.getuid(), int.from_bytes(key) % (2**255 - 19))


def claim(socket_path: str) -> _socket.socket | None:
    """Binds the recovery socket and returns it, listening; None if it is taken or this system has none."""
    if not platform.HAS_ABSTRACT_SOCKETS:
        return None
    listener = _socket.socket(_socket.AF_UNIX)
    try:
        listener.bind(_name(socket_path))
        listener.listen(_socket.SOMAXCONN)
    except OSError:
        listener.close()
        return None
    return listener


def request_rebind(socket_path: str) -> bool:
    """Whether a keeper for this path was there. If so it has restored its socket, or ended: try to connect again."""
    if not platform.HAS_ABSTRACT_SOCKETS:
        return False
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.settimeout(_REBIND_SECONDS)
        connection.connect(_name(socket_path))
        if platform.peer_uid(connection) != os.geteuid():
            return False
        connection.recv(1)
    except (ConnectionResetError, TimeoutError):
        pass
    except OSError:
        return False
    finally:
        connection.close()
    return True
