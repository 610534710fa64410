"""The base of terminal and control clients: a client whose keys run tmux commands."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from shimux.state.caller import CommandCaller
from shimux.state.client import Client
from shimux.state.mouse_event import MouseEvent
from shimux.tmux_engine.runtime import Tmux
from shimux.ui.input.keyboard import Keyboard
from shimux_core.model import Target
from shimux_core.server import Connection


class KeyboardClient(Client):
    """Adds the keyboard, and the tmux engine that its bindings and formats run on."""

    keyboard: Keyboard

    def __init__(self, tmux: Tmux, connection: Connection) -> None:
        super().__init__(tmux.server, connection)
        self.tmux = tmux
        self.caller = BindingCaller(tmux, self)
        self.keyboard = Keyboard(tmux, self)

    def start_drag(
        self, update: Callable[[MouseEvent], None], release: Callable[[MouseEvent], None] | None = None
    ) -> None:
        self.keyboard.mouse.start_drag(update, release)

    def expand(
        self, template: str, target: Target | None, extra: Mapping[str, str | int] | None = None, time: bool = False
    ) -> str:
        return self.tmux.expand(template, target, self, extra=extra, time=time)

    def show_config_errors(self, errors: Sequence[str]) -> None:
        self.tmux.show_in_pane(self.active_pane, "\n".join(errors))


class BindingCaller(CommandCaller):
    """Shows output in the active pane's view mode, and errors in the status line."""

    client: Client

    def __init__(self, tmux: Tmux, client: Client) -> None:
        super().__init__(client.connection)
        self._tmux, self.client = tmux, client

    def write(self, data: bytes) -> None:
        if self.client.session and self.client.session.alive:
            text = data.decode(errors="surrogateescape").removesuffix("\n")
            self._tmux.show_in_pane(self.client.active_pane, text)

    def error(self, message: str) -> None:
        if self.client.session:
            self.client.show_message((message[:1].upper() + message[1:]).replace("#", "##"))
