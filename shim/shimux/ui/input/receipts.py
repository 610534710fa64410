"""Counting one terminal's input as it is acted on, and confirming it to the client."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.state.input_progress import InputProgress
from shimux.tty.decoder import Input, Paste
from shimux_core.keys.paste import PASTE_END
from shimux_core.server.hello import release

if TYPE_CHECKING:
    from shimux.state.client import Client

_CONFIRM_EVERY_BYTES = 16 * 1024
_FIRST_CONFIRMED_RELEASE = (0, 2)


class Receipts:
    """One client's side of `state.input_progress`."""

    def __init__(self, client: Client) -> None:
        self._client, self._ledger = client, client.server.clients.input
        self.recorded = self._ledger.of(client.pid)
        self._offset, self._pasting = self.recorded.offset, self.recorded.pasting
        self._confirmed = self._noted = self._offset

    def count(self, taken: Input) -> None:
        self._offset += len(taken.data)
        if isinstance(taken, Paste):
            self._pasting = taken.data != PASTE_END

    def record(self, table: str | None, store: bool) -> None:
        """All that was counted has had its effect or, with `store`, has it before the next commit."""
        client = self._client
        if client.session and client.session.alive:
            covered = bool(client.prompt or client.overlay or client.active_pane.modes)
            before, self.recorded = self.recorded, InputProgress(self._offset, table, self._pasting, covered)
            if self.recorded != before:
                self._ledger.record(client.pid, self.recorded)
            if store or (table, covered) != (before.table, before.covered):
                self._ledger.store()

    def note(self) -> None:
        client, offset = self._client, self.recorded.offset
        if offset != self._noted and client.session and client.session.alive:
            self._noted = offset
            self._ledger.note_in(client.active_pane.terminal)
            if offset - self._confirmed >= _CONFIRM_EVERY_BYTES:
                self.confirm()

    def confirm(self) -> None:
        self._ledger.store()
        connection, self._confirmed = self._client.connection, self.recorded.offset
        if release(connection.hello.version) >= _FIRST_CONFIRMED_RELEASE:
            connection.send_message(b"%d" % self._confirmed)
