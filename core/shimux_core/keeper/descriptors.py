"""Having enough file descriptors, and files that have no name."""

import os
import resource
import sys
from contextlib import suppress

SPARE = 16
"""Enough for a spawn, with some left to start another server."""

# The second is what macOS allows whatever its hard limit says.
_WANTED = (65536, 10240)


def raise_limit() -> tuple[int, int]:
    """Returns the limits as they were."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _WANTED:
        with suppress(ValueError, OSError):
            if 0 <= soft < wanted:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
            break
    return soft, hard


def next_free(count: int) -> list[int]:
    """The numbers that the next descriptors will get. Raises OSError if there are not so many."""
    fds: list[int] = []
    try:
        while len(fds) < count:
            fds.append(os.dup(0))
        return fds
    finally:
        for fd in fds:
            os.close(fd)


def disk_file() -> int:
    path = os.path.join(os.environ.get("TMPDIR") or "/tmp", f".shimux-{os.urandom(8).hex()}")
    fd = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(path)
    return fd


def memory_file() -> int:
    """One that a full disk cannot hurt, where the system has such a thing."""
    if sys.platform == "linux":
        return os.memfd_create("shimux")
    return disk_file()


def write_all(fd: int, data: bytes, position: int) -> None:
    while (count := os.pwrite(fd, data, position)) < len(data):
        data, position = data[count:], position + count
