"""Opening files in an editor, which is what lets shimux serve as $EDITOR."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shimux.operations.context import OperationContext
from shimux.operations.declare import CliOutput, Effect, Group, argument, operation, option, switch
from shimux.operations.files import editors
from shimux.operations.sessions import launch
from shimux.operations.summaries import SessionInfo, session_info
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux_core.model import Pane

_ERRORS = (
    ErrorCode.NO_SUCH_PROGRAM,
    ErrorCode.NO_SUCH_DIRECTORY,
    ErrorCode.NO_SUCH_FILE,
    ErrorCode.DUPLICATE,
    ErrorCode.KILLED,
    ErrorCode.NO_SPACE,
)
_EDITING = "SHIMUX_EDITING"
"""The file that a session's editor was started on. It shows up an $EDITOR script that only calls shimux again."""


@dataclass(kw_only=True)
class EditOptions:
    """The options that `open` and `diff` share."""

    wait: bool = switch("return only when the editor has ended, with its exit status", "-w")
    name: str | None = option("the session's name; by default edit-FILE", "-n")
    split: bool = switch("in a pane beside your own, which closes with the editor, and not in a new session")


@dataclass(kw_only=True)
class OpenRequest(EditOptions):
    files: list[str] = argument(
        "a file, as FILE, FILE:LINE, FILE:LINE:COL or +LINE FILE", metavar="FILE", complete="file"
    )
    goto: bool = switch("accepted as other editors do; FILE:LINE:COL works without it", "-g")


@dataclass(kw_only=True)
class DiffRequest(EditOptions):
    left: str = argument("the file on the left", metavar="A", complete="file")
    right: str = argument("the file on the right", metavar="B", complete="file")


@dataclass
class _Editing:
    pane: int
    attached: bool


def _show(request: EditOptions, session: SessionInfo) -> CliOutput:
    return CliOutput(f"{session.pane}\n" * (request.split and not request.wait), status=session.exit_code or 0)


def _attaches(request: EditOptions, _: object) -> bool:
    return not request.split


@operation("open", Group.FILES, Effect.WRITE, errors=_ERRORS, show=_show, starts_server=True, attaches=_attaches)
async def open_files(context: OperationContext, request: OpenRequest) -> SessionInfo:
    """Open a file in an editor, in a session; `shimux FILE` is short for it.

    The editor is $SHIMUX_EDITOR, else $VISUAL or $EDITOR unless they point back at shimux, else editor, nano or vi.
    At a terminal you are attached. Without one the session is named on stderr, for an agent or a person to drive.

    With EDITOR="shimux open --wait", git and other programs wait for the editor. Killing its session is a failure,
    so git then aborts.

    On the command line, `open DIR` is `repo add DIR`.
    """
    if state := context.resumed(_Editing):
        return await _see_through(context, request, state)
    places = _places(context, request.files)
    editor = editors.choose(
        context.env, _directory(context), from_variables=context.env.get(_EDITING) != places[0].path
    )
    return await _edit(context, request, "edit", editor.opening(places), places[0].path)


@operation("diff", Group.FILES, Effect.WRITE, errors=_ERRORS, show=_show, starts_server=True, attaches=_attaches)
async def diff(context: OperationContext, request: DiffRequest) -> SessionInfo:
    """Compare two files side by side, in a session, as `open` edits one.

    It runs your editor if that is a vim, else vimdiff, else `diff -y` in a pager.
    """
    if state := context.resumed(_Editing):
        return await _see_through(context, request, state)
    left, right = context.path(request.left), context.path(request.right)
    for path in (left, right):
        if not os.path.exists(path) or os.path.isdir(path):
            raise ShimuxError(
                ErrorCode.NO_SUCH_FILE, f"{'not a file' if os.path.isdir(path) else 'no such file'}: {path}"
            )
    return await _edit(
        context, request, "diff", editors.comparing(context.env, _directory(context), left, right), right
    )


def _directory(context: OperationContext) -> str:
    return context.cwd if os.path.isdir(context.cwd) else "/"


def _places(context: OperationContext, words: list[str]) -> list[editors.Place]:
    places, line = [], None
    for word in words:
        if not word:
            raise ShimuxError(ErrorCode.USAGE, "a file's name cannot be empty")
        path, column = context.path(word), None
        if not os.path.lexists(path):
            if re.fullmatch(r"\+[0-9]{1,9}", word):
                line = int(word)
                continue
            path, line, column = _split_position(path, line)
        if os.path.isdir(path):
            quoted = shlex.quote(word)
            advice = f"`shimux repo add {quoted}` registers it, and `shimux new {quoted}` starts a shell there"
            raise ShimuxError(ErrorCode.USAGE, f"{word} is a directory; {advice}")
        if not os.path.isdir(parent := os.path.dirname(path)):
            raise ShimuxError(ErrorCode.NO_SUCH_DIRECTORY, f"no such directory: {parent}")
        places.append(editors.Place(path, line, column))
        line = None
    if not places:
        raise ShimuxError(ErrorCode.USAGE, "FILE is missing")
    return places if line is None else [places[0]._replace(line=line), *places[1:]]


def _split_position(path: str, line: int | None) -> tuple[str, int | None, int | None]:
    """Compilers and grep print a colon after the position too."""
    if (match := re.fullmatch(r"(.+):([0-9]{1,9}):?", path, re.DOTALL)) is None:
        return path, line, None
    if not os.path.lexists(match[1]) and (both := re.fullmatch(r"(.+):([0-9]{1,9})", match[1], re.DOTALL)):
        return both[1], int(both[2]), int(match[2])
    return match[1], int(match[2]), None


async def _edit(
    context: OperationContext, request: EditOptions, kind: str, command: list[str], path: str
) -> SessionInfo:
    if request.split:
        return await _edit_beside(context, request, command, path)
    if context.has_terminal:
        await context.connection.describe_terminal()
    world, name, earlier = context.world, request.name, None
    if name is None:
        name = launch.kebab(kind, os.path.basename(path))
        # Replace a finished editor session of this name, or every commit would leave one behind.
        earlier = world.session_named(name)
        if earlier is None or not earlier.ended or _EDITING not in earlier.active_pane.launch.env:
            name, earlier = launch.free_name(world, name), None
    session = launch.create_session(context, name, command, _directory(context), {_EDITING: path})
    world.kill_sessions([earlier] if earlier else [])
    if not context.has_terminal:
        quoted = shlex.quote(name)
        context.tell(f"editing in session {quoted}; drive it with `shimux send {quoted}` or `shimux attach {quoted}`")
    return await _see_through(context, request, _Editing(session.active_pane.id, context.has_terminal))


async def _edit_beside(context: OperationContext, request: EditOptions, command: list[str], path: str) -> SessionInfo:
    """The editor takes the focus only from a caller that has the terminal, and so is likely a person."""
    from shimux_core.model import Axis, Placement, floating

    if request.name is not None:
        raise ShimuxError(ErrorCode.USAGE, "give either --name or --split")
    if context.own_pane() is None:
        raise ShimuxError(ErrorCode.USAGE, "--split opens a pane beside your own, and you are in no session")
    session, own, _ = context.resolve(".")
    what = launch.program(context, command, _directory(context), {_EDITING: path})
    pane = floating.split(context.world, session, own, what, Placement(Axis.HORIZONTAL), select=context.has_terminal)
    # For a caller that waits it stays until the status has been read, which may be from a later server.
    pane.options.set("remain-on-exit", "on" if request.wait else "off")
    if request.wait and not context.has_terminal:
        context.tell(f"editing in pane %{pane.id}")
    return await _see_through(context, request, _Editing(pane.id, False))


def _let_close(context: OperationContext, pane: Pane) -> None:
    if pane.alive and not context.server.stopping:
        pane.options.set("remain-on-exit", "off")
        if pane.dead:
            context.world.kill_pane(pane)


async def _see_through(context: OperationContext, request: EditOptions, state: _Editing) -> SessionInfo:
    if (pane := context.world.panes.get(state.pane)) is None:
        raise _killed()
    session = pane.window.sessions[0]
    if state.attached:
        from shimux.ui.native_client import attach_person

        context.resume_from(state)
        if await attach_person(context.tmux, context.connection, context.env, session, inline=False) == "detached":
            waiting = "still waiting for the editor; " * request.wait
            context.tell(f"[detached; {waiting}`shimux attach {shlex.quote(session.name)}` goes back]")
    try:
        if request.wait:
            context.resume_from(_Editing(pane.id, False))
            await _ended(context, pane)
        if context.server.cleanup.was_killed(pane):
            raise _killed()
        return session_info(session, pane)
    finally:
        if request.split:
            _let_close(context, pane)


async def _ended(context: OperationContext, pane: Pane) -> None:
    import asyncio

    changed = asyncio.Event()
    unsubscribe = context.world.events.subscribe(lambda event: changed.set() if event.pane is pane else None)
    try:
        while pane.alive and not (pane.dead and pane.terminal.exit):
            await changed.wait()
            changed.clear()
    finally:
        unsubscribe()


def _killed() -> ShimuxError:
    return ShimuxError(ErrorCode.KILLED, "the editor's session was killed")
