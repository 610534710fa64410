"""The server's side of the socket: one Connection and one handler task for each client."""

from shimux_core.server.connection import Connection, TerminalInfo
from shimux_core.server.hello import Hello
from shimux_core.server.socket_server import SocketServer

__all__ = ["Connection", "Hello", "SocketServer", "TerminalInfo"]
