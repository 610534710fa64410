"""A pty's size as the kernel takes it."""

import struct

_CELL_WIDTH, _CELL_HEIGHT = 16, 32
"""In pixels, as tmux reports them."""


def window_size(cols: int, rows: int) -> bytes:
    return struct.pack("HHHH", rows, cols, min(cols * _CELL_WIDTH, 0xFFFF), min(rows * _CELL_HEIGHT, 0xFFFF))
