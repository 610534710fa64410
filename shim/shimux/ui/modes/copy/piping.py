"""Handing copied text to a shell command."""

from __future__ import annotations

import tempfile

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.shell import Shell
from shimux.ui.modes.copy.pacing import on_loop, pause

_SLICE_CHARACTERS = 1 << 20


def pipe_to(call: CommandCall, command: str, text: str) -> None:
    """Its input is an unlinked file, so nothing waits for it to read."""
    with tempfile.TemporaryFile() as file:
        for start in range(0, len(text), _SLICE_CHARACTERS):
            file.write(text[start : start + _SLICE_CHARACTERS].encode(errors="surrogateescape"))
            pause()
        file.seek(0)
        _start(call, command, file.fileno())


@on_loop
def _start(call: CommandCall, command: str, stdin: int) -> None:
    shell = Shell(call.tmux, command, call.session, call.session.cwd, stdin=stdin)
    call.server.spawn(shell.finish())
