"""Questions about directories. Every path here is a real one, with no symlink in it."""

import os
from collections.abc import Mapping

_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm", "/var/folders")


def within(path: str, directory: str) -> bool:
    return (path + "/").startswith(directory.rstrip("/") + "/")


def home(env: Mapping[str, str]) -> str:
    return os.path.realpath(env.get("HOME") or os.path.expanduser("~"))


def is_temporary(path: str, env: Mapping[str, str]) -> bool:
    """A home that is itself in a temporary directory holds the registry too, so what is in it lasts long enough."""
    given = (*_TEMPORARY, env.get("TMPDIR", ""), env.get("XDG_RUNTIME_DIR", ""))
    roots = {os.path.realpath(root) for root in given if os.path.isabs(root)} - {"/"}
    own = home(env)
    return any(within(path, root) and not (within(path, own) and within(own, root)) for root in roots)


def main_worktree(directory: str) -> str | None:
    """If the directory is the top of a linked worktree, the repository that it belongs to.

    Listings ask this for every session, so it reads git's pointer file rather than running git.
    """
    pointer = os.path.join(directory, ".git")
    if not os.path.isfile(pointer):
        return None
    try:
        with open(pointer, "rb") as file:
            named = os.fsdecode(file.read(8192)).removeprefix("gitdir: ").rstrip("\r\n")
        worktrees = os.path.dirname(os.path.realpath(os.path.join(directory, named)))
    except (OSError, ValueError):
        return None
    return os.path.dirname(worktrees).removesuffix("/.git") if os.path.basename(worktrees) == "worktrees" else None
