"""What a new pane runs, where, and with which environment, by tmux's rules."""

from __future__ import annotations

import os
from collections.abc import Mapping, MutableMapping
from typing import TYPE_CHECKING

from shimux.client.flags import tmux_version
from shimux.state.policy import policy_of
from shimux_core.base.errors import ShimuxError
from shimux_core.model import Pane, Program, Session, Target
from shimux_core.model.environment import Variable, exported
from shimux_core.terminal import Launch

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState
    from shimux.tmux_engine.call import CommandCall
    from shimux.tmux_engine.runtime import Tmux
    from shimux_core.server import Connection

_FALLBACK_SHELL = "/bin/sh"
_FRESH_SCREEN = (
    b"\x18\x1b[?1049l"  # Ends any open sequence and leaves the alternate screen.
    b"\x1b[?1;6;1000;1002;1003;1004;1005;1006;2004l\x1b[?7;25h\x1b[4l\x1b>\x1b[>4m"  # Modes.
    b"\x1b[r\x1b[m\x1b(B\x0f"  # Margins, style and character set.
    b"\x1b[1;2H\x1b[J\x1b[H\x1b[2K"  # Erasing in two parts, unlike erasing the whole, adds nothing to the history.
)


def session_environment(tmux: Tmux, session: Session | None, terminal: bool = True) -> dict[str, str]:
    """For panes, popups and jobs. Without `terminal`, the variables that describe a terminal are left alone."""
    server, world = tmux.server, tmux.world
    env = _borrowed_environment(tmux, session)
    env |= exported(world.environment.variables, session.variables if session else {})
    if terminal:
        env["TERM"] = world.server_options.text("default-terminal")
        env |= {"TERM_PROGRAM": "tmux", "TERM_PROGRAM_VERSION": tmux_version(env), "COLORTERM": "truecolor"}
    env["PATH"] = _reaching_us(env.get("PATH") or os.defpath, tmux_directory(server, None))
    env["TMUX"] = f"{server.socket_path},{server.keeper.pid},{session.id if session else -1}"
    return env


def _borrowed_environment(tmux: Tmux, session: Session | None) -> dict[str, str]:
    """Until `tmux` is first run there is no global environment, and that of the person who is attached stands in."""
    client = None if tmux.config.started else tmux.best_client(session)
    return dict(client.connection.hello.env) if client else {}


def close_on_exit_if_a_persons(call: CommandCall, pane: Pane) -> None:
    """A native session keeps ended panes for scripts to read. One that a person adds by a key closes, as in tmux."""
    if call.client and not call.client.control and policy_of(pane.window).keeps_ended_panes:
        pane.options.set("remain-on-exit", "off")


def default_shell(tmux: Tmux, session: Session | None) -> str:
    options = session.options if session else tmux.world.session_options
    shell = _borrowed_environment(tmux, session).get("SHELL") or options.text("default-shell")
    return shell if shell.startswith("/") and os.access(shell, os.X_OK) else _FALLBACK_SHELL


def flag_variables(call: CommandCall) -> dict[str, Variable]:
    """From `-e NAME=value`."""
    pairs = (assignment.partition("=") for assignment in call.get_all("e"))
    return {name: Variable(value) for name, equals, value in pairs if equals}


def start_directory(call: CommandCall, session: Session | None) -> str:
    """From `-c`, or else the caller's; for an attached caller, the session's."""
    base = call.tmux.directory_of(call.caller, session)
    asked = call.expand(call.get("c") or "", target=Target.of_session(session) if session else None)
    return os.path.join(base, asked) if asked else base


def new_program(call: CommandCall, session: Session | None, cwd: str) -> Program:
    """The program for a new pane, from the call's arguments. `session` is None when it is yet to be made."""
    options = session.options if session else call.world.session_options
    command = call.args or [word for word in [options.text("default-command")] if word]
    return _program(call, command, default_shell(call.tmux, session), cwd)


def empty_program(call: CommandCall, session: Session, cwd: str) -> Program:
    return Program(lambda *_: Launch([], cwd, {}), call.args, default_shell(call.tmux, session), cwd)


def respawn(call: CommandCall, pane: Pane) -> None:
    """What the call does not give is as it was. The screen is cleared, and the history stays."""
    session = call.session
    cwd = pane.start_path if call.get("c") is None else start_directory(call, session)
    program = _program(call, call.args or pane.command, pane.shell or default_shell(call.tmux, session), cwd)
    call.world.respawn_pane(session, pane, program, prelude=_FRESH_SCREEN)


def _program(call: CommandCall, command: list[str], shell: str, cwd: str) -> Program:
    overrides = exported(flag_variables(call))
    caller_env: Mapping[str, str] = {} if call.client else call.caller.env
    ours = tmux_directory(call.server, call.connection)

    def launch_for(session: Session, pane_id: int) -> Launch:
        env = session_environment(call.tmux, session) | overrides
        env["PATH"] = _reaching_us(caller_env.get("PATH") or env["PATH"], ours)
        directory = next(path for path in (cwd, env.get("HOME", "/"), "/") if _can_enter(path))
        env |= {"TMUX_PANE": f"%{pane_id}", "SHELL": shell, "PWD": directory}
        env = call.server.identify(env, session, pane_id)
        if len(command) > 1:
            return _or_failure(Launch(command, directory, env))
        name = os.path.basename(shell)
        return Launch([name, "-c", *command] if command else [f"-{name}"], directory, env, shell)

    return Program(launch_for, command, shell, cwd, ours)


def tmux_directory(server: ServerState, connection: Connection | None) -> str | None:
    """Where the `tmux` that is ours lives. Hooks and key bindings get what the last command line showed."""
    known: MutableMapping[str, str] = server.store.table("tmux_directory", str)
    hello = connection.hello if connection else None
    if hello and os.path.basename(hello.program) == "tmux":
        path = hello.program if "/" in hello.program else _tmux_on(hello.getenv("PATH") or "")
        if path:
            known["path"] = os.path.dirname(os.path.normpath(os.path.join(hello.cwd or "/", path)))
    return known.get("path")


def _tmux_on(search_path: str) -> str | None:
    paths = (os.path.join(directory, "tmux") for directory in search_path.split(os.pathsep))
    return next((path for path in paths if os.access(path, os.X_OK)), None)


def _reaching_us(search_path: str, directory: str | None) -> str:
    """The same PATH, unless `tmux` on it is another program, which could not talk to this server."""
    if directory is None:
        return search_path
    found, ours = _tmux_on(search_path), os.path.join(directory, "tmux")
    if found and (found == ours or os.path.realpath(found) == os.path.realpath(ours)):
        return search_path
    return directory + os.pathsep + search_path


def _can_enter(path: str) -> bool:
    return os.path.isdir(path) and os.access(path, os.X_OK)


def _or_failure(launch: Launch) -> Launch:
    """In tmux a missing program is no error: its pane is made, and ends at once with status 1."""
    try:
        launch.find_program()
    except ShimuxError:
        return Launch([_FALLBACK_SHELL, "-c", "exit 1"], launch.cwd, launch.env)
    return launch
