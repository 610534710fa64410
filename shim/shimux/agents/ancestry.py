"""Which processes belong to which pane."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from shimux_core.base import platform, process_tag

if TYPE_CHECKING:
    from shimux_core.model import Pane

_MAX_JOB = 32


def pane_that_started(pid: int, panes: Iterable[Pane]) -> Pane | None:
    """The pane from whose program that process descends."""
    if not pid:
        return None
    if platform.HAS_LOCK_LIMIT:
        tag = process_tag.tag_of(pid)
        return next((pane for pane in panes if tag and pane.terminal.tag == tag), None)
    import psutil

    with suppress(psutil.Error):
        ancestors = {pid, *(parent.pid for parent in psutil.Process(pid).parents())}
        return next((pane for pane in panes if pane.terminal.running and pane.terminal.pid in ancestors), None)
    return None


def job_of(leader: int) -> list[int]:
    """The leader of a process group, then its nearest descendants in that group."""
    job = [leader]
    for pid in job:
        for child in _children(pid):
            with suppress(OSError):
                if len(job) < _MAX_JOB and os.getpgid(child) == leader:
                    job.append(child)
    return job


def _children(pid: int) -> list[int]:
    found: list[int] = []
    if platform.HAS_PROC:
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{pid}/task"):
                with open(f"/proc/{pid}/task/{thread}/children", "rb") as file:
                    found += map(int, file.read().split())
    else:
        import psutil

        with suppress(psutil.Error):
            found = [child.pid for child in psutil.Process(pid).children()]
    return found
