"""The server process: wires the core to the front ends."""
