"""A program for the fault test: prints numbered lines, asks its terminal questions, and reports all that it was sent.

Usage: witness.py REPORT SECONDS_PER_LINE. It writes the report and prints `finished` when it is sent `!`.
"""

import json
import os
import select
import sys
import termios
import tty

report, pause = sys.argv[1], float(sys.argv[2])
tty.setcbreak(0, termios.TCSANOW)
received = b""
lines = queries = 0
while b"!" not in received:
    lines += 1
    # In two writes, so that a kill can fall inside a sequence.
    os.write(1, b"\x1b[3%dmline %d\x1b[" % (lines % 8, lines))
    os.write(1, b"m\n")
    if lines % 5 == 0:
        queries += 1
        os.write(1, b"\x1b[5n")
    if select.select([0], [], [], pause)[0]:
        received += os.read(0, 65536)
# Replies come in order, so the cursor's position comes after every earlier one.
os.write(1, b"\x1b[6n")
while not received.endswith(b"R"):
    received += os.read(0, 65536)
with open(report, "w") as file:
    json.dump({"pid": os.getpid(), "lines": lines, "queries": queries, "received": received.decode()}, file)
print("finished", flush=True)
os.read(0, 1)
