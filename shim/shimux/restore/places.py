"""Where records are. `ls` imports this, so it imports next to nothing."""

from __future__ import annotations

import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from shimux_core.base.sockets import holds_labels

if TYPE_CHECKING:
    from shimux_core.terminal import KeeperLink

SUFFIX = ".json"


def directory_for(socket_path: str, env: Mapping[str, str] = os.environ) -> str | None:
    """The directory of a socket's records; None for a socket that keeps none."""
    if not holds_labels(os.path.dirname(socket_path)):
        return None
    state = env.get("XDG_STATE_HOME", "")
    if not os.path.isabs(state):
        state = os.path.join(env.get("HOME") or os.path.expanduser("~"), ".local/state")
    # Machines that share a home directory must not take each other's running sessions for lost ones.
    machine = b""
    with suppress(OSError), open("/etc/machine-id", "rb") as file:
        machine = file.read()
    digest = zlib.crc32(machine + os.fsencode(socket_path))
    return os.path.join(state, "shimux/restore", f"{os.path.basename(socket_path)}-{digest:08x}")


def own_record(keeper: KeeperLink) -> str | None:
    directory = directory_for(keeper.socket_path)
    return directory and os.path.join(directory, f"{keeper.started_at * 1000:.0f}-{keeper.pid}{SUFFIX}")


def other_records(socket_path: str, keeper: KeeperLink | None) -> list[str]:
    """The socket's records but for that of its running keeper, newest first."""
    directory = directory_for(socket_path)
    try:
        names = os.listdir(directory) if directory else []
    except OSError:
        return []
    paths = {f"{directory}/{name}" for name in names if name.endswith(SUFFIX)}
    return sorted(paths - {keeper and own_record(keeper)}, reverse=True)


def output_directory(record: str) -> str:
    """Holds a file for each pane, named by its id."""
    return record.removesuffix(SUFFIX) + ".output"
