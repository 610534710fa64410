"""A `run` that is itself a session's program becomes its command, so that the session's verbs reach that."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext
    from shimux_core.model import Pane


def pane_of_caller(context: OperationContext) -> Pane | None:
    """The pane whose program the caller is, directly or through scripts. A caller whose output is taken by another
    program wants a session's name, and one under an interactive shell wants a session."""
    hello, pane = context.connection.hello, context.own_pane()
    if pane is None or hello.face != "shimux" or not hello.stdout_is_tty or not pane.terminal.running:
        return None
    if "--json" in hello.argv[: hello.argv.index("--") if "--" in hello.argv else None]:
        return None
    import psutil

    from shimux_core.terminal.processes import is_interactive_shell

    try:
        process = psutil.Process(context.connection.peer_pid)
        if os.getsid(process.pid) != pane.terminal.pid:
            return None
        while process.pid != pane.terminal.pid:
            process = psutil.Process(process.ppid())
            if process.pid <= 1 or is_interactive_shell(process.pid):
                return None
    except (OSError, psutil.Error):
        return None
    return pane


def environment_of(
    context: OperationContext, pane: Pane, command: list[str], directory: str
) -> Mapping[str, str] | None:
    """That of the command, if it runs in place in this pane."""
    for one in context.server.cleanup.record_of(pane).in_place:
        if (one.command, one.directory) == (command, directory) and _runs(pane, one.pid):
            return one.env
    return None


def _runs(pane: Pane, pid: int) -> bool:
    try:
        return pane.terminal.running and os.getsid(pid) == pane.terminal.pid
    except OSError:
        return False


def become(
    context: OperationContext, pane: Pane, command: list[str], directory: str, env: Mapping[str, str], unset: list[str]
) -> None:
    """The caller's process turns into the command once the call has returned."""
    from shimux.state.session_cleanup import InPlace
    from shimux_core.terminal import Launch

    Launch(command, directory, {**context.env, **env}).find_program()
    argv = command
    if env or unset or directory != context.cwd:
        assignments = [f"{name}={value}" for name, value in env.items()]
        enter = ["/bin/sh", "-c", 'cd "$1" && shift && exec "$@"', "sh", directory]
        argv = ["/usr/bin/env", *(f"-u{name}" for name in unset), "--", *assignments, *enter, *command]
    record = context.server.cleanup.record_of(pane)
    record.in_place = [one for one in record.in_place if _runs(pane, one.pid)]
    record.in_place.append(InPlace(context.connection.peer_pid, command, directory, {**context.env, **env}))
    context.server.cleanup.keep_record(pane, record)
    context.connection.exec_on_exit(argv)
