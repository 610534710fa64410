"""The bytes that a program gets for a key or a paste."""

from shimux_core.keys.names import Key
from shimux_core.screen.protocol import Screen


def encode_key(
    key: Key, screen: Screen, *, extended_keys: str = "on", extended_format: str = "xterm", backspace: bytes = b"\x7f"
) -> bytes | None:
    """The key in the program's present modes; None if it has no encoding (`send-keys` then types its name).

    The keywords are tmux's options `extended-keys` (off, on, always), `extended-keys-format` and `backspace`.
    """
    raise NotImplementedError


def encode_paste(data: bytes, screen: Screen) -> bytes:
    """The data, between brackets if the program asked for them."""
    return b"\x1b[200~" + data + b"\x1b[201~" if screen.modes.bracketed_paste else data
