"""Checks an installation and its surroundings."""

from __future__ import annotations

import os
import shlex
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from shimux.client.connection import server_answers
from shimux.client.installation import find_executable
from shimux.client.real_tmux import notice
from shimux.extras import EXTRAS, install_command, is_installed
from shimux.operations.declare import CliOutput, Effect, Group, Nothing, documented_field, local_operation
from shimux.operations.server import lifecycle
from shimux.operations.sessions import caller_process
from shimux_core import __version__
from shimux_core.base import sockets
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import all_on_path, first_on_path, is_ours

if TYPE_CHECKING:
    from shimux.operations.context import LocalContext

Status = Literal["ok", "warning", "problem"]
Finding = tuple[Status, str, str | None]

_TERMINFO_ADVICE = "install your system's terminfo package (Debian: ncurses-base, ncurses-bin; macOS: brew's ncurses)"


@dataclass(kw_only=True)
class Check:
    """The finding about one part of the installation."""

    name: str
    status: Status = documented_field("a warning costs speed or convenience; a problem keeps shimux from working")
    detail: str = documented_field("what was found")
    fix: str | None = documented_field("how to mend it")


@dataclass(kw_only=True)
class Diagnosis:
    """All that `doctor` found."""

    ok: bool = documented_field("whether there is no problem")
    checks: list[Check]


def _show(_: Nothing, diagnosis: Diagnosis) -> CliOutput:
    lines = []
    for check in diagnosis.checks:
        lines.append(f"{check.status:8} {check.name:9} {check.detail}\n")
        if check.fix:
            lines.append(f"{'':18} fix: {check.fix}\n")
    return CliOutput(out="".join(lines), status=int(not diagnosis.ok))


@local_operation("doctor", Group.SETUP, Effect.READ, show=_show)
def doctor(context: LocalContext, request: Nothing) -> Diagnosis:
    """Check the installation, engine, PATH, terminfo, socket, server and your files, and say how to mend each.

    It changes nothing and starts no server. The exit status is 1 if it finds a problem.
    """
    checks: list[Check] = []
    for examine in (
        _install,
        _extras,
        _launcher,
        _engine,
        _path,
        _tmux,
        _terminfo,
        _socket,
        _server,
        _config,
        _projects,
    ):
        if examine is _server and checks[-1].status == "problem":
            continue
        try:
            status, detail, fix = examine(context)
        except ShimuxError as error:
            status, detail, fix = "problem", error.message, "run install.sh again"
        checks.append(Check(name=examine.__name__.lstrip("_"), status=status, detail=detail, fix=fix))
    return Diagnosis(ok=all(check.status != "problem" for check in checks), checks=checks)


def _install(_: LocalContext) -> Finding:
    from importlib.util import find_spec

    needed = ("filelock", "psutil", "ptyprocess", "pydantic", "pyte", "regex", "wcwidth")
    if missing := [module for module in needed if not find_spec(module)]:
        return "problem", f"Python modules are missing: {', '.join(missing)}", "run install.sh again"
    return "ok", f"shimux {__version__} at {find_executable()}, Python {sys.version.split()[0]}", None


def _extras(_: LocalContext) -> Finding:
    if missing := [extra for extra in EXTRAS if not is_installed(extra)]:
        return "warning", f"not installed: {', '.join(missing)}", f"run `{install_command(*missing)}`"
    return "ok", ", ".join(EXTRAS), None


def _launcher(_: LocalContext) -> Finding:
    with open(find_executable(), "rb") as executable:
        if executable.read(2) != b"#!":
            return "ok", "calls go through the compiled launcher", None
    return "warning", "there is no compiled launcher, so each call starts Python", "install a C compiler and reinstall"


def _engine(context: LocalContext) -> Finding:
    from shimux_core.screen import engine_name, make_screen

    chosen = context.env.get("SHIMUX_ENGINE")
    try:
        make_screen(80, 24, 0).feed(b"ok")
    except Exception as error:
        fix = "unset SHIMUX_ENGINE" if chosen else "run install.sh again, or set SHIMUX_ENGINE=pyte"
        return "problem", f"the screen engine does not work: {error}", fix
    if engine_name() != "pyte":
        return "ok", engine_name(), None
    fix = "unset SHIMUX_ENGINE" if chosen else "run install.sh on glibc Linux or macOS 13+, x86-64 or arm64"
    return "warning", "pyte, which is correct but slow", fix


def _path(context: LocalContext) -> Finding:
    executable, first = find_executable(), first_on_path("shimux", context.env)
    if first and os.path.realpath(first) == executable:
        return "ok", f"shimux is {first}", None
    detail = f"another shimux comes first on PATH: {first}" if first else "shimux is not on PATH"
    return "warning", detail, f"run `{shlex.quote(executable)} install-cli` and put ~/.local/bin at the front of PATH"


def _tmux(context: LocalContext) -> Finding:
    found = all_on_path("tmux", context.env)
    ours = [path for path in found if is_ours(path)]
    if not ours:
        return "ok", f"tmux is {found[0] if found else 'not installed'}; `shimux alias` would make it shimux", None
    if found[0] != ours[0]:
        fix = f"put {os.path.dirname(ours[0])} before {os.path.dirname(found[0])} on PATH"
        return "warning", f"{found[0]} comes before the alias {ours[0]} on PATH", fix
    if os.path.realpath(ours[0]) != find_executable():
        fix = f"run `shimux alias --dir {shlex.quote(os.path.dirname(ours[0]))}`"
        return "warning", f"the alias {ours[0]} leads to another installation of shimux", fix
    if hidden := notice(context.env):
        return "warning", f"tmux is the alias {ours[0]}, and {hidden}", None
    return "ok", f"tmux is the alias {ours[0]}", None


def _terminfo(context: LocalContext) -> Finding:
    import subprocess

    if not (tput := first_on_path("tput", context.env)):
        return "warning", "there is no tput to look up terminals with", _TERMINFO_ADVICE
    # The terminals that native sessions and tmux panes say they are.
    names = ("xterm-256color", "tmux-256color")
    missing = [
        name
        for name in names
        if subprocess.run([tput, "-T", name, "colors"], env=context.env, capture_output=True).returncode
    ]
    if missing:
        return "problem" if names[0] in missing else "warning", f"no entry for {', '.join(missing)}", _TERMINFO_ADVICE
    return "ok", ", ".join(names), None


def _socket(context: LocalContext) -> Finding:
    path = context.socket_path
    directory = os.path.dirname(os.path.abspath(path))
    elsewhere = "set TMUX_TMPDIR to a short directory of your own"
    if sockets.holds_labels(directory):
        try:
            sockets.secure_directory(directory, create=False)
        except ShimuxError as error:
            mendable = not os.path.islink(directory) and os.path.isdir(directory)
            mendable = mendable and os.stat(directory).st_uid == os.getuid()
            return (
                "problem",
                error.message,
                f"chmod 700 {shlex.quote(directory)}" if mendable else f"remove it, or {elsewhere}",
            )
        if not os.path.exists(directory):
            directory = os.path.dirname(directory)
    try:
        if not server_answers(path):
            return "problem", f"the server on {path} does not answer", "run `shimux server restart`; no session is lost"
    except sockets.NoServer:
        if not os.access(directory, os.W_OK | os.X_OK):
            return "problem", f"cannot create a socket in {directory}", f"create the directory, or {elsewhere}"
        return "ok", f"{path} (no server runs; the first session starts one)", None
    except ShimuxError as error:
        if error.code == ErrorCode.CANNOT_START:
            return "problem", error.message, "read `shimux server log`, and install a version that works"
        return "problem", error.message, f"choose another socket with --instance, or {elsewhere}"
    return "ok", f"{path} (a server is running)", None


def _server(context: LocalContext) -> Finding:
    try:
        obstacles = context.call(caller_process.inheritance, Nothing()).obstacles
        old_keeper = not obstacles and _has_old_keeper(context)
    except ShimuxError as error:
        return "warning", f"it could not be asked: {error.message}", "see `shimux server log`"
    if old_keeper:
        lacks = "does not replace a stopped or blocked server, and keeps a descriptor for each ended pane"
        return "warning", f"its keeper is of version 0.1, which {lacks}", "`shimux server stop`, once no work runs"
    if not obstacles:
        return "ok", "a new session would get your umask, limits, niceness and namespaces", None
    status: Status = "warning" if context.env.get(caller_process.SHARED_SERVER) else "problem"
    return status, f"it cannot give a session what you have: {'; '.join(obstacles)}", caller_process.REMEDY


def _has_old_keeper(context: LocalContext) -> bool:
    try:
        return context.call(lifecycle.status, lifecycle.StatusRequest()).old_keeper
    except ShimuxError as error:
        if error.code != ErrorCode.NO_SERVER:
            raise
        return False


def _config(context: LocalContext) -> Finding:
    from shimux.agents.config import load_kinds

    try:
        kinds = load_kinds(context.env, context.cwd)
    except ShimuxError as error:
        return "problem", error.message, "correct the file; `agent spawn` needs it"
    return "ok", f"kinds of agent: {', '.join(kinds)}", None


def _projects(context: LocalContext) -> Finding:
    from shimux.projects import registry

    try:
        projects = registry.load(context.env)
    except ShimuxError as error:
        return "problem", error.message, "see to that file; `repo add`, `repo ls` and `ls --by-project` need it"
    if gone := [project.name for project in projects if not os.path.isdir(project.path)]:
        fix = f"`shimux repo rm {shlex.quote(gone[0])}` forgets one"
        return "warning", f"the directories of these projects are gone: {', '.join(gone)}", fix
    return "ok", f"{len(projects)} in {registry.location(context.env)}", None
