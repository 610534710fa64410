"""What a person has typed and no server has yet confirmed. `state.input_progress` describes the exchange."""


class Backlog:
    """Keeps input from the last confirmed offset on, to send it again to the next server."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._offset = 0
        self.is_confirmed = False
        """Whether the present server confirms input. That of release 0.1 does not."""

    def add(self, data: bytes) -> None:
        if self.is_confirmed:
            self._data += data

    def confirm(self, offset: int) -> None:
        """An offset that is not ours comes from a server that has no record of this client, and counts anew."""
        del self._data[: offset - self._offset if offset >= self._offset else None]
        self._offset, self.is_confirmed = offset, True

    def lose_server(self) -> None:
        self.is_confirmed = False

    def unconfirmed(self) -> bytes:
        if not self.is_confirmed:
            self._data.clear()
        return bytes(self._data)
