"""What exists only in one worktree, and would go with it. `git worktree remove` itself sees only part of this."""

import contextlib
import filecmp
import os

from shimux.projects.git import Checkout, Git
from shimux.projects.paths import within

_UNDER_WAY = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase or am",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisect",
}
_SUBMODULE = "160000"
_MADE_BY_TOOLS = ("__pycache__", "node_modules", ".DS_Store")


def uncommitted(git: Git) -> list[str]:
    """Changed and untracked files, whatever the user's configuration hides from `git status`."""
    return [entry[3:] for entry in _status(git)] + _hidden_changes(git)


def _status(git: Git, *more: str) -> list[str]:
    flags = ("--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=none")
    return git.entries("status", *flags, *more)


def _hidden_changes(git: Git) -> list[str]:
    """Changes to files that are marked assume-unchanged or skip-worktree, and files in the directory of a submodule
    that is not checked out."""
    changed = []
    for entry in git.entries("ls-files", "-z", "-v", "--stage"):
        facts, _, name = entry.partition("\t")
        tag, mode, blob, _ = facts.split()
        path = os.path.join(git.directory, name)
        if mode == _SUBMODULE and os.path.isdir(path) and ".git" not in (inside := os.listdir(path)):
            changed += [f"{name}/{one}" for one in sorted(inside)]
        marked = (tag == "S" or tag.islower()) and mode.startswith("100")
        present = marked and os.path.isfile(path)
        if present and git.run("hash-object", "--", name).strip() != blob:
            changed.append(name)
    return changed


def repositories(git: Git) -> list[str]:
    """Submodules, and repositories made in tracked directories. `git status` says nothing of their commits."""
    places: set[str] = set()
    for name in git.entries("ls-files", "-z"):
        while name and name not in places:
            places.add(name)
            name = os.path.dirname(name)
    return sorted(name for name in places if os.path.lexists(os.path.join(git.directory, name, ".git")))


def ignored(git: Git, main: str) -> list[str]:
    """Ignored files, such as .env, but for caches, links, and copies of the main worktree's."""
    names = [entry[3:] for entry in _status(git, "--ignored") if entry.startswith("!!")]
    top = git.directory
    return [name for name in names if not _replaceable(os.path.join(top, name), os.path.join(main, name), top)]


def _replaceable(path: str, original: str, top: str) -> bool:
    path = path.rstrip("/")
    if os.path.islink(path) or os.path.basename(path) in _MADE_BY_TOOLS:
        return True
    with contextlib.suppress(OSError):
        if not os.path.isdir(path):
            # An "original" that is only a link into the worktree is no second copy.
            return not within(os.path.realpath(original), top) and filecmp.cmp(path, original, shallow=False)
        names = os.listdir(path)
        return "CACHEDIR.TAG" in names or all(
            _replaceable(os.path.join(path, name), os.path.join(original, name), top) for name in names
        )
    return False


def under_way(git: Git) -> str | None:
    private = git.run("rev-parse", "--absolute-git-dir").removesuffix("\n")
    return next((what for name, what in _UNDER_WAY.items() if os.path.exists(os.path.join(private, name))), None)


def unmerged(repository: Git, checkout: Checkout) -> int:
    """How many of its commits are on no other branch, tag or remote."""
    if checkout.head is None:
        return 0
    own = [f"--exclude={checkout.branch}"] if checkout.branch else []
    elsewhere = (*own, "--branches", "--tags", "--remotes")
    return int(repository.run("rev-list", "--count", checkout.head, "--not", *elsewhere, "--"))
