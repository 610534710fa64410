"""Handing copied text to a shell command."""

from __future__ import annotations

import tempfile

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.shell import Shell


def pipe_to(call: CommandCall, command: str, text: str) -> None:
    """Its input is an unlinked file, so nothing waits for it to read."""
    with tempfile.TemporaryFile() as file:
        file.write(text.encode(errors="surrogateescape"))
        file.seek(0)
        shell = Shell(call.tmux, command, call.session, call.session.cwd, stdin=file.fileno())
    call.server.spawn(shell.finish())
