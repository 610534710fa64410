"""Finding programs on PATH. The client imports this, so it needs nothing but `os`."""

import os
from collections.abc import Iterator, Mapping


def files_on_path(name: str, env: Mapping[str, str], cwd: str = "") -> Iterator[str]:
    """The files that a process with this environment and directory would try for the name, executable or not."""
    for directory in [""] if "/" in name else env.get("PATH", os.defpath).split(os.pathsep):
        path = os.path.join(os.path.join(cwd, directory) or ".", name)
        if os.path.isfile(path):
            yield path


def all_on_path(name: str, env: Mapping[str, str], cwd: str = "") -> list[str]:
    return [path for path in files_on_path(name, env, cwd) if os.access(path, os.X_OK)]


def first_on_path(name: str, env: Mapping[str, str], cwd: str = "") -> str | None:
    return next((path for path in files_on_path(name, env, cwd) if os.access(path, os.X_OK)), None)


def is_ours(path: str) -> bool:
    """Whether the path leads to the executable of some installation of shimux, even of one since removed."""
    return os.path.basename(os.path.realpath(path)) == "shimux"
