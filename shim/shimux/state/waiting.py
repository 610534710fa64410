"""A pane that shows a command and runs it on Enter."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING

from shimux_core.terminal import Launch, processes

if TYPE_CHECKING:
    from shimux_core.model import Pane

_NAME = "shimux-restored"
# Only an empty line counts: a script that takes the pane for a shell must not start the command by typing another.
_SCRIPT = 'while printf "Press Enter to run it: "; IFS= read -r _line || exit; [ -n "$_line" ]; do :; done; exec "$@"'


def after_enter(launch: Launch) -> Launch:
    argv = ["/bin/sh", "-c", _SCRIPT, _NAME, launch.executable or launch.argv[0], *launch.argv[1:]]
    return dataclasses.replace(launch, argv=argv, executable=None)


def is_waiting(pane: Pane) -> bool:
    return pane.terminal.running and processes.command_line(pane.terminal.pid)[2:4] == [_SCRIPT, _NAME]
