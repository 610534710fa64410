"""The directories that a user has registered as projects."""

from __future__ import annotations

import itertools
import os
import re
import shlex
from dataclasses import dataclass

from shimux.operations.context import LocalContext
from shimux.operations.declare import (
    CliOutput,
    Effect,
    Group,
    Nothing,
    argument,
    documented_field,
    local_operation,
    option,
)
from shimux.operations.sessions import manage
from shimux.operations.sessions.launch import MAX_NAME_LENGTH, existing_directory
from shimux.operations.summaries import table
from shimux.projects import paths, registry
from shimux.projects.registry import READ_ERRORS, Project
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.text import escape_controls


@dataclass(kw_only=True)
class AddRequest:
    directory: str = argument("its directory", default=".", metavar="DIR", complete="directory")
    name: str | None = option("its name, or its new name; by default the directory's", "-n")


@dataclass(kw_only=True)
class Added(Project):
    """The result of `repo add`."""

    changed: bool = documented_field("false if it was registered already, under that name")


def _show_added(request: AddRequest, added: Added) -> CliOutput:
    state = "registered" if added.changed else "already registered"
    return CliOutput(escape_controls(f"{state} {added.path} as project {added.name}") + "\n")


@local_operation(
    "repo.add",
    Group.FILES,
    Effect.WRITE,
    errors=(ErrorCode.NO_SUCH_DIRECTORY, ErrorCode.TEMPORARY, ErrorCode.DUPLICATE, *READ_ERRORS),
    show=_show_added,
)
def add(context: LocalContext, request: AddRequest) -> Added:
    """Register a directory as a project; `shimux DIR` and `shimux open DIR` do the same.

    `ls --by-project` then groups the sessions in it and in its git worktrees. A temporary directory is refused.
    """
    path, name = existing_directory(context, request.directory), request.name
    if paths.is_temporary(path, context.env):
        advice = f"`shimux new {shlex.quote(path)}` starts a shell there"
        raise ShimuxError(ErrorCode.TEMPORARY, f"{path} is a temporary directory, so it cannot be a project; {advice}")
    if name is not None and not re.fullmatch(rf"(?!\.\.?$)[^/\x00-\x1f\x7f-\x9f]{{1,{MAX_NAME_LENGTH}}}", name):
        rule = f"it has 1 to {MAX_NAME_LENGTH} characters, with no slash or control character"
        raise ShimuxError(ErrorCode.USAGE, f"{name!r} cannot be a project's name: {rule}")
    with registry.editing(context.env) as projects:
        known = next((project for project in projects if os.path.realpath(project.path) == path), None)
        taken = {project.name: project.path for project in projects if project is not known}
        if name is None:
            name = known.name if known else _free_name(path, taken)
        elif name in taken:
            raise ShimuxError(ErrorCode.DUPLICATE, f"the project {name!r} is {taken[name]}; choose another name")
        changed = known is None or known.name != name
        if known:
            known.name = name
        else:
            projects.append(Project(name, path))
    return Added(name=name, path=path, changed=changed)


def _free_name(path: str, taken: dict[str, str]) -> str:
    wanted = escape_controls(os.path.basename(path)) or "root"
    names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


@dataclass(kw_only=True)
class ProjectInfo(Project):
    """One row of `repo ls`."""

    missing: bool = documented_field("whether its directory is gone")
    sessions: list[str] = documented_field("the sessions in it and in its git worktrees")


def _show_list(request: Nothing, projects: list[ProjectInfo]) -> CliOutput:
    if not projects:
        return CliOutput(err="no projects; `shimux .` registers the directory that you are in\n")
    rows = [(one.name, one.path + " (missing)" * one.missing, " ".join(one.sessions)) for one in projects]
    return CliOutput(table([("NAME", "DIRECTORY", "SESSIONS"), *rows]))


@local_operation("repo.ls", Group.FILES, Effect.READ, errors=READ_ERRORS, show=_show_list)
def ls(context: LocalContext, request: Nothing) -> list[ProjectInfo]:
    """List the projects, with their sessions."""
    listed = context.call(manage.ls, manage.ListRequest(by_project=True))
    return [
        ProjectInfo(
            **vars(project),
            missing=not os.path.isdir(project.path),
            sessions=[session.name for session in listed if session.project == project.name],
        )
        for project in sorted(registry.load(context.env), key=lambda project: project.name)
    ]


@dataclass(kw_only=True)
class ForgetRequest:
    project: str = argument("its name or its directory", complete="directory")


def _show_forgotten(request: ForgetRequest, project: Project) -> CliOutput:
    return CliOutput(escape_controls(f"forgot project {project.name}; {project.path} is untouched") + "\n")


@local_operation("repo.rm", Group.FILES, Effect.WRITE, errors=(ErrorCode.NOT_FOUND, *READ_ERRORS), show=_show_forgotten)
def rm(context: LocalContext, request: ForgetRequest) -> Project:
    """Forget a project. Its files and sessions stay."""
    with registry.editing(context.env) as projects:
        project = registry.find(projects, request.project, context.path(request.project))
        projects.remove(project)
    return project
