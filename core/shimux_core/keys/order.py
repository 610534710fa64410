"""The order in which tmux lists keys."""

import re
from functools import lru_cache

from shimux_core.keys.names import MOUSE_PLACES, Mod, parse_key

_NAMED_KEYS = (
    "BSpace F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 IC DC Home End NPage PPage BTab Up Down Left Right "
    "KP/ KP* KP- KP7 KP8 KP9 KP+ KP4 KP5 KP6 KP1 KP2 KP3 KPEnter KP0 KP."
)
_MOUSE_EVENTS = "MouseDown MouseUp MouseDrag MouseDragEnd WheelUp WheelDown SecondClick DoubleClick TripleClick"


def _mouse_order(name: str) -> tuple[int, ...]:
    events, places = _MOUSE_EVENTS.split(), MOUSE_PLACES
    parts = re.search(rf"({'|'.join(events)})(\d*)({'|'.join(places)})$", name)
    return (events.index(parts[1]), int(parts[2] or 0), places.index(parts[3])) if parts else ()


@lru_cache(maxsize=1024)
def key_order(name: str) -> tuple[int, ...]:
    """A sort key for a name that `key_name` gave."""
    key = parse_key(name)
    assert key is not None
    code, named = key.code, _NAMED_KEYS.split()
    modifiers = sum(1 << bit for bit, mod in enumerate((Mod.META, Mod.CTRL, Mod.SHIFT)) if key.mods & mod)
    if len(code) == 1:
        return modifiers, 0 if code.isascii() else 5, ord(code)
    if code in named:
        return modifiers, 3, named.index(code)
    if code.startswith("User"):
        return modifiers, 4, int(code.removeprefix("User"))
    return modifiers, 1, *_mouse_order(code)
