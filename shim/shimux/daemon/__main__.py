"""What the keeper runs."""

import faulthandler
import gc
import os
import resource
import sys

from shimux_core.base.process_title import take_title


def main() -> None:
    take_title("shimux: server")
    # A core file would put every screen on disk. The log gets the place of a crash instead.
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    faulthandler.enable()
    # Collecting garbage among modules that are all kept would be a tenth of the start-up.
    gc.disable()
    # The server opens no TLS connection, and asyncio does without this, the slowest of its imports.
    sys.modules["ssl"] = None  # type: ignore[assignment]
    import asyncio

    from shimux_core.base import log

    log.configure()
    from shimux.daemon.server import run

    gc.freeze()
    gc.enable()
    asyncio.new_event_loop().run_until_complete(run())
    # The keeper holds everything that matters, and it starts the next server only when this one is gone.
    os._exit(0)


main()
