"""The record's format, and its files. A field that is added needs a default."""

from __future__ import annotations

import json
import os
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from shimux.agents.saved import SavedAgent
from shimux.restore import places
from shimux_core.base import codec

VERSION = 1
KEEP_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class SavedPane:
    id: int
    directory: str
    """A shell's or an agent's current one. For a command, where it started, as its arguments are relative to that."""
    command: list[str] = field(default_factory=list)
    """As `secrets.withhold` leaves it. Empty for a shell or an agent."""
    shell_line: bool = False
    """The command is one line for a shell, as `tmux` takes it."""
    ended: bool = False
    label: str = ""
    remain_on_exit: str = ""
    agent: SavedAgent | None = None
    """Its `args` are as `secrets.withhold` leaves them."""
    floating: list[int] = field(default_factory=list)
    """The columns, rows, x and y of a floating pane."""
    left_out: list[str] = field(default_factory=list)
    """The names of the agent's options that were not kept."""
    given: list[str] = field(default_factory=list)
    """The names of the variables that were set just for this program."""
    unset: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class SavedWindow:
    id: int
    index: int
    name: str | None
    """None if it is named after what runs in it."""
    layout: str
    cols: int
    rows: int
    panes: list[SavedPane]
    """In the order of the layout's cells, then the floating ones from the back."""
    active: int
    zoomed: bool = False


@dataclass(frozen=True)
class SavedSession:
    id: str
    name: str
    directory: str
    native: bool
    windows: list[SavedWindow]
    current: int
    group: str | None = None
    made_by_run: bool = False
    held_until: float = 0.0
    """If a program of it was cut off: the Unix time until which this state is kept. See `endings`."""

    @property
    def panes(self) -> list[SavedPane]:
        return [pane for window in self.windows for pane in window.panes]


@dataclass(frozen=True)
class _Stored:
    version: int
    sessions: list[SavedSession]


class Unreadable(Exception):
    """A record that is damaged or of a newer version. The message names the file."""


def read(path: str) -> list[SavedSession]:
    """Empty if there is no such file."""
    try:
        with open(path, "rb") as file:
            data = json.loads(file.read())
        if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > VERSION:
            raise Unreadable(f"{path} was written by a newer shimux")
        sessions = codec.from_json(_Stored, data).sessions
        if not all(one.windows and all(window.panes for window in one.windows) for one in sessions):
            raise ValueError("a session or window is empty")
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise Unreadable(f"{path} cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError, codec.Mismatch) as error:
        raise Unreadable(f"{path} is damaged: {error}") from None
    return sessions


def write(path: str, sessions: Sequence[SavedSession]) -> None:
    """Replaces the record in one step, and drops the output of panes that it no longer has."""
    if not sessions:
        remove(path)
        return
    replace_file(path, codec.dumps(_Stored(VERSION, list(sessions))).encode())
    output, kept = places.output_directory(path), {str(pane.id) for one in sessions for pane in one.panes}
    with suppress(FileNotFoundError):
        for name in set(os.listdir(output)) - kept:
            os.unlink(os.path.join(output, name))


def remove(path: str) -> None:
    remove_output(path)
    for one in (path, path + ".new"):
        with suppress(FileNotFoundError, NotADirectoryError):
            os.unlink(one)
    with suppress(OSError):
        os.rmdir(os.path.dirname(path))


def remove_output(path: str) -> None:
    shutil.rmtree(places.output_directory(path), ignore_errors=True)


def replace_file(path: str, data: bytes) -> None:
    _make_private_directory(os.path.dirname(path))
    with open(path + ".new", "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        file.flush()
        # Otherwise a power cut could leave the new name without its content.
        os.fsync(file.fileno())
    os.replace(path + ".new", path)


def _make_private_directory(path: str) -> None:
    """`os.makedirs` gives its mode only to the last directory."""
    if not os.path.lexists(path):
        _make_private_directory(os.path.dirname(path))
        with suppress(FileExistsError):
            os.mkdir(path, 0o700)


def is_expired(path: str) -> bool:
    return time.time() - os.stat(path).st_mtime > KEEP_SECONDS


def remove_expired(own: str) -> None:
    """Those of every socket, since some sockets are never used again."""
    for directory, subdirectories, names in os.walk(os.path.dirname(os.path.dirname(own))):
        subdirectories[:] = [name for name in subdirectories if not name.endswith(".output")]
        for path in (os.path.join(directory, name) for name in names if name.endswith(places.SUFFIX)):
            with suppress(OSError):
                if path != own and is_expired(path):
                    remove(path)
