"""Keys, mouse events and pasted text: their names, and the bytes that a program gets for them."""

from shimux_core.keys.encoding import encode_key
from shimux_core.keys.mouse import Mouse, encode_mouse
from shimux_core.keys.names import Key, Mod, key_name, parse_key, parse_native_key
from shimux_core.keys.paste import encode_paste

__all__ = [
    "Key",
    "Mod",
    "Mouse",
    "encode_key",
    "encode_mouse",
    "encode_paste",
    "key_name",
    "parse_key",
    "parse_native_key",
]
