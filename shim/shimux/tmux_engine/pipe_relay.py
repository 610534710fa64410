"""The process that feeds one `pipe-pane` command, and gives it each byte once however often a server sends it.

A server cannot write to the command and store that it did in one step, so it may only err towards sending again.
Standard input is a socket over which sources are passed: a stream from each server in turn, and a file with the rest
when the pipe closes. A source holds records of a journal offset, a size and that much output; its last may be torn.

This file is run as a script, by an interpreter with no site packages.
"""

import _socket
import os
import select
import struct
from io import BufferedReader

RECORD = struct.Struct("<QI")
_DESCRIPTOR = struct.Struct("i")


def _copy(source: BufferedReader, position: int) -> int:
    while len(head := source.read(RECORD.size)) == RECORD.size:
        offset, size = RECORD.unpack(head)
        data = source.read(size)
        _write(data[max(0, position - offset) :])
        position = max(position, offset + len(data))
    return position


def _write(data: bytes) -> None:
    while data:
        try:
            data = data[os.write(1, data) :]
        except BlockingIOError:
            select.select([], [1], [])


def main() -> None:
    sources, position = _socket.socket(fileno=0), 0
    while passed := sources.recvmsg(1, _socket.CMSG_SPACE(_DESCRIPTOR.size))[1]:
        with open(_DESCRIPTOR.unpack(passed[0][2])[0], "rb") as source:
            position = _copy(source, position)


if __name__ == "__main__":
    main()
