"""What a native session's program starts with: its name, size, directory and environment."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from shimux.operations.sessions.caller_process import settings_for_session
from shimux_core.base.accounts import account_field
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import CallerInfo, OperationContext
    from shimux_core.model import Program, Session, World

DEFAULT_SIZE = "120x36"
MAX_NAME_LENGTH = 255
_GENERATED_NAME_LENGTH = 48
_FALLBACK_SHELL = "/bin/sh"
_OUTER_TERMINAL = re.compile(
    r"COLUMNS|LINES|TERMCAP|TERM_(PROGRAM(_VERSION)?|SESSION_ID|FEATURES)|LC_TERMINAL(_VERSION)?|TERMINAL_EMULATOR"
    r"|TMUX(_PANE)?|STY|ZELLIJ(_SESSION_NAME|_PANE_ID)?|WINDOWID|VTE_VERSION|XTERM_(VERSION|SHELL|LOCALE)|TILIX_ID"
    r"|WT_(SESSION|PROFILE_ID)|INSIDE_EMACS|VSCODE_(INJECTION|SHELL_INTEGRATION)|WARP_(IS_LOCAL_SHELL_SESSION|HONOR_PS1)"
    r"|(KITTY|ITERM|WEZTERM|GHOSTTY|ALACRITTY|KONSOLE|GNOME_TERMINAL|TERMINATOR)_.*"
)
"""Variables by which a program would take the caller's terminal for its own."""


def create_session(
    context: OperationContext,
    name: str,
    command: Sequence[str],
    directory: str,
    env: Mapping[str, str] | None = None,
    size: str = DEFAULT_SIZE,
    clean: bool = False,
) -> Session:
    """An empty command is the caller's shell. `directory` comes from `existing_directory`.

    If the caller's terminal has been described, a person is about to attach: the program starts at their size, and
    `size` is what it gets when they leave.
    """
    check_name(name)
    asked = parse_size(size)
    terminal = context.connection.terminal
    cols, rows = (terminal.cols, terminal.rows) if terminal else asked
    if (holder := context.world.session_named(name)) and not holder.ended:
        raise ShimuxError(
            ErrorCode.DUPLICATE, f"a session named {name!r} is running; choose another name, or kill that one"
        )
    what = program(context, command, directory, env or {}, clean)
    window_name = os.path.basename(command[0] if command else what.shell)
    session = context.world.create_session(name, what, cols, rows, cwd=directory, window_name=window_name, native=True)
    session.current.window.asked_cols, session.current.window.asked_rows = asked
    return session


def program(
    context: OperationContext, command: Sequence[str], directory: str, extra: Mapping[str, str], clean: bool = False
) -> Program:
    from shimux_core.model.launch import Program, own_tmux_directory, pane_environment
    from shimux_core.shells import without_start_up_files
    from shimux_core.terminal import Launch

    check_variables(extra)
    server = context.server
    settings = settings_for_session(context)
    env = {name: value for name, value in context.env.items() if not _OUTER_TERMINAL.fullmatch(name)}
    if "STY" in context.env:
        env.pop("WINDOW", None)
    if "GPG_TTY" in env:
        env["GPG_TTY"] = ""  # The keeper puts in the pane's own terminal.
    env |= {"TERM": "xterm-256color", **extra}
    if "PWD" in env and directory != context.cwd:
        env["PWD"] = directory
    unset = [name for name in context.unset if name not in extra]
    shell = env.get("SHELL") or _login_shell()
    tmux_directory = own_tmux_directory(env, directory)

    def launch_for(session: Session, pane_id: int) -> Launch:
        own = {name: value for name, value in env.items() if name not in ("TMUX", "TMUX_PANE")}
        own = pane_environment(own, server.keeper, session, pane_id, for_tmux=bool(tmux_directory))
        launch = Launch(list(command) or [shell], directory, own, settings=settings, given=list(extra), unset=unset)
        return without_start_up_files(launch) if clean else launch

    return Program(launch_for, command, shell, tmux_directory=tmux_directory)


def check_variables(variables: Mapping[str, str]) -> None:
    if bad := [name for name in variables if not name or "=" in name]:
        raise ShimuxError(ErrorCode.USAGE, f"{bad[0]!r} cannot be the name of a variable")


def existing_directory(context: CallerInfo, given: str | None) -> str:
    path = context.path(given or "")
    if not os.path.isdir(path):
        problem = "not a directory" if os.path.exists(path) else "no such directory"
        raise ShimuxError(ErrorCode.NO_SUCH_DIRECTORY, f"{problem}: {path}")
    return os.path.realpath(path)


def parse_size(text: str) -> tuple[int, int]:
    from shimux_core.terminal.values import check_size

    if not (match := re.fullmatch(r"([0-9]{1,30})[xX]([0-9]{1,30})", text)):
        raise ShimuxError(ErrorCode.USAGE, f"{text!r} is not a size; write columns x rows, such as {DEFAULT_SIZE}")
    cols, rows = int(match[1]), int(match[2])
    try:
        check_size(cols, rows)
    except ShimuxError as error:
        raise ShimuxError(ErrorCode.USAGE, error.message) from None
    return cols, rows


def check_name(name: str) -> None:
    if not name or len(name) > MAX_NAME_LENGTH:
        raise ShimuxError(ErrorCode.USAGE, f"a session's name has 1 to {MAX_NAME_LENGTH} characters")
    if re.search(r"[\x00-\x1f\x7f-\x9f]", name):
        raise ShimuxError(ErrorCode.USAGE, f"a session's name cannot hold control characters: {name!r}")
    if re.fullmatch(r"\.|%[0-9]+", name):
        raise ShimuxError(ErrorCode.USAGE, f"{name!r} cannot be a name, because as a target it means a pane")


def kebab(*parts: str) -> str:
    words = re.findall(r"[^\W_]+", " ".join(parts)[: 4 * _GENERATED_NAME_LENGTH].lower())
    return "-".join(words)[:_GENERATED_NAME_LENGTH].rstrip("-") or "session"


def free_name(world: World, wanted: str) -> str:
    name, number = wanted, 1
    while world.session_named(name):
        number += 1
        name = f"{wanted}-{number}"
    return name


def _login_shell() -> str:
    shell = account_field("pw_shell") or ""
    return _FALLBACK_SHELL if os.path.basename(shell) in ("", "nologin", "false") else shell
