"""What the processes that have a terminal are blocked on. Linux tells; elsewhere only whether they work."""

from __future__ import annotations

import math
import os
import re
import termios
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from shimux_core.base import platform
from shimux_core.base.records import NamedTuple

if TYPE_CHECKING:
    from shimux_core.terminal import Terminal

_Doing = Literal["working", "polling", "following", "other", "unknown"]
"""A thread that is `following` waits for a child or on a pipe, so it goes on only when another process does."""

_MAX_THREADS = _MAX_FILES = 512
_LISTENING = "0A"
_KERNEL_FUNCTIONS: tuple[tuple[str, _Doing], ...] = (
    ("nanosleep", "working"),
    ("select|poll", "polling"),
    ("do_wait$|sigsuspend|pipe_(?:read|write|wait)", "following"),
)
_NAMELESS_SECONDS = 2.0
_names_expected_until: float | None = None


class Blocking(NamedTuple):
    """The state of a terminal's foreground job."""

    reads: bool = False
    """A thread sleeps in a read of the terminal."""
    may_read: bool = True
    """It does, or one sleeps in a poll that may include the terminal, or that is not known."""
    stuck: bool = False
    """It reads, and no other thread can go on by itself."""
    works: bool = False
    """A thread computes, waits for a disk or sleeps for a set time."""
    programs: tuple[str, ...] = ()
    """The names of the executables."""
    pids: tuple[int, ...] = ()


def blocking_of(terminal: Terminal) -> Blocking:
    reads = terminal.is_being_read()
    if not platform.HAS_PROC:
        return _without_proc(terminal)
    job = list(_job(terminal))
    threads = [(pid, thread) for pid in job for thread in _entries(f"/proc/{pid}/task")]
    if not 0 < len(threads) <= _MAX_THREADS:
        return Blocking(reads=bool(reads))
    doings = [_doing(pid, thread, terminal.tty) for pid, thread in threads]
    return Blocking(
        reads=bool(reads),
        may_read=bool(reads) or "polling" in doings or "unknown" in doings,
        stuck=bool(reads) and len(doings) - doings.count("following") == 1,
        works="working" in doings,
        programs=tuple(os.path.basename(_link(f"/proc/{pid}/exe")) for pid in job),
        pids=tuple(job),
    )


def leader_awaits_keys(terminal: Terminal) -> bool:
    """Whether the job's first process may be asleep for want of input, and not for a child or another thread."""
    pid = terminal.foreground_pid()
    if not (platform.HAS_PROC and pid):
        return True
    doing = _doing(pid, str(pid), terminal.tty)
    return doing in ("polling", "unknown") or (doing == "other" and terminal.is_being_read() is not False)


def serves(blocking: Blocking) -> bool:
    """Whether the job listens on a TCP port."""
    files = {_link(f"/proc/{pid}/fd/{fd}") for pid in blocking.pids for fd in _entries(f"/proc/{pid}/fd")[:_MAX_FILES]}
    if not any(file.startswith("socket:") for file in files):
        return False
    rows = [row.split() for table in ("tcp", "tcp6") for row in _text(f"/proc/net/{table}").splitlines()]
    return any(row[3] == _LISTENING and f"socket:[{row[9]}]" in files for row in rows)


def passes_bytes_on(terminal: Terminal) -> bool:
    """Whether the terminal is wholly raw, as ssh, `docker exec` and `script` make it whatever the far side does.

    Line editors leave signals or the translation of newlines on.
    """
    with suppress(OSError, termios.error):
        fd = os.open(terminal.tty, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            _, output, _, local, *_ = termios.tcgetattr(fd)
        finally:
            os.close(fd)
        return not (output & termios.OPOST or local & (termios.ISIG | termios.ICANON))
    return False


def _without_proc(terminal: Terminal) -> Blocking:
    import psutil

    group, names, works = terminal.foreground_pid(), [], False
    with suppress(psutil.Error):
        leader = psutil.Process(terminal.pid)
        for process in (leader, *leader.children(recursive=True)):
            with suppress(OSError, psutil.Error):
                if os.getpgid(process.pid) == group:
                    names.append(process.name())
                    works |= process.status() == psutil.STATUS_RUNNING or names[-1] == "sleep"
    return Blocking(works=works, programs=tuple(names))


def _job(terminal: Terminal) -> Iterator[int]:
    """The foreground process group and its descendants, but not the background jobs of a shell that leads it."""
    group, pending = terminal.foreground_pid(), [(terminal.pid, False)]
    for pid, inherited in pending:
        with suppress(OSError):
            member = inherited or os.getpgid(pid) == group
            if member:
                yield pid
            for thread in _entries(f"/proc/{pid}/task")[:_MAX_THREADS]:
                children = _text(f"/proc/{pid}/task/{thread}/children").split()
                pending += [(int(child), member and pid != terminal.pid) for child in children]
        if len(pending) > _MAX_THREADS:
            pending.clear()


def _doing(pid: int, thread: str, tty: str) -> _Doing:
    directory = f"/proc/{pid}/task/{thread}"
    state = _text(f"{directory}/stat").rpartition(") ")[2][:1]
    if state != "S":
        return "working" if state in ("R", "D", "") else "following"
    function = _text(f"{directory}/wchan")
    if not _names_functions(function):
        return "unknown"
    if function in ("", "0"):
        # No function is named for a thread that is on its way into or out of sleep, nor for one that we may not trace.
        return "working" if _link(f"{directory}/exe") else "unknown"
    if re.search("epoll|ep_poll", function):
        return "polling" if _epoll_watches(pid, tty) else "other"
    return next((doing for pattern, doing in _KERNEL_FUNCTIONS if re.search(pattern, function)), "other")


def _names_functions(function: str) -> bool:
    """Whether this kernel tells where threads sleep, given its latest answer. Some never do, which only time shows."""
    global _names_expected_until
    if function not in ("", "0"):
        _names_expected_until = math.inf
    elif _names_expected_until is None:
        _names_expected_until = time.monotonic() + _NAMELESS_SECONDS
    return time.monotonic() < _names_expected_until


def _epoll_watches(pid: int, tty: str) -> bool:
    links = {fd: _link(f"/proc/{pid}/fd/{fd}") for fd in _entries(f"/proc/{pid}/fd")[:_MAX_FILES]}
    return any(
        links.get(watched) in (tty, "/dev/tty")
        for fd, link in links.items()
        if link == "anon_inode:[eventpoll]"
        for watched in re.findall(r"(?m)^tfd:\s+(\d+)", _text(f"/proc/{pid}/fdinfo/{fd}"))
    )


def _entries(path: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(path)
    return []


def _text(path: str) -> str:
    with suppress(OSError), open(path, errors="replace") as file:
        return file.read()
    return ""


def _link(path: str) -> str:
    with suppress(OSError):
        return os.readlink(path)
    return ""
