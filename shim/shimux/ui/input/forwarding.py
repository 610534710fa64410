"""A person's input on its way to programs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.state.pane_mode import mode_of
from shimux.state.policy import policy_of
from shimux.tmux_engine.pane_input import input_of, receivers
from shimux.tty.decoder import UNKNOWN
from shimux_core.base.errors import ShimuxError
from shimux_core.keys import Key
from shimux_core.model import Pane

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.state.mouse_event import MouseEvent
    from shimux.state.server_state import ServerState


class InputBatch:
    """Gathers input until `flush`, so that what the terminal sent in one piece reaches the program in one piece."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._gathered: dict[Pane, bytearray] = {}

    def press(self, pane: Pane, key: Key, data: bytes) -> None:
        """`data` is what the terminal sent. The program gets that, unless its modes spell the key otherwise."""
        for receiver in receivers(pane):
            if key == UNKNOWN or (
                (self._client.policy.plain_keys_as_typed or policy_of(receiver.window).plain_keys_as_typed)
                and _is_plain(data)
            ):
                encoded = None
            else:
                encoded = input_of(self._client.server, receiver).encode_key(key)
            self._gather(receiver, data if encoded is None or key.code.startswith("User") else encoded)

    def type_text(self, pane: Pane, data: bytes) -> None:
        for receiver in receivers(pane):
            self._gather(receiver, data)

    def paste(self, pane: Pane, data: bytes) -> None:
        for receiver in receivers(pane):
            if part := input_of(self._client.server, receiver).encode_paste_part(data):
                self._gather(receiver, part)

    def _gather(self, pane: Pane, data: bytes) -> None:
        if not self._client.read_only:
            self._gathered.setdefault(pane, bytearray()).extend(data)

    def flush(self, wait: bool = True) -> bool:
        """False if it has to wait, because a message is being typed into a pane."""
        activity = self._client.server.activity
        if wait and any(pane.alive and activity.of(pane.terminal).holds_keys for pane in self._gathered):
            return False
        gathered, self._gathered = self._gathered, {}
        for pane, data in gathered.items():
            if pane.alive:
                try:
                    activity.of(pane.terminal).person_types(bytes(data))
                except ShimuxError as error:
                    self._client.caller.error(error.message)
        return True


def _is_plain(data: bytes) -> bool:
    """A character, or Escape before a key. Only the program can tell whether that Escape was Meta or a key itself."""
    return bool(data) and (len(data) <= 2 or not data.startswith((b"\x1b[", b"\x1bO")))


def send_mouse(server: ServerState, event: MouseEvent) -> None:
    """To the pane under the mouse: to its mode, or else to its program if that asked for such events."""
    if event.target is None or not event.target.valid:
        return
    pane = event.target.pane
    if mode := mode_of(pane):
        if event.key and not mode.key_table:
            mode.key(event.key, event.client, event)
    elif (cell := event.in_pane(pane)) and not event.delayed and not pane.input_off and pane.visible:
        input_of(server, pane).mouse(event.report._replace(x=cell[0], y=cell[1]))
