"""Keys, mouse events and pasted text: their names and encodings. Only `input.pane_input` uses the encodings."""

from shimux_core.keys.mouse import Mouse
from shimux_core.keys.names import Key, Mod, key_name, parse_key, parse_native_key

__all__ = [
    "Key",
    "Mod",
    "Mouse",
    "key_name",
    "parse_key",
    "parse_native_key",
]
