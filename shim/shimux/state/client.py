"""An attached client, whatever it is attached with."""

from __future__ import annotations

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

from shimux.state.caller import CommandCaller
from shimux.state.detach_reason import DetachReason
from shimux.state.policy import TMUX_CLIENT, ClientPolicy
from shimux.state.server_state import ServerState
from shimux.state.viewport import Pan, Viewport, viewport_of
from shimux_core.keys import Key
from shimux_core.model import Event, EventName, Pane, Session, Target, Window
from shimux_core.model.options import Options
from shimux_core.screen.protocol import Rgb
from shimux_core.server import Connection

if TYPE_CHECKING:
    from shimux.state.mouse_event import MouseEvent
    from shimux.state.overlay import Overlay, Prompt
    from shimux.tty.features import Features
    from shimux.tty.markup import Range

_FLAGS = ("new-layouts", "ignore-size", "no-detach-on-destroy", "read-only", "active-pane")
_CONTROL_FLAGS = ("no-output", "wait-exit")


class StatusMessage(NamedTuple):
    """A message that covers the status line."""

    text: str
    """With `#[...]` styles."""
    ignores_keys: bool
    freezes_panes: bool


class KeyTables(Protocol):
    """The part of a client's keyboard that commands and formats use."""

    @property
    def table(self) -> str: ...
    @property
    def default_table(self) -> str: ...
    @property
    def repeating(self) -> bool: ...
    def set_table(self, name: str | None, milliseconds: int = 0) -> None: ...
    def press(self, key: Key) -> None: ...
    def resume_soon(self) -> None: ...
    def close(self) -> None: ...


class Client(ABC):
    """The state of an attached client. Its keyboard and all that it shows are left to subclasses.

    It is listed from its first `switch` until `close`, which whoever made it must call when its connection ends.
    """

    control: ClassVar[bool] = False
    policy: ClassVar[ClientPolicy] = TMUX_CLIENT

    keyboard: KeyTables
    caller: CommandCaller
    """Whom the commands bound to its keys run for."""

    def __init__(self, server: ServerState, connection: Connection) -> None:
        self.server, self.world, self.connection = server, server.world, connection
        self.features: Features | None = None
        """What its terminal can do, if it has one."""
        self.pid = connection.hello.pid
        self.tty = ""
        self.cols, self.rows = 80, 24
        self.cell_size = (0, 0)
        """In pixels, if known."""
        self.session: Session | None = None
        self.last_session: Session | None = None
        self.flags: set[str] = set()
        self.pause_after: int | None = None
        """In seconds."""
        self.created_at = self.activity_at = time.time()
        self.focused = True
        self.suspended = False
        """Suspended or locked."""
        self.theme = ""
        self.colors: tuple[Rgb, Rgb] | None = None
        """Its terminal's own foreground and background, if known."""
        self.written = 0
        self.pan: Pan | None = None
        self.message: StatusMessage | None = None
        self.status_prompt: Prompt | None = None
        self.overlay: Overlay | None = None
        self.last_menu: tuple[int, int] | None = None
        """The left column of the last menu, and the row below it."""
        self.border_ranges: dict[tuple[Pane, int, int], str] = {}
        """The range at each cell of the window that is in a pane's status line."""
        self.status_ranges: list[tuple[Range, ...]] = []
        self.ended: asyncio.Future[DetachReason] = asyncio.get_running_loop().create_future()
        self._own_panes: dict[Window, Pane] = {}
        self._message_timer: asyncio.TimerHandle | None = None

    # Properties

    @property
    def name(self) -> str:
        return self.tty or f"client-{self.pid}"

    @property
    def utf8(self) -> bool:
        return self.features is None or self.features.utf8

    @property
    def read_only(self) -> bool:
        return "read-only" in self.flags

    @property
    def options(self) -> Options:
        return self.session.options if self.session else self.world.session_options

    @property
    def key_table(self) -> str:
        return self.keyboard.table

    @property
    def target(self) -> Target:
        assert self.session is not None
        link = self.session.current
        return Target(link, self.pane_in(link.window))

    @property
    def active_pane(self) -> Pane:
        return self.target.pane

    def pane_in(self, window: Window) -> Pane:
        """The window's active pane, unless the client has the `active-pane` flag and has chosen its own."""
        own = self._own_panes.get(window) if "active-pane" in self.flags else None
        return (
            own
            if own and own.alive and own.window is window and own.visible and not window.modal_pane
            else window.active
        )

    def choose_pane(self, pane: Pane) -> None:
        """What `select-pane` does for a client with the `active-pane` flag."""
        self._own_panes = {window: own for window, own in self._own_panes.items() if own.alive} | {pane.window: pane}
        self.redraw()

    def set_flags(self, text: str) -> None:
        """Separated by commas; `!` turns one off. Unknown ones are passed over, and `read-only` stays, as in tmux."""
        for word in text.split(","):
            name, equals, seconds = word.removeprefix("!").partition("=")
            if name == "pause-after" and self.control and (not equals or seconds.isdecimal()):
                self.pause_after = None if word.startswith("!") else int(seconds[:9] or 0)
            elif not equals and (name in _FLAGS or (self.control and name in _CONTROL_FLAGS)):
                if not word.startswith("!"):
                    self.flags.add(name)
                elif name != "read-only":
                    self.flags.discard(name)
        self.server.clients.store(self)

    # Its size

    @property
    def status_lines(self) -> int:
        setting = self.options.text("status")
        lines = 0 if self.control or setting == "off" else 1 if setting == "on" else int(setting)
        return lines if lines < self.rows else 0

    def size_for(self, window: Window | None) -> tuple[int, int] | None:
        """The size that it would like the window to have; None if it has no say."""
        return self.cols, self.rows - self.status_lines

    def size_limit(self, window: Window) -> tuple[int, int] | None:
        """A size that the window must not exceed, whatever `window-size` says."""
        return None

    def limited_windows(self) -> list[Window]:
        """Those for which it has a `size_limit`."""
        return []

    @property
    def viewport(self) -> Viewport:
        return viewport_of(self)

    # Coming and going

    def switch(self, session: Session) -> None:
        """Attaches it, or moves it to another session."""
        self.server.clients.move(self, session)

    def detach(self, hang_up: bool = False, command: tuple[str, ...] = ()) -> None:
        if self.session:
            how = "detached and SIGHUP" if hang_up else "detached"
            self.end(DetachReason(f"{how} (from session {self.session.name})", 0, hang_up, command))

    def end(self, detach: DetachReason) -> None:
        if not self.ended.done():
            self.ended.set_result(detach)
        self.close()

    def close(self) -> None:
        self.clear_overlay()
        self.clear_prompt()
        self.clear_message()
        self.keyboard.close()
        self.server.clients.remove(self)

    def notify(self, event: EventName) -> None:
        self.world.events.emit(Event(event, client=self))

    # Input

    def press(self, key: Key) -> None:
        """As if it had been typed."""
        self.keyboard.press(key)

    @abstractmethod
    def start_drag(
        self, update: Callable[[MouseEvent], None], release: Callable[[MouseEvent], None] | None = None
    ) -> None:
        """For a command bound to the start of a drag: `update` gets that event and the later ones, in place of keys."""

    # Messages, prompts and overlays

    def show_message(self, text: str, delay: int | None = None, ignore_keys: bool = False, freeze: bool = True) -> None:
        """For `delay` milliseconds, by default `display-time`; with 0, until a key is pressed."""
        self.clear_message()
        self.server.messages.add(f"{self.name} message: {text}")
        delay = self.options.number("display-time") if delay is None else delay
        self.message = StatusMessage(text, ignore_keys and delay > 0, freeze)
        if delay:
            self._message_timer = asyncio.get_running_loop().call_later(delay / 1000, self.clear_message)
        self.redraw_status()

    def clear_message(self) -> None:
        if self._message_timer:
            self._message_timer.cancel()
        if self.message:
            self.message = self._message_timer = None
            self.redraw_status()

    @property
    def prompt(self) -> Prompt | None:
        """The one that takes its keys."""
        return self.status_prompt or self.server.clients.pane_prompts.facing(self)

    def set_prompt(self, prompt: Prompt) -> None:
        self.clear_message()
        self.clear_prompt()
        self.status_prompt = prompt
        self.keyboard.resume_soon()
        self.redraw_status()

    def clear_prompt(self) -> None:
        if prompt := self.status_prompt:
            self.status_prompt = None
            prompt.closed()
            self.redraw_status()

    def set_overlay(self, overlay: Overlay) -> None:
        self.clear_overlay()
        self.overlay = overlay
        self.keyboard.resume_soon()
        self.server.clients.changed(self)

    def clear_overlay(self) -> None:
        if overlay := self.overlay:
            self.overlay = None
            overlay.closed()
            self.server.clients.changed(self)

    # For subclasses

    @abstractmethod
    def expand(
        self, template: str, target: Target | None, extra: Mapping[str, str | int] | None = None, time: bool = False
    ) -> str:
        """A format, about this client. One that is over a limit expands to the reason."""

    @abstractmethod
    def show_config_errors(self, errors: Sequence[str]) -> None: ...

    def redraw(self) -> None:
        """Anything on show may have changed."""

    def redraw_status(self) -> None:
        self.redraw()

    def redraw_panes(self) -> None:
        """Only the contents of panes, or the overlay, may have changed."""

    def redraw_overlay(self) -> None:
        self.redraw_panes()

    def repaint(self) -> None:
        """Its terminal may show anything."""

    def state_changed(self) -> None:
        """Called when the client's session or flags change."""

    def bell(self) -> None:
        pass

    def notify_desktop(self, title: str, body: str) -> None:
        """Asks its terminal to show a notification."""

    def pass_through(self, data: bytes) -> None:
        """Writes to its terminal as it is."""

    def set_clipboard(self, data: bytes) -> None:
        pass

    def request_clipboard(self, pane: Pane | None = None, terminator: bytes = b"\x1b\\") -> None:
        """The answer goes to that pane's program, or else into a new buffer."""

    def lock(self) -> None:
        pass

    def suspend(self) -> None:
        pass
