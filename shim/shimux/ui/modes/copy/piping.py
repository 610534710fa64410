"""Handing copied text to a shell command."""

from __future__ import annotations

import asyncio
from subprocess import DEVNULL, PIPE
from typing import TYPE_CHECKING

from shimux.tmux.spawning import session_environment

if TYPE_CHECKING:
    from shimux.daemon.server import Server
    from shimux_core.model import Session


async def pipe_to(server: Server, session: Session, command: str, text: str) -> None:
    process = await asyncio.create_subprocess_shell(
        command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, env=session_environment(server, session)
    )
    await process.communicate(text.encode(errors="surrogateescape"))
