"""A tag that all descendants of a terminal's program inherit, whatever sessions they make and whoever adopts them.

On Linux it is the soft limit on file locks, which the kernel stores and has not enforced since 2.4: unlike the
environment it survives `env -i` and daemons that overwrite theirs with a process title. Elsewhere it is a variable.

A client imports this before it can start a server, so it does without contextlib.
"""

import os
import resource

from shimux_core.base import platform

_RLIMIT_LOCKS = 10
_VARIABLE = "SHIMUX_LINEAGE"


def new_tag() -> int:
    return 1 << 61 | int.from_bytes(os.urandom(7))


def take_tag(tag: int, env: dict[bytes, bytes]) -> None:
    """Tags this process, which is about to run a program with `env`."""
    if platform.HAS_LOCK_LIMIT:
        try:
            resource.setrlimit(_RLIMIT_LOCKS, (tag, resource.getrlimit(_RLIMIT_LOCKS)[1]))
        except (ValueError, OSError):
            return
    else:
        env[_VARIABLE.encode()] = b"%d" % tag


def drop_tag() -> None:
    """For a process that must outlive the terminal it was started from."""
    if platform.HAS_LOCK_LIMIT:
        hard = resource.getrlimit(_RLIMIT_LOCKS)[1]
        resource.setrlimit(_RLIMIT_LOCKS, (hard, hard))
    else:
        os.environ.pop(_VARIABLE, None)


def tag_of(pid: int) -> int | None:
    if platform.HAS_LOCK_LIMIT:
        try:
            return resource.prlimit(pid, _RLIMIT_LOCKS)[0]
        except OSError:
            return None
    import psutil

    try:
        return int(psutil.Process(pid).environ()[_VARIABLE])
    except (psutil.Error, KeyError, ValueError):
        return None
