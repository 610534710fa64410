"""Bracketed paste."""

from shimux_core.screen.protocol import Screen

PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"


def encode_paste(data: bytes, screen: Screen) -> bytes:
    """The data, between brackets if the program asked for them."""
    return PASTE_START + data + PASTE_END if screen.modes.bracketed_paste else data
