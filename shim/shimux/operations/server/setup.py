"""Putting shimux on PATH, under both its names."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from shimux.client.installation import find_executable, link_atomically, on_path
from shimux.client.real_tmux import notice
from shimux.operations.declare import CliOutput, Effect, Group, documented_field, local_operation, option, switch
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import first_on_path, is_ours

if TYPE_CHECKING:
    from shimux.operations.context import LocalContext


@dataclass(kw_only=True)
class Link:
    """The symbolic link that `alias` or `install-cli` manages."""

    path: str = documented_field("the symlink")
    target: str = documented_field("the executable that it leads, or led, to")
    changed: bool = documented_field("false if all was already as asked")
    on_path: bool = documented_field("whether its directory is on PATH")
    shadowed_by: str | None = documented_field("another program of that name that comes first on PATH")
    real_tmux: str | None = documented_field("how to reach a real tmux's running sessions, if any", default=None)


@dataclass(kw_only=True)
class AliasRequest:
    dir: str | None = option("where to put it (default: beside the `shimux` on PATH)", complete="directory")
    remove: bool = switch("remove it")


def _show_alias(request: AliasRequest, link: Link) -> CliOutput:
    if request.remove:
        return CliOutput(out=f"removed {link.path}\n" if link.changed else f"there is no alias at {link.path}\n")
    return _show_link(request, link)


def _show_link(_: object, link: Link) -> CliOutput:
    directory = os.path.dirname(link.path)
    advice = f'add this to your shell\'s start-up file: export PATH={shlex.quote(directory)}:"$PATH"\n'
    if link.shadowed_by:
        advice = f"{link.shadowed_by} comes first on PATH; {advice}"
    else:
        advice = "" if link.on_path else f"{directory} is not on PATH; {advice}"
    return CliOutput(
        out=f"{link.path} -> {link.target}\n", err=advice + (f"{link.real_tmux}\n" if link.real_tmux else "")
    )


@local_operation("alias", Group.SETUP, Effect.WRITE, errors=(ErrorCode.NOT_OURS, ErrorCode.IO), show=_show_alias)
def alias(context: LocalContext, request: AliasRequest) -> Link:
    """Make or remove the `tmux` symlink, through which shimux acts as tmux.

    A file that is not such a symlink is never replaced or removed. If another tmux comes first on PATH, it says so.
    """
    executable = find_executable()
    if request.dir is not None:
        directory = context.path(request.dir)
    else:
        found = first_on_path("shimux", context.env)
        directory = os.path.dirname(found if found and is_ours(found) else executable)
    path = os.path.abspath(os.path.join(directory, "tmux"))
    exists = os.path.lexists(path)
    if exists and not (os.path.islink(path) and is_ours(path)):
        advice = "it was left alone" if request.remove else "choose another directory with --dir"
        raise ShimuxError(ErrorCode.NOT_OURS, f"{path} exists and is not shimux's alias; {advice}")
    if not request.remove:
        return replace(_link(context, path, executable), real_tmux=notice(context.env))
    try:
        if exists:
            os.unlink(path)
    except OSError as error:
        raise ShimuxError(ErrorCode.IO, f"cannot remove {path}: {error.strerror}") from None
    return Link(path=path, target=executable, changed=exists, on_path=on_path(directory, context.env), shadowed_by=None)


@dataclass(kw_only=True)
class InstallRequest:
    path: str | None = option("the file, or its directory (default: ~/.local/bin/shimux)", complete="file")
    force: bool = switch("replace a file that is not shimux")


@local_operation("install-cli", Group.SETUP, Effect.WRITE, errors=(ErrorCode.NOT_OURS, ErrorCode.IO), show=_show_link)
def install_cli(context: LocalContext, request: InstallRequest) -> Link:
    """Put this installation's `shimux` on PATH.

    It is a symlink, moved into place in one step: a script that is calling an older shimux never finds it missing.
    """
    home = context.env.get("HOME") or os.path.expanduser("~")
    path = os.path.join(home, ".local/bin/") if request.path is None else context.path(request.path)
    if path.endswith("/") or os.path.isdir(path):
        path = os.path.join(path, "shimux")
    path, executable = os.path.abspath(path), find_executable()
    replaceable = os.path.realpath(path) == executable or (os.path.islink(path) and is_ours(path))
    if os.path.lexists(path) and not replaceable and not request.force:
        raise ShimuxError(ErrorCode.NOT_OURS, f"{path} exists and is not a link to shimux; use --force to replace it")
    return _link(context, path, executable)


def _link(context: LocalContext, path: str, executable: str) -> Link:
    directory, name = os.path.split(path)
    if changed := os.path.realpath(path) != executable:
        link_atomically(path, executable)
    first = first_on_path(name, context.env)
    shadowed_by = first if first and os.path.realpath(first) != executable else None
    return Link(
        path=path, target=executable, changed=changed, on_path=on_path(directory, context.env), shadowed_by=shadowed_by
    )
