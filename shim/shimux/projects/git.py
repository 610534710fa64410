"""Running git, and its list of worktrees."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

ERRORS = (ErrorCode.NO_SUCH_PROGRAM, ErrorCode.NOT_A_REPOSITORY, ErrorCode.GIT)
# A git hook has these set, and they would aim every command at the hook's own worktree.
_AIMING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
# The -z form of the list needs git 2.36. In this one a path may hold newlines, and nothing after it can.
_RECORD = re.compile(r"worktree (.*?)\n((?:HEAD [0-9a-f]{40,}|bare)\n(?:[^\n]+\n)*)\n", re.DOTALL)


@dataclass(kw_only=True)
class Checkout:
    """One entry of `git worktree list`."""

    path: str
    branch: str | None
    head: str | None
    locked: bool


@dataclass
class Git:
    """Runs git in one directory."""

    directory: str
    env: Mapping[str, str]

    def at(self, directory: str) -> "Git":
        return Git(directory, self.env)

    def run(self, *words: str) -> str:
        status, out, err = self._attempt(words)
        if status:
            code = ErrorCode.NOT_A_REPOSITORY if "not a git repository" in err else ErrorCode.GIT
            said = re.sub(r"(?m)^(fatal|error): ", "", err).strip()
            problem = (
                f"{self.directory} is not in a git repository" if code != ErrorCode.GIT else f"git {words[0]}: {said}"
            )
            raise ShimuxError(code, problem)
        return out

    def succeeds(self, *words: str) -> bool:
        return self._attempt(words)[0] == 0

    def entries(self, *words: str) -> list[str]:
        """The output of a command that was given -z."""
        return self.run(*words).split("\0")[:-1]

    def checkouts(self) -> list[Checkout]:
        """The main worktree comes first."""
        found = []
        for path, lines in _RECORD.findall(self.run("worktree", "list", "--porcelain")):
            facts = dict(line.partition(" ")[::2] for line in lines.split("\n"))
            head = facts.get("HEAD", "")
            found.append(
                Checkout(
                    path=os.path.realpath(path),
                    branch=facts.get("branch", "").removeprefix("refs/heads/") or None,
                    head=head if head.strip("0") else None,
                    locked="locked" in facts,
                )
            )
        if found and not os.path.exists(os.path.join(found[0].path, ".git")):
            found[0].path = self._main_directory(found[0].path)
        return found

    def _main_directory(self, listed: str) -> str:
        """For a submodule, and with --separate-git-dir, git lists the place of its own files."""
        for git in (self.at(listed), self):
            status, out, _ = git._attempt(("rev-parse", "--show-toplevel"))
            if not status and os.path.realpath(git.run("rev-parse", "--absolute-git-dir").removesuffix("\n")) == listed:
                return os.path.realpath(out.removesuffix("\n"))
        return listed

    def _attempt(self, words: tuple[str, ...]) -> tuple[int, str, str]:
        import subprocess

        env = {name: value for name, value in self.env.items() if name not in _AIMING}
        # Take no optional locks, which could fail the user's own git, and keep messages in English.
        env |= {"GIT_OPTIONAL_LOCKS": "0", "LANGUAGE": "en"}
        argv = ["git", "-C", self.directory, *words]
        try:
            done = subprocess.run(argv, env=env, stdin=subprocess.DEVNULL, capture_output=True)
        except OSError as error:
            raise ShimuxError(ErrorCode.NO_SUCH_PROGRAM, f"cannot run git: {error.strerror}") from None
        except ValueError:
            raise ShimuxError(ErrorCode.USAGE, "a name cannot contain a NUL byte") from None
        return done.returncode, os.fsdecode(done.stdout), os.fsdecode(done.stderr)
