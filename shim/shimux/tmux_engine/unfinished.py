"""Telling of commands that a lost server left unfinished.

A script learns of that from its own call. A hook, a key binding or a configuration file has nobody to tell, so it is
stored while it runs, and the next server reports what it finds there.
"""

from __future__ import annotations

import asyncio
import logging
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.server_state import ServerState

_MESSAGE_MILLISECONDS = 10_000


class Unfinished:
    """Reports go to the server's log, to `show-messages`, and to the status line of each person who comes."""

    def __init__(self, server: ServerState) -> None:
        self._server = server
        self._running = server.store.table("tmux-unfinished", str)
        self._untold = list(self._running.values())
        for what in self._untold:
            logging.warning("%s", _report(what))
            server.messages.add(_report(what))
        self._running.clear()
        if self._untold:
            server.clients.arrived.subscribe(lambda client: asyncio.get_running_loop().call_soon(self._tell, client))

    def begin(self, what: str, key: str | None = None) -> str:
        """`what` is logged, so it must quote no argument. Returns the key for `end`, or to describe it anew."""
        key = key or os.urandom(8).hex()
        self._running[key] = what
        return key

    def end(self, key: str) -> None:
        self._running.pop(key, None)

    def store(self) -> None:
        """Call it before an effect that would outlast this server without being stored."""
        with suppress(ShimuxError):
            self._server.commit()

    def _tell(self, client: Client) -> None:
        if self._untold and client.session and not client.control:
            client.show_message(_report(", ".join(dict.fromkeys(self._untold))), _MESSAGE_MILLISECONDS, freeze=False)
            # Those who were attached come back together; one who attaches much later has no use for it.
            asyncio.get_running_loop().call_later(_MESSAGE_MILLISECONDS / 1000, self._untold.clear)


def _report(what: str) -> str:
    return f"the server was replaced, which cut short {what}"
