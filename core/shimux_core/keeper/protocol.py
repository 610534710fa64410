"""What the keeper and the server agree on: the messages of their link and the layout of a journal file.

A keeper lives through upgrades, so every later server must go on speaking version 1. Add a message or a key, raise
`VERSION`, and let the server use it only when the keeper's version has it; never change what is here.

A message is a tuple whose first item is its name. The keeper handles all that a server sent before it starts the next
one, so a message that was sent takes effect exactly once, whatever becomes of the sender.

Requests get `("reply", value)`, with descriptors where said, or `("refusal", code, message)`:

    hello                            -> a dict about the keeper, with the listener, two state files and the busy file
    listener                         -> None, with the listener
    create cols rows notes           -> the id of a new terminal
    start id executable argv cwd env -> None; a program that still runs there is hung up on
    describe id                      -> a dict about the terminal, with its journal file and, while it has one, its pty
    drain id                         -> None, after the notices for what the pty held
    inject id data                   -> None, after the notice for it
    queued id                        -> the bytes of input that wait
    withdraw id token                -> the bytes of that input that the pty took
    hold name                        -> None; keeps the descriptor that came with the request, in place of any so named
    held name                        -> None, with that descriptor if there is one
    drop name                        -> None
    log                              -> bytes
    restart command                  -> None; the command, if not None, is that of the next server
    shut_down                        -> None, once nobody can connect and every program is hung up on

Notifications get no answer:

    ready                            the server has recovered and serves
    fed id offset lead replies       the screen took the output up to offset; read up to `lead` bytes past it
    mark id change                   keep this screen change, unread, with those since the last checkpoint
    checkpoint id offset data        the screen at that offset; forgets the screen changes
    write id data token              queue input; a token that is not 0 asks for `delivered`
    note id key value                keep this, unread, among the terminal's notes
    announced id                     the server has acted on the program's exit
    resize id cols rows
    pause id paused
    release id

Notices come from the keeper at any time:

    output id end                    the journal has grown
    exit id code signal time         the program is reaped and its output is in the journal
    delivered id token count         the pty took all of that input, or only so much before it closed
    moved id                         the journal is in another file: describe it again
    rebound                          there is a new listener

Version 2 adds:

    start ... env settings           request; with the caller's `process_settings`
    title text                       request; what `ps` calls the keeper
    pack id                          notification; an ended terminal's journal gives up its file until it is next used
    describe id False                request; with no descriptor if the journal is packed
    slice id position data           notification; a checkpoint's bytes from that position on; 0 begins another
    sliced id offset newer           notification; as `checkpoint`, of the slices; keeps the `newer` last screen changes
    note id "unstoppable" True       notification; from now on a program that stops is continued
    alive                            notification; from now on this server is silent for at most `ALIVE_SECONDS`
"""

from __future__ import annotations

import marshal
import struct

from shimux_core.base.limits import JOURNAL_BYTES, MIB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

Message: TypeAlias = "tuple[Any, ...]"

VERSION = 2
ALIVE_SECONDS = 1.5

# A journal file holds the timeline, the ring of output and the checkpoints, in that order. It is sparse.
TICK = struct.Struct("<QdHH")
"""From this offset on: the time, columns and rows."""
TICKS = 1 << 17
RING_AT = TICK.size * TICKS
MAX_LEAD = MIB
"""How far the keeper may be asked to read ahead of the screen."""
RING_BYTES = JOURNAL_BYTES + 2 * MAX_LEAD
"""More than is retained, so that what a reader believes is retained is never being overwritten."""
CHECKPOINTS_AT = RING_AT + RING_BYTES

BUSY = struct.Struct("<Q")
"""The busy file holds the id of the terminal whose output is in the engine now, or 0."""

_LENGTH = struct.Struct("<I")
_MARSHAL_VERSION = 4


def encode(message: Message) -> bytes:
    body = marshal.dumps(message, _MARSHAL_VERSION)
    return _LENGTH.pack(len(body)) + body


class MessageDecoder:
    """Cuts the link's byte stream into messages."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[Message]:
        buffer = self._buffer
        buffer += data
        messages = []
        at = 0
        while len(buffer) - at >= _LENGTH.size:
            end = at + _LENGTH.size + _LENGTH.unpack_from(buffer, at)[0]
            if end > len(buffer):
                break
            messages.append(marshal.loads(buffer[at + _LENGTH.size : end]))
            at = end
        del buffer[:at]
        return messages
