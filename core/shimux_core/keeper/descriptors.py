"""The limit on file descriptors, and unlinked temporary files."""

import os
import resource
from contextlib import suppress

from shimux_core.base import platform

SPARE = 16
"""The descriptors to keep free: enough for a spawn, with some left to start another server."""

# The second is what macOS allows whatever its hard limit says.
_WANTED = (65536, 10240)
_SHARED_MEMORY = "/dev/shm"
_COPY_BYTES = 1 << 20


def raise_limit() -> tuple[int, int]:
    """Raises the soft limit on open files, and returns the earlier limits."""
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
    return _unlinked_file(os.environ.get("TMPDIR") or "/tmp")


def memory_file() -> int:
    """An unlinked file in memory, which a full disk does not affect; on disk if the system has no such files."""
    if not platform.HAS_MEMORY_FILES:
        return disk_file()
    # Pythons built for an old glibc, such as conda's, lack this on Linux too.
    if hasattr(os, "memfd_create"):
        return os.memfd_create("shimux")
    return _unlinked_file(_SHARED_MEMORY) if os.access(_SHARED_MEMORY, os.W_OK) else disk_file()


def _unlinked_file(directory: str) -> int:
    path = os.path.join(directory, f".shimux-{os.urandom(8).hex()}")
    fd = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(path)
    return fd


def copy(source: int, start: int, target: int, position: int, size: int) -> None:
    for done in range(0, size, _COPY_BYTES):
        write_all(target, os.pread(source, min(_COPY_BYTES, size - done), start + done), position + done)


def write_all(fd: int, data: bytes, position: int) -> None:
    while (count := os.pwrite(fd, data, position)) < len(data):
        data, position = data[count:], position + count
