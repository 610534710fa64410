"""A terminal session server for scripts, coding agents and people.

    with shimux.launch(["python3", "-q"]) as terminal:
        terminal.wait_for(">>>")
        terminal.type("6 * 7", enter=True, wait_for="42")

Every call of the executable imports this package, so the library's names are loaded on first use.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shimux.library import (
        AsyncClient,
        AsyncLocator,
        AsyncTerminal,
        Cell,
        Client,
        Locator,
        ScreenCells,
        ShimuxError,
        Terminal,
        WaitError,
        WaitTimeout,
        connect,
        expect,
        launch,
    )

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

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'shimux' has no attribute {name!r}")
        import shimux.library

        return getattr(shimux.library, name)
