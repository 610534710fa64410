"""The Python library. Users import these names from `shimux`."""

from shimux.library.assertions import expect
from shimux.library.client import AsyncClient, Client, connect, launch
from shimux.library.errors import WaitError, WaitTimeout
from shimux.library.locator import AsyncLocator, Locator
from shimux.library.terminal import AsyncTerminal, Terminal
from shimux.operations.output.cells import Cell, ScreenCells
from shimux_core.base.errors import ShimuxError

__all__ = [
    "AsyncClient",
    "AsyncLocator",
    "AsyncTerminal",
    "Cell",
    "Client",
    "Locator",
    "ScreenCells",
    "ShimuxError",
    "Terminal",
    "WaitError",
    "WaitTimeout",
    "connect",
    "expect",
    "launch",
]
