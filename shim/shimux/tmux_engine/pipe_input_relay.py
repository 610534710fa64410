"""The process that numbers what one `pipe-pane -I` command prints, so that each byte is typed once.

A server cannot take input from the command and give it to the keeper in one step. So it looks at a record without
taking it, and the next server can tell by the number whether that one was typed. Standard input is the command's
output, and standard output a socket to the servers, which ends this process when they close it.

This file is run as a script, by an interpreter with no site packages.
"""

import os
import select
import struct

RECORD = struct.Struct("<QI")
"""How many bytes came before, and how many follow."""
LARGEST = 4096
"""So little that a record is written in one piece."""


def main() -> None:
    position = 0
    while 1 not in select.select([0, 1], [], [])[0]:
        try:
            data = os.read(0, LARGEST)
        except BlockingIOError:
            continue
        if not data:
            return
        os.write(1, RECORD.pack(position, len(data)) + data)
        position += len(data)


if __name__ == "__main__":
    main()
