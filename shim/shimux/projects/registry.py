"""The registry of projects: one JSON file for each user, shared by all servers.

A writer holds a lock and replaces the file in one step, so a reader needs no lock. A file that cannot be understood
in full is never written.
"""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from shimux.projects import paths
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

VERSION = 1
READ_ERRORS = (ErrorCode.DAMAGED_REGISTRY, ErrorCode.NEWER_REGISTRY, ErrorCode.IO)
_LOCK_SECONDS = 30


@dataclass
class Project:
    """A registered directory and its name."""

    name: str
    path: str


@dataclass
class _Stored:
    version: int
    projects: list[Project]


def location(env: Mapping[str, str]) -> str:
    data = env.get("XDG_DATA_HOME", "")
    if not os.path.isabs(data):
        data = os.path.join(paths.home(env), ".local/share")
    return os.path.join(data, "shimux/projects.json")


def load(env: Mapping[str, str]) -> list[Project]:
    path = location(env)
    try:
        with open(path, "rb") as file:
            data = json.loads(file.read())
        version = data.get("version") if isinstance(data, dict) else None
        if isinstance(version, int) and version > VERSION:
            advice = "upgrade shimux; the file was left as it is"
            raise ShimuxError(
                ErrorCode.NEWER_REGISTRY, f"{path} has version {version}, and this shimux reads {VERSION}: {advice}"
            )
        return _checked(codec.from_json(_Stored, data, strict=True))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise ShimuxError(ErrorCode.IO, f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError, codec.Mismatch) as error:
        advice = "it was left as it is: mend it, or move it away to start afresh"
        raise ShimuxError(ErrorCode.DAMAGED_REGISTRY, f"{path} is damaged ({error}); {advice}") from None


def _checked(stored: _Stored) -> list[Project]:
    if stored.version != VERSION:
        raise ValueError(f"there is no version {stored.version}")
    names = set()
    for project in stored.projects:
        if not os.path.isabs(project.path) or "\0" in project.path:
            raise ValueError(f"{project.path!r} is not an absolute path")
        if project.name in names:
            raise ValueError(f"two projects are named {project.name!r}")
        names.add(project.name)
    return stored.projects


@contextlib.contextmanager
def editing(env: Mapping[str, str]) -> Iterator[list[Project]]:
    """The projects, under the lock. Changes to the list are on disk when the block ends."""
    from filelock import FileLock, Timeout

    path = location(env)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with FileLock(path + ".lock", timeout=_LOCK_SECONDS):
            projects = load(env)
            before = _encoded(projects)
            yield projects
            if (after := _encoded(projects)) != before:
                # A file that is a link into someone's dotfiles stays a link.
                _replace(os.path.realpath(path), after)
    except Timeout:
        raise ShimuxError(ErrorCode.IO, f"another process has held {path}.lock for {_LOCK_SECONDS} s") from None
    except OSError as error:
        raise ShimuxError(ErrorCode.IO, f"cannot write {path}: {error.strerror}") from None


def _encoded(projects: list[Project]) -> bytes:
    text = json.dumps(codec.to_json(_Stored(VERSION, projects)), indent=2, ensure_ascii=False)
    # The surrogates that stand for a path's undecodable bytes become JSON's own escapes.
    return f"{text}\n".encode(errors="backslashreplace")


def _replace(path: str, data: bytes) -> None:
    draft = path + ".new"
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)
    directory = os.open(os.path.dirname(path), os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)


def find(projects: Sequence[Project], word: str, path: str) -> Project:
    """The project whose name is `word`, or else whose directory is `path`."""
    matches = [project for project in projects if project.name == word]
    matches += [project for project in projects if os.path.realpath(project.path) == os.path.realpath(path)]
    if not word or not matches:
        raise ShimuxError(ErrorCode.NOT_FOUND, f"no project {word!r}; `shimux repo ls` lists them")
    return matches[0]


class Owners:
    """Which project a directory belongs to: the nearest one above it. A worktree counts as its repository."""

    def __init__(self, projects: Sequence[Project]) -> None:
        self._names = {os.path.realpath(project.path): project.name for project in projects}

    def of(self, directory: str) -> str | None:
        while directory not in self._names:
            if (name := self._names.get(paths.main_worktree(directory) or "")) is not None:
                return name
            if directory == (directory := os.path.dirname(directory)):
                return None
        return self._names[directory]
