"""What differs between Linux and macOS.

With SHIMUX_PORTABLE=1 Linux does without all that macOS lacks, so that the tests can run those paths. Every call
imports this module, so it imports next to nothing.
"""

import _socket
import os
import sys

_PORTABLE = os.environ.get("SHIMUX_PORTABLE") == "1"
_LINUX = sys.platform == "linux" and not _PORTABLE

HAS_PROC = _LINUX
HAS_ABSTRACT_SOCKETS = _LINUX
HAS_LOCK_LIMIT = _LINUX
"""Whether there is a limit on file locks that can be read from outside, for `process_tag`."""
HAS_TTY_READ_LOCK = _LINUX
"""Whether a process that is blocked in reading a terminal makes even an empty read of it block."""
HAS_MEMORY_FILES = _LINUX

SOCKET_PATH_BYTES = 107 if sys.platform == "linux" else 103
CANONICAL_LINE_BYTES = 4095 if sys.platform == "linux" else 1023
_MACOS_SOCKET_BYTES = 8192


def peer_uid(peer: _socket.socket) -> int:
    if sys.platform == "linux":
        credentials = peer.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
    else:
        sol_local, local_peercred, xucred_bytes = 0, 1, 76
        credentials = peer.getsockopt(sol_local, local_peercred, xucred_bytes)
    return int.from_bytes(credentials[4:8], sys.byteorder)


def peer_pid(peer: _socket.socket) -> int:
    """The process that connected; 0 if it is outside this pid namespace."""
    if sys.platform == "linux":
        return int.from_bytes(peer.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)[:4], sys.byteorder)
    else:
        sol_local, local_peerpid = 0, 2
        return peer.getsockopt(sol_local, local_peerpid)


def size_buffer(end: _socket.socket) -> None:
    """Gives a socket the small send buffer of macOS, under SHIMUX_PORTABLE."""
    if _PORTABLE:
        end.setsockopt(_socket.SOL_SOCKET, _socket.SO_SNDBUF, _MACOS_SOCKET_BYTES // 2)  # Linux doubles it.


def open_descriptors() -> list[int]:
    """The limit on them may be infinite, so they cannot be found by counting up to it."""
    return [int(name) for name in os.listdir("/dev/fd")]


def scheduling(pid: int) -> tuple[bool, float] | None:
    """Whether a process is waiting for a processor or a disk, and its CPU seconds. None if that is not known."""
    if not HAS_PROC:
        return None
    try:
        with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
            fields = file.read().rpartition(b")")[2].split()
    except OSError:
        return None
    return fields[0] in (b"R", b"D"), (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
