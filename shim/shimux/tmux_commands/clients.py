"""Attaching, detaching and switching clients, and the other commands that are about them."""

from __future__ import annotations

from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, cast

from shimux.state.detach_reason import DetachReason
from shimux.state.policy import policy_of
from shimux.state.viewport import Pan
from shimux.tmux_commands import sorting
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.sizes import adjustment
from shimux.tmux_engine.spawn import default_shell
from shimux.tmux_formats import is_true
from shimux.tmux_lang.errors import TmuxError
from shimux_core.model import Session, Target, pane_layout, targets, window_links
from shimux_core.model.environment import pick_variables

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.tmux_commands.control.client import ControlClient

_CLIENT_LINE = (
    "#{client_name}: #{session_name} [#{client_width}x#{client_height} #{client_termname}] "
    "#{?client_flags,(,}#{client_flags}#{?client_flags,),}"
)
_MESSAGE_LINE = "#{t/p:message_time}: #{message_text}"


def attach_session(call: CommandCall) -> Coroutine[Any, Any, None] | None:
    unattached = None if call.client or call.caller.unattached_client else call.connection
    if unattached and call.server.recovered and call.server.clients.is_awaited(unattached.hello.pid):
        return _come_back(call)
    if not call.world.visible_sessions():
        raise TmuxError("no sessions")
    return _attach(call) if call.client or call.connection else None


async def _attach(call: CommandCall) -> None:
    _named_target(call)
    try:
        await size_for_attach(call)
    except TmuxError as error:
        # tmux refuses a nested client before it changes anything, but opens the terminal afterwards.
        if error.message.startswith("open terminal failed"):
            _apply_target(call)
        raise
    target = _apply_target(call)
    await attach_session_to(call, target.session, detach_others=call.has("d"), hangup=call.has("x"))


def _apply_target(call: CommandCall) -> Target:
    """Selects what `-t` names, and gives its session the directory of `-c`."""
    target = _named_target(call)
    call.begin()
    _select(call, target)
    if (directory := call.get("c")) is not None:
        target.session.cwd = call.expand(directory, Target.of_session(target.session))
    return target


async def _come_back(call: CommandCall) -> None:
    from shimux.tmux_commands.tmux_client import prepare_client

    client = await prepare_client(call)
    if not call.server.clients.is_awaited(client.pid):
        await _attach(call)  # Its time ran out during that exchange.
        return
    if not call.server.clients.reattach(client):
        client.end(DetachReason("exited"))
    await client.serve(call.caller)


async def size_for_attach(call: CommandCall) -> tuple[int, int] | None:
    """The size for a session that the caller is about to attach to, if it has one. Fails if it could not attach."""
    from shimux.tmux_commands.tmux_client import prepare_client

    client = call.client or call.caller.unattached_client or await prepare_client(call)
    return client.size_for(None)


async def attach_session_to(
    call: CommandCall, session: Session, detach_others: bool = False, hangup: bool = False
) -> None:
    """Attaches the caller, or switches it if it is attached. Reads the flags -E, -f and -r."""
    from shimux.tmux_commands.tmux_client import prepare_client

    if not (call.client or call.connection):
        return
    known = call.client or call.caller.unattached_client
    new = None if known else await prepare_client(call)
    client = known or new
    assert client is not None
    if not session.alive:
        raise TmuxError(f"can't find session: {session.name}")
    client.set_flags(f"{call.get('f') or ''},{'read-only,ignore-size' if call.has('r') else ''}")
    for other in call.server.clients.of(session) if detach_others or hangup else ():
        if other is not client:
            other.detach(hangup)
    _move(call, client, session)
    if new:
        await new.serve(call.caller)


def _move(call: CommandCall, client: Client, session: Session) -> None:
    if not call.has("E") and policy_of(session).updates_environment:
        patterns = session.options.array("update-environment")
        session.environment.update(pick_variables(client.connection.hello.env, patterns))
    client.switch(session)
    call.set_current(Target.of_session(session))
    if not client.keyboard.repeating:
        client.keyboard.set_table(None)


def _named_target(call: CommandCall) -> Target:
    """`-t` names a session, unless it is written like a window or a pane."""
    text = call.get("t") or ""
    if text in ("=", "{mouse}") or any(mark in text for mark in ":.%"):
        return targets.resolve(call.world, text, "pane", call.origin)
    return targets.resolve(call.world, text, "session", call.origin, prefer_unattached=True)


def _select(call: CommandCall, target: Target) -> None:
    if target.pane is not target.window.active:
        with pane_layout.unzoomed(call.world, target.window, keep=call.has("Z")):
            pane_layout.select_pane(call.world, target.pane)
    window_links.select_window(call.world, target.link)


def switch_client(call: CommandCall) -> None:
    client, target = call.target_client, _named_target(call)
    if call.has("r"):
        both = {"read-only", "ignore-size"}
        client.flags = client.flags - both if client.read_only else client.flags | both
        call.server.clients.store(client)
    if (table := call.get("T")) is not None:
        if not call.server.bindings.has_table(table):
            raise TmuxError(f"table {table} doesn't exist")
        client.keyboard.set_table(None if table == client.keyboard.default_table else table)
    elif call.has("n") or call.has("p"):
        sessions = sorting.ordered(call, call.world.visible_sessions(), sorting.SESSIONS)
        if client.session not in sessions or len(sessions) == 1:
            raise TmuxError(f"can't find {'next' if call.has('n') else 'previous'} session")
        position = sessions.index(client.session) + (1 if call.has("n") else -1)
        _move(call, client, sessions[position % len(sessions)])
    elif call.has("l"):
        if not (client.last_session and client.last_session.alive):
            raise TmuxError("can't find last session")
        _move(call, client, client.last_session)
    else:
        _select(call, target)
        _move(call, client, target.session)


def detach_client(call: CommandCall) -> None:
    client = call.target_client
    if call.has("s"):
        leaving = [] if call.target_error else call.server.clients.of(call.source.session)
    else:
        leaving = [other for other in call.server.clients if (other is client) != call.has("a")]
    for other in leaving:
        if (command := call.get("E")) is None:
            other.detach(hang_up=call.has("P"))
        elif command:
            other.detach(command=(default_shell(call.tmux, other.session), "-c", command))


def suspend_client(call: CommandCall) -> None:
    call.target_client.suspend()


def refresh_client(call: CommandCall) -> None:
    client = call.target_client
    if any(map(call.has, "cLRUD")):
        _pan(call, client)
    elif call.has("l"):
        named = call.get("l") or "".join(call.args)
        client.request_clipboard(targets.resolve(call.world, named, "pane", call.origin).pane if named else None)
    else:
        for flag in filter(call.has, "Ff"):
            client.set_flags(call.get(flag) or "")
        if any(map(call.has, "ABCr")):
            if client.control:
                cast("ControlClient", client).refresh_control(call)
            elif any(map(call.has, "ABC")):
                raise TmuxError("not a control client")
        elif call.has("S"):
            client.redraw_status()
        else:
            client.repaint()


def _pan(call: CommandCall, client: Client) -> None:
    step, view = adjustment(call), client.viewport
    if call.has("c") or not client.session:
        client.pan = None
    else:
        across = -1 if call.has("L") else int(call.has("R"))
        down = 0 if across else -1 if call.has("U") else 1
        client.pan = Pan(client.target.window, max(0, view.x + across * step), max(0, view.y + down * step))
    client.redraw()


def _clients(call: CommandCall) -> list[Client]:
    return list(call.server.clients)


def list_clients(call: CommandCall) -> None:
    template, condition = call.get("F"), call.get("f")
    for line, client in enumerate(sorting.ordered(call, _clients(call), sorting.CLIENTS)):
        if client.session and (not call.has("t") or client.session is call.session):
            context = call.context(Target.of_session(client.session), client, {"line": line})
            if condition is None or is_true(context.expand(condition)):
                call.print(context.expand(_CLIENT_LINE if template is None else template))


def lock_client(call: CommandCall) -> None:
    call.target_client.lock()


def lock_session(call: CommandCall) -> None:
    for client in _clients(call):
        if client.session is call.session:
            client.lock()


def lock_server(call: CommandCall) -> None:
    for client in _clients(call):
        client.lock()


def show_messages(call: CommandCall) -> None:
    if call.has("T"):
        _show_terminals(call)
    if call.has("J"):
        for number, command in enumerate(call.tmux.jobs.running()):
            call.print(f"Job {number}: {command}")
    for message in () if call.has("T") or call.has("J") else list(call.server.messages):
        call.print(call.expand(_MESSAGE_LINE, extra={"message_time": int(message.time), "message_text": message.text}))


def _show_terminals(call: CommandCall) -> None:
    from shimux.ui.terminal_client import TerminalClient

    clients = [call.target_client] if call.has("t") else _clients(call)
    for number, client in enumerate(client for client in clients if isinstance(client, TerminalClient)):
        call.print(f"Terminal {number}: {client.features.term} for {client.name}")
        for position, line in enumerate(client.features.described()):
            call.print(f"{position:4}: {line}")
