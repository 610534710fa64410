"""git worktrees. git runs in the caller's process, with the caller's configuration and hooks."""

from __future__ import annotations

import contextlib
import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from shimux.operations.context import LocalContext
from shimux.operations.declare import (
    CliOutput,
    Effect,
    Group,
    argument,
    documented_field,
    local_operation,
    option,
    switch,
)
from shimux.operations.sessions import launch, manage, start
from shimux.operations.summaries import PaneInfo, table
from shimux.projects import paths, registry, unsaved_work
from shimux.projects.git import ERRORS, Checkout, Git
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.text import escape_controls

_ERRORS = (ErrorCode.NOT_FOUND, *ERRORS, *registry.READ_ERRORS)
_MAX_NAMED = 5


@dataclass(kw_only=True)
class RepositoryRequest:
    repo: str | None = option(
        "a directory in the repository, or a project's name; by default, here", "-C", complete="directory"
    )


def _repository(context: LocalContext, given: str | None) -> Git:
    path = context.path(given or "")
    if given and not os.path.isdir(path):
        path = registry.find(registry.load(context.env), given, path).path
    return Git(path, context.env)


@dataclass(kw_only=True)
class Worktree:
    """One row of `repo worktree-list`."""

    path: str
    branch: str | None = documented_field("null if HEAD is detached")
    head: str | None = documented_field("the commit; null if there is none")
    locked: bool
    main: bool = documented_field("whether it is the repository's own directory")
    missing: bool = documented_field("whether its directory is gone")
    dirty: bool = documented_field("whether it has changed or untracked files")
    unmerged: int = documented_field(
        "how many of its commits are on no other branch, tag or remote; 0 for the main one"
    )
    sessions: list[str] = documented_field("the sessions that are running in it")


def _show_list(request: RepositoryRequest, worktrees: list[Worktree]) -> CliOutput:
    rows = []
    for one in worktrees:
        states = [state for state in ("missing", "locked", "dirty") if getattr(one, state)]
        states += [f"{one.unmerged} unmerged"] * bool(one.unmerged)
        branch = one.branch or (f"(detached at {one.head[:8]})" if one.head else "(bare)")
        rows.append((branch, ", ".join(states) or "clean", one.path, " ".join(one.sessions)))
    return CliOutput(table([("BRANCH", "STATE", "DIRECTORY", "SESSIONS"), *rows]))


@local_operation("repo.worktree-list", Group.FILES, Effect.READ, errors=_ERRORS, show=_show_list)
def worktree_list(context: LocalContext, request: RepositoryRequest) -> list[Worktree]:
    """List a repository's git worktrees, with their state and their sessions."""
    git = _repository(context, request.repo)
    checkouts = git.checkouts()
    names: dict[str, list[str]] = {checkout.path: [] for checkout in checkouts}
    for session, pane in _live_panes(context):
        if holder := max((path for path in names if paths.within(pane.cwd, path)), key=len, default=None):
            names[holder] += [session.name] * (session.name not in names[holder])
    return [
        Worktree(
            **vars(checkout),
            main=checkout is checkouts[0],
            missing=not os.path.isdir(checkout.path),
            dirty=_has_files(checkout) and bool(unsaved_work.uncommitted(git.at(checkout.path))),
            unmerged=0 if checkout is checkouts[0] else unsaved_work.unmerged(git, checkout),
            sessions=names[checkout.path],
        )
        for checkout in checkouts
    ]


def _has_files(checkout: Checkout) -> bool:
    return os.path.exists(os.path.join(checkout.path, ".git"))


def _live_panes(context: LocalContext) -> Iterator[tuple[manage.SessionTree, PaneInfo]]:
    for session in context.call(manage.tree, manage.TreeRequest()):
        yield from ((session, pane) for window in session.windows for pane in window.panes if pane.state != "exited")


@dataclass(kw_only=True)
class CreateRequest(RepositoryRequest):
    branch: str = argument("the branch to check out; it is made if neither you nor a remote has it")
    path: str | None = argument(
        "where; by default REPOSITORY-BRANCH, beside the repository", default=None, metavar="DIR", complete="directory"
    )
    base: str | None = option("the commit that a new branch starts from; by default HEAD", "--from", metavar="REF")
    spawn_session: bool = switch("start a shell there, in a new session")
    name: str | None = option("that session's name; by default the directory's", "-n")


@dataclass(kw_only=True)
class Created:
    """The result of `repo worktree-create`."""

    path: str
    branch: str
    new_branch: bool = documented_field("false if the branch was there already")
    session: str | None = documented_field("the name of the session that was started")


def _show_created(request: CreateRequest, created: Created) -> CliOutput:
    name = shlex.quote(created.session or "")
    advice = f"started a shell in session {name}; `shimux attach {name}` goes there\n" if created.session else ""
    return CliOutput(created.path + "\n", advice)


@local_operation(
    "repo.worktree-create",
    Group.FILES,
    Effect.WRITE,
    errors=(*_ERRORS, *start.START_ERRORS, ErrorCode.EXISTS, ErrorCode.DUPLICATE),
    show=_show_created,
)
def worktree_create(context: LocalContext, request: CreateRequest) -> Created:
    """Check a branch out in a new git worktree, and print its directory."""
    git, branch = _repository(context, request.repo), request.branch
    checkouts = git.checkouts()
    if (
        branch.startswith("-")
        or branch in ("@", "HEAD")
        or not git.succeeds("check-ref-format", f"refs/heads/{branch}")
    ):
        raise ShimuxError(ErrorCode.USAGE, f"git does not allow {branch!r} as the name of a branch")
    if holder := next((checkout for checkout in checkouts if checkout.branch == branch), None):
        gone = f", which is gone; if it was deleted, `shimux repo worktree-remove --missing {shlex.quote(branch)}`"
        raise ShimuxError(
            ErrorCode.EXISTS, f"{branch} is checked out at {holder.path}{gone * (not _has_files(holder))}"
        )
    path = os.path.realpath(context.path(request.path) if request.path else _beside(git.at(checkouts[0].path), branch))
    # git would find this out only after making the branch.
    if os.path.exists(path) and not (os.path.isdir(path) and not os.listdir(path)):
        raise ShimuxError(ErrorCode.EXISTS, f"{path} exists already; give another DIR after BRANCH")
    if request.name is not None:
        _check_session_name(context, request.name, request.spawn_session)
    is_new = not git.succeeds("show-ref", "--verify", f"refs/heads/{branch}")
    if not is_new and request.base is not None:
        raise ShimuxError(
            ErrorCode.EXISTS, f"the branch {branch} exists already; leave out --from, or choose another name"
        )
    if is_new and (request.base is not None or not git.run("for-each-ref", f"refs/remotes/*/{branch}")):
        git.run("worktree", "add", "--quiet", "--no-track", "-b", branch, "--", path, _commit(git, request.base))
    else:
        git.run("worktree", "add", "--quiet", "--", path, branch)
    session = None
    if request.spawn_session:
        try:
            shell = start.NewRequest(name=request.name, cwd=path, env={manage.WORKTREE_VARIABLE: path})
            session = context.call(start.new, shell).name
        except ShimuxError as error:
            raise ShimuxError.relayed(error.code, f"made {path}, but no session: {error.message}") from None
    return Created(path=path, branch=branch, new_branch=is_new, session=session)


def _beside(main: Git, branch: str) -> str:
    """A bare repository is named NAME.git, or is hidden in the directory that holds its worktrees. A submodule's
    worktree goes beside the outermost repository, in which it would be a stray directory."""
    while outer := main.run("rev-parse", "--show-superproject-working-tree").removesuffix("\n"):
        main, branch = main.at(outer), f"{os.path.basename(main.directory)}-{branch}"
    parent, name = os.path.split(main.directory)
    if ".git" in parent.split("/"):
        raise ShimuxError(ErrorCode.USAGE, f"the repository is inside git's own files, at {parent}; give a DIR")
    prefix = "" if name in (".git", ".bare") else name.removesuffix(".git") + "-"
    return os.path.join(parent, prefix + branch.replace("/", "-"))


def _check_session_name(context: LocalContext, name: str, spawns: bool) -> None:
    if not spawns:
        raise ShimuxError(ErrorCode.USAGE, "-n names the session of --spawn-session; give that too")
    launch.check_name(name)
    if any(session.name == name for session, _ in _live_panes(context)):
        raise ShimuxError(ErrorCode.DUPLICATE, f"a session named {name!r} is running; choose another name")


def _commit(git: Git, base: str | None) -> str:
    name = f"{base or 'HEAD'}^{{commit}}"
    if name.startswith("-") or not git.succeeds("rev-parse", "--verify", name):
        raise ShimuxError(ErrorCode.NOT_FOUND, f"no commit {base!r}" if base else "the repository has no commit yet")
    return git.run("rev-parse", "--verify", name).strip()


@dataclass(kw_only=True)
class RemoveRequest(RepositoryRequest):
    worktree: str = argument("its branch or its directory", complete="directory")
    delete_branch: bool = switch("delete its branch too")
    allow_unmerged: bool = switch("go on although its branch, which stays, has unmerged commits")
    discard_ignored: bool = switch("go on although ignored files, such as .env, are lost")
    missing: bool = switch("go on although its directory is gone: it was deleted, not moved")
    kill_sessions: bool = switch("end what is running in it")
    force: bool = switch("go on whatever is lost, and end what is running in it", "-f")


@dataclass(kw_only=True)
class Removed:
    """The result of `repo worktree-remove`."""

    path: str
    branch: str | None
    head: str | None = documented_field("the commit that it was at, from which `git branch` can bring commits back")
    branch_deleted: bool
    killed: list[str] = documented_field("the sessions in which a pane was ended")


def _show_removed(request: RemoveRequest, removed: Removed) -> CliOutput:
    facts = [f"removed {removed.path}"]
    if removed.killed:
        facts.append(f"ended {', '.join(removed.killed)}")
    if removed.branch and not removed.branch_deleted:
        facts.append(f"the branch {removed.branch} stays")
    elif removed.head:
        facts.append(f"{f'the deleted branch {removed.branch}' if removed.branch else 'it'} was at {removed.head[:12]}")
    return CliOutput(escape_controls("; ".join(facts)) + "\n")


@local_operation(
    "repo.worktree-remove",
    Group.FILES,
    Effect.DESTRUCTIVE,
    errors=(
        *_ERRORS,
        ErrorCode.AMBIGUOUS,
        ErrorCode.DIRTY,
        ErrorCode.UNMERGED,
        ErrorCode.IN_USE,
        ErrorCode.NOT_REMOVABLE,
        ErrorCode.CANNOT_KILL,
    ),
    show=_show_removed,
)
def worktree_remove(context: LocalContext, request: RemoveRequest) -> Removed:
    """Remove a git worktree, unless work would be lost. Its branch stays.

    It refuses changed, untracked and ignored files (but for caches and copies of the main worktree's), commits that
    are on no other branch, a rebase or merge under way, submodules, a directory that may have been moved, and running
    sessions. The shell of --spawn-session is simply ended, if it runs nothing and nobody is attached.
    """
    repository, checkout = _removable(context, request)
    occupants = list(_occupants(context, checkout.path))
    busy = [] if request.kill_sessions else [name for name, _, idle in occupants if not idle]
    if not request.force:
        _refuse_losses(repository, checkout, request, busy)
    if occupants:
        context.call(manage.kill, manage.KillRequest(targets=[pane for _, pane, _ in occupants]))
        # A program may save or commit as it ends.
        checkout = next((one for one in repository.checkouts() if one.path == checkout.path), checkout)
        if not request.force:
            _refuse_losses(repository, checkout, request, [])
    repository.run("worktree", "remove", *["--force"] * request.force, "--", checkout.path)
    doomed = checkout.branch if request.delete_branch and checkout.head else None
    if doomed:
        repository.run("branch", "-D", "--", doomed)
    killed = list(dict.fromkeys(name for name, _, _ in occupants))
    return Removed(
        path=checkout.path, branch=checkout.branch, head=checkout.head, branch_deleted=bool(doomed), killed=killed
    )


def _removable(context: LocalContext, request: RemoveRequest) -> tuple[Git, Checkout]:
    word = request.worktree
    if not word:
        raise ShimuxError(ErrorCode.USAGE, "WORKTREE is empty")
    path = os.path.realpath(context.path(word))
    git = _repository(context, request.repo)
    if request.repo is None and paths.main_worktree(path):
        git = git.at(path)
    main, *linked = checkouts = git.checkouts()
    matches = [one for one in checkouts if one.branch == word or one.path == path]
    matches = matches or [one for one in linked if os.path.basename(one.path) == word]
    if not matches:
        raise ShimuxError(ErrorCode.NOT_FOUND, f"no worktree {word!r}; `shimux repo worktree-list` lists them")
    if len(matches) > 1:
        raise ShimuxError(ErrorCode.AMBIGUOUS, f"{word!r} could be any of: {_some([one.path for one in matches])}")
    [checkout] = matches
    if checkout is main:
        raise ShimuxError(ErrorCode.NOT_REMOVABLE, f"{main.path} is the repository's main worktree")
    if checkout.locked:
        unlock = f"git worktree unlock {shlex.quote(checkout.path)}"
        raise ShimuxError(ErrorCode.NOT_REMOVABLE, f"{checkout.path} is locked; `{unlock}` lifts that")
    inner = [one.path for one in checkouts if one is not checkout and paths.within(one.path, checkout.path)]
    if inner := [path for path in inner if os.path.exists(path)]:
        raise ShimuxError(
            ErrorCode.NOT_REMOVABLE, f"{checkout.path} holds other worktrees; first remove {_some(inner)}"
        )
    return git.at(main.path), checkout


def _occupants(context: LocalContext, path: str) -> Iterator[tuple[str, str, bool]]:
    """Each pane with a process in the directory, but for the caller's own: its session's name, its target, and
    whether it is only the idle shell that came with the worktree."""
    import psutil

    from shimux_core.terminal import processes

    own = (context.env.get("SHIMUX_SESSION"), context.env.get("SHIMUX_PANE"))
    for session, pane in _live_panes(context):
        children, idle = [], False
        with contextlib.suppress(psutil.Error):
            program = psutil.Process(pane.pid)
            children = program.children(recursive=True)
            is_shell = processes.command_name(pane.pid) == os.path.basename(pane.command)
            idle = is_shell and not children and not session.attached and session.worktree == path
        directories = [pane.cwd, *(processes.cwd(child.pid) or "" for child in children)]
        if (session.id, pane.pane) != own and any(paths.within(directory, path) for directory in directories):
            yield session.name, pane.pane, idle


def _refuse_losses(repository: Git, checkout: Checkout, request: RemoveRequest, busy: list[str]) -> None:
    """All the reasons at once, so that nobody reaches for --force having seen only the first."""
    reasons = []
    if _has_files(checkout):
        git = repository.at(checkout.path)
        if names := unsaved_work.uncommitted(git):
            reasons.append(
                (ErrorCode.DIRTY, f"uncommitted files: {_some(names)} (commit them, or --force discards them)")
            )
        if what := unsaved_work.under_way(git):
            reasons.append((ErrorCode.DIRTY, f"a {what} under way (finish or abort it)"))
        if names := unsaved_work.repositories(git):
            reasons.append((ErrorCode.DIRTY, f"repositories inside it: {_some(names)} (--force deletes them)"))
        if not request.discard_ignored and (names := unsaved_work.ignored(git, repository.directory)):
            reasons.append((ErrorCode.DIRTY, f"ignored files: {_some(names)} (--discard-ignored deletes them)"))
    stays = checkout.branch and not request.delete_branch
    if not (stays and request.allow_unmerged) and (count := unsaved_work.unmerged(repository, checkout)):
        way = f"--allow-unmerged leaves them on {checkout.branch}" if stays else "--force discards them"
        where = "" if checkout.branch else " on a detached HEAD"
        reasons.append((ErrorCode.UNMERGED, f"unmerged commits: {count}{where} (merge or push them, or {way})"))
    if not (_has_files(checkout) or request.missing):
        way = "if it was moved, run `git worktree repair` in it; if it was deleted, give --missing"
        reasons.append((ErrorCode.DIRTY, f"no checkout at that path ({way})"))
    if busy:
        reasons.append(
            (ErrorCode.IN_USE, f"running sessions: {_some(list(dict.fromkeys(busy)))} (--kill-sessions ends them)")
        )
    if reasons:
        listed = "".join(f"\n  {reason}" for _, reason in reasons)
        raise ShimuxError(reasons[0][0], f"{escape_controls(checkout.path)} was not removed, because it has{listed}")


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    return escape_controls(", ".join(names[:_MAX_NAMED])) + more
