"""What a new pane runs, where, and with which environment, by tmux's rules."""

from __future__ import annotations

import os
import termios
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from shimux.client.flags import tmux_version
from shimux.state.policy import policy_of
from shimux.tmux_lang.errors import TmuxError
from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import first_on_path
from shimux_core.keys.names import parse_key
from shimux_core.model import Pane, Program, Session, Target
from shimux_core.model.environment import Variable, exported
from shimux_core.model.launch import native_launch, pane_environment, path_with_own_tmux, tmux_variable
from shimux_core.terminal import Launch

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState
    from shimux.tmux_engine.call import CommandCall
    from shimux.tmux_engine.runtime import Tmux
    from shimux_core.server import Connection

_FALLBACK_SHELL = "/bin/sh"


def session_environment(tmux: Tmux, session: Session | None, terminal: bool = True) -> dict[str, str]:
    """For panes, popups and jobs. Without `terminal`, the variables that describe a terminal are left alone."""
    server, world = tmux.server, tmux.world
    env = _attached_environment(tmux, session)
    env |= exported(world.environment.variables, session.variables if session else {})
    if terminal:
        env["TERM"] = world.server_options.text("default-terminal")
        env |= {"TERM_PROGRAM": "tmux", "TERM_PROGRAM_VERSION": tmux_version(env), "COLORTERM": "truecolor"}
    env["PATH"] = path_with_own_tmux(env.get("PATH") or os.defpath, tmux_directory(server, None))
    env["TMUX"] = tmux_variable(server.keeper, session, tmux.life.socket_path)
    return env


def _attached_environment(tmux: Tmux, session: Session | None) -> dict[str, str]:
    """Until `tmux` is first run there is no global environment, and that of the person who is attached stands in."""
    client = None if tmux.config.started else tmux.best_client(session)
    return dict(client.connection.hello.env) if client else {}


def close_on_exit_if_a_persons(call: CommandCall, pane: Pane) -> None:
    """A native session keeps ended panes for scripts to read. One that a person adds by a key closes, as in tmux."""
    if call.client and not call.client.control and policy_of(pane.window).keeps_ended_panes:
        pane.options.set("remain-on-exit", "off")


def default_shell(tmux: Tmux, session: Session | None) -> str:
    options = session.options if session else tmux.world.session_options
    own = native_launch(session) if session else None
    shell = (own.env if own else _attached_environment(tmux, session)).get("SHELL") or options.text("default-shell")
    return shell if shell.startswith("/") and os.access(shell, os.X_OK) else _FALLBACK_SHELL


def flag_variables(call: CommandCall) -> dict[str, Variable]:
    """From `-e NAME=value`."""
    pairs = (assignment.partition("=") for assignment in call.get_all("e"))
    return {name: Variable(value) for name, equals, value in pairs if equals}


def start_directory(call: CommandCall, session: Session | None) -> str:
    """From `-c`, or else the caller's; for an attached caller, the session's."""
    asked = call.expand(call.get("c") or "", target=Target.of_session(session) if session else None)
    return directory_from(call, session, asked)


def directory_from(call: CommandCall, session: Session | None, asked: str) -> str:
    base = call.tmux.directory_of(call.caller, session)
    return os.path.join(base, asked) if asked else base


def new_program(call: CommandCall, session: Session | None, cwd: str) -> Program:
    """The program for a new pane, from the call's arguments. `session` is None when it is yet to be made."""
    options = session.options if session else call.world.session_options
    command = call.args or [word for word in [options.text("default-command")] if word]
    return _program(call, command, default_shell(call.tmux, session), cwd)


def empty_program(call: CommandCall, session: Session, cwd: str) -> Program:
    return _emptied(call, new_program(call, session, cwd), cwd)


def _emptied(call: CommandCall, program: Program, cwd: str) -> Program:
    if call.args not in ([], [""]):
        raise TmuxError("command cannot be given for empty pane")
    return program._replace(launch_for=lambda *_: Launch([], cwd, {}))


def hide_cursor_if_empty(pane: Pane) -> None:
    if pane.empty:
        pane.terminal.inject(b"\x1b[?25l")


def respawn(call: CommandCall, pane: Pane) -> None:
    """What the call does not give is as it was. The screen is cleared, and the history stays."""
    session = call.session
    cwd = pane.start_path if call.get("c") is None else start_directory(call, session)
    program = _program(call, call.args or pane.command, pane.shell or default_shell(call.tmux, session), cwd, pane)
    program = _emptied(call, program, cwd) if call.has("E") else program
    call.world.respawn_pane(session, pane, program, screen_to_history=False)
    hide_cursor_if_empty(pane)


def _program(call: CommandCall, command: list[str], shell: str, cwd: str, again: Pane | None = None) -> Program:
    overrides = exported(flag_variables(call))
    caller_env: Mapping[str, str] = {} if call.client else call.caller.env
    ours = tmux_directory(call.server, call.connection)

    def launch_for(session: Session, pane_id: int) -> Launch:
        if own := native_launch(session, again):
            env = exported({name: Variable(value) for name, value in own.env.items()}, session.variables) | overrides
        else:
            env = session_environment(call.tmux, session) | overrides
            env["PATH"] = path_with_own_tmux(caller_env.get("PATH") or env["PATH"], ours)
        directory = next(path for path in (cwd, env.get("HOME", "/"), "/") if _can_enter(path))
        env |= {"SHELL": shell, "PWD": directory}
        env = pane_environment(env, call.server.keeper, session, pane_id, for_tmux=not own or "TMUX" in own.env)
        name = os.path.basename(shell)
        if len(command) > 1:
            launch = _or_failure(Launch(command, directory, env))
        else:
            # A login shell's profile would reset the PATH that a native session was given.
            launch = Launch([name, "-c", *command] if command else [name if own else f"-{name}"], directory, env, shell)
        if own:
            return replace(launch, settings=own.settings, given=[*own.given, *overrides], unset=own.unset)
        characters = session.characters | _erase_character(call.tmux)
        return replace(launch, given=list(overrides), characters=characters, ignores_terminal_stops=True)

    return Program(launch_for, command, shell, cwd, ours)


def _erase_character(tmux: Tmux) -> dict[int, int]:
    """From `backspace`, if that is a plain character. Otherwise it is the system's, which is DEL."""
    key = parse_key(tmux.world.server_options.text("backspace"))
    return {termios.VERASE: ord(key.code)} if key and not key.mods and len(key.code) == 1 and key.code < "\x7f" else {}


def characters_of(tty: str) -> dict[int, int]:
    """A terminal's `stty` characters for new panes. Their erase character is never the terminal's."""
    with suppress(OSError, termios.error):
        fd = os.open(tty, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            values = [one if isinstance(one, int) else ord(one) for one in termios.tcgetattr(fd)[6]]
        finally:
            os.close(fd)
        return {place: value for place, value in enumerate(values) if place != termios.VERASE}
    return {}


def tmux_directory(server: ServerState, connection: Connection | None) -> str | None:
    """Where the `tmux` that is ours lives. Hooks and key bindings get what the last command line showed."""
    known: MutableMapping[str, str] = server.store.table("tmux_directory", str)
    hello = connection.hello if connection else None
    if hello and os.path.basename(hello.program) == "tmux":
        path = (
            hello.program
            if "/" in hello.program
            else first_on_path("tmux", {"PATH": hello.getenv("PATH") or ""}, hello.cwd or "/")
        )
        if path:
            known["path"] = os.path.dirname(os.path.normpath(os.path.join(hello.cwd or "/", path)))
    return known.get("path")


def _can_enter(path: str) -> bool:
    return os.path.isdir(path) and os.access(path, os.X_OK)


def _or_failure(launch: Launch) -> Launch:
    """In tmux a missing program is no error: its pane is made, and ends at once with status 1."""
    try:
        launch.find_program()
    except ShimuxError:
        return Launch([_FALLBACK_SHELL, "-c", "exit 1"], launch.cwd, launch.env)
    return launch
