"""Making, naming and ending sessions."""

from __future__ import annotations

from shimux.tmux_commands import filtering
from shimux.tmux_engine import sizes, spawn
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.names import default_window_name
from shimux.tmux_lang.numbers import parse_in_range
from shimux.tmux_lang.quoting import visible
from shimux_core.model import Session, Target, TargetError, targets
from shimux_core.model.environment import pick_variables
from shimux_core.model.options import OptionValue

_LARGEST_ASKED_SIZE = 65535


def has_session(call: CommandCall) -> None:
    """Resolving the target is all there is to do."""


def new_session(call: CommandCall) -> Waiting | None:
    if call.has("t") and (call.args or call.has("n")):
        raise TmuxError("command or window name given with target")
    asked_name = call.get("s")
    name = None if asked_name is None else _clean_name(call.expand(asked_name))
    peer = _find_peer(call)
    existing = peer if name is None else call.world.session_named(name)
    if existing and not existing.ended:
        if call.has("A"):
            from shimux.tmux_commands.clients import attach_session_to

            call.after_hook = None
            return attach_session_to(call, existing, detach_others=call.has("D"), hangup=call.has("X"))
        if name is not None:
            raise TmuxError(f"duplicate session: {name}")

    if not call.has("d") and (call.client or call.connection):
        return _create_and_attach(call, name)
    session = _create(call, name, peer, None)
    if not call.has("d"):
        call.set_current(Target.of_session(session))
    _report(call, session)
    return None


async def _create_and_attach(call: CommandCall, name: str | None) -> None:
    from shimux.tmux_commands.clients import attach_session_to, size_for_attach

    size = await size_for_attach(call)
    session = _create(call, name, _find_peer(call), size)
    await attach_session_to(call, session)
    call.set_current(Target.of_session(session))
    _report(call, session)


def _report(call: CommandCall, session: Session) -> None:
    call.hook_target = Target.of_session(session)
    if call.has("P"):
        context = call.context(call.hook_target)
        context.script = call.connection
        call.print(context.expand(call.template("#{session_name}:")))


def _find_peer(call: CommandCall) -> Session | None:
    try:
        return targets.resolve(call.world, call.get("t"), "session", call.origin).session
    except TargetError as error:
        return error.partial.session if error.partial else None


def _create(call: CommandCall, name: str | None, peer: Session | None, client_size: tuple[int, int] | None) -> Session:
    directory = call.expand(call.get("c") or "")
    session = _create_in(call, name, peer, client_size, spawn.directory_from(call, None, directory))
    session.relative_cwd = "" if directory.startswith("/") else directory
    return session


def _create_in(
    call: CommandCall, name: str | None, peer: Session | None, client_size: tuple[int, int] | None, cwd: str
) -> Session:
    world = call.world
    options: dict[str, OptionValue] = {}
    size = client_size or sizes.parse_size(world.session_options.text("default-size"))
    if call.has("x") or call.has("y"):
        own = (call.client.cols, call.client.rows) if call.client else (80, 24)
        asked = _dimension(call, "x", "width", own[0], size[0]), _dimension(call, "y", "height", own[1], size[1])
        options["default-size"] = f"{asked[0]}x{asked[1]}"
        size = client_size or sizes.clamp_size(*asked)
    patterns = [] if call.has("E") else world.session_options.array("update-environment")
    variables = pick_variables(call.caller.env, patterns) | spawn.flag_variables(call)
    terminal = call.connection.terminal if call.connection and client_size and not call.client else None
    characters = spawn.characters_of(terminal.name) if terminal and "C" not in call.caller.flags else {}

    group_name = call.get("t")
    if group_name is not None:
        if peer is None and group_name in world.groups:
            peer = world.groups[group_name].sessions[0]
        if peer is not None:
            session = world.create_grouped_session(name, peer, cwd=cwd, options=options, variables=variables)
            session.characters = characters
            return session
    program = spawn.new_program(call, None, cwd)
    window_name = call.get("n")
    session = world.create_session(
        name,
        program,
        *size,
        cwd=cwd,
        window_name=default_window_name(program.command, program.shell)
        if window_name is None
        else call.expand(window_name),
        options=options,
        variables=variables,
        group=None if group_name is None else _checked_name(group_name),
        characters=characters,
    )
    if window_name is not None:
        session.current.window.options.set("automatic-rename", False)
    return session


def _dimension(call: CommandCall, flag: str, what: str, own: int, default: int) -> int:
    text = call.get(flag)
    if text is None:
        return default
    return own if text == "-" else parse_in_range(text, 1, _LARGEST_ASKED_SIZE, what + " {}")


def _clean_name(name: str) -> str:
    """A name cannot hold what separates the parts of a target."""
    return _checked_name(name.replace(":", "_").replace(".", "_"))


def _checked_name(name: str) -> str:
    if not name:
        raise TmuxError("invalid session: ")
    return visible(name)


def rename_session(call: CommandCall) -> None:
    call.world.rename_session(call.session, _clean_name(call.expand(call.args[0])))


def kill_session(call: CommandCall) -> None:
    world = call.world
    filtering.check_filter(call)
    if call.has("C"):
        for link in call.session.links:
            world.alerts.clear_link(link)
    elif call.has("a"):
        others = [Target.of_session(session) for session in world.visible_sessions() if session is not call.session]
        world.kill_sessions([target.session for target in filtering.passing(call, others)])
    elif call.has("g") and call.session.group:
        world.kill_sessions(call.session.group.sessions)
    else:
        world.kill_session(call.session)
