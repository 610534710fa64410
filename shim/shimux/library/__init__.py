"""The Python library. Users import these names from `shimux`."""

from shimux.library.client import AsyncClient, Client, connect, launch
from shimux.library.errors import WaitError, WaitTimeout
from shimux.library.terminal import AsyncTerminal, Terminal
from shimux_core.base.errors import ShimuxError

__all__ = [
    "AsyncClient",
    "AsyncTerminal",
    "Client",
    "ShimuxError",
    "Terminal",
    "WaitError",
    "WaitTimeout",
    "connect",
    "launch",
]
