"""A `tmux -D` that found native sessions' keeper, and so only stands in for the server."""

import os
import signal
from contextlib import suppress

from shimux.client.request import RESUMABLE, Request
from shimux_core.base.errors import ShimuxError
from shimux_core.keeper.launch import ENDING_SIGNALS


def pass_on_ending_signals(request: Request) -> None:
    """The keeper gets them, because between two servers nobody would see this process leave."""
    argv = request.argv

    def end(*_: object) -> None:
        # Only a stand-in is told to resume with its own words.
        if (request.state, request.argv) == (RESUMABLE, argv):
            from shimux_core.keeper.remote_control import end_keeper

            with suppress(ShimuxError):
                end_keeper(request.socket_path)
        os._exit(0)

    for number in ENDING_SIGNALS:
        signal.signal(number, end)
