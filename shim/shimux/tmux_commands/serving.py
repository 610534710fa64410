"""Answering one `tmux` process."""

from __future__ import annotations

import asyncio
import os
import shlex

from shimux.client.flags import TmuxFlags
from shimux.state.messages import append_line
from shimux.tmux_engine.callers import ScriptCaller
from shimux.tmux_engine.client_hooks import ClientHooks
from shimux.tmux_engine.queue import Queue, QueueState
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.startup import RESUME_CONTROL, needs_server
from shimux_core.server import Connection


async def serve(tmux: Tmux, connection: Connection) -> int:
    given = TmuxFlags(connection.hello.argv)
    with tmux.life.call(connection), ClientHooks(tmux, connection, "C" in given.switches) as hooks:
        status = await _answer(tmux, connection, given, hooks)
    if status and (notice := given.real_tmux_notice(connection.hello.env)):
        connection.err(os.fsencode(notice) + b"\n")
    return status


async def _answer(tmux: Tmux, connection: Connection, given: TmuxFlags, hooks: ClientHooks) -> int:
    flags: dict[str, int | str] = {letter: given.switches.count(letter) for letter in given.switches}
    flags |= {letter: ",".join(values) if letter == "T" else values[-1] for letter, values in given.values.items()}
    caller = ScriptCaller(connection, flags)
    pid, path = connection.hello.pid, given.given_path(connection.hello.env)
    is_keepers = "D" in flags and pid == tmux.server.foreground_call
    is_refused = not tmux.life.running and ("N" in flags or not needs_server(connection.hello.argv))
    stands_in = "D" in flags and not (is_keepers or is_refused or tmux.life.is_anothers(pid))
    try:
        if is_refused:
            raise TmuxError(f"no server running on {path or tmux.server.socket_path}")
        if "v" in flags:
            _start_logs(tmux, connection)
        if stands_in:
            tmux.world.server_options.set("exit-empty", False)
        if stands_in or not tmux.config.started:
            tmux.life.note_starter(pid, path)
        if not tmux.config.started:
            await tmux.config.start(caller, given.values.get("f", []))
        if is_keepers:
            return 0
        if stands_in:
            await _stand_in_for_server(connection)
        await hooks.created(caller, given.command == RESUME_CONTROL or tmux.server.clients.is_awaited(pid))
        if "c" in flags:
            _become_shell(tmux, connection, str(flags["c"]), "l" in flags)
            return 0
        if "C" in flags:
            from shimux.tmux_commands import control

            return await control.serve(tmux, connection, flags, given.command)
        commands = tmux.parse_command_line(given.command)
    except TmuxError as error:
        caller.error(error.message)
        return 1
    finally:
        # Also if it was ended while the configuration loaded.
        if stands_in and not tmux.server.stopping:
            tmux.server.stop("signal")
    await Queue(tmux, caller).append(commands, QueueState()).finish()
    return await caller.ended if caller.ended else caller.status


def _start_logs(tmux: Tmux, connection: Connection) -> None:
    """For `-v`: the call goes into one file and, if it starts the server, the message log into another."""
    hello = connection.hello
    append_line(os.path.join(hello.cwd, f"tmux-client-{hello.pid}.log"), shlex.join([hello.program, *hello.argv]))
    if not tmux.config.started:
        tmux.server.messages.file = os.path.join(hello.cwd, f"tmux-server-{tmux.server.keeper.pid}.log")


def _become_shell(tmux: Tmux, connection: Connection, command: str, login: bool) -> None:
    shell = tmux.world.session_options.text("default-shell")
    dash = "-" if login or connection.hello.program.startswith("-") else ""
    connection.exec_on_exit([shell, "-c", command], name=dash + os.path.basename(shell))


async def _stand_in_for_server(connection: Connection) -> None:
    """For a `-D` that found native sessions' keeper: it lasts as long as the server, and ending it ends the server."""
    connection.resume_with(connection.hello.argv)
    await asyncio.Event().wait()
