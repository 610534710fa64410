"""The directories that a user has registered as projects."""

from __future__ import annotations

import itertools
import os
import re
import shlex
from dataclasses import dataclass

from shimux.operations import sessions
from shimux.operations.context import LocalContext
from shimux.operations.declare import Effect, Group, Nothing, Shown, argument, described, local_operation, option
from shimux.operations.launching import MAX_NAME_LENGTH, existing_directory
from shimux.operations.summaries import printable, table
from shimux.projects import catalogue, places
from shimux.projects.catalogue import READ_ERRORS, Project
from shimux_core.errors import ShimuxError


@dataclass(kw_only=True)
class AddRequest:
    directory: str = argument("its directory", default=".", metavar="DIR", complete="directory")
    name: str | None = option("its name, or its new name; by default the directory's", "-n")


@dataclass(kw_only=True)
class Added(Project):
    changed: bool = described("false if it was registered already, under that name")


def _show_added(request: AddRequest, added: Added) -> Shown:
    state = "registered" if added.changed else "already registered"
    return Shown(printable(f"{state} {added.path} as project {added.name}") + "\n")


@local_operation(
    "repo.add",
    Group.FILES,
    Effect.WRITE,
    errors=("no_such_directory", "temporary", "duplicate", *READ_ERRORS),
    show=_show_added,
)
def add(context: LocalContext, request: AddRequest) -> Added:
    """Register a directory as a project; `shimux DIR` and `shimux open DIR` do the same.

    `ls --by-project` then groups the sessions in it and in its git worktrees. A temporary directory is refused.
    """
    path, name = existing_directory(context, request.directory), request.name
    if places.is_temporary(path, context.env):
        advice = f"`shimux new {shlex.quote(path)}` starts a shell there"
        raise ShimuxError("temporary", f"{path} is a temporary directory, so it cannot be a project; {advice}")
    if name is not None and not re.fullmatch(rf"(?!\.\.?$)[^/\x00-\x1f\x7f-\x9f]{{1,{MAX_NAME_LENGTH}}}", name):
        rule = f"it has 1 to {MAX_NAME_LENGTH} characters, with no slash or control character"
        raise ShimuxError("usage", f"{name!r} cannot be a project's name: {rule}")
    with catalogue.editing(context.env) as projects:
        known = next((project for project in projects if os.path.realpath(project.path) == path), None)
        taken = {project.name: project.path for project in projects if project is not known}
        if name is None:
            name = known.name if known else _free_name(path, taken)
        elif name in taken:
            raise ShimuxError("duplicate", f"the project {name!r} is {taken[name]}; choose another name")
        changed = known is None or known.name != name
        if known:
            known.name = name
        else:
            projects.append(Project(name, path))
    return Added(name=name, path=path, changed=changed)


def _free_name(path: str, taken: dict[str, str]) -> str:
    wanted = printable(os.path.basename(path)) or "root"
    names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


@dataclass(kw_only=True)
class ProjectInfo(Project):
    missing: bool = described("whether its directory is gone")
    sessions: list[str] = described("the sessions in it and in its git worktrees")


def _show_list(request: Nothing, projects: list[ProjectInfo]) -> Shown:
    if not projects:
        return Shown(err="no projects; `shimux .` registers the directory that you are in\n")
    rows = [(one.name, one.path + " (missing)" * one.missing, " ".join(one.sessions)) for one in projects]
    return Shown(table([("NAME", "DIRECTORY", "SESSIONS"), *rows]))


@local_operation("repo.ls", Group.FILES, Effect.READ, errors=READ_ERRORS, show=_show_list)
def ls(context: LocalContext, request: Nothing) -> list[ProjectInfo]:
    """List the projects, with their sessions."""
    listed = context.call(sessions.ls, sessions.ListRequest(by_project=True))
    return [
        ProjectInfo(
            **vars(project),
            missing=not os.path.isdir(project.path),
            sessions=[session.name for session in listed if session.project == project.name],
        )
        for project in sorted(catalogue.load(context.env), key=lambda project: project.name)
    ]


@dataclass(kw_only=True)
class ForgetRequest:
    project: str = argument("its name or its directory", complete="directory")


def _show_forgotten(request: ForgetRequest, project: Project) -> Shown:
    return Shown(printable(f"forgot project {project.name}; {project.path} is untouched") + "\n")


@local_operation("repo.rm", Group.FILES, Effect.WRITE, errors=("not_found", *READ_ERRORS), show=_show_forgotten)
def rm(context: LocalContext, request: ForgetRequest) -> Project:
    """Forget a project. Its files and sessions stay."""
    with catalogue.editing(context.env) as projects:
        project = catalogue.find(projects, request.project, context.path(request.project))
        projects.remove(project)
    return project
