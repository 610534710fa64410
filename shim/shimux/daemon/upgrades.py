"""When a server exits for another: for a newer client, and when the files that it runs from are replaced.

A server imports much of itself on first use. After any install over it, of whatever version, that would mix the code
of two releases in one process.
"""

from __future__ import annotations

import logging
import os
import sys
from typing import TYPE_CHECKING

import shimux_core
from shimux_core import __version__
from shimux_core.base import wire
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.state.server_state import ServerState
    from shimux_core.server.hello import Hello


class Upgrades:
    def __init__(self, server: ServerState) -> None:
        self._server = server
        self._installed = _installation()
        self._tried = server.store.table("upgrades", list[str])
        """By version, the command that was last asked to take over. If this server is older, that came to nothing."""
        self._tried.pop(__version__, None)
        sys.meta_path.insert(0, self)

    @property
    def files_are_gone(self) -> bool:
        """If so nothing more can be imported, and the next client brings another server."""
        return _installation() is None

    def restart_if_outdated(self, hello: Hello) -> bool:
        """Begins a restart with the client's installation if one is due."""
        if hello.is_newer and self._tried.get(hello.version) != hello.server_command:
            self._tried[hello.version] = hello.server_command
        elif hello.is_older or not self._is_superseded_by(hello):
            if hello.protocol != wire.PROTOCOL:
                raise ShimuxError(ErrorCode.UPGRADE, f"the server of version {hello.version} cannot start; see its log")
            return False
        self._server.restart(hello.server_command)
        return True

    def find_spec(self, name: str, *_: object) -> None:
        """Asked before every import. An attached client can cause one with no new call having come."""
        if name.startswith("shimux") and _installation() not in (self._installed, None):
            logging.info("the installation was replaced; making way for a server that runs it")
            # A command is half done, so leave as a crash would: with only what was stored before it.
            os._exit(0)

    def _is_superseded_by(self, hello: Hello) -> bool:
        if now := _installation():
            return now != self._installed
        # This installation is gone. The client's works, unless it is this one, living on in a program's memory.
        return hello.face != "api" or hello.server_command != self._server.keeper.command


def _installation() -> tuple[int, int] | None:
    """Differs after every install; None if the files are gone."""
    try:
        status = os.stat(shimux_core.__file__)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns
