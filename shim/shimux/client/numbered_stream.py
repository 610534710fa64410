"""The client's half of control mode's streams, which carry on with the next server where they stopped.

Each MESSAGE from the server is a line of `name=position` words and then output. A message arrives whole or not at
all, so the positions say exactly what has been printed. An empty message asks for them. Input is kept until the
position named `input` has passed it, and is sent again after that answer.
"""

from shimux.client.connection import ServerConnection
from shimux_core.base import wire


class NumberedStream:
    """What a control client has printed, and the input that no server has taken yet."""

    def __init__(self) -> None:
        self._positions: dict[bytes, int] = {b"input": 0}
        self._untaken = bytearray()
        self._ended = False

    def receive(self, connection: ServerConnection, message: bytes) -> bytes:
        """Returns what is to be printed."""
        if not message:
            connection.send(wire.MESSAGE, b" ".join(b"%b=%d" % entry for entry in self._positions.items()))
            for start in range(0, len(self._untaken), wire.OUTPUT_CHUNK_BYTES):
                connection.send(wire.INPUT, bytes(self._untaken[start : start + wire.OUTPUT_CHUNK_BYTES]))
            if self._ended:
                connection.send(wire.INPUT)
            return b""
        head, _, output = message.partition(b"\n")
        taken = self._positions[b"input"]
        for word in head.split():
            name, _, position = word.partition(b"=")
            self._positions[name] = int(position)
        del self._untaken[: self._positions[b"input"] - taken]
        return output

    def note_input(self, data: bytes) -> None:
        self._untaken += data
        self._ended |= not data
