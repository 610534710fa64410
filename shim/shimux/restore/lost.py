"""The sessions that can be restored: those in the records of a socket's earlier keepers."""

from __future__ import annotations

import functools
import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from shimux.restore import places, records
from shimux.restore.records import SavedSession

if TYPE_CHECKING:
    from shimux_core.terminal import KeeperLink


class LostSession(NamedTuple):
    saved: SavedSession
    record: str
    saved_at: float


@dataclass
class Lost:
    """Newest record first."""

    sessions: list[LostSession] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    """What is wrong, by the record's path."""


def find(socket_path: str, keeper: KeeperLink | None, running: Collection[str] = ()) -> Lost:
    """`running` has the ids of the sessions that exist. A session keeps its id when it is restored."""
    lost, seen = Lost(), set(running)
    for path in places.other_records(socket_path, keeper):
        with suppress(OSError):
            if records.is_expired(path):
                records.remove(path)
                continue
            status = os.stat(path)
            try:
                sessions = _read(path, status.st_ino, status.st_ctime_ns)
            except records.Unreadable as error:
                lost.unreadable[path] = str(error)
                continue
            lost.sessions += [LostSession(one, path, status.st_mtime) for one in sessions if one.id not in seen]
            seen.update(one.id for one in sessions)
    return lost


@functools.lru_cache(maxsize=64)
def _read(path: str, inode: int, changed_at: int) -> list[SavedSession]:
    return records.read(path)


def drop(keeper: KeeperLink, ids: Collection[str]) -> None:
    """Takes those sessions out of the earlier keepers' records, which keep their age."""
    for path in places.other_records(keeper.socket_path, keeper):
        with suppress(records.Unreadable, FileNotFoundError):
            sessions, status = records.read(path), os.stat(path)
            if len(left := [one for one in sessions if one.id not in ids]) < len(sessions):
                records.write(path, left)
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
