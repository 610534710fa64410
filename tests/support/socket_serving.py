"""The real socket server with a test's own handler, in a thread, for driving each side of the wire."""

import asyncio
import contextlib
import os
import socket
import threading

from shimux_core.base import sockets
from shimux_core.server import SocketServer


def listen(path):
    path.parent.mkdir(mode=0o700, exist_ok=True)
    bound = path.with_name(sockets.BOUND_PREFIX + "test")
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(bound))
    listener.listen(128)
    os.rename(bound, path)
    return listener


@contextlib.contextmanager
def serving(path, handler, before_send=lambda: None):
    """An assertion that fails in the handler reaches the client as an internal error."""

    async def start():
        return SocketServer(listener, handler, before_send)

    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    with listen(path) as listener:
        server = asyncio.run_coroutine_threadsafe(start(), loop).result()
        try:
            yield server
        finally:
            asyncio.run_coroutine_threadsafe(server.close(), loop).result()
            asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()
