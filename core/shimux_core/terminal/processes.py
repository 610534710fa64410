"""Facts about processes, and ending all that a terminal started.

Every listing of panes asks for the first two facts, so on Linux they come straight from /proc, without loading psutil.
"""

import asyncio
import os
import signal
import time
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from shimux_core.base import limits, platform, process_tag
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from psutil import Process

    from shimux_core.terminal import Terminal

_SHELLS = frozenset({"sh", "ash", "dash", "bash", "zsh", "ksh", "mksh", "csh", "tcsh", "fish"})
_KILL_SECONDS = 5.0


def command_line(pid: int) -> list[str]:
    """A process's argv; empty if the process is gone."""
    if platform.HAS_PROC:
        with suppress(OSError), open(f"/proc/{pid}/cmdline", "rb", buffering=0) as file:
            text = os.fsdecode(file.read()).removesuffix("\0")
            return text.split("\0") if text else []
    else:
        import psutil

        with suppress(psutil.Error):
            return psutil.Process(pid).cmdline()
    return []


def command_name(pid: int) -> str | None:
    """argv[0] without its directory or a login shell's dash."""
    words = command_line(pid)
    return (os.path.basename(words[0]).lstrip("-") or None) if words else None


def cwd(pid: int) -> str | None:
    if platform.HAS_PROC:
        with suppress(OSError):
            return os.readlink(f"/proc/{pid}/cwd")
    else:
        import psutil

        with suppress(psutil.Error):
            return psutil.Process(pid).cwd()
    return None


async def end_tree(
    *terminals: "Terminal", spare: Collection[int] = (), grace: float = limits.KILL_GRACE_SECONDS
) -> None:
    """Ends the terminals' programs and all their descendants, except the pids in `spare`, and waits for that.

    They get TERM, and KILL after `grace` seconds. Call it before `release`; meanwhile `ended` fires as usual.
    Another user's process, as under sudo, cannot be signalled and is left to the hang-up that `release` brings.
    """
    leaders = {terminal.pid for terminal in terminals if terminal.running}
    tags = {terminal.tag for terminal in terminals if terminal.tag}
    if not tags:
        return
    for terminal in terminals:
        if terminal.paused and not terminal.released:
            terminal.resume()  # A program that prints as it ends must not be held up.
    began = time.monotonic()
    pause = 0.001
    living: set[Process] = set()
    # A last look after all are gone finds what they started as they ended.
    while living or (living := _find(leaders, tags, spare, term=True)):
        waited = time.monotonic() - began
        if waited > grace + _KILL_SECONDS:
            pids = ", ".join(str(process.pid) for process in living)
            raise ShimuxError(ErrorCode.CANNOT_KILL, f"these processes did not end, even after KILL: {pids}")
        if waited > grace:
            living |= _find(leaders, tags, spare, term=False)
            _signal(living, signal.SIGKILL)
        elif all(is_interactive_shell(process.pid) for process in living):
            # Interactive shells ignore TERM. They get HUP last, as they pass it on to jobs that may be cleaning up.
            _signal(living, signal.SIGHUP)
        await asyncio.sleep(pause)  # They are not our children, so there is no portable event to wait for.
        pause = min(pause * 1.5, 0.05)
        living = {process for process in living if _is_alive(process)}


def _find(leaders: set[int], tags: set[int], spare: Collection[int], *, term: bool) -> "set[Process]":
    import psutil

    found = set()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid and (process_tag.tag_of(pid) in tags or os.getsid(pid) in leaders) and _may_signal(pid, spare):
                found.add(psutil.Process(pid))
    if not platform.HAS_LOCK_LIMIT:
        # macOS hides the environment of its own programs, and with that their tag.
        for parent in list(found):
            with suppress(psutil.Error):
                found.update(child for child in parent.children(recursive=True) if _may_signal(child.pid, spare))
    found = {process for process in found if _is_alive(process)}
    if term:
        _signal(found, signal.SIGTERM)
        _signal(found, signal.SIGCONT)
    return found


def _may_signal(pid: int, spare: Collection[int]) -> bool:
    with suppress(OSError):
        os.kill(pid, 0)
        return pid not in spare
    return False


def _signal(processes: "set[Process]", number: int) -> None:
    """Parents first: a shell that saw its command die would start the next one."""
    import psutil

    parents = {}
    for process in processes:
        with suppress(psutil.Error):
            parents[process.pid] = process.ppid()

    def depth(process: "Process") -> int:
        pid, above = process.pid, 0
        while pid in parents and above < len(parents):
            pid, above = parents[pid], above + 1
        return above

    for process in sorted(processes, key=depth):
        with suppress(psutil.Error):
            process.send_signal(number)


def _is_alive(process: "Process") -> bool:
    import psutil

    with suppress(psutil.Error):
        # The first thread of a process can be a zombie while others still hold its ports.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    return False


def is_interactive_shell(pid: int) -> bool:
    options = command_line(pid)[1:]
    return command_name(pid) in _SHELLS and (
        "-i" in options or all(option.startswith("-") and option != "-c" for option in options)
    )
