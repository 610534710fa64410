"""Modes that cover a pane and take its keys. They need no client, since scripts drive them too."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, cast

from shimux.state.mode_traces import Trace, traces
from shimux.state.server_state import ServerState
from shimux_core.keys import Key
from shimux_core.model import Event, EventName, Pane, pane_layout
from shimux_core.screen.protocol import Cursor

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.mouse_event import MouseEvent
    from shimux.tty.lines import Line


class PaneMode(ABC):
    """Base class of the modes that cover a pane: copy, view, clock and the choosers."""

    name: ClassVar[str]
    """As `#{pane_mode}` gives it."""
    kills_pane = False
    """Leaving it kills its pane."""

    def __init__(self, server: ServerState, pane: Pane) -> None:
        self.server, self.pane = server, pane
        self._unsubscribe: Callable[[], None] | None = None
        self._zoomed = False

    @abstractmethod
    def lines(self) -> Sequence[Line]:
        """The pane's rows from the top. Lines that are too long are cut, and short or missing ones filled."""

    @property
    def cursor(self) -> tuple[int, int] | None:
        """Its column and row in the pane; None hides it."""
        return None

    @property
    def key_table(self) -> str | None:
        """The table in which keys are looked up. Without one, unbound keys go to `key`."""
        return None

    @property
    def scroll(self) -> tuple[int, int] | None:
        """For the scrollbar: the rows above the view, and the rows of history."""
        return None

    def key(self, key: Key, client: Client | None, mouse: MouseEvent | None = None) -> None:
        """A mouse event comes with its key, such as `MouseDown1Pane`."""
        return

    def before_paste(self) -> None:
        """A person is pasting. The text is dropped unless the pane is then in no mode."""
        return

    def text_at(self, kind: str, x: int, y: int) -> str | None:
        """The "word", "line" or "hyperlink" at a cell of the pane, for the `mouse_` format variables."""
        return None

    def variable(self, name: str) -> str | int | bool | None:
        """One of the format variables of modes."""
        return None

    def resized(self) -> None:
        return

    def closed(self) -> None:
        """Called once, when the mode is left or its pane goes."""
        return

    def enter(self) -> None:
        """Puts it on show, above any other mode of the pane."""
        previous = mode_of(self.pane)
        self.pane.modes[:] = [self, *(mode for mode in self.pane.modes if mode is not self)]
        self._unsubscribe = self._unsubscribe or self.server.world.events.subscribe(self._follow)
        self._store_trace()
        self._announce(previous, entered=True)

    def zoom(self) -> None:
        """Zooms its pane until it is left."""
        if not self.pane.window.zoomed and len(self.pane.window.panes) > 1:
            self._zoomed = True
            self._store_trace()
            pane_layout.zoom(self.server.world, self.pane)

    def _store_trace(self) -> None:
        if self._zoomed or self.kills_pane:
            traces(self.server)[self._trace_key] = Trace(self.pane.id, self._zoomed, self.kills_pane)

    @property
    def _trace_key(self) -> str:
        return f"{self.pane.id} {self.name}"

    def leave(self) -> None:
        if self._unsubscribe is None:
            return
        self._unsubscribe()
        self._unsubscribe = None
        self.pane.modes.remove(self)
        self.closed()
        traces(self.server).pop(self._trace_key, None)
        if self.pane.alive:
            if self._zoomed:
                pane_layout.unzoom(self.server.world, self.pane.window)
            self._announce(self, entered=False)
        if self.kills_pane and self.pane.alive:
            self.server.world.kill_pane(self.pane)

    def redraw(self) -> None:
        """Call it after any change to what `lines` or `cursor` give."""
        self.server.clients.pane_changed(self.pane)

    def _announce(self, previous: PaneMode | None, entered: bool) -> None:
        world = self.server.world
        pane_layout.place_visible_panes(world, self.pane.window)
        modes = {"previous_mode": previous, "current_mode": mode_of(self.pane)}
        names = {key: mode.name for key, mode in modes.items() if mode}
        for name in EventName.PANE_MODE_ENTERED if entered else EventName.PANE_MODE_EXITED, EventName.PANE_MODE_CHANGED:
            world.emit(name, None, self.pane.window, self.pane, mode_entered=entered, **names)

    def _follow(self, event: Event) -> None:
        if event.pane is self.pane:
            if event.name in (EventName.PANE_CLOSED, EventName.PANE_RESPAWNED):
                self.kills_pane = False
                self.leave()
            elif event.name == EventName.PANE_RESIZED:
                self.resized()


def mode_of(pane: Pane) -> PaneMode | None:
    """The mode on show."""
    return cast(PaneMode, pane.modes[0]) if pane.modes else None


def cursor_of(pane: Pane) -> Cursor:
    if mode := mode_of(pane):
        place = mode.cursor
        return Cursor(min(place[0], pane.cols - 1), place[1]) if place else Cursor(0, 0, visible=False)
    return pane.terminal.screen.cursor
