"""Windows' sizes from their clients': `window-size` and `aggressive-resize`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shimux.state.policy import policy_of
from shimux_core.model import Session, Window, World, pane_layout

if TYPE_CHECKING:
    from shimux.state.client import Client

Size = tuple[int, int]


class WindowSizes:
    """Resizes windows to fit the clients that show them."""

    def __init__(self, world: World, clients: Sequence[Client]) -> None:
        self._world, self._clients = world, clients
        self._borrowed: set[Window] = set()
        """Windows that go back to the size that was asked for: native ones, and those of native clients."""
        self._too_small: dict[Window, tuple[Size, Size]] = {}
        """For windows whose panes need more room, the size that they were given and the one that they took."""

    def size_for(self, session: Session, window: Window | None = None, rule: str | None = None) -> Size | None:
        """For a window of the session, or a new one; None if no client has a say. `rule` replaces `window-size`."""
        rule = rule or (window.options if window else self._world.window_options).text("window-size")
        sessions = window.sessions if window else [session]
        clients = [client for client in self._deciding() if client.session in sessions]
        if not clients and window is None and rule == "latest" and not policy_of(session).keeps_asked_size:
            clients = [client for client in self._deciding() if client.policy.sizes_last]
        return _choose(clients, window, rule)

    def latest(self, window: Window) -> Client | None:
        return _latest([client for client in self._clients if _shows(client, window)], window)

    def within_limits(self, window: Window, cols: int, rows: int) -> Size:
        clients = [client for client in self._deciding() if client.session in window.sessions]
        sizes = [(cols, rows), *filter(None, (client.size_limit(window) for client in clients))]
        return min(size[0] for size in sizes), min(size[1] for size in sizes)

    def try_again(self) -> None:
        """The next `apply` announces the windows that are too small for their panes once more."""
        self._too_small.clear()

    def _fit(self, window: Window, size: Size, always: bool) -> None:
        if always or window.native or self._too_small.get(window) != (size, (window.cols, window.rows)):
            pane_layout.resize_window(self._world, window, *size, always=always)
            if (window.cols, window.rows) == size:
                self._too_small.pop(window, None)
            else:
                self._too_small[window] = size, (window.cols, window.rows)

    def _fit_manual(self, window: Window, always: bool) -> None:
        self._fit(window, self.within_limits(window, window.asked_cols, window.asked_rows), always)

    def apply_limits(self, client: Client) -> None:
        """Call it when the client has another session. A window of a manual size follows at once, shown or not."""
        for window in filter(_is_manual, client.limited_windows()):
            self._fit_manual(window, always=False)

    def apply(self, hidden_too: bool = False) -> None:
        """With `hidden_too`, every window that has a size to take is announced, changed or not."""
        self._too_small = {window: sizes for window, sizes in self._too_small.items() if window.alive}
        sessions = [client.session for client in self._clients if client.session and client.session.alive]
        windows = self._world.windows.values() if hidden_too else [session.current.window for session in sessions]
        for window in sorted({*windows, *self._borrowed}, key=lambda window: window.id):
            if hidden_too and _is_manual(window):
                self._fit_manual(window, always=True)
            elif desired := window.alive and self._desired_size(window):
                self._fit(window, self.within_limits(window, *desired), hidden_too)
                lasts = any(client.policy.sizes_last for client in self._clients if client.session in window.sessions)
                if policy_of(window).keeps_asked_size or not lasts:
                    self._borrowed.add(window)
                else:
                    self._borrowed.discard(window)
            elif window in self._borrowed:
                self._borrowed.remove(window)
                if window.alive:
                    pane_layout.restore_size(self._world, window)
        self._world.settle()

    def _desired_size(self, window: Window) -> Size | None:
        if window.options.flag("aggressive-resize"):
            clients = [client for client in self._deciding() if _shows(client, window)]
        else:
            clients = [client for client in self._deciding() if client.session in window.sessions]
        return _choose(clients, window, window.options.text("window-size"))

    def _deciding(self) -> list[Client]:
        """The clients that decide sizes. Those with `ignore-size` count only when there are no others."""
        present = [client for client in self._clients if not client.suspended]
        return [client for client in present if "ignore-size" not in client.flags] or present


def _is_manual(window: Window) -> bool:
    return window.alive and window.options.text("window-size") == "manual"


def _shows(client: Client, window: Window) -> bool:
    link = client.session.current_link if client.session else None
    return link is not None and link.window is window


def _latest(clients: list[Client], window: Window | None) -> Client | None:
    return max(clients, key=lambda client: (bool(window and _shows(client, window)), client.activity_at), default=None)


def _choose(clients: list[Client], window: Window | None, rule: str) -> Size | None:
    sizes = {client: size for client in clients if (size := client.size_for(window))}
    latest = _latest(list(sizes), window)
    if latest is None or rule == "manual":
        return None
    if rule == "latest":
        return sizes[latest]
    pick = max if rule == "largest" else min
    return pick(cols for cols, _ in sizes.values()), pick(rows for _, rows in sizes.values())
